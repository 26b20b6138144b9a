//! The instructions by which a roll shows its terms to the log.

use scn_ir::{Expr, LocalId};

use super::Emitter;
use crate::instr::{Change, Reg};

/// For an expression whose value is now in `value`.
pub fn after(code: &mut Emitter<'_>, expr: &Expr, value: Reg) {
    emit(code, code.hooks.notes.after(expr), value);
}

/// For a call whose values are now in the registers from `args` on.
pub fn before_call(code: &mut Emitter<'_>, call: &Expr, args: Reg) {
    emit(code, code.hooks.notes.before_call(call), args);
}

fn emit(code: &mut Emitter<'_>, notes: impl Iterator<Item = (u32, Option<LocalId>)>, value: Reg) {
    for (note, local) in notes {
        // What rests on a local that is not at hand counts as unknown.
        if let Some(&src) = local.map_or(Some(&value), |local| code.scope.locals.get(&local)) {
            code.asm.emit(Change::Note { note, src });
        }
    }
}
