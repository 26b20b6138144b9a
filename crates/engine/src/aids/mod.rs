//! What helps a person to decide. All of it is worked out from what that seat knows.

mod forms;
mod rehearsal;
mod sight;

pub use forms::{Candidate, Form, NextPick, PickForm};
pub use rehearsal::{Foresight, Rehearsal, Roll, Shift, Walk};
