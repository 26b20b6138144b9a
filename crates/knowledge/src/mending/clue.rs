//! What a difference between two worlds says about the choices that led to it.

use scn_bytecode::sides::Reader;
use scn_ir::*;
use scn_machine::Runtime;
use scn_space::table::{Point, distance};

/// Figures that are sent to a spot on a table may stand this far from it.
const SPREAD: i64 = 6 * INCH;

/// A value that an order names. A unit is the reader's handle for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention(pub(super) Type, pub(super) i64);

/// A value that was seen to be other than an imagined world had it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clue {
    /// The side that it belongs to.
    pub side: Option<SideId>,
    /// The unit that it belongs to, if that was in view already.
    pub unit: Option<Mention>,
    pub seen: Option<Mention>,
    pub imagined: Option<Mention>,
    /// Whether it was secret until now, so that its cause may lie any number of turns back.
    pub is_news: bool,
}

impl Mention {
    pub fn is_among(&self, mentions: &[Self]) -> bool {
        mentions.iter().any(|other| match (self, other) {
            (Self(Type::Point, one), Self(Type::Point, other)) => Point::unpack(*one)
                .zip(Point::unpack(*other))
                .is_some_and(|(one, other)| distance(one, other).0 <= SPREAD),
            _ => self == other,
        })
    }
}

/// What an option of the waiting decision names, its subject included.
pub fn mentions(game: &Runtime, reader: Reader, option: usize) -> Vec<Mention> {
    let Some(asked) = game.asked() else { return Vec::new() };
    let viewpoint = asked.world.viewpoint(reader);
    let mention = |(ty, value): (&Type, i64)| match ty {
        Type::Unit => Some(Mention(Type::Unit, asked.world.handle(viewpoint, value)?.into())),
        Type::Text | Type::List(_) => None,
        _ => Some(Mention(ty.clone(), value)),
    };
    asked.subject().into_iter().chain(asked.values(option)).filter_map(mention).collect()
}
