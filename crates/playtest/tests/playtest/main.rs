//! Bots, the sampler and batches, on the bundled scenarios.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod batches;
mod cards;
mod considered;
mod lineups;
mod randomness;
mod sampler;
mod search;
