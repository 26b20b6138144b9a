//! In a question to `scn odds`, a kind's name where a rule takes a unit stands for a fresh unit of
//! that kind: `harm(Rifleman, Rifle)`, or `attack_result([Infantry, Infantry], Cavalry at Woods)`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind};

use super::ExprChecker;
use crate::errors::Checked;
use crate::scope::{InScope, Purpose, StandIn};
use crate::symbols::Global;
use crate::types::{Ty, Typed, kind_value};

/// A value that the question gives to one of the scenario's rules.
pub fn argument(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr, want: &Ty) -> Checked<Expr> {
    if let (ExprKind::List(items), Some(item)) = (&written.kind, want.element())
        && item.base == Type::Unit
    {
        let items: Vec<_> = items.iter().map(|it| argument(exprs, it, &item)).collect();
        let items = items.into_iter().collect::<Checked<_>>()?;
        return Ok(Expr::new(Op::List(items), want.base.clone(), written.span));
    }
    let selection = match &written.kind {
        ExprKind::Select(selection) => (**selection).clone(),
        _ => ast::Selection::all(written.clone()),
    };
    let takes_one = matches!(want.base, Type::Unit | Type::Place | Type::Point);
    let Some(kind) = kind_of(exprs, &selection).filter(|_| takes_one) else {
        return exprs.expr_as(written, want);
    };
    if want.base != Type::Unit && selection.at.is_none() {
        let hint = "follow it with `at` and a place or a terrain";
        return exprs.errors.refuse(Code::Incomplete, written.span, "where does it stand?", hint);
    }
    // It is made before the question is asked, so it cannot see the question's own names.
    let locals = std::mem::take(&mut exprs.scope.locals);
    let (side, at) = exprs.with_purpose(Purpose::Condition, |exprs| {
        let side = exprs.optional(selection.of.as_ref(), Type::Side);
        (side, position(exprs, selection.at.as_ref(), written.span))
    });
    exprs.scope.locals = locals;
    let local = exprs.scope.unnamed_local();
    exprs.scope.stand_ins.push(StandIn { local, kind, side: side?, at: at? });
    let unit = Typed::new(Op::Local(local), exprs.types().instance_of(kind), written.span);
    exprs.types().convert(unit, want)
}

/// The kind of unit that a selection names, if it says no more than its side and its place.
fn kind_of(exprs: &ExprChecker<'_, '_>, selection: &ast::Selection) -> Option<KindId> {
    let ast::Selection {
        source,
        binder: None,
        within: None,
        filter: None,
        order: None,
        mapped: None,
        ..
    } = selection
    else {
        return None;
    };
    let ExprKind::Name(name) = &source.kind else { return None };
    let Global::Kind(kind) = exprs.draft.symbols.global(name)? else { return None };
    (exprs.draft.program[kind].class == KindClass::Unit && !exprs.scope.has_local(name))
        .then_some(kind)
}

/// Among several places, such as all those of a terrain, it is the first that is empty.
fn position(exprs: &mut ExprChecker<'_, '_>, at: Option<&ast::Expr>, span: Span) -> Checked<Expr> {
    let ty = exprs.types().position_type();
    let Some(at) = at else { return Ok(Expr::blank(ty.base, span)) };
    let mut place = exprs.expr(at, Some(&ty))?;
    if place.is(&Type::Place.list()) {
        let mut places = exprs.selection_over(place.expr);
        let at = Some(Expr::new(Op::Local(places.binder), Type::Place, span));
        let there = Source::Units(Box::new(UnitSource { at, ..UnitSource::default() }));
        let there = Selection::all(there, exprs.scope.unnamed_local());
        let there = Expr::new(Op::Select(Box::new(there)), Type::Unit.list(), span);
        places.order =
            Some(Expr::new(Op::Reduce(Reduction::Count, Box::new(there)), Type::Int, span));
        let places = Expr::new(Op::Select(Box::new(places)), Type::Place.list(), span);
        place = Typed::new(Op::Reduce(Reduction::First, Box::new(places)), Type::Place, span);
    }
    exprs.types().convert(place, ty)
}

/// The statements that make the question's units. Unless it says otherwise, the last of several is
/// the second side's, and the others are the first's.
pub fn creations(exprs: &mut ExprChecker<'_, '_>) -> Block {
    let sides = &exprs.draft.program.sides;
    let fighting: Vec<usize> =
        (0..sides.len()).filter(|&it| sides[it].role != SideRole::Seat).collect();
    let all = std::mem::take(&mut exprs.scope.stand_ins);
    let last = all.len().saturating_sub(1);
    let create = |(index, StandIn { local, kind, side, at }): (usize, StandIn)| {
        let span = at.span;
        let usual =
            fighting.get(usize::from(index == last && index > 0)).map_or(NONE, |&it| it as i64);
        let side = side.unwrap_or(Expr::new(Op::Const(usual), Type::Side, span));
        let unit = Op::Create(Box::new([kind_value(kind, span).expr, side, at]));
        Stmt { act: Act::Let(local, Expr::new(unit, Type::Unit, span)), span }
    };
    all.into_iter().enumerate().map(create).collect()
}
