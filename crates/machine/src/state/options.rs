//! The options of the pending decision. Listing them allocates nothing once a game is under way.

use scn_ir::{ActionId, Program, Topic};
use serde::{Deserialize, Serialize};

use scn_bytecode::fault::Fault;

use super::lists::Lists;

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Options {
    pub entries: Vec<OptionEntry>,
    /// The values of the options that have more than two.
    overflow: Vec<i64>,
    /// The values that are lists.
    pub lists: Lists,
    /// Whether there may be legal orders that are not listed.
    pub is_open: bool,
    /// The interrupt that is on offer, and the values of its event.
    pub interrupt: Option<ActionId>,
    pub occasion: Vec<i64>,
}

clone_in_place!(Options { entries, overflow, lists, is_open, interrupt, occasion });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OptionEntry {
    pub topic: Topic,
    pub count: usize,
    /// Its values or, if there are more than two, where they start in the overflow.
    pub held: [i64; 2],
}

impl OptionEntry {
    /// Its values with padding, unless there are more than two.
    #[inline]
    pub fn pair(&self) -> Option<[i64; 2]> {
        (self.count <= 2).then_some(self.held)
    }
}

impl Options {
    #[inline]
    pub fn clear(&mut self) {
        (self.is_open, self.interrupt) = (false, None);
        self.occasion.clear();
        self.entries.clear();
        self.overflow.clear();
        self.lists.items.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, topic: Topic, values: &[i64]) {
        let held = match *values {
            [] => [0, 0],
            [only] => [only, 0],
            [first, second] => [first, second],
            _ => {
                self.overflow.extend(values);
                [(self.overflow.len() - values.len()) as i64, 0]
            }
        };
        self.entries.push(OptionEntry { topic, count: values.len(), held });
    }

    /// For an option with the first `count` of two values.
    #[inline(always)]
    pub fn push_pair(&mut self, topic: Topic, held: [i64; 2], count: u8) {
        self.entries.push(OptionEntry { topic, count: count.into(), held });
    }

    /// Adds an option for each value.
    #[inline]
    pub fn push_each(&mut self, topic: Topic, values: &[i64]) {
        self.entries.extend(values.iter().map(|&it| OptionEntry {
            topic,
            count: 1,
            held: [it, 0],
        }));
    }

    /// Adds an option, with copies of those of its values that are among `lists`.
    pub fn push_with_lists(
        &mut self,
        topic: Topic,
        values: &[i64],
        lists: &Lists,
        program: &Program,
    ) -> Result<(), Fault> {
        self.push(topic, values);
        let kept = match self.entries.last_mut() {
            Some(entry) if values.len() <= 2 => &mut entry.held[..values.len()],
            _ => {
                let start = self.overflow.len() - values.len();
                &mut self.overflow[start..]
            }
        };
        for (value, ty) in kept.iter_mut().zip(program.argument_types(topic)) {
            if ty.is_list() {
                *value = self.lists.copy_of(lists, *value)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<(Topic, &[i64])> {
        let OptionEntry { topic, count, held } = self.entries.get(index)?;
        let overflow = || self.overflow.get(held[0] as usize..)?.get(..*count);
        Some((*topic, held.get(..*count).or_else(overflow)?))
    }
}
