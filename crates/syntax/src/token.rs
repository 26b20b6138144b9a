//! The smallest pieces of a text, from the rules in `tokens.pest`.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use pest::Parser as _;
use scn_grammar::{Grammar, Rule};

/// How many columns a tab counts for in an indentation.
const TAB_WIDTH: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Space,
    LineEnd,
    /// Also a doc comment.
    Comment,
    /// A name or a keyword, or dice with no count.
    Word,
    /// Also a length, or dice with a count.
    Number,
    /// With its quotes, and any values in it.
    Text,
    /// A text that is not closed, up to the end of its line.
    OpenText,
    /// A row of a map.
    Drawing,
    /// Any other single character.
    Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    /// How many columns its line is set in.
    pub indent: u32,
    /// Nothing but spaces comes before it on its line.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Whether it is more than a space, a line end or a comment.
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Space | TokenKind::LineEnd | TokenKind::Comment)
    }

    /// Whether it is spelt like a keyword. Most keywords can also be names.
    pub fn is_keyword(&self) -> bool {
        is_keyword(self.text)
    }
}

/// All of any text, in order. It is read only as far as the tokens are taken.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    let batches = std::iter::from_fn(move || {
        let batch = Grammar::parse(Rule::some_tokens, &text[end..]).ok()?.next()?;
        end += batch.as_str().len();
        Some(batch.into_inner())
    });
    let (mut start, mut indent, mut starts_line) = (0, 0, true);
    batches.flatten().map(move |pair| {
        let (kind, text) = (kind_of(pair.as_rule()), pair.as_str());
        if kind == TokenKind::Space && starts_line {
            indent = text.chars().map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum();
        }
        let token = Token { kind, text, start, indent, starts_line };
        match kind {
            TokenKind::Space => {}
            TokenKind::LineEnd => (indent, starts_line) = (0, true),
            _ => starts_line = false,
        }
        start = token.end();
        token
    })
}

/// The tokens without the spaces, line ends and comments.
pub fn code_tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(Token::is_code)
}

fn kind_of(rule: Rule) -> TokenKind {
    match rule {
        Rule::t_space => TokenKind::Space,
        Rule::t_line_end => TokenKind::LineEnd,
        Rule::t_comment => TokenKind::Comment,
        Rule::t_word => TokenKind::Word,
        Rule::t_number => TokenKind::Number,
        Rule::t_text => TokenKind::Text,
        Rule::t_open_text => TokenKind::OpenText,
        Rule::t_drawing => TokenKind::Drawing,
        _ => TokenKind::Sign,
    }
}

/// Whether it can be part of a name.
pub fn is_word_char(c: char) -> bool {
    pest::unicode::XID_CONTINUE(c)
}

pub(crate) fn is_keyword(word: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let names = Rule::all_rules().iter().map(|rule| format!("{rule:?}"));
        names.filter_map(|name| name.strip_prefix("k_").map(String::from)).collect()
    });
    KEYWORDS.contains(word)
}
