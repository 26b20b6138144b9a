//! Loops and temporary lists.

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;
use scn_bytecode::instr::Reg;
use scn_machine::state::{Lists, MAX_ITEMS};

use super::course::{Course, Given};
use crate::layout::{FUEL, Member, VecSlots};
use crate::writer::{Operand, register};

/// A constant list that is longer than this is copied by a helper.
const MAX_WRITTEN_OUT: usize = 8;

/// It has an effect, so it must come after the packet's other reasons to stop.
pub fn spend(out: &mut Course<'_>, steps: i64) {
    let is_spent = out.test(FUEL, IntCC::SignedLessThan, steps);
    out.stop_if(is_spent);
    out.increase(FUEL, -steps);
}

pub fn count(out: &mut Course<'_>, counter: Reg, last: Reg) -> Given {
    spend(out, 1);
    let is_done = out.test(counter, IntCC::SignedGreaterThanOrEqual, last);
    out.give_if(is_done, 0);
    out.increase(register(counter), 1);
    Given::Const(1)
}

pub fn next(out: &mut Course<'_>, items: VecSlots, item: Reg, cursor: Reg) -> Given {
    spend(out, 1);
    let length = length(out, cursor);
    let is_empty = out.test(length, IntCC::Equal, 0_i64);
    out.give_if(is_empty, 0);
    let start = out.shift_right(cursor, 32_i64);
    let is_dropped = out.is_outside(start, items.len);
    out.give_if(is_dropped, 0);
    let address = out.item(items, start);
    let (first, rest) = (out.load(address, Member::word(0)), rest(out, cursor));
    out.set(register(item), first);
    out.set(register(cursor), rest);
    Given::Const(1)
}

pub fn length(out: &mut Course<'_>, list: Reg) -> Value {
    out.low_half(list)
}

pub fn rest(out: &mut Course<'_>, list: Reg) -> Value {
    out.add(list, Lists::rest(0))
}

pub fn truncate(out: &mut Course<'_>, items: VecSlots, mark: impl Operand) {
    let len = out.unsigned_min(items.len, mark);
    out.set(items.len, len);
}

pub fn constants(out: &mut Course<'_>, items: VecSlots, values: &[i64]) -> Option<Given> {
    let count = (values.len() <= MAX_WRITTEN_OUT).then_some(values.len() as i64)?;
    let (start, end) = (out.get(items.len), out.add(items.len, count));
    let room = out.unsigned_min(items.capacity, MAX_ITEMS as i64);
    let overflows = out.test(end, IntCC::UnsignedGreaterThan, room);
    out.stop_if(overflows);
    let address = out.item(items, start);
    for (index, &value) in values.iter().enumerate() {
        out.store(address, Member::word(index), value);
    }
    out.set(items.len, end);
    let start = out.shift_left(start, 32_i64);
    Some(out.or(start, count).into())
}
