//! Getting as near as possible to a goal that may be out of reach.

use std::cmp::Reverse;

use super::price::Roads;
use super::profile::Going;
use super::route::price;
use super::router::{ProfileId, Router, Workspace};
use super::walker::Walker;
use crate::table::vector::Vector;
use crate::table::{INCH, Length, Point, Table, distance, toward};

/// How much farther a figure would walk to be faced with one shut door fewer.
const DETOUR_PER_DOOR: i64 = 12 * INCH;

impl Router {
    /// Like [`route`](Self::route), but if the base cannot get to `to`, the path ends short of it.
    ///
    /// 1. If the base does not fit at `to`, the goal becomes a spot beside it where it does.
    /// 2. If only [`Shut`](Going::Shut) features bar the way, the path ends against the first.
    /// 3. Otherwise it ends at about the nearest spot to `to`, seen from above, that can be
    ///    reached. That may be `from`, and the path that one point.
    ///
    /// It returns `None` only for a lapsed profile.
    pub fn approach(
        &mut self,
        table: &Table,
        profile: ProfileId,
        from: Point,
        to: Point,
        out: &mut Vec<Point>,
    ) -> Option<i64> {
        out.clear();
        let (walker, workspace) = self.begin(table, profile)?;
        let standing = if walker.can_stand(to) { Some(to) } else { beside(walker, from, to) };
        if let Some(cost) =
            standing.and_then(|goal| workspace.route_to_spot(walker, from, goal, out))
        {
            return Some(cost);
        }
        let goal = standing.unwrap_or(to);
        if walker.profile.given.contains(&Going::Shut)
            && let Some(cost) = self.route_to_door(table, profile, from, goal, out)
        {
            return Some(cost);
        }
        let (walker, workspace) = self.begin(table, profile)?;
        let nearest = workspace.nearest_reachable(walker, from, to);
        nearest.and_then(|spot| workspace.route(walker, from, spot, out)).or_else(|| {
            out.push(from);
            Some(0)
        })
    }

    /// Plans as if shut features could be passed, and follows that path as far as it really goes.
    fn route_to_door(
        &mut self,
        table: &Table,
        profile: ProfileId,
        from: Point,
        to: Point,
        out: &mut Vec<Point>,
    ) -> Option<i64> {
        let (walker, workspace) = self.begin(table, profile)?;
        let opened = |&going| {
            if going == Going::Shut { Going::Toll(Length(DETOUR_PER_DOOR)) } else { going }
        };
        let (mut goings, radius) = (std::mem::take(&mut workspace.goings), walker.profile.radius);
        goings.clear();
        goings.extend(walker.profile.given.iter().map(opened));
        let hopeful = self.profile(table, &goings, Length(radius));
        let found = self.route(table, hopeful, from, to, out);
        let (walker, Workspace { meter, goings: scratch, .. }) = self.begin(table, profile)?;
        *scratch = goings;
        found?;
        let is_closed = |leg: &[Point]| walker.leg(leg[0], leg[1], Roads::Ignored, meter).is_err();
        if let Some(closed) = out.windows(2).position(is_closed) {
            out[closed + 1] = walker.slide(out[closed], out[closed + 1], meter);
            out.truncate(closed + 2);
            out.dedup();
        }
        price(walker, out, meter)
    }
}

/// A spot close to `to` where the base fits.
fn beside(walker: Walker<'_>, from: Point, to: Point) -> Option<Point> {
    // A goal that is on a wall or a door is taken to be on the figure's own side of it.
    let nudged = toward(to, from, Length(walker.profile.radius / 64));
    walker.eased(nudged)
}

impl Workspace {
    /// The best spot that is nearer to `to` than `from` is, and that the base can get to.
    fn nearest_reachable(&mut self, walker: Walker<'_>, from: Point, to: Point) -> Option<Point> {
        let (start, _) = self.step_clear(walker, from)?;
        let mut spots = std::mem::take(&mut self.spots);
        spots.clear();
        let mut offer = |spot: Point| {
            // A gain too small to see is not worth a walk, and would keep a figure shuffling.
            if distance(spot, to) + Length(walker.profile.radius / 8) < distance(from, to) {
                spots.push((distance(spot, to).0, spot));
            }
        };
        offer(walker.slide(start, to, &mut self.meter));
        offer_faces(walker, to, start.level, &mut offer);
        spots.sort_unstable_by_key(|&entry| Reverse(entry));

        // Legs are the same both ways, so one search outward from the start serves for all spots.
        let goal_is_standable = walker.can_stand(to);
        let mut search = self.search(walker, start);
        let mut nearest = None;
        while nearest.is_none()
            && let Some((_, spot)) = spots.pop()
        {
            let Some(spot) = walker.eased(spot) else { continue };
            let mut is_open = |a, b| walker.leg(a, b, Roads::Ignored, search.meter).is_ok();
            let is_no_nearer =
                distance(spot, to) + Length(walker.profile.radius / 8) >= distance(from, to);
            if is_no_nearer || (goal_is_standable && is_open(spot, to)) {
                continue;
            }
            if is_open(start, spot) || search.cheapest(spot, None).is_some() {
                nearest = Some(spot);
            }
        }
        self.spots = spots;
        nearest
    }
}

/// Offers the spots where a base would rest against each obstacle, as near to `to` as it can.
fn offer_faces(walker: Walker<'_>, to: Point, own_level: u8, offer: &mut impl FnMut(Point)) {
    let levels = [Some(0), (own_level > 0).then_some(own_level)];
    for level in levels.into_iter().flatten() {
        offer(to.on(level));
        let on_level =
            walker.table.parts.iter().filter(|part| part.levels & to.on(level).level_bit() != 0);
        for part in on_level.filter(|part| walker.profile.goings[part.feature] == Going::Blocked) {
            part.form.each_face(to.into(), |spot: Vector, normal: Vector| {
                let offset = normal.resized(walker.profile.radius);
                offer((spot + offset).on(level));
                offer((spot - offset).on(level));
            });
        }
    }
}
