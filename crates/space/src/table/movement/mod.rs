//! Moving a round base across the table.
//!
//! A path is a chain of straight legs. `walker` says whether a leg is open and `price` what it
//! costs. A cheapest path bends only beside corners, so `layout` puts a `waypoint` at each,
//! `network` and `graph` link those that a leg joins, and `search` finds the cheapest chain.
//! `router` owns the caches, and `route`, `approach`, `advance` and `settle` hold its queries.

mod advance;
mod approach;
mod cache;
mod cover;
mod fields;
mod graph;
mod layout;
mod network;
mod price;
mod profile;
mod queue;
mod rough;
mod route;
mod router;
mod search;
mod settle;
mod walker;
mod waypoint;

pub use advance::in_steps;
pub use profile::{CLIMB, Going};
pub use router::{ProfileId, Router};
