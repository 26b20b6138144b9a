//! Functions, and fields with their modifiers.

use scn_ir::*;

use crate::instr::*;
use crate::lower::assembler::nth;
use crate::lower::emitter::{Emitter, is_roll};
use crate::lower::statements;

pub fn function<'a>(out: &mut Emitter<'a>, id: FunctionId) {
    let function = &out.program[id];
    let rule = &out.program[function.rule];
    out.numbered_parameters(function.parameters.len());
    out.asm.span = rule.span;
    out.scope.returns_list = function.result.is_list();
    out.scope.in_roll = is_roll(out.program, id);
    if rule.class != RuleClass::Definition {
        out.scope.purpose = Some(function.rule);
        out.asm.emit(Instr::Fire { rule: function.rule });
    }
    let give = |out: &mut Emitter<'a>, value: &'a Expr| {
        let src = out.value(value);
        out.return_register(src);
    };
    // Whoever does not know of a roll or a procedure is not shown its dice, nor told what it says.
    let body = |out: &mut Emitter<'a>| match &function.body {
        FunctionBody::Value(value) => give(out, value),
        FunctionBody::Block(block) => statements::block(out, block),
        FunctionBody::Table(table) => out.table(table, true, |out, row| give(out, &row.result)),
        FunctionBody::Matrix(matrix) => look_up(out, matrix, give),
    };
    let secret = match function.body {
        _ if rule.class != RuleClass::Definition => rule.secret,
        FunctionBody::Block(_) => out.secret_at(rule.span),
        _ => None,
    };
    out.within_secret(secret, body);
    out.return_const(function.result.blank());
}

fn look_up<'a>(
    out: &mut Emitter<'a>,
    matrix: &'a Matrix,
    give: impl Fn(&mut Emitter<'a>, &'a Expr),
) {
    let column = out.asm.constant_into(0);
    out.table(&matrix.columns, true, |out, found| {
        out.asm.emit_into(column, Instr::Const { value: found.result.position.into() })
    });
    if let Some(note) = out.hooks.notes.column(matrix) {
        out.asm.emit(Change::Note { note, src: column });
    }
    if let Some(shift) = &matrix.shift {
        let b = out.value(shift);
        out.asm.emit_into(column, Instr::Add { a: column, b });
    }
    // The first column also takes all that is shifted off the left, and the last all that remains.
    out.table(&matrix.rows, true, |out, row| {
        let Some((last, others)) = row.result.split_last() else { return };
        for (position, result) in (0..).zip(others) {
            out.skipping(|out, further_right| {
                out.asm.jump_if_const(column, Comparison::Greater, position, further_right);
                give(out, result);
            });
        }
        give(out, last);
    });
}

/// Takes a unit, and gives its field with each modifier applied in turn.
pub fn modified(out: &mut Emitter<'_>, field: FieldId) {
    out.numbered_parameters(2);
    let (unit, value) = (0, nth(0, 1));
    out.asm.span = out.program[out.program[field].rule].span;
    out.scope.returns_list = out.program[field].ty.is_list();
    out.load(field, unit, value);
    for &(modifier, changed) in out.index.modifiers(field) {
        out.skipping(|out, skip| {
            out.jump_unless_known(modifier.rule, skip);
            out.jump_unless(modifier.when.as_ref(), skip);
            out.assign(value, changed);
        });
    }
    out.return_register(value);
}
