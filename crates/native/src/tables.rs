//! Facts of the rules, as plain arrays for machine code to look things up in.

use std::collections::BTreeMap;

use scn_bytecode::{Board, Rules};
use scn_ir::{FieldId, KindId, NONE};

/// Those by cell or by place are of the scenario's only map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    /// By cell, then by direction.
    Neighbours,
    /// By cell.
    Columns,
    Rows,
    /// By place.
    Ground(FieldId),
    IsTerrain(KindId),
    /// By kind.
    IsKind(KindId),
    KindValues(FieldId),
    IsMaskedAs(KindId),
    /// By action: the routine that carries it out.
    Actions,
}

/// A table stays where it is for as long as this lasts.
#[derive(Default)]
pub struct Tables(BTreeMap<Table, Vec<i64>>);

impl Tables {
    pub fn get(&mut self, rules: &Rules, table: Table) -> &[i64] {
        self.0.entry(table).or_insert_with(|| fill(rules, table))
    }
}

fn fill(rules: &Rules, table: Table) -> Vec<i64> {
    let on_map = |count: fn(&Board) -> usize, value: &dyn Fn(&Board, usize) -> i64| {
        let all = |board| (0..count(board)).map(move |index| value(board, index));
        rules.boards.first().into_iter().flat_map(all).collect()
    };
    let cells = |board: &Board| board.grid.cell_count();
    let kinds = 0..rules.program.kinds.len() as i64;
    match table {
        Table::Neighbours => on_map(|board| 8 * board.grid.cell_count(), &|board, index| {
            board.neighbour(index as i64 / 8, index % 8)
        }),
        Table::Columns => {
            on_map(cells, &|board, cell| i64::from(board.grid.position(cell as u32).0) + 1)
        }
        Table::Rows => {
            on_map(cells, &|board, cell| i64::from(board.grid.position(cell as u32).1) + 1)
        }
        Table::Ground(field) => on_map(Board::place_count, &|board, place| {
            board.value(place as i64, field).unwrap_or(NONE)
        }),
        Table::IsTerrain(kind) => on_map(Board::place_count, &|board, place| {
            rules.is_a(board.terrain[place].0.into(), kind).into()
        }),
        Table::IsKind(ancestor) => kinds.map(|kind| rules.is_a(kind, ancestor).into()).collect(),
        Table::KindValues(field) => kinds.map(|it| rules.layout.kind_value(it, field)).collect(),
        Table::Actions => rules.code.entries.actions.iter().map(|it| it.perform.into()).collect(),
        Table::IsMaskedAs(ancestor) => {
            let masks = rules.program.kinds.iter().map(|kind| kind.mask);
            masks
                .map(|mask| mask.is_some_and(|it| rules.is_a(it.0.into(), ancestor)).into())
                .collect()
        }
    }
}
