//! What the text alone says about where the cursor is.

use std::ops::Range;

use scn_syntax::{Token, TokenKind, code_tokens, is_word_char, tokens};

use crate::lines::Lines;

pub struct Context<'t> {
    /// What has been typed of the name, and the rest of it after the cursor.
    pub word: Range<usize>,
    /// The name is in quotes, and `word` is what they hold.
    pub is_quoted: bool,
    /// It is inside a `{...}` of a text.
    pub is_inserted: bool,
    /// That text is a doc comment.
    pub is_in_doc: bool,
    /// What comes before it on its line.
    pub before: Vec<Token<'t>>,
    /// The first word of the line that opens each block round it, the outermost first.
    pub blocks: Vec<&'t str>,
}

impl<'t> Context<'t> {
    /// None where no name can go: in a comment, a drawing or a number, or just after a text.
    pub fn at(lines: &'t Lines, offset: usize) -> Option<Self> {
        let text = lines.text.as_str();
        let token = tokens(text).find(|token| offset <= token.end()).filter(|_| offset > 0);
        let start = text[..offset].trim_end_matches(is_word_char).len();
        let mut word = start..text.len() - text[offset..].trim_start_matches(is_word_char).len();
        let (mut from, mut is_quoted, mut is_inserted) =
            (lines.line_around(offset).start, false, false);
        let is_in_doc = token.is_some_and(|token| token.text.starts_with("///"));
        match token.map(|token| (token.kind, token)) {
            Some((TokenKind::Comment, token)) if is_in_doc => {
                let brace = token.start + text[token.start..offset].rfind(['{', '}'])?;
                text[brace..].starts_with('{').then_some(())?;
                (from, is_inserted) = (brace + 1, true);
            }
            Some((TokenKind::Comment | TokenKind::Drawing | TokenKind::Number, _)) => return None,
            Some((kind @ (TokenKind::Text | TokenKind::OpenText), token)) => {
                let inside = token.start + 1..token.end() - usize::from(kind == TokenKind::Text);
                if offset > inside.end || token.text.contains('\n') {
                    return None;
                }
                match text[inside.start..offset].rfind(['{', '}']).map(|at| inside.start + at) {
                    Some(brace) if text[brace..].starts_with('{') => {
                        (from, is_inserted) = (brace + 1, true)
                    }
                    _ => (word, is_quoted) = (inside, true),
                }
            }
            _ => {}
        }
        let before = code_tokens(&text[from..word.start - usize::from(is_quoted)]).collect();
        let braces = unclosed(&text[..offset]).into_iter().filter(|open| open.text == "{");
        let blocks = braces.map(|brace| opener(text, lines, brace.start)).collect();
        Some(Self { word, is_quoted, is_inserted, is_in_doc, before, blocks })
    }

    pub fn follows(&self, words: &[&str]) -> bool {
        self.before.len() >= words.len()
            && self.before.iter().rev().zip(words.iter().rev()).all(|(a, b)| a.text == *b)
    }

    pub fn follows_dot(&self) -> bool {
        self.follows(&["."]) && !self.follows(&[".", "."])
    }

    pub fn is_use(&self) -> bool {
        self.blocks.is_empty() && self.before.len() == 1 && self.follows(&["use"])
    }

    /// Whether a declaration or a statement starts here.
    pub fn is_first(&self) -> bool {
        let starts = |last: &Token<'_>| {
            matches!(last.text, "{" | ";" | "unlisted" | "override" | "extend" | "unique")
        };
        !self.is_inserted && self.before.last().is_none_or(starts)
    }

    pub fn is_among_declarations(&self) -> bool {
        self.is_first()
            && self.blocks.last().is_none_or(|block| matches!(*block, "secret" | "team"))
    }

    /// Whether a whole value stands before it, so that only a joining word can come next.
    pub fn follows_value(&self) -> bool {
        self.before.last().is_some_and(|last| match last.kind {
            TokenKind::Word => !last.is_keyword(),
            TokenKind::Sign => matches!(last.text, ")" | "]" | "}"),
            _ => true,
        })
    }
}

fn opener<'t>(text: &'t str, lines: &Lines, brace: usize) -> &'t str {
    let is_skipped = |word| matches!(word, "unlisted" | "override" | "extend" | "unique");
    let line = &text[lines.line_around(brace).start..brace];
    code_tokens(line).map(|token| token.text).find(|word| !is_skipped(*word)).unwrap_or("")
}

/// The brackets that are still open at the end of `text`, the outermost first.
pub fn unclosed(text: &str) -> Vec<Token<'_>> {
    let mut open = Vec::new();
    for token in code_tokens(text) {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" => drop(open.pop_if(|last| last.text != "{")),
            "}" => while open.pop().is_some_and(|last| last.text != "{") {},
            _ => {}
        }
    }
    open
}
