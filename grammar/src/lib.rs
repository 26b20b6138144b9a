//! The pest grammar of the scenario language, the only definition of its syntax.
//!
//! Internal to `scn`: nothing here is a stable API.

#[derive(pest_derive::Parser)]
#[grammar = "../scn.pest"]
#[grammar = "../words.pest"]
#[grammar = "../tokens.pest"]
pub struct Grammar;
