//! The spatial index of figures.

use std::iter::repeat;

use serde::{Deserialize, Serialize};

use super::segment::Segment;
use super::vector::{FAR, Vector, floor_root};
use super::{INCH, Length, MAX_SIDE, Point, distance, toward};

/// Bases count as touching when their [`gap`] is at most this: a hundredth of an inch.
pub const CONTACT: i64 = INCH / 100;

/// The largest radius of a base. A larger one is read as this.
pub const MAX_RADIUS: i64 = 24 * INCH;

/// Left between bases that are put in contact, so that rounding cannot make them overlap.
pub(super) const HAIR: i64 = 16;

/// The distance between the edges of two round bases, ignoring levels. It is 0 if they overlap.
#[inline]
pub fn gap(a: Point, Length(a_radius): Length, b: Point, Length(b_radius): Length) -> Length {
    Length((distance(a, b).0 - legal(a_radius) - legal(b_radius)).max(0))
}

/// Where the figures' round bases are.
///
/// Ids index an array, so keep them small. No result depends on the order in which bases were put
/// down.
#[derive(Debug, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Crowd {
    grid: Grid,
    /// By id, 64 to a block.
    blocks: Vec<Block>,
    slots: Vec<Option<Base>>,
    /// No base is larger, so searches need look only this much farther.
    largest: i64,
}

#[derive(Clone, Copy, Debug)]
struct Base {
    centre: Vector,
    radius: i32,
    level: u8,
}

/// How many strips the table is cut into, each way.
const STRIPS: usize = 128;

/// For each direction and each strip: the ids, as bits, of the centres that lie before that strip.
/// So those in any rectangle are found in a few operations, however large it is.
#[derive(Clone, Copy, Debug)]
struct Block([[u64; STRIPS + 1]; 2]);

/// The bases that do not stand in a figure's way. Usually that is only its own, given by its id.
pub trait Ignored: Copy {
    fn has(self, id: u32) -> bool;
}

impl Ignored for u32 {
    #[inline]
    fn has(self, id: u32) -> bool {
        self == id
    }
}

impl Crowd {
    /// The highest id that a base can have.
    pub const MAX_ID: u32 = u16::MAX as u32 - 1;

    /// An empty crowd for a table of this size. Bases may also lie off the table.
    pub fn new(Length(width): Length, Length(depth): Length) -> Self {
        Self { grid: Grid::new(width, depth), blocks: Vec::new(), slots: Vec::new(), largest: 0 }
    }

    /// Takes every base away.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.slots.clear();
        self.largest = 0;
    }

    /// Puts a base down, or moves it. It may overlap others.
    ///
    /// Returns `false`, and does nothing, for an id above [`MAX_ID`](Self::MAX_ID).
    pub fn put(&mut self, id: u32, point: Point, Length(radius): Length) -> bool {
        if id > Self::MAX_ID {
            return false;
        }
        if self.slots.len() <= id as usize {
            self.slots.resize(id as usize + 1, None);
            self.blocks.resize(id as usize / 64 + 1, Block([[0; STRIPS + 1]; 2]));
        }
        let radius = legal(radius);
        self.largest = self.largest.max(radius);
        self.replace(
            id,
            Some(Base { centre: point.into(), radius: radius as i32, level: point.level }),
        );
        true
    }

    /// Takes a base away, if it is there.
    pub fn take(&mut self, id: u32) {
        self.replace(id, None);
    }

    fn replace(&mut self, id: u32, base: Option<Base>) {
        let Some(slot) = self.slots.get_mut(id as usize) else { return };
        let strips =
            |base: Option<Base>| base.map_or([STRIPS; 2], |base| self.grid.strips(base.centre));
        let (old, new) = (strips(std::mem::replace(slot, base)), strips(base));
        for (way, before) in self.blocks[id as usize / 64].0.iter_mut().enumerate() {
            let crossed = old[way].min(new[way]) + 1..old[way].max(new[way]) + 1;
            before[crossed].iter_mut().for_each(|ids| *ids ^= 1 << (id % 64));
        }
    }

    /// The centre and radius of a base.
    #[inline]
    pub fn get(&self, id: u32) -> Option<(Point, Length)> {
        self.slots.get(id as usize)?.map(|base| (base.centre.on(base.level), base.radius.into()))
    }

    /// Visits each base, on any level, whose edge is at most `reach` from `point`, or that covers
    /// it. A negative reach visits none. Only the ids whose bits are set in `among` count.
    #[inline]
    pub fn within(
        &self,
        point: Point,
        Length(reach): Length,
        among: &[u64],
        mut visit: impl FnMut(u32),
    ) {
        if reach < 0 {
            return;
        }
        let (point, reach) = (Vector::from(point), reach.min(FAR));
        let is_near =
            |base: &Base| (point - base.centre).square() <= (reach + i64::from(base.radius)).pow(2);
        self.each_near(
            Segment::new(point, point),
            reach,
            among.iter().copied(),
            is_near,
            |id, _| visit(id),
        );
    }

    /// Like [`within`](Self::within), for the upright box between two corners, and it may visit a
    /// few more.
    #[inline]
    pub fn around(
        &self,
        (a, b): (Point, Point),
        Length(reach): Length,
        among: &[u64],
        mut visit: impl FnMut(u32),
    ) {
        let (diagonal, reach) = (Segment::new(a, b), reach.clamp(0, FAR));
        self.each_near(diagonal, reach, among.iter().copied(), |_| true, |id, _| visit(id));
    }

    /// Visits at least the bases, on any level, that a line passes through.
    #[inline]
    pub fn along(&self, from: Point, to: Point, among: &[u64], mut visit: impl FnMut(u32)) {
        let line = Segment::new(from, to);
        self.each_near(
            line,
            HAIR,
            among.iter().copied(),
            |base| base.is_beside(line, HAIR),
            |id, _| visit(id),
        );
    }

    /// Whether a base at `point` would overlap one on the same level, other than those ignored.
    /// Bases that just touch do not overlap.
    #[inline]
    pub fn overlaps(&self, point: Point, Length(radius): Length, ignoring: impl Ignored) -> bool {
        self.overlapped(point, legal(radius), ignoring).is_some()
    }

    /// The bases on `from`'s level that a base touches as it moves straight from `from` to `to`,
    /// in order. Each comes with how far it has then moved: to contact, but not overlapping.
    ///
    /// A base that it touches at the start counts if it moves closer; so its own base never does.
    /// Bases touched at once come by rising id. Only the ids whose bits are set in `among` count.
    pub fn contacts(
        &self,
        from: Point,
        to: Point,
        Length(radius): Length,
        among: &[u64],
        found: &mut Vec<(Length, u32)>,
    ) {
        let (path, radius, mut course) = (Segment::new(from, to), legal(radius), None);
        found.clear();
        let could_touch = |base: &Base| {
            (base.level == from.level)
                & (path.way().dot(base.centre - path.start) > 0)
                & base.is_beside(path, radius + CONTACT)
        };
        self.each_near(path, radius + CONTACT, among.iter().copied(), could_touch, |id, base| {
            found.extend(
                base.travel_to_touch(path, radius, &mut course).map(|travel| (Length(travel), id)),
            );
        });
        found.sort_unstable();
    }

    /// The last spot of a path where a base overlaps none but those ignored, and the index of the
    /// corner at or before it. No spot lies part of the way between two levels.
    pub fn last_room(
        &self,
        path: &[Point],
        Length(radius): Length,
        ignoring: impl Ignored,
    ) -> Option<(usize, Point)> {
        let radius = legal(radius);
        let in_way = |spot| self.slots[self.overlapped(spot, radius, ignoring)? as usize];
        for (corner, leg) in path.windows(2).enumerate().rev() {
            let (line, mut course) = (Segment::new(leg[0], leg[1]), None);
            let (mut spot, mut travel) = (leg[1], i64::MAX);
            loop {
                let Some(base) = in_way(spot) else { return Some((corner, spot)) };
                match base.travel_to_touch(line, radius, &mut course) {
                    Some(less) if 0 < less && less < travel && leg[0].level == leg[1].level => {
                        (spot, travel) = (toward(leg[0], leg[1], Length(less)), less);
                    }
                    _ => break,
                }
            }
        }
        path.first().filter(|&&start| in_way(start).is_none()).map(|&start| (0, start))
    }

    /// The lowest id of those that a base at `point` would overlap.
    pub(super) fn overlapped(
        &self,
        point: Point,
        radius: i64,
        ignoring: impl Ignored,
    ) -> Option<u32> {
        let (flat, mut lowest) = (Vector::from(point), u32::MAX);
        let overlaps = |base: &Base| {
            (flat - base.centre).shorter_than(radius + i64::from(base.radius))
                & (base.level == point.level)
        };
        self.each_near(Segment::new(flat, flat), radius, repeat(u64::MAX), overlaps, |id, _| {
            if id < lowest && !ignoring.has(id) {
                lowest = id;
            }
        });
        (lowest != u32::MAX).then_some(lowest)
    }

    /// Visits at least the bases on a point's level whose edges are within `reach` of it, other than
    /// those ignored. It gives each one's centre as seen from the point, and its radius.
    #[inline]
    pub(super) fn each_neighbour(
        &self,
        point: Point,
        reach: i64,
        ignoring: impl Ignored,
        mut visit: impl FnMut(Vector, i64),
    ) {
        let flat = Vector::from(point);
        self.each_near(
            Segment::new(flat, flat),
            reach,
            repeat(u64::MAX),
            |_| true,
            |id, base| {
                if base.level == point.level && !ignoring.has(id) {
                    visit(base.centre - flat, base.radius.into());
                }
            },
        );
    }

    /// Visits those that pass a test, by rising id, of at least the bases whose edges are within
    /// `reach` of the box round the segment. `among` has a word of ids for each block.
    #[inline(always)]
    fn each_near(
        &self,
        Segment { start, end }: Segment,
        reach: i64,
        among: impl Iterator<Item = u64>,
        test: impl Fn(&Base) -> bool,
        mut visit: impl FnMut(u32, &Base),
    ) {
        if self.blocks.is_empty() {
            return;
        }
        let reach = reach + self.largest;
        let first =
            self.grid.strips(Vector::new(start.x.min(end.x) - reach, start.y.min(end.y) - reach));
        let last =
            self.grid.strips(Vector::new(start.x.max(end.x) + reach, start.y.max(end.y) + reach));
        for (index, (Block(before), among)) in self.blocks.iter().zip(among).enumerate() {
            let between = |way: usize| before[way][last[way] + 1] ^ before[way][first[way]];
            let base = |bit: u32| self.slots.get(64 * index + bit as usize)?.as_ref();
            // Gathering the verdicts as bits leaves no branch that depends on each.
            let mut passed = 0;
            for bit in bits(between(0) & between(1) & among) {
                if let Some(base) = base(bit) {
                    passed |= u64::from(test(base)) << bit;
                }
            }
            for bit in bits(passed) {
                if let Some(base) = base(bit) {
                    visit(64 * index as u32 + bit, base);
                }
            }
        }
    }

    fn bases(&self) -> impl Iterator<Item = (u32, &Base)> {
        (0..).zip(&self.slots).filter_map(|(id, slot)| Some((id, slot.as_ref()?)))
    }

    fn contents(&self) -> impl Iterator<Item = (u32, Point, i64)> {
        self.bases().map(|(id, base)| (id, base.centre.on(base.level), base.radius.into()))
    }
}

/// The positions of the bits that are set, from the lowest.
#[inline(always)]
fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(lowest)
    })
}

impl Base {
    /// False only if its edge is more than `reach` from the endless line through a segment.
    #[inline]
    fn is_beside(&self, line: Segment, reach: i64) -> bool {
        line.side(self.centre).abs() <= (reach + i64::from(self.radius)) * line.way().rough_length()
    }

    /// How far a base of `radius` gets along `path`, which leads closer, before it touches this
    /// one. `course` keeps the path's direction and length once they have been needed.
    #[inline]
    fn travel_to_touch(
        &self,
        path: Segment,
        radius: i64,
        course: &mut Option<(Vector, i64)>,
    ) -> Option<i64> {
        let (centre, touching) = (self.centre, radius + i64::from(self.radius));
        let offset = centre - path.start;

        if offset.square() <= (touching + CONTACT).pow(2) {
            return Some(0);
        }
        if !path.passes_within(touching + HAIR, centre) {
            return None;
        }
        const UNIT: i64 = 1 << 30;
        let (direction, length) =
            *course.get_or_insert_with(|| (path.way().resized(UNIT), path.way().length()));
        let (along, across) = (direction.dot(offset) / UNIT, direction.cross(offset) / UNIT);
        let half_chord = floor_root((touching + HAIR).pow(2) - across.pow(2));
        Some((along - half_chord).clamp(0, length))
    }
}

#[inline]
fn legal(radius: i64) -> i64 {
    radius.clamp(0, MAX_RADIUS)
}

/// Where the strips lie. Anything off the table counts as in the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Grid {
    size: Vector,
    /// Each way, a strip is 2 to this power wide.
    shifts: [u32; 2],
}

impl Grid {
    fn new(width: i64, depth: i64) -> Self {
        let size = Vector::new(width.clamp(1, MAX_SIDE), depth.clamp(1, MAX_SIDE));
        Self {
            size,
            shifts: [size.x, size.y].map(|side| (side / STRIPS as i64).max(1).ilog2() + 1),
        }
    }

    #[inline]
    fn strips(self, Vector { x, y }: Vector) -> [usize; 2] {
        let strip = |at: i64, shift: u32| (at >> shift).clamp(0, STRIPS as i64 - 1) as usize;
        [strip(x, self.shifts[0]), strip(y, self.shifts[1])]
    }
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        Self { blocks: self.blocks.clone(), slots: self.slots.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.grid, self.largest) = (source.grid, source.largest);
        self.blocks.clone_from(&source.blocks);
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

/// The stored form has no index, so a damaged file cannot hold one that disagrees with it.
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
        let mut crowd = Self::new(Length(saved.width), Length(saved.depth));
        for (id, centre, radius) in saved.bases {
            crowd.put(id, centre, Length(radius));
        }
        crowd
    }
}
