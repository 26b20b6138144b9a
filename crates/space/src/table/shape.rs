//! The outlines of terrain and zones.

use serde::{Deserialize, Serialize};

use super::angle::{TURN, heading};
use super::segment::{Segment, double_area, encloses, nearest_on};
use super::vector::{FAR, LIMIT, Vector, floor_root};
use super::{Flaw, Length, Point, distance};

/// An area or a line, seen from above.
///
/// The levels of its points play no part in any test. An area includes its outline.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    /// An area with these corners, in order either way round. It may be concave.
    Polygon(Vec<Point>),
    /// A round area.
    Circle {
        /// Its middle.
        centre: Point,
        /// Half its width.
        radius: i64,
    },
    /// A wall, hedge or door through these points. It has no thickness.
    Line(Vec<Point>),
}

/// About the most that [`Shape::spots`] gives.
const MAX_SPOTS: i64 = 10_000;

impl Shape {
    /// Whether `point` is in the area, or exactly on the line.
    pub fn contains(&self, point: Point) -> bool {
        let point = Vector::from(point);
        match *self {
            _ if let Some((low, high)) = self.as_box() => point.clamped(low, high) == point,
            Self::Polygon(_) => encloses(self.edges(), point),
            Self::Circle { centre, radius } => (point - centre.into()).length() <= radius,
            Self::Line(_) => self.edges().any(|edge| edge.holds(point)),
        }
    }

    /// The spot of the shape that is nearest to `point`, on `point`'s level.
    ///
    /// That is `point` itself if the shape contains it. An area contains the result.
    pub fn nearest_point(&self, point: Point) -> Point {
        if let Some((low, high)) = self.as_box() {
            return Vector::from(point).clamped(low, high).on(point.level);
        }
        if self.contains(point) {
            return point;
        }
        let flat = Vector::from(point);
        if let Self::Circle { centre, radius } = *self {
            let centre = Vector::from(centre);
            return (centre + (flat - centre).resized(radius.clamp(0, FAR))).on(point.level);
        }
        let nearest = nearest_on(self.edges(), flat).unwrap_or(flat);
        // Rounding may have left it just outside a slanting edge.
        [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]
            .into_iter()
            .map(|(x, y)| (nearest + Vector::new(x, y)).on(point.level))
            .find(|&spot| !self.is_area() || self.contains(spot))
            .unwrap_or(nearest.on(point.level))
    }

    /// How far `point` is from the shape: 0 inside it.
    #[inline]
    pub fn distance_to(&self, point: Point) -> Length {
        distance(point, self.nearest_point(point))
    }

    /// How far apart two shapes are at their nearest: 0 if they meet.
    pub fn gap(&self, other: &Self) -> Length {
        match (self, other) {
            (&Self::Circle { centre, radius }, shape)
            | (shape, &Self::Circle { centre, radius }) => {
                (shape.distance_to(centre) - Length(radius)).max(Length::ZERO)
            }
            _ if self.edges().any(|edge| other.edges().any(|it| edge.crosses(it))) => Length::ZERO,
            _ => {
                let from = |a: &Self, b: &Self| {
                    a.corners().iter().map(|&corner| b.distance_to(corner)).min()
                };
                from(self, other).min(from(other, self)).unwrap_or(Length::ZERO)
            }
        }
    }

    /// The middle of an area, or the spot halfway along a line, on the level of its first point.
    ///
    /// A polygon's middle is that of its bounds. Where that is not well inside, it is the middle of
    /// the polygon's widest stretch on the same east-west line.
    pub fn centre(&self) -> Point {
        let centre = match *self {
            Self::Circle { centre, .. } => centre.into(),
            Self::Line(_) => self.along(self.length() / 2),
            Self::Polygon(_) => self.middle_of_polygon(),
        };
        centre.on(self.level())
    }

    /// The north-west and south-east corners of the smallest upright box round the shape.
    pub fn bounds(&self) -> (Point, Point) {
        let (west, east) = self.extent(|point| point.x);
        let (north, south) = self.extent(|point| point.y);
        (Point::new(west, north), Point::new(east, south))
    }

    /// Replaces `out` with evenly spread points, on the level of the shape's first point.
    ///
    /// In an area they form a square lattice, row by row from the north-west; on a line they run
    /// from its start. They are `spacing` apart, or more if there would be over 10,000. A shape too
    /// small for any gives its [`centre`](Self::centre).
    pub fn spots(&self, Length(spacing): Length, out: &mut Vec<Point>) {
        out.clear();
        let level = self.level();
        if self.is_area() {
            let (low, high) = self.bounds();
            let (low, size) = (Vector::from(low), Vector::from(high) - low.into());
            let least = floor_root(size.x * size.y / MAX_SPOTS).max(size.x.max(size.y) / MAX_SPOTS);
            let spacing = spacing.max(least + 1);
            for y in spread(size.y, spacing) {
                let row = spread(size.x, spacing).map(|x| (low + Vector::new(x, y)).on(level));
                out.extend(row.filter(|&spot| self.contains(spot)));
            }
        } else {
            let spacing = spacing.max(self.length() / MAX_SPOTS + 1);
            out.extend(spread(self.length(), spacing).map(|length| self.along(length).on(level)));
        }
        if out.is_empty() {
            out.push(self.centre());
        }
    }

    /// Whether it is a polygon or a circle.
    #[inline]
    pub fn is_area(&self) -> bool {
        !matches!(self, Self::Line(_))
    }

    /// Refuses a shape that has no size, crosses its own outline or reaches out of range.
    pub fn check(&self) -> Result<(), Flaw> {
        let crosses_another = |edge: Segment| self.edges().any(|other| edge.crosses(other));
        let (low, high) = self.bounds();
        let reach = [low.x, low.y, high.x, high.y].map(|value| i64::from(value).abs());
        match *self {
            _ if self.corners().len() > super::error::MAX_CORNERS => Err(Flaw::TooIntricate),
            Self::Circle { radius: ..=0, .. } => Err(Flaw::NoRadius),
            _ if reach.contains(&LIMIT) => Err(Flaw::TooFarOut),
            Self::Polygon(_) if self.edges().any(crosses_another) => Err(Flaw::CrossesItself),
            Self::Polygon(_) if double_area(self.edges()) == 0 => Err(Flaw::NoArea),
            Self::Line(_) if self.length() == 0 => Err(Flaw::NoLength),
            _ => Ok(()),
        }
    }

    /// The north-west and south-east corners, if it is an upright rectangle, as most areas are.
    #[inline]
    fn as_box(&self) -> Option<(Vector, Vector)> {
        let Self::Polygon(corners) = self else { return None };
        let [a, b, c, d] = corners[..] else { return None };
        let is_upright = |b: Point, d: Point| (b.x, b.y, d.x, d.y) == (c.x, a.y, a.x, c.y);
        let corner = |pick: fn(i32, i32) -> i32| {
            Point { x: pick(a.x, c.x), y: pick(a.y, c.y), level: 0 }.into()
        };
        (is_upright(b, d) || is_upright(d, b)).then(|| (corner(i32::min), corner(i32::max)))
    }

    /// A circle has its centre as its only corner.
    #[inline]
    pub(super) fn corners(&self) -> &[Point] {
        match self {
            Self::Polygon(points) | Self::Line(points) => points,
            Self::Circle { centre, .. } => std::slice::from_ref(centre),
        }
    }

    /// The straight sides in order, leaving out those of no length.
    #[inline]
    pub(super) fn edges(&self) -> impl Iterator<Item = Segment> {
        let corners = self.corners();
        let count = corners.len().saturating_sub(usize::from(!self.is_area()));
        let edges = (0..count).map(|index| {
            Segment::new(corners[index], *corners.get(index + 1).unwrap_or(&corners[0]))
        });
        edges.filter(|edge| edge.start != edge.end)
    }

    /// The same shape, but with a circle as a polygon of 24 sides.
    pub(super) fn straightened(&self) -> Self {
        let Self::Circle { centre, radius } = *self else { return self.clone() };
        let corner = |side| Vector::from(centre) + heading(side * TURN / 24, radius.clamp(0, FAR));
        Self::Polygon((0..24).map(|side| corner(side).on(centre.level)).collect())
    }

    /// The length of all its edges.
    pub(super) fn length(&self) -> i64 {
        self.edges().map(|edge| edge.way().length()).sum()
    }

    /// The spot that is `length` along the edges.
    pub(super) fn along(&self, mut length: i64) -> Vector {
        for edge in self.edges() {
            let whole = edge.way().length();
            if length <= whole {
                return edge.at(length, whole);
            }
            length -= whole;
        }
        self.corners().last().map_or(Vector::ZERO, |&last| last.into())
    }

    /// A number that orders areas by size.
    pub(super) fn size(&self) -> i128 {
        match *self {
            Self::Circle { radius, .. } => i128::from(radius.clamp(0, FAR)).pow(2) * 710 / 113,
            _ => double_area(self.edges()).abs(),
        }
    }

    pub(super) fn level(&self) -> u8 {
        self.corners().first().map_or(0, |corner| corner.level)
    }

    fn extent(&self, coordinate: impl Fn(Vector) -> i64) -> (i64, i64) {
        let margin = if let Self::Circle { radius, .. } = *self { radius.clamp(0, FAR) } else { 0 };
        let values = || self.corners().iter().map(|&corner| coordinate(corner.into()));
        (values().min().unwrap_or(0) - margin, values().max().unwrap_or(0) + margin)
    }

    fn middle_of_polygon(&self) -> Vector {
        let (low, high) = self.bounds();
        let diagonal = Segment::new(low, high);
        let middle = diagonal.at(1, 2);
        let margin = diagonal.way().x.min(diagonal.way().y) / 8 + 1;
        let near_outline = self.edges().any(|edge| edge.passes_within(margin, middle));
        if !near_outline && encloses(self.edges(), middle) {
            return middle;
        }
        // Just off the middle, a line is unlikely to run along an edge that was laid out by eye.
        let y = middle.y + diagonal.way().y / 97;
        let mut crossings: Vec<i64> = self
            .edges()
            .filter(|edge| (edge.start.y > y) != (edge.end.y > y))
            .map(|edge| edge.at(y - edge.start.y, edge.way().y).x)
            .collect();
        crossings.sort_unstable();
        let widest = crossings.chunks_exact(2).max_by_key(|pair| pair[1] - pair[0]);
        widest.map_or(middle, |pair| Vector::new(pair[0].midpoint(pair[1]), y))
    }
}

/// Offsets into `length` that are `spacing` apart, with equal margins at both ends.
fn spread(length: i64, spacing: i64) -> impl Iterator<Item = i64> {
    let gaps = (length / spacing - 1).max(0);
    let margin = (length - gaps * spacing) / 2;
    (0..=gaps).map(move |index| margin + index * spacing)
}
