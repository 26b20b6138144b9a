//! Memory that is reused and results that are remembered. None of it can change a game.

use std::ops::Range;

use rustc_hash::FxHashMap;

use scn_bytecode::instr::Gate;

use scn_ir::{KindId, MovementId};
use scn_space::grid::Cell;
use scn_space::search::Search;
use scn_space::table::{Going, Length, Point, Router};

use super::answers::Answers;
use super::passed_units::PassedUnits;
use super::rosters::Rosters;
use super::terrain_states::TerrainStates;
use crate::state::Thread;

/// The most cells of remembered distances before they are all forgotten.
const MAX_REMEMBERED: usize = 4_000_000;
/// Past either of these, no more reaches are remembered.
const MAX_REACHES: usize = 20_000;
const MAX_REACH_STEPS: usize = 500_000;

#[derive(Debug, Default)]
pub struct Caches {
    pub(super) answers: Answers,
    pub(super) grid: GridCaches,
    pub(super) table: TableCaches,
    pub(super) rosters: Rosters,
    pub(super) passed_units: PassedUnits,
    #[expect(clippy::vec_box, reason = "each is lent out often, and a pointer is cheaper to move")]
    pub(super) helpers: Vec<Box<Helper>>,
    /// How many helpers are lent out.
    pub(super) nesting: usize,
}

impl Caches {
    /// Call when the world has been replaced.
    #[inline]
    pub fn forget_world(&mut self) {
        self.answers.forget();
        self.table.edition += 1;
        self.rosters.forget();
        self.passed_units.forget();
        self.grid.begin_game();
    }
}

/// What one question about the map needs while it runs the scenario's rules.
#[derive(Debug, Default)]
pub struct Helper {
    pub thread: Thread,
    pub search: Search,
}

#[derive(Debug, Default)]
pub struct GridCaches {
    /// Each is taken out while a search uses it.
    pub grounds: FxHashMap<GroundKey, Option<Box<Ground>>>,
    pub reaches: Reaches,
    /// Goes up with each new world.
    pub game: u64,
    /// How many cells of distances this game has paid for, and how many earlier games have.
    remembered: usize,
    inherited: usize,
}

impl GridCaches {
    #[inline]
    fn begin_game(&mut self) {
        self.game += 1;
        self.inherited += std::mem::take(&mut self.remembered);
        if self.inherited > MAX_REMEMBERED {
            self.forget();
        }
    }

    /// Counts distances that are kept. When it forgets depends on this game alone.
    pub fn remember(&mut self, cells: usize) {
        self.remembered += cells;
        if self.remembered > MAX_REMEMBERED {
            self.forget();
        }
    }

    #[cold]
    fn forget(&mut self) {
        self.grounds.clear();
        (self.remembered, self.inherited) = (0, 0);
    }
}

/// What searches for a unit's reach found when nothing in play hindered them.
#[derive(Debug, Default)]
pub struct Reaches {
    /// By ground, start and allowance.
    pub known: FxHashMap<(GroundKey, Cell, u32), Reach>,
    /// What those point into. Neither is ever shortened.
    pub cells: Vec<Cell>,
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug)]
pub struct Reach {
    pub cells: Range<usize>,
    /// In the order in which the search met them.
    pub doubts: Range<usize>,
}

/// A step that something in play could hinder.
#[derive(Clone, Copy, Debug)]
pub struct Doubt {
    pub from: Cell,
    pub to: Cell,
    pub gate: Gate,
}

impl Reaches {
    pub fn has_room(&self) -> bool {
        self.known.len() < MAX_REACHES && self.doubts.len() + self.cells.len() < MAX_REACH_STEPS
    }

    pub fn add(&mut self, key: (GroundKey, Cell, u32), cells: &[i64], doubts: &[Doubt]) {
        let (first_cell, first_doubt) = (self.cells.len(), self.doubts.len());
        self.cells.extend(cells.iter().map(|&cell| cell as Cell));
        self.doubts.extend(doubts);
        let (cells, doubts) = (first_cell..self.cells.len(), first_doubt..self.doubts.len());
        self.known.insert(key, Reach { cells, doubts });
    }
}

/// A movement, a map, a kind that stands for all that move like it, and whether the kind is
/// known to the one who is looking.
pub type GroundKey = (MovementId, i64, KindId, bool);

/// The fixed part of a movement rule, for one kind of unit on one map.
#[derive(Debug, Default)]
pub struct Ground {
    /// By cell, then by direction: what the rule's `ground` routine gave, or 0 if not yet asked.
    pub steps: Vec<i32>,
    /// In the same order: what its `gate` routine gave.
    pub gates: Vec<Option<Gate>>,
    /// By goal.
    pub fields: Vec<Option<Box<CostField>>>,
}

#[derive(Debug)]
pub struct CostField {
    /// By cell: the cost of getting to the goal.
    pub costs: Vec<u32>,
    /// By cell: the first step of its way that something in play could bar. Empty if nothing could.
    pub doubts: Vec<Option<[Cell; 2]>>,
    /// What finding them took of the budget, and the last game that was charged for it.
    pub steps: i64,
    pub paid_in: u64,
}

/// What the terrain rules gave, and the paths found.
#[derive(Debug, Default)]
pub struct TableCaches {
    /// Goes up whenever a place may have changed, or who knows about one.
    pub edition: u64,
    pub terrain: TerrainStates,
    /// By map.
    pub routers: Vec<Router>,
    pub goings: Vec<Going>,
    pub features: Vec<usize>,
    pub path: Vec<Point>,
    pub steps: Vec<Point>,
    pub contacts: Vec<(Length, u32)>,
    /// Items to sort, each after its key.
    pub ranked: Vec<(u64, i64)>,
}
