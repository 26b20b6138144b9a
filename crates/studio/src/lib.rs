//! The studio's core. Each of the page's workers has one, with a copy of the author's files, and
//! asks it questions in JSON. Only `browser` knows of WebAssembly.
//!
//! Internal to `scn`: nothing here is a stable API.

#[cfg(target_family = "wasm")]
mod browser;
mod easel;
mod folder;
mod problem;
mod questions;
mod requests;
mod starting;
mod studies;
mod table;
#[cfg(test)]
mod tests;

pub use requests::Core;
