//! The selections that the compiler writes itself.

use scn_ir::*;

use super::ExprChecker;
use crate::types::{Ty, Typed, geometry, is_of_kind};

/// The items of a list that pass a test.
pub fn those_where(
    exprs: &mut ExprChecker<'_, '_>,
    list: Typed,
    test: impl FnOnce(&mut ExprChecker<'_, '_>, Expr) -> Expr,
) -> Typed {
    let (ty, span) = (list.ty(), list.expr.span);
    let mut selection = exprs.selection_over(list.expr);
    let item = ty.base.element().cloned().unwrap_or(Type::Nothing);
    selection.filter = Some(test(exprs, Expr::new(Op::Local(selection.binder), item, span)));
    Typed::new(Op::Select(Box::new(selection)), ty, span)
}

/// The units or places of a kind that is not known until play, as its bare name would give them.
/// A kind that is named here, or left to chance, stays as it is.
pub fn all_of_kind(exprs: &mut ExprChecker<'_, '_>, kind: Typed, instance: Ty) -> Typed {
    if matches!(kind.expr.op, Op::Const(_)) || !exprs.draft.is_repeatable(&kind.expr) {
        return kind;
    }
    let all = exprs.names().everything_of(instance, kind.expr.span);
    those_where(exprs, all, |_, each| is_of_kind(each, kind.expr))
}

/// Whether a cell is one of some places, or a point is in one.
pub fn is_among(exprs: &mut ExprChecker<'_, '_>, position: Expr, places: Expr) -> Expr {
    let span = places.span;
    if !exprs.draft.is_table {
        return Expr::new(Op::Contains(Box::new([position, places])), Type::Bool, span);
    }
    let any =
        |some: Typed| Expr::new(Op::Reduce(Reduction::Any, Box::new(some.expr)), Type::Bool, span);
    let any_around = |exprs: &mut ExprChecker<'_, '_>, point: Expr| {
        any(those_where(exprs, Typed { expr: places, kind: None }, |_, place| {
            geometry(Geometry::Inside, vec![point, place], Type::Bool, span)
        }))
    };
    if exprs.draft.is_repeatable(&position) {
        return any_around(exprs, position);
    }
    // Going through a list of one works the point out once.
    any(those_where(
        exprs,
        Typed::new(Op::List(vec![position]), Type::Point.list(), span),
        any_around,
    ))
}
