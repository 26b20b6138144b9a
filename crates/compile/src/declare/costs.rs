//! The `cost` lines of a movement. They decide the type of its allowances and of its `travel`, so
//! they are checked when a rule first needs that.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast;

use super::triggers;
use crate::draft::Draft;
use crate::errors::Checked;
use crate::expr::ExprChecker;
use crate::scope::Purpose;
use crate::symbols::Progress;
use crate::types::{Typed, int, math};

/// The figure that a move on a table meets.
pub const MET: LocalId = LocalId(2);

/// Does nothing if it has begun already.
pub fn define_costs(draft: &mut Draft<'_>, id: MovementId) {
    let state = &mut draft.symbols.movements[id.index()];
    if state.progress != Progress::Waiting {
        return;
    }
    state.progress = Progress::Begun;
    let (entry, mut costs, mut scopes) = (state.entry.clone(), Vec::new(), Vec::new());
    for (written, part) in each!(entry.parts(), Movement) {
        let secret = written.secret.filter(|_| written.secret != entry.secret);
        scopes.push(ExprChecker::in_rule(draft, Purpose::Condition, entry.secret, &[], |exprs| {
            bind_parameters(exprs, part).ok()?;
            for cost in &part.costs {
                let Ok(cost) = check_cost(exprs, cost) else { continue };
                let one = Fraction::new(1, 1).map_or(0, Fraction::pack);
                let free = if exprs.draft.is_table { one } else { cost.ty.blank() };
                costs.push(if_known(exprs.draft, secret, cost, free));
            }
            Some(std::mem::take(exprs.scope))
        }));
    }
    let cost = total_cost(draft, costs, entry.declaration.span);
    let state = &mut draft.symbols.movements[id.index()];
    if let (Progress::NeededAt(span), Type::Fraction) = (state.progress, &cost.ty) {
        let message = "this movement's own cost depends on this";
        draft.errors.error(Code::Circular, span, message, "ask about another movement here");
    }
    (state.progress, state.scopes) = (Progress::Done, scopes);
    draft.program.movements[id.index()].cost = cost;
}

fn bind_parameters(exprs: &mut ExprChecker<'_, '_>, part: &ast::Movement) -> Checked<()> {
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
    Ok(())
}

fn check_cost(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Expr> {
    let ty = if exprs.draft.is_table { Type::Fraction } else { Type::Int }.into();
    let cost = exprs.expr(written, Some(&ty))?;
    if cost.is(&Type::Fraction) { Ok(cost.expr) } else { exprs.types().convert(cost, ty) }
}

/// On a grid the costs add up. On a table they multiply, and make a percentage.
fn total_cost(draft: &Draft<'_>, costs: Vec<Expr>, span: Span) -> Expr {
    if draft.is_table {
        let scaled = |so_far, cost| Expr { span, ..math(Math::Scale, so_far, cost, Type::Int) };
        return costs.into_iter().fold(int(100, span), scaled);
    }
    let (add, ty) = match costs.iter().any(|cost| cost.ty == Type::Fraction) {
        true => (Math::AddFractions, Type::Fraction),
        false => (Math::Add, Type::Int),
    };
    let alike = |expr| draft.types().convert(Typed { expr, kind: None }, ty.clone()).ok();
    let added = |so_far, cost| Expr { span, ..math(add, so_far, cost, ty.clone()) };
    costs.into_iter().filter_map(alike).reduce(added).unwrap_or(int(1, span))
}

/// A line that stands in a secret gives `otherwise` to a seat that does not know the secret, so
/// that it does not show in what that seat sees or is offered.
pub fn if_known(draft: &Draft<'_>, secret: Option<SecretId>, line: Expr, otherwise: i64) -> Expr {
    let Some(secret) = secret.filter(|_| draft.program.edition > Edition::FIRST) else {
        return line;
    };
    let (ty, span) = (line.ty.clone(), line.span);
    let is_known =
        Expr::new(Op::Builtin(Builtin::KnowsSecret(secret), Vec::new()), Type::Bool, span);
    let otherwise = Expr::new(Op::Const(otherwise), ty.clone(), span);
    Expr::new(Op::If(Box::new([is_known, line, otherwise])), ty, span)
}
