//! Distance, sight and paths. Pure geometry, in whole numbers.
//!
//! Internal to `scn`: nothing here is a stable API.

pub mod coordinates;
pub mod grid;
pub mod search;
pub mod table;
