//! What hover and completion say about a name.

use std::collections::HashSet;

use lsp_types::{MarkupContent, MarkupKind};
use scn_compile::index::{Index, Sort};
use scn_diagnostic::printable;

use crate::glossary;

pub struct Description<'i> {
    pub signature: &'i str,
    pub ty: Option<&'i str>,
    pub doc: &'i str,
}

/// The symbols that are not built in.
pub fn declared(index: &Index) -> HashSet<usize> {
    index.mentions.iter().filter(|m| m.declares).map(|mention| mention.symbol).collect()
}

pub fn describe(index: &Index, id: usize, is_built_in: bool) -> Description<'_> {
    let symbol = &index.symbols[id];
    let term = glossary::built_in(symbol.sort, &symbol.name).filter(|_| is_built_in);
    let (signature, doc) = match term {
        Some(term) => (term.form, term.meaning),
        None => (symbol.signature.as_str(), symbol.doc.as_str()),
    };
    let is_worth_saying = |ty: &&str| symbol.sort != Sort::Function || *ty != "no value";
    Description { signature, ty: symbol.ty.as_deref().filter(is_worth_saying), doc }
}

pub fn markdown(paragraphs: impl IntoIterator<Item = String>) -> MarkupContent {
    let paragraphs: Vec<String> = paragraphs.into_iter().filter(|text| !text.is_empty()).collect();
    MarkupContent { kind: MarkupKind::Markdown, value: printable(&paragraphs.join("\n\n")).into() }
}

/// The fence is longer than any run of backticks inside, so nothing can close it early.
pub fn code_block(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// An author's words. Names in backticks stay code, but nothing becomes a link, an image or HTML.
pub fn prose(text: &str) -> String {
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
