//! The rules of movement and sight.

use std::collections::BTreeMap;

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use super::costs::{self, MET, if_known};
use super::triggers;
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Errors};
use crate::expr::ExprChecker;
use crate::scope::{InScope, Purpose};
use crate::types::all_of;

pub fn define_movements(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (index, (entry, _)) in each!(entries, Movement).enumerate() {
        costs::define_costs(draft, MovementId::new(index));
        let scopes = std::mem::take(&mut draft.symbols.movements[index].scopes);
        for ((written, part), scope) in each!(entry.parts(), Movement).zip(scopes) {
            let Some(mut scope) = scope else { continue };
            let secret = written.secret.filter(|_| written.secret != entry.secret);
            let errors = draft.errors;
            hindrances(&mut ExprChecker { draft, scope: &mut scope, errors }, part, secret, index);
        }
    }
    for entry in entries {
        if let D::Sight { obstacle, blocked } = entry.kind() {
            let blocker =
                ExprChecker::in_rule(draft, Purpose::Condition, entry.secret, &[], |exprs| {
                    let (_, is_kind) =
                        triggers::bind_narrowed(exprs, obstacle, Some(&Type::Place.into())).ok()?;
                    all_of(is_kind.into_iter().chain([exprs.condition(blocked).ok()?]))
                });
            let blocker = blocker.map(|blocker| if_known(draft, entry.secret, blocker, 0));
            draft.program.sight_blockers.extend(blocker);
        }
    }
}

/// Checks the lines of a movement or of an extension, other than its costs.
fn hindrances(
    exprs: &mut ExprChecker<'_, '_>,
    part: &ast::Movement,
    secret: Option<SecretId>,
    index: usize,
) {
    let tolls: Vec<_> = part.tolls.iter().filter_map(|toll| check_toll(exprs, toll).ok()).collect();
    let blocked: Vec<_> =
        part.blocked.iter().filter_map(|when| exprs.condition(when).ok()).collect();
    let stops: Vec<_> = part
        .stops
        .iter()
        .filter_map(|(met, when)| check_stop(exprs, met.as_ref(), when).ok())
        .collect();
    let [tolls, blocked, stops] = [tolls, blocked, stops].map(|lines| {
        Vec::from_iter(lines.into_iter().map(|it| if_known(exprs.draft, secret, it, 0)))
    });
    let movement = &mut exprs.draft.program.movements[index];
    movement.tolls.extend(tolls);
    movement.blocked.extend(blocked);
    movement.stops.extend(stops);
}

fn check_toll(exprs: &mut ExprChecker<'_, '_>, toll: &ast::Expr) -> Checked<Expr> {
    if exprs.draft.is_table {
        return exprs.expr_as(toll, Type::Length);
    }
    let hint = "on a grid, write a `cost` that reads `hexside(from, to)`";
    Err(exprs.errors.misplaced(toll.span, "a toll is for open tables", hint))
}

fn check_stop(
    exprs: &mut ExprChecker<'_, '_>,
    met: Option<&Name>,
    when: &ast::Expr,
) -> Checked<Expr> {
    match (met, exprs.draft.is_table) {
        (None, false) => exprs.condition(when),
        (Some(met), true) => exprs.scoped(|exprs| {
            exprs.scope.bind_as(&met.text, MET, Some(Type::Unit.into()));
            exprs.note_binding(met);
            exprs.condition(when)
        }),
        (Some(met), false) => Err(exprs.errors.misplaced(
            met.span,
            "on a grid, a move stops at a place",
            "write `stop when any(units at to ...)`",
        )),
        (None, true) => Err(exprs.errors.misplaced(
            when.span,
            "on an open table, a move stops at a figure",
            "write `stop at other when ...`",
        )),
    }
}

/// On a grid, `travel` heeds all that blocks a step except other units. It cannot take a definition
/// apart to do so.
pub fn check_travel(program: &Program, errors: &Errors) {
    let mut uses = BTreeMap::new();
    program.walk(&mut |node| {
        if let Node::Expr(Expr { op: Op::Builtin(Builtin::Travel(movement), _), span, .. }) = node {
            uses.entry(*movement).or_insert(*span);
        }
    });
    let analysis = (!uses.is_empty()).then(|| Analysis::of(program));
    for (movement, used) in uses {
        let blocked = program[movement].blocked.iter();
        let tests: Vec<_> =
            blocked.filter_map(|it| analysis.as_ref()?.apart_from_units(program, it)).collect();
        for part in tests.iter().flat_map(Certainty::parts) {
            let Certainty::Buried(call) = part else { continue };
            let error = Diagnostic::error(Code::Ambiguous, "`travel` heeds the ground and passes through units, but this definition may ask about both")
.label(*call, "ground or units?")
.label(used, "needed here")
.hint("give the ground and the units a `blocked` line each");
            errors.report_new(error);
        }
    }
}
