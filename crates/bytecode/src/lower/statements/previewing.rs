//! Instructions that do nothing in play, and keep a preview to what its seat knows.

use scn_diagnostic::Span;
use scn_ir::*;

use crate::instr::*;
use crate::lower::emitter::Emitter;
use crate::lower::index::secrets_used;

/// Goes before a statement. The statements inside it have guards of their own.
pub fn guard_statement(out: &mut Emitter<'_>, stmt: &Stmt) {
    let program = out.program;
    if matches!(stmt.act, Act::Acts { .. } | Act::UseMap(_)) {
        out.asm.emit(Control::EndPreview);
    }
    if program.secrets.is_empty() {
        return;
    }
    match &stmt.act {
        Act::If { branches, .. } => guard_values(out, stmt.span, branches.iter().map(|it| &it.0)),
        Act::For { list, order, .. } => {
            guard_values(out, stmt.span, order.iter().map(|it| &it.1).chain([list]))
        }
        Act::While { condition: value, .. }
        | Act::Secretly { to: value, .. }
        | Act::Simultaneously { sides: value, .. } => guard_values(out, stmt.span, [value]),
        Act::Quietly(_) => {}
        _ => {
            let mut nodes = Vec::new();
            stmt.walk(&mut |node| nodes.push(node));
            guard_nodes(out, stmt.span, nodes);
        }
    }
    let set_off = match &stmt.act {
        Act::Evaluate(Expr { op: Op::Call(id, _), .. }) => Some(program[*id].rule),
        Act::Raise(id, _) => Some(program[*id].rule),
        Act::Play(call) => Some(program[call.phase].rule),
        _ => None,
    };
    if let Some(secret) = set_off.and_then(|rule| program[rule].secret) {
        meet(out, secret, false);
    }
}

/// Goes before some values that are worked out in the rule at `span`.
pub fn guard_values<'a>(
    out: &mut Emitter<'_>,
    span: Span,
    values: impl IntoIterator<Item = &'a Expr>,
) {
    let mut nodes = Vec::new();
    if !out.program.secrets.is_empty() {
        values.into_iter().for_each(|value| value.walk(&mut |node| nodes.push(node)));
    }
    guard_nodes(out, span, nodes);
}

/// Jumps in a preview whose seat does not know of a rule.
pub fn skip_if_unknown(out: &mut Emitter<'_>, rule: RuleId, to: Pc) {
    if out.program[rule].secret.is_some() {
        out.skipping(|out, in_play| {
            out.asm.jump_on(Control::IsPreview, false, in_play);
            out.jump_unless_known(rule, to);
        });
    }
}

/// A value that a secret definition or option gives would tell a preview what that is.
fn guard_nodes(out: &mut Emitter<'_>, span: Span, nodes: Vec<Node<'_>>) {
    let (program, secrets) = (out.program, secrets_used(out.program, nodes));
    // A preview that has come this far knows the secret that the rule itself stands in.
    for secret in secrets.into_iter().filter(|&it| program.secret_at(span) != Some(it)) {
        meet(out, secret, true);
    }
}

fn meet(out: &mut Emitter<'_>, secret: SecretId, ends_preview: bool) {
    out.skipping(|out, go_on| {
        out.asm.jump_on(Control::IsPreview, false, go_on);
        out.skipping(|out, unknown| {
            out.jump_unless_let_in(secret, unknown);
            out.asm.jump(go_on);
        });
        out.asm.emit(Control::MeetSecret { ends_preview });
    });
}
