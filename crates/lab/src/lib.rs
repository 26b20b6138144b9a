//! The studies that play many games: a verdict, a sweep, a tuning, and a hunt for good plans.
//! The command, the studio and Python all run these, and so get the same figures.
//!
//! A study is `async` only because a browser's workers cannot block while they wait for each other.
//!
//! Internal to `scn`: nothing here is a stable API.

mod adapter;
mod conditions;
mod crew;
mod examiner;
pub mod job;
pub mod plans;
pub mod sim;
pub mod sweep;
mod teacher;
pub mod tune;

pub use conditions::{Conditions, Finished, MAX_GAMES, faults, set_flags};
pub use crew::{Cluster, Crew, Partners};
pub use teacher::{Cache, NoCache, Stage, Task, Taught, Teacher, summary_of};
