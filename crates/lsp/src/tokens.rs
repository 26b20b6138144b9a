//! Splits any text, however broken, into words, texts, comments and marks.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// Also a length, or dice with a count.
    Number,
    Text,
    Comment,
    /// A row of a map.
    Drawing,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub fn is_word_char(c: char) -> bool {
    // Combining accents are not letters, yet belong to a name.
    c.is_alphanumeric() || c == '_' || ('\u{300}'..='\u{36f}').contains(&c)
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let (first, start) = (rest.chars().next()?, text.len() - rest.len());
        let line = || rest.find('\n').unwrap_or(rest.len());
        let word = || rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '/' if rest.starts_with("//") => (Kind::Comment, line()),
            '|' => (Kind::Drawing, line()),
            '"' => (Kind::Text, text_length(rest)),
            '0'..='9' => (Kind::Number, word() + usize::from(rest[word()..].starts_with('"'))),
            _ if is_word_char(first) => (Kind::Word, word()),
            _ => (Kind::Mark, first.len_utf8()),
        };
        end = start + length;
        Some(Token { kind, text: &rest[..length], start })
    })
}

/// A text that is never closed ends with its line.
fn text_length(rest: &str) -> usize {
    const TRIPLE: &str = "\"\"\"";
    if let Some(inside) = rest.strip_prefix(TRIPLE).and_then(|inside| inside.find(TRIPLE)) {
        return inside + 2 * TRIPLE.len();
    }
    let mut is_escaped = true;
    for (at, c) in rest.char_indices() {
        match c {
            '\n' => return at,
            '"' if !is_escaped => return at + 1,
            _ => is_escaped = c == '\\' && !is_escaped,
        }
    }
    rest.len()
}

/// The brackets that are still open at the end of `text`, the outermost first.
pub fn unclosed(text: &str) -> Vec<Token<'_>> {
    let mut open = Vec::new();
    for token in tokens(text) {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" => drop(open.pop_if(|last| last.text != "{")),
            "}" => while open.pop().is_some_and(|last| last.text != "{") {},
            _ => {}
        }
    }
    open
}
