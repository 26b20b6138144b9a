//! Text for an editor to show, as Markdown or plain.

use lsp_types::{MarkupContent, MarkupKind};
use scn_diagnostic::printable;

pub enum Paragraph {
    Prose(String),
    /// Some of a scenario.
    Code(String),
    /// Text whose columns must stay in line.
    Chart(String),
}

pub fn markup(paragraphs: &[Paragraph], as_markdown: bool) -> MarkupContent {
    let shown = paragraphs.iter().map(|paragraph| match paragraph {
        Paragraph::Prose(text) if as_markdown => escaped(text),
        Paragraph::Code(text) if as_markdown => code_block("scn", text),
        Paragraph::Chart(text) if as_markdown => code_block("text", text),
        Paragraph::Prose(text) | Paragraph::Code(text) | Paragraph::Chart(text) => text.clone(),
    });
    let shown: Vec<String> = shown.filter(|text| !text.is_empty()).collect();
    let kind = if as_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    MarkupContent { kind, value: printable(&shown.join("\n\n")).into() }
}

/// The fence is longer than any run of backticks inside, so nothing can close it early.
fn code_block(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// An author's words. Names in backticks stay code, but nothing becomes a link, an image or HTML.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let next = text[at + c.len_utf8()..].chars().next();
        let is_markup = match c {
            '<' => next.is_some_and(|next| next.is_ascii_alphabetic() || "/!?".contains(next)),
            '(' | ':' => text[..at].ends_with(']'),
            _ => c == '\\',
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    escaped
}
