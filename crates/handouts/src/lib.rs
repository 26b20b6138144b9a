//! Makes pages to print from the rules themselves.
//!
//! Internal to `scn`: nothing here is a stable API.
