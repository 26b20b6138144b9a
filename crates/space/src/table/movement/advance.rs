//! Following a path as far as one move allows.

use super::price::{Meter, Roads};
use super::router::{ProfileId, Router};
use super::walker::{Walker, farthest};
use crate::table::segment::Segment;
use crate::table::vector::FAR;
use crate::table::{INCH, Length, Point, Table, distance, toward};

impl Router {
    /// Replaces `out` with as much of `path` as `allowance` pays for, and returns what that costs,
    /// which is never more than the allowance.
    ///
    /// Like any path, `out` begins with the start. Its legs are cut into equal steps no longer than
    /// `max_step`, which is read as at least 0.01in. A toll or a climb is paid whole or not at all.
    /// If the path is no longer open, as when a door has shut, `out` ends at the obstacle.
    pub fn advance(
        &mut self,
        table: &Table,
        profile: ProfileId,
        path: &[Point],
        Length(allowance): Length,
        Length(max_step): Length,
        out: &mut Vec<Point>,
    ) -> Length {
        out.clear();
        out.extend(path.first());
        let Some((walker, workspace)) = self.begin(table, profile) else { return Length::ZERO };
        let mut spent = 0;
        for leg in path.windows(2) {
            let (from, to, left) = (leg[0], leg[1], allowance.max(0) - spent);
            let (end, cost) = afford(walker, from, to, left, &mut workspace.meter);
            push_steps(from, end, max_step, out);
            spent += cost;
            if end != to {
                break;
            }
        }
        Length(spent)
    }
}

/// Replaces `out` with the whole of `path`, cut into steps as [`Router::advance`] would.
pub fn in_steps(path: &[Point], Length(max_step): Length, out: &mut Vec<Point>) {
    out.clear();
    out.extend(path.first());
    path.windows(2).for_each(|leg| push_steps(leg[0], leg[1], max_step, out));
}

/// How far along one leg an allowance goes, and the cost of that.
fn afford(
    walker: Walker<'_>,
    from: Point,
    to: Point,
    allowance: i64,
    meter: &mut Meter,
) -> (Point, i64) {
    let mut cost_to = |end: Point| {
        let cost = walker.leg(from, end, Roads::Counted, meter).ok()?;
        (cost <= allowance && !walker.leaves_table(from, end)).then_some(cost)
    };
    if from.level != to.level {
        return cost_to(to).map_or((from, 0), |cost| (to, cost));
    }
    // Without a road no move is longer than its allowance, and on open ground it is just that long.
    let is_too_far = !walker.profile.has_roads && distance(from, to).0 > allowance;
    let limit = if is_too_far { toward(from, to, Length(allowance)) } else { to };
    let mut paid = 0;
    let end = farthest(from, limit, |end| cost_to(end).inspect(|&cost| paid = cost).is_some());
    (end, paid)
}

fn push_steps(from: Point, to: Point, max_step: i64, out: &mut Vec<Point>) {
    /// The most by which rounding its ends lengthens a step.
    const ROUNDING: i64 = 3;
    let (leg, max_step) = (Segment::new(from, to), max_step.clamp(INCH / 100, FAR));
    if leg.way().square() > max_step * max_step {
        let steps = leg.way().length() / (max_step - ROUNDING) + 1;
        out.extend(
            (1..steps).map(|step| (leg.start + leg.way().scaled(step, steps)).on(from.level)),
        );
    }
    if to != from {
        out.push(to);
    }
}
