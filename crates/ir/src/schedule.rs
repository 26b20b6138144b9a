//! Schedules of the units that a side starts with and receives.

use serde::{Deserialize, Serialize};

use crate::*;

/// A schedule as it is printed. What it does is in the set-up, and in a handler with the same rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub rule: RuleId,
    pub side: SideId,
    pub arrivals: Vec<Arrival>,
}

/// Units that come at the same time and to the same place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    /// Each is a number, a list of them, or a target such as `3+`. With none, the units are there from
    /// the start.
    pub turns: Vec<Expr>,
    /// They come only on the first of those turns on which the condition holds.
    pub is_once: bool,
    pub when: Option<Expr>,
    /// How many of each kind.
    pub units: Vec<(Expr, KindId)>,
    /// A place, or a list of places to choose from. With none, the units wait off the map.
    pub place: Option<Expr>,
}
