//! The rules of movement and sight.

use std::collections::BTreeMap;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use super::triggers;
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::{Checked, Errors};
use crate::expr::ExprChecker;
use crate::scope::{InScope, Purpose};
use crate::types::{all_of, int, math};

/// The figure that a move on a table meets.
const MET: LocalId = LocalId(2);

pub fn define_movements(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (index, (entry, _)) in each!(entries, Movement).enumerate() {
        let mut costs = Vec::new();
        for (written, part) in each!(entry.parts(), Movement) {
            let secret = written.secret.filter(|_| written.secret != entry.secret);
            ExprChecker::in_rule(draft, Purpose::Condition, entry.secret, &[], |exprs| {
                movement_part(exprs, part, secret, index, &mut costs).ok();
            });
        }
        draft.program.movements[index].cost =
            total_cost(draft.is_table, costs, entry.declaration.span);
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

fn movement_part(
    exprs: &mut ExprChecker<'_, '_>,
    part: &ast::Movement,
    secret: Option<SecretId>,
    index: usize,
    costs: &mut Vec<Expr>,
) -> Checked<()> {
    let (types, names, message): (&[Type], _, _) = match exprs.draft.is_table {
        true => (
            &[Type::Unit, Type::Place],
            "unit, ground",
            "on an open table, a movement names the unit and a piece of terrain",
        ),
        false => (
            &[Type::Unit, Type::Place, Type::Place],
            "unit, from, to",
            "a movement names the unit, the place it leaves and the place it enters",
        ),
    };
    if part.parameters.len() != types.len() {
        let hint = format!("write `movement {}({names})`", part.name.text);
        return exprs.errors.refuse(Code::WrongArguments, part.name.span, message, &hint);
    }
    for (parameter, ty) in part.parameters.iter().zip(types) {
        triggers::bind_narrowed(exprs, parameter, Some(&ty.clone().into()))?;
    }
    exprs.scope.next_local = MET.0 + 1;
    let cost_type = if exprs.draft.is_table { Type::Fraction } else { Type::Int }.into();
    let own_costs: Vec<_> =
        part.costs.iter().filter_map(|cost| exprs.expr_as(cost, &cost_type).ok()).collect();
    let tolls: Vec<_> = part.tolls.iter().filter_map(|toll| check_toll(exprs, toll).ok()).collect();
    let blocked: Vec<_> =
        part.blocked.iter().filter_map(|when| exprs.condition(when).ok()).collect();
    let stops: Vec<_> = part
        .stops
        .iter()
        .filter_map(|(met, when)| check_stop(exprs, met.as_ref(), when).ok())
        .collect();
    let free = if exprs.draft.is_table { Fraction::new(1, 1).map_or(0, Fraction::pack) } else { 0 };
    costs.extend(own_costs.into_iter().map(|cost| if_known(exprs.draft, secret, cost, free)));
    let [tolls, blocked, stops] = [tolls, blocked, stops].map(|lines| {
        Vec::from_iter(lines.into_iter().map(|it| if_known(exprs.draft, secret, it, 0)))
    });
    let movement = &mut exprs.draft.program.movements[index];
    movement.tolls.extend(tolls);
    movement.blocked.extend(blocked);
    movement.stops.extend(stops);
    Ok(())
}

/// A line that stands in a secret gives `otherwise` to a seat that does not know the secret, so
/// that it does not show in what that seat sees or is offered.
fn if_known(draft: &Draft<'_>, secret: Option<SecretId>, line: Expr, otherwise: i64) -> Expr {
    let Some(secret) = secret.filter(|_| draft.program.edition > Edition::FIRST) else {
        return line;
    };
    let (ty, span) = (line.ty.clone(), line.span);
    let is_known =
        Expr::new(Op::Builtin(Builtin::KnowsSecret(secret), Vec::new()), Type::Bool, span);
    let otherwise = Expr::new(Op::Const(otherwise), ty.clone(), span);
    Expr::new(Op::If(Box::new([is_known, line, otherwise])), ty, span)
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

/// On a grid the costs add up. On a table they multiply, and make a percentage.
fn total_cost(is_table: bool, costs: Vec<Expr>, span: Span) -> Expr {
    let (start, join) =
        if is_table { (Some(int(100, span)), Math::Scale) } else { (None, Math::Add) };
    let total = start
        .into_iter()
        .chain(costs)
        .reduce(|so_far, cost| Expr { span, ..math(join, so_far, cost, Type::Int) });
    total.unwrap_or(int(1, span))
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
