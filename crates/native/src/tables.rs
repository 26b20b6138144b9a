//! Facts of the rules, as plain arrays for machine code to look things up in.

use std::collections::BTreeMap;

use scn_bytecode::{Board, Rules};
use scn_ir::{FieldId, KindId, NONE};

pub const AXES_WIDTH: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    /// By kind.
    IsKind(KindId),
    IsMaskedAs(KindId),
    KindValues(FieldId),
    /// By action: the routine that carries it out.
    Actions,
    OfMap(MapTable),
}

/// There is one of these for each map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MapTable {
    /// By cell, then by direction.
    Neighbours,
    /// By cell: its three axes, padded to `AXES_WIDTH`.
    Axes,
    /// By cell.
    Columns,
    Rows,
    /// By place.
    Ground(FieldId),
    IsTerrain(KindId),
}

/// A table stays where it is for as long as this lasts.
#[derive(Default)]
pub struct Tables {
    tables: BTreeMap<Table, Vec<i64>>,
    of_maps: Vec<Vec<i64>>,
}

impl Tables {
    /// For one of a map: the address and the length of each map's own, in turn.
    pub fn get(&mut self, rules: &Rules, table: Table) -> &[i64] {
        let kinds = rules.program.kinds.iter().zip(0..);
        self.tables.entry(table).or_insert_with(|| match table {
            Table::IsKind(ancestor) => {
                kinds.map(|(_, id)| rules.is_a(id, ancestor).into()).collect()
            }
            Table::IsMaskedAs(ancestor) => {
                let masks = kinds.map(|(kind, _)| kind.mask.map_or(NONE, |mask| mask.0.into()));
                masks.map(|mask| rules.is_a(mask, ancestor).into()).collect()
            }
            Table::KindValues(field) => {
                kinds.map(|(_, id)| rules.layout.kind_value(id, field)).collect()
            }
            Table::Actions => {
                rules.code.entries.actions.iter().map(|action| action.perform.into()).collect()
            }
            Table::OfMap(table) => {
                let first = self.of_maps.len();
                self.of_maps.extend(rules.boards.iter().map(|board| of_map(rules, board, table)));
                let extent = |items: &Vec<i64>| [address_of(items.as_ptr()), items.len() as i64];
                self.of_maps[first..].iter().flat_map(extent).collect()
            }
        })
    }
}

fn of_map(rules: &Rules, board: &Board, table: MapTable) -> Vec<i64> {
    let (cells, places) = (0..board.grid.cell_count() as i64, 0..board.place_count() as i64);
    let position = |cell: i64| board.grid.position(cell as u32);
    match table {
        MapTable::Neighbours => {
            cells.flat_map(|cell| (0..8).map(move |way| board.neighbour(cell, way))).collect()
        }
        MapTable::Axes => {
            let axes = cells.map(|cell| board.grid.axes(cell as u32));
            axes.flat_map(|[a, b, c]| [a, b, c, 0]).map(i64::from).collect()
        }
        MapTable::Columns => cells.map(|cell| i64::from(position(cell).0) + 1).collect(),
        MapTable::Rows => cells.map(|cell| i64::from(position(cell).1) + 1).collect(),
        MapTable::Ground(field) => {
            places.map(|it| board.value(it, field).unwrap_or(NONE)).collect()
        }
        MapTable::IsTerrain(kind) => {
            board.terrain.iter().map(|own| rules.is_a(own.0.into(), kind).into()).collect()
        }
    }
}

pub fn address_of<T>(pointer: *const T) -> i64 {
    pointer.expose_provenance() as i64
}
