//! Whether what follows an order can be looked at beforehand without telling its seat a secret.
//!
//! A watch sees each secret that is read from the world. It does not see one that the waiting
//! rules have already read, and hold in a `let`, in a loop's list or in the branch that they took.

use scn_bytecode::sides::EVERYONE;
use scn_diagnostic::Span;
use scn_ir::*;
use scn_machine::state::{Asked, Observer};

use crate::unseen::Unseen;

/// Whether the rules that wait for this decision can hold only what its seat knows.
pub fn is_open(asked: Asked<'_>) -> bool {
    let Asked { rules, world, context, .. } = asked;
    let (program, analysis) = (&*rules.program, &rules.analysis);
    if !analysis.has_secrets() {
        return true;
    }
    let seat = Observer { rules, world, viewpoint: asked.viewpoint() };
    let mut secret = Effects::KEEPS_SECRETS | Effects::READS_KNOWLEDGE;
    secret.set(Effects::READS_SCORES, analysis.has_secret_points());
    if Unseen::to(seat).could_meet(seat) {
        secret |= Effects::READS_UNITS | Effects::READS_KIND | Effects::USES_MOVEMENT;
    }
    let is_secret_link = |(link, _): (Link, Span)| match link {
        Link::Reads(id) | Link::ReadsModified(id) => {
            let field = &program[id];
            field.secret_to.is_some()
                || field.pile.is_some()
                || program[field.rule].secret.is_some()
        }
        Link::Calls(id) => program[program[id].rule].secret.is_some(),
        _ => false,
    };
    let could_hold_secret = |node: Node<'_>| match node {
        // A procedure that gives nothing has its own frame for as long as it holds anything.
        Node::Expr(Expr { ty: Type::Nothing, .. }) => false,
        Node::Expr(Expr { op: Op::Option(id), .. }) => program[program[*id].rule].secret.is_some(),
        Node::Expr(expr) => {
            analysis.of_node(program, node).intersects(secret)
                || analysis.link(program, node).is_some()
                    && analysis.links_of(program, expr).into_iter().any(is_secret_link)
        }
        Node::Stmt(stmt) => {
            matches!(stmt.act, Act::Secretly { .. } | Act::Simultaneously { .. })
                || program.secret_at(stmt.span).is_some()
        }
    };

    let waiting = context.frames.iter().map(|frame| frame.pc).chain([context.pc]);
    let spans: Vec<Span> = waiting.flat_map(|pc| rules.code.source_map.trail(pc)).collect();
    let is_waiting =
        |block: &&Block| block.iter().any(|it| spans.iter().any(|&span| it.span.contains(span)));
    let mut is_open = !context.is_handling && context.manner.audience == EVERYONE;
    for stmt in blocks(program).filter(is_waiting).flatten() {
        stmt.walk(&mut |node| is_open = is_open && !could_hold_secret(node));
    }
    is_open
}

fn blocks(program: &Program) -> impl Iterator<Item = &Block> {
    let procedures = program.functions.iter().filter_map(|function| match &function.body {
        FunctionBody::Block(block) => Some(block),
        _ => None,
    });
    (program.setup.iter().chain(procedures))
        .chain(program.phases.iter().map(|phase| &phase.body))
        .chain(program.actions.iter().map(|action| &action.body))
        .chain(program.events.iter().map(|event| &event.body))
        .chain(program.timers.iter().map(|timer| &timer.closure.body))
        .chain(program.handlers.iter().flat_map(Handler::blocks))
}
