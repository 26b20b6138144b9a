//! Cheapest paths over a grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::grid::{Cell, Grid};

/// The rules of movement, as the search asks about them.
pub trait Steps {
    type Error;

    /// The price of a step, or none if it is never allowed.
    fn cost(&mut self, from: Cell, direction: usize, to: Cell) -> Result<Option<u32>, Self::Error>;

    /// Asked only about a step that would be the cheapest way to `to` so far.
    fn arrival(&mut self, from: Cell, to: Cell) -> Result<Arrival, Self::Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    Blocked,
    Stops,
    GoesOn,
}

/// The result of a search, and the memory that the next one reuses.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Two labels for each cell: arriving free to go on, and arriving at a stop. A dearer way in
    /// may lead further than the cheapest.
    labels: Vec<Label>,
    reached: Vec<Cell>,
    queue: BinaryHeap<Reverse<u64>>,
}

#[derive(Clone, Copy, Debug)]
struct Label {
    cost: u32,
    from: Cell,
}

const UNREACHED: Label = Label { cost: u32::MAX, from: 0 };

impl Search {
    /// Finds the cheapest way to every cell within `allowance`, or at least to `goal`.
    pub fn run<S: Steps>(
        &mut self,
        grid: &Grid,
        start: Cell,
        allowance: u32,
        goal: Option<Cell>,
        steps: &mut S,
    ) -> Result<(), S::Error> {
        for cell in self.reached.drain(..) {
            self.labels[2 * cell as usize..][..2].fill(UNREACHED);
        }
        self.labels.resize(self.labels.len().max(2 * grid.cell_count()), UNREACHED);
        self.queue.clear();
        self.labels[2 * start as usize] = Label { cost: 0, from: start };
        self.reached.push(start);
        self.queue.push(Reverse(start.into()));

        while let Some(Reverse(entry)) = self.queue.pop() {
            let (spent, here) = ((entry >> 32) as u32, entry as Cell);
            if goal.and_then(|goal| self.cost(goal)).is_some_and(|best| best <= spent + 1) {
                break;
            }
            if spent > self.labels[2 * here as usize].cost {
                continue;
            }
            // Which neighbours could gain is hard to predict, so they are found without a branch.
            let around = grid.around(here);
            let could_gain = |next: &Cell| self.labels[2 * *next as usize].cost > spent + 1;
            let mut open = around.iter().rfold(0, |bits, it| bits << 1 | u32::from(could_gain(it)));
            while open != 0 {
                let direction = open.trailing_zeros() as usize % 8;
                open &= open - 1;
                let next = around[direction];
                let slot = 2 * next as usize;
                let Some(price) = steps.cost(here, direction, next)? else { continue };
                let cost = spent.saturating_add(price.max(1));
                if cost > allowance || cost >= self.labels[slot].cost {
                    continue;
                }
                let arrival = steps.arrival(here, next)?;
                let slot = slot + usize::from(arrival == Arrival::Stops);
                if arrival == Arrival::Blocked || cost >= self.labels[slot].cost {
                    continue;
                }
                if self.cost(next).is_none() {
                    self.reached.push(next);
                }
                self.labels[slot] = Label { cost, from: here };
                if arrival == Arrival::GoesOn && cost < allowance {
                    self.queue.push(Reverse(u64::from(cost) << 32 | u64::from(next)));
                }
            }
        }
        Ok(())
    }

    /// The cells reached, without the start.
    pub fn reached(&self) -> &[Cell] {
        self.reached.get(1..).unwrap_or_default()
    }

    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<u32> {
        self.best(cell).map(|label| label.cost)
    }

    #[inline]
    fn best(&self, cell: Cell) -> Option<Label> {
        let both = self.labels.get(2 * cell as usize..2 * cell as usize + 2)?;
        let best = if both[1].cost < both[0].cost { both[1] } else { both[0] };
        (best.cost != UNREACHED.cost).then_some(best)
    }

    /// The cells of the way to `goal`, last first and without the start, each with its cost so far.
    pub fn way_back(&self, goal: Cell) -> impl Iterator<Item = (Cell, u32)> {
        let last = self.best(goal).map(|label| (goal, label));
        std::iter::successors(last, |(_, label)| {
            Some((label.from, self.labels[2 * label.from as usize]))
        })
        .take_while(|(_, label)| label.cost > 0)
        .map(|(cell, label)| (cell, label.cost))
    }
}
