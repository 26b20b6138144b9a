//! What a rule waits for, and the parameters that narrow it.

use scn_diagnostic::{Code, Diagnostic, closest, plural};
use scn_ir::*;
use scn_syntax::ast::{self, Name};

use crate::draft::Draft;
use crate::errors::{Checked, Reported};
use crate::expr::ExprChecker;
use crate::index::Sort;
use crate::scope::Purpose;
use crate::stmt::StmtChecker;
use crate::types::{Ty, all_of};

/// Checks `react` with the event's parameters in scope, and makes a plain `on` handler of it.
pub fn waiting_for(
    draft: &mut Draft<'_>,
    trigger: &ast::Trigger,
    rule: RuleId,
    react: impl FnOnce(&mut StmtChecker<'_, '_>) -> Checked<Reaction>,
) -> Checked<Handler> {
    let event = draft.lookup().event_named(&trigger.event)?;
    let signature = draft.symbols.events[event.index()].clone();
    let written = trigger.parameters.as_deref().unwrap_or_default();
    if let Some(extra) = written.get(signature.len()) {
        let message =
            format!("`{}` has {}", trigger.event.text, plural(signature.len(), "parameter"));
        let hint = "remove this one";
        return draft.errors.refuse(Code::WrongArguments, extra.name.span, &message, hint);
    }
    StmtChecker::in_rule(draft, Purpose::Play, draft.program[rule].secret, &[], |code| {
        let mut conditions = Vec::new();
        for (index, (name, ty)) in signature.iter().enumerate() {
            if let Some(parameter) = written.get(index) {
                conditions.extend(
                    bind_narrowed(&mut code.exprs(), parameter, ty.as_ref())
                        .ok()
                        .and_then(|(_, test)| test),
                );
            } else {
                code.scope.bind(name, ty.clone());
            }
        }
        code.draft.notes().parameters_of(code.scope, Sort::Event, code.draft.program[event].rule);
        let (when, reaction) =
            (code.exprs().optional_condition(trigger.when.as_ref()), react(code));
        let when = all_of(conditions.into_iter().chain(when?));
        Ok(Handler {
            rule,
            event,
            before: false,
            once: false,
            priority: 0,
            when,
            reaction: reaction?,
        })
    })
}

/// Binds a parameter of a known type. If it is written with a narrower kind, also gives the
/// test that a value is of that kind.
pub fn bind_narrowed(
    exprs: &mut ExprChecker<'_, '_>,
    parameter: &ast::Parameter,
    known: Option<&Ty>,
) -> Checked<(Ty, Option<Expr>)> {
    let ty = match (&parameter.ty, known) {
        (_, None) => Err(Reported),
        (None, _) if let Some(kind) = kind_meant_by(&exprs.draft.program, &parameter.name) => {
            let Name { text, span } = &parameter.name;
            let message =
                format!("here `{text}` would only be a new name, and would match anything");
            let hint = format!("to match only that kind, write `it: {kind}`");
            let error = Diagnostic::error(Code::Incomplete, message).at(*span).hint(hint);
            Err(exprs.errors.report(error.fix(*span, format!("it: {kind}"))))
        }
        (None, Some(known)) => Ok(known.clone()),
        (Some(written), Some(known))
            if let Some(record) = exprs.lookup().namesake(&written.name, known) =>
        {
            Ok(exprs.types().instance_of(record))
        }
        (Some(written), Some(known)) => exprs.lookup().resolve_type(written).and_then(|ty| {
            if ty.base == known.base && exprs.types().kinds_overlap(ty.kind, known.kind) {
                return Ok(ty);
            }
            let message = format!(
                "this is always {}, never {}",
                exprs.types().describe(known),
                exprs.types().describe(&ty)
            );
            exprs.errors.refuse(Code::WrongType, written.name.span, &message, "leave the type out")
        }),
    };
    let local = exprs.scope.bind(&parameter.name.text, ty.clone().ok());
    exprs.note_binding(&parameter.name);
    let (ty, span) = (ty?, parameter.name.span);
    let test = ty.kind.filter(|_| parameter.ty.is_some()).map(|kind| {
        let value = Expr::new(Op::Local(local), ty.base.clone(), span);
        Expr::new(Op::Is(Box::new(value), kind), Type::Bool, span)
    });
    Ok((ty, test))
}

/// The kind that a parameter's name is, or looks like.
fn kind_meant_by(program: &Program, name: &Name) -> Option<String> {
    let kinds = || program.kinds.iter().map(|kind| program.name(kind.rule));
    let is_capital = name.text.starts_with(char::is_uppercase);
    let alike = || closest(&name.text, kinds()).filter(|_| is_capital && name.text.len() > 2);
    kinds().find(|kind| *kind == name.text).or_else(alike).map(String::from)
}
