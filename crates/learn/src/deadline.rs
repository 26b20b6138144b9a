//! The turn by which things must be done.

use scn_bytecode::Rules;
use scn_ir::*;

/// An earlier one leaves no time to plan for it.
const EARLIEST: i64 = 3;

pub struct Deadline {
    pub turn: i64,
    /// As the rules write it, so that it follows an option.
    pub text: String,
}

impl Deadline {
    /// The first turn at which the clock can end a game, of those that everyone knows.
    pub fn of(rules: &Rules) -> Option<Self> {
        let program = &*rules.program;
        let mut turns = Vec::from_iter(program.endings.iter().flat_map(|it| &it.after_turns));
        let triggers = program.handlers.iter().filter(|it| ends_the_game(it)).map(|it| &it.when);
        for condition in program.endings.iter().map(|it| &it.when).chain(triggers).flatten() {
            condition.walk(&mut |node| turns.extend(turn_awaited(node)));
        }
        let known = turns.into_iter().filter(|it| program.secret_at(it.span).is_none());
        let known = known.filter_map(|it| Some((program.constant(it, &rules.options)?, it.span)));
        let (turn, span) = known.filter(|it| it.0 >= EARLIEST).min_by_key(|it| it.0)?;
        let text = program.source_words(span);
        // A comment within it would swallow the rest of a line.
        Some(Self { turn, text: if text.contains("//") { turn.to_string() } else { text } })
    }
}

fn ends_the_game(handler: &Handler) -> bool {
    let (Reaction::Block(body), mut ends) = (&handler.reaction, false) else { return false };
    let mut look = |node| ends |= matches!(node, Node::Stmt(Stmt { act: Act::End(_), .. }));
    body.iter().for_each(|stmt| stmt.walk(&mut look));
    ends
}

/// The right side of `turn >= 12` and its like.
fn turn_awaited(node: Node<'_>) -> Option<&Expr> {
    use Comparison::*;
    let Node::Expr(Expr { op: Op::Compare(Equal | Greater | GreaterOrEqual, sides), .. }) = node
    else {
        return None;
    };
    matches!(sides[0].op, Op::Builtin(Builtin::Turn, _)).then_some(&sides[1])
}
