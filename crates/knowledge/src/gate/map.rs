//! The map in use, as one reader knows it.

use scn_bytecode::Board;
use scn_ir::{Layout, Map, Region};
use scn_space::coordinates::Notation;
use scn_space::grid::Tiling;
use scn_space::table::Feature;

use super::art::BackdropView;
use super::state::{Appearance, KnownState};

pub struct KnownMap<'s, 'a> {
    state: &'s KnownState<'a>,
    map: &'a Map,
    board: &'a Board,
}

pub struct KnownPlace<'a> {
    pub id: i64,
    pub name: &'a str,
    pub title: &'a str,
    pub is_named: bool,
    pub terrain: Appearance<'a>,
    pub symbol: &'a str,
    /// The column and row of its cell, or of the two cells that a hexside lies between.
    pub cells: Vec<(i32, i32)>,
    /// Its shape on an open table.
    pub feature: Option<&'a Feature>,
    pub is_opening: bool,
}

impl<'s, 'a> KnownMap<'s, 'a> {
    /// None until a map has been laid out.
    pub fn of(state: &'s KnownState<'a>) -> Option<Self> {
        let board = state.world.board(state.rules).ok()?;
        Some(Self { state, map: &state.rules.program.maps[state.world.map as usize], board })
    }

    pub fn title(&self) -> &'a str {
        &self.map.title
    }

    pub fn tiling(&self) -> Tiling {
        self.board.grid.tiling()
    }

    pub fn notation(&self) -> Notation {
        self.board.notation
    }

    /// Each with its name.
    pub fn regions(&self) -> impl Iterator<Item = (&'a str, &'a Region)> {
        let program = &*self.state.rules.program;
        self.map.regions().iter().map(|region| (program[region.name].as_str(), region))
    }

    /// On a map of areas: the pairs of places that are linked.
    pub fn links(&self) -> Option<&'a [[u32; 2]]> {
        match &self.map.layout {
            Layout::Grid(grid) => grid.links.as_deref(),
            Layout::Table(_) => None,
        }
    }

    pub fn backdrop(&self) -> Option<BackdropView> {
        let scn_ir::Backdrop { picture, part } = self.map.backdrop?;
        Some(BackdropView { picture: (&self.state.rules.program[picture]).into(), part })
    }

    /// The width and depth of an open table.
    pub fn table_size(&self) -> Option<(i64, i64)> {
        self.board.table.as_ref().map(|table| (table.width().0, table.depth().0))
    }

    /// The name of the cell that a unit on a grid stands in.
    pub fn cell_name(&self, at: i64) -> Option<&'a str> {
        self.board.name(at).filter(|_| self.board.table.is_none())
    }

    /// As things stand, so a door that blocks sight is shut.
    pub fn blocks_sight(&self, place: i64) -> bool {
        self.state.ask(self.state.rules.code.entries.sight, [place]) == Some(1)
    }

    pub fn places(&self) -> impl Iterator<Item = KnownPlace<'a>> {
        (0..self.board.place_count()).filter_map(|index| self.place(index))
    }

    fn place(&self, index: usize) -> Option<KnownPlace<'a>> {
        let (board, legend, id) = (self.board, &self.map.legend, index as i64);
        let entry = &legend[board.entries[index] as usize];
        // Two symbols for one terrain may differ in a secret, so the first serves for both.
        let shown =
            legend.iter().find(|it| (it.terrain, it.name) == (entry.terrain, entry.name))?;
        let cells = match index.checked_sub(board.grid.cell_count()) {
            _ if board.table.is_some() => Vec::new(),
            Some(hexside) => board.between[hexside].to_vec(),
            None => vec![index as u32],
        };
        Some(KnownPlace {
            id,
            name: board.name(id).unwrap_or(""),
            title: board.title(id).unwrap_or(""),
            is_named: entry.name.is_some() || entry.title.is_some(),
            terrain: self.state.appearance(entry.terrain.0.into())?,
            symbol: &shown.symbol,
            cells: cells.into_iter().map(|cell| board.grid.position(cell)).collect(),
            feature: board.table.as_ref().and_then(|table| table.features().get(index)),
            is_opening: board.table.is_some() && board.is_opening(index),
        })
    }
}
