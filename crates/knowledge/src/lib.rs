//! A game as one seat knows it: its view, its log, its rulebook, and help with its orders.
//!
//! Internal to `scn`: nothing here is a stable API.

mod card_narration;
pub mod cards;
pub mod codec;
pub mod decision;
pub mod forms;
pub mod gate;
pub mod mending;
pub mod narration;
pub mod observation;
pub mod open_picks;
pub mod order;
pub mod picture;
pub mod preview;
pub mod rulebook;
pub mod sequel;
pub mod sight;
pub mod tabulation;
mod unseen;
pub mod view;
pub mod watch;
