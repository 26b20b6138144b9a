//! Finding the parts near a segment, in a time that does not depend on its length.
//!
//! Each part is projected onto a fan of axes. For each position along each axis, two bitsets hold
//! the parts that begin by there and those that end from there on; their intersection is the parts
//! that overlap a slab. A query intersects three slabs: east-west, north-south, and the thin one
//! that runs most nearly along the segment.

use super::INCH;
use super::part::{Form, Part};
use super::segment::Segment;
use super::vector::Vector;

/// The axes are `(SLOPES, k)` and `(k, SLOPES)`, for each `k` from `-SLOPES` to `SLOPES`.
const SLOPES: i64 = 4;
const FAN: usize = 2 * SLOPES as usize + 1;
const EAST: usize = SLOPES as usize;
const SOUTH: usize = FAN + EAST;
const BUCKETS: usize = 256;
/// The box round a segment that is narrower than this leaves little for a third slab to rule out.
const NARROW: i64 = 4 * INCH;

#[derive(Clone, Debug)]
pub(super) struct Index {
    axes: [Axis; 2 * FAN],
    /// The length of one bitset.
    words: usize,
    /// Bitsets by axis and then bucket.
    begun: Vec<u64>,
    unfinished: Vec<u64>,
}

/// A set of parts, by index.
#[derive(Clone, Debug, Default)]
pub(super) struct PartSet(Vec<u64>);

impl PartSet {
    pub fn of(parts: &[Part], belongs: impl Fn(&Part) -> bool) -> Self {
        let word = |chunk: &[Part]| {
            chunk.iter().rev().fold(0, |word, part| word << 1 | u64::from(belongs(part)))
        };
        Self(parts.chunks(64).map(word).collect())
    }
}

impl Index {
    pub fn new(size: Vector, parts: &[Part]) -> Self {
        let axes = std::array::from_fn(|number| Axis::new(number, size));
        let words = parts.len().div_ceil(64);
        let mut begun = vec![0; axes.len() * BUCKETS * words];
        let mut unfinished = begun.clone();
        for (number, axis) in axes.iter().enumerate() {
            for (index, part) in parts.iter().enumerate() {
                let (first, last) = axis.buckets_of(&part.form);
                let word = |bucket| (number * BUCKETS + bucket) * words + index / 64;
                (first..BUCKETS).for_each(|bucket| begun[word(bucket)] |= 1 << (index % 64));
                (0..=last).for_each(|bucket| unfinished[word(bucket)] |= 1 << (index % 64));
            }
        }
        Self { axes, words, begun, unfinished }
    }

    /// Every part within `margin` of the segment, and a few more.
    #[inline(always)]
    pub fn near(&self, segment: Segment, margin: i64) -> Nearby<'_> {
        let slab = |number: usize, (first, last): (usize, usize)| {
            let bitset = |bucket| (number * BUCKETS + bucket) * self.words;
            (bitset(last), bitset(first))
        };
        let upright = |number: usize, start: i64, end: i64| {
            let (low, high) = (start.min(end) - margin, start.max(end) + margin);
            slab(number, self.axes[number].buckets_between(SLOPES * low, SLOPES * high))
        };
        let (Segment { start, end }, way) = (segment, segment.way());
        let (east, south) = (upright(EAST, start.x, end.x), upright(SOUTH, start.y, end.y));
        let along = if way.x.abs().min(way.y.abs()) < NARROW {
            east
        } else {
            let number = axis_across(way);
            slab(number, self.axes[number].buckets(segment, margin))
        };
        Nearby { index: self, slabs: [east, south, along] }
    }
}

/// The axis that is most nearly square to `way`.
#[inline]
fn axis_across(way: Vector) -> usize {
    let steep = way.y.abs() >= way.x.abs();
    let (fan, minor, major) = if steep { (0, way.x, way.y) } else { (FAN, way.y, way.x) };
    let half_steps = (-2 * SLOPES * minor).checked_div(major).unwrap_or(0);
    fan + (half_steps + 2 * SLOPES + 1) as usize / 2
}

/// The result of a query, which can be read several times for different sets of parts.
#[derive(Clone, Copy)]
pub(super) struct Nearby<'a> {
    index: &'a Index,
    /// Where each slab's bitsets start in `begun` and in `unfinished`.
    slabs: [(usize, usize); 3],
}

impl Nearby<'_> {
    /// The first part of `set`, in order of index, for which `test` holds.
    #[inline]
    pub fn find(self, set: &PartSet, mut test: impl FnMut(usize) -> bool) -> Option<usize> {
        for (word, &members) in set.0.iter().enumerate().filter(|&(_, &members)| members != 0) {
            let mut bits = self.slabs.iter().fold(members, |bits, (begun, unfinished)| {
                bits & self.index.begun[begun + word] & self.index.unfinished[unfinished + word]
            });
            while bits != 0 {
                let part = word * 64 + bits.trailing_zeros() as usize;
                if test(part) {
                    return Some(part);
                }
                bits &= bits - 1;
            }
        }
        None
    }
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    direction: Vector,
    /// At least the length of `direction`, by which projections are stretched.
    stretch: i64,
    origin: i64,
    shift: u32,
}

impl Axis {
    fn new(number: usize, size: Vector) -> Self {
        let slope = (number % FAN) as i64 - SLOPES;
        let (x, y) = if number < FAN { (SLOPES, slope) } else { (slope, SLOPES) };
        let direction = Vector::new(x, y);
        let span = Vector::new(x.abs(), y.abs()).dot(size);
        Self {
            direction,
            stretch: direction.length(),
            origin: Vector::new(x.min(0), y.min(0)).dot(size),
            shift: i64::BITS - (span / BUCKETS as i64).leading_zeros(),
        }
    }

    #[inline]
    fn buckets(&self, segment: Segment, margin: i64) -> (usize, usize) {
        let (start, end) = (self.direction.dot(segment.start), self.direction.dot(segment.end));
        let margin = margin * self.stretch;
        self.buckets_between(start.min(end) - margin, start.max(end) + margin)
    }

    #[inline]
    fn buckets_between(&self, low: i64, high: i64) -> (usize, usize) {
        let bucket = |at: i64| ((at - self.origin) >> self.shift).clamp(0, BUCKETS as i64 - 1);
        (bucket(low) as usize, bucket(high) as usize)
    }

    fn buckets_of(&self, form: &Form) -> (usize, usize) {
        match form {
            Form::Edge(edge) => self.buckets(*edge, 0),
            Form::Disc { centre, radius } => {
                self.buckets(Segment::new(*centre, *centre), radius + 1)
            }
            Form::Polygon(edges) => edges
                .iter()
                .map(|&edge| self.buckets(edge, 0))
                .fold((BUCKETS - 1, 0), |all, edge| (all.0.min(edge.0), all.1.max(edge.1))),
        }
    }
}
