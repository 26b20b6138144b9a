//! Machine code, through Cranelift, for the bytecode that runs most.
//!
//! It works on the interpreter's own state and keeps nothing of its own between packets, so either
//! can take over from the other. It has no faults: where a packet could fail, or needs memory, it
//! stops before that packet has had any effect, and the interpreter runs it.
//!
//! This is the only crate with `unsafe` code. Internal to `scn`: nothing here is a stable API.

mod bridge;
mod compiler;
mod driver;
mod heat;
mod layout;
mod tables;
#[cfg(test)]
mod tests;
mod translate;
mod writer;

pub use driver::{accelerated, compile_everything, compiled_packets};
