//! What crosses this crate's edge as a length or an angle, so that neither is taken for the other,
//! or for a coordinate, an id or a percentage.

use std::ops::{Add, Div, Mul, Sub};

use serde::{Deserialize, Serialize};

/// One inch, in the unit of lengths and coordinates. A millimetre is exactly 36,000.
pub const INCH: i64 = 914_400;

/// A distance, or a cost of moving, in 1/914400 inch.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Length(pub i64);

/// An angle. As a direction it runs clockwise from north.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Degrees(pub i64);

impl Length {
    /// No length at all.
    pub const ZERO: Self = Self(0);

    /// So many whole inches.
    #[inline]
    pub const fn inches(count: i64) -> Self {
        Self(count * INCH)
    }
}

impl From<i32> for Length {
    #[inline]
    fn from(units: i32) -> Self {
        Self(units.into())
    }
}

impl Add for Length {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Length {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i64> for Length {
    type Output = Self;

    #[inline]
    fn mul(self, times: i64) -> Self {
        Self(self.0 * times)
    }
}

impl Div<i64> for Length {
    type Output = Self;

    #[inline]
    fn div(self, parts: i64) -> Self {
        Self(self.0 / parts)
    }
}
