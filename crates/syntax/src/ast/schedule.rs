use scn_diagnostic::Span;

use super::{Expr, Name};

#[derive(Clone, Debug)]
pub struct Schedule {
    pub name: Name,
    pub side: Name,
    pub arrivals: Vec<Arrival>,
}

/// A line of a schedule.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// Empty for `start`.
    pub turns: Vec<Expr>,
    pub is_once: bool,
    pub when: Option<Expr>,
    pub contingents: Vec<Contingent>,
    pub span: Span,
}

/// `2 Infantry at 0304`. One with no place goes where the next on its line does.
#[derive(Clone, Debug)]
pub struct Contingent {
    pub count: Option<Expr>,
    pub kind: Name,
    pub at: Option<Expr>,
}
