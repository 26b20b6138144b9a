//! Ruling out, eight at a time, the spots of a ring where a base would overlap another.
//!
//! The floats here only spare the exact test for spots that would fail it by a wide margin, and
//! never decide anything.

use crate::table::angle::{ONE, TURN, sin_cos};
use crate::table::vector::Vector;
use crate::table::{Crowd, Ignored, Point};

const LANES: usize = 8;
/// The most spots in a ring is six times this.
const MAX_SIXES: usize = 17;
const MAX_GROUPS: usize = (6 * MAX_SIXES).div_ceil(LANES);
/// More than rounding to whole numbers can move a spot.
const ROUNDING: i64 = 8;
/// More than the relative error of any sum of floats here.
const TOLERANCE: f32 = 1e-5;

/// Directions from the middle of a ring to its spots, in the order that they are tried.
#[derive(Clone, Copy)]
pub(super) struct Spokes {
    count: usize,
    /// In half-degrees.
    angles: [i16; MAX_GROUPS * LANES],
    /// The same as vectors of length 1: for each group, how far east and how far south.
    units: [[[f32; LANES]; 2]; MAX_GROUPS],
}

impl Spokes {
    /// So many sixes, evenly spread, clockwise from north.
    pub fn clockwise(sixes: i64) -> &'static Self {
        static ALL: [Spokes; MAX_SIXES] = {
            let mut all = [Spokes::NONE; MAX_SIXES];
            let mut index = 0;
            while index < MAX_SIXES {
                let count = 6 * (index + 1);
                while all[index].count < count {
                    all[index].push(all[index].count as i64 * TURN / count as i64);
                }
                index += 1;
            }
            all
        };
        &ALL[(sixes as usize).clamp(1, MAX_SIXES) - 1]
    }

    /// Five degrees apart, to either side of north by turns. North itself is left out.
    pub fn fanning_out() -> &'static Self {
        const COUNT: i64 = 72;
        static FAN: Spokes = {
            let (mut fan, mut index) = (Spokes::NONE, 2);
            while index <= COUNT {
                fan.push((if index % 2 == 0 { index / 2 } else { -index / 2 }) * TURN / COUNT);
                index += 1;
            }
            fan
        };
        &FAN
    }

    const NONE: Self = Self { count: 0, angles: [0; _], units: [[[0.0; _]; _]; _] };

    const fn push(&mut self, angle: i64) {
        let ((sin, cos), group, lane) = (sin_cos(angle), self.count / LANES, self.count % LANES);
        self.angles[self.count] = angle as i16;
        self.units[group][0][lane] = sin as f32 / ONE as f32;
        self.units[group][1][lane] = -cos as f32 / ONE as f32;
        self.count += 1;
    }
}

/// The bases round the middle of some rings.
#[derive(Debug, Default)]
pub(super) struct Cover {
    bases: Vec<Neighbour>,
    /// For those that reach the ring in hand: the centre, and the least that a spoke's dot product
    /// with it must be for its spot to be covered.
    arcs: Vec<[f32; 3]>,
}

#[derive(Clone, Copy, Debug)]
struct Neighbour {
    centre: [f32; 2],
    /// The square of its distance, less the square of how far the figure must keep from it.
    power: f32,
}

impl Cover {
    /// Takes note of the bases that one of `radius` could overlap within `reach` of `middle`.
    pub fn gather(
        &mut self,
        crowd: &Crowd,
        ignored: impl Ignored,
        middle: Point,
        radius: i64,
        reach: i64,
    ) {
        self.bases.clear();
        crowd.each_neighbour(middle, reach + radius, ignored, |Vector { x, y }, size| {
            let (x, y, apart) = (x as f32, y as f32, (size + radius - ROUNDING) as f32);
            let power = (x * x + y * y) * (1.0 + TOLERANCE) - apart * apart * (1.0 - TOLERANCE);
            self.bases.push(Neighbour { centre: [x, y], power });
        });
    }

    /// Takes `north`, which is at most `length` long, as the way that angles are measured from.
    pub fn face(&mut self, north: Vector, length: i64) {
        let [east, south] = [north.x, north.y].map(|part| part as f32 / length as f32);
        for Neighbour { centre: [x, y], .. } in &mut self.bases {
            (*x, *y) = (east * *y - south * *x, -east * *x - south * *y);
        }
    }

    /// The first answer that `try_spoke` gives to an angle. It is not asked about most of those whose
    /// spots, `ring` from the middle, are covered.
    #[inline]
    pub fn find<T>(
        &mut self,
        spokes: &Spokes,
        ring: i64,
        mut try_spoke: impl FnMut(i64) -> Option<T>,
    ) -> Option<T> {
        let arcs = self.arcs_on(ring as f32);
        for (first, units) in (0..spokes.count).step_by(LANES).zip(&spokes.units) {
            let mut open = uncovered(arcs, units) & ((1 << LANES.min(spokes.count - first)) - 1);
            while open != 0 {
                let angle = spokes.angles[first + open.trailing_zeros() as usize];
                if let Some(answer) = try_spoke(angle.into()) {
                    return Some(answer);
                }
                open &= open - 1;
            }
        }
        None
    }

    fn arcs_on(&mut self, ring: f32) -> &[[f32; 3]] {
        let (square, half_inverse) = (ring * ring * (1.0 + TOLERANCE), 0.5 / ring);
        self.arcs.resize(self.arcs.len().max(self.bases.len()), [0.0; 3]);
        let mut count = 0;
        for &Neighbour { centre: [x, y], power } in &self.bases {
            let least = (square + power) * half_inverse;
            self.arcs[count] = [x, y, least];
            count += usize::from(least * least.abs() < x * x + y * y);
        }
        &self.arcs[..count]
    }
}

/// Which of a group of spokes are in none of the arcs, one bit each.
#[inline(never)]
fn uncovered(arcs: &[[f32; 3]], [east, south]: &[[f32; LANES]; 2]) -> u32 {
    let mut deepest = [0.0; LANES];
    for &[x, y, least] in arcs {
        for lane in 0..LANES {
            let depth = east[lane] * x + south[lane] * y - least;
            deepest[lane] = if deepest[lane] > depth { deepest[lane] } else { depth };
        }
    }
    (0..LANES).fold(0, |bits, lane| bits | u32::from(deepest[lane] <= 0.0) << lane)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::angle::turned;
    use crate::table::{INCH, Length};

    #[test]
    fn only_covered_spots_are_passed_over_and_nearly_all_of_those() {
        let (middle, radius) = (Point::new(20 * INCH, 20 * INCH), INCH / 2);
        let mut crowd = Crowd::new(Length::inches(40), Length::inches(40));
        for id in 1..150 {
            let offset = turned(Vector::new(0, i64::from(id) * INCH / 20), i64::from(id) * 275);
            let size = Length(INCH / 4 + i64::from(id % 3) * INCH / 5);
            crowd.put(id, (offset + middle.into()).on(u8::from(id % 7 == 0)), size);
        }
        let (mut cover, mut free, mut tried) = (Cover::default(), 0, 0);
        for ring in (1..400).map(|step| step * INCH / 47) {
            let north = turned(Vector::new(0, -ring), ring);
            cover.gather(&crowd, 5, middle, radius, ring);
            cover.face(north, ring);
            for spokes in [Spokes::clockwise(ring % 17 + 1), Spokes::fanning_out()] {
                let mut offered = Vec::new();
                cover.find(spokes, ring, |angle| {
                    offered.push(angle);
                    None::<()>
                });
                for &angle in &spokes.angles[..spokes.count] {
                    let spot = (turned(north, angle.into()) + middle.into()).on(0);
                    let is_free = !crowd.overlaps(spot, Length(radius), 5);
                    assert!(!is_free || offered.contains(&angle.into()), "{ring} at {angle}");
                    free += usize::from(is_free);
                }
                tried += offered.len();
            }
        }
        assert!(free > 1000 && tried < free + free / 50, "{tried} tried, {free} free");
    }
}
