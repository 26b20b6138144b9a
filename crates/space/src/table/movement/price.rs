//! Measuring how much of a leg lies in which areas.

use super::profile::{Going, Profile};
use crate::table::Length;
use crate::table::part::Form;
use crate::table::segment::Segment;
use crate::table::terrain::Vicinity;
use crate::table::vector::{floor_root, share};

/// How far a base may be pressed into an obstacle. It absorbs rounding, and is too small to see.
pub(super) const SLACK: i64 = 64;

/// Whether roads count as cheaper than open ground.
///
/// The search ignores them, as it relies on no leg costing less than its length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Roads {
    Ignored,
    Counted,
}

/// Scratch space for measuring legs.
#[derive(Debug, Default)]
pub(super) struct Meter {
    stretches: Vec<Stretch>,
    crossings: Vec<i64>,
}

/// A part of a leg that lies in one area, measured from the leg's start.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    start: i64,
    end: i64,
    percent: i64,
}

impl Meter {
    /// The leg's length, with what slow ground and tolls add to it.
    #[inline]
    pub fn price(
        &mut self,
        profile: &Profile,
        near: Vicinity<'_>,
        leg: Segment,
        level: u8,
        roads: Roads,
    ) -> i64 {
        let leg = leg.undirected();
        let length = leg.way().length();
        let mut tolls = 0;
        self.stretches.clear();
        near.each(&profile.priced, level, |part| {
            match (profile.goings[part.feature], &part.form) {
                (Going::Toll(Length(toll)), &Form::Edge(edge)) => {
                    tolls += toll * i64::from(leg.separates(edge) && edge.separates(leg));
                }
                (Going::Slow(percent), form) if percent > 100 || roads == Roads::Counted => {
                    self.measure(form, leg, length, percent.into());
                }
                _ => {}
            }
        });
        length + tolls + if self.stretches.is_empty() { 0 } else { self.surcharge() }
    }

    /// Whether decks and stairs are under the whole leg.
    pub fn is_floored(
        &mut self,
        profile: &Profile,
        near: Vicinity<'_>,
        leg: Segment,
        level: u8,
    ) -> bool {
        let leg = leg.undirected();
        let length = leg.way().length();
        self.stretches.clear();
        near.each(&profile.floors, level, |part| self.measure(&part.form, leg, length, 100));
        self.stretches.sort_unstable_by_key(|stretch| stretch.start);
        let mut reached = 0;
        for stretch in &self.stretches {
            if stretch.start <= reached + SLACK / 2 {
                reached = reached.max(stretch.end);
            }
        }
        length <= reached + SLACK / 2
    }

    /// Records the stretches of the leg that lie in an area.
    fn measure(&mut self, form: &Form, leg: Segment, length: i64, percent: i64) {
        self.crossings.clear();
        match form {
            Form::Disc { centre, radius } if length > 0 => {
                let across = leg.side(*centre) / length;
                if across.abs() < *radius {
                    let along = leg.way().dot(*centre - leg.start) / length;
                    let half_chord = floor_root(radius * radius - across * across);
                    self.crossings.extend([along - half_chord, along + half_chord]);
                }
            }
            Form::Polygon(edges) => {
                for edge in edges.iter().filter(|&&edge| leg.separates(edge)) {
                    let (before, whole) = (edge.side(leg.start), leg.way().cross(edge.way()));
                    let (before, whole) = (before * whole.signum(), whole.abs());
                    self.crossings.push(share(length, before.clamp(0, whole), whole));
                }
                self.crossings.sort_unstable();
            }
            _ => {}
        }
        for pair in self.crossings.chunks_exact(2) {
            let (start, end) = (pair[0].max(0), pair[1].min(length));
            if start < end {
                self.stretches.push(Stretch { start, end, percent });
            }
        }
    }

    /// What the recorded stretches cost beyond their length, taking the worst where they overlap.
    fn surcharge(&self) -> i64 {
        let (mut at, mut hundredths) = (0, 0);
        loop {
            let (mut worst, mut change) = (None, i64::MAX);
            for stretch in self.stretches.iter().filter(|stretch| stretch.end > at) {
                if stretch.start <= at {
                    worst = worst.max(Some(stretch.percent));
                    change = change.min(stretch.end);
                } else {
                    change = change.min(stretch.start);
                }
            }
            if change == i64::MAX {
                return hundredths / 100;
            }
            hundredths += (change - at) * (worst.unwrap_or(100) - 100);
            at = change;
        }
    }
}
