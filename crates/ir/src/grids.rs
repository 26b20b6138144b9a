//! The regions of a grid, and finding its cells by name.

use scn_space::coordinates::Coordinate;
use scn_space::grid::Grid;
use serde::{Deserialize, Serialize};

use crate::*;

/// Some cells of a map that have a name together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub rule: RuleId,
    /// Several maps may each have a region of one name.
    pub name: PlaceNameId,
    pub title: String,
    /// Indexes of the grid's cells, rising.
    pub cells: Vec<u32>,
}

impl GridLayout {
    /// Its geometry. The cells keep their indexes.
    pub fn grid(&self) -> Grid {
        let positions: Vec<_> = self.cells.iter().map(|cell| (cell.column, cell.row)).collect();
        match &self.links {
            Some(links) => Grid::of_areas(&positions, links),
            None => Grid::new(self.tiling, &positions),
        }
    }

    /// The index of the cell with that name.
    pub fn cell_at(&self, coordinate: Coordinate) -> Option<u32> {
        let position = self.notation.position(coordinate)?;
        self.cells.iter().position(|it| (it.column, it.row) == position).map(|index| index as u32)
    }

    pub fn name_of(&self, cell: Cell) -> String {
        self.notation.name((cell.column.into(), cell.row.into()))
    }
}

impl Map {
    /// None for an open table.
    pub fn grid(&self) -> Option<&GridLayout> {
        match &self.layout {
            Layout::Grid(grid) => Some(grid),
            Layout::Table(_) => None,
        }
    }

    pub fn regions(&self) -> &[Region] {
        self.grid().map_or(&[], |grid| &grid.regions)
    }

    pub fn region(&self, name: PlaceNameId) -> Option<&Region> {
        self.regions().iter().find(|region| region.name == name)
    }
}

impl Program {
    /// What a value of the type `region` stands for on a map.
    pub fn region_valued(&self, map: i64, value: i64) -> Option<&Region> {
        let name = self[self.region_type?].variants.get(value as usize)?;
        self.maps.get(map as usize)?.regions().iter().find(|region| self[region.name] == *name)
    }

    /// The title of a named place or region, on the first map that gives it one; or else its name.
    pub fn place_title(&self, name: PlaceNameId) -> &str {
        let titles = self.maps.iter().filter_map(|map| {
            let entry = map.legend.iter().find(|entry| entry.name == Some(name));
            entry.and_then(|it| it.title.as_ref()).or(map.region(name).map(|it| &it.title))
        });
        titles.chain([&self[name]]).next().map_or("", String::as_str)
    }
}
