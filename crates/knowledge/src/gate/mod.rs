//! The game as one reader knows it.
//!
//! Views, logs, the rulebook and previews are handed a [`KnownState`], and through it the reader's
//! [`KnownProgram`](scn_ir::KnownProgram). Its fields are private, so that code outside this folder
//! cannot reach the world or the rules behind it. Each method here decides what its reader may know.

mod art;
mod course;
mod decision;
mod grounds;
mod map;
mod piles;
mod state;
mod values;

pub use self::art::{BackdropView, CounterView, PictureView};
pub use self::course::{KnownCourse, KnownPoints, KnownTimer, Prospect};
pub use self::decision::{KnownDecision, KnownOption, Order, is_veiled, is_witnessed};
pub use self::grounds::{Evidence, can_work_out};
pub use self::map::{KnownMap, KnownPlace};
pub use self::piles::KnownPile;
pub use self::state::{Appearance, KnownSide, KnownState, KnownUnit};
pub use self::values::{KnownValue, title_of};
