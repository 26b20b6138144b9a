//! The events that a trigger is sure to raise, if some conditions hold.

use scn_diagnostic::Span;
use scn_ir::*;

const MAX_CALL_DEPTH: usize = 4;

pub struct Raising<'a> {
    pub event: EventId,
    pub span: Span,
    pub arguments: &'a [Expr],
    /// It hands on the values of the event that it waits for, unchanged.
    pub hands_on: bool,
    /// Each with how it must come out.
    pub conditions: Vec<(&'a Expr, bool)>,
}

/// Collects what a block raises outside loops, up to where it may be left.
pub fn sure_raisings<'a>(
    program: &'a Program,
    block: &'a [Stmt],
    conditions: &[(&'a Expr, bool)],
    depth: usize,
    found: &mut Vec<Raising<'a>>,
) {
    // Locals other than the event's own values may be anything, such as the result of a roll.
    let mut has_own_locals = depth > 0;
    for stmt in block {
        let mut raise = |event, arguments: &'a [Expr]| {
            let is_handed_on =
                |(index, it): (usize, &Expr)| it.op == Op::Local(LocalId(index as u32));
            let hands_on = !has_own_locals && arguments.iter().enumerate().all(is_handed_on);
            let conditions = conditions.to_vec();
            found.push(Raising { event, span: stmt.span, arguments, hands_on, conditions });
        };
        match &stmt.act {
            Act::Raise(event, arguments) => raise(*event, arguments),
            Act::Evaluate(value) | Act::Let(_, value) => match &value.op {
                Op::Create(parts) => raise(Happening::Created.id(), &parts[..1]),
                Op::Call(function, _) if depth < MAX_CALL_DEPTH && found.len() < 100 => {
                    if let FunctionBody::Block(body) = &program[*function].body {
                        sure_raisings(program, body, conditions, depth + 1, found);
                    }
                }
                _ => {}
            },
            Act::Quietly(body) | Act::Secretly { body, .. } => {
                sure_raisings(program, body, conditions, depth.max(has_own_locals.into()), found);
            }
            Act::If { branches, otherwise } => {
                let (mut conditions, depth) =
                    (conditions.to_vec(), depth.max(has_own_locals.into()));
                for (condition, body) in branches {
                    let within = [&conditions[..], &[(condition, true)]].concat();
                    sure_raisings(program, body, &within, depth, found);
                    conditions.push((condition, false));
                }
                sure_raisings(program, otherwise, &conditions, depth, found);
            }
            _ => {}
        }
        let mut may_leave = false;
        stmt.walk(&mut |node| {
            may_leave |= matches!(node, Node::Stmt(Stmt { act: Act::Return(_), .. }));
            has_own_locals |= matches!(node, Node::Stmt(Stmt { act: Act::Let(..), .. }));
        });
        if may_leave {
            return;
        }
    }
}
