//! Which searches are kept, to be taken up again.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::cache::Cache;
use super::search::Field;
use crate::table::Point;

/// A profile's serial number, and a goal.
type Key = (u64, Point);

/// How many goals are remembered as having been asked for once.
const NOTED: usize = 2048;

/// Most goals are asked for once, or by one group. Those share one field, which stays in the
/// processor's cache and pushes no other out. A goal that comes up again gets its own.
#[derive(Debug, Default)]
pub(super) struct Fields {
    kept: Cache<Key, Field, 256>,
    shared: Field,
    shared_by: Option<Key>,
    /// The hashes of recent keys, each at an index that it decides.
    noted: Vec<u64>,
}

impl Fields {
    /// The field for a key. If it is new, `reset` must overwrite the stale one that it is given.
    pub fn entry(&mut self, key: Key, reset: impl FnOnce(&mut Field)) -> &mut Field {
        if self.shared_by == Some(key) {
            return &mut self.shared;
        }
        let hash = FxBuildHasher.hash_one(key);
        self.noted.resize(NOTED, 0);
        if self.kept.has(key)
            || std::mem::replace(&mut self.noted[hash as usize % NOTED], hash) == hash
        {
            return self.kept.entry(key, reset);
        }
        self.shared_by = Some(key);
        reset(&mut self.shared);
        &mut self.shared
    }
}
