//! The one rulebook that the page, the terminal, `scn pipe` and the handouts show.
//!
//! Its words are the author's, and its tables are made from the rules. It is made from a
//! [`KnownProgram`](scn_ir::KnownProgram), so it holds only what its reader may know, and from a
//! [`Survey`], so it holds only what is in play.
//!
//! Internal to `scn`: nothing here is a stable API.

mod book;
mod chapters;
mod reading;
mod shelf;
mod survey;
mod wordless;

pub use book::{Book, Chapter, Entry, Paragraph, Style, Subject, Tabulation, Term};
pub use shelf::{KindCard, RuleView, Rulebook, Shelf};
pub use survey::{Facts, Folder, Force, Forces, Live, Survey, reader_of, without_dead};
pub use wordless::{Wordless, wordless};
