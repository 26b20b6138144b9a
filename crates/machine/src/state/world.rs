//! What is on the table and on the score sheet.

use scn_ir::*;
use serde::{Deserialize, Serialize};

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use scn_bytecode::fault::{Fault, nothing_there, overflow};
use scn_bytecode::sides::{Mask, REFEREE, mask_of};
use scn_bytecode::{Board, Rules};

use super::cards::Piles;
use super::store::Store;
use super::unit::Unit;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub turn: i64,
    pub phase: i64,
    pub map: i64,
    pub in_setup: bool,
    pub decisions: u32,
    pub store: Store,
    pub piles: Piles,
    /// Every unit that there has been. A removed one keeps its place here.
    pub units: Vec<Unit>,
    /// By cell: the start of the chain of units there.
    pub occupants: Vec<u32>,
    /// On an open table: the units with a base, then those that take no room.
    pub crowds: Vec<scn_space::table::Crowd>,
    /// The referee's first; then, if units can be concealed, one for each side and the spectator's.
    pub numberings: Vec<Numbering>,
    /// By side: the seat that decides for it.
    pub players: Vec<u8>,
    /// By seat: the sides whose secrets it knows.
    pub sight: Vec<Mask>,
    /// By seat: the side that it had when play began, if it has none of its own.
    pub labels: Vec<u8>,
    /// By seat: the side whose points, grade and win are now its own too.
    pub stakes: Vec<u8>,
    /// By secret.
    pub knowers: Vec<Mask>,
    pub timers: VecDeque<Timer>,
    /// The points of each credit, as a packed fraction.
    #[serde(with = "indexmap::map::serde_seq")]
    pub ledger: IndexMap<Credit, i64, FxBuildHasher>,
    /// The `once` triggers that have fired.
    pub spent: IndexSet<RuleId, FxBuildHasher>,
    /// What players have typed. These follow the program's own texts.
    pub texts: Vec<String>,
    pub ending: Option<EndingId>,
    pub grades: Vec<(SideId, Grade)>,
    /// A table of grades, and the value that it graded one side on.
    pub graded: Vec<(u32, i64)>,
    pub winners: Mask,
    pub measures: Vec<i64>,
    pub is_over: bool,
}

clone_in_place!(World {
    turn,
    phase,
    map,
    in_setup,
    decisions,
    store,
    piles,
    units,
    occupants,
    crowds,
    numberings,
    players,
    sight,
    labels,
    stakes,
    knowers,
    timers,
    ledger,
    spent,
    texts,
    ending,
    grades,
    graded,
    winners,
    measures,
    is_over,
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    pub timer: TimerId,
    /// It fires as this turn ends.
    pub due: i64,
    pub owner: i64,
    pub audience: Mask,
    pub captures: Vec<i64>,
}

/// What points are entered under: the rule that gave them, the side, and who knows of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Credit {
    pub side: SideId,
    pub rule: RuleId,
    pub audience: Mask,
    /// The seat that was playing the side, if it has since left it.
    pub kept_by: Option<SideId>,
}

/// One seat's list of the units that it sees.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Numbering {
    /// The units in play, by rising handle.
    pub roster: Vec<u32>,
    /// By unit: the seat's number for it, or 0 if it is unseen.
    pub handles: Vec<u32>,
    pub last_handle: u32,
}

clone_in_place!(Numbering { roster, handles, last_handle });

impl Numbering {
    /// Gives a unit the next handle.
    #[inline]
    pub(super) fn admit(&mut self, unit: u32) {
        self.last_handle += 1;
        self.handles[unit as usize] = self.last_handle;
        self.roster.push(unit);
    }

    pub fn strike(&mut self, unit: u32) {
        if let Some(index) = self.roster.iter().position(|&listed| listed == unit) {
            self.roster.remove(index);
        }
    }
}

impl World {
    /// The world before any set-up: starting values, and the first map with its units.
    pub fn new(rules: &Rules) -> Self {
        let (program, layout) = (&*rules.program, &rules.layout);
        let numberings = if layout.conceals { 2 + program.sides.len() } else { 1 };
        let mut world = Self {
            phase: NONE,
            map: NONE,
            store: Store::sized(layout.units.base),
            piles: Piles::new(&layout.piles, program.sides.len()),
            numberings: vec![Numbering::default(); numberings],
            players: rules.first_players.clone(),
            knowers: program
                .secrets
                .iter()
                .map(|secret| mask_of(&secret.known_to) | REFEREE)
                .collect(),
            ..Self::default()
        };
        world.update_sight();
        world.label_seats(rules);
        world.store.fill_row(layout, Owner::Game, 0, 0, |_, field| field.default);
        for side in 0..program.sides.len() {
            let start = |field, _: &_| layout.side_value(side, field);
            world.store.fill_row(layout, Owner::Side, layout.sides.row(side), 1 << side, start);
        }
        // It fails only if there is no map: the rules have checked that its units fit.
        world.lay_out(rules, 0).ok();
        world
    }

    /// Puts a map on the table as new. Units that were on the old one are now off the map.
    pub fn lay_out(&mut self, rules: &Rules, map: i64) -> Result<(), Fault> {
        let (program, layout) = (&*rules.program, &rules.layout);
        let board = rules.boards.get(map as usize).ok_or_else(|| nothing_there("a map"))?;
        self.map = map;
        self.units.iter_mut().for_each(|unit| unit.at = NONE);
        self.index_places(board);

        for (place, &entry) in board.entries.iter().enumerate() {
            let (row, entry) =
                (layout.places.row(place), &program.maps[map as usize].legend[entry as usize]);
            let start = |field, _: &_| board.value(place as i64, field).unwrap_or(NONE);
            self.store.fill_row(layout, Owner::Place, row, 0, start);
            if let Some((kind, side)) =
                entry.unit.filter(|(_, side)| rules.present >> side.0 & 1 == 1)
            {
                self.create(rules, kind.0.into(), side.0.into(), place as i64)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn board<'r>(&self, rules: &'r Rules) -> Result<&'r Board, Fault> {
        rules.boards.get(self.map as usize).ok_or_else(|| nothing_there("a map"))
    }

    /// The type of where a unit stands.
    pub fn position_type(&self) -> &'static Type {
        if self.crowds.is_empty() { &Type::Place } else { &Type::Point }
    }

    /// A value that must be a side, as an index.
    #[inline]
    pub fn side(&self, side: i64) -> Result<usize, Fault> {
        if (side as usize) < self.players.len() {
            Ok(side as usize)
        } else {
            Err(nothing_there("a side"))
        }
    }

    /// Call when play begins.
    pub fn label_seats(&mut self, rules: &Rules) {
        self.find_stakes(rules);
        self.labels.clone_from(&self.stakes);
    }

    /// Call after a side has changed hands in play. The first edition left a seat with the points
    /// and the win of the side that it began with.
    pub fn follow_sides(&mut self, rules: &Rules) {
        match rules.program.edition {
            Edition::FIRST => self.stakes.clone_from(&self.labels),
            _ => self.find_stakes(rules),
        }
    }

    /// A seat with no side of its own has its stake in the first side that it plays.
    fn find_stakes(&mut self, rules: &Rules) {
        let (sides, players) = (&rules.program.sides, &self.players);
        let stake = |seat: usize| {
            let plays =
                |side: &SideId| side.index() != seat && usize::from(players[side.index()]) == seat;
            let played = rules.parties().find(plays).filter(|_| sides[seat].role == SideRole::Seat);
            played.map_or(seat, SideId::index) as u8
        };
        self.stakes.clear();
        self.stakes.extend((0..sides.len()).map(stake));
    }

    /// A side's name would be ambiguous for a seat that has changed sides, so it goes by its own.
    #[inline]
    pub fn goes_by(&self, seat: SideId) -> SideId {
        let label = self.labels[seat.index()];
        if self.stakes[seat.index()] == label { SideId(label.into()) } else { seat }
    }

    pub fn credit(&mut self, credit: Credit, points: Fraction) -> Result<(), Fault> {
        let total = self.ledger.entry(credit).or_insert(Fraction::ZERO.pack());
        *total = Fraction::unpack(*total).checked_add(points).ok_or_else(overflow)?.pack();
        Ok(())
    }

    /// A side's points, as far as `mask` knows them.
    #[inline]
    pub fn score(&self, side: usize, mask: Mask) -> Option<Fraction> {
        self.total(mask, |credit| credit.side.index() == side)
    }

    /// The same as the rules read them. A referee's award to a side is kept by its seat, and counts
    /// whichever of the two they ask about.
    #[inline]
    pub fn score_in_rules(&self, rules: &Rules, side: usize, mask: Mask) -> Option<Fraction> {
        let is_awarded = |credit: &Credit| {
            usize::from(self.stakes[credit.side.index()]) == side
                && rules.program[credit.rule].class == RuleClass::Side
                && rules.program.edition != Edition::FIRST
        };
        self.total(mask, |credit| credit.side.index() == side || is_awarded(credit))
    }

    /// A seat's own points, with those that its sides scored while it played them.
    pub fn seat_score(&self, seat: usize, mask: Mask) -> Option<Fraction> {
        let stake = usize::from(self.stakes[seat]);
        self.total(mask, |credit| match credit.kept_by {
            Some(keeper) => keeper.index() == seat,
            None => credit.side.index() == seat || credit.side.index() == stake,
        })
    }

    #[inline]
    fn total(&self, mask: Mask, counts: impl Fn(&Credit) -> bool) -> Option<Fraction> {
        let mut sum = Fraction::ZERO;
        for (credit, &points) in &self.ledger {
            if counts(credit) && (self.is_over || credit.audience & mask != 0) {
                sum = sum.checked_add(Fraction::unpack(points))?;
            }
        }
        Some(sum)
    }

    /// The title of a side's grade, as a text.
    #[inline]
    pub fn grade(&self, side: i64) -> i64 {
        let grade = self.grades.iter().rfind(|(graded, _)| i64::from(graded.0) == side);
        grade.map_or(NONE, |(_, grade)| grade.title.into())
    }

    #[inline]
    pub fn has_won(&self, seat: usize) -> bool {
        self.winners & (1 << seat | 1 << self.stakes[seat]) != 0
    }

    pub fn text<'a>(&'a self, program: &'a Program, text: i64) -> Option<&'a str> {
        let typed = || self.texts.get((text as usize).wrapping_sub(program.texts.len()));
        program.texts.get(text as usize).or_else(typed).map(String::as_str)
    }

    pub fn intern(&mut self, program: &Program, text: &str) -> i64 {
        let known = program.texts.iter().chain(&self.texts).position(|known| known == text);
        known.unwrap_or_else(|| {
            self.texts.push(text.to_owned());
            program.texts.len() + self.texts.len() - 1
        }) as i64
    }
}
