//! A scenario as libraries for learning and solving games want it: a fixed number of actions, an array
//! of numbers for what a seat knows, a name for each information state, and a payoff.
//!
//! A scenario declares none of those sizes. A `survey` plays it at random to choose them, and whatever
//! it did not meet still has a way through.
//!
//! Internal to `scn`: nothing here is a stable API.

mod actions;
mod arena;
mod columns;
mod episode;
mod observation;
mod survey;

pub use arena::{Arena, Payoff};
pub use episode::{Episode, Turn};
