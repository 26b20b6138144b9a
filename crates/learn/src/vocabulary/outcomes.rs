//! What an action can lead to.

use scn_bytecode::Rules;
use scn_ir::*;

/// Whether it can throw dice or give points, itself or through the events that it raises.
pub fn is_eventful(rules: &Rules, action: ActionId) -> bool {
    let (program, analysis) = (&*rules.program, &rules.analysis);
    let (mut blocks, mut events) = (vec![&program[action].body], Vec::new());
    while let Some(block) = blocks.pop() {
        let mut is_found = false;
        for stmt in block {
            stmt.walk(&mut |node| {
                is_found |= analysis.of_node(program, node).contains(Effects::THROWS_DICE)
                    || matches!(node, Node::Stmt(Stmt { act: Act::Award { .. }, .. }));
            });
        }
        if is_found {
            return true;
        }
        for (link, _) in analysis.links(program, block) {
            if let Link::Raises(event) = link
                && Happening::of(event).is_none()
                && !events.contains(&event)
            {
                events.push(event);
                blocks.push(&program[event].body);
            }
        }
    }
    let scores = |handler: &Handler| matches!(handler.reaction, Reaction::Points { .. });
    program.handlers.iter().any(|handler| scores(handler) && events.contains(&handler.event))
}
