//! What the game's page is sent, whether by a server or by a worker in the same browser.
//!
//! Internal to `scn`: nothing here is a stable API.

mod description;
mod feed;

pub use description::{Description, OptionEntry, SeatEntry, describe, options, seats};
pub use feed::{Feed, LinkState, Notices};
