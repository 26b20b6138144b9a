//! One school's doctrine while it is being learned: which lines it has, and their weights.

use serde::{Deserialize, Serialize};

use crate::probe::Book;

/// All indices are into a [`Book`].
#[derive(Clone, Default)]
pub struct Policy {
    pub aims: Vec<usize>,
    pub proposals: Vec<usize>,
    pub gauges: Vec<usize>,
    /// By topic.
    pub blocks: Vec<Block>,
}

/// The lines of one topic. If there are any, the first is its weight whatever the option.
#[derive(Clone, Default)]
pub struct Block {
    pub slots: Vec<Slot>,
    pub lines: Vec<Line>,
}

/// A term that is worked out for each option.
#[derive(Clone, Copy)]
pub struct Slot {
    pub term: usize,
    /// Is taken from its value, so that a usual option gets nothing from it.
    pub centre: f32,
    /// By about how much its values differ.
    pub scale: f32,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub slot: usize,
    pub condition: Option<Condition>,
    /// What it adds to the natural logarithm of an option's odds, for each 1 of its term.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub gauge: usize,
    pub limit: f32,
    /// Otherwise it is at most the limit.
    pub is_above: bool,
}

impl Condition {
    /// A gauge that could not be read is not a number, and then neither way holds.
    pub fn holds(self, gauges: &[f32]) -> bool {
        if self.is_above {
            gauges[self.gauge] > self.limit
        } else {
            gauges[self.gauge] <= self.limit
        }
    }
}

impl Line {
    pub fn applies(&self, gauges: &[f32]) -> bool {
        self.condition.is_none_or(|condition| condition.holds(gauges))
    }
}

impl Block {
    /// Adds a term, with a line that always applies.
    pub fn add(&mut self, slot: Slot, weight: f32) {
        self.lines.push(Line { slot: self.slots.len(), condition: None, weight });
        self.slots.push(slot);
    }

    /// The line's term goes with it, if no other has it.
    pub fn remove(&mut self, line: usize) {
        let slot = self.lines.remove(line).slot;
        if self.lines.iter().all(|line| line.slot != slot) {
            self.slots.remove(slot);
            self.lines.iter_mut().filter(|line| line.slot > slot).for_each(|line| line.slot -= 1);
        }
    }
}

impl Policy {
    pub fn lines(&self) -> impl Iterator<Item = (&Slot, &Line)> {
        self.blocks
            .iter()
            .flat_map(|block| block.lines.iter().map(|line| (&block.slots[line.slot], line)))
    }

    /// Stops working out what no line needs. While it `is_growing`, gauges are kept for lines to come,
    /// and so are the values proposed for an aim that it has no liking for yet.
    pub fn tidy(&mut self, book: &Book, is_growing: bool) {
        let mut aims = vec![false; book.aims.len()];
        let mut gauges = vec![false; book.gauges.len()];
        let mut wanted = Vec::new();
        for (slot, line) in self.lines() {
            let term = &book.terms[slot.term].it;
            let gauge = line.condition.map(|condition| condition.gauge);
            gauge.into_iter().for_each(|gauge| gauges[gauge] = true);
            term.aim
                .into_iter()
                .chain(gauge.and_then(|it| book.gauges[it].it.aim))
                .for_each(|aim| aims[aim] = true);
            if term.stride.is_some() && (is_growing || line.weight > 0.0) {
                wanted.push((term.topic, term.aim));
            }
        }
        self.aims.retain(|&aim| aims[aim]);
        self.gauges.retain(|&it| {
            gauges[it] || is_growing && book.gauges[it].it.aim.is_none_or(|aim| aims[aim])
        });
        self.proposals.retain(|&id| {
            let proposal = &book.proposals[id].it;
            proposal.aim.is_none()
                || wanted.contains(&(scn_ir::Topic::Action(proposal.action), proposal.aim))
        });
    }
}
