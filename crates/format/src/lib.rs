//! Lays a source out in the one style.
//!
//! Internal to `scn`: nothing here is a stable API.
