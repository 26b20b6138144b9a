//! Runs tabletop wargame scenarios written in the `scn` language.
//!
//! Open a [`Scenario`], start a [`Game`], and answer its decisions until it is over. The game
//! throws its own dice, and shows each seat only what that seat may know.
//!
//! ```
//! use scn::{Game, Scenario, Step};
//!
//! let scenario = Scenario::open("classics/pig")?;
//! let mut game = scenario.start(7, &[("target", "20")])?;
//! while let Step::Decision { options, .. } = game.step() {
//!     game.choose(&options[game.log(None)?.len() % options.len()].choice)?;
//! }
//!
//! let saved = game.save();
//! assert_eq!(Game::load(&saved)?.step(), game.step());
//! # Ok::<(), scn::Error>(())
//! ```

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]
#![warn(missing_docs)]

mod compiling;
mod encoding;
mod error;
mod files;
mod game;
mod scenario;
mod teaching;
mod threads;

pub use error::Error;
pub use game::{Choice, Game, Offer, Step};
pub use scenario::Scenario;

#[cfg(doctest)]
#[doc = include_str!("../../docs/programs.md")]
struct Manual;

/// What the command line shares with this library. It can change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::compiling::{compile, compile_file, compiled_file, open_compiled, rules_with};
    pub use crate::encoding::Encoding;
    pub use crate::error::{error_about, error_in, parts};
    pub use crate::files::{Files, bundled, locate, read_encoded, read_text};
    pub use crate::game::{reopen, resume, rules_of, stopped};
    pub use crate::scenario::program_of;
    pub use crate::teaching::{Examiner, Task, Taught, Teacher, played_by, summary_of};
    pub use crate::threads::batch_runner;
}
