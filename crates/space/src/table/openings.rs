//! Cutting doors and gates into walls.

use super::vector::Vector;
use super::{Flaw, LayoutError, Length, Point, Shape};

/// Cuts openings, each given as a place and a width, into a line or the outline of an area.
///
/// Returns the pieces of wall that are left, and one straight line for each opening, in the order
/// given. They share their end points exactly, so nothing is seen through a joint.
///
/// An opening is centred on the nearest spot of the outline, and slid along that side if it would
/// run round a corner. One that is wider than its side spans the corners. A circle's wall has 24
/// sides. An error's index is that of the opening at fault.
pub fn walls_around(
    outline: &Shape,
    openings: &[(Point, Length)],
) -> Result<(Vec<Shape>, Vec<Shape>), LayoutError> {
    outline.check()?;
    let wall = Wall::new(outline);
    let mut gaps = Vec::new();
    for (index, &(place, Length(width))) in openings.iter().enumerate() {
        let start = wall.start_of_opening(place.into(), width).map_err(|flaw| flaw.at(index))?;
        gaps.push(Gap { start, end: start + width, index });
    }
    let across = |gap: &Gap| Shape::Line(vec![wall.spot(gap.start), wall.spot(gap.end)]);
    let doors = gaps.iter().map(across).collect();

    gaps.sort_by_key(|gap| gap.start);
    let (mut reached, finish) = match gaps.last() {
        // Round an area, the first piece begins where the last opening ends.
        Some(last) if outline.is_area() => (last.end - wall.length, None),
        _ => (0, Some(wall.length)),
    };
    let mut pieces = Vec::new();
    for gap in &gaps {
        if gap.start < reached {
            return Err(Flaw::OpeningsOverlap.at(gap.index));
        }
        pieces.extend(wall.piece(reached, gap.start));
        reached = gap.end;
    }
    pieces.extend(finish.and_then(|finish| wall.piece(reached, finish)));
    Ok((pieces, doors))
}

/// An opening, measured along its wall.
struct Gap {
    start: i64,
    end: i64,
    index: usize,
}

/// An outline that is measured from its first corner. Round an area, the measure wraps.
struct Wall {
    shape: Shape,
    length: i64,
}

impl Wall {
    fn new(outline: &Shape) -> Self {
        let shape = outline.straightened();
        Self { length: shape.length(), shape }
    }

    fn start_of_opening(&self, place: Vector, width: i64) -> Result<i64, Flaw> {
        if width <= 0 {
            return Err(Flaw::OpeningWithoutWidth);
        }
        if width > if self.shape.is_area() { self.length / 3 } else { self.length } {
            return Err(Flaw::OpeningTooWide);
        }
        let sides = self.shape.edges().zip(self.corners());
        let nearest = sides.min_by_key(|(side, _)| (side.nearest(place) - place).square());
        let (side, corner) = nearest.ok_or(Flaw::NoLength)?;
        let start = (side.nearest(place) - side.start).length() - width / 2;
        let spare = side.way().length() - width;
        Ok(if spare >= 0 {
            corner + start.clamp(0, spare)
        } else if self.shape.is_area() {
            (corner + start).rem_euclid(self.length)
        } else {
            (corner + start).clamp(0, self.length - width)
        })
    }

    /// How far along each side begins.
    fn corners(&self) -> impl Iterator<Item = i64> {
        self.shape.edges().scan(0, |reached, side| {
            Some(std::mem::replace(reached, *reached + side.way().length()))
        })
    }

    fn spot(&self, along: i64) -> Point {
        let along = if self.shape.is_area() { along.rem_euclid(self.length) } else { along };
        self.shape.along(along).on(self.shape.level())
    }

    fn piece(&self, start: i64, end: i64) -> Option<Shape> {
        let corners = self.corners().map(|corner| corner - self.length).chain(self.corners());
        let between = corners.filter(|&corner| start < corner && corner < end);
        let measures = [start].into_iter().chain(between).chain([end]);
        let piece = Shape::Line(measures.map(|along| self.spot(along)).collect());
        (piece.length() > 0).then_some(piece)
    }
}
