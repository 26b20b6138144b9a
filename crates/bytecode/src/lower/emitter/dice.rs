//! Throws of dice.

use scn_ir::*;

use super::Emitter;
use crate::instr::*;
use crate::lower::assembler::intern;

/// Throws the dice that are written in a rule.
pub fn written<'a>(code: &mut Emitter<'a>, dice: &'a Dice, dst: Reg) {
    let (live, count) = (code.asm.free_register(), code.value(&dice.count));
    let rerolled = dice.rerolled.as_ref().map(|face| code.value(face));
    let mut threshold = dice.threshold.as_ref().map(|threshold| code.value(threshold));
    if let Some(rerolled) = rerolled {
        threshold = Some(both_targets(code, threshold, rerolled));
    }
    let (pool, purpose) = (intern(&mut code.asm.code.pools, &dice.pool), code.scope.purpose);
    code.asm.emit_into(dst, Instr::Throw { count, threshold, live, pool, purpose });
    if dice.pool.is_tallied {
        let width = code.asm.constant_into(dice.pool.tally_width().into());
        code.asm.emit_into(dst, Read::Builtin { builtin: Builtin::Faces, args: [dst, width, 0] });
    }
}

/// Packs a threshold and a face to reroll, as [`Pool::targets`] reads them.
fn both_targets(code: &mut Emitter<'_>, threshold: Option<Reg>, rerolled: Reg) -> Reg {
    let asm = &mut code.asm;
    let threshold = threshold.unwrap_or_else(|| asm.constant_into(0));
    let [high, low] = [threshold, rerolled].map(|target| {
        let [most, least] = [TARGET_LIMIT, -TARGET_LIMIT].map(|limit| asm.constant_into(limit));
        let a = asm.compute(Instr::Math { op: Math::Min, a: target, b: most });
        asm.compute(Instr::Math { op: Math::Max, a, b: least })
    });
    let a = asm.compute(Instr::MultiplyConst { a: high, value: 1 << 32 });
    asm.compute(Instr::Add { a, b: low })
}

/// Throws a value of type `dice`.
pub fn kept<'a>(code: &mut Emitter<'a>, dice: &'a Expr, dst: Reg) {
    let (program, total) = (code.program, code.asm.register());
    code.value_into(dice, total);
    code.skipping(|code, done| {
        for (position, handful) in program.handfuls.iter().enumerate() {
            let (bare, next) = (Handful::value_at(position), code.asm.label());
            code.asm.jump_if_const(total, Comparison::Less, bare - HANDFUL_STEP / 2, done);
            code.asm.jump_if_const(
                total,
                Comparison::GreaterOrEqual,
                bare + HANDFUL_STEP / 2,
                next,
            );
            code.asm.emit_into(total, Instr::AddConst { a: total, value: -bare });
            handful.throws.iter().for_each(|throw| code.scoped(|code| add_to(code, total, throw)));
            code.asm.jump(done);
            code.asm.place(next);
        }
    });
    code.asm.copy(dst, total);
}

fn add_to(code: &mut Emitter<'_>, total: Reg, throw: &FixedThrow) {
    let (asm, purpose) = (&mut code.asm, code.scope.purpose);
    let (thrown, live) = (asm.register(), asm.free_register());
    let (count, pool) = (asm.constant_into(throw.count), intern(&mut asm.code.pools, &throw.pool));
    let threshold = throw.pool.successes.map(|_| asm.constant_into(throw.threshold));
    asm.emit_into(thrown, Instr::Throw { count, threshold, live, pool, purpose });
    asm.emit_into(total, Instr::Add { a: total, b: thrown });
}
