//! A throw of several dice, part of the way through. Play throws one die at a time.

use scn_ir::{MAX_EXPLOSIONS, Pool};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Throw {
    pub count: usize,
    /// As [`Pool::targets`] reads it.
    pub threshold: i64,
    /// Every face that has come up, for the log.
    pub faces: Vec<i64>,
    /// What each finished die is worth.
    values: Vec<i64>,
    /// What the die in hand is worth so far.
    current: i64,
    explosions: u32,
    rerolled: bool,
}

clone_in_place!(Throw { count, threshold, faces, values, current, explosions, rerolled });

impl Throw {
    #[inline]
    pub fn begin(&mut self, count: usize, threshold: i64) {
        (self.count, self.threshold) = (count, threshold);
        self.faces.clear();
        self.values.clear();
    }

    #[inline]
    pub fn add(&mut self, pool: &Pool, face: i64) {
        self.faces.push(face);
        let (reroll, threshold) = pool.targets(self.threshold);
        if reroll.is_some_and(|reroll| reroll.applies(face) && !(reroll.once && self.rerolled)) {
            self.rerolled = true;
            return;
        }
        self.rerolled = false;
        self.current += pool.worth(face, threshold);
        if pool.explodes && self.explosions < MAX_EXPLOSIONS && face == pool.die.highest() {
            self.explosions += 1;
            return;
        }
        self.explosions = 0;
        self.values.push(std::mem::take(&mut self.current));
    }

    /// The result, once no more dice are needed.
    #[inline]
    pub fn total(&mut self, pool: &Pool) -> Option<i64> {
        if self.values.len() < self.count {
            return None;
        }
        let Some(keep) = pool.keep else { return Some(self.values.iter().sum()) };
        self.values.sort_unstable();
        Some(match keep.of(self.count) {
            (kept, true) => self.values.iter().rev().take(kept).sum(),
            (kept, false) => self.values.iter().take(kept).sum(),
        })
    }
}
