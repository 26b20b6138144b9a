//! Types, and the arithmetic of values. Every value is an `i64` whose meaning its type gives.

use std::cmp::Ordering;
use std::fmt;

use num_integer::Integer as _;
use serde::{Deserialize, Serialize};

use crate::EnumId;

/// No unit, place, side or other thing.
pub const NONE: i64 = -1;

/// The target of whatever has none. No throw reaches it, whatever is added to either.
pub const NO_TARGET: i64 = 1_000_000_000;

/// A target from here up is [`NO_TARGET`], with something taken from it.
pub const OUT_OF_REACH: i64 = NO_TARGET / 2;

/// Lengths count in 1/914400 of an inch, in which inches, millimetres and their usual fractions
/// are all whole.
pub const INCH: i64 = 914_400;
pub const MILLIMETRE: i64 = 36_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    /// What a procedure gives that returns no value.
    Nothing,
    Bool,
    Int,
    /// A number to reach on a die, written `4+`.
    Target,
    Fraction,
    Length,
    /// Dice that are not thrown yet, as [`Program::dice_parts`](crate::Program::dice_parts) reads them.
    Dice,
    Text,
    Enum(EnumId),
    Side,
    Unit,
    Kind,
    Place,
    /// A spot on an open table.
    Point,
    Map,
    List(Box<Type>),
}

impl Type {
    pub fn list(self) -> Type {
        Type::List(Box::new(self))
    }

    pub fn element(&self) -> Option<&Type> {
        if let Type::List(element) = self { Some(element) } else { None }
    }

    pub fn is_list(&self) -> bool {
        self.element().is_some()
    }

    /// Whether `none` is one of this type's values.
    pub fn is_optional(&self) -> bool {
        use Type::*;
        matches!(self, Text | Enum(_) | Side | Unit | Kind | Place | Point | Map)
    }

    /// The value of something never set: zero, false, none or the empty list. Where it may be a
    /// target, ask [`Program::blank`](crate::Program::blank).
    pub fn blank(&self) -> i64 {
        match self {
            Type::Fraction => Fraction::ZERO.pack(),
            Type::Target => NO_TARGET,
            optional if optional.is_optional() => NONE,
            _ => 0,
        }
    }
}

/// A fraction in lowest terms, small enough to pack into one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    numerator: i32,
    denominator: i32,
}

impl Fraction {
    pub const ZERO: Self = Self { numerator: 0, denominator: 1 };

    /// None if the denominator is zero or the result is too big.
    #[inline]
    pub fn new(numerator: i64, denominator: i64) -> Option<Self> {
        if denominator == 1 {
            return Some(Self { numerator: numerator.try_into().ok()?, denominator: 1 });
        }
        Self::reduced(numerator, denominator)
    }

    /// The fraction itself if it fits, and otherwise the last of its convergents that does. Sums
    /// with measured lengths soon have more digits than that. None if the denominator is zero or the
    /// whole part is too big.
    #[inline]
    pub fn nearest(numerator: i64, denominator: i64) -> Option<Self> {
        Self::new(numerator, denominator).or_else(|| Self::convergent(numerator, denominator))
    }

    #[cold]
    fn convergent(numerator: i64, denominator: i64) -> Option<Self> {
        let (mut rest, mut divisor) = (i128::from(numerator).abs(), i128::from(denominator).abs());
        let (mut before, mut best) = ((0, 1), (1, 0));
        while divisor != 0 {
            let whole = rest / divisor;
            let next = (whole * best.0 + before.0, whole * best.1 + before.1);
            if next.0.max(next.1) > i32::MAX.into() {
                break;
            }
            (before, best) = (best, next);
            (rest, divisor) = (divisor, rest % divisor);
        }
        Self::new(best.0 as i64 * numerator.signum() * denominator.signum(), best.1 as i64)
    }

    fn reduced(numerator: i64, denominator: i64) -> Option<Self> {
        if denominator == 0 || numerator == i64::MIN || denominator == i64::MIN {
            return None;
        }
        // The denominator is usually small, so one division leaves little to search for.
        let common = match numerator % denominator {
            0 => denominator.abs(),
            1 | -1 => 1,
            rest => rest.gcd(&denominator),
        };
        let divisor = common * denominator.signum();
        Some(Self {
            numerator: (numerator / divisor).try_into().ok()?,
            denominator: (denominator / divisor).try_into().ok()?,
        })
    }

    #[inline]
    pub fn pack(self) -> i64 {
        (i64::from(self.numerator) << 32) | i64::from(self.denominator)
    }

    #[inline]
    pub fn unpack(value: i64) -> Self {
        Self { numerator: (value >> 32) as i32, denominator: (value as i32).max(1) }
    }

    /// The numerator, and the denominator, which is positive.
    #[inline]
    pub fn parts(self) -> (i64, i64) {
        (self.numerator.into(), self.denominator.into())
    }

    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let (c, d) = other.parts();
        self.plus(c, d)
    }

    /// The other fraction must be in lowest terms too.
    #[inline]
    fn plus(self, c: i64, d: i64) -> Option<Self> {
        let (a, b) = self.parts();
        let sum = (a * d).checked_add(c * b)?;
        // Adding a whole number brings no common factor.
        if let (1, Ok(numerator)) = (b.min(d), i32::try_from(sum)) {
            return Some(Self { numerator, denominator: (b * d) as i32 });
        }
        Self::nearest(sum, b * d)
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            (whole, 1) => write!(f, "{whole}"),
            (numerator, denominator) => write!(f, "{numerator}/{denominator}"),
        }
    }
}

/// An operation on two values. Those that need one ignore the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Math {
    // On whole numbers and lengths.
    Add,
    Subtract,
    Multiply,
    Modulo,
    Min,
    Max,
    Abs,
    /// Division that rounds down.
    Quotient,
    /// Division that gives a fraction.
    Ratio,
    // On fractions.
    AddFractions,
    SubtractFractions,
    MultiplyFractions,
    DivideFractions,
    MinFraction,
    MaxFraction,
    AbsFraction,
    /// -1, 0 or 1.
    CompareFractions,
    RoundDown,
    RoundUp,
    /// Halves go up.
    Round,
    /// A length times a fraction, to the nearest step of the length scale.
    Scale,
}

impl Math {
    /// None on overflow or division by zero.
    #[inline]
    pub fn apply(self, x: i64, y: i64) -> Option<i64> {
        match self {
            Math::Add => x.checked_add(y),
            Math::Subtract => x.checked_sub(y),
            Math::Multiply => x.checked_mul(y),
            Math::Modulo => x.checked_rem_euclid(y),
            Math::Min => Some(x.min(y)),
            Math::Max => Some(x.max(y)),
            Math::Abs => x.checked_abs(),
            Math::Quotient => x.checked_div(y).map(|_| num_integer::div_floor(x, y)),
            _ => self.on_fractions(x, y),
        }
    }

    fn on_fractions(self, x: i64, y: i64) -> Option<i64> {
        let (left, right) = (Fraction::unpack(x), Fraction::unpack(y));
        let ((a, b), (c, d)) = (left.parts(), right.parts());
        let fraction = match self {
            Math::Ratio => Fraction::nearest(x, y),
            Math::AddFractions => left.checked_add(right),
            Math::SubtractFractions => left.plus(-c, d),
            Math::MultiplyFractions => Fraction::nearest(a * c, b * d),
            Math::DivideFractions => Fraction::nearest(a * d, b * c),
            Math::MinFraction => Some(left.min(right)),
            Math::MaxFraction => Some(left.max(right)),
            Math::AbsFraction => Fraction::new(a.abs(), b),
            Math::CompareFractions => return Some(left.cmp(&right) as i64),
            Math::RoundDown => return Some(a.div_euclid(b)),
            Math::RoundUp => return Some(-(-a).div_euclid(b)),
            Math::Round => return Some((2 * a + b).div_euclid(2 * b)),
            // A division in 128 bits is several times slower.
            Math::Scale
                if let Some(doubled) = x.checked_mul(2 * c).and_then(|it| it.checked_add(d)) =>
            {
                return Some(doubled.div_euclid(2 * d));
            }
            Math::Scale => {
                let doubled = 2 * i128::from(x) * i128::from(c) + i128::from(d);
                return doubled.div_euclid(2 * i128::from(d)).try_into().ok();
            }
            _ => None,
        };
        fraction.map(Fraction::pack)
    }

    /// Whether `apply` failing on this second value means a division by zero.
    pub fn divides_by_zero(self, y: i64) -> bool {
        match self {
            Math::Modulo | Math::Quotient | Math::Ratio => y == 0,
            Math::DivideFractions => Fraction::unpack(y) == Fraction::ZERO,
            _ => false,
        }
    }
}

/// The bits say which of less, equal and greater satisfy the comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Comparison {
    Less = 0b001,
    Equal = 0b010,
    LessOrEqual = 0b011,
    Greater = 0b100,
    NotEqual = 0b101,
    GreaterOrEqual = 0b110,
}

impl Comparison {
    #[inline(always)]
    pub fn holds(self, left: i64, right: i64) -> bool {
        (self as u8) >> (left.cmp(&right) as i8 + 1) & 1 == 1
    }

    /// The same test with its two sides exchanged.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Equal | Self::NotEqual => self,
        }
    }

    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::GreaterOrEqual,
            Self::Equal => Self::NotEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::NotEqual => Self::Equal,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::Equal => "==",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::NotEqual => "!=",
            Self::GreaterOrEqual => ">=",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fraction(numerator: i64, denominator: i64) -> i64 {
        Fraction::new(numerator, denominator).unwrap().pack()
    }

    #[test]
    fn rounding_of_negative_halves() {
        let rounded = |how: Math| how.apply(fraction(-7, 2), 0);
        assert_eq!(rounded(Math::RoundDown), Some(-4));
        assert_eq!(rounded(Math::RoundUp), Some(-3));
        assert_eq!(rounded(Math::Round), Some(-3));
        assert_eq!(Math::Quotient.apply(-7, 2), Some(-4));
    }

    #[test]
    fn a_result_with_too_many_digits_is_rounded() {
        let share = Math::Ratio.apply(65_697_001, 24 * INCH).unwrap();
        let (numerator, denominator) =
            Fraction::unpack(Math::MultiplyFractions.apply(share, share).unwrap()).parts();
        let exact = (65_697_001.0 / (24 * INCH) as f64).powi(2);
        assert!((numerator as f64 / denominator as f64 - exact).abs() < 1e-12);
        assert_eq!(Math::Ratio.apply(-(3 << 40) - 1, 1 << 41), Some(fraction(-3, 2)));
        assert_eq!(Math::Ratio.apply(1, 1 << 40), Some(fraction(0, 1)));
    }

    #[test]
    fn overflow_and_zero_give_none() {
        assert_eq!(Math::Ratio.apply(1, 0), None);
        assert_eq!(Math::Quotient.apply(i64::MIN, -1), None);
        assert_eq!(Math::MultiplyFractions.apply(fraction(1 << 20, 3), fraction(1 << 20, 5)), None);
    }
}
