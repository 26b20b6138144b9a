//! Serves a game to browsers.
//!
//! Internal to `scn`: nothing here is a stable API.
