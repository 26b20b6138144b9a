//! Everything that plays games without a person: bots, tests, exact odds and simulation.
//!
//! Internal to `scn`: nothing here is a stable API.

mod bots;
pub mod leaks;
pub mod odds;
mod play;
pub mod sampler;
mod search;
pub mod sim;
pub mod stats;
pub mod testing;
pub mod tree;

pub use bots::{Bots, Lineup};
pub use play::{Match, dice_stream};
