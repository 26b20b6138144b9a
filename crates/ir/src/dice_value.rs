//! Dice that are kept in a field or a name, to be thrown later.
//!
//! A value of type `dice` is a handful from [`Program::handfuls`] and a number to add to it, packed
//! so that a plain number is such a value too, and adding to the value adds to what it throws.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Fraction, MAX_EXPLOSIONS, Math, Pool, Program};

/// The most handfuls in a program. A throw of a `dice` value has code for each.
pub const MAX_HANDFULS: usize = 200;

/// The most dice in one throw of a handful.
pub const MAX_HANDFUL_DICE: i64 = 50;

/// What one step in the number of its handful adds to a value.
pub const HANDFUL_STEP: i64 = 1 << 48;

/// Chances are worked out in parts of this.
const CERTAIN: i128 = 1_000_000_000_000_000;

/// An average is kept in parts of this, in which those of a few six-sided dice are whole.
const AVERAGE_PARTS: i128 = 1_296_000;

/// Throws whose totals are added up, such as `2d6+d4`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handful {
    pub throws: Vec<FixedThrow>,
    /// A fraction.
    average: i64,
}

/// A throw in which nothing is left to work out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedThrow {
    pub count: i64,
    pub pool: Pool,
    pub threshold: i64,
}

impl Handful {
    pub fn new(throws: Vec<FixedThrow>) -> Self {
        let total: i128 = throws.iter().map(FixedThrow::average).sum();
        let parts = (total * AVERAGE_PARTS + CERTAIN / 2).div_euclid(CERTAIN);
        let average = Fraction::nearest(parts as i64, AVERAGE_PARTS as i64);
        Self { throws, average: average.unwrap_or(Fraction::ZERO).pack() }
    }

    /// The value that is the handful at this position, with nothing added.
    pub fn value_at(position: usize) -> i64 {
        (position as i64 + 1) * HANDFUL_STEP
    }
}

impl FixedThrow {
    /// In parts of [`CERTAIN`].
    fn average(&self) -> i128 {
        let (die, count) = (self.one_die(), self.count as usize);
        let Some((kept, highest)) = self.pool.keep.map(|keep| keep.of(count)) else {
            let one: i128 = die.iter().map(|(&worth, chance)| i128::from(worth) * chance).sum();
            return one * count as i128;
        };
        // From the worst face to the best, each step counts for the kept dice that reach it.
        let mut faces: Vec<(i64, i128)> = die.into_iter().collect();
        if !highest {
            faces.reverse();
        }
        let (mut total, mut previous, mut reaches) = (0, 0, CERTAIN);
        for (worth, chance) in faces {
            total += i128::from(worth - previous) * average_reaching(count, kept, reaches);
            (previous, reaches) = (worth, reaches - chance);
        }
        total
    }

    /// The chance of each thing that one die can be worth, after its rerolls and explosions.
    fn one_die(&self) -> BTreeMap<i64, i128> {
        let (pool, highest) = (&self.pool, self.pool.die.highest());
        let all: usize = pool.ways().map(|(_, ways)| ways).sum();
        let (mut chances, mut so_far, mut goes_on) = (BTreeMap::new(), 0, CERTAIN);
        for explosions in 0..=MAX_EXPLOSIONS {
            let thrown = std::mem::take(&mut goes_on);
            for (face, ways) in pool.ways().filter(|_| thrown > 0) {
                let chance = thrown * ways as i128 / all.max(1) as i128;
                if pool.explodes && face == highest && explosions < MAX_EXPLOSIONS {
                    goes_on += chance;
                } else {
                    *chances.entry(so_far + pool.worth(face, self.threshold)).or_default() +=
                        chance;
                }
            }
            so_far += pool.worth(highest, self.threshold);
        }
        chances
    }
}

/// How many of `count` dice do something that has this chance, counting no more than `most`.
fn average_reaching(count: usize, most: usize, chance: i128) -> i128 {
    let mut exactly = vec![0; most + 1];
    exactly[0] = CERTAIN;
    for _ in 0..count {
        for number in (0..most).rev() {
            let more = exactly[number] * chance / CERTAIN;
            exactly[number + 1] += more;
            exactly[number] -= more;
        }
    }
    exactly.iter().zip(0..).map(|(chance, number)| chance * number).sum()
}

impl fmt::Display for Handful {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, FixedThrow { count, pool, threshold }) in self.throws.iter().enumerate() {
            let count = if *count == 1 { String::new() } else { count.to_string() };
            let threshold = pool.successes.map(|_| pool.die.show(*threshold)).unwrap_or_default();
            write!(f, "{}{count}{pool}{threshold}", if index == 0 { "" } else { "+" })?;
        }
        Ok(())
    }
}

impl Program {
    /// The dice of a `dice` value, if it has any, and what is added to them.
    pub fn dice_parts(&self, value: i64) -> (Option<&Handful>, i64) {
        let number = value.saturating_add(HANDFUL_STEP / 2).div_euclid(HANDFUL_STEP);
        match self.handfuls.get((number as usize).wrapping_sub(1)) {
            Some(handful) => (Some(handful), value - number * HANDFUL_STEP),
            None => (None, value),
        }
    }

    /// A fraction, or none if it is too large.
    pub fn dice_average(&self, value: i64) -> Option<i64> {
        let (handful, added) = self.dice_parts(value);
        let average = handful.map_or(Fraction::ZERO.pack(), |handful| handful.average);
        Math::AddFractions.apply(average, Fraction::new(added, 1)?.pack())
    }

    /// `2d6+1`, `d3` or `2`.
    pub fn show_dice(&self, value: i64) -> String {
        match self.dice_parts(value) {
            (None, number) => number.to_string(),
            (Some(handful), 0) => handful.to_string(),
            (Some(handful), added) => format!("{handful}{added:+}"),
        }
    }

    /// Reads what [`Program::show_dice`] writes.
    pub fn parse_dice(&self, text: &str) -> Option<i64> {
        let number = |text: &str| text.parse().ok().filter(|it: &i64| it.unsigned_abs() < 1 << 47);
        let with_dice = |(position, handful): (usize, &Handful)| {
            let added = match text.strip_prefix(&handful.to_string())? {
                "" => 0,
                rest => number(rest).filter(|_| rest.starts_with(['+', '-']))?,
            };
            Some(Handful::value_at(position) + added)
        };
        number(text).or_else(|| self.handfuls.iter().enumerate().find_map(with_dice))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Comparison, Die, Keep, Reroll};

    fn handful(count: i64, sides: u32, change: impl Fn(&mut Pool)) -> Handful {
        let mut pool = Pool::plain(Die::Numbered(sides));
        change(&mut pool);
        Handful::new(vec![FixedThrow { count, pool, threshold: 5 }])
    }

    #[test]
    fn averages() {
        let average = |handful: Handful| Fraction::unpack(handful.average).to_string();
        assert_eq!(average(handful(3, 6, |_| ())), "21/2");
        assert_eq!(average(handful(2, 6, |it| it.keep = Some(Keep::Highest(1)))), "161/36");
        assert_eq!(average(handful(2, 6, |it| it.keep = Some(Keep::Lowest(1)))), "91/36");
        assert_eq!(average(handful(4, 6, |it| it.keep = Some(Keep::Highest(3)))), "15869/1296");
        assert_eq!(average(handful(1, 6, |it| it.explodes = true)), "21/5");
        let fives = |it: &mut Pool| it.successes = Some(Comparison::GreaterOrEqual);
        assert_eq!(average(handful(4, 6, fives)), "4/3");
        let ones = Reroll { comparison: Comparison::Equal, face: Some(1), once: true };
        assert_eq!(average(handful(1, 6, |it| it.reroll = Some(ones))), "47/12");
    }

    #[test]
    fn a_value_reads_back() {
        let handfuls = vec![handful(1, 6, |_| ()), handful(1, 60, |_| ())];
        let program = Program { handfuls, ..Program::default() };
        for text in ["0", "-3", "d6", "d6+1", "d6-2", "d60", "d60+10"] {
            assert_eq!(program.show_dice(program.parse_dice(text).unwrap()), text);
        }
        assert_eq!(program.parse_dice("d8"), None);
    }
}
