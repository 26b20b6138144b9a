//! Registers, labels and the smallest pieces of code.

use scn_diagnostic::Span;
use scn_ir::*;

use super::{Lowerer, Routine};
use crate::bytecode::*;

/// The label of the exit of a packet that has none.
const NOWHERE: Pc = Pc::MAX;

impl<'a> Lowerer<'a> {
    pub(super) fn emit(&mut self, instr: impl Into<Instr>) {
        self.emit_into(SINK, instr);
    }

    pub(super) fn emit_into(&mut self, dst: Reg, instr: impl Into<Instr>) {
        let exit = Exit { band: Band::ALL, to: NOWHERE };
        self.code.packets.push(Packet::new(instr.into(), dst, exit));
        self.code.spans.push(self.frame.span);
    }

    /// Gives a new register with the instruction's value.
    pub(super) fn compute(&mut self, instr: impl Into<Instr>) -> Reg {
        let dst = self.register();
        self.emit_into(dst, instr);
        dst
    }

    /// Makes the last instruction jump if its value is in the band.
    pub(super) fn exit(&mut self, band: Option<Band>, to: Pc) {
        if let (Some(band), Some(last)) = (band, self.code.packets.last_mut()) {
            (last.band, last.to) = (band, to);
        }
    }

    pub(super) fn resolve_labels(&mut self) {
        let resolve = |label: &mut Pc| *label = self.labels[*label as usize];
        for (pc, packet) in (0..).zip(&mut self.code.packets) {
            packet.instr.routine_mut().into_iter().for_each(resolve);
            packet.instr.again_mut().into_iter().for_each(resolve);
            match packet.to {
                NOWHERE => *packet = Packet::new(packet.instr, packet.dst, Exit::none(pc)),
                _ => resolve(&mut packet.to),
            }
        }
    }

    pub(super) fn label(&mut self) -> Pc {
        self.labels.push(0);
        self.labels.len() as Pc - 1
    }

    /// Makes `label` stand for the next instruction.
    pub(super) fn place(&mut self, label: Pc) {
        self.labels[label as usize] = self.code.packets.len() as Pc;
    }

    pub(super) fn here(&mut self) -> Pc {
        let label = self.label();
        self.place(label);
        label
    }

    /// Lowers `inner` with a label that stands for whatever comes after it.
    pub(super) fn skipping(&mut self, inner: impl FnOnce(&mut Self, Pc)) {
        let after = self.label();
        inner(self, after);
        self.place(after);
    }

    pub(super) fn jump(&mut self, to: Pc) {
        self.emit(Instr::IDLE);
        self.exit(Some(Band::ALL), to);
    }

    /// Jumps if an instruction's value comes out as `truth`.
    pub(super) fn jump_on(&mut self, instr: impl Into<Instr>, truth: bool, to: Pc) {
        self.emit(instr);
        self.exit(Band::of(if truth { Comparison::NotEqual } else { Comparison::Equal }, 0), to);
    }

    pub(super) fn jump_if(&mut self, src: Reg, truth: bool, to: Pc) {
        self.jump_on(Instr::Copy { src }, truth, to);
    }

    pub(super) fn jump_if_const(&mut self, src: Reg, test: Comparison, value: i64, to: Pc) {
        self.emit(Instr::Copy { src });
        self.exit(Band::of(test, value), to);
    }

    pub(super) fn jump_if_compared(&mut self, a: Reg, test: Comparison, b: Reg, to: Pc) {
        self.emit(Instr::Compare { a, b });
        self.exit(Band::of(test, 0), to);
    }

    /// The first of `count` registers in a row.
    pub(super) fn registers(&mut self, count: usize) -> Reg {
        // The sink is never given out.
        if self.frame.top + count >= FRAME {
            self.too_big.get_or_insert(self.frame.span);
            return 0;
        }
        self.frame.top += count;
        (self.frame.top - count) as Reg
    }

    pub(super) fn register(&mut self) -> Reg {
        self.registers(1)
    }

    pub(super) fn free_register(&self) -> Reg {
        self.frame.top as Reg
    }

    /// How many registers are in use from `first` on.
    pub(super) fn count_from(&self, first: Reg) -> u8 {
        self.free_register().saturating_sub(first)
    }

    /// Runs `inner`, then frees the registers that it took.
    pub(super) fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.frame.top;
        let result = inner(self);
        self.frame.top = top;
        result
    }

    /// Like `scoped`, and blames `span` for any fault in what is emitted.
    pub(super) fn at<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.span, span);
        let result = self.scoped(inner);
        self.frame.span = outer;
        result
    }

    /// Drops the lists that `inner` makes, once it is done.
    pub(super) fn releasing(&mut self, inner: impl FnOnce(&mut Self)) {
        self.scoped(|this| {
            let mark = this.compute(Instr::Mark);
            inner(this);
            this.emit(Instr::Release { mark });
        });
    }

    /// Takes the first registers as the locals with these ids.
    pub(super) fn parameters(&mut self, locals: impl IntoIterator<Item = LocalId>) {
        for local in locals {
            let register = self.register();
            self.frame.locals.insert(local, register);
        }
    }

    pub(super) fn numbered_parameters(&mut self, count: usize) {
        self.parameters((0..count as u32).map(LocalId));
    }

    pub(super) fn constant_into(&mut self, value: i64) -> Reg {
        self.compute(Instr::Const { value })
    }

    pub(super) fn copy(&mut self, dst: Reg, src: Reg) {
        if dst != src {
            self.emit_into(dst, Instr::Copy { src });
        }
    }

    /// Copies some registers into a new row of them.
    pub(super) fn row_of(&mut self, sources: impl IntoIterator<Item = Reg>) -> Reg {
        let first = self.free_register();
        for src in sources {
            let dst = self.register();
            self.copy(dst, src);
        }
        first
    }

    /// Works out some values into a new row of registers.
    pub(super) fn arguments(&mut self, values: impl IntoIterator<Item = &'a Expr>) -> Reg {
        let first = self.free_register();
        for value in values {
            let dst = self.register();
            self.value_into(value, dst);
        }
        first
    }

    /// `args` must be the topmost registers in use, since the callee's frame starts there.
    pub(super) fn call_into(&mut self, routine: Routine, args: Reg, result: Reg) {
        let to = self.routine(routine);
        self.emit_into(result, Instr::Call { to, args, count: self.count_from(args) });
    }

    /// Calls a routine with copies of some registers, and gives the register of its result.
    pub(super) fn call(&mut self, routine: Routine, values: impl IntoIterator<Item = Reg>) -> Reg {
        let result = self.register();
        self.scoped(|this| {
            let args = this.row_of(values);
            this.call_into(routine, args, result);
        });
        result
    }

    /// Calls a routine whose result does not matter.
    pub(super) fn run(&mut self, routine: Routine, values: impl IntoIterator<Item = Reg>) {
        self.scoped(|this| this.call(routine, values));
    }

    pub(super) fn return_register(&mut self, src: Reg) {
        if let Some(&saved) = self.frame.manners.first() {
            self.emit(Change::RestoreManner { saved });
        }
        let (keeps_lists, hands_back) = (self.frame.returns_list, self.frame.hands_back);
        self.emit(Instr::Return { src, keeps_lists, hands_back });
    }

    pub(super) fn return_const(&mut self, value: i64) {
        self.scoped(|this| {
            let src = this.constant_into(value);
            this.return_register(src);
        });
    }

    /// A built-in function that takes no values.
    pub(super) fn builtin(&mut self, builtin: Builtin) -> Reg {
        self.compute(Read::Builtin { builtin, args: [0; 3] })
    }

    pub(super) fn jump_if_removed(&mut self, unit: Reg, to: Pc) {
        self.jump_on(Instr::IsRemoved { unit }, true, to);
    }

    pub(super) fn type_index(&mut self, ty: &Type) -> u32 {
        intern(&mut self.code.types, ty)
    }

    /// Lowers `inner` with the audience or the quiet flag changed by `change`.
    pub(super) fn in_manner(
        &mut self,
        change: impl FnOnce(&mut Self),
        inner: impl FnOnce(&mut Self),
    ) {
        self.scoped(|this| {
            let saved = this.compute(Change::SaveManner);
            this.scoped(change);
            this.frame.manners.push(saved);
            inner(this);
            this.frame.manners.pop();
            this.emit(Change::RestoreManner { saved });
        });
    }

    /// Lowers `inner` so that only those who know of `rule` hear of it.
    pub(super) fn among_knowers(&mut self, rule: RuleId, inner: impl FnOnce(&mut Self)) {
        let Some(secret) = self.program[rule].secret else { return inner(self) };
        if self.is_rehearsal() {
            return self.skipping(|this, unknown| {
                this.jump_unless_known(rule, unknown);
                inner(this);
            });
        }
        let narrow = |this: &mut Self| {
            let mask = this.compute(Read::Knowers { secret });
            this.emit(Change::NarrowAudience { mask });
        };
        self.in_manner(narrow, inner);
    }

    /// Jumps if the one who is looking does not know of `rule`.
    pub(super) fn jump_unless_known(&mut self, rule: RuleId, to: Pc) {
        if let Some(secret) = self.program[rule].secret {
            let builtin = Builtin::KnowsSecret(secret);
            self.jump_on(Read::Builtin { builtin, args: [0; 3] }, false, to);
        }
    }

    /// Lowers `inner` to read the game as the seat of the side in `side` knows it.
    pub(super) fn looking_as(&mut self, side: Reg, inner: impl FnOnce(&mut Self)) {
        let saved = self.compute(Read::LookAs { side });
        inner(self);
        self.emit(Read::LookBack { saved });
    }
}

pub(super) fn intern<T: PartialEq + Clone>(table: &mut Vec<T>, item: &T) -> u32 {
    table.iter().position(|known| known == item).unwrap_or_else(|| {
        table.push(item.clone());
        table.len() - 1
    }) as u32
}

/// The register `steps` after `first`.
pub(super) fn nth(first: Reg, steps: usize) -> Reg {
    first.wrapping_add(steps as Reg)
}
