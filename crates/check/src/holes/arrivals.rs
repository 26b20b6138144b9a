//! Hidden units that are put where everyone has just heard.

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;

use crate::scenario::Scenario;

/// Looks only at code that is surely not run in secret: the set-up blocks themselves.
pub fn check(scenario: &Scenario<'_>) -> Vec<Diagnostic> {
    let (program, mut findings, mut hushed) = (scenario.program, Vec::new(), Vec::new());
    for stmt in program.setup.iter().flatten().filter(|stmt| scenario.owns(stmt.span)) {
        stmt.walk(&mut |node| match node {
            Node::Stmt(Stmt { act: Act::Secretly { .. } | Act::Quietly(_), span })
            | Node::Expr(Expr { op: Op::Quietly(_), span, .. }) => hushed.push(*span),
            Node::Expr(Expr { op: Op::Create(parts), span, .. }) => {
                let is_hushed = hushed.iter().any(|it| (it.start..it.end).contains(&span.start));
                findings.extend(finding(program, parts).filter(|_| !is_hushed));
            }
            _ => {}
        });
    }
    findings
}

fn finding(program: &Program, [kind, _, place]: &[Expr; 3]) -> Option<Diagnostic> {
    let Op::Const(kind) = kind.op else { return None };
    let kind = program.kinds.get(kind as usize).filter(|kind| kind.starts_hidden)?;
    let how = match place.op {
        Op::Choose(_) => "choice",
        Op::Random(_) => "lot",
        _ => return None,
    };
    let message =
        format!("this {how} tells everyone where a hidden `{}` is", program.name(kind.rule));
    let hint = "put it inside `secretly to SIDE { ... }`";
    Some(Diagnostic::warning(Code::SecretSaid, message).at(place.span).hint(hint))
}
