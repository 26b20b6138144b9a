//! Where parsing failed, and whether an edit there would get it any further.

use std::ops::Range;

use pest::Parser as _;
use pest::error::{Error, InputLocation};
use scn_diagnostic::{Code, Diagnostic};
use scn_grammar::{Grammar, Rule};

use crate::token::{Token, TokenKind, code_tokens};
use crate::tree::Tree;

/// An edit is tried by parsing again, which is not done for an item longer than this.
const MAX_RETRIED_BYTES: usize = 50_000;

/// No more of a line is looked at, since one huge line can hold very many mistakes.
const MAX_TOKENS_AHEAD: usize = 1000;

pub struct Failure<'a> {
    pub tree: &'a Tree<'a>,
    rule: Rule,
    /// Where the declaration or statement starts, and where it failed.
    pub origin: usize,
    pub offset: usize,
    /// The rules that could have matched there.
    pub expected: &'a [Rule],
    /// The code on the line where it failed, from the origin on.
    pub line: Vec<Token<'a>>,
}

impl<'a> Failure<'a> {
    pub fn new(
        tree: &'a Tree<'a>,
        rule: Rule,
        origin: usize,
        mut offset: usize,
        expected: &'a [Rule],
    ) -> Self {
        let ends_line = |token: &Token<'_>| token.kind == TokenKind::LineEnd;
        // The parser looks on the next line for a word that continues a value. If none is there,
        // and the line before is not whole, what is missing belongs at its end.
        let wants = |rule| expected.contains(&rule);
        if wants(Rule::k_otherwise) && !wants(Rule::k_mod) && !wants(Rule::p_close) {
            let blank = tree.tokens_in(origin..offset).iter().rev().take_while(|it| !it.is_code());
            offset = blank.filter(|it| ends_line(it)).last().map_or(offset, |it| it.start);
        }
        let before = tree.tokens_in(origin..offset).rsplit(ends_line).next().unwrap_or_default();
        let rest = tree.tokens_in(before.first().map_or(offset, |it| it.start)..usize::MAX);
        let rest = rest.iter().take(before.len() + MAX_TOKENS_AHEAD);
        let line = rest.take_while(|it| !ends_line(it)).filter(|it| it.is_code());
        let mut line: Vec<Token<'a>> = line.copied().collect();
        open_up_text(&mut line, tree.text(), offset);
        Self { tree, rule, origin, offset, expected, line }
    }

    pub fn wants(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn error(&self, message: impl Into<String>, place: Range<usize>) -> Diagnostic {
        Diagnostic::error(Code::Syntax, message).at(self.tree.span(place))
    }

    /// How many tokens of the line were read whole before it failed.
    pub fn tokens_read(&self) -> usize {
        self.line.partition_point(|token| token.end() <= self.offset)
    }

    /// Whether parsing gets past both the failure and `old`, with `new` in place of `old`.
    pub fn is_helped(&self, old: Range<usize>, new: &str) -> bool {
        let wanted = (self.offset + 1).max(old.end);
        self.retry(old, new).is_some_and(|left| left <= self.line_end().saturating_sub(wanted))
    }

    /// Whether all of the line parses with `new` in place of `old`.
    pub fn is_mended(&self, old: Range<usize>, new: &str) -> bool {
        self.retry(old, new) == Some(0)
    }

    fn line_end(&self) -> usize {
        self.line.last().map_or(self.offset, Token::end)
    }

    /// How many bytes of the line are still not read after the edit.
    fn retry(&self, old: Range<usize>, new: &str) -> Option<usize> {
        let text = self.tree.text();
        let (before, after) =
            (text.get(self.origin..old.start)?, text.get(old.end..self.line_end())?);
        if before.len() + after.len() > MAX_RETRIED_BYTES {
            return None;
        }
        let edited = format!("{before}{new}{after}\n");
        let error = Grammar::parse(self.rule, &edited).err();
        Some(error.map_or(0, |error| (edited.len() - 1).saturating_sub(offset_of(&error))))
    }
}

/// A mistake can be in a value inside a text, whose own tokens then take the place of the rest.
fn open_up_text<'a>(line: &mut Vec<Token<'a>>, text: &'a str, offset: usize) -> Option<()> {
    let end = line.last()?.end();
    let index = line.iter().position(|it| it.start < offset && offset < it.end())?;
    let outer = line[index];
    let value = outer.start + text[outer.start..offset].rfind('{')? + 1;
    line.truncate(index);
    line.push(Token { text: &text[outer.start..value], ..outer });
    line.extend(code_tokens(&text[value..end]).map(|it| Token { start: value + it.start, ..it }));
    Some(())
}

pub fn offset_of(error: &Error<Rule>) -> usize {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    offset
}
