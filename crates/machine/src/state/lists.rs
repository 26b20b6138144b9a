//! The lists that running code works with.
//!
//! They lie end to end in one array and are dropped newest first, so a list's value is just its
//! start and length, and making one allocates nothing.

use std::ops::Range;

use scn_ir::Fraction;
use serde::{Deserialize, Serialize};

use scn_bytecode::fault::{Fault, runaway};

pub const MAX_ITEMS: usize = 4_000_000;

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lists {
    pub items: Vec<i64>,
    /// The items of lists whose making runs other code, which may make lists of its own.
    pub unfinished: Vec<i64>,
}

clone_in_place!(Lists { items, unfinished });

impl Lists {
    #[inline]
    pub fn handle(start: usize, length: usize) -> i64 {
        (start as i64) << 32 | length as i64
    }

    #[inline]
    pub fn range(list: i64) -> Range<usize> {
        let start = (list as u64 >> 32) as usize;
        start..start + list as u32 as usize
    }

    #[inline]
    pub fn get(&self, list: i64) -> &[i64] {
        self.items.get(Self::range(list)).unwrap_or_default()
    }

    #[inline]
    pub fn first(&self, list: i64) -> Option<i64> {
        let range = Self::range(list);
        self.items.get(range.start).copied().filter(|_| !range.is_empty())
    }

    /// A list that is not empty, without its first item.
    #[inline]
    pub fn rest(list: i64) -> i64 {
        list.wrapping_add(Self::handle(1, 0) - 1)
    }

    #[inline]
    pub fn get_mut(&mut self, list: i64) -> &mut [i64] {
        self.items.get_mut(Self::range(list)).unwrap_or_default()
    }

    /// The list of everything added since there were `start` items.
    #[inline]
    pub fn since(&self, start: usize) -> Result<i64, Fault> {
        if self.items.len() > MAX_ITEMS {
            return Err(too_long());
        }
        Ok(Self::handle(start, self.items.len() - start))
    }

    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = i64>) -> Result<i64, Fault> {
        let start = self.items.len();
        self.items.extend(items);
        self.since(start)
    }

    /// Adds a copy of a list that is kept elsewhere.
    #[inline]
    pub fn copy_of(&mut self, elsewhere: &Self, list: i64) -> Result<i64, Fault> {
        self.add(elsewhere.get(list).iter().copied())
    }

    /// Adds the items of `list` for which `keep` holds, given all the items so far.
    pub fn append(&mut self, list: i64, mut keep: impl FnMut(&Self, i64) -> bool) {
        for index in Self::range(list) {
            let Some(&item) = self.items.get(index) else { return };
            if keep(self, item) {
                self.items.push(item);
            }
        }
    }

    /// Shortens a list in place.
    #[inline]
    pub fn retain(&mut self, list: i64, mut keep: impl FnMut(i64) -> bool) -> i64 {
        let (items, mut kept) = (self.get_mut(list), 0);
        for index in 0..items.len() {
            items[kept] = items[index];
            kept += usize::from(keep(items[index]));
        }
        Self::handle(Self::range(list).start, kept)
    }

    /// Shortens a list in place by another, which has some of its items in the same order.
    pub fn strike_in_order(&mut self, list: i64, mut struck: i64) -> i64 {
        let (Range { start, end }, mut next) = (Self::range(list), self.first(struck));
        if next.is_none() {
            return list;
        }
        let mut kept = start;
        for index in start..end {
            if next == Some(self.items[index]) {
                struck = Self::rest(struck);
                next = self.first(struck);
            } else {
                self.items[kept] = self.items[index];
                kept += 1;
            }
        }
        Self::handle(start, kept - start)
    }

    /// Makes a list of the unfinished items from `mark` on.
    #[inline]
    pub fn finish(&mut self, mark: usize) -> Result<i64, Fault> {
        let start = self.items.len();
        self.items.extend(self.unfinished.get(mark..).unwrap_or_default().iter().copied());
        self.unfinished.truncate(mark);
        self.since(start)
    }

    /// Like [`Lists::finish`], where each item is followed by the key to sort it by.
    pub fn finish_sorted(&mut self, mark: usize, by_fraction: bool) -> Result<i64, Fault> {
        let (start, mark) = (self.items.len(), mark.min(self.unfinished.len()));
        let (pairs, _) = self.unfinished[mark..].as_chunks_mut::<2>();
        if by_fraction {
            pairs.sort_by_key(|[_, key]| Fraction::unpack(*key));
        } else {
            pairs.sort_by_key(|[_, key]| *key);
        }
        self.items.extend(pairs.iter().map(|[item, _]| item));
        self.unfinished.truncate(mark);
        self.since(start)
    }

    pub fn is_overgrown(&self) -> bool {
        self.unfinished.len() > 2 * MAX_ITEMS
    }

    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
        self.unfinished.clear();
    }
}

#[cold]
fn too_long() -> Fault {
    runaway(format!("the lists in use here have grown past {MAX_ITEMS} items"))
}
