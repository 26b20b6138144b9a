//! `the side with most morale, then most gold`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Merit, Name};

use super::ExprChecker;
use crate::errors::Checked;
use crate::scope::InScope;
use crate::types::{Typed, applied, builtin, compare, constants, int, is_ordered};

/// Each one doubles the code.
const MAX_MERITS: usize = 5;

/// A list of the one played side that is ahead of all the others, which is empty after a tie.
pub fn check(exprs: &mut ExprChecker<'_, '_>, merits: &[Merit], span: Span) -> Checked<Typed> {
    if let Some(extra) = merits.get(MAX_MERITS) {
        let message = format!("sides are ranked by at most {MAX_MERITS} things");
        return exprs.errors.refuse(
            Code::TooBig,
            extra.key.span,
            &message,
            "leave the rest a draw",
        );
    }
    let list = |op| Expr::new(op, Type::Side.list(), span);
    let ahead = level_at_the_top(exprs, merits, span)?;
    let count = Expr::new(Op::Reduce(Reduction::Count, Box::new(ahead.clone())), Type::Int, span);
    let is_alone = compare(Comparison::Equal, count, int(1, span));
    let choice = Op::If(Box::new([is_alone, ahead, list(Op::List(Vec::new()))]));
    Ok(Typed { expr: list(choice), kind: None })
}

/// The played sides that are best by the first merit, and of those by the next, and so on.
fn level_at_the_top(
    exprs: &mut ExprChecker<'_, '_>,
    merits: &[Merit],
    span: Span,
) -> Checked<Expr> {
    let Some((Merit { key, is_most }, earlier)) = merits.split_last() else {
        let sides = &exprs.draft.program.sides;
        let unplayed = (0..sides.len()).filter(|&side| sides[side].role == SideRole::Unplayed);
        let lists = vec![
            applied(Builtin::Sides, Vec::new(), span).expr,
            constants(unplayed, Type::Side.into(), span).expr,
        ];
        return Ok(builtin(Builtin::Without, lists, Type::Side.list(), span));
    };
    let mut contenders = || {
        let sides = level_at_the_top(exprs, earlier, key.span)?;
        keyed(exprs, sides, key)
    };
    let ((mut all, key_of_each), (mut ahead, own_key)) = (contenders()?, contenders()?);
    let ty = own_key.ty.clone();
    all.mapped = Some(key_of_each);
    let keys = Expr::new(Op::Select(Box::new(all)), ty.clone().list(), span);
    let how = if *is_most { Reduction::Max } else { Reduction::Min };
    let best = Expr::new(Op::Reduce(how, Box::new(keys)), ty, span);
    ahead.filter = Some(compare(Comparison::Equal, own_key, best));
    Ok(Expr::new(Op::Select(Box::new(ahead)), Type::Side.list(), span))
}

/// Some sides, and the key of each.
fn keyed(
    exprs: &mut ExprChecker<'_, '_>,
    sides: Expr,
    key: &ast::Expr,
) -> Checked<(Selection, Expr)> {
    let (selection, span) = (exprs.selection_over(sides), key.span);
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
