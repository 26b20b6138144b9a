//! What a routine's code may point to.

use std::sync::atomic::AtomicPtr;

use cranelift_codegen::ir::Value;
use scn_bytecode::Rules;
use scn_bytecode::instr::Reg;
use scn_ir::NONE;
use scn_machine::state::World;

use super::course::Course;
use crate::bridge::Entry;
use crate::layout::{Member, Vectors, member, slot};
use crate::tables::{MapTable, Table, Tables, address_of};
use crate::writer::Operand;

pub struct Surroundings<'a> {
    pub rules: &'a Rules,
    pub vectors: Vectors,
    pub tables: &'a mut Tables,
    /// By packet.
    pub entries: &'a [AtomicPtr<Entry>],
}

impl Surroundings<'_> {
    /// A table's address and its length. With no map in use, one of a map is left to the interpreter.
    pub fn table(&mut self, out: &mut Course<'_>, table: Table) -> (Value, Value) {
        let items = self.tables.get(self.rules, table);
        let (start, len) = match (table, items) {
            (Table::OfMap(_), &[start, len]) => (start, len),
            (Table::OfMap(_), _) => {
                out.stop_if_outside(slot!(World.map), self.rules.boards.len() as i64);
                let extent = out.element(address_of(items.as_ptr()), slot!(World.map), 16);
                return (out.load(extent, Member::word(0)), out.load(extent, Member::word(1)));
            }
            _ => (address_of(items.as_ptr()), items.len() as i64),
        };
        (out.get(start), out.get(len))
    }

    /// An index that is not in the table is left to the interpreter.
    pub fn look_up(&mut self, out: &mut Course<'_>, table: Table, index: impl Operand) -> Value {
        let (start, len) = self.table(out, table);
        out.stop_if_outside(index, len);
        let address = out.element(start, index, 8);
        out.load(address, Member::word(0))
    }

    /// For an index that is not in the table, the packet ends with `otherwise`.
    pub fn look_up_or(
        &mut self,
        out: &mut Course<'_>,
        table: Table,
        index: impl Operand,
        otherwise: i64,
    ) -> Value {
        let (start, len) = self.table(out, table);
        let is_outside = out.is_outside(index, len);
        out.give_if(is_outside, otherwise);
        let address = out.element(start, index, 8);
        out.load(address, Member::word(0))
    }

    /// The address of a table with `width` values for each cell, and how many cells there are.
    pub fn by_cell(&mut self, out: &mut Course<'_>, table: MapTable, width: i64) -> (Value, Value) {
        let (start, len) = self.table(out, Table::OfMap(table));
        let cells = match &self.rules.boards[..] {
            [only] => out.get(only.grid.cell_count() as i64),
            _ => out.shift_right(len, i64::from(width.ilog2())),
        };
        (start, cells)
    }

    /// The address of a cell's neighbours. For what is no cell, the packet ends with none.
    pub fn neighbours(&mut self, out: &mut Course<'_>, place: Reg) -> Value {
        let (start, cells) = self.by_cell(out, MapTable::Neighbours, 8);
        let is_off_map = out.is_outside(place, cells);
        out.give_if(is_off_map, NONE);
        out.element(start, place, 64)
    }
}
