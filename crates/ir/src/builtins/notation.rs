//! The words that the table of built-ins is written in, and the macro that reads it.

use crate::{DIRECTION, Type};

/// How a built-in is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `name(a, b)`. Several may share a name if they take different numbers of values.
    Function,
    /// `name`.
    Value,
    /// `thing.name`, where the thing is its one parameter.
    Property,
    /// `unit is name`.
    State,
    /// An operator or a selection stands for it.
    Unnamed,
}

/// The maps that a built-in can be used on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Any,
    Grid,
    Table,
}

impl Ground {
    pub fn includes(self, is_table: bool) -> bool {
        self == Self::Any || is_table == (self == Self::Table)
    }
}

/// The type of a parameter or a result. Unlike a [`Type`], it may leave something open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeSpec {
    Bool,
    Int,
    Fraction,
    Length,
    Dice,
    Text,
    Direction,
    Map,
    Side,
    Unit,
    Place,
    Point,
    Sides,
    Units,
    Places,
    Points,
    /// The kind of the unit or place that it is given.
    Kind,
    /// Any list. As a result, one like the list that it is given.
    List,
    /// An item of the list that it is given.
    Item,
    /// A whole number, a fraction or a length.
    Number,
    /// A point, or a unit, which stands for its centre.
    UnitOrPoint,
    /// Something to measure from: a unit, a place or a point.
    Site,
    /// A unit, a secret value or the name of a secret.
    Secret,
    /// A unit's field, as in `hero.speed`. As a result, a value of its type.
    Field,
    /// The name of a movement.
    Movement,
    /// The name of an ending, in quotes.
    Ending,
}

impl TypeSpec {
    /// The type that the interpreter sees, unless that depends on the use.
    pub fn fixed(self) -> Option<Type> {
        Some(match self {
            Self::Bool => Type::Bool,
            Self::Int => Type::Int,
            Self::Fraction => Type::Fraction,
            Self::Length => Type::Length,
            Self::Dice => Type::Dice,
            Self::Text => Type::Text,
            Self::Direction => Type::Enum(DIRECTION),
            Self::Map => Type::Map,
            Self::Side => Type::Side,
            Self::Unit => Type::Unit,
            Self::Place => Type::Place,
            Self::Point | Self::UnitOrPoint => Type::Point,
            Self::Kind => Type::Kind,
            Self::Sides => Type::Side.list(),
            Self::Units => Type::Unit.list(),
            Self::Places => Type::Place.list(),
            Self::Points => Type::Point.list(),
            Self::List | Self::Item | Self::Number | Self::Site | Self::Secret => return None,
            Self::Field | Self::Movement | Self::Ending => return None,
        })
    }

    /// Whether the argument is a name that the compiler looks up, and no value in play.
    pub fn is_a_name(self) -> bool {
        matches!(self, Self::Movement | Self::Ending)
    }

    /// As the manual writes it.
    pub fn name(self) -> String {
        let name = format!("{self:?}").to_lowercase();
        match self {
            Self::Sides | Self::Units | Self::Places | Self::Points => {
                format!("list of {}", name.trim_end_matches('s'))
            }
            Self::UnitOrPoint => "unit or point".to_owned(),
            _ => name,
        }
    }
}

/// Makes an enum of each group of rows. `and Variant(Group)` nests another group in it.
macro_rules! builtins {
    ($(
        #[doc = $about:literal]
        $group:ident {
            $(
                $(#[doc = $doc:literal])+
                $variant:ident $(($($fixed:ident),+))? = $form:ident $($name:literal)?
                ($($parameter:ident: $ty:ident),*) -> $result:ident, $ground:ident
                $(, $($effect:ident)|+)?;
            )+
            $(and $nest:ident($nested:ident))?
        }
    )+) => {$(
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $group {
            $($(#[doc = $doc])+ $variant $(($($fixed),+))?,)+
            $($nest($nested),)?
        }

        impl $group {
            const ROWS: &[Definition] = &[$(Definition {
                form: Form::$form,
                name: concat!($($name)?),
                parameters: &[$((stringify!($parameter), TypeSpec::$ty)),*],
                result: TypeSpec::$result,
                ground: Ground::$ground,
                effects: Effects::empty()$($(.union(Effects::$effect))+)?,
                doc: concat!($($doc),+),
                meaning: meaning!($group::$variant $($($fixed)+)?),
            }),+];

            /// Its row of the table.
            pub fn definition(self) -> &'static Definition {
                #[allow(clippy::enum_variant_names, reason = "they are those of the rows")]
                enum Position { $($variant),+ }
                match self {
                    $(Self::$variant { .. } => &Self::ROWS[Position::$variant as usize],)+
                    $(Self::$nest(nested) => nested.definition(),)?
                }
            }
        }
    )+};
}

macro_rules! meaning {
    (Builtin::$variant:ident) => {
        Meaning::Plain(Builtin::$variant)
    };
    (Geometry::$variant:ident) => {
        Meaning::Plain(Builtin::Table(Geometry::$variant))
    };
    (Composed::$variant:ident) => {
        Meaning::Composed(Composed::$variant)
    };
    ($group:ident::$variant:ident MovementId) => {
        Meaning::ByMovement(|id| $group::$variant(id).into())
    };
    ($group:ident::$variant:ident EndingId) => {
        Meaning::ByEnding($group::$variant)
    };
    ($group:ident::$variant:ident $($other:ident)+) => {
        Meaning::Indirect
    };
}
