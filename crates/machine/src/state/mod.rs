//! The state of a game: a plain value that can be cloned and saved at any step.

/// A `Clone` whose `clone_from` reuses each field's memory, which the derived one does not.
macro_rules! clone_in_place {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

mod asked;
mod cards;
mod fields;
mod knowledge;
mod lists;
mod naming;
mod observer;
mod options;
mod piles;
mod registers;
mod rounds;
mod store;
mod thread;
mod throw;
mod unit;
mod units;
mod world;

pub use asked::Asked;
pub use cards::{Card, Guess, Piles, SeenPiles, Stack, Tally};
pub use lists::{Lists, MAX_ITEMS};
pub use naming::{Namer, with_values};
pub use observer::{CLEAR_OF_LINE, FAR, Observer, Outline};
pub use options::{OptionEntry, Options};
pub use registers::Registers;
pub use rounds::{Rounds, State};
pub use store::Store;
pub use thread::{
    Chance, Context, Frame, Junction, Pending, Preview, Question, STEP_BUDGET, Thread,
};
pub use throw::Throw;
pub use unit::{Life, Unit, Viewpoint, Visibility};
pub use units::END_OF_CHAIN;
pub use world::{Credit, Numbering, Timer, World};
