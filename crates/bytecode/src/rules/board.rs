//! A map made ready for play. Its places are numbered: on a grid first the cells and then
//! the hexsides, and on an open table the pieces of terrain.

use rustc_hash::FxHashSet;
use scn_ir::*;
use scn_space::coordinates::{Coordinate, Notation};
use scn_space::grid::Grid;
use scn_space::table::Length;
use scn_space::table::Table;

use super::constants::Constants;
use super::layout::StateLayout;
use crate::fault::{Fault, fault, nothing_there};

/// The most units in one game, counting those removed.
pub const MAX_UNITS: usize = 20_000;

#[derive(Debug)]
pub struct Board {
    /// Empty on an open table.
    pub grid: Grid,
    pub notation: Notation,
    pub table: Option<Table>,
    /// By piece of a table: what it is a part of, and whether it is an opening.
    parts: Vec<(i64, bool)>,
    /// By place: its entry in the map's legend.
    pub entries: Vec<u32>,
    /// By place.
    pub terrain: Vec<KindId>,
    /// By hexside: the cells that it lies between.
    pub between: Vec<[u32; 2]>,
    /// By kind: the places of that terrain.
    by_terrain: Vec<Vec<u32>>,
    /// By direction.
    edges: [Vec<u32>; 8],
    /// By cell, then by direction.
    neighbours: Vec<[i32; 8]>,
    /// By cell, then by direction.
    hexsides: Vec<[i32; 8]>,
    /// The diagonal steps, by cell and direction, whose corner has hexsides of different sorts.
    mixed_corners: FxHashSet<(u32, usize)>,
    /// By legend entry, then by field: what a place starts with.
    values: Vec<i64>,
    field_count: usize,
    /// By place.
    names: Vec<String>,
    /// By place: what narration calls it.
    titles: Vec<String>,
}

impl Board {
    pub(super) fn new(
        map: &Map,
        layout: &mut StateLayout,
        constants: Constants<'_>,
    ) -> Result<Self, Fault> {
        let program = constants.program;
        let no_grid = GridLayout::default();
        let (drawn, table, pieces) = match &map.layout {
            Layout::Grid(drawn) => (drawn, None, &[][..]),
            Layout::Table(laid) => (&no_grid, Some(open_table(laid)?), &laid.pieces[..]),
        };
        let positions: Vec<_> = drawn.cells.iter().map(|cell| (cell.column, cell.row)).collect();
        let grid = drawn.grid();

        let mut hexsides = vec![[NONE as i32; 8]; positions.len()];
        for (index, &Hexside { between: [a, b], .. }) in drawn.hexsides.iter().enumerate() {
            for (from, to) in [(a, b), (b, a)] {
                if let Some(direction) = grid.direction(from, to) {
                    hexsides[from as usize][direction] = (positions.len() + index) as i32;
                }
            }
        }

        let has_corners = !grid.is_hexes() && drawn.links.is_none() && !drawn.hexsides.is_empty();
        let mixed_corners = match has_corners && program.edition > Edition::FIRST {
            true => close_corners(&grid, drawn, &mut hexsides),
            false => FxHashSet::default(),
        };

        let field_count = program.fields.len();
        let mut values = Vec::new();
        for entry in &map.legend {
            let row = values.len();
            values.extend(
                (0..field_count)
                    .map(|field| layout.kind_value(entry.terrain.0.into(), FieldId::new(field))),
            );
            for (field, value) in &entry.values {
                values[row + field.index()] = layout.start(constants, value)?;
            }
        }
        let entries: Vec<u32> = drawn
            .cells
            .iter()
            .map(|cell| cell.entry)
            .chain(drawn.hexsides.iter().map(|side| side.entry))
            .chain(0..pieces.len() as u32)
            .collect();
        if entries.iter().filter(|&&entry| map.legend[entry as usize].unit.is_some()).count()
            > MAX_UNITS
        {
            let message =
                format!("this map starts with more than {MAX_UNITS} units, which is the limit");
            let error = fault(scn_diagnostic::Code::TooBig, message, "");
            return Err(error.at(program[map.rule].span).into());
        }
        let at = |cell: u32| drawn.name_of(drawn.cells[cell as usize]);
        let names = entries.iter().enumerate().map(|(place, &entry)| {
            match (map.legend[entry as usize].name, place.checked_sub(positions.len())) {
                (Some(name), _) => program[name].clone(),
                // Records and programs know a piece by this, so no default title comes into it.
                _ if table.is_some() => {
                    let terrain = &program[map.legend[place].terrain];
                    let title = terrain.parts.iter().rev().find_map(|part| part.title.as_deref());
                    format!("{} #{}", title.unwrap_or(program.name(terrain.rule)), place + 1)
                }
                (None, Some(side)) => drawn.hexsides[side].between.map(at).join("/"),
                (None, None) => at(place as u32),
            }
        });
        let mut by_terrain = vec![Vec::new(); program.kinds.len()];
        for (place, &entry) in entries.iter().enumerate() {
            for kind in &program[map.legend[entry as usize].terrain].lineage {
                by_terrain[kind.index()].push(place as u32);
            }
        }
        let names: Vec<String> = names.collect();
        let title = |(name, &entry): (&String, &u32)| match &map.legend[entry as usize] {
            LegendEntry { title: Some(title), .. } => title.clone(),
            LegendEntry { name: None, terrain, .. } if table.is_some() => {
                format!("{} #{}", program[*terrain].title, entry + 1)
            }
            _ => name.clone(),
        };
        let around = |cell: u32| {
            std::array::from_fn(|way| {
                grid.neighbour(cell, way).map_or(NONE as i32, |next| next as i32)
            })
        };
        Ok(Self {
            edges: std::array::from_fn(|direction| grid.edge(direction).collect()),
            neighbours: (0..positions.len() as u32).map(around).collect(),
            titles: names.iter().zip(&entries).map(title).collect(),
            parts: pieces
                .iter()
                .map(|piece| (piece.part_of.map_or(NONE, i64::from), piece.is_opening))
                .collect(),
            table,
            notation: drawn.notation,
            by_terrain,
            names,
            terrain: entries.iter().map(|&entry| map.legend[entry as usize].terrain).collect(),
            between: drawn.hexsides.iter().map(|side| side.between).collect(),
            grid,
            entries,
            hexsides,
            mixed_corners,
            values,
            field_count,
        })
    }

    #[inline]
    pub fn place_count(&self) -> usize {
        self.entries.len()
    }

    /// How many `places` gives: the cells of a grid, or the pieces of a table.
    #[inline]
    pub fn listed_count(&self) -> usize {
        if self.table.is_some() { self.place_count() } else { self.grid.cell_count() }
    }

    /// The cell that a value stands for, if it is one.
    #[inline]
    pub fn cell(&self, place: i64) -> Option<u32> {
        ((place as usize) < self.grid.cell_count()).then_some(place as u32)
    }

    /// Like [`Board::cell`], where anything else is a fault.
    #[inline]
    pub fn hex_or_square(&self, place: i64) -> Result<u32, Fault> {
        self.cell(place).ok_or_else(|| nothing_there("a hex or square"))
    }

    #[inline(always)]
    pub fn neighbour(&self, place: i64, direction: usize) -> i64 {
        let next = self.neighbours.get(place as usize).and_then(|around| around.get(direction));
        next.map_or(NONE, |&next| next.into())
    }

    #[inline]
    pub fn edge(&self, direction: i64) -> &[u32] {
        &self.edges[(direction & 7) as usize]
    }

    #[inline]
    pub fn places_of(&self, terrain: KindId) -> &[u32] {
        &self.by_terrain[terrain.index()]
    }

    #[inline]
    pub fn part_of(&self, place: i64) -> i64 {
        self.parts.get(place as usize).map_or(NONE, |(whole, _)| *whole)
    }

    pub fn is_opening(&self, place: usize) -> bool {
        self.parts.get(place).is_some_and(|(_, is_opening)| *is_opening)
    }

    /// Whether a diagonal step must cross hexsides, and no one of them can stand for the rest.
    pub fn is_mixed_corner(&self, from: u32, direction: usize) -> bool {
        self.mixed_corners.contains(&(from, direction))
    }

    pub fn title(&self, place: i64) -> Option<&str> {
        self.titles.get(place as usize).map(String::as_str)
    }

    pub fn name(&self, place: i64) -> Option<&str> {
        self.names.get(place as usize).map(String::as_str)
    }

    /// The place with this name or coordinate.
    pub fn place_named(&self, name: &str) -> Option<i64> {
        let named = self.names.iter().position(|known| known == name).map(|place| place as i64);
        named.or_else(|| {
            let (column, row) = self.notation.position(Coordinate::parse(name)?)?;
            self.grid.at(column.into(), row.into()).map(i64::from)
        })
    }

    #[inline]
    pub fn hexside(&self, from: i64, to: i64) -> i64 {
        let direction =
            self.cell(from).zip(self.cell(to)).and_then(|(a, b)| self.grid.direction(a, b));
        direction.map_or(NONE, |direction| self.hexsides[from as usize][direction].into())
    }

    /// What a place's field starts as.
    #[inline]
    pub fn value(&self, place: i64, field: FieldId) -> Option<i64> {
        let entry = *self.entries.get(place as usize)? as usize;
        Some(self.values[entry * self.field_count + field.index()])
    }
}

fn open_table(laid: &TableLayout) -> Result<Table, Fault> {
    let features = laid.pieces.iter().map(|piece| piece.feature.clone()).collect();
    Table::new(Length(laid.width), Length(laid.depth), features)
        .map_err(|error| fault(scn_diagnostic::Code::BadMap, error.to_string(), ""))
}

/// Gives each diagonal step between squares the hexside that it must cross, if there is one on both
/// ways round its corner. Also says where those are of different sorts.
fn close_corners(
    grid: &Grid,
    drawn: &GridLayout,
    hexsides: &mut [[i32; 8]],
) -> FxHashSet<(u32, usize)> {
    let mut mixed = FxHashSet::default();
    let entry = |place: i32| drawn.hexsides[place as usize - drawn.cells.len()].entry;
    for from in 0..drawn.cells.len() as u32 {
        for (diagonal, _) in grid.neighbours(from).filter(|(direction, _)| direction % 2 == 1) {
            let (left, right) = (diagonal - 1, (diagonal + 1) % 8);
            let way = |(first, second): (usize, usize)| {
                let middle = grid.neighbour(from, first)?;
                Some([hexsides[from as usize][first], hexsides[middle as usize][second]])
            };
            let ways: Vec<[i32; 2]> =
                [(left, right), (right, left)].into_iter().filter_map(way).collect();
            let crossed =
                || ways.iter().flatten().copied().filter(|&place| i64::from(place) != NONE);
            if !ways.contains(&[NONE as i32; 2])
                && let Some(first) = crossed().min()
            {
                if crossed().any(|other| entry(other) != entry(first)) {
                    mixed.insert((from, diagonal));
                }
                hexsides[from as usize][diagonal] = first;
            }
        }
    }
    mixed
}
