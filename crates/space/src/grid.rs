//! Hex grids, square grids and graphs of areas: neighbours, distance and line of sight.
//!
//! Hexes have a point at the top, and every second row is set half a hex to the east. On squares
//! a diagonal step counts as one.

use petgraph::algo::dijkstra;
use petgraph::graph::UnGraph;

/// A cell's index in its grid.
pub type Cell = u32;

/// Clockwise from north. Hexes have no neighbour due north or south.
pub const DIRECTIONS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

pub const MAX_AREAS: usize = 500;
pub const MAX_LINKS: usize = DIRECTIONS.len();

/// The distance between areas that no links join.
const APART: u32 = 1_000_000;

const NO_CELL: Cell = Cell::MAX;

#[derive(Clone, Debug)]
pub struct Grid {
    hexes: bool,
    columns: i32,
    rows: i32,
    /// Each cell's centre. On hexes x counts half hexes, which keeps all of it whole.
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
    pub fn new(hexes: bool, positions: &[(u8, u8)]) -> Self {
        let columns = positions.iter().map(|&(column, _)| i32::from(column) + 1).max().unwrap_or(0);
        let rows = positions.iter().map(|&(_, row)| i32::from(row) + 1).max().unwrap_or(0);
        let mut grid = Self {
            hexes,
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
            grid.centres.push((if hexes { 2 * column + row % 2 } else { column }, row));
        }
        let across = if hexes { 2 } else { 1 };
        let steps =
            [(0, -1), (1, -1), (across, 0), (1, 1), (0, 1), (-1, 1), (-across, 0), (-1, -1)];
        let around = |&(x, y): &(i32, i32)| {
            steps.map(|(dx, dy)| grid.at_centre(x + dx, y + dy).unwrap_or(NO_CELL))
        };
        grid.neighbours = grid.centres.iter().map(around).collect();
        grid
    }

    /// A graph of areas, of which only the linked are neighbours. The positions serve to draw it,
    /// and directions mean nothing on it. An area's links past [`MAX_LINKS`] are left out.
    pub fn of_areas(positions: &[(u8, u8)], links: &[[Cell; 2]]) -> Self {
        let mut grid = Self::new(false, positions);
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

    pub fn is_hexes(&self) -> bool {
        self.hexes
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
        if !self.hexes {
            return self.at(x, y);
        }
        if (x - y) % 2 == 0 { self.at(x.div_euclid(2), y) } else { None }
    }

    /// Column and row, from 0.
    #[inline]
    pub fn position(&self, cell: Cell) -> (i32, i32) {
        let (x, y) = self.centres[cell as usize];
        (if self.hexes { x / 2 } else { x }, y)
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
        if self.hexes { dy + dx.saturating_sub(dy) / 2 } else { dx.max(dy) }
    }

    /// On hexes and squares, the distance between two cells is the most that one of these differs.
    pub fn axes(&self, cell: Cell) -> [i32; 3] {
        let (x, y) = self.centres[cell as usize];
        if self.hexes { [(x - y) / 2, y, (x + y) / 2] } else { [x, y, 0] }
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
        let (sides, (sx, sy)) = if self.hexes { (HEX, (1, 3)) } else { (SQUARE, (2, 2)) };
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

/// A cell's name: letters for the column, then the row, as in `C4`.
pub fn coordinate(column: i32, row: i32) -> String {
    let letter = |index: i32| char::from(b'A' + (index % 26) as u8);
    match column {
        ..26 => format!("{}{}", letter(column), row + 1),
        _ => format!("{}{}{}", letter(column / 26 - 1), letter(column), row + 1),
    }
}

/// The column and row that a name such as `C4` stands for.
pub fn parse_coordinate(name: &str) -> Option<(u8, u8)> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
    if !(1..=2).contains(&letters.len()) || !digits.starts_with(|c| ('1'..='9').contains(&c)) {
        return None;
    }
    let column = letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter - b'A') + 1);
    Some(((column - 1).try_into().ok()?, digits.parse::<u8>().ok()? - 1))
}
