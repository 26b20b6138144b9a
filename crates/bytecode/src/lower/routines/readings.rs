//! The routines that show how a game stands.

use scn_ir::*;

use crate::commentary::Reading;
use crate::instr::*;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;

pub fn reading<'a>(out: &mut Emitter<'a>, reading: Reading<'a>) {
    let given = out.asm.register();
    match reading {
        Reading::Value(expr, local) => {
            out.scope.locals.extend(local.map(|local| (local, given)));
            let value = out.value(expr);
            let length = expr.ty.is_list().then(|| out.asm.compute(Read::Length { list: value }));
            out.return_register(length.unwrap_or(value));
        }
        Reading::Grade(grades) => {
            out.scope.locals.insert(LocalId(0), given);
            out.skipping(|out, ungraded| {
                let list = out.value(&grades.sides);
                out.asm.jump_on(Read::Contains { item: given, list }, false, ungraded);
                out.table(&grades.table, false, |out, row| {
                    out.return_const(row.result.title.into())
                });
            });
            out.return_const(NONE);
        }
    }
}

/// The last points of a game, without its end.
pub fn reckoning(out: &mut Emitter<'_>) {
    out.announce(Happening::GameEnd.id(), []);
    out.asm.run(Routine::Drain, []);
}
