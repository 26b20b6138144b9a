//! Runs bytecode until it needs a decision or a die.
//!
//! `machine` is the main loop, and `frequent` what it runs in line. The rarer instructions go to the
//! other modules, each with only what it needs: `queries` get no log, so they cannot write in it.

mod answers;
mod caches;
mod cards;
mod chance;
mod changes;
mod control;
mod deciding;
mod env;
mod frequent;
mod log;
mod machine;
mod passed_units;
mod queries;
mod rosters;
mod terrain_states;
mod trace;

pub use caches::Caches;
pub use control::{Flow, Transfer};
pub use deciding::{MAX_OPTIONS, no_action};
pub use env::LOG_STEPS;
pub use log::Log;
pub use machine::{Acceleration, Accelerator, MAX_FRAMES, Machine, Stop};
pub use queries::builtins::call_builtin;
pub use trace::locate;
