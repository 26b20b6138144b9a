//! A* from the goal outward, which the next figure with the same goal takes up where it stopped.
//!
//! What a [`Field`] holds depends on who asked before, but no answer does. A search settles every
//! waypoint that could be on any cheapest path, and every tie goes to the lowest number.

use super::graph::Graph;
use super::network::Network;
use super::price::Meter;
use super::queue::{Queue, UNREACHED};
use super::walker::{Roads, Walker};
use crate::table::Point;
use crate::table::vector::{Vector, floor_root};

/// What is known so far about the ways to one goal.
#[derive(Debug, Default)]
pub(super) struct Field {
    goal: Point,
    marks: Vec<Mark>,
    /// The waypoints that have, or once had, a bound.
    listed: Vec<u16>,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    /// The cheapest way to the goal found so far.
    cost: i64,
    /// The same, but assuming the best of an untried leg to the goal.
    bound: i64,
    /// The next waypoint on that way, or `None` if it leads straight to the goal.
    next: Option<u16>,
    stage: Stage,
    is_listed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Its leg to the goal has not been tested. Most never are.
    Untried,
    Open,
    /// Its cost is final, and its neighbours know it.
    Settled,
}

impl Field {
    pub fn reset(&mut self, goal: Point, network: &Network, graph: &Graph) {
        let (cost, bound) = (UNREACHED, UNREACHED);
        let blank = Mark { cost, bound, next: None, stage: Stage::Open, is_listed: false };
        self.goal = goal;
        self.marks.clear();
        self.marks.resize(network.waypoints.len(), blank);
        self.listed.clear();
        let flat = Vector::from(goal);
        keep(&graph.members, &mut self.listed, |member| {
            network.waypoints[usize::from(member)].suits(flat, goal.level)
        });
        for &member in &self.listed {
            let bound = (flat - network.waypoints[usize::from(member)].flat()).length();
            self.marks[usize::from(member)] =
                Mark { bound, stage: Stage::Untried, is_listed: true, ..blank };
        }
    }

    /// The waypoints from a settled one to the goal.
    pub fn chain(&self, first: u16) -> impl Iterator<Item = usize> {
        let next = |&waypoint: &u16| self.marks[usize::from(waypoint)].next;
        std::iter::successors(Some(first), next).map(usize::from)
    }
}

/// Replaces `out` with the numbers that pass. It does not branch, since about half of them do.
fn keep(numbers: &[u16], out: &mut Vec<u16>, passes: impl Fn(u16) -> bool) {
    out.resize(numbers.len(), 0);
    let mut count = 0;
    for &number in numbers {
        out[count] = number;
        count += usize::from(passes(number));
    }
    out.truncate(count);
}

/// A way to the goal: its cost and its first waypoint, or `None` if it is one straight leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Way {
    pub cost: i64,
    pub first: Option<u16>,
}

/// Everything that a search for one goal works on.
pub(super) struct Search<'a> {
    pub walker: Walker<'a>,
    pub network: &'a mut Network,
    pub graph: &'a mut Graph,
    pub field: &'a mut Field,
    pub queue: &'a mut Queue,
    pub meter: &'a mut Meter,
    /// Scratch space for waypoints' numbers.
    pub numbers: &'a mut Vec<u16>,
}

impl Search<'_> {
    /// The cheapest way from `start`, given the cost of the straight leg if that is open.
    pub fn cheapest(&mut self, start: Point, straight: Option<i64>) -> Option<Way> {
        let mut best = Way { cost: straight.unwrap_or(UNREACHED), first: None };
        let flat = Vector::from(start);
        self.fill_queue(flat, start.level);
        while let Some((estimate, number)) = self.queue.pop(best.cost) {
            let waypoint = self.network.waypoints[usize::from(number)];
            let onward = at_least(waypoint.flat(), flat);
            let mark = self.field.marks[usize::from(number)];
            if mark.bound + onward != estimate {
                continue;
            }
            if mark.stage == Stage::Untried {
                let cost = self.try_last_leg(number);
                if cost > mark.bound {
                    if cost < UNREACHED {
                        self.queue.push(cost + onward, number);
                    }
                    continue;
                }
            }
            if waypoint.suits(flat, start.level)
                && let Ok(leg) = self.walker.leg(start, waypoint.point, Roads::Ignored, self.meter)
            {
                best = best.min(Way { cost: mark.bound + leg, first: Some(number) });
            }
            if mark.stage != Stage::Settled {
                self.settle(number, flat, best.cost);
            }
        }
        (best.cost < UNREACHED).then_some(best)
    }

    /// Queues the frontier, and the settled waypoints that a first leg could lead to.
    fn fill_queue(&mut self, start: Vector, level: u8) {
        let (marks, waypoints) = (&self.field.marks, &self.network.waypoints);
        keep(&self.field.listed, self.numbers, |number| {
            let (mark, waypoint) = (&marks[usize::from(number)], &waypoints[usize::from(number)]);
            (mark.bound < UNREACHED)
                & ((mark.stage != Stage::Settled) | waypoint.suits(start, level))
        });
        self.queue.refill(self.numbers.iter().map(|&number| {
            let index = usize::from(number);
            (marks[index].bound + at_least(waypoints[index].flat(), start), number)
        }));
    }

    /// Tests a waypoint's leg to the goal, and returns its cost as now known.
    fn try_last_leg(&mut self, number: u16) -> i64 {
        let from = self.network.waypoints[usize::from(number)].point;
        let leg = self.walker.leg(from, self.field.goal, Roads::Ignored, self.meter);
        let mark = &mut self.field.marks[usize::from(number)];
        if let Ok(cost) = leg {
            (mark.cost, mark.next) = (mark.cost, mark.next).min((cost, None));
        }
        (mark.bound, mark.stage) = (mark.cost, Stage::Open);
        mark.cost
    }

    fn settle(&mut self, number: u16, start: Vector, limit: i64) {
        let Field { marks, listed, .. } = self.field;
        marks[usize::from(number)].stage = Stage::Settled;
        let here = marks[usize::from(number)].cost;
        for link in self.graph.links(number, self.network, self.walker, self.meter) {
            let (mark, cost) = (&mut marks[usize::from(link.to)], here + link.cost);
            if (cost, Some(number)) >= (mark.cost, mark.next) {
                continue;
            }
            (mark.cost, mark.next) = (cost, Some(number));
            if cost < mark.bound {
                mark.bound = cost;
                if !std::mem::replace(&mut mark.is_listed, true) {
                    listed.push(link.to);
                }
                let estimate =
                    cost + at_least(self.network.waypoints[usize::from(link.to)].flat(), start);
                if estimate <= limit {
                    self.queue.push(estimate, link.to);
                }
            }
        }
    }
}

/// A distance rounded down. As legs round up, estimates never fall along a path.
fn at_least(a: Vector, b: Vector) -> i64 {
    floor_root((a - b).square())
}
