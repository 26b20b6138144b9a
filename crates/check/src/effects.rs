//! What a rule sets off, itself or through the procedures that it calls.

use rustc_hash::FxHashSet;
use scn_diagnostic::Span;
use scn_ir::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Raises(EventId),
    Plays(PhaseId),
    Ends(EndingId),
    SetsTimer(TimerId),
    Sets(FieldId),
    /// It may cancel its event or end the turn.
    BreaksOff,
}

/// Each effect once, in the order written, with the first place that has it.
pub fn effects_of<'a>(
    program: &'a Program,
    block: impl IntoIterator<Item = &'a Stmt>,
) -> Vec<(Effect, Span)> {
    let mut waiting = Vec::new();
    block.into_iter().for_each(|stmt| stmt.walk(&mut |node| waiting.push(node)));
    waiting.reverse();
    let (mut effects, mut called, mut seen) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    while let Some(node) = waiting.pop() {
        if let Node::Expr(Expr { op: Op::Call(function, _), .. }) = node
            && called.insert(*function)
        {
            let before = waiting.len();
            program[*function].walk(&mut |node| waiting.push(node));
            waiting[before..].reverse();
        }
        effects.extend(effect_of(program, node).filter(|(effect, _)| seen.insert(*effect)));
    }
    effects
}

pub fn effect_of(program: &Program, node: Node<'_>) -> Option<(Effect, Span)> {
    let happens = |happening: Happening| Effect::Raises(happening.id());
    let stmt = match node {
        Node::Expr(Expr { op: Op::Create(_), span, .. }) => {
            return Some((happens(Happening::Created), *span));
        }
        Node::Expr(_) => return None,
        Node::Stmt(stmt) => stmt,
    };
    let effect = match &stmt.act {
        Act::Raise(event, _) => Effect::Raises(*event),
        Act::Move { .. } => happens(Happening::Moved),
        Act::Remove(_) => happens(Happening::Removed),
        Act::Reveal { what: Secreted::Unit(_), .. } => happens(Happening::Revealed),
        Act::Set(Slot { field, .. }, _) => match &program[*field].track {
            Some(track) => Effect::Raises(track.event),
            None => Effect::Sets(*field),
        },
        Act::Play(call) => Effect::Plays(call.phase),
        Act::End(ending) => Effect::Ends(*ending),
        Act::After { timer, .. } => Effect::SetsTimer(*timer),
        Act::CancelEvent | Act::EndTurn => Effect::BreaksOff,
        _ => return None,
    };
    Some((effect, stmt.span))
}

/// All the statements that a handler may run.
pub fn statements<'a>(program: &'a Program, handler: &'a Handler) -> Vec<&'a Stmt> {
    match &handler.reaction {
        Reaction::Block(block) => block.iter().collect(),
        Reaction::RandomEvent(table) => table.rows.iter().flat_map(|row| &row.result).collect(),
        Reaction::Interrupt(action) => program[*action].body.iter().collect(),
        Reaction::Points { .. } => Vec::new(),
    }
}
