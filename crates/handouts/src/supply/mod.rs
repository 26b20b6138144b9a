//! How many of each unit a game needs, and what is on their counters.
//!
//! It reads the whole program, and gives each reader the [`Piece`]s that they may know of.

mod showroom;
mod sources;
mod trials;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scn_engine::{Rules, UnitView};
use scn_ir::*;
use scn_rulebook::Live;

use self::showroom::Showroom;
use self::sources::Sources;
pub use self::trials::GAMES;
use self::trials::Trials;

/// A game that goes on making units gets no more counters of one kind than this.
const MOST_OF_A_KIND: usize = 200;

/// The units of one side and kind.
type Lot = (Option<SideId>, KindId);

/// Where a number of pieces comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The set-up and the schedules say it.
    Stated,
    /// It is the most that a side can choose in the set-up.
    Limit,
    /// It is the most that were in play at once in some trial games.
    Estimate,
}

/// A counter as one reader knows it.
#[derive(Clone)]
pub struct Piece {
    pub side: Option<SideId>,
    pub kind: KindId,
    /// Among those of its side and kind, from 1.
    pub number: usize,
    pub basis: Basis,
    pub front: UnitView,
    pub reduced: Option<UnitView>,
    /// What the other sides see of it, if it starts masked.
    pub mask: Option<UnitView>,
    pub is_hidden: bool,
    /// If it is there as play begins: those of its values that are then the same in every game.
    pub opening_values: Option<BTreeMap<FieldId, i64>>,
}

impl Piece {
    pub fn looks_like(&self, other: &Self) -> bool {
        (self.side, self.kind, self.number, &self.front, &self.reduced)
            == (other.side, other.kind, other.number, &other.front, &other.reduced)
    }
}

#[derive(Clone, Copy)]
struct Need {
    count: usize,
    basis: Basis,
    /// How many are there in every game as play begins.
    always: usize,
}

pub struct Supply {
    rules: Arc<Rules>,
    sources: Sources,
    needs: BTreeMap<Lot, Need>,
    /// By side: the most units that it had when play began.
    largest_forces: BTreeMap<Option<SideId>, usize>,
    unsettled: BTreeSet<(Lot, FieldId)>,
    showroom: Option<Showroom>,
}

impl Supply {
    pub fn of(rules: &Arc<Rules>, live: &Live) -> Self {
        let sources = Sources::of(rules, live);
        let trials = Trials::of(rules, !sources.made_in_play.is_empty());
        let needs = needs(rules, &sources, &trials);
        let counts = needs.iter().map(|(&lot, need)| (lot, need.count));
        let showroom = trials.opening.map(|game| Showroom::of(game, counts, &trials.hidden));
        let (largest_forces, unsettled) = (trials.largest_forces, trials.unsettled);
        Self { rules: rules.clone(), sources, needs, largest_forces, unsettled, showroom }
    }

    /// Where a rule that the reader does not know might bring more of a kind, they get only those
    /// that are always there at the start.
    pub fn pieces(&self, known: &KnownProgram, first_side: Option<SideId>) -> Vec<Piece> {
        let Some(showroom) = &self.showroom else { return Vec::new() };
        let is_told = self.sources.told_to(&self.rules.program, known);
        let mut pieces = Vec::new();
        for (lot, exhibits) in showroom.seen_by(known, first_side) {
            let Some(need) = self.needs.get(&lot) else { continue };
            let (count, basis) = match is_told(lot) {
                true => (need.count, need.basis),
                false => (need.always, Basis::Stated),
            };
            for (number, mut piece) in (1..=count).zip(exhibits) {
                if let Some(values) = &mut piece.opening_values {
                    values.retain(|&field, _| !self.unsettled.contains(&(lot, field)));
                }
                pieces.push(Piece { number, basis, ..piece });
            }
        }
        pieces.sort_by_key(|piece| piece.side.is_none());
        pieces
    }

    /// Whether a `create` that does not name its kind may be given this one.
    pub fn is_passed_about(&self, kind: KindId) -> bool {
        self.sources.loose.contains(&kind)
    }

    /// Whether a game can have units of just this kind.
    pub fn has(&self, kind: KindId) -> bool {
        self.needs.keys().any(|lot| lot.1 == kind)
    }

    /// The most units that a side can start with, if all that it needs are among the `known`.
    pub fn largest_force(&self, side: Option<SideId>, known: &[Piece]) -> Option<usize> {
        let needed = self.needs.iter().filter(|(lot, _)| lot.0 == side).map(|(_, it)| it.count);
        let is_whole = needed.sum::<usize>() == known.iter().filter(|it| it.side == side).count();
        self.largest_forces.get(&side).copied().filter(|_| is_whole)
    }
}

fn needs(rules: &Rules, sources: &Sources, trials: &Trials) -> BTreeMap<Lot, Need> {
    let program = &rules.program;
    let met = trials.peaks.keys().chain(sources.scheduled.keys());
    let mut lots: BTreeSet<Lot> = met.chain(&sources.named_in_play).copied().collect();
    lots.extend(never_met(program, sources, &lots));
    lots.retain(|&(side, kind)| {
        program[program[kind].rule].is_listed
            && side.is_none_or(|side| rules.parties().any(|party| party == side))
    });
    let need = |lot: Lot| {
        let (always, most) = trials.at_start.get(&lot).copied().unwrap_or_default();
        let scheduled = sources.scheduled.get(&lot).copied().unwrap_or(0);
        let is_chosen = trials.chosen.contains(&lot);
        let (count, basis) = if program[lot.1].unique {
            (1, if is_chosen && always == 0 { Basis::Limit } else { Basis::Stated })
        } else if sources.made_in_play.contains(&lot.1) || (always < most && !is_chosen) {
            let peak = trials.peaks.get(&lot).map_or(1, |&peak| peak.min(MOST_OF_A_KIND));
            let spares = if sources.made_in_play.contains(&lot.1) { peak / 10 } else { 0 };
            ((peak + spares).max(always + scheduled), Basis::Estimate)
        } else {
            (most + scheduled, if always < most { Basis::Limit } else { Basis::Stated })
        };
        (lot, Need { count, basis, always })
    };
    lots.into_iter().map(need).collect()
}

/// The kinds that a rule may make in play, though none did in the trial games. No line names their
/// side, so each goes to the sides that have its closest relatives.
fn never_met(program: &Program, sources: &Sources, met: &BTreeSet<Lot>) -> Vec<Lot> {
    let mut found = Vec::new();
    for &kind in &sources.made_in_play {
        let has_heirs = program.kinds.iter().filter(|it| it.lineage.contains(&kind)).count() > 1;
        if has_heirs || met.iter().any(|lot| lot.1 == kind) {
            continue;
        }
        let kinship =
            |lot: &Lot| program[kind].lineage.iter().filter(|&&it| program.is_a(lot.1, it)).count();
        let relatives = || met.iter().filter(|lot| sources.may_get_any(lot.0));
        match relatives().map(kinship).max().filter(|&closest| closest > 0) {
            Some(closest) => {
                found.extend(relatives().filter(|it| kinship(it) == closest).map(|it| (it.0, kind)))
            }
            None => found.push((None, kind)),
        }
    }
    found
}
