//! Memory that is reused and results that are remembered. None of it can change a game.

use super::board::GridCaches;
use super::selecting::Rosters;
use super::walking::TableCaches;

#[derive(Debug, Default)]
pub struct Caches {
    pub(super) grid: GridCaches,
    pub(super) table: TableCaches,
    pub(super) rosters: Rosters,
}

impl Caches {
    /// Call when the world has been replaced.
    #[inline]
    pub fn forget_world(&mut self) {
        self.table.edition += 1;
        self.rosters.forget();
    }
}
