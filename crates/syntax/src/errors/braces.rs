//! A check of the tokens before parsing, for what the parser cannot recover from: unpaired braces,
//! and nesting deep enough to overflow the stack.
//!
//! Indentation shows where the pairing first went wrong, often long before it runs out.

use scn_diagnostic::{Code, Diagnostic};

use super::slips;
use crate::token::{Token, TokenKind};
use crate::tree::Tree;

const MAX_NESTING: usize = 40;

/// The words that start a further line of a block's heading.
const CONTINUING: [&str; 5] = ["when", "where", "and", "or", "sorted"];

pub fn unpaired_or_too_deep(tree: &Tree<'_>) -> Option<Diagnostic> {
    let mut pairing = Pairing::default();
    let mut code = tree.tokens().iter().filter(|token| token.is_code()).peekable();
    while let Some(token) = code.next() {
        pairing.note_line(token);
        match token.text {
            "(" | "[" => pairing.brackets.push(token),
            ")" | "]" => pairing.close_bracket(token),
            "{" => pairing.open(token, code.peek().is_none_or(|next| next.starts_line)),
            "}" if !pairing.close(token) => return Some(pairing.extra(tree, token)),
            text if token.kind == TokenKind::OpenText && text.contains(['{', '}']) => {
                pairing.open_text.get_or_insert(token);
            }
            _ => {}
        }
        if pairing.blocks.len().max(pairing.brackets.len()) > MAX_NESTING {
            let message = format!("brackets are nested more than {MAX_NESTING} deep here");
            let error = Diagnostic::error(Code::TooBig, message).at(tree.span(token.range()));
            return Some(error.hint("give the inner part a name with `define` or `procedure`"));
        }
    }
    pairing.unclosed(tree)
}

#[derive(Default)]
struct Pairing<'a> {
    /// So far, without empty ones and comments.
    lines: Vec<Line<'a>>,
    blocks: Vec<Block<'a>>,
    /// The round and square brackets that have been left open since the last brace.
    brackets: Vec<&'a Token<'a>>,
    /// The first block that by its indentation ends without a `}`, and its last line.
    first_unclosed: Option<(Block<'a>, Line<'a>)>,
    /// The first `}` that by its place does not belong to the block that it closes.
    first_extra: Option<&'a Token<'a>>,
    /// The first bracket that a `}` closes, and the first `{` that a bracket closes.
    closed_by_brace: Option<[&'a Token<'a>; 2]>,
    closed_by_bracket: Option<[&'a Token<'a>; 2]>,
    /// A text that runs on hides the braces after it, so it is the likeliest cause.
    open_text: Option<&'a Token<'a>>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    first: &'a Token<'a>,
    last: &'a Token<'a>,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    brace: &'a Token<'a>,
    /// The indentation of its heading, and that of its first line if it has lines of its own.
    outer: u32,
    inner: Option<u32>,
    ends_line: bool,
}

impl<'a> Pairing<'a> {
    fn note_line(&mut self, token: &'a Token<'a>) {
        if let Some(line) = self.lines.last_mut().filter(|_| !token.starts_line) {
            line.last = token;
            return;
        }
        let previous = self.lines.last().copied();
        self.lines.push(Line { first: token, last: token });
        let Some((block, previous)) = self.blocks.last_mut().zip(previous) else { return };
        let (indent, closes) = (token.indent, token.text == "}");
        let shows_its_end = block.inner.map_or(!block.ends_line, |inner| inner > block.outer);
        if indent < block.outer || (indent == block.outer && !closes && shows_its_end) {
            self.first_unclosed.get_or_insert((*block, previous));
        } else if closes && indent > block.outer && block.inner.is_some_and(|inner| indent >= inner)
        {
            self.first_extra.get_or_insert(token);
        }
        block.inner.get_or_insert(indent);
    }

    fn open(&mut self, brace: &'a Token<'a>, ends_line: bool) {
        // The brace may be on a further line of the heading, which is set in more than the first.
        let margin = self.lines.first().map(|line| line.first.indent);
        let level = self.blocks.last().map_or(margin, |block| block.inner);
        let outer = brace.indent.min(level.unwrap_or(u32::MAX));
        self.blocks.push(Block { brace, outer, inner: None, ends_line });
        self.brackets.clear();
    }

    /// Whether there is a block for it to close.
    fn close(&mut self, brace: &'a Token<'a>) -> bool {
        if let Some(bracket) = std::mem::take(&mut self.brackets).pop() {
            self.closed_by_brace.get_or_insert([bracket, brace]);
        }
        let Some(block) = self.blocks.pop() else { return false };
        if block.ends_line && !brace.starts_line {
            self.first_extra.get_or_insert(brace);
        }
        true
    }

    fn close_bracket(&mut self, bracket: &'a Token<'a>) {
        if let (None, Some(block)) = (self.brackets.pop(), self.blocks.last()) {
            self.closed_by_bracket.get_or_insert([block.brace, bracket]);
        }
    }

    /// What explains a count that is out better than a brace too many or too few does.
    fn other_cause(&self, tree: &Tree<'_>, pair: Option<[&Token<'_>; 2]>) -> Option<Diagnostic> {
        let open_text = self.open_text.map(|it| slips::open_text(it.text, tree.span(it.range())));
        open_text.or_else(|| {
            let [open, close] = pair?;
            let first = self.lines.iter().rfind(|line| line.first.start <= open.start)?.first;
            let through = tree.tokens_in(close.start..usize::MAX).iter().find(|it| it.text == "\n");
            let around = tree.tokens_in(first.start..through.map_or(usize::MAX, |it| it.start));
            let count =
                |signs: [&str; 2]| around.iter().filter(|it| signs.contains(&it.text)).count();
            Some(match count(["(", "["]) == count([")", "]"]) {
                true => stray(tree, if open.text == "{" { open } else { close }),
                false => mismatched(tree, open, close),
            })
        })
    }

    fn unclosed(&self, tree: &Tree<'_>) -> Option<Diagnostic> {
        let at_the_end = (*self.blocks.last()?, *self.lines.last()?);
        if let Some(cause) = self.other_cause(tree, self.closed_by_bracket) {
            return Some(cause);
        }
        let error = Diagnostic::error(Code::UnclosedBrace, "this `{` is never closed");
        let (block, last_line) = self.first_unclosed.unwrap_or(at_the_end);
        let brace = tree.span(block.brace.range());
        if block.ends_line && block.inner == Some(block.outer) {
            return Some(error.at(brace).hint("add a `}` where this block should end"));
        }
        let end = last_line.last.end();
        let line_end = tree.tokens_in(end..usize::MAX).iter().find(|it| it.text == "\n");
        let (place, closer) = match line_end.filter(|_| block.ends_line) {
            Some(line_end) => (line_end.end(), format!("{:1$}}}\n", "", block.outer as usize)),
            None => (end, " }".to_owned()),
        };
        let place = tree.span(place..place);
        let error = error.label(place, "a `}` seems to be missing here");
        Some(error.label(brace, "opened here").fix(place, closer))
    }

    fn extra(&self, tree: &Tree<'_>, last: &Token<'_>) -> Diagnostic {
        if let Some(cause) = self.other_cause(tree, self.closed_by_brace) {
            return cause;
        }
        let brace = self.first_extra.unwrap_or(last);
        let Some(heading) = self.heading_above(brace) else {
            return Diagnostic::error(Code::UnclosedBrace, "this `}` closes nothing")
                .at(tree.span(brace.range()))
                .hint("remove it, or add the `{` that is missing before it");
        };
        let place = tree.span(heading.last.end()..heading.last.end());
        Diagnostic::error(Code::UnclosedBrace, "a `{` seems to be missing at the end of this line")
            .at(place)
            .label(tree.span(brace.range()), "without one, this closes nothing")
            .fix(place, " {")
    }

    /// The last line of the heading that this `}` stands under, if it has a line to itself.
    fn heading_above(&self, brace: &Token<'_>) -> Option<Line<'a>> {
        let above =
            &self.lines[..self.lines.iter().position(|it| it.first.start == brace.start)?];
        let block = &above[above.iter().rposition(|line| line.first.indent <= brace.indent)?..];
        let goes_on = |pair: &[Line<'_>]| {
            CONTINUING.contains(&pair[1].first.text) || pair[0].last.text == ","
        };
        block.windows(2).find(|pair| !goes_on(pair)).map(|pair| pair[0])
    }
}

/// A brace between brackets that pair up without it.
fn stray(tree: &Tree<'_>, brace: &Token<'_>) -> Diagnostic {
    let place = tree.span(brace.range());
    Diagnostic::error(Code::Syntax, format!("a `{}` cannot stand inside brackets", brace.text))
        .at(place)
        .hint("remove it")
        .fix(place, "")
}

/// One of the two is the wrong sort. Only a block's `}` has a line to itself, and only a call's
/// `(` touches the name before it.
fn mismatched(tree: &Tree<'_>, open: &Token<'_>, close: &Token<'_>) -> Diagnostic {
    let partner = |bracket| match bracket {
        "(" => ")",
        ")" => "(",
        "[" => "]",
        "]" => "[",
        "{" => "}",
        _ => "{",
    };
    let touches_name = tree.token_at(open.start.saturating_sub(1)).is_some_and(|it| it.is_code());
    let is_opener_wrong = match open.text {
        "{" => touches_name && !close.starts_line,
        _ => close.starts_line && !touches_name,
    };
    let (wrong, right) = if is_opener_wrong { (open, close) } else { (close, open) };
    let (place, meant) = (tree.span(wrong.range()), partner(right.text));
    Diagnostic::error(Code::Syntax, format!("expected `{meant}`, but found `{}`", wrong.text))
        .at(place)
        .label(tree.span(right.range()), format!("to go with this `{}`", right.text))
        .fix(place, meant)
}
