//! Explains the errors that come of taking a part out, or of changing one that inherited rules use.
//! They are found in lines that the author did not write, so each says what to do in their own file.

use std::collections::HashSet;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_syntax::ast::{Declaration, DeclarationKind as D};

use crate::dropping::{Dropped, naming};
use crate::sources::Sources;

pub fn explain(
    errors: Vec<Diagnostic>,
    dropped: &Dropped,
    declarations: &[Declaration],
    sources: &Sources<'_>,
) -> Vec<Diagnostic> {
    let missed = |error: &Diagnostic| {
        let is_unknown = matches!(error.code, Code::UnknownName | Code::UnknownEvent);
        let is_named = |name: &str| is_unknown && error.message.contains(&format!("`{name}`"));
        dropped.parts.iter().find(|part| is_named(&part.name))
    };
    let needy = errors.iter().filter(|error| missed(error).is_some());
    let needy: HashSet<Span> =
        needy.filter_map(|error| Some(holder(declarations, error.span()?)?.span)).collect();
    let mut told = HashSet::new();
    let explained = errors.into_iter().filter_map(|error| {
        let Some(span) = error.span() else { return Some(error) };
        let holder = holder(declarations, span);
        let user = holder.map(|it| naming(it, sources)).filter(|words| !words.is_empty());
        let Some(part) = missed(&error) else {
            // What else is unknown there is most likely so for the same reason.
            if error.code == Code::UnknownName && holder.is_some_and(|it| needy.contains(&it.span)) {
                return None;
            }
            let Some(user) = user.filter(|_| sources.is_inherited(span)) else { return Some(error) };
            return Some(error.hint(format!(
                "this line is inherited; if your changes have broken it, `override` its part or write: without {user}"
            )));
        };
        // One part may name it many times.
        told.insert((&part.name, holder.map(|it| it.span))).then_some(())?;
        let message = format!("`{}` has been taken out, but is still needed", part.name);
        let error = Diagnostic::error(Code::StillNeeded, message)
            .label(span, "needed here")
            .label(part.by, "taken out here");
        Some(match user.filter(|_| sources.rank(span) < sources.rank(part.by)) {
            Some(user) => error
                .hint(format!("take out the part that needs it too: without {user}"))
                .hint("or `override` that part with one that does not need it"),
            None => error.hint("keep it, or declare a new one of that name"),
        })
    });
    explained.collect()
}

/// The innermost declaration that something is written in.
fn holder(declarations: &[Declaration], span: Span) -> Option<&Declaration> {
    let outer = declarations.iter().find(|it| it.extent.contains(span))?;
    match &outer.kind {
        D::Victory(inner) | D::Secret { rules: inner, .. } => holder(inner, span),
        _ => Some(outer),
    }
}
