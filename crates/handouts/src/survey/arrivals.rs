//! The counters that a game needs, found by playing it several times at random and noting each
//! unit as it comes into play.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use scn_diagnostic::Span;
use scn_engine::{Game, Journal, Reader, Rules, UnitView};
use scn_ir::*;
use scn_playtest::{Lineup, Match};

const GAMES: u64 = 8;
const MOST_STEPS: usize = 20_000;
/// The times in one game that units arrive. A game that goes on making them needs only so many.
const MOST_ARRIVALS: usize = 100;

/// By game: the units that are there when the first turn starts, then each later batch.
#[derive(Default)]
pub struct Arrivals {
    games: Vec<Vec<Batch>>,
    creations: Vec<Creation>,
}

struct Batch {
    units: Range<i64>,
    /// The game then, with those units at full strength and with them reduced.
    sides: [Game; 2],
}

/// A `create` in the rules, with its kind and side if they are written out.
#[derive(PartialEq)]
struct Creation {
    span: Span,
    kind: Option<i64>,
    side: Option<i64>,
}

/// A counter as one reader knows it.
#[derive(Clone, PartialEq)]
pub struct Piece {
    pub front: UnitView,
    pub back: Option<UnitView>,
}

impl Arrivals {
    /// None, and no games are played, if no unit has a counter.
    pub fn of(rules: &Rules, live: &BTreeSet<KindId>) -> Self {
        let program = &rules.program;
        let has_counter = |&kind: &KindId| program.art_of(kind, |_| true).counter.is_some();
        let lineup = (live.iter().any(has_counter))
            .then(|| Rules::for_brief_use(Arc::new(as_printed(program)), rules.options.clone()))
            .and_then(|rules| Lineup::new(rules.ok()?, &["random"]).ok());
        let Some(lineup) = lineup else { return Self::default() };
        let games = (0..GAMES).map(|seed| play(&lineup, seed)).filter(|it| !it.is_empty());
        let mut arrivals = Self { games: games.collect(), creations: creations(program) };
        arrivals.add_those_never_met(live);
        arrivals
    }

    /// One of each kind that a rule can create, though none did in these games.
    fn add_those_never_met(&mut self, live: &BTreeSet<KindId>) {
        let Some(opening) = self.games.first().and_then(|game| game.first()) else { return };
        let latest = self.games.iter().filter_map(|game| game.last());
        let met = latest.flat_map(|arrival| &arrival.sides[0].state().world.units);
        let mut met: BTreeSet<(i64, i64)> =
            met.map(|unit| (unit.kind.0.into(), unit.side.into())).collect();
        let (mut game, rules) = (copy_of(&opening.sides[0]), opening.sides[0].rules().clone());
        let first = unit_count(&game);
        for (kind, side) in self.creations.iter().filter_map(|it| it.kind.zip(it.side)) {
            let takes_part = rules.parties().any(|party| i64::from(party.0) == side);
            if takes_part && live.contains(&KindId(kind as u32)) && met.insert((kind, side)) {
                game.edit_world().create(&rules, kind, side, NONE).ok();
            }
        }
        self.games[0].push(Batch::of(&game, first));
    }

    /// Enough of each kind for any of the games. But where a rule that the reader does not know
    /// might create some, only those that they always see at the start.
    pub fn pieces(&self, known: &KnownProgram, reader: impl Fn(&Game) -> Reader) -> Vec<Piece> {
        let told = creations(known);
        let untold: Vec<_> = self.creations.iter().filter(|it| !told.contains(it)).collect();
        let is_told = |kind: KindId| {
            untold.iter().all(|it| it.kind.is_some_and(|other| other != i64::from(kind.0)))
        };
        let mut lots: BTreeMap<(Option<SideId>, KindId), Vec<Vec<Piece>>> = BTreeMap::new();
        for (index, game) in self.games.iter().enumerate() {
            for (order, arrival) in game.iter().enumerate() {
                for (side, kind, piece) in arrival.seen_by(known, reader(&arrival.sides[0])) {
                    if order == 0 || is_told(kind) {
                        let none = || vec![Vec::new(); self.games.len()];
                        lots.entry((side, kind)).or_insert_with(none)[index].push(piece);
                    }
                }
            }
        }
        let chosen = lots.into_iter().filter_map(|((_, kind), lots)| match is_told(kind) {
            true => lots.into_iter().max_by_key(Vec::len),
            false => lots.into_iter().min_by_key(Vec::len),
        });
        chosen.flatten().collect()
    }
}

impl Batch {
    /// The units from the `first` on.
    fn of(game: &Game, first: i64) -> Self {
        let (rules, units) = (game.rules(), first..unit_count(game));
        let turned = |to_back: bool| {
            let mut copy = copy_of(game);
            for id in units.clone() {
                turn_over(copy.edit_world(), rules, id, to_back);
            }
            copy
        };
        Self { sides: [false, true].map(turned), units }
    }

    /// Each counter with its side, and the kind that the reader takes it for.
    fn seen_by(
        &self,
        known: &KnownProgram,
        reader: Reader,
    ) -> Vec<(Option<SideId>, KindId, Piece)> {
        let state = self.sides[0].known_state(reader);
        // What the reader came to know in play is not theirs to know before it.
        let secrets = &state.program().clearance().secrets.clone();
        if !secrets.iter().all(|&secret| known.clearance().admits(secret)) {
            return Vec::new();
        }
        let [fronts, backs] = self.sides.each_ref().map(|game| game.units(reader));
        let piece = |id: i64| {
            let unit = state.unit(id)?;
            let kind = unit.kind.filter(|kind| known.knows(known[kind.id].rule))?;
            let index = fronts.iter().position(|it| it.handle == unit.handle)?;
            let front = printed(&fronts[index])?;
            let back = backs.get(index).and_then(printed).filter(|back| *back != front);
            Some((unit.side, kind.id, Piece { front, back }))
        };
        self.units.clone().filter_map(piece).collect()
    }
}

/// Only what is on a unit's counter, if it has one.
fn printed(unit: &UnitView) -> Option<UnitView> {
    unit.counter.is_some().then(|| UnitView {
        handle: 0,
        name: unit.title.clone().unwrap_or_default(),
        place: None,
        base: None,
        visibility: scn_engine::Visibility::Public,
        fields: Default::default(),
        ..unit.clone()
    })
}

fn copy_of(game: &Game) -> Game {
    let mut copy = Game::new(game.rules().clone(), Journal::off());
    copy.restore(game.state(), game.journal());
    copy
}

fn unit_count(game: &Game) -> i64 {
    game.state().world.units.len() as i64
}

/// Nothing happens if no rule can reduce the unit.
fn turn_over(world: &mut scn_engine::World, rules: &Rules, id: i64, to_back: bool) -> Option<()> {
    let kind = world.unit(id).ok()?.kind;
    let reduced = rules.program.art_of(kind, |_| true).counter?.reduced?;
    let cell = world.cell(rules, reduced.field, id).ok()??;
    let value = &mut world.store.cells[cell];
    if to_back {
        *value = (*value).max(reduced.low).min(reduced.high);
    } else if reduced.holds_at(*value) {
        *value = rules.layout.kind_value(kind.0.into(), reduced.field);
    }
    Some(())
}

/// What has arrived until the game ends, or a rule fails.
fn play(lineup: &Lineup, seed: u64) -> Vec<Batch> {
    let (mut table, mut arrivals) = (Match::new(lineup, Journal::off()), Vec::<Batch>::new());
    let mut is_going = table.start(seed).is_ok();
    for _ in 0..MOST_STEPS {
        let (game, noted) = (&table.game, arrivals.last().map(|it| it.units.end));
        if game.turn() > 0 && noted.is_none_or(|noted| noted < unit_count(game)) {
            arrivals.push(Batch::of(game, noted.unwrap_or(0)));
        }
        if !is_going || arrivals.len() >= MOST_ARRIVALS {
            break;
        }
        is_going = table.choose().ok().flatten().is_some_and(|it| table.game.advance(it).is_ok());
    }
    arrivals
}

/// The program with only the modifiers that make a counter's back, since the others depend on where
/// it stands. If it has a turn limit it ends no sooner, so that late reinforcements arrive.
fn as_printed(program: &Program) -> Program {
    let parts = program.kinds.iter().flat_map(|kind| &kind.parts);
    let reducing: BTreeSet<FieldId> =
        parts.filter_map(|part| Some(part.counter.as_ref()?.reduced?.field)).collect();
    let mut copy = program.clone();
    copy.modifiers.retain(|modifier| {
        let mut reads = false;
        for expr in modifier.when.iter().chain(modifier.changes.iter().map(|(_, value)| value)) {
            expr.walk(&mut |node| {
                reads |= matches!(node, Node::Expr(Expr { op: Op::Field(slot), .. })
                    if reducing.contains(&slot.field));
            });
        }
        reads
    });
    if copy.endings.iter().any(|ending| ending.after_turns.is_some()) {
        copy.endings.iter_mut().filter(|it| it.after_turns.is_none()).for_each(|it| it.when = None);
    }
    copy
}

fn creations(program: &Program) -> Vec<Creation> {
    let written = |expr: &Expr| if let Op::Const(value) = expr.op { Some(value) } else { None };
    let mut found = Vec::new();
    program.walk(&mut |node| {
        if let Node::Expr(Expr { op: Op::Create(parts), span, .. }) = node {
            found.push(Creation {
                span: *span,
                kind: written(&parts[0]),
                side: written(&parts[1]),
            });
        }
    });
    found
}
