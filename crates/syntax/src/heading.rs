//! What a file says of itself, read from its first tokens without parsing the rest.

use std::ops::Range;

use crate::ast::{doc_text, unescape};
use crate::token::{TokenKind, tokens};

/// A `scenario` or `pack` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub is_pack: bool,
    /// Where the word `scenario` or `pack` is.
    pub keyword: Range<usize>,
    /// Empty if it is not properly quoted.
    pub title: String,
    pub doc: String,
}

/// The heading of a file, even of one with mistakes.
pub fn heading(text: &str) -> Option<Heading> {
    let mut tokens = tokens(text.trim_start_matches('\u{feff}'));
    let (mut depth, mut doc) = (0_usize, Vec::new());
    let keyword = loop {
        let token = tokens.next()?;
        match token.text {
            "scenario" | "pack" if depth == 0 && token.starts_line => break token,
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if token.is_code() {
            doc.clear();
        } else if token.text.starts_with("///") && !token.text.starts_with("////") {
            doc.push(token.text);
        }
    };
    let title =
        tokens.find(|it| it.kind != TokenKind::Space).filter(|it| it.kind == TokenKind::Text);
    Some(Heading {
        is_pack: keyword.text == "pack",
        keyword: keyword.range(),
        title: title.map(|it| unescape(&it.text[1..it.text.len() - 1])).unwrap_or_default(),
        doc: doc_text(doc),
    })
}
