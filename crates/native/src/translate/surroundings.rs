//! What a routine's code may point to.

use std::sync::atomic::AtomicPtr;

use cranelift_codegen::ir::Value;
use scn_bytecode::Rules;

use super::course::Course;
use crate::bridge::Entry;
use crate::layout::{Member, Vectors};
use crate::tables::{Table, Tables};
use crate::writer::Operand;

pub struct Surroundings<'a> {
    pub rules: &'a Rules,
    pub vectors: Vectors,
    pub tables: &'a mut Tables,
    /// By packet.
    pub entries: &'a [AtomicPtr<Entry>],
}

impl Surroundings<'_> {
    pub fn has_one_map(&self) -> bool {
        self.rules.boards.len() == 1
    }

    /// A table's address and its length.
    pub fn table(&mut self, table: Table) -> (i64, i64) {
        let items = self.tables.get(self.rules, table);
        (address_of(items.as_ptr()), items.len() as i64)
    }

    /// An index that is not in the table is left to the interpreter.
    pub fn look_up(&mut self, out: &mut Course<'_>, table: Table, index: impl Operand) -> Value {
        let (start, len) = self.table(table);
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
        let (start, len) = self.table(table);
        let is_outside = out.is_outside(index, len);
        out.give_if(is_outside, otherwise);
        let address = out.element(start, index, 8);
        out.load(address, Member::word(0))
    }
}

pub fn address_of<T>(pointer: *const T) -> i64 {
    pointer.expose_provenance() as i64
}
