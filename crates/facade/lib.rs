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

#[cfg(feature = "cli")]
#[path = "../cli/mod.rs"]
mod cli;
mod compiling;
mod encoding;
mod error;
mod files;
mod game;
mod machine;
mod scenario;
#[expect(missing_docs, reason = "it is internal")]
mod starting;

pub use error::Error;
pub use game::{Choice, Game, Offer, Step};
pub use scenario::Scenario;

#[cfg(doctest)]
#[doc = include_str!("../../docs/programs.md")]
struct Manual;

/// What the command, the studio and Python share with this library. It can change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cli")]
    pub use crate::cli::run_command;
    pub use crate::compiling::{compile, compile_file, compiled_file, open_compiled, rules_with};
    pub use crate::encoding::Encoding;
    pub use crate::error::{diagnostic_json, error_about, error_in, parts};
    pub use crate::files::{Files, bundled, locate, read_encoded, read_text};
    pub use crate::game::{reopen, resume, rules_of, stopped};
    pub use crate::machine::{PLAY_BUILD, batch_runner, teacher};
    pub use crate::scenario::{program_of, scenario_of};
    pub use crate::starting::{Draft, TEMPLATES, Template, copy_of, title};
}
