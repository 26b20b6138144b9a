//! Grids, against plain references that are too slow for play.

#![allow(clippy::unwrap_used)]

use std::convert::Infallible;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scn_space::coordinates::{Coordinate, Notation};
use scn_space::grid::{Cell, Grid, Obstacle, Tiling};
use scn_space::search::{Arrival, Search, Steps};

const SPAN: u8 = 7;
const CELLS: usize = SPAN as usize * SPAN as usize;

const HEXES: [Tiling; 4] = [
    Tiling::Hexes { is_flat: false, shifts_first: false },
    Tiling::Hexes { is_flat: false, shifts_first: true },
    Tiling::Hexes { is_flat: true, shifts_first: false },
    Tiling::Hexes { is_flat: true, shifts_first: true },
];

fn any_tiling() -> impl Strategy<Value = Tiling> {
    prop_oneof![Just(Tiling::Squares), proptest::sample::select(&HEXES[..])]
}

fn grid(tiling: Tiling, has_cell: impl Fn(usize) -> bool) -> Grid {
    let positions = (0..CELLS).filter(|&index| has_cell(index));
    Grid::new(tiling, &positions.map(|at| (at as u8 % SPAN, at as u8 / SPAN)).collect::<Vec<_>>())
}

fn cells(grid: &Grid) -> std::ops::Range<Cell> {
    0..grid.cell_count() as Cell
}

fn pairs(grid: &Grid) -> impl Iterator<Item = (Cell, Cell)> {
    cells(grid).flat_map(|a| cells(grid).map(move |b| (a, b)))
}

fn sees(grid: &Grid, a: Cell, b: Cell, blocks: impl Fn(Obstacle) -> bool) -> bool {
    grid.sees::<Infallible>(a, b, |obstacle| Ok(blocks(obstacle))).unwrap()
}

/// By the cell entered: its price, and what happens there.
struct Ground(Vec<(Option<u32>, Arrival)>);

impl Steps for Ground {
    type Error = Infallible;

    fn cost(&mut self, _: Cell, direction: usize, to: Cell) -> Result<Option<u32>, Infallible> {
        Ok(self.0[to as usize].0.map(|price| price + direction as u32 % 2))
    }

    /// Whether a cell stops a move depends on the way in, so a dearer way may lead further.
    fn arrival(&mut self, from: Cell, to: Cell) -> Result<Arrival, Infallible> {
        Ok(match self.0[to as usize].1 {
            Arrival::Stops if from.is_multiple_of(3) => Arrival::GoesOn,
            arrival => arrival,
        })
    }
}

/// The cheapest cost of each cell, by relaxing every step as often as there are cells.
fn reference(grid: &Grid, start: Cell, ground: &mut Ground) -> Vec<Option<u32>> {
    let mut free = vec![None; grid.cell_count()];
    free[start as usize] = Some(0);
    let mut best = free.clone();
    let lower = |slot: &mut Option<u32>, cost: u32| *slot = Some(slot.unwrap_or(cost).min(cost));
    for (_, from) in pairs(grid) {
        for (direction, to) in grid.neighbours(from) {
            let price = ground.cost(from, direction, to).unwrap();
            let Some((spent, price)) = free[from as usize].zip(price) else { continue };
            let arrival = ground.arrival(from, to).unwrap();
            if arrival != Arrival::Blocked {
                lower(&mut best[to as usize], spent + price.max(1));
            }
            if arrival == Arrival::GoesOn {
                lower(&mut free[to as usize], spent + price.max(1));
            }
        }
    }
    best
}

/// The cells under points spaced closely along the line, moved a little to one side.
fn cells_on_line(grid: &Grid, a: Cell, b: Cell, lean: f64) -> Vec<Cell> {
    let centre = |cell| {
        let (column, row) = grid.position(cell);
        let (x, y) = (f64::from(column), f64::from(row));
        let Tiling::Hexes { is_flat, shifts_first } = grid.tiling() else { return (x, y) };
        let shift = |line: f64| (line + f64::from(u8::from(shifts_first))) % 2.0 / 2.0;
        let spacing = 0.75_f64.sqrt();
        if is_flat { (x * spacing, y + shift(x)) } else { (x + shift(y), y * spacing) }
    };
    let ((ax, ay), (bx, by)) = (centre(a), centre(b));
    let (dx, dy) = (bx - ax, by - ay);
    let shift = lean * 0.01 / dx.hypot(dy);
    let under = |step: u32| {
        let t = f64::from(step) / 1500.0;
        let (x, y) = (ax + t * dx - shift * dy, ay + t * dy + shift * dx);
        let away = |&cell: &Cell| (centre(cell).0 - x).powi(2) + (centre(cell).1 - y).powi(2);
        cells(grid).min_by(|p, q| away(p).total_cmp(&away(q))).unwrap()
    };
    let mut line: Vec<Cell> =
        (0..=1500).map(under).filter(|&cell| cell != a && cell != b).collect();
    line.dedup();
    line
}

#[test]
fn distance_is_the_fewest_steps_and_neighbours_are_mutual() {
    for tiling in [Tiling::Squares].into_iter().chain(HEXES) {
        let (grid, hexes) = (grid(tiling, |_| true), tiling != Tiling::Squares);
        assert_eq!(grid.neighbours(grid.at(3, 3).unwrap()).count(), if hexes { 6 } else { 8 });
        for (a, b) in pairs(&grid) {
            let nearest = grid.neighbours(a).map(|(_, next)| grid.distance(next, b)).min().unwrap();
            assert_eq!(grid.distance(a, b), if a == b { 0 } else { nearest + 1 });
            assert_eq!(grid.direction(a, b).map(|way| (way + 4) % 8), grid.direction(b, a));
        }
    }
}

#[test]
fn a_line_along_a_hexside_or_through_a_corner_is_blocked_only_by_both_cells() {
    for (tiling, [a, b, left, right]) in [
        (HEXES[0], ["B1", "B3", "A2", "B2"]),
        (HEXES[3], ["A2", "C2", "B2", "B3"]),
        (Tiling::Squares, ["A1", "B2", "B1", "A2"]),
    ] {
        let grid = grid(tiling, |_| true);
        let [a, b, left, right] = [a, b, left, right].map(|name| {
            let (column, row) =
                Notation::Letters.position(Coordinate::parse(name).unwrap()).unwrap();
            grid.at(column.into(), row.into()).unwrap()
        });
        for (walls, is_clear) in
            [([left, left], true), ([right, right], true), ([left, right], false)]
        {
            let blocks = |obstacle| walls.map(Obstacle::Cell).contains(&obstacle);
            assert_eq!([sees(&grid, a, b, blocks), sees(&grid, b, a, blocks)], [is_clear; 2]);
        }
    }
}

#[test]
fn each_way_leads_to_the_hex_that_is_drawn_there() {
    let expected = [
        ["", "C2", "D3", "C4", "", "B4", "B3", "B2"],
        ["", "D2", "D3", "D4", "", "C4", "B3", "C2"],
        ["C2", "D2", "", "D3", "C4", "B3", "", "B2"],
        ["C2", "D3", "", "D4", "C4", "B4", "", "B3"],
    ];
    for (tiling, expected) in HEXES.into_iter().zip(expected) {
        let grid = grid(tiling, |_| true);
        let next = |way| grid.neighbour(grid.at(2, 2)?, way);
        let name = |way| next(way).map(|cell| Notation::Letters.name(grid.position(cell)));
        let names: Vec<String> = (0..8).map(|way| name(way).unwrap_or_default()).collect();
        assert_eq!(names, expected, "{tiling:?}");
    }
}

fn some_cells(share: f64) -> impl Strategy<Value = Vec<bool>> {
    prop::collection::vec(prop::bool::weighted(share), CELLS)
}

fn ground() -> impl Strategy<Value = Vec<(Option<u32>, Arrival)>> {
    let arrival = prop_oneof![5 => Just(Arrival::GoesOn), 2 => Just(Arrival::Stops), 1 => Just(Arrival::Blocked)];
    prop::collection::vec((prop::option::weighted(0.9, 0..4_u32), arrival), CELLS)
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn sight_is_the_same_from_both_ends(
        tiling in any_tiling(), present in some_cells(0.9), walls in some_cells(0.2),
    ) {
        let grid = grid(tiling, |index| present[index]);
        let blocks = |obstacle| match obstacle {
            Obstacle::Cell(cell) => walls[cell as usize],
            Obstacle::Between(a, b) => walls[(a * b + a + b) as usize % CELLS],
        };
        for (a, b) in pairs(&grid) {
            prop_assert_eq!(sees(&grid, a, b, blocks), sees(&grid, b, a, blocks));
        }
    }

    #[test]
    fn sight_follows_a_ruler(tiling in any_tiling(), a in 0..CELLS as Cell, b in 0..CELLS as Cell) {
        let grid = grid(tiling, |_| true);
        // Beside the outermost hexes a line can leave the grid, where no cell is under it.
        let along = |cell| if tiling.is_flat() { grid.position(cell).1 } else { grid.position(cell).0 };
        let is_inner = |cell| !grid.is_hexes() || (1..6).contains(&along(cell));
        prop_assume!(a != b && is_inner(a) && is_inner(b));
        let lines = [1.0, -1.0].map(|lean| cells_on_line(&grid, a, b, lean));
        for (one, other) in pairs(&grid) {
            let is_clear = lines.iter().any(|line| !line.contains(&one) && !line.contains(&other));
            let blocks = |obstacle| [one, other].map(Obstacle::Cell).contains(&obstacle);
            prop_assert_eq!(sees(&grid, a, b, blocks), is_clear, "walls at {} and {}", one, other);
        }
    }

    #[test]
    fn a_search_finds_the_cheapest_ways(
        tiling in any_tiling(), present in some_cells(0.9), ground in ground(), allowance in 0..15_u32,
    ) {
        let (grid, mut ground) = (grid(tiling, |index| present[index]), Ground(ground));
        // One search serves them all, so that what it leaves behind is tested too.
        let mut search = Search::default();
        for start in cells(&grid).step_by(11) {
            let costs = reference(&grid, start, &mut ground);
            search.run(&grid, start, allowance, None, &mut ground).unwrap();
            for cell in cells(&grid) {
                let cost = costs[cell as usize].filter(|&cost| cost <= allowance);
                prop_assert_eq!(search.cost(cell), cost);
                prop_assert_eq!(search.reached().contains(&cell), cost.is_some() && cell != start);
            }
            for goal in cells(&grid) {
                search.run(&grid, start, u32::MAX, Some(goal), &mut ground).unwrap();
                prop_assert_eq!(search.cost(goal), costs[goal as usize]);
                let way: Vec<Cell> = search.way_back(goal).map(|(cell, _)| cell).chain([start]).collect();
                let mut spent = 0;
                for (&to, &from) in way.iter().zip(&way[1..]) {
                    let direction = grid.direction(from, to).unwrap();
                    spent += ground.cost(from, direction, to).unwrap().unwrap().max(1);
                    prop_assert!(to == goal || ground.arrival(from, to) == Ok(Arrival::GoesOn));
                }
                prop_assert_eq!(spent, costs[goal as usize].unwrap_or(0));
            }
        }
    }
}
