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

mod fields;
mod knowledge;
mod lists;
mod options;
mod rounds;
mod thread;
mod throw;
mod units;
mod world;

pub use fields::{Store, start_list};
pub use knowledge::{EVERYONE, Eyes, Lookout, Mask, REFEREE, Reader, bit, mask_of, sides_in};
pub use lists::Lists;
pub use options::Options;
pub use rounds::Rounds;
pub use thread::{Chance, Context, Frame, Junction, Manner, Pending, Question, Thread};
pub use throw::Throw;
pub use units::{Life, Unit, Visibility};
pub use world::{Credit, Timer, World};

use serde::{Deserialize, Serialize};

/// Everything that a game's future depends on, apart from its dice. It holds positions in the
/// bytecode, so it is good only for the [`Rules`](crate::Rules) that it came from; a
/// [`Record`](crate::Record) is the form that lasts.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) world: World,
    pub(crate) thread: Thread,
    pub(crate) rounds: Rounds,
}

clone_in_place!(State { world, thread, rounds });
