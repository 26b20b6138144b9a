//! The open table: terrain, sight, movement and figures' bases, measured in inches.
//!
//! - A [`Table`] holds [`Feature`]s, and answers what lies where and [who sees whom](Table::sees).
//! - A [`Router`] finds paths across a table, and places for figures to stand.
//! - A [`Crowd`] holds the figures' bases. It is the only part that belongs to a game's state.
//!
//! Which features block sight or movement is passed with each query, because it changes in play.
//! All results are whole numbers, the same on every machine and whatever was asked before.

mod angle;
mod crowd;
mod error;
mod feature;
mod index;
mod measures;
mod movement;
mod openings;
mod part;
mod point;
mod segment;
mod shape;
mod sight;
mod terrain;
mod vector;

pub use angle::{ahead, bearing, in_arc};
pub use crowd::{CONTACT, Crowd, Ignored, MAX_RADIUS, gap};
pub use error::{Flaw, LayoutError, MAX_CORNERS};
pub use feature::{Feature, Role};
pub use measures::{Degrees, INCH, Length};
pub use movement::{CLIMB, Going, ProfileId, Router, in_steps};
pub use openings::walls_around;
pub use point::{MAX_LEVEL, MAX_SIDE, Point, distance, toward};
pub use shape::Shape;
pub use terrain::Table;
