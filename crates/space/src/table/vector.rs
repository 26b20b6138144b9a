//! Exact arithmetic in the plane.

use std::ops::{Add, Neg, Sub};

/// The largest coordinate, chosen so that dot and cross products of differences fit an `i64`.
pub(super) const LIMIT: i64 = (1 << 29) - 1;

/// The longest length that is told apart from longer ones: more than any two points are apart.
pub(super) const FAR: i64 = 3 << 29;

/// A position or a displacement, without a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Vector {
    pub x: i64,
    pub y: i64,
}

impl Vector {
    pub const ZERO: Self = Self::new(0, 0);

    #[inline]
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` points to the right of `self`, seen from above.
    #[inline]
    pub fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn square(self) -> i64 {
        self.dot(self)
    }

    /// Rounded up, which keeps the triangle inequality and makes `length <= limit` exact.
    #[inline]
    pub fn length(self) -> i64 {
        let square = self.square();
        let root = nearest_root(square);
        root + i64::from(root * root < square)
    }

    #[inline]
    pub fn shorter_than(self, length: i64) -> bool {
        self.square() < length * length
    }

    /// The nearest position in the upright box between two corners.
    #[inline]
    pub fn clamped(self, low: Self, high: Self) -> Self {
        Self::new(self.x.max(low.x).min(high.x), self.y.max(low.y).min(high.y))
    }

    /// At least the length and at most an eighth more, for less work.
    #[inline]
    pub fn rough_length(self) -> i64 {
        let (x, y) = (self.x.abs(), self.y.abs());
        x.max(y) + x.min(y) / 2 + 1
    }

    /// A quarter turn anticlockwise, seen from above.
    #[inline]
    pub fn left(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// Rounds toward zero. Both terms of the ratio must be lengths, not products of lengths.
    #[inline]
    pub fn scaled(self, numerator: i64, denominator: i64) -> Self {
        if denominator == 0 {
            return Self::ZERO;
        }
        Self::new(self.x * numerator / denominator, self.y * numerator / denominator)
    }

    /// The same direction, at most three units short of `length` and never longer.
    #[inline]
    pub fn resized(self, length: i64) -> Self {
        // A short vector's rounded length is too coarse to divide by.
        let spare_bits = (self.x.abs() | self.y.abs()).leading_zeros().saturating_sub(34);
        let long = Self::new(self.x << spare_bits, self.y << spare_bits);
        long.scaled(length, long.length())
    }
}

/// The exact square root, rounded down.
#[inline]
pub(super) fn floor_root(square: i64) -> i64 {
    let square = square.max(0);
    let root = nearest_root(square);
    root - i64::from(root * root > square)
}

/// One of the two whole numbers next to the square root. Callers settle which, so the float
/// decides nothing.
#[inline]
fn nearest_root(square: i64) -> i64 {
    // Floats of this size are whole, so the sum is rounded and its low bits are the answer.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    (((square as f64).sqrt() + WHOLE).to_bits() as u32).into()
}

/// `value * numerator / denominator` without overflow, rounded toward zero.
#[inline]
pub(super) fn share(value: i64, numerator: i64, denominator: i64) -> i64 {
    // A division in 128 bits is several times slower.
    if let Some(quotient) = value.checked_mul(numerator).and_then(|it| it.checked_div(denominator))
    {
        return quotient;
    }
    let product = i128::from(value) * i128::from(numerator);
    product.checked_div(denominator.into()).unwrap_or(0) as i64
}

impl Add for Vector {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
