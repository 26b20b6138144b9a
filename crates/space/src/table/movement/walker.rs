//! Where a base can stand, and which straight legs are open to it.

use super::price::{Meter, Roads, SLACK};
use super::profile::{CLIMB, Going, Profile};
use crate::table::index::PartSet;
use crate::table::part::{Form, Part};
use crate::table::segment::Segment;
use crate::table::terrain::Vicinity;
use crate::table::vector::Vector;
use crate::table::{Length, Point, Role, Table, distance};

/// How exactly the farthest point along a leg is found: about a two-thousandth of an inch.
const PRECISION: i64 = 512;

/// The ground, as a set of levels.
const GROUND: u8 = 1;

/// A table as one kind of figure finds it.
#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub table: &'a Table,
    pub profile: &'a Profile,
}

/// Why a leg is closed.
#[derive(Clone, Copy)]
pub(super) enum Hindrance {
    /// The blocked feature with this index.
    Obstacle(usize),
    /// It leaves the decks, or changes level where it cannot.
    Drop,
}

impl<'a> Walker<'a> {
    pub fn can_stand(self, point: Point) -> bool {
        self.is_borne(point) && self.obstacle_at(point).is_none()
    }

    /// Whether the base is wholly on the table, and above the ground has a floor under its centre.
    #[inline]
    fn is_borne(self, point: Point) -> bool {
        let on_floor = |part: &Part| part.form.is_within(SLACK, point.into());
        self.overhang(point) <= SLACK
            && (point.level == 0 || self.find_floor(point, on_floor).is_some())
    }

    /// The cost of one leg, which is the same both ways. The table's edge is not checked: a leg
    /// between two points where a base can stand never leaves the table.
    pub fn leg(
        self,
        from: Point,
        to: Point,
        roads: Roads,
        meter: &mut Meter,
    ) -> Result<i64, Hindrance> {
        if from.level != to.level {
            return self.climb(from, to).ok_or(Hindrance::Drop);
        }
        let leg = Segment::new(from, to);
        let near = self.table.near(leg, self.profile.radius);
        self.check(near, leg, from.level_bit(), meter)?;
        Ok(meter.price(self.profile, near, leg, from.level_bit(), roads))
    }

    /// The farthest point on the way to `to`, on `from`'s level, that a straight move reaches.
    pub fn slide(self, from: Point, to: Point, meter: &mut Meter) -> Point {
        let near = self.table.near(Segment::new(from, to), self.profile.radius + SLACK);
        farthest(from, to.on(from.level), |end| {
            !self.leaves_table(from, end)
                && self.check(near, Segment::new(from, end), from.level_bit(), meter).is_ok()
        })
    }

    /// A spot close to `point` where the base can stand, found by pushing it out of what it is in.
    pub fn eased(self, mut point: Point) -> Option<Point> {
        /// Enough for a corner of about 45 degrees.
        const PUSHES: usize = 12;
        let (radius, size) = (self.profile.radius, self.table.size);
        for push in 0..PUSHES as i64 {
            let inside = |value: i32, side: i64| i64::from(value).min(side - radius).max(radius);
            point = Vector::new(inside(point.x, size.x), inside(point.y, size.y)).on(point.level);
            let Some(obstacle) = self.obstacle_at(point) else {
                return self.is_borne(point).then_some(point);
            };
            // Pushing ever farther ends the shuttling between the two walls of a sharp corner.
            let (spot, outward) = obstacle.form.exit(point.into());
            point = (spot + outward.resized(radius + radius * (push / 2) / 16)).on(point.level);
        }
        self.can_stand(point).then_some(point)
    }

    /// Whether a blocked feature lies between two centres, not counting an area that `from` is in.
    pub fn is_walled_off(self, from: Point, to: Point) -> bool {
        let line = Segment::new(from, to);
        let between = |part: &Part| part.form.cuts(line) && !part.form.surrounds(line.start);
        self.table.near(line, 0).find(&self.profile.solid, from.level_bit(), between).is_some()
    }

    /// Whether any of `parts` is near enough to a leg that its going could matter.
    pub fn touches(self, from: Point, to: Point, parts: &PartSet) -> bool {
        let (leg, clearance) = (Segment::new(from, to), self.clearance());
        let touches = |Part { form, .. }: &Part| {
            form.is_within(clearance, leg.start) || stops(form, leg, clearance)
        };
        let levels = from.level_bit() | to.level_bit();
        self.table.near(leg, self.profile.radius).find(parts, levels, touches).is_some()
    }

    /// Whether a leg takes the base over the table's edge, or farther over than it was.
    #[inline]
    pub fn leaves_table(self, from: Point, to: Point) -> bool {
        self.overhang(to) > self.overhang(from).max(SLACK)
    }

    /// How far the base sticks out over the table's edge.
    #[inline]
    fn overhang(self, point: Point) -> i64 {
        let (Vector { x, y }, size) = (point.into(), self.table.size);
        self.profile.radius - x.min(y).min(size.x - x).min(size.y - y)
    }

    #[inline]
    fn clearance(self) -> i64 {
        self.profile.radius - SLACK
    }

    fn obstacle_at(self, point: Point) -> Option<&'a Part> {
        let touches = |part: &Part| part.form.is_within(self.clearance(), point.into());
        let near = self.table.near_point(point, self.profile.radius);
        near.find(&self.profile.solid, point.level_bit(), touches)
    }

    fn find_floor(self, point: Point, test: impl FnMut(&'a Part) -> bool) -> Option<&'a Part> {
        self.table.near_point(point, SLACK).find(&self.profile.floors, point.level_bit(), test)
    }

    #[inline]
    fn check(
        self,
        near: Vicinity<'_>,
        leg: Segment,
        level: u8,
        meter: &mut Meter,
    ) -> Result<(), Hindrance> {
        let stops = |part: &Part| stops(&part.form, leg, self.clearance());
        if let Some(part) = near.find(&self.profile.solid, level, stops) {
            return Err(Hindrance::Obstacle(part.feature));
        }
        let supported = level == GROUND || meter.is_floored(self.profile, near, leg, level);
        if supported { Ok(()) } else { Err(Hindrance::Drop) }
    }

    /// The cost of going straight up or down, by the cheapest stairs at that spot.
    fn climb(self, from: Point, to: Point) -> Option<i64> {
        let (foot, top) = if from.level < to.level { (from, to) } else { (to, from) };
        if foot != top.on(0) || !self.can_stand(to) {
            return None;
        }
        let mut cheapest = None;
        self.table.near_point(top, 0).each(&self.profile.floors, top.level_bit(), |part| {
            let is_stairs = self.table.features[part.feature].role == Role::Stairs;
            if is_stairs && part.form.surrounds(top.into()) {
                let toll = match self.profile.goings[part.feature] {
                    Going::Toll(Length(toll)) => toll,
                    _ => 0,
                };
                cheapest = Some(toll.min(cheapest.unwrap_or(toll)));
            }
        });
        Some(cheapest? + CLIMB * i64::from(top.level))
    }
}

/// The farthest point from `from` toward `to` that passes a test which fails from some point on.
pub(super) fn farthest(from: Point, to: Point, mut passes: impl FnMut(Point) -> bool) -> Point {
    if passes(to) {
        return to;
    }
    let (line, length) = (Segment::new(from, to), distance(from, to).0);
    let (mut best, mut reached, mut failed) = (from, 0, length);
    while failed - reached > PRECISION {
        let middle = reached.midpoint(failed);
        let point = (line.start + line.way().scaled(middle, length)).on(from.level);
        if passes(point) {
            (best, reached) = (point, middle);
        } else {
            failed = middle;
        }
    }
    best
}

/// Whether a leg comes within `clearance` of an obstacle. A base that starts closer than that is
/// stopped only if it moves closer still, or deeper in.
#[inline]
fn stops(form: &Form, leg: Segment, clearance: i64) -> bool {
    match form {
        Form::Edge(edge) => edge_stops(*edge, leg, clearance),
        Form::Disc { centre, radius } => {
            leg.passes_within(radius + clearance, *centre) && leg.way().dot(*centre - leg.start) > 0
        }
        Form::Polygon(_) if form.surrounds(leg.start) => {
            // It must take much the shortest way out, or it could cross the whole area.
            let (way, outward) = (leg.way(), form.exit(leg.start).1);
            way.dot(outward) < way.cross(outward).abs()
        }
        Form::Polygon(edges) => edges.iter().any(|&edge| edge_stops(edge, leg, clearance)),
    }
}

#[inline]
fn edge_stops(edge: Segment, leg: Segment, clearance: i64) -> bool {
    let (first, second) = (leg.side(edge.start), leg.side(edge.end));
    // Most edges lie well to one side, which a rough overestimate of the leg's length shows.
    let aside = clearance * leg.way().rough_length();
    if first.min(second) > aside || first.max(second) < -aside {
        return false;
    }
    if leg.crosses(edge) {
        return true;
    }
    if edge.passes_within(clearance, leg.start) {
        return edge.is_approached(leg.start, leg.way());
    }
    leg.passes_within(clearance, edge.start)
        || leg.passes_within(clearance, edge.end)
        || edge.passes_within(clearance, leg.end)
}
