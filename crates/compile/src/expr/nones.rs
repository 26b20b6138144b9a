//! A number in a field can be `none`. It then counts as 0, and only `is none` and `otherwise` tell
//! the difference, which they read from the field's flag.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Assigner, ExprKind};

use super::ExprChecker;
use crate::draft::Draft;
use crate::errors::Checked;
use crate::none_numbers::is_number;
use crate::types::Typed;

/// A field's flag, and the value to give it.
pub type FlagValue = Option<(FieldId, Expr)>;

/// A value that is to be put in a field.
pub struct Stored {
    /// If it is a number, with 0 for each `none`.
    pub written: ast::Expr,
    nones: Vec<Span>,
}

impl Stored {
    pub fn of(ty: &Type, written: &ast::Expr) -> Self {
        fn replace(value: &mut ast::Expr, nones: &mut Vec<Span>) {
            match &mut value.kind {
                ExprKind::If(parts) => parts[1..].iter_mut().for_each(|it| replace(it, nones)),
                ExprKind::None => {
                    value.kind = ExprKind::Whole(0);
                    nones.push(value.span);
                }
                _ => {}
            }
        }
        let (mut written, mut nones) = (written.clone(), Vec::new());
        if is_number(ty) {
            replace(&mut written, &mut nones);
        }
        Self { written, nones }
    }

    /// `value` is what it has been checked as.
    pub fn flag(&self, draft: &mut Draft<'_>, field: FieldId, value: &Expr) -> Checked<FlagValue> {
        if !is_number(&value.ty) {
            return Ok(None);
        }
        let is_given = self.is_given(draft, field, value);
        let Some(flag) = draft.program[field].given else { return Ok(None) };
        require_repeatable(draft, Some(&is_given))?;
        Ok(Some((flag, is_given)))
    }

    fn is_given(&self, draft: &mut Draft<'_>, field: FieldId, value: &Expr) -> Expr {
        let op = match &value.op {
            _ if self.nones.contains(&value.span) => Op::Const(0),
            // A whole number that has been made a fraction.
            Op::Math(Math::Ratio, pair) if pair[0].span == value.span => {
                return self.is_given(draft, field, &pair[0]);
            }
            Op::If(parts) => match [1, 2].map(|it| self.is_given(draft, field, &parts[it])) {
                [yes, no] if yes.op == no.op => yes.op,
                [yes, no] => Op::If(Box::new([parts[0].clone(), yes, no])),
            },
            _ => {
                let source = field_read(&draft.program, value);
                draft.symbols.nones.copies.extend(source.map(|source| (field, source)));
                flag_read(&draft.program, value).unwrap_or(Op::Const(1))
            }
        };
        Expr::new(op, Type::Bool, value.span)
    }
}

/// What a field that is now `current` becomes. Adding to `none` gives it a value, and any other sum
/// leaves it `none`.
pub fn change(
    exprs: &mut ExprChecker<'_, '_>,
    slot: &Slot,
    current: Typed,
    how: Assigner,
    written: &ast::Expr,
) -> Checked<(Expr, FlagValue)> {
    if how == Assigner::Set {
        let stored = Stored::of(&current.expr.ty, written);
        let value = exprs.assigned_value(current, how, &stored.written)?;
        let flag = stored.flag(exprs.draft, slot.field, &value)?;
        return Ok((value, flag));
    }
    let (value, span) = (exprs.assigned_value(current.clone(), how, written)?, written.span);
    let Some(field) = exprs.draft.program[slot.field].given else { return Ok((value, None)) };
    if how == Assigner::Add {
        return Ok((value, Some((field, Expr::new(Op::Const(1), Type::Bool, span)))));
    }
    let read =
        if matches!(current.expr.op, Op::Unmodified(_)) { Op::Unmodified } else { Op::Field };
    let is_given = Expr::new(read(Slot { field, ..slot.clone() }), Type::Bool, span);
    let ty = value.ty.clone();
    Ok((Expr::new(Op::If(Box::new([is_given, value, current.expr])), ty, span), None))
}

/// `number is none`.
pub fn is_none(exprs: &mut ExprChecker<'_, '_>, number: &Expr) -> Checked<Expr> {
    let Some(is_given) = is_given(exprs, number) else {
        let written = exprs.draft.sources.text(number.span);
        let message = format!("`{written}` is a number, and never `none`");
        let hint = "a number is `none` only in a field or a `var`, and becomes 0 when it is handed \
                    on; ask the field itself, as in `weapon.ammo is none`";
        return exprs.errors.refuse(Code::WrongType, number.span, &message, hint);
    };
    Ok(Expr::new(Op::Not(Box::new(is_given)), Type::Bool, number.span))
}

/// Whether a number is not `none`. None unless it is read from a field.
pub fn is_given(exprs: &mut ExprChecker<'_, '_>, number: &Expr) -> Option<Expr> {
    let program = &exprs.draft.program;
    exprs.draft.symbols.nones.asked.insert(field_read(program, number)?);
    // There are no flags at the first reading, and nothing is kept of that.
    let op = flag_read(program, number).unwrap_or(Op::Const(1));
    Some(Expr::new(op, Type::Bool, number.span))
}

/// The field that a number is simply read from.
fn field_read(program: &Program, number: &Expr) -> Option<FieldId> {
    match &number.op {
        Op::Throw(dice) => field_read(program, dice),
        Op::Field(Slot { field, .. })
        | Op::Unmodified(Slot { field, .. })
        | Op::KindValue(field, _) => Some(*field)
            .filter(|&it| is_number(&program[it].ty) && program[it].owner != Owner::Doctrine),
        _ => None,
    }
}

/// The same read, of that field's flag.
fn flag_read(program: &Program, number: &Expr) -> Option<Op> {
    let field = program[field_read(program, number)?].given?;
    Some(match &number.op {
        Op::Throw(dice) => flag_read(program, dice)?,
        Op::Field(slot) => Op::Field(Slot { field, ..slot.clone() }),
        Op::Unmodified(slot) => Op::Unmodified(Slot { field, ..slot.clone() }),
        Op::KindValue(_, kind) => Op::KindValue(field, kind.clone()),
        _ => return None,
    })
}

/// A flag is read apart from its number, so what they share is worked out twice.
pub fn require_repeatable(draft: &Draft<'_>, shared: Option<&Expr>) -> Checked<()> {
    let Some(shared) = shared.filter(|it| !draft.is_repeatable(it)) else { return Ok(()) };
    let message = "whether this is `none` cannot depend on dice or a choice in the same line";
    draft.errors.refuse(Code::NotPure, shared.span, message, "name their result with `let` first")
}
