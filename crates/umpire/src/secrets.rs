//! Whether people can share a screen.

use scn_ir::{Act, Node, Program, Reaction};

/// Whether the rules have any way to tell one seat what they keep from another.
pub fn has_secrets(program: &Program) -> bool {
    let mut is_done_in_secret = false;
    program.walk(&mut |node| {
        if let Node::Stmt(statement) = node {
            is_done_in_secret |= matches!(
                statement.act,
                Act::Secretly { .. }
                    | Act::Simultaneously { .. }
                    | Act::Hide(_)
                    | Act::Mask(_)
                    | Act::Shuffle(_)
                    | Act::Say { to: Some(_), .. }
            );
        }
    });
    let has_secret_points = |reaction: &Reaction| match reaction {
        Reaction::Points { table, .. } => {
            table.rows.iter().any(|row| row.result.secret_to.is_some())
        }
        _ => false,
    };
    is_done_in_secret
        || !program.secrets.is_empty()
        || program.briefs.iter().any(|brief| brief.to.is_some())
        || program.kinds.iter().any(|kind| kind.mask.is_some() || kind.starts_hidden)
        || program.fields.iter().any(|field| field.secret_to.is_some())
        || program.actions.iter().any(|action| action.is_secret)
        || program.handlers.iter().any(|handler| has_secret_points(&handler.reaction))
}
