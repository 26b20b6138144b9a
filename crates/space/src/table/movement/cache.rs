//! A cache of bounded size that reuses its values' memory.

use std::hash::Hash;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

/// Holds the `CAPACITY` entries that were used most recently, each in a numbered slot.
#[derive(Debug)]
pub(super) struct Cache<K, V, const CAPACITY: usize> {
    slots: FxHashMap<K, usize>,
    entries: Vec<(K, V)>,
    last_used: Vec<u64>,
    clock: u64,
}

impl<K: Copy + Eq + Hash, V: Default, const CAPACITY: usize> Cache<K, V, CAPACITY> {
    /// The slot for `key`. If it is new, `fill` must overwrite the stale value that it is given.
    pub fn slot(&mut self, key: K, fill: impl FnOnce(&mut V)) -> usize {
        let slot = self.slots.get(&key).copied().unwrap_or_else(|| {
            let slot = self.make_room(key);
            fill(&mut self[slot]);
            slot
        });
        self.touch(slot);
        slot
    }

    /// The value for `key`, filled in as by [`slot`](Self::slot).
    pub fn entry(&mut self, key: K, fill: impl FnOnce(&mut V)) -> &mut V {
        let slot = self.slot(key, fill);
        &mut self[slot]
    }

    pub fn has(&self, key: K) -> bool {
        self.slots.contains_key(&key)
    }

    pub fn get(&self, slot: usize) -> Option<&V> {
        self.entries.get(slot).map(|(_, value)| value)
    }

    pub fn touch(&mut self, slot: usize) {
        self.clock += 1;
        self.last_used[slot] = self.clock;
    }

    fn make_room(&mut self, key: K) -> usize {
        let mut slot = self.entries.len();
        if slot < CAPACITY {
            self.entries.push((key, V::default()));
            self.last_used.push(0);
        } else {
            let oldest = self.last_used.iter().enumerate().min_by_key(|&(_, &time)| time);
            slot = oldest.map_or(0, |(slot, _)| slot);
            self.slots.remove(&std::mem::replace(&mut self.entries[slot].0, key));
        }
        self.slots.insert(key, slot);
        slot
    }
}

impl<K, V, const CAPACITY: usize> Default for Cache<K, V, CAPACITY> {
    fn default() -> Self {
        Self { slots: FxHashMap::default(), entries: Vec::new(), last_used: Vec::new(), clock: 0 }
    }
}

impl<K, V, const CAPACITY: usize> Index<usize> for Cache<K, V, CAPACITY> {
    type Output = V;

    fn index(&self, slot: usize) -> &V {
        &self.entries[slot].1
    }
}

impl<K, V, const CAPACITY: usize> IndexMut<usize> for Cache<K, V, CAPACITY> {
    fn index_mut(&mut self, slot: usize) -> &mut V {
        &mut self.entries[slot].1
    }
}
