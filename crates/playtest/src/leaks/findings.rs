//! What a hunt for leaks has found.

use scn_ir::SideId;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// How many times two different states were compared.
    pub comparisons: usize,
    /// How many times a seat's texts were searched for the words of a secret rule.
    pub searches: usize,
    pub leaks: Vec<Leak>,
}

#[derive(Clone, Debug)]
pub struct Leak {
    pub seat: SideId,
    pub turn: i64,
    pub what: String,
}
