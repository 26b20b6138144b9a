//! A legal move never stops a game, and its result is told truly.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod limits;
mod log;
mod open_picks;
mod results;
mod rolls;
mod rulings;
mod standing;
