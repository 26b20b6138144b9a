//! A compiled scenario as plain data: resolved, typed, and not yet optimised.
//!
//! Internal to `scn`: nothing here is a stable API.

mod analysis;
mod announcements;
mod art;
pub mod builtins;
mod cards;
mod code;
mod constant;
mod dice;
mod dice_value;
mod edition;
mod effects;
mod file;
mod grids;
mod ids;
mod known;
mod matrix;
mod picture;
mod pricing;
mod program;
mod rules;
mod schedule;
mod table;
mod validate;
mod value;
mod walk;

pub use analysis::{Analysis, Certainty, Link};
pub use announcements::Announcements;
pub use art::*;
pub use builtins::{Builtin, Geometry};
pub use cards::*;
pub use code::*;
pub use dice::*;
pub use dice_value::*;
pub use edition::Edition;
pub use effects::Effects;
pub use file::{CompiledFile, is_compiled};
pub use grids::Region;
pub use ids::*;
pub use known::{Clearance, KnownProgram, Vocabulary};
pub use matrix::{Column, Matrix};
pub use picture::*;
pub use pricing::Pricing;
pub use program::*;
pub use rules::*;
pub use schedule::{Arrival, Schedule};
pub use table::*;
pub use value::*;
pub use walk::Node;
