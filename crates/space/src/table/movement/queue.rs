//! A priority queue for when most entries are never taken.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rough::{LANES, NEVER, Rough, at_most, longest, rough};
use crate::table::INCH;

/// More than any path costs.
pub(super) const UNREACHED: i64 = (1 << 47) - 1;

/// Waypoints by estimated cost. Beyond a horizon they have only a rough estimate, and no order.
#[derive(Debug, Default)]
pub(super) struct Queue {
    /// The estimate in the high bits and the waypoint in the low 16, which compares fastest.
    heap: BinaryHeap<Reverse<i64>>,
    /// By waypoint: [`NEVER`] unless it waits beyond the horizon.
    waiting: Vec<Rough>,
    /// Every waypoint whose estimate is at most this is in the heap.
    horizon: i64,
    /// How far the horizon moves next. It grows, so that it moves only a few times.
    stride: Rough,
}

impl Queue {
    /// Starts afresh, with the rough estimates that `fill` writes.
    pub fn refill(&mut self, fill: impl FnOnce(&mut Vec<Rough>)) {
        fill(&mut self.waiting);
        self.heap.clear();
        (self.horizon, self.stride) = (-1, rough(3 * INCH));
    }

    #[inline]
    pub fn push(&mut self, estimate: i64, waypoint: u16) {
        let is_due = estimate <= self.horizon;
        self.waiting[usize::from(waypoint)] = if is_due { NEVER } else { rough(estimate) };
        if is_due {
            self.heap.push(entry(estimate, waypoint));
        }
    }

    /// Takes the lowest estimate, unless it is above `limit`. As a waypoint comes over the horizon,
    /// `estimate` gives its exact estimate, or `None` to drop it.
    #[inline]
    pub fn pop(
        &mut self,
        limit: i64,
        mut estimate: impl FnMut(u16) -> Option<i64>,
    ) -> Option<(i64, u16)> {
        let lowest = |heap: &BinaryHeap<_>| {
            heap.peek().map_or(UNREACHED, |Reverse(entry): &Reverse<i64>| entry >> 16)
        };
        while self.horizon < lowest(&self.heap).min(limit) {
            self.move_horizon(limit, &mut estimate);
        }
        let Reverse(entry) = self.heap.pop()?;
        (entry >> 16 <= limit).then_some((entry >> 16, entry as u16))
    }

    fn move_horizon(&mut self, limit: i64, mut estimate: impl FnMut(u16) -> Option<i64>) {
        let nearest = self.waiting.iter().fold(NEVER, |nearest, &length| nearest.min(length));
        let mut horizon = nearest.saturating_add(self.stride).min(NEVER - 1);
        if limit < longest(horizon) && rough(limit) < rough(UNREACHED) {
            horizon = rough(limit);
        }
        self.horizon = if horizon == NEVER - 1 { UNREACHED } else { longest(horizon) };
        self.stride = self.stride.saturating_add(self.stride / 2);
        for (chunk, lengths) in self.waiting.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut due = at_most(lengths, horizon);
            while due != 0 {
                let lane = due.trailing_zeros() as usize;
                let waypoint = (chunk * LANES + lane) as u16;
                lengths[lane] = NEVER;
                if let Some(estimate) = estimate(waypoint).filter(|&estimate| estimate <= limit) {
                    self.heap.push(entry(estimate, waypoint));
                }
                due &= due - 1;
            }
        }
    }
}

#[inline]
fn entry(estimate: i64, waypoint: u16) -> Reverse<i64> {
    Reverse(estimate.min(UNREACHED) << 16 | i64::from(waypoint))
}
