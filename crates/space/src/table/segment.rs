//! Exact tests on straight segments, and on polygons given as their edges.

use super::vector::{Vector, share};

/// A straight stretch, including both its ends, which may be the same spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Segment {
    pub start: Vector,
    pub end: Vector,
}

impl Segment {
    #[inline]
    pub fn new(start: impl Into<Vector>, end: impl Into<Vector>) -> Self {
        Self { start: start.into(), end: end.into() }
    }

    #[inline]
    pub fn way(self) -> Vector {
        self.end - self.start
    }

    /// The same for both directions, so that whatever is rounded along it is too.
    #[inline]
    pub fn undirected(self) -> Self {
        Self::new(self.start.min(self.end), self.start.max(self.end))
    }

    /// The distance of `point` to the right of the endless line, times the segment's length.
    #[inline]
    pub fn side(self, point: Vector) -> i64 {
        self.way().cross(point - self.start)
    }

    /// The spot that is `numerator / denominator` of the way along.
    #[inline]
    pub fn at(self, numerator: i64, denominator: i64) -> Vector {
        let part = |whole| share(whole, numerator, denominator);
        self.start + Vector::new(part(self.way().x), part(self.way().y))
    }

    #[inline]
    pub fn nearest(self, point: Vector) -> Vector {
        let (way, Self { start, end }) = (self.way(), self);
        if way.x == 0 || way.y == 0 {
            return point.clamped(start.min(end), start.max(end));
        }
        match (way.dot(point - start), way.square()) {
            (..=0, _) => start,
            (along, square) if along >= square => end,
            (along, square) => self.at(along, square),
        }
    }

    #[inline]
    pub fn holds(self, point: Vector) -> bool {
        self.side(point) == 0 && (self.start - point).dot(self.end - point) <= 0
    }

    /// Whether `point` is less than `reach` away.
    #[inline]
    pub fn passes_within(self, reach: i64, point: Vector) -> bool {
        if let Some(end) = self.end_nearest(point) {
            return (point - end).shorter_than(reach);
        }
        let side = i128::from(self.side(point));
        side * side < i128::from(reach * reach) * i128::from(self.way().square())
    }

    /// Whether setting off from `point` along `way` brings one closer.
    ///
    /// Distance to a segment is convex, so a straight move that does not at first never does.
    #[inline]
    pub fn is_approached(self, point: Vector, way: Vector) -> bool {
        match self.end_nearest(point) {
            Some(end) => way.dot(point - end) < 0,
            None => opposite(self.side(point), self.way().cross(way)),
        }
    }

    /// The end that is nearest to `point`, unless a spot between the ends is nearer.
    #[inline]
    fn end_nearest(self, point: Vector) -> Option<Vector> {
        let along = self.way().dot(point - self.start);
        if along <= 0 {
            Some(self.start)
        } else {
            (along >= self.way().square()).then_some(self.end)
        }
    }

    /// Whether `other` touches this segment anywhere but at this segment's own ends.
    #[inline]
    pub fn is_cut_by(self, other: Self) -> bool {
        let (first, second) = (self.side(other.start), self.side(other.end));
        if first == 0 && second == 0 {
            let along = |point| self.way().dot(point - self.start);
            let (first, second) = (along(other.start), along(other.end));
            return first.max(second) > 0 && first.min(second) < self.way().square();
        }
        first.signum() != second.signum() && opposite(other.side(self.start), other.side(self.end))
    }

    /// Whether the two pass through each other, rather than just touch.
    #[inline]
    pub fn crosses(self, other: Self) -> bool {
        opposite(self.side(other.start), self.side(other.end))
            && opposite(other.side(self.start), other.side(self.end))
    }

    /// Whether the ends of `other` are on different sides of the endless line. An end on the line
    /// counts as left of it, so a chain that passes over the line at a joint does so just once.
    #[inline]
    pub fn separates(self, other: Self) -> bool {
        (self.side(other.start) > 0) != (self.side(other.end) > 0)
    }
}

#[inline]
fn opposite(a: i64, b: i64) -> bool {
    (a < 0 && b > 0) || (a > 0 && b < 0)
}

/// Whether `point` is inside the polygon or on its outline.
#[inline]
pub(super) fn encloses(edges: impl IntoIterator<Item = Segment>, point: Vector) -> bool {
    let mut inside = false;
    for edge in edges {
        let (start, end, side) = (edge.start.y, edge.end.y, edge.side(point));
        if side == 0 && edge.holds(point) {
            return true;
        }
        inside ^= ((start <= point.y) != (end <= point.y)) & ((side > 0) == (end > start));
    }
    inside
}

/// The spot on any of the edges that is nearest to `point`.
#[inline]
pub(super) fn nearest_on(
    edges: impl IntoIterator<Item = Segment>,
    point: Vector,
) -> Option<Vector> {
    edges.into_iter().map(|edge| edge.nearest(point)).min_by_key(|&spot| (spot - point).square())
}

/// Twice a polygon's area: positive if it runs clockwise, seen from above.
pub(super) fn double_area(edges: impl IntoIterator<Item = Segment>) -> i128 {
    edges.into_iter().map(|edge| i128::from(edge.start.cross(edge.end))).sum()
}
