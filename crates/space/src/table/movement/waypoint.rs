//! A point at which a path may bend.

use super::profile::Going;
use super::walker::Walker;
use crate::table::Point;
use crate::table::angle::turned;
use crate::table::part::{Form, Part};
use crate::table::segment::Segment;
use crate::table::vector::{FAR, Vector};

/// Searches read many of these, so they are kept to 32 bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    pub point: Point,
    /// The directions between which a leg passes the corner, rather than heads into it.
    passing: [[i32; 2]; 2],
    /// A base this near may be between the waypoint and its corner, and needs it from any side.
    nook: i32,
}

impl Waypoint {
    /// A waypoint that suits legs in every direction.
    pub fn open(point: Point) -> Self {
        Self { point, passing: [[0; 2]; 2], nook: FAR as i32 }
    }

    /// A waypoint on the ground where the way round turns clockwise between two directions.
    pub fn turning(at: Vector, before: Vector, after: Vector, nook: i64) -> Self {
        // Widened by a degree each way, for a base that stands hard against the wall.
        let passing =
            [turned(before, -2), turned(after, 2)].map(|way| [way.x as i32, way.y as i32]);
        Self { point: at.on(0), passing, nook: nook.min(FAR) as i32 }
    }

    pub fn on(self, level: u8) -> Self {
        Self { point: self.point.on(level), ..self }
    }

    #[inline]
    pub fn flat(&self) -> Vector {
        Vector::new(self.point.x.into(), self.point.y.into())
    }

    /// Whether a cheapest path could have a leg between here and `other`.
    #[inline]
    pub fn suits(&self, other: Vector, level: u8) -> bool {
        let way = other - self.flat();
        let [first, second] = self.passing.map(|[x, y]| Vector::new(x.into(), y.into()).cross(way));
        (self.point.level == level) & ((first ^ second < 0) | way.shorter_than(self.nook.into()))
    }
}

/// Why a waypoint is there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Purpose {
    /// The feature that it leads round, unless it is on stairs or at a bend in the decks.
    pub corner_of: Option<usize>,
    /// For the end of a line, a spot just beyond that end.
    pub beyond: Option<Vector>,
}

impl Purpose {
    /// Whether this kind of figure can stand at the waypoint, and could have a reason to.
    pub fn serves(&self, walker: Walker<'_>, point: Point) -> bool {
        let goings = &walker.profile.goings;
        let is_harmless =
            |feature: usize| matches!(goings[feature], Going::Free | Going::Slow(..=100));
        // There is no way round the end of a wall that another wall, or a shut door, continues.
        let is_continued = |beyond: Vector| {
            const ROUNDING: i64 = 8;
            let continues = |part: &Part| match part.form {
                Form::Edge(edge) => edge.passes_within(ROUNDING, beyond),
                _ => false,
            };
            let near = walker.table.near(Segment::new(beyond, beyond), ROUNDING);
            near.find(&walker.profile.solid, point.level_bit(), continues).is_some()
        };
        !self.corner_of.is_some_and(is_harmless)
            && !self.beyond.is_some_and(is_continued)
            && walker.can_stand(point)
    }
}
