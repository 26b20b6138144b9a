//! What kind of dice are thrown, and how their faces become one number.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Comparison, Expr};

/// The most dice in one throw, not counting rerolls and explosions.
pub const MAX_DICE: i64 = 1000;
pub const MAX_FACES: usize = 1000;

/// An exploding die is thrown again at most this many times, in play and in exact odds alike.
pub const MAX_EXPLOSIONS: u32 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dice {
    pub count: Expr,
    pub pool: Pool,
    /// The number that `pool.successes` compares each die with.
    pub threshold: Option<Expr>,
}

/// Each die is rerolled, then explodes; then some are kept; then they are summed or counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pool {
    pub die: Die,
    pub reroll: Option<Reroll>,
    /// The highest face is thrown again and added. Where successes are counted, each extra throw
    /// counts by itself.
    pub explodes: bool,
    pub keep: Option<Keep>,
    pub successes: Option<Comparison>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Die {
    Numbered(u32),
    /// Two six-sided dice read as tens and units.
    TensAndUnits,
    Listed(Vec<i32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reroll {
    pub comparison: Comparison,
    pub face: i64,
    /// Once, rather than until another face shows.
    pub once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    Highest(u32),
    Lowest(u32),
    AllButHighest(u32),
    AllButLowest(u32),
}

impl Die {
    #[inline]
    pub fn sides(&self) -> usize {
        match self {
            Die::Numbered(sides) => *sides as usize,
            Die::TensAndUnits => 36,
            Die::Listed(faces) => faces.len(),
        }
    }

    /// The number on the side with this index.
    #[inline]
    pub fn face(&self, side: usize) -> i64 {
        match self {
            Die::Numbered(_) => side as i64 + 1,
            Die::TensAndUnits => (side / 6 * 10 + side % 6 + 11) as i64,
            Die::Listed(faces) => faces.get(side).map_or(0, |&face| face.into()),
        }
    }

    pub fn faces(&self) -> impl Iterator<Item = i64> {
        (0..self.sides()).map(|side| self.face(side))
    }

    pub fn highest(&self) -> i64 {
        match self {
            Die::Listed(_) => self.faces().max().unwrap_or(0),
            _ => self.face(self.sides().saturating_sub(1)),
        }
    }
}

impl Reroll {
    pub fn applies(self, face: i64) -> bool {
        self.comparison.holds(face, self.face)
    }
}

impl Keep {
    /// How many of `thrown` dice stay, and whether they are the highest.
    pub fn of(self, thrown: usize) -> (usize, bool) {
        match self {
            Keep::Highest(n) => (thrown.min(n as usize), true),
            Keep::Lowest(n) => (thrown.min(n as usize), false),
            Keep::AllButHighest(n) => (thrown.saturating_sub(n as usize), false),
            Keep::AllButLowest(n) => (thrown.saturating_sub(n as usize), true),
        }
    }
}

impl Pool {
    /// Whether its dice are simply added up.
    pub fn is_plain(&self) -> bool {
        self.reroll.is_none() && !self.explodes && self.keep.is_none() && self.successes.is_none()
    }

    /// Why these dice cannot be thrown, if they cannot.
    pub fn flaw(&self) -> Option<String> {
        let endless = |reroll: Reroll| !reroll.once && self.die.faces().all(|f| reroll.applies(f));
        if !(1..=MAX_FACES).contains(&self.die.sides()) {
            Some(format!("a die has from 1 to {MAX_FACES} faces"))
        } else if self.reroll.is_some_and(endless) {
            Some("every face of this die would be rerolled for ever".to_owned())
        } else if self.keep.is_some() && self.successes.is_some() {
            Some("dice can be kept or counted, but not both in one throw".to_owned())
        } else {
            None
        }
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Die::Numbered(sides) => write!(f, "d{sides}"),
            Die::TensAndUnits => f.write_str("d66"),
            Die::Listed(faces) => write!(f, "d{faces:?}"),
        }
    }
}

/// As written after the number of dice, up to the threshold.
impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.die.fmt(f)?;
        if let Some(Reroll { comparison, face, once }) = self.reroll {
            let symbol = if comparison == Comparison::Equal { "" } else { comparison.symbol() };
            write!(f, "{}{symbol}{face}", if once { "ro" } else { "rr" })?;
        }
        f.write_str(if self.explodes { "!" } else { "" })?;
        match self.keep {
            Some(Keep::Highest(n)) => write!(f, "kh{n}"),
            Some(Keep::Lowest(n)) => write!(f, "kl{n}"),
            Some(Keep::AllButHighest(n)) => write!(f, "dh{n}"),
            Some(Keep::AllButLowest(n)) => write!(f, "dl{n}"),
            None => self.successes.map_or(Ok(()), |test| write!(f, "cs{}", test.symbol())),
        }
    }
}
