//! Everything that plays games without a person: bots, tests, exact odds and simulation.
//!
//! Internal to `scn`: nothing here is a stable API.

mod bots;
mod doctrine_bots;
pub mod forecast;
pub mod leaks;
mod lineup;
pub mod matchups;
pub mod odds;
mod play;
pub mod sampler;
mod search;
pub mod sim;
pub mod stats;
pub mod sweep;
pub mod testing;
pub mod tree;
mod work;

pub use bots::{Bots, Searched};
pub use lineup::{Lineup, Roles};
pub use play::{Match, dice_stream};
pub use search::MOST_WORK;
