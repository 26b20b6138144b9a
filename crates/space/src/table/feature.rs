//! Pieces of terrain.

use serde::{Deserialize, Serialize};

use super::{Flaw, MAX_LEVEL, Shape};

/// A piece of terrain. Whether it blocks or slows anything is said with each query.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Feature {
    /// Where it is.
    pub shape: Shape,
    /// The level that it stands on, or that stairs lead up to.
    pub level: u8,
    /// How many levels a plain feature rises. With 0 it lies flat, and everyone sees over it.
    pub storeys: u8,
    /// What it has to do with levels.
    pub role: Role,
}

/// What a feature has to do with levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// It is on its own level, and on every higher one below its top, `level + storeys`.
    #[default]
    Plain,
    /// An area to stand on above the ground: a roof, a battlement or the top of a tower.
    ///
    /// Above the ground a figure's centre must stay on decks or stairs of its level, though its
    /// base may overhang. It can walk between those that overlap or share an edge.
    Deck,
    /// An area that is both on the ground and on its level, in which a figure can change between
    /// the two.
    Stairs,
}

impl Feature {
    /// A plain feature on the ground, one storey high.
    pub fn plain(shape: Shape) -> Self {
        Self { shape, level: 0, storeys: 1, role: Role::Plain }
    }

    /// The levels that it is on, one bit each.
    pub(super) fn levels(&self) -> u8 {
        match self.role {
            Role::Plain => (u8::MAX >> (8 - self.storeys.clamp(1, 8))) << self.level,
            Role::Deck => 1 << self.level,
            Role::Stairs => 1 << self.level | 1,
        }
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        self.shape.check()?;
        match self.role {
            _ if self.level > MAX_LEVEL => Err(Flaw::TooHigh),
            Role::Plain => Ok(()),
            _ if !self.shape.is_area() => Err(Flaw::RaisedLine),
            _ if self.level == 0 => Err(Flaw::RaisedOnGround),
            _ => Ok(()),
        }
    }
}
