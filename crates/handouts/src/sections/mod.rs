//! The sections that pages are made of. Each shows what its sheet may, and may be empty.

pub mod cards;
pub mod counters;
pub mod deck;
pub mod details;
pub mod dice;
pub mod play;
pub mod profiles;
pub mod records;
pub mod secrets;
pub mod setting;
pub mod special;
pub mod tabulated;
pub mod victory;
