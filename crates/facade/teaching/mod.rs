//! Gives bots their lessons and checks what they have learned, with the user's cache in front of both.

mod examiner;
mod teacher;

pub use examiner::{Examiner, played_by};
pub use teacher::{Task, Taught, Teacher, summary_of};
