//! The forces that every game starts with, found by playing the set-up several times at random.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scn_engine::{Game, Journal, KnownMap, Line, Reader, Rules, UnitView};
use scn_ir::{KindId, KnownProgram, SideId};
use scn_playtest::{Lineup, Match};

/// An even choice comes out the same in all of them once in 32,768 times.
const TRIES: u64 = 16;

/// Games as their set-up ends. If any set-up cannot be played through, there are none.
pub struct Openings(Vec<Game>);

/// By the name of its side.
pub type Forces = BTreeMap<String, Force>;

pub struct Force {
    /// The title of each kind, and how many there always are.
    pub fixed: Vec<(String, usize)>,
    /// Whether set-up decides some of it.
    pub varies: bool,
}

impl Openings {
    pub fn of(rules: &Arc<Rules>) -> Self {
        let lineup = Lineup::new(rules.clone(), &["random"]).ok();
        let games = (0..TRIES).map(|seed| set_up(lineup.as_ref()?, seed));
        Self(games.collect::<Option<_>>().unwrap_or_default())
    }

    /// The kinds that these sides start with in any of the games.
    pub fn kinds_of(&self, sides: &[SideId]) -> BTreeSet<KindId> {
        self.0
            .iter()
            .flat_map(|game| sides.iter().flat_map(|&side| game.state().world.kinds_of(side)))
            .collect()
    }

    /// Each force as a reader sees it.
    pub fn forces(&self, known: &KnownProgram, side: Option<SideId>) -> Forces {
        let reader = |game: &Game| reader_of(game, known, side);
        let mut games: Vec<_> = self.0.iter().map(|game| game.units(reader(game))).collect();
        games.iter_mut().for_each(|units| units.retain(|unit| is_of_known_kind(known, unit)));
        let mut forces = BTreeMap::new();
        let mut counted = Vec::new();
        for unit in games.iter().flatten() {
            let (Some(side), Some(title)) = (&unit.side, &unit.title) else { continue };
            if counted.contains(&(side, title)) {
                continue;
            }
            counted.push((side, title));
            let is_alike = |it: &&UnitView| it.side == unit.side && it.title == unit.title;
            let count = |units: &Vec<UnitView>| units.iter().filter(is_alike).count();
            let force =
                forces.entry(side.clone()).or_insert(Force { fixed: Vec::new(), varies: false });
            match games.iter().all(|units| count(units) == count(&games[0])) {
                true => force.fixed.push((title.clone(), count(&games[0]))),
                false => force.varies = true,
            }
        }
        forces
    }

    /// The units that everyone sees start on the same spot of this map in every game.
    pub fn placed_on(&self, known: &KnownProgram, map_title: &str) -> Vec<UnitView> {
        let views: Vec<_> = self.0.iter().map(|game| game.units(Reader::Spectator)).collect();
        let is_on_map = self.0.iter().all(|game| {
            KnownMap::of(&game.known_state(Reader::Spectator))
                .is_some_and(|it| it.title() == map_title)
        });
        let Some(first) = views.first().filter(|_| is_on_map) else { return Vec::new() };
        let is_fixed = |unit: &&UnitView| {
            let is_same = |it: &UnitView| {
                (&it.kind, &it.side, &it.place, &it.base)
                    == (&unit.kind, &unit.side, &unit.place, &unit.base)
            };
            (unit.place.is_some() || unit.base.is_some())
                && is_of_known_kind(known, unit)
                && views.iter().all(|units| units.iter().any(is_same))
        };
        first.iter().filter(is_fixed).cloned().collect()
    }
}

/// A unit can be in plain view, and its kind still be part of a secret.
fn is_of_known_kind(known: &KnownProgram, unit: &UnitView) -> bool {
    known.kinds.iter().any(|kind| unit.kind.as_deref() == Some(known.name(kind.rule)))
}

/// The referee, the player of a side, or else a spectator.
pub fn reader_of(game: &Game, known: &KnownProgram, side: Option<SideId>) -> Reader {
    match side {
        _ if known.clearance().is_referee => Reader::Referee,
        Some(side) => player_of(game, side),
        None => Reader::Spectator,
    }
}

/// Whoever plays a side once set-up is over.
fn player_of(game: &Game, side: SideId) -> Reader {
    let name = game.rules().program.side_name(side);
    let seat = game.rules().seats().find(|&seat| game.plays(seat, name));
    seat.map_or(Reader::Spectator, Reader::Seat)
}

fn set_up(lineup: &Lineup, seed: u64) -> Option<Game> {
    let mut table = Match::new(lineup, Journal::full());
    table.start(seed).ok()?;
    while table.game.turn() == 0 {
        let index = table.choose().ok()??;
        table.game.advance(index).ok()?;
    }
    table.game.at(table.game.journal().lines().iter().find_map(Line::checkpoint)?)
}
