//! A game as one seat knows it: its view, its log, its rulebook, and help with its orders.
//!
//! Internal to `scn`: nothing here is a stable API.

pub mod account;
pub mod allowed;
mod amounts;
mod card_narration;
pub mod cards;
pub mod codec;
pub mod decision;
pub mod facts;
pub mod forms;
pub mod gate;
pub mod mending;
pub mod narration;
pub mod observation;
pub mod open_picks;
pub mod order;
pub mod picture;
pub mod preview;
pub mod progress;
pub mod rolls;
pub mod sequel;
pub mod sight;
mod unseen;
pub mod view;
pub mod watch;
