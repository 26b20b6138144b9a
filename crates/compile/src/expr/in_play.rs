//! Where a list that was kept leaves out the units that have been removed since.

use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Operator};

use super::ExprChecker;

/// How many definitions are looked into for one list.
const MAX_CALLS: usize = 8;

/// A list to choose from, or to draw from by lot.
pub fn for_choice(exprs: &mut ExprChecker<'_, '_>, list: Expr) -> Expr {
    match may_hold_the_removed(&exprs.draft.program, &list) {
        true => exprs.scope.still_in_play(list),
        false => list,
    }
}

/// False too in the first edition, which offered them.
pub fn may_hold_the_removed(program: &Program, list: &Expr) -> bool {
    program.edition > Edition::FIRST && is_kept(program, list, &mut { MAX_CALLS })
}

/// Whether it is a list of units that is not all selected afresh.
fn is_kept(program: &Program, list: &Expr, calls_left: &mut usize) -> bool {
    match &list.op {
        _ if list.ty.element() != Some(&Type::Unit) => false,
        Op::Select(_) => false,
        Op::If(parts) => parts[1..].iter().any(|part| is_kept(program, part, calls_left)),
        Op::Builtin(_, given) => given.iter().any(|part| is_kept(program, part, calls_left)),
        Op::Call(id, _)
            if let FunctionBody::Value(body) = &program[*id].body
                && *calls_left > 0 =>
        {
            *calls_left -= 1;
            is_kept(program, body, calls_left)
        }
        _ => true,
    }
}

/// The named lists of units that a `while` waits to see emptied, as in `any(attackers)` and
/// `count(attackers) > 1`. Such a list never changes, so it can only mean those still in play.
pub fn lists_watched(exprs: &ExprChecker<'_, '_>, condition: &ast::Expr) -> Vec<LocalId> {
    let asked = |call: &ast::Expr, functions: &[&str]| {
        let ExprKind::Call(function, values) = &call.kind else { return None };
        let [ast::Expr { kind: ExprKind::Name(name), .. }] = &values[..] else { return None };
        let local = &exprs.scope.locals[exprs.scope.position(name)?];
        let is_of_units = local.ty.as_ref().is_some_and(|ty| ty.base == Type::Unit.list());
        (is_of_units && functions.contains(&&*function.text)).then_some(local.id)
    };
    match &condition.kind {
        _ if exprs.draft.program.edition == Edition::FIRST => Vec::new(),
        ExprKind::Not(inner) => lists_watched(exprs, inner),
        ExprKind::Binary(Operator::And | Operator::Or, left, right) => {
            [lists_watched(exprs, left), lists_watched(exprs, right)].concat()
        }
        // Against a name, it may be the end of a count through the list.
        ExprKind::Binary(Operator::Compare(_), count, limit)
            if matches!(limit.kind, ExprKind::Whole(_)) =>
        {
            Vec::from_iter(asked(count, &["count"]))
        }
        _ => Vec::from_iter(asked(condition, &["any", "no"])),
    }
}
