//! What a survey finds out.

use rustc_hash::{FxHashMap, FxHashSet};
use scn_diagnostic::Span;
use scn_ir::*;

use crate::scenario::Scenario;
use crate::values::Values;

#[derive(Default)]
pub struct Facts {
    /// The rules that may take effect.
    pub live: FxHashSet<RuleId>,
    /// What rules and modifiers may make of each field.
    pub written: FxHashMap<FieldId, Values>,
    /// The sides that each secret field may be revealed to before the game is over.
    pub revealed: FxHashMap<FieldId, Sides>,
    pub revealed_rules: FxHashMap<SecretId, Sides>,
    /// The kinds of unit that may be revealed, and those that a rule may hide or mask.
    pub unmasked: Values,
    pub concealed: Values,
    /// Where each field is first read.
    pub read: FxHashMap<FieldId, Span>,
    /// Where a field is compared with one value of its type.
    pub tested: Vec<(FieldId, i64, Span)>,
    /// What each table is looked up by, under the span of its `by`.
    pub lookups: FxHashMap<Span, Lookup>,
    /// How each comparison may come out.
    pub comparisons: FxHashMap<Span, Outcomes>,
    pub offers: Vec<Offer>,
    pub awards: Vec<Award>,
    /// By ending: the sides that it may name as winners.
    pub winners: FxHashMap<EndingId, Values>,
    /// The sides that the `winner` line or the grades may make winners.
    pub judged_winners: Values,
    /// The sides that may be handed to another seat.
    pub handed_over: Values,
    pub units_change_sides: bool,
    pub escapes: Vec<Escape>,
    pub maps: Values,
    pub placings: Vec<Placing>,
    /// The kinds that may move by each movement.
    pub walkers: FxHashMap<MovementId, Values>,
    pub objectives: Vec<Objective>,
}

/// A bit for each side.
pub type Sides = u32;

pub const EVERYONE: Sides = Sides::MAX;

#[derive(Default)]
pub struct Lookup {
    pub possible: Values,
    /// Those that are known to occur.
    pub certain: Values,
    pub is_rolled: bool,
}

#[derive(Default)]
pub struct Outcomes {
    pub truth: Values,
    /// What the dice in it may come to, if it has any.
    pub rolled: Option<(Type, Values)>,
}

/// Who hears what a rule says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Audience {
    #[default]
    Everyone,
    Some,
    /// The game is over, and secrets no longer matter.
    Afterwards,
}

/// A line that lets a side act.
#[derive(PartialEq)]
pub struct Offer {
    /// None if it could be any.
    pub phase: Option<PhaseId>,
    pub sides: Values,
    pub with: Option<Values>,
    pub audience: Audience,
}

pub struct Award {
    pub to: Values,
    pub may_gain: bool,
    pub may_lose: bool,
    pub may_be_fraction: bool,
}

/// A secret that a value was worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Confidence {
    /// The secret field, or the kind of a hidden or masked unit.
    pub rule: RuleId,
    pub read_at: Span,
    /// Those who may know it.
    pub knowers: Sides,
}

pub struct Escape {
    pub secret: Confidence,
    pub at: Span,
    pub way: Way,
}

pub enum Way {
    Said,
    Copied(FieldId),
    Scored,
    /// With the sides that may be asking.
    Required(ActionId, Values),
}

/// A place or a point, as far as it is known before play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Cell(scn_space::coordinates::Coordinate),
    Region(PlaceNameId),
    Named(PlaceNameId),
    Terrain(KindId),
    Edge(usize),
    Point {
        x: i64,
        y: i64,
        level: i64,
    },
    /// A place drawn with this entry of a map's legend.
    Entry(MapId, usize),
    /// Somewhere that a unit has got to by moving.
    Reached,
}

/// A unit is created, or put somewhere without walking there.
pub struct Placing {
    pub kinds: Values,
    pub sides: Values,
    /// None if it could be anywhere.
    pub spots: Option<Vec<Spot>>,
    pub is_new: bool,
    pub span: Span,
}

/// An ending, some points or an action wants a unit to be at one of some spots.
pub struct Objective {
    pub kinds: Values,
    pub sides: Values,
    pub spots: Vec<Spot>,
    pub span: Span,
}

impl Offer {
    pub fn includes(&self, action: &Action, scenario: &Scenario<'_>) -> bool {
        let is_in_phase = self.phase.is_none_or(|phase| action.phases.contains(&phase));
        if action.interrupts.is_some() || !(is_in_phase || action.phases.is_empty()) {
            return false;
        }
        let fits = match (&self.with, &action.subject) {
            (Some(units), Some(subject)) => {
                subject.kind.is_none_or(|kind| units.meets(scenario.lookalikes(kind)))
            }
            (with, subject) => with.is_none() && subject.is_none(),
        };
        let by = action.by.as_ref().and_then(|by| scenario.program.constant_list(by, &[]));
        let is_theirs = by.is_none_or(|by| by.iter().any(|&side| self.sides.contains(side)));
        fits && is_theirs
    }
}

impl Audience {
    pub(super) fn narrowed(self) -> Self {
        if self == Self::Everyone { Self::Some } else { self }
    }
}
