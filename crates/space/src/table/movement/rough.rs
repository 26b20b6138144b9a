//! Lower bounds on lengths in 16 bits, so that the compiler works out eight at a time.
//!
//! They only put off looking at a waypoint, and never decide anything.

use super::waypoint::Waypoint;
use crate::table::MAX_SIDE;
use crate::table::vector::Vector;

/// A length in units of about 1/28 inch, rounded down.
pub(super) type Rough = i16;

/// Stays the same whatever is added to it.
pub(super) const NEVER: Rough = Rough::MAX;

/// Lists are padded to a multiple of this.
pub(super) const LANES: usize = 16;

const SHIFT: u32 = 15;

/// Capped so that adding a distance on the table cannot make it [`NEVER`].
#[inline]
pub(super) fn rough(length: i64) -> Rough {
    (length.clamp(0, MAX_SIDE) >> SHIFT) as Rough
}

/// The longest length that rounds to this one.
#[inline]
pub(super) fn longest(length: Rough) -> i64 {
    (i64::from(length) << SHIFT) + (1 << SHIFT) - 1
}

/// The positions of all waypoints.
#[derive(Debug, Default)]
pub(super) struct RoughMap {
    xs: Vec<Rough>,
    ys: Vec<Rough>,
}

impl RoughMap {
    pub fn new(waypoints: &[Waypoint]) -> Self {
        let (mut xs, mut ys): (Vec<_>, Vec<_>) = waypoints
            .iter()
            .map(|waypoint| (rough(waypoint.flat().x), rough(waypoint.flat().y)))
            .unzip();
        xs.resize(waypoints.len().next_multiple_of(LANES), 0);
        ys.resize(xs.len(), 0);
        Self { xs, ys }
    }

    /// Replaces `out` with each waypoint's length in `lengths` plus its distance from `point`.
    pub fn add_distances(&self, lengths: &[Rough], point: Vector, out: &mut Vec<Rough>) {
        /// More than all the rounding here can add.
        const ROUNDING: Rough = 4;
        let (east, south) = (rough(point.x), rough(point.y));
        out.clear();
        out.extend(lengths.iter().zip(&self.xs).zip(&self.ys).map(|((length, x), y)| {
            let (across, down) = ((x - east).abs(), (y - south).abs());
            let (major, minor) = (across.max(down), across.min(down));
            // The shadow on a line at 28 degrees, or on an axis: at most 5% short.
            let slanting = major - (major >> 3) + (minor >> 1) - (minor >> 5);
            length.saturating_add((major.max(slanting) - ROUNDING).max(0))
        }));
    }
}

/// Which of the lengths are at most `limit`, one bit each.
#[inline]
pub(super) fn at_most(lengths: &[Rough; LANES], limit: Rough) -> u16 {
    (0..LANES).fold(0, |bits, lane| bits | u16::from(lengths[lane] <= limit) << lane)
}
