//! Warnings about rules that compile but can never take effect.

use std::collections::{BTreeSet, HashSet};

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;

/// A pack's rules are left alone: a scenario need not use all of a pack.
pub fn check(program: &Program, own_files: &BTreeSet<u32>) -> Vec<Diagnostic> {
    let mut raised: HashSet<EventId> = Happening::ALL.map(Happening::id).into();
    raised.extend(program.fields.iter().filter_map(|field| Some(field.track.as_ref()?.event)));
    let mut offered = HashSet::new();
    let in_test = |span: scn_diagnostic::Span| {
        let inside =
            |s: &Stmt| s.span.file == span.file && (s.span.start..s.span.end).contains(&span.start);
        program.tests.iter().any(|test| test.body.iter().any(inside))
    };
    program.walk(&mut |node| match node {
        Node::Stmt(Stmt { act: Act::Raise(event, _), span }) if !in_test(*span) => {
            raised.insert(*event);
        }
        Node::Stmt(Stmt { act: Act::Acts { with, .. }, .. }) => {
            offered.insert(with.is_some());
        }
        _ => {}
    });

    let mut warnings = Vec::new();
    for handler in program.handlers.iter().filter(|handler| !raised.contains(&handler.event)) {
        let event = program.name(program[handler.event].rule);
        warnings.push(
            Diagnostic::warning(
                Code::NeverRaised,
                format!("this waits for `{event}`, which nothing raises"),
            )
            .at(program[handler.rule].span)
            .hint(format!("write `raise {event}` where it happens")),
        );
    }
    for action in program.actions.iter().filter(|action| {
        action.interrupts.is_none() && !offered.contains(&action.subject.is_some())
    }) {
        let how = if action.subject.is_some() { "SIDE acts with UNIT" } else { "SIDE acts" };
        warnings.push(
            Diagnostic::warning(Code::NeverOffered, "no player is ever offered this action")
                .at(program[action.rule].span)
                .hint(format!("its phase needs a line of the form `{how}`")),
        );
    }
    warnings.retain(|warning| warning.span().is_some_and(|span| own_files.contains(&span.file)));
    warnings
}
