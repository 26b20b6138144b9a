//! Drawings of a view. They see only what the view's reader may see.
//!
//! Internal to `scn`: nothing here is a stable API.

mod forces;
mod geometry;
mod look;
pub mod svg;
pub mod text;
