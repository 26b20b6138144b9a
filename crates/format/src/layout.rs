//! Settles where lines start, and writes them.

use std::collections::BTreeSet;
use std::ops::Range;

use scn_grammar::Rule;

use crate::indent::{Indenter, STEP};
use crate::spacing::{Joint, joints};
use crate::tokens::{Space, Tokens};
use crate::wrap::Ruler;

pub fn lay_out(tokens: &Tokens<'_>, width: usize) -> String {
    let joints = joints(tokens);
    let ruler = Ruler::new(tokens, &joints, width);
    let mut starts = line_starts(tokens);
    let mut indenter = Indenter::default();
    let mut page = Page { tokens, joints: &joints, text: String::new() };
    let mut start = 0;
    while let Some(&end) = starts.range(start + 1..).next() {
        let indent = indenter.of(tokens, start);
        let breaks = ruler.breaks(start..end, indent);
        if breaks.is_empty() {
            page.line(start..end, indent);
            indenter.pass(tokens, start..end, indent);
            start = end;
        }
        starts.extend(breaks);
    }
    page.comments(start, 0);
    if !page.text.is_empty() {
        page.text.push('\n');
    }
    page.text
}

/// The tokens that start a line: the author's, except that braces are on one line or on their own.
fn line_starts(tokens: &Tokens<'_>) -> BTreeSet<usize> {
    let mut starts = BTreeSet::new();
    let mut open = Vec::new();
    for (token, written) in tokens.all.iter().enumerate() {
        let joins = token > 0
            && written.before.comments.is_empty()
            && match (tokens.text(token - 1), tokens.text(token)) {
                ("{", "}") => true,
                ("}", "else") => starts.contains(&(token - 1)) && !tokens.starts_item(token),
                // A minus goes on from the line above only with a space after it.
                ("-", _) => starts.contains(&(token - 1)),
                _ => false,
            };
        let rule = tokens.rule(token);
        let stands_alone = matches!(rule, Some(Rule::doc_line | Rule::drawing_row | Rule::EOI));
        if stands_alone || written.before.space.line_ends > 0 && !joins {
            starts.insert(token);
        }
        if rule == Some(Rule::p_open) {
            open.push(token);
        } else if rule == Some(Rule::p_close)
            && let Some(open) = open.pop()
            && starts.last().is_some_and(|&start| start > open)
        {
            starts.extend([open + 1, token]);
        }
    }
    starts
}

/// The text so far. Its last line is not ended, since a comment may follow on it.
struct Page<'a> {
    tokens: &'a Tokens<'a>,
    joints: &'a [Joint],
    text: String,
}

impl Page<'_> {
    fn line(&mut self, line: Range<usize>, indent: usize) {
        let (tokens, first) = (self.tokens, line.start);
        let closes = matches!(tokens.text(first), "}" | ")" | "]");
        let is_at_edge = self.comments(first, if closes { indent + STEP } else { indent });
        let may_be_set_off = !is_at_edge && !closes && self.is_entry(first);
        self.new_line(tokens.all[first].before.space, may_be_set_off, indent);
        for token in line {
            if token > first {
                let joint = &self.joints[token];
                self.text.extend(joint.semicolon.then_some(';'));
                self.pad(joint.spaces);
            }
            self.text.push_str(tokens.text(token));
        }
    }

    /// Whether a blank line can go before this token: not in the middle of a sentence.
    fn is_entry(&self, token: usize) -> bool {
        self.tokens.starts_item(token) || self.tokens.text(token - 1) == ","
    }

    /// Writes the comments before a token, and tells whether the next line is the first in brackets.
    fn comments(&mut self, token: usize, indent: usize) -> bool {
        let mut is_at_edge = token > 0 && matches!(self.tokens.text(token - 1), "{" | "(" | "[");
        for comment in &self.tokens.all[token].before.comments {
            if token > 0 && comment.before.line_ends == 0 {
                let is_kept = self.joints[token - 1].is_kept;
                self.pad(if is_kept { comment.before.columns.max(1) } else { 1 });
            } else {
                self.new_line(comment.before, !is_at_edge, indent);
                is_at_edge = false;
            }
            self.text.push_str(comment.text);
        }
        is_at_edge
    }

    fn new_line(&mut self, written: Space, may_be_set_off: bool, indent: usize) {
        if !self.text.is_empty() {
            self.text.push_str(if may_be_set_off && written.line_ends > 1 { "\n\n" } else { "\n" });
        }
        self.pad(indent);
    }

    fn pad(&mut self, spaces: usize) {
        self.text.extend(std::iter::repeat_n(' ', spaces));
    }
}
