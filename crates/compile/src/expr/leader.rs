//! `the side with most morale`.

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::ExprChecker;
use crate::errors::Checked;
use crate::scope::InScope;
use crate::types::{Typed, applied, builtin, compare, constants, int, is_ordered};

/// A list of the one played side that is ahead of all the others, which is empty after a tie.
pub fn check(
    exprs: &mut ExprChecker<'_, '_>,
    key: &ast::Expr,
    is_most: bool,
    span: Span,
) -> Checked<Typed> {
    let list = |op| Expr::new(op, Type::Side.list(), span);
    let (mut all, key_of_each) = keyed(exprs, key)?;
    let (mut ahead, own_key) = keyed(exprs, key)?;
    let ty = own_key.ty.clone();
    all.mapped = Some(key_of_each);
    let keys = Expr::new(Op::Select(Box::new(all)), ty.clone().list(), span);
    let how = if is_most { Reduction::Max } else { Reduction::Min };
    let best = Expr::new(Op::Reduce(how, Box::new(keys)), ty, span);
    ahead.filter = Some(compare(Comparison::Equal, own_key, best));
    let ahead = list(Op::Select(Box::new(ahead)));
    let count = Expr::new(Op::Reduce(Reduction::Count, Box::new(ahead.clone())), Type::Int, span);
    let is_alone = compare(Comparison::Equal, count, int(1, span));
    let choice = Op::If(Box::new([is_alone, ahead, list(Op::List(Vec::new()))]));
    Ok(Typed { expr: list(choice), kind: None })
}

/// The played sides, and the key of each.
fn keyed(exprs: &mut ExprChecker<'_, '_>, key: &ast::Expr) -> Checked<(Selection, Expr)> {
    let (sides, span) = (&exprs.draft.program.sides, key.span);
    let unplayed = (0..sides.len()).filter(|&side| sides[side].role == SideRole::Unplayed);
    let lists = vec![
        applied(Builtin::Sides, Vec::new(), span).expr,
        constants(unplayed, Type::Side.into(), span).expr,
    ];
    let selection = exprs.selection_over(builtin(Builtin::Without, lists, Type::Side.list(), span));
    let side = Expr::new(Op::Local(selection.binder), Type::Side, span);
    let fields = &exprs.draft.symbols.fields.by_name;
    let key = match &key.kind {
        ExprKind::Name(name) if fields.contains_key(&(Owner::Side, name.clone())) => {
            let name = Name { text: name.clone(), span };
            let field = exprs.lookup().field_of(Owner::Side, None, &name)?;
            exprs.lookup().read(Slot { field, of: Some(Box::new(side)) }, span)
        }
        ExprKind::Name(name) if name == "points" && exprs.draft.symbols.global(name).is_none() => {
            applied(Builtin::Score, vec![Typed { expr: side, kind: None }], span)
        }
        _ => exprs.scoped(|exprs| {
            exprs.scope.bind_as("it", selection.binder, Some(Type::Side.into()));
            exprs.expr(key, None)
        })?,
    };
    if !is_ordered(&key.expr.ty) {
        let hint =
            "name a side's field, or give a number for the side `it`, as in `count(units of it)`";
        return Err(exprs.types().expected("a number", &key, hint));
    }
    Ok((selection, key.expr))
}
