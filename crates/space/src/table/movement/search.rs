//! A* from the goal outward, which the next figure with the same goal takes up where it stopped.
//!
//! What a [`Field`] holds depends on who asked before, but no answer does. A search settles every
//! waypoint that could be on any cheapest path, and every tie goes to the lowest number.

use super::graph::Graph;
use super::network::Network;
use super::price::{Meter, Roads};
use super::queue::{Queue, UNREACHED};
use super::rough::{NEVER, Rough, rough};
use super::walker::Walker;
use super::waypoint::Waypoint;
use crate::table::Point;
use crate::table::vector::{Vector, floor_root};

/// Everything that a search for one goal works on.
pub(super) struct Search<'a> {
    pub walker: Walker<'a>,
    pub network: &'a mut Network,
    pub graph: &'a mut Graph,
    pub field: &'a mut Field,
    pub queue: &'a mut Queue,
    pub meter: &'a mut Meter,
}

/// A way to the goal: its cost and its first waypoint, or `None` if it is one straight leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Way {
    pub cost: i64,
    pub first: Option<u16>,
}

impl Search<'_> {
    /// The cheapest way from `start`, given the cost of the straight leg if that is open.
    pub fn cheapest(&mut self, start: Point, straight: Option<i64>) -> Option<Way> {
        let mut best = Way { cost: straight.unwrap_or(UNREACHED), first: None };
        let flat = Vector::from(start);
        self.queue.refill(|out| self.network.map.add_distances(&self.field.bounds, flat, out));
        while let Some((estimate, number)) = self.queue.pop(best.cost, |number| {
            self.field.estimate(number, &self.network.waypoints[usize::from(number)], start)
        }) {
            let waypoint = self.network.waypoints[usize::from(number)];
            let stage = self.field.stages[usize::from(number)];
            if stage == Stage::Untried {
                self.try_last_leg(number, &waypoint);
            }
            let cost = self.field.labels[usize::from(number)].cost();
            let actual = cost + at_least(waypoint.flat(), flat);
            if actual != estimate || cost == UNREACHED {
                // Either the last leg was worse than hoped, or a cheaper entry has been taken.
                if stage == Stage::Untried && cost < UNREACHED {
                    self.queue.push(actual, number);
                }
                continue;
            }
            if waypoint.suits(flat, start.level)
                && let Ok(leg) = self.walker.leg(start, waypoint.point, Roads::Ignored, self.meter)
            {
                best = best.min(Way { cost: cost + leg, first: Some(number) });
            }
            if stage != Stage::Settled {
                self.settle(number, flat);
            }
        }
        (best.cost < UNREACHED).then_some(best)
    }

    fn try_last_leg(&mut self, number: u16, waypoint: &Waypoint) {
        let leg = self.walker.leg(waypoint.point, self.field.goal, Roads::Ignored, self.meter);
        self.field.open(number, leg.ok());
    }

    fn settle(&mut self, number: u16, start: Vector) {
        let Field { labels, stages, bounds, .. } = self.field;
        stages[usize::from(number)] = Stage::Settled;
        let here = labels[usize::from(number)].cost();
        for link in self.graph.links(number, self.network, self.walker, self.meter) {
            let (to, cost) = (usize::from(link.to), here + link.cost);
            // An untried waypoint is queued already, as if it had the best way there could be.
            if (cost < labels[to].cost()) & (stages[to] == Stage::Open) {
                bounds[to] = rough(cost);
                self.queue.push(cost + at_least(self.network.waypoints[to].flat(), start), link.to);
            }
            labels[to] = labels[to].min(Label::new(cost, Some(number)));
        }
    }
}

/// What is known so far about the ways to one goal.
#[derive(Debug, Default)]
pub(super) struct Field {
    goal: Point,
    labels: Vec<Label>,
    stages: Vec<Stage>,
    /// Each waypoint's cost so far, or for an untried one its distance.
    bounds: Vec<Rough>,
}

/// The cheapest [`Way`] from a waypoint that has been found, in one word that sorts as ways do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Label(i64);

impl Label {
    #[inline]
    fn new(cost: i64, first: Option<u16>) -> Self {
        Self(cost.min(UNREACHED) << 16 | first.map_or(0, |first| i64::from(first) + 1))
    }

    #[inline]
    fn cost(self) -> i64 {
        self.0 >> 16
    }

    #[inline]
    fn first(self) -> Option<u16> {
        (self.0 as u16).checked_sub(1)
    }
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
        self.goal = goal;
        self.labels.clear();
        self.labels.resize(network.waypoints.len(), Label::new(UNREACHED, None));
        self.stages.clear();
        self.stages.resize(network.waypoints.len(), Stage::Untried);
        network.map.add_distances(&graph.barred, goal.into(), &mut self.bounds);
    }

    /// The waypoints from a settled one to the goal.
    pub fn chain(&self, first: u16) -> impl Iterator<Item = usize> {
        let next = |&waypoint: &u16| self.labels[usize::from(waypoint)].first();
        std::iter::successors(Some(first), next).map(usize::from)
    }

    /// The least that a path from `start` by this waypoint could cost, if it is worth a visit.
    #[inline]
    fn estimate(&mut self, number: u16, waypoint: &Waypoint, start: Point) -> Option<i64> {
        let (cost, goal) = (self.labels[usize::from(number)].cost(), self.goal);
        let bound = match self.stages[usize::from(number)] {
            Stage::Settled if !waypoint.suits(start.into(), start.level) => return None,
            Stage::Untried if waypoint.suits(goal.into(), goal.level) => {
                (waypoint.flat() - goal.into()).length()
            }
            Stage::Untried => {
                self.open(number, None);
                cost
            }
            _ => cost,
        };
        (bound < UNREACHED).then(|| bound + at_least(waypoint.flat(), start.into()))
    }

    /// Records the cost of a waypoint's leg to the goal, if it has one.
    #[inline]
    fn open(&mut self, number: u16, last_leg: Option<i64>) {
        let label = &mut self.labels[usize::from(number)];
        *label = Label::new(last_leg.unwrap_or(UNREACHED), None).min(*label);
        self.stages[usize::from(number)] = Stage::Open;
        let is_reached = label.cost() < UNREACHED;
        self.bounds[usize::from(number)] = if is_reached { rough(label.cost()) } else { NEVER };
    }
}

/// A distance rounded down. As legs round up, estimates never fall along a path.
#[inline]
fn at_least(a: Vector, b: Vector) -> i64 {
    floor_root((a - b).square())
}
