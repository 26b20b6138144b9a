//! Places on the table, and the lengths between them.

use serde::{Deserialize, Serialize};

use super::measures::{INCH, Length};
use super::vector::{FAR, LIMIT, Vector};

/// The longest side that a table may have: 40 feet.
pub const MAX_SIDE: i64 = 480 * INCH;

/// The highest level. The ground is level 0.
pub const MAX_LEVEL: u8 = 7;

/// A place, measured from the table's north-west corner.
///
/// A point may lie off the table. Coordinates beyond about 49 feet either way are read as that far.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Point {
    /// How far east.
    pub x: i32,
    /// How far south.
    pub y: i32,
    /// 0 for the ground, up to [`MAX_LEVEL`].
    pub level: u8,
}

const COORDINATE_BITS: u32 = 29;

impl Point {
    /// A point on the ground.
    #[inline]
    pub fn new(x: i64, y: i64) -> Self {
        Vector::new(x, y).on(0)
    }

    /// The point straight above or below this one, on `level`.
    #[inline]
    pub fn on(self, level: u8) -> Self {
        Self { level, ..self }
    }

    /// The point as one number, never negative. Negative coordinates become 0.
    #[inline]
    pub fn pack(self) -> i64 {
        let Vector { x, y } = self.into();
        let level = i64::from(self.level.min(MAX_LEVEL));
        (level << COORDINATE_BITS | y.max(0)) << COORDINATE_BITS | x.max(0)
    }

    /// The inverse of [`pack`](Self::pack), or `None` for a number that it never gives.
    #[inline]
    pub fn unpack(packed: i64) -> Option<Self> {
        let mask = (1 << COORDINATE_BITS) - 1;
        let level = u8::try_from(packed >> (2 * COORDINATE_BITS)).ok()?;
        let (x, y) = ((packed & mask) as i32, (packed >> COORDINATE_BITS & mask) as i32);
        (level <= MAX_LEVEL).then_some(Self { x, y, level })
    }

    /// The level as a member of a set of levels, which is empty above the highest.
    #[inline]
    pub(super) fn level_bit(self) -> u8 {
        1u8.checked_shl(self.level.into()).unwrap_or(0)
    }
}

impl Vector {
    #[inline]
    pub fn on(self, level: u8) -> Point {
        let narrow = |value: i64| value.clamp(-LIMIT, LIMIT) as i32;
        Point { x: narrow(self.x), y: narrow(self.y), level }
    }
}

impl From<Point> for Vector {
    #[inline]
    fn from(point: Point) -> Self {
        let widen = |value: i32| i64::from(value).clamp(-LIMIT, LIMIT);
        Self::new(widen(point.x), widen(point.y))
    }
}

/// The distance seen from above, ignoring levels.
///
/// It is rounded up to a whole unit, so `distance(a, b) <= range` is an exact test.
#[inline]
pub fn distance(a: Point, b: Point) -> Length {
    Length((Vector::from(b) - a.into()).length())
}

/// The point `length` from `a` in the direction of `b`, on `a`'s level.
///
/// It may lie beyond `b`, and a negative length leads away from `b`. Rounding never makes it
/// farther than `length` from `a`. If `b` is at the same spot there is no direction, and it is `a`.
pub fn toward(a: Point, b: Point, Length(length): Length) -> Point {
    let start = Vector::from(a);
    let way = Vector::from(b) - start;
    if way.length() == length {
        return b.on(a.level);
    }
    (start + way.resized(length.clamp(-FAR, FAR))).on(a.level)
}
