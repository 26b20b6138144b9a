//! One school's doctrine while it is being learned: which lines it has, and their weights.

use scn_ir::Topic;
use serde::{Deserialize, Serialize};

use crate::probe::Book;

/// A line that sways an option by less than this is hardly missed in one game.
const FAINT: f32 = 0.8;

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
    /// It is left out of one game, to save work.
    pub is_resting: bool,
}

impl Slot {
    pub fn new(term: usize, centre: f32, scale: f32) -> Self {
        Self { term, centre, scale, is_resting: false }
    }
}

#[derive(Clone, Copy)]
pub struct Line {
    pub slot: usize,
    pub condition: Option<Condition>,
    /// What it adds to the natural logarithm of an option's odds, for each 1 of its term.
    pub weight: f32,
    /// What its weight is drawn back to. At first that is what it started with.
    pub hunch: f32,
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
    pub fn new(slot: usize, condition: Option<Condition>, weight: f32) -> Self {
        Self { slot, condition, weight, hunch: 0.0 }
    }

    /// Adds to its weight in a way that doubt does not undo.
    pub fn shift(&mut self, change: f32) {
        self.weight += change;
        self.hunch += change;
    }

    pub fn applies(&self, gauges: &[f32]) -> bool {
        self.condition.is_none_or(|condition| condition.holds(gauges))
    }
}

impl Block {
    /// Adds a term, and with a weight a line for it that always applies.
    pub fn add(&mut self, slot: Slot, weight: Option<f32>) {
        self.lines.extend(weight.map(|weight| Line {
            slot: self.slots.len(),
            condition: None,
            weight,
            hunch: weight,
        }));
        self.slots.push(slot);
    }

    /// Whether a slot has no line, and is worked out only to see whether it should.
    pub fn is_idle(&self, slot: usize) -> bool {
        self.lines.iter().all(|line| line.slot != slot)
    }

    /// Stops working out an idle slot.
    pub fn remove_slot(&mut self, slot: usize) {
        self.slots.remove(slot);
        self.lines.iter_mut().filter(|line| line.slot > slot).for_each(|line| line.slot -= 1);
    }
}

impl Policy {
    pub fn lines(&self) -> impl Iterator<Item = (&Slot, &Line)> {
        self.blocks
            .iter()
            .flat_map(|block| block.lines.iter().map(|line| (&block.slots[line.slot], line)))
    }

    /// It is added, with no weight, if it is not there. None if the topic has no such slot.
    pub fn line_for(
        &mut self,
        topic: usize,
        slot: usize,
        condition: Option<Condition>,
    ) -> Option<&mut Line> {
        let Block { slots, lines } = &mut self.blocks[topic];
        slots.get(slot)?;
        let gauge = condition.map(|it| it.gauge).filter(|gauge| !self.gauges.contains(gauge));
        self.gauges.extend(gauge);
        let index = lines.iter().position(|it| it.slot == slot && it.condition == condition);
        let index = index.unwrap_or_else(|| {
            lines.push(Line::new(slot, condition, 0.0));
            lines.len() - 1
        });
        lines.get_mut(index)
    }

    pub fn scale(&mut self, factor: f32) {
        self.blocks.iter_mut().flat_map(|block| &mut block.lines).for_each(|line| {
            (line.weight, line.hunch) = (factor * line.weight, factor * line.hunch)
        });
    }

    /// Takes each weight a share of the way back to where it started.
    pub fn doubt(&mut self, share: f32) {
        for line in self.blocks.iter_mut().flat_map(|block| &mut block.lines) {
            line.weight += share.min(0.1) * (line.hunch - line.weight);
        }
    }

    /// Draws each weight toward where it has lately been. Two sides that keep answering each other would
    /// otherwise circle round the right mix for ever.
    pub fn steady(&mut self, share: f32) {
        for line in self.blocks.iter_mut().flat_map(|block| &mut block.lines) {
            let gap = line.weight - line.hunch;
            line.weight -= share * gap;
            line.hunch += 0.4 * share * gap;
        }
    }

    /// For one game, leaves out the slots of some topics that weigh little or nothing.
    pub fn lighten(&mut self, is_lightened: &[bool]) {
        for (block, _) in self.blocks.iter_mut().zip(is_lightened).filter(|it| *it.1) {
            for (index, slot) in block.slots.iter_mut().enumerate().skip(1) {
                let weighs =
                    |line: &Line| line.slot == index && line.weight.abs() * slot.scale > FAINT;
                slot.is_resting = !block.lines.iter().any(weighs);
            }
        }
    }

    /// Stops working out what no line needs. While it `is_growing`, gauges are kept for lines to come.
    pub fn tidy(&mut self, book: &Book, is_growing: bool) {
        let mut aims = vec![false; book.aims.len()];
        let mut gauges = vec![false; book.gauges.len()];
        for (_, line) in self.lines().filter(|(slot, _)| !slot.is_resting) {
            let gauge = line.condition.map(|condition| condition.gauge);
            gauge.into_iter().for_each(|gauge| gauges[gauge] = true);
            gauge
                .and_then(|it| book.gauges[it].it.aim)
                .into_iter()
                .for_each(|aim| aims[aim] = true);
        }
        for slot in
            self.blocks.iter().flat_map(|block| &block.slots).filter(|slot| !slot.is_resting)
        {
            book.terms[slot.term].it.aim.into_iter().for_each(|aim| aims[aim] = true);
        }
        self.aims.retain(|&aim| aims[aim]);
        self.gauges.retain(|&it| {
            gauges[it] || is_growing && book.gauges[it].it.aim.is_none_or(|aim| aims[aim])
        });
        self.proposals.retain(|&id| book.proposals[id].it.aim.is_none_or(|aim| aims[aim]));
    }

    /// Keeps the values proposed for an aim only where a move toward it is liked.
    pub fn commit(&mut self, book: &Book) {
        let is_drawn = |(slot, line): &(&Slot, &Line)| !slot.is_resting && line.weight > 0.0;
        let terms = self.lines().filter(is_drawn).map(|(slot, _)| &book.terms[slot.term].it);
        let wanted: Vec<_> =
            terms.filter(|term| term.stride.is_some()).map(|term| (term.topic, term.aim)).collect();
        self.proposals.retain(|&id| {
            let proposal = &book.proposals[id].it;
            proposal.aim.is_none()
                || wanted.contains(&(Topic::Action(proposal.action), proposal.aim))
        });
    }
}
