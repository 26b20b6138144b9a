//! Finds the holes in a scenario that compiles.
//!
//! Internal to `scn`: nothing here is a stable API.
