//! A newtype for each kind of index into a [`Program`].

use serde::{Deserialize, Serialize};

use crate::*;

macro_rules! ids {
    ($($id:ident => $table:ident: $item:ty,)*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
            #[derive(Serialize, Deserialize)]
            pub struct $id(pub u32);

            impl $id {
                #[inline]
                pub fn new(index: usize) -> Self {
                    Self(index as u32)
                }

                #[inline]
                pub fn index(self) -> usize {
                    self.0 as usize
                }
            }

            impl std::ops::Index<$id> for Program {
                type Output = $item;

                #[inline]
                fn index(&self, id: $id) -> &$item {
                    &self.$table[id.index()]
                }
            }
        )*

        impl Program {
            /// The size of the table that ids of the named type point into.
            pub(crate) fn table_size(&self, id_type: &str) -> Option<usize> {
                match id_type {
                    $(stringify!($id) => Some(self.$table.len()),)*
                    _ => None,
                }
            }
        }
    };
}

ids! {
    ActionId => actions: Action,
    DoctrineId => doctrines: Doctrine,
    EndingId => endings: Ending,
    EnumId => enums: Enum,
    EventId => events: Event,
    FieldId => fields: Field,
    FunctionId => functions: Function,
    KindId => kinds: Kind,
    MapId => maps: Map,
    MovementId => movements: Movement,
    OptionId => options: GameOption,
    PhaseId => phases: Phase,
    PlaceNameId => place_names: String,
    PictureId => pictures: Picture,
    QuestionId => questions: Question,
    RuleId => rules: Rule,
    SecretId => secrets: Secret,
    SideId => sides: Side,
    TeamId => teams: Team,
    TimerId => timers: Timer,
}

/// A parameter or local name within one rule. Parameters are numbered first, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LocalId(pub u32);
