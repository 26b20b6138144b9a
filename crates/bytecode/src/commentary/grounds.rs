//! What someone must know to work a value out for themselves.

use std::collections::BTreeSet;

use scn_ir::{FieldId, FunctionId, KindId, LocalId, SecretId};

/// Empty in a scenario that has no secrets.
pub type Grounds = BTreeSet<Ground>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    /// The rules in a `secret` block.
    Rules(SecretId),
    Field(FieldId, Whose),
    /// Whether a unit is of this kind or, with none, just what it is.
    Identity(Option<KindId>, Whose),
    /// What the modifier with this index rests on, unless the unit is not of its kind.
    Modifier(usize, Whose),
    /// That a unit is there at all.
    Presence(Whose),
    /// That no unit of this kind is out of sight.
    NoneHidden(Option<KindId>),
    /// All the points that have been scored.
    Scores,
    /// Whatever the value rested on that this function was last given for this parameter.
    Parameter(FunctionId, LocalId),
    /// Something that only the referee is sure to know.
    Private,
}

/// What a modifier rests on, with its unit as local 0.
#[derive(Clone, Debug)]
pub struct ModifierGrounds {
    /// The only kind that it applies to.
    pub kind: Option<KindId>,
    pub grounds: Grounds,
}

/// Which unit, side or place is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Whose {
    /// The one that a local holds, or any of those in its list.
    Local(LocalId),
    Fixed(i64),
    Any,
}

impl Ground {
    /// The same, about someone else.
    pub fn with_owner(self, owner: impl FnOnce(Whose) -> Whose) -> Self {
        match self {
            Self::Field(field, whose) => Self::Field(field, owner(whose)),
            Self::Identity(kind, whose) => Self::Identity(kind, owner(whose)),
            Self::Modifier(index, whose) => Self::Modifier(index, owner(whose)),
            Self::Presence(whose) => Self::Presence(owner(whose)),
            other => other,
        }
    }

    /// The local whose value says who it is about.
    pub fn local(self) -> Option<LocalId> {
        match self {
            Self::Field(_, Whose::Local(local))
            | Self::Identity(_, Whose::Local(local))
            | Self::Modifier(_, Whose::Local(local))
            | Self::Presence(Whose::Local(local)) => Some(local),
            _ => None,
        }
    }
}
