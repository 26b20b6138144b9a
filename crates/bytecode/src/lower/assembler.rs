//! Packets, labels and registers. Nothing here looks at the IR's code.

use rustc_hash::FxHashMap;
use scn_diagnostic::Span;
use scn_ir::{Builtin, Comparison, Type};

use super::routine::Routine;
use crate::instr::*;

/// The label of the exit of a packet that has none.
const NOWHERE: Pc = Pc::MAX;

#[derive(Default)]
pub struct Assembler {
    pub code: Code,
    /// What a fault in the next instruction is blamed on.
    pub span: Span,
    /// The first free register.
    pub top: usize,
    /// Where a rule ran out of registers.
    pub too_big: Option<Span>,
    /// By label: where it stands.
    labels: Vec<Pc>,
    routines: FxHashMap<Routine, Pc>,
    /// The routines that have been named and not yet lowered.
    waiting: Vec<Routine>,
}

impl Assembler {
    /// Starts on a routine that is still to be lowered, if there is one.
    pub fn begin_routine(&mut self) -> Option<Routine> {
        let routine = self.waiting.pop()?;
        let label = self.routine(routine);
        self.place(label);
        self.code.routines.push(self.code.packets.len() as Pc);
        (self.span, self.top) = (Span::default(), 0);
        Some(routine)
    }

    /// Where a routine that has been lowered starts.
    pub fn start_of(&mut self, routine: Routine) -> Pc {
        let label = self.routine(routine);
        self.labels[label as usize]
    }

    /// The label of a routine.
    pub fn routine(&mut self, routine: Routine) -> Pc {
        if let Some(&label) = self.routines.get(&routine) {
            return label;
        }
        let label = self.label();
        self.routines.insert(routine, label);
        self.waiting.push(routine);
        label
    }

    pub fn emit(&mut self, instr: impl Into<Instr>) {
        self.emit_into(SINK, instr);
    }

    pub fn emit_into(&mut self, dst: Reg, instr: impl Into<Instr>) {
        let exit = Exit { band: Band::ALL, to: NOWHERE };
        self.code.packets.push(Packet::new(instr.into(), dst, exit));
        self.code.source_map.packets.push(Origin { span: self.span, inlined_at: None });
    }

    /// Gives a new register with the instruction's value.
    pub fn compute(&mut self, instr: impl Into<Instr>) -> Reg {
        let dst = self.register();
        self.emit_into(dst, instr);
        dst
    }

    /// Makes the last instruction jump if its value is in the band.
    pub fn exit(&mut self, band: Option<Band>, to: Pc) {
        if let (Some(band), Some(last)) = (band, self.code.packets.last_mut()) {
            (last.band, last.to) = (band, to);
        }
    }

    pub fn resolve_labels(&mut self) {
        let resolve = |label: &mut Pc| *label = self.labels[*label as usize];
        for (pc, packet) in (0..).zip(&mut self.code.packets) {
            packet.instr.routine_mut().into_iter().for_each(resolve);

            match packet.to {
                NOWHERE => *packet = Packet::new(packet.instr, packet.dst, Exit::none(pc)),
                _ => resolve(&mut packet.to),
            }
        }
    }

    pub fn label(&mut self) -> Pc {
        self.labels.push(0);
        self.labels.len() as Pc - 1
    }

    /// Makes `label` stand for the next instruction.
    pub fn place(&mut self, label: Pc) {
        self.labels[label as usize] = self.code.packets.len() as Pc;
    }

    pub fn here(&mut self) -> Pc {
        let label = self.label();
        self.place(label);
        label
    }

    pub fn jump(&mut self, to: Pc) {
        self.emit(Instr::IDLE);
        self.exit(Some(Band::ALL), to);
    }

    /// Jumps if an instruction's value comes out as `truth`.
    pub fn jump_on(&mut self, instr: impl Into<Instr>, truth: bool, to: Pc) {
        self.emit(instr);
        self.exit(Band::of(if truth { Comparison::NotEqual } else { Comparison::Equal }, 0), to);
    }

    pub fn jump_if(&mut self, src: Reg, truth: bool, to: Pc) {
        self.jump_on(Instr::Copy { src }, truth, to);
    }

    pub fn jump_if_const(&mut self, src: Reg, test: Comparison, value: i64, to: Pc) {
        self.emit(Instr::Copy { src });
        self.exit(Band::of(test, value), to);
    }

    pub fn jump_if_compared(&mut self, a: Reg, test: Comparison, b: Reg, to: Pc) {
        self.emit(Instr::Compare { a, b });
        self.exit(Band::of(test, 0), to);
    }

    pub fn jump_if_removed(&mut self, unit: Reg, to: Pc) {
        self.jump_on(Instr::IsRemoved { unit }, true, to);
    }

    /// The first of `count` registers in a row.
    pub fn registers(&mut self, count: usize) -> Reg {
        // The sink is never given out.
        if self.top + count >= FRAME {
            self.too_big.get_or_insert(self.span);
            return 0;
        }
        self.top += count;
        (self.top - count) as Reg
    }

    pub fn register(&mut self) -> Reg {
        self.registers(1)
    }

    pub fn free_register(&self) -> Reg {
        self.top as Reg
    }

    /// How many registers are in use from `first` on.
    pub fn count_from(&self, first: Reg) -> u8 {
        self.free_register().saturating_sub(first)
    }

    pub fn constant_into(&mut self, value: i64) -> Reg {
        self.compute(Instr::Const { value })
    }

    pub fn copy(&mut self, dst: Reg, src: Reg) {
        if dst != src {
            self.emit_into(dst, Instr::Copy { src });
        }
    }

    /// Copies some registers into a new row of them.
    pub fn row_of(&mut self, sources: impl IntoIterator<Item = Reg>) -> Reg {
        let first = self.free_register();
        for src in sources {
            let dst = self.register();
            self.copy(dst, src);
        }
        first
    }

    /// `args` must be the topmost registers in use, since the callee's frame starts there.
    pub fn call_into(&mut self, routine: Routine, args: Reg, result: Reg) {
        let to = self.routine(routine);
        self.emit_into(result, Instr::Call { to, args, count: self.count_from(args) });
    }

    /// Calls a routine with copies of some registers, and gives the register of its result.
    pub fn call(&mut self, routine: Routine, values: impl IntoIterator<Item = Reg>) -> Reg {
        let result = self.register();
        let (top, args) = (self.top, self.row_of(values));
        self.call_into(routine, args, result);
        self.top = top;
        result
    }

    /// Calls a routine whose result does not matter.
    pub fn run(&mut self, routine: Routine, values: impl IntoIterator<Item = Reg>) {
        let top = self.top;
        self.call(routine, values);
        self.top = top;
    }

    pub fn raise(&mut self, routine: Routine, args: Reg, count: usize) {
        let to = self.routine(routine);
        self.emit(Control::Raise { to, args, count: count as u8 });
    }

    /// A built-in function that takes no values.
    pub fn builtin(&mut self, builtin: Builtin) -> Reg {
        self.compute(Read::Builtin { builtin, args: [0; 3] })
    }

    pub fn type_index(&mut self, ty: &Type) -> u32 {
        intern(&mut self.code.types, ty)
    }
}

pub fn intern<T: PartialEq + Clone>(table: &mut Vec<T>, item: &T) -> u32 {
    table.iter().position(|known| known == item).unwrap_or_else(|| {
        table.push(item.clone());
        table.len() - 1
    }) as u32
}

/// The register `steps` after `first`.
pub fn nth(first: Reg, steps: usize) -> Reg {
    first.wrapping_add(steps as Reg)
}
