//! Hex grids, square grids and graphs of areas: neighbours, distance and line of sight.
//!
//! On squares a diagonal step counts as one. Flat-topped hexes are pointed ones with their columns
//! and rows exchanged, and all the geometry here is worked out on pointed ones.

use petgraph::algo::dijkstra;
use petgraph::graph::UnGraph;
use serde::{Deserialize, Serialize};

/// A cell's index in its grid.
pub type Cell = u32;

/// Clockwise from north. Pointed hexes have no neighbour due north or south, and flat-topped ones
/// none due east or west.
pub const DIRECTIONS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

pub const MAX_AREAS: usize = 500;
pub const MAX_LINKS: usize = DIRECTIONS.len();

/// The distance between areas that no links join.
const APART: u32 = 1_000_000;

const NO_CELL: Cell = Cell::MAX;

/// How the cells of a grid fit together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tiling {
    #[default]
    Squares,
    /// Every second row of pointed hexes is set half a hex to the east, and every second column of
    /// flat-topped ones half a hex to the south. That starts with the first or with the second.
    Hexes { is_flat: bool, shifts_first: bool },
}

impl Tiling {
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Hexes { is_flat: true, .. })
    }

    pub fn shifts_first(self) -> bool {
        matches!(self, Self::Hexes { shifts_first: true, .. })
    }

    /// The centre of the cell at a column and row. On hexes the first number counts half hexes
    /// along a straight line of them, and the second counts those lines, of which the odd are shifted.
    pub fn centre(self, (column, row): (i32, i32)) -> (i32, i32) {
        let Self::Hexes { is_flat, shifts_first } = self else { return (column, row) };
        let (along, line) = if is_flat { (row, column) } else { (column, row) };
        let line = line + i32::from(shifts_first);
        (2 * along + line.rem_euclid(2), line)
    }

    /// The column and row of the cell with this centre.
    #[inline]
    fn position(self, (x, y): (i32, i32)) -> (i32, i32) {
        let Self::Hexes { is_flat, shifts_first } = self else { return (x, y) };
        let (along, line) = (x.div_euclid(2), y - i32::from(shifts_first));
        if is_flat { (line, along) } else { (along, line) }
    }

    /// From a centre to the next in each direction. On hexes, two of these lead to no centre.
    fn steps(self) -> [(i32, i32); 8] {
        let step = |(east, south): (i32, i32)| {
            let (x, y) = if self.is_flat() { (south, east) } else { (east, south) };
            (if y == 0 && self != Self::Squares { 2 * x } else { x }, y)
        };
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)].map(step)
    }
}

#[derive(Clone, Debug)]
pub struct Grid {
    tiling: Tiling,
    columns: i32,
    rows: i32,
    /// By cell. See [`Tiling::centre`].
    centres: Vec<(i32, i32)>,
    by_position: Vec<Cell>,
    neighbours: Vec<[Cell; 8]>,
    /// On a graph of areas: the distance from each to each. Otherwise empty.
    hops: Vec<u32>,
}

/// What a line of sight passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Cell(Cell),
    Between(Cell, Cell),
}

impl Grid {
    /// A grid with a cell at each `(column, row)`, numbered in that order. It may have holes.
    pub fn new(tiling: Tiling, positions: &[(u8, u8)]) -> Self {
        let columns = positions.iter().map(|&(column, _)| i32::from(column) + 1).max().unwrap_or(0);
        let rows = positions.iter().map(|&(_, row)| i32::from(row) + 1).max().unwrap_or(0);
        let mut grid = Self {
            tiling,
            columns,
            rows,
            centres: Vec::new(),
            by_position: vec![NO_CELL; (columns * rows) as usize],
            neighbours: Vec::new(),
            hops: Vec::new(),
        };
        for (cell, &(column, row)) in positions.iter().enumerate() {
            let (column, row) = (i32::from(column), i32::from(row));
            grid.by_position[(row * columns + column) as usize] = cell as Cell;
            grid.centres.push(tiling.centre((column, row)));
        }
        let steps = tiling.steps();
        let around = |&(x, y): &(i32, i32)| {
            steps.map(|(dx, dy)| grid.at_centre(x + dx, y + dy).unwrap_or(NO_CELL))
        };
        grid.neighbours = grid.centres.iter().map(around).collect();
        grid
    }

    /// A graph of areas, of which only the linked are neighbours. The positions serve to draw it,
    /// and directions mean nothing on it. An area's links past [`MAX_LINKS`] are left out.
    pub fn of_areas(positions: &[(u8, u8)], links: &[[Cell; 2]]) -> Self {
        let mut grid = Self::new(Tiling::Squares, positions);
        grid.neighbours.fill([NO_CELL; 8]);
        let mut graph = UnGraph::<(), ()>::default();
        let nodes: Vec<_> = positions.iter().map(|_| graph.add_node(())).collect();
        for &[a, b] in links {
            let free = |cell: Cell| {
                grid.neighbours.get(cell as usize)?.iter().position(|next| !exists(next))
            };
            if let (Some(at_a), Some(at_b)) = (free(a), free(b)) {
                (grid.neighbours[a as usize][at_a], grid.neighbours[b as usize][at_b]) = (b, a);
                graph.add_edge(nodes[a as usize], nodes[b as usize], ());
            }
        }
        for &from in &nodes {
            let reached = dijkstra(&graph, from, None, |_| 1);
            grid.hops.extend(nodes.iter().map(|to| reached.get(to).copied().unwrap_or(APART)));
        }
        grid
    }

    #[inline]
    pub fn is_areas(&self) -> bool {
        !self.hops.is_empty()
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    #[inline]
    pub fn is_hexes(&self) -> bool {
        self.tiling != Tiling::Squares
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        self.centres.len()
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        (self.columns as usize, self.rows as usize)
    }

    pub fn at(&self, column: i32, row: i32) -> Option<Cell> {
        let inside = (0..self.columns).contains(&column) && (0..self.rows).contains(&row);
        inside.then(|| self.by_position[(row * self.columns + column) as usize]).filter(exists)
    }

    fn at_centre(&self, x: i32, y: i32) -> Option<Cell> {
        let (column, row) = self.tiling.position((x, y));
        self.at(column, row).filter(|_| !self.is_hexes() || (x - y) % 2 == 0)
    }

    /// Column and row, from 0.
    #[inline]
    pub fn position(&self, cell: Cell) -> (i32, i32) {
        self.tiling.position(self.centres[cell as usize])
    }

    #[inline]
    pub fn neighbour(&self, cell: Cell, direction: usize) -> Option<Cell> {
        self.neighbours.get(cell as usize)?.get(direction).copied().filter(exists)
    }

    /// Each neighbour, with the direction to it.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (usize, Cell)> + use<> {
        self.neighbours[cell as usize].into_iter().enumerate().filter(|(_, next)| exists(next))
    }

    /// The neighbour in each direction, or the cell itself where it has none.
    #[inline]
    pub(crate) fn around(&self, cell: Cell) -> [Cell; 8] {
        self.neighbours[cell as usize].map(|next| if exists(&next) { next } else { cell })
    }

    #[inline]
    pub fn direction(&self, from: Cell, to: Cell) -> Option<usize> {
        // Which one it is would be hard to predict, so all are compared.
        let around = self.neighbours.get(from as usize).filter(|_| exists(&to))?;
        let matches = around.iter().rfold(0_u32, |bits, &next| bits << 1 | u32::from(next == to));
        (matches != 0).then(|| matches.trailing_zeros() as usize)
    }

    /// The number of steps between two cells, as if the grid had no holes.
    #[inline]
    pub fn distance(&self, a: Cell, b: Cell) -> u32 {
        if self.is_areas() {
            return self.hops[a as usize * self.cell_count() + b as usize];
        }
        let ((ax, ay), (bx, by)) = (self.centres[a as usize], self.centres[b as usize]);
        let (dx, dy) = (ax.abs_diff(bx), ay.abs_diff(by));
        if self.is_hexes() { dy + dx.saturating_sub(dy) / 2 } else { dx.max(dy) }
    }

    /// On hexes and squares, the distance between two cells is the most that one of these differs.
    pub fn axes(&self, cell: Cell) -> [i32; 3] {
        let (x, y) = self.centres[cell as usize];
        if self.is_hexes() { [(x - y) / 2, y, (x + y) / 2] } else { [x, y, 0] }
    }

    /// The cells of the outermost row or column on a side; for a diagonal, the corner.
    pub fn edge(&self, direction: usize) -> impl Iterator<Item = Cell> {
        (0..self.cell_count() as Cell).filter(move |&cell| {
            let (column, row) = self.position(cell);
            let sides = [row == 0, column == self.columns - 1, row == self.rows - 1, column == 0];
            sides[direction / 2 % 4] && sides[direction.div_ceil(2) % 4]
        })
    }

    /// Whether a line from centre to centre is free of obstacles. The two end cells never block.
    ///
    /// A line that runs along a hexside or through a corner is tried a hair to each side, and is
    /// clear if either try is. So the answer is the same from both ends. An area sees only along
    /// its links.
    pub fn sees<E>(
        &self,
        a: Cell,
        b: Cell,
        mut blocks: impl FnMut(Obstacle) -> Result<bool, E>,
    ) -> Result<bool, E> {
        if self.is_areas() {
            return Ok(a == b || (self.distance(a, b) == 1 && !blocks(Obstacle::Between(a, b))?));
        }
        let (from, to) = (self.centres[a.min(b) as usize], self.centres[a.max(b) as usize]);
        'tries: for lean in [1, -1] {
            let mut here = from;
            while here != to {
                let next = self.step_along(here, from, to, lean);
                let (left, entered) =
                    (self.at_centre(here.0, here.1), self.at_centre(next.0, next.1));
                if let (Some(left), Some(entered)) = (left, entered)
                    && blocks(Obstacle::Between(left, entered))?
                {
                    continue 'tries;
                }
                if let Some(entered) = entered.filter(|_| next != to)
                    && blocks(Obstacle::Cell(entered))?
                {
                    continue 'tries;
                }
                here = next;
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The centre of the next cell that the line enters after the one at `here`.
    fn step_along(
        &self,
        here: (i32, i32),
        from: (i32, i32),
        to: (i32, i32),
        lean: i32,
    ) -> (i32, i32) {
        // Each side, clockwise: its first corner, and the step across it. Corners count in half
        // squares, or on hexes in half hexes across and thirds of a row down.
        type Side = ((i32, i32), (i32, i32));
        const HEX: &[Side] = &[
            ((0, -2), (1, -1)),
            ((1, -1), (2, 0)),
            ((1, 1), (1, 1)),
            ((0, 2), (-1, 1)),
            ((-1, 1), (-2, 0)),
            ((-1, -1), (-1, -1)),
        ];
        const SQUARE: &[Side] =
            &[((-1, -1), (0, -1)), ((1, -1), (1, 0)), ((1, 1), (0, 1)), ((-1, 1), (-1, 0))];
        let (sides, (sx, sy)) = if self.is_hexes() { (HEX, (1, 3)) } else { (SQUARE, (2, 2)) };
        let (dx, dy) = ((to.0 - from.0) * sx, (to.1 - from.1) * sy);
        let is_right = |(cx, cy): (i32, i32)| {
            let (x, y) = ((here.0 - from.0) * sx + cx, (here.1 - from.1) * sy + cy);
            2 * (dx * y - dy * x) + lean > 0
        };
        // The line leaves by the side whose first corner is on its left and second on its right.
        let exit = (0..sides.len())
            .find(|&i| !is_right(sides[i].0) && is_right(sides[(i + 1) % sides.len()].0));
        exit.map_or(to, |i| (here.0 + sides[i].1.0, here.1 + sides[i].1.1))
    }
}

#[inline]
fn exists(cell: &Cell) -> bool {
    *cell != NO_CELL
}
