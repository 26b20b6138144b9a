//! What kind of dice are thrown, and how their faces become one number.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Comparison, EnumId, Expr, OUT_OF_REACH};

/// The most dice in one throw, not counting rerolls and explosions.
pub const MAX_DICE: i64 = 1000;
pub const MAX_FACES: usize = 1000;

/// An exploding die is thrown again at most this many times, in play and in exact odds alike.
pub const MAX_EXPLOSIONS: u32 = 10;

/// Where a throw has two targets to carry, each is brought within this. No face comes near it.
pub const TARGET_LIMIT: i64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dice {
    pub count: Expr,
    pub pool: Pool,
    /// The number that `pool.successes` compares each die with.
    pub threshold: Option<Expr>,
    /// The number that `pool.reroll` compares each die with, if it has none of its own.
    pub rerolled: Option<Expr>,
}

impl Dice {
    /// The values that are worked out before the dice are thrown.
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        [&self.count].into_iter().chain(&self.rerolled).chain(&self.threshold)
    }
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
    /// The result is a list of the symbols. Until then it is a total in which each symbol has
    /// [some bits](Pool::tally_width) for how often it came up.
    pub is_tallied: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Die {
    Numbered(u32),
    /// Two six-sided dice read as tens and units.
    TensAndUnits,
    Listed(Vec<i32>),
    /// Each face is a value of a type, with its name.
    Symbols {
        of: EnumId,
        faces: Vec<(i32, String)>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reroll {
    pub comparison: Comparison,
    /// None if it is worked out for each throw.
    pub face: Option<i64>,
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
            Die::Symbols { faces, .. } => faces.len(),
        }
    }

    /// The number on the side with this index.
    #[inline]
    pub fn face(&self, side: usize) -> i64 {
        match self {
            Die::Numbered(_) => side as i64 + 1,
            Die::TensAndUnits => (side / 6 * 10 + side % 6 + 11) as i64,
            Die::Listed(faces) => faces.get(side).map_or(0, |&face| face.into()),
            Die::Symbols { faces, .. } => faces.get(side).map_or(0, |face| face.0.into()),
        }
    }

    pub fn faces(&self) -> impl Iterator<Item = i64> {
        (0..self.sides()).map(|side| self.face(side))
    }

    pub fn highest(&self) -> i64 {
        match self {
            Die::Listed(_) | Die::Symbols { .. } => self.faces().max().unwrap_or(0),
            _ => self.face(self.sides().saturating_sub(1)),
        }
    }

    pub fn has_symbols(&self) -> bool {
        matches!(self, Die::Symbols { .. })
    }

    /// A face, or something that faces are compared with.
    pub fn show(&self, face: i64) -> String {
        match self {
            Die::Symbols { faces, .. } => {
                let symbol = faces.iter().find(|(value, _)| i64::from(*value) == face);
                symbol.map_or("none".to_owned(), |(_, name)| name.replace('_', " "))
            }
            _ if face.saturating_abs() >= OUT_OF_REACH => "none".to_owned(),
            _ => face.to_string(),
        }
    }
}

impl Reroll {
    pub fn applies(self, face: i64) -> bool {
        self.face.is_some_and(|rerolled| self.comparison.holds(face, rerolled))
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
    pub fn plain(die: Die) -> Self {
        Self { die, reroll: None, explodes: false, keep: None, successes: None, is_tallied: false }
    }

    /// Whether its dice are simply added up.
    pub fn is_plain(&self) -> bool {
        self.reroll.is_none()
            && !self.explodes
            && self.keep.is_none()
            && self.successes.is_none()
            && !self.is_tallied
    }

    /// Whether a throw is given a threshold, a face to reroll, or both.
    #[inline]
    pub fn has_targets(&self) -> bool {
        self.successes.is_some() || self.reroll.is_some_and(|reroll| reroll.face.is_none())
    }

    /// The reroll and the threshold of a throw that was given these targets. A face to reroll is in
    /// their low half, and the threshold then in the high. A reroll that could never end is not made.
    #[inline]
    pub fn targets(&self, given: i64) -> (Option<Reroll>, i64) {
        match self.reroll {
            Some(reroll @ Reroll { face: None, .. }) => {
                let face = i64::from(given as i32);
                let reroll = Reroll { face: Some(face), ..reroll };
                ((!self.is_endless(reroll)).then_some(reroll), given.wrapping_sub(face) >> 32)
            }
            fixed => (fixed, given),
        }
    }

    /// The same throw with its face to reroll worked in, and its threshold.
    pub fn settled(&self, targets: i64) -> (Self, i64) {
        let (reroll, threshold) = self.targets(targets);
        (Self { reroll, ..self.clone() }, threshold)
    }

    fn is_endless(&self, reroll: Reroll) -> bool {
        !reroll.once && self.die.faces().all(|face| reroll.applies(face))
    }

    /// Each face, with the number of ways in which a die can show it after any reroll.
    pub fn ways(&self) -> impl Iterator<Item = (i64, usize)> {
        let is_rerolled = |face| self.reroll.is_some_and(|reroll| reroll.applies(face));
        let rerolled = self.die.faces().filter(|&face| is_rerolled(face)).count();
        self.die.faces().map(move |face| {
            let stands = usize::from(!is_rerolled(face));
            let is_once = self.reroll.is_some_and(|reroll| reroll.once);
            (face, if is_once { stands * self.die.sides() + rerolled } else { stands })
        })
    }

    /// What a face adds to the total.
    #[inline]
    pub fn worth(&self, face: i64, threshold: i64) -> i64 {
        match self.successes {
            Some(test) => test.holds(face, threshold).into(),
            None if self.is_tallied => 1_i64.wrapping_shl(face as u32 * self.tally_width()),
            None => face,
        }
    }

    /// How many bits of a tally each symbol has.
    pub fn tally_width(&self) -> u32 {
        (63 / (self.die.highest().clamp(0, 63) as u32 + 1)).min(10)
    }

    /// The most dice that can be thrown at once.
    #[inline]
    pub fn most_dice(&self) -> i64 {
        if self.is_tallied { MAX_DICE.min((1 << self.tally_width()) - 1) } else { MAX_DICE }
    }

    /// Why these dice cannot be thrown, if they cannot.
    pub fn flaw(&self) -> Option<String> {
        if !(1..=MAX_FACES).contains(&self.die.sides()) {
            Some(format!("a die has from 1 to {MAX_FACES} faces"))
        } else if self.reroll.is_some_and(|reroll| self.is_endless(reroll)) {
            Some("every face of this die would be rerolled for ever".to_owned())
        } else if self.keep.is_some() && self.successes.is_some() {
            Some("dice can be kept or counted, but not both in one throw".to_owned())
        } else if self.die.has_symbols() && (self.keep.is_some() || self.explodes) {
            Some("symbols have no highest or lowest, to keep or to throw again".to_owned())
        } else if self.is_tallied && (self.most_dice() == 0 || self.die.faces().any(|it| it < 0)) {
            Some("these dice have too many symbols to be thrown together".to_owned())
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
            Die::Symbols { faces, .. } => {
                let names: Vec<&str> = faces.iter().map(|(_, name)| name.as_str()).collect();
                write!(f, "d[{}]", names.join(", "))
            }
        }
    }
}

/// As written after the number of dice, up to the threshold.
impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.die.fmt(f)?;
        if let Some(Reroll { comparison, face, once }) = self.reroll {
            let symbol = if comparison == Comparison::Equal { "" } else { comparison.symbol() };
            let face = face.map(|face| self.die.show(face)).unwrap_or_default();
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
