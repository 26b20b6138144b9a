//! `place is Woods or Town`. Only what a name stands for tells this from `place is Woods or night`,
//! so the grammar reads both alike, and the first is regrouped here.

use scn_ir::builtins::Form;
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Operator};

use super::ExprChecker;
use crate::errors::{Checked, Reported};
use crate::symbols::Global;
use crate::types::Typed;

/// `left or right`, with each alternative moved into the `is` before it. None if there is none to move.
pub fn regrouped(
    exprs: &ExprChecker<'_, '_>,
    left: &ast::Expr,
    right: &ast::Expr,
) -> Option<ast::Expr> {
    let terms = operands(left, Operator::Or).into_iter().chain([right]);
    let (mut groups, mut has_moved) = (Vec::<Vec<ast::Expr>>::new(), false);
    let terms: Vec<_> = terms.map(|term| operands(term, Operator::And)).collect();
    if !terms[1..].iter().any(|factors| is_alternative(exprs, factors[0])) {
        return None;
    }
    for factors in terms {
        let rest = factors[1..].iter().copied().cloned();
        if let Some(group) = groups.last_mut().filter(|_| is_alternative(exprs, factors[0]))
            && group.last_mut().is_some_and(|test| add_to(test, factors[0]))
        {
            group.extend(rest);
            has_moved = true;
        } else {
            groups.push(factors.into_iter().cloned().collect());
        }
    }
    let all = |group: Vec<_>| group.into_iter().reduce(|a, b| joined(Operator::And, a, b));
    groups
        .into_iter()
        .filter_map(all)
        .reduce(|a, b| joined(Operator::Or, a, b))
        .filter(|_| has_moved)
}

/// The values that a run of one operator joins. What is in brackets is one value.
fn operands(expr: &ast::Expr, operator: Operator) -> Vec<&ast::Expr> {
    match &expr.kind {
        ExprKind::Binary(it, a, b) if *it == operator && expr.span.end == b.span.end => {
            let mut all = operands(a, operator);
            all.push(b);
            all
        }
        _ => vec![expr],
    }
}

fn joined(operator: Operator, a: ast::Expr, b: ast::Expr) -> ast::Expr {
    ast::Expr {
        span: a.span.to(b.span),
        kind: ExprKind::Binary(operator, Box::new(a), Box::new(b)),
    }
}

/// Whether it can follow `is`, and is no condition by itself.
fn is_alternative(exprs: &ExprChecker<'_, '_>, expr: &ast::Expr) -> bool {
    let symbols = &exprs.draft.symbols;
    let is_named = |ty: &Type| matches!(ty, Type::Enum(_) | Type::Side | Type::Kind);
    let program = &exprs.draft.program;
    match &expr.kind {
        ExprKind::None => true,
        ExprKind::Field(_, name) => {
            let fields = program.fields.iter().filter(|it| program.name(it.rule) == name.text);
            let mut types = fields.map(|field| &field.ty).peekable();
            matches!(&*name.text, "side" | "kind" | "terrain") && types.peek().is_none()
                || types.peek().is_some() && types.all(is_named)
        }
        ExprKind::Name(name) if let Some(local) = exprs.scope.position(name) => {
            exprs.scope.locals[local].ty.as_ref().is_some_and(|ty| is_named(&ty.base))
        }
        ExprKind::Dice(dice) => dice.coordinate.iter().any(|it| symbols.variants.contains_key(it)),
        ExprKind::Name(name) => match symbols.global(name) {
            Some(Global::Variable(field)) => is_named(&program[field].ty),
            Some(Global::Option(option)) => is_named(&program[option].ty),
            Some(Global::Kind(_) | Global::Side(_) | Global::Region(_) | Global::Place(_)) => true,
            Some(_) => false,
            None => {
                let mut states = builtins::available(Form::State, exprs.draft.is_table);
                symbols.variants.contains_key(name) || states.any(|row| row.name == name)
            }
        },
        _ => false,
    }
}

/// False unless `test` is an `is`, an `is in` or their denial, with no brackets round it.
fn add_to(test: &mut ast::Expr, alternative: &ast::Expr) -> bool {
    let is_added = match &mut test.kind {
        ExprKind::Not(inner) if inner.span.end == test.span.end => add_to(inner, alternative),
        ExprKind::Binary(Operator::Is | Operator::IsIn, _, so_far)
            if so_far.span.end == test.span.end =>
        {
            **so_far = joined(Operator::Or, (**so_far).clone(), alternative.clone());
            true
        }
        _ => false,
    };
    if is_added {
        test.span = test.span.to(alternative.span);
    }
    is_added
}

/// `left is right`, where `right` is one alternative or several.
pub fn check(
    exprs: &mut ExprChecker<'_, '_>,
    left: &ast::Expr,
    right: &ast::Expr,
) -> Checked<Typed> {
    let alternatives = each_of(right);
    let is_name = matches!(alternatives[0].kind, ExprKind::Name(_));
    let value = match right.kind {
        ExprKind::None => exprs.unthrown(left)?,
        _ => exprs.expr(left, exprs.likely_type(left).filter(|_| is_name).as_ref())?,
    };
    any_of(exprs, value, &alternatives, |exprs, value, it| exprs.is(value, left, it))
}

/// `left is in West or East`.
pub fn in_any(
    exprs: &mut ExprChecker<'_, '_>,
    left: &ast::Expr,
    right: &ast::Expr,
) -> Checked<Typed> {
    let value = exprs.expr(left, exprs.likely_type(left).as_ref())?;
    any_of(exprs, value, &each_of(right), |exprs, value, it| {
        Ok(Expr::new(exprs.holds(left, Some(value), it)?, Type::Bool, it.span))
    })
}

fn each_of(alternatives: &ast::Expr) -> Vec<&ast::Expr> {
    match &alternatives.kind {
        ExprKind::Binary(Operator::Or, a, b) => [operands(a, Operator::Or), vec![b]].concat(),
        _ => vec![alternatives],
    }
}

/// Whether it is a list of nothing but the names of kinds.
pub fn lists_kinds(exprs: &ExprChecker<'_, '_>, list: &ast::Expr) -> bool {
    let is_kind = |item: &ast::Expr| {
        matches!(&item.kind, ExprKind::Name(name) if !exprs.scope.has_local(name))
            && exprs.likely_type(item).is_some_and(|ty| ty.base == Type::Kind)
    };
    matches!(&list.kind, ExprKind::List(items) if !items.is_empty() && items.iter().all(is_kind))
}

/// `left is in [Woods, Town]`. A unit or a place is of one of those kinds, and a kind is one of them.
pub fn among_kinds(
    exprs: &mut ExprChecker<'_, '_>,
    left: &ast::Expr,
    list: &ast::Expr,
) -> Checked<Typed> {
    let value = exprs.expr(left, exprs.likely_type(left).as_ref())?;
    match (&list.kind, &value.expr.ty) {
        (ExprKind::List(items), Type::Unit | Type::Place) => {
            any_of(exprs, value, &Vec::from_iter(items), |exprs, value, it| {
                exprs.is(value, left, it)
            })
        }
        _ => Ok(Typed::new(exprs.holds(left, Some(value), list)?, Type::Bool, list.span)),
    }
}

fn any_of(
    exprs: &mut ExprChecker<'_, '_>,
    value: Typed,
    alternatives: &[&ast::Expr],
    test: impl Fn(&mut ExprChecker<'_, '_>, Typed, &ast::Expr) -> Checked<Expr>,
) -> Checked<Typed> {
    let span = value.expr.span;
    let mut once = None;
    let value = if alternatives.len() == 1 || can_be_repeated(&value.expr) {
        value
    } else {
        // Going through a list of one works the value out once, and so throws its dice once.
        let (ty, binder) = (value.ty(), exprs.scope.unnamed_local());
        let list = Expr::new(Op::List(vec![value.expr]), ty.base.clone().list(), span);
        once = Some((list.ty.clone(), Selection::all(Source::List(Box::new(list)), binder)));
        Typed::new(Op::Local(binder), ty, span)
    };
    let tests: Vec<_> = alternatives.iter().map(|it| test(exprs, value.clone(), it)).collect();
    let either = |a, b| Expr::new(Op::Or(Box::new([a, b])), Type::Bool, span);
    let test = tests.into_iter().collect::<Checked<Vec<_>>>()?.into_iter().reduce(either);
    let Some((ty, selection)) = once else {
        return Ok(Typed { expr: test.ok_or(Reported)?, kind: None });
    };
    let passed = Expr::new(Op::Select(Box::new(Selection { filter: test, ..selection })), ty, span);
    Ok(Typed::new(Op::Reduce(Reduction::Any, Box::new(passed)), Type::Bool, span))
}

/// Whether it is cheap, and sure to come out the same again.
fn can_be_repeated(value: &Expr) -> bool {
    match &value.op {
        Op::Local(_) | Op::Const(_) | Op::Option(_) | Op::NamedPlace(_) | Op::Coordinate(_) => true,
        Op::Field(slot) => slot.of.as_deref().is_none_or(can_be_repeated),
        Op::Builtin(builtin, values) => {
            !builtin.effects().intersects(Effects::CHANCE) && values.iter().all(can_be_repeated)
        }
        _ => false,
    }
}
