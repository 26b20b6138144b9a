//! Statements that steer the course of a game: phases, endings and timers.

use scn_ir::*;

use crate::instr::*;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;

pub fn play<'a>(out: &mut Emitter<'a>, call: &'a PhaseCall) {
    out.releasing(|out| {
        let (result, args) = (out.asm.register(), out.arguments(&call.arguments));
        out.asm.call_into(Routine::Phase(call.phase), args, result);
    });
}

pub fn test_endings(out: &mut Emitter<'_>) {
    if !out.index.conditional_endings.is_empty() {
        out.asm.run(Routine::CheckEndings, []);
    }
}

pub fn end(out: &mut Emitter<'_>, ending: EndingId) {
    let finish = out.asm.routine(Routine::Finish);
    out.asm.emit(Control::End { ending, finish });
}

pub fn set_timer<'a>(
    out: &mut Emitter<'a>,
    timer: TimerId,
    turns: &'a Expr,
    owner: Option<&'a Expr>,
) {
    let args = out.arguments([turns].into_iter().chain(owner));
    if owner.is_none() {
        out.asm.constant_into(NONE);
    }
    captures(out, &out.program[timer].closure);
    out.asm.emit(Change::SetTimer { timer, args, count: out.asm.count_from(args) });
}

/// Copies the locals that a closure uses into a new row of registers.
pub fn captures(out: &mut Emitter<'_>, closure: &Closure) -> Reg {
    let register = |(local, _): &(LocalId, Type)| out.scope.locals.get(local).copied().unwrap_or(0);
    let registers: Vec<Reg> = closure.captures.iter().map(register).collect();
    out.asm.row_of(registers)
}
