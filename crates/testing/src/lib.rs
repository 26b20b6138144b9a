//! What the tests of scn's crates share: the bundled scenarios, compiled, and games played by bots.
//!
//! A crate that this one depends on must use it from its `tests/` folder. Its unit tests are built
//! against a second copy of that crate, whose types do not match.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

pub mod cases;
mod files;
mod games;
mod scenarios;
mod typescript;

pub use files::*;
pub use games::*;
pub use scenarios::*;
pub use typescript::Declarations;
