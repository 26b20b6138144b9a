//! The `move` statement.

use scn_ir::*;

use crate::instr::*;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;

pub fn move_unit<'a>(
    out: &mut Emitter<'a>,
    unit: &'a Expr,
    to: &'a Expr,
    by: Option<MovementId>,
    allowance: Option<&'a Expr>,
) {
    let (unit, goal) = (out.value(unit), out.arguments([to]));
    let is_table = out.program.is_on_table();
    if let Some(by) = by {
        let allowance = match allowance {
            Some(most) => out.value(most),
            None => out.asm.constant_into(i64::MAX),
        };
        let walk = Site::of(&to.ty)
            .filter(|_| is_table)
            .map_or(Routine::Walk(by), |site| Routine::Cross(by, site));
        out.asm.run(walk, [unit, goal, allowance]);
        out.asm.emit(Change::EndWalk);
    } else {
        put(out, unit, goal);
    }
}

/// Moves a unit in one step. On a table, `goal` becomes the spot where it has room.
pub fn put(out: &mut Emitter<'_>, unit: Reg, goal: Reg) {
    if out.program.is_on_table() {
        out.asm.emit_into(
            goal,
            Read::Room { spot: goal, unit, movement: out.program.first_movement() },
        );
    }
    out.asm.run(Routine::Step, [unit, goal]);
    out.asm.emit(Change::EndWalk);
}
