//! Turns the tally of many games into findings, charts and a page.
//!
//! Internal to `scn`: nothing here is a stable API.
