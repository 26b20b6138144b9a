//! What an order would do, as far as its seat can tell.
//!
//! The order is carried out from the seat's viewpoint, on a copy of the world that holds only what
//! the seat knows. The rules that it does not know are skipped, and where the order reads something
//! that it does not know, the rehearsal is over.

mod effects;
mod first_roll;
mod futility;
mod phrases;
mod prospects;
mod rehearsal;
mod summary;
mod witness;

pub use first_roll::{Draw, Foresight, Roll, Shift, Walk};
pub use prospects::Prospects;
pub use rehearsal::{Branch, Fork, Rehearsal, performance};
pub use summary::{Consequence, Forecast};
