//! A priority queue for when most entries are never taken.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::table::INCH;

/// More than any path costs.
pub(super) const UNREACHED: i64 = (1 << 47) - 1;

/// Waypoints by estimated cost. Only those below a horizon are kept in order.
///
/// An entry has the estimate in its high bits and the waypoint in its low 16.
#[derive(Debug, Default)]
pub(super) struct Queue {
    near: BinaryHeap<Reverse<i64>>,
    far: Vec<i64>,
    horizon: i64,
    /// How far the horizon moves next. It doubles, so the far entries are scanned only a few times.
    stride: i64,
}

impl Queue {
    pub fn refill(&mut self, entries: impl Iterator<Item = (i64, u16)>) {
        self.near.clear();
        self.far.clear();
        self.far.extend(entries.map(|(estimate, waypoint)| entry(estimate, waypoint)));
        (self.horizon, self.stride) = (0, 2 * INCH);
    }

    #[inline]
    pub fn push(&mut self, estimate: i64, waypoint: u16) {
        let entry = entry(estimate, waypoint);
        if entry <= self.horizon { self.near.push(Reverse(entry)) } else { self.far.push(entry) }
    }

    /// Takes the lowest estimate, unless it is above `limit`.
    #[inline]
    pub fn pop(&mut self, limit: i64) -> Option<(i64, u16)> {
        if self.near.is_empty() && self.horizon < entry(limit, u16::MAX) {
            self.move_horizon(limit);
        }
        let Reverse(entry) = self.near.pop()?;
        (entry >> 16 <= limit).then_some((entry >> 16, entry as u16))
    }

    fn move_horizon(&mut self, limit: i64) {
        let Some(lowest) = self.far.iter().min() else { return };
        self.horizon = entry(limit.min((lowest >> 16) + self.stride), u16::MAX);
        self.stride = (self.stride * 2).min(UNREACHED);
        let mut index = 0;
        while let Some(ahead) = self.far[index..].iter().position(|&entry| entry <= self.horizon) {
            index += ahead;
            self.near.push(Reverse(self.far.swap_remove(index)));
        }
    }
}

fn entry(estimate: i64, waypoint: u16) -> i64 {
    estimate.min(UNREACHED) << 16 | i64::from(waypoint)
}
