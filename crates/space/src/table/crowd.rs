//! The spatial index of figures.

use serde::{Deserialize, Serialize};

use super::segment::Segment;
use super::vector::{FAR, Vector, floor_root};
use super::{INCH, MAX_SIDE, Point, distance};

/// Bases count as touching when their [`gap`] is at most this: a hundredth of an inch.
pub const CONTACT: i64 = INCH / 100;

/// The largest radius of a base. A larger one is read as this.
pub const MAX_RADIUS: i64 = 24 * INCH;

/// Left between bases that are put in contact, so that rounding cannot make them overlap.
pub(super) const HAIR: i64 = 16;

/// The distance between the edges of two round bases, ignoring levels. It is 0 if they overlap.
pub fn gap(a: Point, a_radius: i64, b: Point, b_radius: i64) -> i64 {
    (distance(a, b) - legal(a_radius) - legal(b_radius)).max(0)
}

/// Where the figures' round bases are.
///
/// Ids index an array, so keep them small. No result depends on the order in which bases were put
/// down, but the order of calls to a visitor or filter is unspecified: sort what you collect.
#[derive(Debug, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Crowd {
    grid: Grid,
    /// For each cell, the first of the bases whose centres are in it.
    heads: Vec<u16>,
    slots: Vec<Option<Base>>,
    /// No base is larger, so searches need look only this much farther.
    largest: i64,
}

#[derive(Clone, Copy, Debug)]
struct Base {
    centre: Point,
    radius: i32,
    /// The next base in the same cell.
    next: u16,
}

const END: u16 = u16::MAX;

impl Crowd {
    /// The highest id that a base can have.
    pub const MAX_ID: u32 = END as u32 - 1;

    /// An empty crowd for a table of this size. Bases may also lie off the table.
    pub fn new(width: i64, depth: i64) -> Self {
        let grid = Grid::new(width, depth);
        Self { grid, heads: vec![END; grid.cells()], slots: Vec::new(), largest: 0 }
    }

    /// Takes every base away.
    pub fn clear(&mut self) {
        self.heads.fill(END);
        self.slots.clear();
        self.largest = 0;
    }

    /// Puts a base down, or moves it. It may overlap others.
    ///
    /// Returns `false`, and does nothing, for an id above [`MAX_ID`](Self::MAX_ID).
    pub fn put(&mut self, id: u32, point: Point, radius: i64) -> bool {
        if id > Self::MAX_ID {
            return false;
        }
        self.take(id);
        if self.slots.len() <= id as usize {
            self.slots.resize(id as usize + 1, None);
        }
        let radius = legal(radius);
        let next = std::mem::replace(&mut self.heads[self.grid.cell(point)], id as u16);
        self.slots[id as usize] = Some(Base { centre: point, radius: radius as i32, next });
        self.largest = self.largest.max(radius);
        true
    }

    /// Takes a base away, if it is there.
    pub fn take(&mut self, id: u32) {
        let Some(base) = self.slots.get_mut(id as usize).and_then(Option::take) else { return };
        let head = &mut self.heads[self.grid.cell(base.centre)];
        if u32::from(*head) == id {
            *head = base.next;
            return;
        }
        let mut current = *head;
        while let Some(Some(other)) = self.slots.get_mut(usize::from(current)) {
            if u32::from(other.next) == id {
                other.next = base.next;
                return;
            }
            current = other.next;
        }
    }

    /// The centre and radius of a base.
    pub fn get(&self, id: u32) -> Option<(Point, i64)> {
        self.slots.get(id as usize)?.map(|base| (base.centre, base.radius.into()))
    }

    /// Visits each base, on any level, whose edge is at most `reach` from `point`, or that covers
    /// it. A negative reach visits none.
    pub fn within(&self, point: Point, reach: i64, mut visit: impl FnMut(u32)) {
        if reach < 0 {
            return;
        }
        let (point, reach) = (Vector::from(point), reach.min(FAR));
        self.each_near(Segment::new(point, point), reach, |id, base| {
            if (point - base.centre.into()).square() <= (reach + i64::from(base.radius)).pow(2) {
                visit(id);
            }
        });
    }

    /// The base, on any level, that passes `filter` and whose edge is nearest to `point`. Of equal
    /// ones it is the lowest id. The filter may be asked about a base twice, or not at all.
    pub fn nearest(&self, point: Point, mut filter: impl FnMut(u32) -> bool) -> Option<u32> {
        let point = Vector::from(point);
        [3 * INCH, FAR].into_iter().find_map(|reach| {
            let mut best = (reach, u32::MAX);
            self.each_near(Segment::new(point, point), reach, |id, base| {
                let (way, radius) = (point - base.centre.into(), i64::from(base.radius));
                if way.square() <= (best.0 + radius).pow(2) {
                    let this = (way.length() - radius, id);
                    if this < best && filter(id) {
                        best = this;
                    }
                }
            });
            (best.1 != u32::MAX).then_some(best.1)
        })
    }

    /// Whether a base at `point` would overlap one on the same level, other than `ignoring`.
    /// Bases that just touch do not overlap.
    pub fn overlaps(&self, point: Point, radius: i64, ignoring: u32) -> bool {
        self.overlapped(point, legal(radius), ignoring).is_some()
    }

    /// The first base on `from`'s level that passes `filter` and is touched by a base that moves
    /// straight from `from` to `to`, and where it then is: in contact, but not overlapping.
    ///
    /// A base that it touches at the start stops it there if it moves closer, and otherwise does
    /// not count; so its own base never does. Of bases touched at once it is the lowest id.
    pub fn first_contact(
        &self,
        from: Point,
        to: Point,
        radius: i64,
        mut filter: impl FnMut(u32) -> bool,
    ) -> Option<(u32, Point)> {
        let (path, radius) = (Segment::new(from, to), legal(radius));
        let mut first = (i64::MAX, u32::MAX);
        self.each_near(path, radius + CONTACT, |id, base| {
            if base.centre.level == from.level
                && let Some(travel) = base.travel_to_touch(path, radius)
                && (travel, id) < first
                && filter(id)
            {
                first = (travel, id);
            }
        });
        let (travel, id) = first;
        (id != u32::MAX).then(|| (id, super::toward(from, to, travel)))
    }

    /// The lowest id of those that a base at `point` would overlap.
    pub(super) fn overlapped(&self, point: Point, radius: i64, ignoring: u32) -> Option<u32> {
        let (flat, mut lowest) = (Vector::from(point), u32::MAX);
        self.each_near(Segment::new(flat, flat), radius, |id, base| {
            let close = (flat - base.centre.into()).shorter_than(radius + i64::from(base.radius));
            if close && base.centre.level == point.level && id != ignoring {
                lowest = lowest.min(id);
            }
        });
        (lowest != u32::MAX).then_some(lowest)
    }

    /// Visits at least the bases whose edges are within `reach` of the segment.
    #[inline]
    fn each_near(
        &self,
        Segment { start, end }: Segment,
        reach: i64,
        mut visit: impl FnMut(u32, &Base),
    ) {
        let (grid, reach) = (self.grid, reach + self.largest);
        let span = |a: i64, b: i64, cells| {
            grid.line(a.min(b) - reach, cells)..grid.line(a.max(b) + reach, cells) + 1
        };
        let (columns, rows) = (span(start.x, end.x, grid.columns), span(start.y, end.y, grid.rows));
        if columns.len() * rows.len() > self.slots.len() {
            return self.bases().for_each(|(id, base)| visit(id, base));
        }
        for row in rows {
            for &head in &self.heads[row * grid.columns..][columns.clone()] {
                let mut id = head;
                while let Some(Some(base)) = self.slots.get(usize::from(id)) {
                    visit(id.into(), base);
                    id = base.next;
                }
            }
        }
    }

    fn bases(&self) -> impl Iterator<Item = (u32, &Base)> {
        (0..).zip(&self.slots).filter_map(|(id, slot)| Some((id, slot.as_ref()?)))
    }

    fn contents(&self) -> impl Iterator<Item = (u32, Point, i64)> {
        self.bases().map(|(id, base)| (id, base.centre, base.radius.into()))
    }
}

impl Base {
    /// How far a base of `radius` gets along `path` before it touches this one.
    fn travel_to_touch(&self, path: Segment, radius: i64) -> Option<i64> {
        let (centre, touching) = (Vector::from(self.centre), radius + i64::from(self.radius));
        let offset = centre - path.start;
        if path.way().dot(offset) <= 0 {
            return None;
        }
        if offset.square() <= (touching + CONTACT).pow(2) {
            return Some(0);
        }
        if !path.passes_within(touching + HAIR, centre) {
            return None;
        }
        const UNIT: i64 = 1 << 30;
        let direction = path.way().resized(UNIT);
        let (along, across) = (direction.dot(offset) / UNIT, direction.cross(offset) / UNIT);
        let half_chord = floor_root((touching + HAIR).pow(2) - across.pow(2));
        Some((along - half_chord).clamp(0, path.way().length()))
    }
}

fn legal(radius: i64) -> i64 {
    radius.clamp(0, MAX_RADIUS)
}

/// Square cells of a little over 2in, or larger ones if a side would have more than 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Grid {
    size: Vector,
    shift: u32,
    columns: usize,
    rows: usize,
}

impl Grid {
    fn new(width: i64, depth: i64) -> Self {
        let (width, depth) = (width.clamp(1, MAX_SIDE), depth.clamp(1, MAX_SIDE));
        let shift = (width.max(depth) / 32).max(2 * INCH).ilog2() + 1;
        let count = |side: i64| (side >> shift) as usize + 1;
        Self { size: Vector::new(width, depth), shift, columns: count(width), rows: count(depth) }
    }

    fn cells(self) -> usize {
        self.columns * self.rows
    }

    fn line(self, coordinate: i64, lines: usize) -> usize {
        ((coordinate.max(0) >> self.shift) as usize).min(lines - 1)
    }

    fn cell(self, point: Point) -> usize {
        self.line(point.y.into(), self.rows) * self.columns
            + self.line(point.x.into(), self.columns)
    }
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        Self { heads: self.heads.clone(), slots: self.slots.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.grid, self.largest) = (source.grid, source.largest);
        self.heads.clone_from(&source.heads);
        self.slots.clone_from(&source.slots);
    }
}

/// Crowds are equal if they hold the same bases, however those came there.
impl PartialEq for Crowd {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid && self.contents().eq(other.contents())
    }
}

impl Eq for Crowd {}

/// The stored form has no links, so a damaged file cannot make a search loop.
#[derive(Serialize, Deserialize)]
struct Saved {
    width: i64,
    depth: i64,
    bases: Vec<(u32, Point, i64)>,
}

impl From<Crowd> for Saved {
    fn from(crowd: Crowd) -> Self {
        Self {
            width: crowd.grid.size.x,
            depth: crowd.grid.size.y,
            bases: crowd.contents().collect(),
        }
    }
}

impl From<Saved> for Crowd {
    fn from(saved: Saved) -> Self {
        let mut crowd = Self::new(saved.width, saved.depth);
        for (id, centre, radius) in saved.bases {
            crowd.put(id, centre, radius);
        }
        crowd
    }
}
