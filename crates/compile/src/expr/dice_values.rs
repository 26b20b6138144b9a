//! Values of type `dice`. Dice are kept where that type is expected, and thrown anywhere else.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Operator};

use super::{ExprChecker, dice};
use crate::errors::Checked;
use crate::scope::{InScope, Purpose};
use crate::types::{Typed, math};

/// A value where dice are expected. It is dice, or else a number that converts to them.
pub fn kept(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Typed> {
    let (want, span) = (Type::Dice.into(), written.span);
    match &written.kind {
        ExprKind::Dice(dice) => {
            let threw_before = exprs.scope.throws_dice;
            let throw = exprs
                .with_purpose(Purpose::Roll, |exprs| dice::check_dice(exprs, dice, None, span));
            exprs.scope.throws_dice = threw_before;
            let throw = fixed(exprs, &throw?.expr)?;
            value_of(exprs, vec![throw], 0, span)
        }
        ExprKind::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) => {
            let left = exprs.expr(left, Some(&want))?;
            sum(exprs, left, *operator, right)
        }
        ExprKind::Binary(Operator::Multiply, left, right)
            if [left, right].iter().any(|it| matches!(it.kind, ExprKind::Dice(_))) =>
        {
            Err(only_sums(exprs, span))
        }
        _ => {
            let value = exprs.expr_kind(written, Some(&want))?;
            if exprs.scope.throws_dice && value.is(&Type::Int) {
                let message = "this throws dice now, where dice to throw later are expected";
                let hint = "to keep the result, name it with `let` first; dice that are kept look \
                            like `d3` or `2d6 + 1`";
                return exprs.errors.refuse(Code::BadDice, span, message, hint);
            }
            Ok(value)
        }
    }
}

/// `left + right` or `left - right`, with neither thrown.
pub fn sum(
    exprs: &mut ExprChecker<'_, '_>,
    left: Typed,
    operator: Operator,
    right: &ast::Expr,
) -> Checked<Typed> {
    let right = exprs.expr(right, Some(&Type::Dice.into()))?;
    let (span, has_dice) = (right.expr.span, [&left, &right].map(|it| it.is(&Type::Dice)));
    let ty = if has_dice == [false; 2] { Type::Int } else { Type::Dice };
    let (left, right) =
        (exprs.types().convert(left, Type::Dice)?, exprs.types().convert(right, Type::Dice)?);
    let how = match (operator, has_dice, &left.op, &right.op) {
        (Operator::Add, [true, true], &Op::Const(left), &Op::Const(right)) => {
            let parts = [left, right].map(|value| exprs.draft.program.dice_parts(value));
            let throws = parts.iter().flat_map(|it| it.0).flat_map(|it| it.throws.clone());
            let (throws, added) = (throws.collect(), parts[0].1.saturating_add(parts[1].1));
            return value_of(exprs, throws, added, span);
        }
        (Operator::Add, [false, _] | [_, false], ..) => Math::Add,
        (Operator::Subtract, [_, false], ..) => Math::Subtract,
        _ => return Err(only_sums(exprs, span)),
    };
    let sum = math(how, left, right, ty);
    // As a constant, it can have more dice added to it.
    let op = sum.combine(|it| if let Op::Const(value) = it.op { Some(value) } else { None });
    Ok(Typed { expr: Expr { op: op.map_or(sum.op, Op::Const), ..sum }, kind: None })
}

/// A value where no dice are expected. In a text, dice stay as they are written.
pub fn thrown(exprs: &mut ExprChecker<'_, '_>, value: Typed, span: Span) -> Checked<Typed> {
    if !value.is(&Type::Dice) || exprs.scope.purpose == Purpose::Message {
        return Ok(value);
    }
    if matches!(exprs.scope.purpose, Purpose::Condition | Purpose::Definition) {
        let written = exprs.draft.sources.text(span);
        let message = format!("`{written}` is dice, and they cannot be thrown here");
        let hint = format!(
            "write `average({written})`, or throw them in a `roll` or an action's body\n\
             a definition that gives dice says so, as in `define damage(u: unit): dice`"
        );
        return exprs.errors.refuse(Code::NotPure, span, &message, &hint);
    }
    exprs.scope.needs(exprs.errors, Effects::THROWS_DICE, span)?;
    Ok(Typed::new(Op::Throw(Box::new(Expr { span, ..value.expr })), Type::Int, span))
}

fn fixed(exprs: &ExprChecker<'_, '_>, throw: &Expr) -> Checked<FixedThrow> {
    let number = |expr: &Expr| exprs.draft.program.constant(expr, &[]);
    let Op::Dice(dice) = &throw.op else { return Err(only_sums(exprs, throw.span)) };
    let threshold = dice.threshold.as_ref().map_or(Some(0), number);
    let (message, hint) = match (number(&dice.count), threshold, &dice.rerolled) {
        _ if throw.ty != Type::Int => (
            "dice that are kept must come to a number".to_owned(),
            "keep the number of dice in an `int`, and throw them in a `roll`",
        ),
        (Some(count @ 0..=MAX_HANDFUL_DICE), Some(threshold), None) => {
            return Ok(FixedThrow { count, pool: dice.pool.clone(), threshold });
        }
        (Some(_), Some(_), None) => (
            format!("at most {MAX_HANDFUL_DICE} dice can be kept"),
            "keep the number of dice in an `int`, and throw `(number)d6`",
        ),
        _ => (
            "dice that are kept have their count and their targets written as numbers".to_owned(),
            "keep what varies in a field of its own, and throw `(count)d6cs>=target`",
        ),
    };
    exprs.errors.refuse(Code::BadDice, throw.span, &message, hint)
}

fn value_of(
    exprs: &mut ExprChecker<'_, '_>,
    throws: Vec<FixedThrow>,
    added: i64,
    span: Span,
) -> Checked<Typed> {
    let handfuls = &mut exprs.draft.program.handfuls;
    let position = handfuls.iter().position(|it| it.throws == throws).unwrap_or(handfuls.len());
    if position == MAX_HANDFULS {
        let message = format!("a scenario can keep at most {MAX_HANDFULS} different sets of dice");
        let hint = "keep the number of dice in an `int`, and throw `(number)d6`";
        return exprs.errors.refuse(Code::TooBig, span, &message, hint);
    }
    if position == handfuls.len() {
        handfuls.push(Handful::new(throws));
    }
    Ok(Typed::new(Op::Const(Handful::value_at(position).saturating_add(added)), Type::Dice, span))
}

fn only_sums(exprs: &ExprChecker<'_, '_>, span: Span) -> crate::errors::Reported {
    let message = "only a number can be added to dice that are kept, or taken from them";
    let hint = "dice that are kept look like `d3`, `2d6 + 1` or `d6 + d4`; do the rest where they are thrown";
    exprs.errors.error(Code::BadDice, span, message, hint)
}
