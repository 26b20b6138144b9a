//! The log of a game, and the record that stores it. A record goes by names, never by positions in
//! the bytecode, so it outlasts any change to the interpreter.
//!
//! Internal to `scn`: nothing here is a stable API.

mod checkpoint;
mod journal;
mod line;
mod record;
mod repeats;
mod saved_piles;
mod seed;

pub use checkpoint::Checkpoint;
pub use journal::{Journal, JournalProgress};
pub use line::{Entry, Instruction, Line, Message, PileName, Ruling, Summary};
pub use record::{Header, Record, damaged};
pub use seed::Seed;
