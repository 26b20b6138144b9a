//! An instruction with what becomes of its value: where it is kept, and whether it causes a jump.

use scn_ir::Comparison;

use super::{Instr, Pc, Reg};

#[derive(Clone, Copy, Debug)]
pub struct Packet {
    pub instr: Instr,
    pub dst: Reg,
    /// Its exit. One that never jumps has an exit to the next packet, so that all run alike.
    pub band: Band,
    pub to: Pc,
}

/// A jump, taken if the value is in the band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub band: Band,
    pub to: Pc,
}

/// A run of values that may wrap round, which turns any comparison with a constant into one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band {
    first: i64,
    more: u64,
}

impl Packet {
    pub fn new(instr: Instr, dst: Reg, Exit { band, to }: Exit) -> Self {
        Self { instr, dst, band, to }
    }

    /// Where the packet at `pc` goes on after a routine that it has called.
    #[inline]
    pub fn comes_back_to(&self, pc: Pc) -> Pc {
        if matches!(self.instr, Instr::Control(_)) { pc + 1 } else { self.to }
    }

    /// Where the packet at `pc` can go on to: next, and by its exit.
    #[inline]
    pub fn successors(&self, pc: Pc) -> (Option<Pc>, Option<Exit>) {
        match (Exit { band: self.band, to: self.to }) {
            _ if self.instr.is_return() => (None, None),
            Exit { band: Band::ALL, to } => (Some(to), None),
            exit => (Some(pc + 1), Some(exit).filter(|exit| exit.to != pc + 1)),
        }
    }
}

impl Exit {
    /// For the packet at `pc`.
    pub fn none(pc: Pc) -> Self {
        Self { band: Band::from_to(i64::MIN, i64::MIN), to: pc + 1 }
    }
}

impl Band {
    pub const ALL: Self = Self { first: 0, more: u64::MAX };

    fn from_to(first: i64, last: i64) -> Self {
        match last.wrapping_sub(first) as u64 {
            u64::MAX => Self::ALL,
            more => Self { first, more },
        }
    }

    /// The values that compare so with `limit`, if there are any.
    pub fn of(test: Comparison, limit: i64) -> Option<Self> {
        match test {
            Comparison::Equal => Some(Self::from_to(limit, limit)),
            Comparison::LessOrEqual => Some(Self::from_to(i64::MIN, limit)),
            Comparison::GreaterOrEqual => Some(Self::from_to(limit, i64::MAX)),
            _ => Self::of(test.negated(), limit)?.others(),
        }
    }

    #[inline(always)]
    pub fn holds(self, value: i64) -> bool {
        value.wrapping_sub(self.first) as u64 <= self.more
    }

    /// Its first value and its last, which is the lesser if it wraps round.
    pub fn ends(self) -> (i64, i64) {
        (self.first, self.first.wrapping_add_unsigned(self.more))
    }

    /// All the other values, if there are any.
    pub fn others(self) -> Option<Self> {
        let after = self.first.wrapping_add_unsigned(self.more).wrapping_add(1);
        (self != Self::ALL).then(|| Self::from_to(after, self.first.wrapping_sub(1)))
    }

    /// The values whose comparison with `limit`, as -1, 0 or 1, is in this band.
    pub fn around(self, limit: i64) -> Option<Self> {
        match [-1, 0, 1].map(|sign| self.holds(sign)) {
            [false, false, false] => None,
            [true, false, false] => Self::of(Comparison::Less, limit),
            [false, true, false] => Self::of(Comparison::Equal, limit),
            [true, true, false] => Self::of(Comparison::LessOrEqual, limit),
            [false, false, true] => Self::of(Comparison::Greater, limit),
            [true, false, true] => Self::of(Comparison::NotEqual, limit),
            [false, true, true] => Self::of(Comparison::GreaterOrEqual, limit),
            [true, true, true] => Some(Self::ALL),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::*;
    use super::*;

    #[test]
    fn a_band_agrees_with_its_comparison_up_to_the_ends_of_the_range() {
        let values = [i64::MIN, i64::MIN + 1, -1, 0, 1, 7, i64::MAX - 1, i64::MAX];
        for test in [Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual] {
            for (limit, value) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
                let holds = |band: Option<Band>| band.is_some_and(|band| band.holds(value));
                let (band, expected) = (Band::of(test, limit), test.holds(value, limit));
                assert_eq!(holds(band), expected, "{value} {test:?} {limit}");
                assert_eq!(holds(Band::of(test, 0).unwrap().around(limit)), expected);
                assert!(band.is_none_or(|band| holds(band.others()) != expected));
            }
        }
    }
}
