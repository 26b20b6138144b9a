//! The interpreter and its state. It knows bytecode, and nothing of the syntax or of any scenario.
//!
//! Internal to `scn`: nothing here is a stable API.

mod appraisal;
mod doctrine;
mod evaluation;
mod events;
mod interpreter;
mod outcome;
mod patience;
mod random;
mod runtime;
mod scratch;
pub mod state;

pub use appraisal::Appraisal;
pub use doctrine::{DOUBLING, DoctrinePlayer};
pub use evaluation::{Evaluation, Progress};
pub use events::{CardMove, Event, Inspector, Listener};
pub use interpreter::{Acceleration, Accelerator, Flow, Machine, Stop, Transfer};
pub use interpreter::{LOG_STEPS, MAX_FRAMES, MAX_OPTIONS};
pub use outcome::{Outcome, Standing};
pub use patience::Patience;
pub use random::{Luck, Stream, derive_seed};
pub use runtime::{Attendants, Runtime, Step};
pub use scratch::Scratch;
