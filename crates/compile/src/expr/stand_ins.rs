//! In a question to `scn odds`, a kind's name where a rule takes a unit stands for a fresh unit of
//! that kind: `harm(Rifleman, Rifle)`, or `attack_result([Infantry, Infantry], Cavalry at Woods)`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind};

use super::ExprChecker;
use crate::errors::Checked;
use crate::scope::{InScope, Purpose, StandIn, StandIns};
use crate::symbols::Global;
use crate::types::{Ty, Typed, builtin, compare, int, kind_value, math};

/// A value that the question gives to one of the scenario's rules.
pub fn argument(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr, want: &Ty) -> Checked<Expr> {
    if let (ExprKind::List(items), Some(item)) = (&written.kind, want.element())
        && item.base == Type::Unit
    {
        let items: Vec<_> = items.iter().map(|it| argument(exprs, it, &item)).collect();
        exprs.scope.stand_ins.defender = None;
        let items = items.into_iter().collect::<Checked<_>>()?;
        return Ok(Expr::new(Op::List(items), want.base.clone(), written.span));
    }
    let selection = match &written.kind {
        ExprKind::Select(selection) => (**selection).clone(),
        _ => ast::Selection::all(written.clone()),
    };
    let takes_one = matches!(want.base, Type::Unit | Type::Place | Type::Point);
    let Some(kind) = kind_of(exprs, &selection).filter(|_| takes_one) else {
        let value = exprs.expr_as(written, want)?;
        if value.ty == Type::Place
            && matches!(value.op, Op::Const(_) | Op::Coordinate(_) | Op::NamedPlace(_))
        {
            exprs.scope.stand_ins.centre = Some(Typed { expr: value.clone(), kind: None });
        }
        return Ok(value);
    };
    if want.base != Type::Unit && selection.at.is_none() {
        let hint = "follow it with `at` and a place or a terrain";
        return exprs.errors.refuse(Code::Incomplete, written.span, "where does it stand?", hint);
    }
    // It is made before the question is asked, so it cannot see the question's own names.
    let locals = std::mem::take(&mut exprs.scope.locals);
    let (side, at) = exprs.with_purpose(Purpose::Condition, |exprs| {
        let side = exprs.optional(selection.of.as_ref(), Type::Side);
        (side, selection.at.as_ref().map(|at| position(exprs, at)).transpose())
    });
    exprs.scope.locals = locals;
    let local = exprs.scope.unnamed_local();
    let unit = Typed::new(Op::Local(local), exprs.types().instance_of(kind), written.span);
    let stand_ins = &mut exprs.scope.stand_ins;
    stand_ins.all.push(StandIn { local, kind, side: side?, at: at?, span: written.span });
    stand_ins.defender = (stand_ins.all.len() > 1).then_some(local);
    if selection.at.is_some() {
        stand_ins.centre = Some(unit.clone());
    }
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

/// Among several places, such as all those of a terrain, it is the emptiest.
fn position(exprs: &mut ExprChecker<'_, '_>, at: &ast::Expr) -> Checked<Expr> {
    let ty = exprs.types().position_type();
    let mut place = exprs.expr(at, Some(&ty))?;
    if place.is(&Type::Place.list()) {
        place = Typed { expr: emptiest(exprs, place.expr, None), kind: None };
    }
    exprs.types().convert(place, ty)
}

/// The first of some places that has the fewest units, and if possible no hexside toward `centre`.
fn emptiest(exprs: &mut ExprChecker<'_, '_>, places: Expr, centre: Option<Expr>) -> Expr {
    let (span, mut places) = (places.span, exprs.selection_over(places));
    let each = Expr::new(Op::Local(places.binder), Type::Place, span);
    let there =
        Source::Units(Box::new(UnitSource { at: Some(each.clone()), ..UnitSource::default() }));
    let there = Selection::all(there, exprs.scope.unnamed_local());
    let there = Expr::new(Op::Select(Box::new(there)), Type::Unit.list(), span);
    let mut crowd = Expr::new(Op::Reduce(Reduction::Count, Box::new(there)), Type::Int, span);
    if let Some(centre) = centre {
        let between = builtin(Builtin::Hexside, vec![each, centre], Type::Place, span);
        let is_open = compare(Comparison::Equal, between, Expr::blank(Type::Place, span));
        let penalty = Op::If(Box::new([is_open, int(0, span), int(i32::MAX.into(), span)]));
        crowd = math(Math::Add, crowd, Expr::new(penalty, Type::Int, span), Type::Int);
    }
    places.order = Some(crowd);
    let places = Expr::new(Op::Select(Box::new(places)), Type::Place.list(), span);
    Expr::new(Op::Reduce(Reduction::First, Box::new(places)), Type::Place, span)
}

/// Where a unit stands that is given no place: next to the centre, or with none off the map.
fn beside(exprs: &mut ExprChecker<'_, '_>, centre: Option<Typed>, span: Span) -> Expr {
    let ty = exprs.types().position_type();
    match centre.and_then(|centre| exprs.types().convert(centre, &ty).ok()) {
        None => Expr::blank(ty.base, span),
        Some(point) if exprs.draft.is_table => point,
        Some(place) => {
            let around =
                builtin(Builtin::Neighbours, vec![place.clone()], Type::Place.list(), span);
            emptiest(exprs, around, Some(place))
        }
    }
}

/// The statements that make the question's units. Unless it says otherwise, the defender is the second
/// side's, and the others are the first's.
pub fn creations(exprs: &mut ExprChecker<'_, '_>) -> Block {
    let sides = &exprs.draft.program.sides;
    let fighting: Vec<usize> =
        (0..sides.len()).filter(|&it| sides[it].role != SideRole::Seat).collect();
    let StandIns { mut all, centre, defender } = std::mem::take(&mut exprs.scope.stand_ins);
    all.sort_by_key(|unit| unit.at.is_none());
    let create = |StandIn { local, kind, side, at, span }| {
        let usual =
            fighting.get(usize::from(defender == Some(local))).map_or(NONE, |&it| it as i64);
        let side = side.unwrap_or(Expr::new(Op::Const(usual), Type::Side, span));
        let at = at.unwrap_or_else(|| beside(exprs, centre.clone(), span));
        let unit = Op::Create(Box::new([kind_value(kind, span).expr, side, at]));
        Stmt { act: Act::Let(local, Expr::new(unit, Type::Unit, span)), span }
    };
    all.into_iter().map(create).collect()
}
