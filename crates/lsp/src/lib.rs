//! The language server.
//!
//! Internal to `scn`: nothing here is a stable API.
