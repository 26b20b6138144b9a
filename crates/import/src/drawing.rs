//! Writes the cells of a grid as a drawing.

use std::collections::BTreeMap;

/// How the cells of a map lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    Squares,
    PointedHexes,
    FlatHexes,
}

impl Tiling {
    /// As it is written after `of`.
    pub fn words(self) -> &'static str {
        match self {
            Self::Squares => "squares",
            Self::PointedHexes => "pointed hexes",
            Self::FlatHexes => "flat hexes",
        }
    }
}

/// Where a cell's symbol stands in the text: a line and a column, counted from anywhere. A stagger is
/// then just where the symbols are, so no cropping can flip it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub line: i32,
    pub column: i32,
}

/// The part of the text that has cells in it.
pub struct Frame {
    tiling: Tiling,
    first: Spot,
    last: Spot,
}

impl Frame {
    /// None if there are no cells.
    pub fn around(tiling: Tiling, spots: impl Iterator<Item = Spot> + Clone) -> Option<Self> {
        let (lines, columns) = (spots.clone().map(|it| it.line), spots.map(|it| it.column));
        Some(Self {
            tiling,
            first: Spot { line: lines.clone().min()?, column: columns.clone().min()? },
            last: Spot { line: lines.max()?, column: columns.max()? },
        })
    }

    /// The column and row that the language gives the cell at a spot, counted from 0.
    pub fn cell(&self, spot: Spot) -> (i32, i32) {
        let (across, down) = (spot.column - self.first.column, spot.line - self.first.line);
        (across / 2, if self.tiling == Tiling::FlatHexes { down / 2 } else { down })
    }

    /// In columns and rows.
    pub fn size(&self) -> (i32, i32) {
        let (column, row) = self.cell(self.last);
        (column + 1, row + 1)
    }

    /// Unless the map is a plain block of cells, every row is closed with a `|`.
    pub fn rows(&self, cells: &BTreeMap<Spot, char>) -> String {
        let (columns, rows) = self.size();
        let is_full = cells.len() == (columns * rows) as usize;
        let width = (self.last.column - self.first.column + 1) as usize;
        let mut lines = vec![vec![' '; width]; (self.last.line - self.first.line + 1) as usize];
        for (spot, &symbol) in cells {
            let line = &mut lines[(spot.line - self.first.line) as usize];
            line[(spot.column - self.first.column) as usize] = symbol;
        }
        let row = |line: Vec<char>| match String::from_iter(line) {
            line if is_full => format!("  | {}\n", line.trim_end()),
            line => format!("  | {line} |\n"),
        };
        lines.into_iter().map(row).collect()
    }
}
