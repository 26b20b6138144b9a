//! Makes the papers for a game on a real table.
//!
//! Internal to `scn`: nothing here is a stable API.

mod binder;
mod cards;
mod changes;
mod code;
mod counters;
mod deck;
mod kit;
mod label;
mod layout;
mod leaflet;
mod maps;
mod markers;
mod measure;
mod messages;
mod pages;
mod records;
mod reference;
mod seats;
mod secrets;
mod sheet;
mod strip;
mod supply;
mod values;

pub use crate::binder::Page;
pub use crate::layout::SIGNATURE;
pub use crate::pages::pages;
