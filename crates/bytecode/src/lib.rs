//! Makes a program ready to run under one choice of options: lays out its state and its maps,
//! lowers its code to bytecode, and optimises that. It knows nothing of any game in progress.
//!
//! Internal to `scn`: nothing here is a stable API.

pub mod commentary;
pub mod fault;
pub mod instr;
mod lower;
mod optimise;
mod options;
mod plain;
mod prepare;
mod reach;
mod rules;
pub mod sides;

pub use options::{allowed_values, parse_option};
pub use plain::parse_plain;
pub use rules::{Board, FieldLayout, MAX_UNITS, PileLayout, RowLayout, Rules, StateLayout};
pub use scn_ir::show_plain;
