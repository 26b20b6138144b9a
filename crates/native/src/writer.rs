//! Writes Cranelift's instructions: reads and writes of the state, and tests.
//!
//! Every write goes to memory at once, so the code can stop anywhere. The last few values read or
//! written are used again for as long as every way to a point agrees on them. In a tight loop, all
//! that it uses is read once, on the way in.

use cranelift_codegen::ir::condcodes::{CondCode as _, IntCC};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder as _, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use scn_bytecode::instr::Reg;

use crate::layout::{Base, Member, Slot, VecSlots};

/// More would not stay in the processor's registers.
const MAX_KNOWN: usize = 6;

/// Slots with their values, the latest last.
pub type Known = Vec<(Slot, Value)>;

/// All values are 64 bits wide.
pub struct Writer<'a> {
    pub builder: FunctionBuilder<'a>,
    /// By `Base`.
    pub bases: [Value; 4],
    pub known: Known,
    /// By tight loop: the slots that it uses.
    pub held: Vec<Vec<(Slot, Variable)>>,
    /// The one that is being written.
    pub tight_loop: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Test(pub IntCC, pub Value, pub Value);

/// A value, or a number that is known when compiling.
pub trait Operand: Copy {
    fn value(self, writer: &mut Writer<'_>) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Writer<'_>) -> Value {
        self
    }
}

impl Operand for i64 {
    fn value(self, writer: &mut Writer<'_>) -> Value {
        writer.builder.ins().iconst(I64, self)
    }
}

impl Operand for Slot {
    fn value(self, writer: &mut Writer<'_>) -> Value {
        if let Some(variable) = writer.variable(self) {
            return writer.builder.use_var(variable);
        }
        let found = writer.known.iter().find(|(slot, _)| *slot == self).map(|&(_, value)| value);
        let value = found.unwrap_or_else(|| writer.load(writer.bases[self.0 as usize], self.1));
        writer.remember(self, value);
        value
    }
}

impl Operand for Reg {
    fn value(self, writer: &mut Writer<'_>) -> Value {
        register(self).value(writer)
    }
}

pub fn register(register: Reg) -> Slot {
    Slot(Base::Registers, Member::word(register.into()))
}

impl std::ops::Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.complement(), self.1, self.2)
    }
}

macro_rules! operations {
    ($($name:ident => $instruction:ident),* $(,)?) => {$(
        pub fn $name(&mut self, a: impl Operand, b: impl Operand) -> Value {
            let (a, b) = (a.value(self), b.value(self));
            self.builder.ins().$instruction(a, b)
        }
    )*};
}

impl Writer<'_> {
    // These wrap round.
    operations! {
        add => iadd,
        subtract => isub,
        multiply => imul,
        and => band,
        or => bor,
        shift_left => ishl,
        shift_right => ushr,
        signed_shift_right => sshr,
        min => smin,
        max => smax,
        unsigned_min => umin,
        remainder => srem,
        divide => sdiv,
    }

    pub fn get(&mut self, operand: impl Operand) -> Value {
        operand.value(self)
    }

    pub fn set(&mut self, slot: Slot, value: impl Operand) {
        let value = value.value(self);
        self.store(self.bases[slot.0 as usize], slot.1, value);
        match (self.variable(slot), slot.1.ty) {
            (Some(variable), I64) => self.builder.def_var(variable, value),
            (Some(variable), _) => self.fetch(slot, variable),
            (None, I64) => self.remember(slot, value),
            (None, _) => self.known.retain(|&(known, _)| known != slot),
        }
    }

    /// What stands for a slot, if this is in a tight loop.
    fn variable(&mut self, slot: Slot) -> Option<Variable> {
        let held = &mut self.held[self.tight_loop?];
        let index = held.iter().position(|&(known, _)| known == slot).unwrap_or_else(|| {
            held.push((slot, self.builder.declare_var(I64)));
            held.len() - 1
        });
        Some(held[index].1)
    }

    fn fetch(&mut self, slot: Slot, variable: Variable) {
        let value = self.load(self.bases[slot.0 as usize], slot.1);
        self.builder.def_var(variable, value);
    }

    /// Reads all that a tight loop uses. That must have been written.
    pub fn enter_tight_loop(&mut self, index: usize) {
        self.held[index].clone().into_iter().for_each(|(slot, it)| self.fetch(slot, it));
    }

    pub fn increase(&mut self, slot: Slot, by: i64) {
        let sum = self.add(slot, by);
        self.set(slot, sum);
    }

    fn remember(&mut self, slot: Slot, value: Value) {
        self.known.retain(|&(known, _)| known != slot);
        if self.known.len() == MAX_KNOWN {
            self.known.remove(0);
        }
        self.known.push((slot, value));
    }

    /// Takes a narrower member to have no sign.
    pub fn load(&mut self, address: impl Operand, Member { offset, ty }: Member) -> Value {
        let address = address.value(self);
        let value = self.builder.ins().load(ty, MemFlagsData::trusted(), address, offset);
        if ty == I64 { value } else { self.builder.ins().uextend(I64, value) }
    }

    /// For a member that is an `i32`.
    pub fn load_signed(&mut self, address: Value, Member { offset, .. }: Member) -> Value {
        let value = self.builder.ins().load(I32, MemFlagsData::trusted(), address, offset);
        self.builder.ins().sextend(I64, value)
    }

    pub fn store(&mut self, address: impl Operand, member: Member, value: impl Operand) {
        let (address, value) = (address.value(self), value.value(self));
        let value = match member.ty {
            I64 => value,
            narrower => self.builder.ins().ireduce(narrower, value),
        };
        self.builder.ins().store(MemFlagsData::trusted(), value, address, member.offset);
    }

    pub fn low_half(&mut self, value: impl Operand) -> Value {
        let value = value.value(self);
        let half = self.builder.ins().ireduce(I32, value);
        self.builder.ins().uextend(I64, half)
    }

    /// The address of one of some items of a size.
    pub fn element(&mut self, start: impl Operand, index: impl Operand, size: i64) -> Value {
        let offset = match size.count_ones() {
            1 => self.shift_left(index, i64::from(size.trailing_zeros())),
            _ => self.multiply(index, size),
        };
        self.add(start, offset)
    }

    /// The address of an item. The index must have been tested.
    pub fn item(&mut self, vector: VecSlots, index: impl Operand) -> Value {
        self.element(vector.start, index, vector.item_size)
    }

    pub fn test(&mut self, a: impl Operand, how: IntCC, b: impl Operand) -> Test {
        Test(how, a.value(self), b.value(self))
    }

    /// Whether an index is outside `0..len`.
    pub fn is_outside(&mut self, index: impl Operand, len: impl Operand) -> Test {
        self.test(index, IntCC::UnsignedGreaterThanOrEqual, len)
    }

    pub fn share_no_bits(&mut self, a: impl Operand, b: impl Operand) -> Test {
        let common = self.and(a, b);
        self.test(common, IntCC::Equal, 0_i64)
    }

    /// 1 or 0.
    pub fn truth(&mut self, Test(how, a, b): Test) -> Value {
        let flag = self.builder.ins().icmp(how, a, b);
        self.builder.ins().uextend(I64, flag)
    }

    pub fn select(&mut self, Test(how, a, b): Test, yes: impl Operand, no: impl Operand) -> Value {
        let (yes, no) = (yes.value(self), no.value(self));
        let flag = self.builder.ins().icmp(how, a, b);
        self.builder.ins().select(flag, yes, no)
    }

    /// Goes to a block if the test holds, and otherwise on in a new one.
    pub fn branch(&mut self, test: Test, to: Block, is_likely: bool) {
        let onward = self.builder.create_block();
        // Cranelift lays out the second of the two next.
        let (Test(how, a, b), blocks) =
            if is_likely { (!test, [onward, to]) } else { (test, [to, onward]) };
        let flag = self.builder.ins().icmp(how, a, b);
        self.builder.ins().brif(flag, blocks[0], &[], blocks[1], &[]);
        self.builder.seal_block(onward);
        self.builder.switch_to_block(onward);
    }

    /// Like [`Writer::branch`], on a flag that one of Cranelift's instructions has given.
    pub fn branch_on_flag(&mut self, flag: Value, to: Block) {
        let onward = self.builder.create_block();
        self.builder.ins().brif(flag, to, &[], onward, &[]);
        self.builder.seal_block(onward);
        self.builder.switch_to_block(onward);
    }
}
