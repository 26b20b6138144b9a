//! The table and what lies on it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::error::MAX_CORNERS;
use super::index::{Index, Nearby, PartSet};
use super::part::Part;
use super::segment::Segment;
use super::vector::Vector;
use super::{Feature, Flaw, LayoutError, Length, MAX_LEVEL, MAX_SIDE, Point, Role, Shape};

/// A table with its terrain. It never changes in play, so games and threads can share one.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) size: Vector,
    pub(super) features: Vec<Feature>,
    pub(super) parts: Vec<Part>,
    /// The parts that can block sight.
    pub(super) upright: PartSet,
    pub(super) decks: PartSet,
    /// Lets a router notice that it has been handed another table.
    pub(super) fingerprint: u64,
    everything: PartSet,
    sizes: Vec<i128>,
    index: Index,
}

impl Table {
    /// A table `width` from west to east and `depth` from north to south.
    ///
    /// Features are known by their index from here on. They may overlap, and overhang the edge.
    pub fn new(
        Length(width): Length,
        Length(depth): Length,
        features: Vec<Feature>,
    ) -> Result<Self, LayoutError> {
        if ![width, depth].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Flaw::TableSize.into());
        }
        let corners = |feature: &Feature| match feature.shape {
            Shape::Circle { .. } => 8,
            _ => feature.shape.corners().len(),
        };
        if features.iter().map(corners).sum::<usize>() > MAX_CORNERS {
            return Err(Flaw::TooIntricate.into());
        }
        let mut parts = Vec::new();
        for (index, feature) in features.iter().enumerate() {
            feature.check().map_err(|flaw| flaw.at(index))?;
            let (low, high) = feature.shape.bounds();
            if high.x < 0 || high.y < 0 || i64::from(low.x) > width || i64::from(low.y) > depth {
                return Err(Flaw::OffTable.at(index));
            }
            parts.extend(Part::all_of(index, feature));
        }
        let size = Vector::new(width, depth);
        let select =
            |test: fn(&Feature) -> bool| PartSet::of(&parts, |part| test(&features[part.feature]));
        Ok(Self {
            size,
            upright: select(|feature| feature.role == Role::Plain && feature.storeys > 0),
            decks: select(|feature| feature.role == Role::Deck),
            everything: select(|_| true),
            fingerprint: FxBuildHasher.hash_one((width, depth, &features)),
            sizes: features.iter().map(|feature| feature.shape.size()).collect(),
            index: Index::new(size, &parts),
            features,
            parts,
        })
    }

    /// The length from west to east.
    #[inline]
    pub fn width(&self) -> Length {
        Length(self.size.x)
    }

    /// The length from north to south.
    #[inline]
    pub fn depth(&self) -> Length {
        Length(self.size.y)
    }

    /// The features, as they were given.
    #[inline]
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Whether `point` is on the table or its edge, whatever its level.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        (0..=self.size.x).contains(&point.x.into()) && (0..=self.size.y).contains(&point.y.into())
    }

    /// Replaces `out` with the areas that contain `point` on its level: the smallest first, and
    /// equal ones by index.
    pub fn features_at(&self, point: Point, out: &mut Vec<usize>) {
        out.clear();
        self.near_point(point, 0).each(&self.everything, point.level_bit(), |part| {
            if part.form.surrounds(point.into()) {
                out.push(part.feature);
            }
        });
        out.sort_unstable_by_key(|&feature| (self.sizes[feature], feature));
    }

    /// Replaces `out` with the features that the straight line from `a` to `b` touches, by index.
    ///
    /// These are the features on the level of either end or one between. An area that an end is in
    /// counts; a line that is touched only by an end does not. It is the same from both ends.
    pub fn features_crossed(&self, a: Point, b: Point, out: &mut Vec<usize>) {
        out.clear();
        let (low, high) = (a.level.min(b.level), a.level.max(b.level).min(MAX_LEVEL));
        let levels = (low..=high).fold(0, |levels, level| levels | 1 << level);
        let line = Segment::new(a, b);
        self.near(line, 0).each(&self.everything, levels, |Part { form, feature, .. }| {
            if form.cuts(line) || form.surrounds(line.start) || form.surrounds(line.end) {
                out.push(*feature);
            }
        });
        out.dedup();
    }

    #[inline(always)]
    pub(super) fn near(&self, segment: Segment, margin: i64) -> Vicinity<'_> {
        Vicinity { parts: &self.parts, nearby: self.index.near(segment, margin) }
    }

    #[inline]
    pub(super) fn near_point(&self, point: Point, margin: i64) -> Vicinity<'_> {
        self.near(Segment::new(point, point), margin)
    }
}

/// The parts that may be near some place. They are visited in the order of their features.
#[derive(Clone, Copy)]
pub(super) struct Vicinity<'a> {
    parts: &'a [Part],
    nearby: Nearby<'a>,
}

impl<'a> Vicinity<'a> {
    /// The first part of `set` that is on one of `levels` and passes `test`.
    #[inline]
    pub fn find(
        self,
        set: &PartSet,
        levels: u8,
        mut test: impl FnMut(&'a Part) -> bool,
    ) -> Option<&'a Part> {
        let found = self.nearby.find(set, |index| {
            let part = &self.parts[index];
            part.levels & levels != 0 && test(part)
        });
        found.map(|index| &self.parts[index])
    }

    #[inline]
    pub fn each(self, set: &PartSet, levels: u8, mut visit: impl FnMut(&'a Part)) {
        self.find(set, levels, |part| {
            visit(part);
            false
        });
    }
}
