//! Quick fixes: those that a diagnostic carries, and allowing a warning.

use lsp_types::*;
use scn_diagnostic::{Code, Diagnostic as Finding, Span};
use serde_json::json;

use super::diagnostics::{convert, place_of};
use super::formatting::with_line_ends;
use super::rename::workspace_edit;
use crate::client::APPLY_FIX;
use crate::workspace::{Analysis, Workspace};

pub fn quick_fixes(
    workspace: &Workspace<'_>,
    params: CodeActionParams,
) -> Option<Vec<CodeActionOrCommand>> {
    let file = workspace.file(&params.text_document)?;
    let (analysis, mut actions) = (&file.analysis, Vec::new());
    if params.context.only.is_some_and(|only| !only.contains(&CodeActionKind::QUICKFIX)) {
        return None;
    }
    for finding in analysis.diagnostics() {
        let place = place_of(analysis, finding);
        let Range { start, end } = file.lines().range(place);
        // Anywhere on the line will do: a cursor is seldom just on the mistake.
        if place.file != file.id
            || end.line < params.range.start.line
            || params.range.end.line < start.line
        {
            continue;
        }
        let mends = finding
            .fixes
            .iter()
            .map(|(span, text)| (title(analysis, *span, text), *span, text.clone()));
        for (rank, (title, span, text)) in mends.chain(allowance(analysis, finding)).enumerate() {
            if analysis.is_bundled(span.file) {
                continue;
            }
            let Ok(Location { uri, range }) = workspace.location(analysis, span) else { continue };
            let text = with_line_ends(workspace, analysis.name(span.file), &text);
            let (edit, client) =
                (workspace_edit([(uri, TextEdit::new(range, text))]), &workspace.client);
            if !client.takes_code_actions {
                let command = Command::new(title, APPLY_FIX.to_owned(), Some(vec![json!(edit)]));
                actions.extend(client.applies_edits.then(|| command.into()));
                continue;
            }
            let is_preferred = rank == 0 && finding.fixes.len() == 1;
            actions.push(CodeActionOrCommand::CodeAction(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert(workspace, analysis, finding)]),
                edit: Some(edit),
                is_preferred: client.takes_preferred_actions.then_some(is_preferred),
                ..CodeAction::default()
            }));
        }
    }
    Some(actions)
}

fn title(analysis: &Analysis, span: Span, new: &str) -> String {
    let old = analysis.compilation.sources[span.file as usize].slice(span);
    match (old.trim(), new.trim()) {
        ("", new) => format!("Insert `{new}`"),
        (old, "") => format!("Remove `{old}`"),
        (old, new) => format!("Change `{old}` to `{new}`"),
    }
}

/// A comment on the line before lets a warning pass.
fn allowance(analysis: &Analysis, finding: &Finding) -> Option<(String, Span, String)> {
    let span = finding.span().filter(|_| !finding.is_error() && finding.code != Code::BadAllow)?;
    let lines = &analysis.lines[span.file as usize];
    let line = lines.line_around(span.start as usize);
    let text = &lines.text[line.clone()];
    let (indent, code) = (&text[..text.len() - text.trim_start().len()], finding.code.name());
    let start = Span::new(span.file, line.start, line.start);
    Some((format!("Allow `{code}` here"), start, format!("{indent}// allow {code}\n")))
}
