//! Runs bytecode until it needs a decision or a die.
//!
//! `machine` is the main loop. It hands the rarer instructions to the other modules, each with only
//! what it needs: `queries` get no log, so they cannot write in it.

mod caches;
mod chance;
mod changes;
mod control;
mod deciding;
mod env;
mod log;
mod machine;
mod queries;
mod trace;

pub use caches::Caches;
pub use deciding::no_action;
pub use log::Log;
pub use machine::Machine;
pub use queries::builtins::call_builtin;
pub use trace::locate;
