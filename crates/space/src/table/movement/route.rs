//! The cheapest path between two points.

use super::price::{Meter, Roads};
use super::router::{ProfileId, Router, Workspace};
use super::walker::Walker;
use crate::table::{Length, Point, Table, distance};

impl Router {
    /// Replaces `out` with a nearly cheapest path from `from` to `to`, and returns its cost. If the
    /// base cannot stand at `to`, or cannot get there, it returns `None` and leaves `out` empty.
    ///
    /// The path keeps the base clear of blocked features and on the table, takes stairs, and goes
    /// round slow ground and tolls where that is cheaper. It bends only beside corners, so it
    /// crosses slow ground in straight lines. It finds a door that is barely wider than the base,
    /// but may miss a gap beside a corner or a circle that is less than about a third wider.
    ///
    /// A base that starts too close to a blocked feature may move any way that takes it no closer.
    /// One that starts inside a blocked area must leave by about the shortest way.
    pub fn route(
        &mut self,
        table: &Table,
        profile: ProfileId,
        from: Point,
        to: Point,
        out: &mut Vec<Point>,
    ) -> Option<Length> {
        out.clear();
        let (walker, workspace) = self.begin(table, profile)?;
        workspace.route(walker, from, to, out).map(Length)
    }

    /// The cost of the path that [`route`](Self::route) would give.
    pub fn cost(
        &mut self,
        table: &Table,
        profile: ProfileId,
        from: Point,
        to: Point,
    ) -> Option<Length> {
        let (walker, workspace) = self.begin(table, profile)?;
        let mut path = std::mem::take(&mut workspace.path);
        let cost = workspace.route(walker, from, to, &mut path);
        workspace.path = path;
        cost.map(Length)
    }

    /// The cost of following a given path exactly, or `None` if the base cannot.
    pub fn path_cost(
        &mut self,
        table: &Table,
        profile: ProfileId,
        path: &[Point],
    ) -> Option<Length> {
        let (walker, workspace) = self.begin(table, profile)?;
        let leaves_table = path.windows(2).any(|leg| walker.leaves_table(leg[0], leg[1]));
        if leaves_table { None } else { price(walker, path, &mut workspace.meter).map(Length) }
    }
}

impl Workspace {
    pub fn route(
        &mut self,
        walker: Walker<'_>,
        from: Point,
        to: Point,
        out: &mut Vec<Point>,
    ) -> Option<i64> {
        out.clear();
        if walker.can_stand(to) { self.route_to_spot(walker, from, to, out) } else { None }
    }

    /// The same, to where the base is known to fit, and with `out` empty.
    pub fn route_to_spot(
        &mut self,
        walker: Walker<'_>,
        from: Point,
        to: Point,
        out: &mut Vec<Point>,
    ) -> Option<i64> {
        let straight = walker.leg(from, to, Roads::Ignored, &mut self.meter).ok();
        let cost = match straight {
            Some(cost) if cost == distance(from, to).0 || from.level != to.level => {
                out.extend([from, to]);
                cost
            }
            _ => self.detour(walker, from, to, straight, out)?,
        };
        out.dedup();
        if walker.profile.has_roads { price(walker, out, &mut self.meter) } else { Some(cost) }
    }

    /// Where a base that may be wedged against something has room, and the cost of getting there.
    pub fn step_clear(&mut self, walker: Walker<'_>, from: Point) -> Option<(Point, i64)> {
        if walker.can_stand(from) {
            return Some((from, 0));
        }
        let clear = walker.eased(from)?;
        Some((clear, walker.leg(from, clear, Roads::Ignored, &mut self.meter).ok()?))
    }

    fn detour(
        &mut self,
        walker: Walker<'_>,
        from: Point,
        to: Point,
        mut straight: Option<i64>,
        out: &mut Vec<Point>,
    ) -> Option<i64> {
        let (start, first_step) = self.step_clear(walker, from).unwrap_or((from, 0));
        if start != from {
            straight = walker.leg(start, to, Roads::Ignored, &mut self.meter).ok();
        }
        let mut search = self.search(walker, to);
        let way = search.cheapest(start, straight)?;
        let bends = way.first.into_iter().flat_map(|first| search.field.chain(first));
        out.extend([from, start]);
        out.extend(bends.map(|number| search.network.waypoints[number].point));
        out.push(to);
        Some(first_step + way.cost)
    }
}

pub(super) fn price(walker: Walker<'_>, path: &[Point], meter: &mut Meter) -> Option<i64> {
    path.windows(2).try_fold(0, |total: i64, leg| {
        Some(total.saturating_add(walker.leg(leg[0], leg[1], Roads::Counted, meter).ok()?))
    })
}
