//! Settles where lines start, and writes them.

use std::collections::BTreeSet;
use std::ops::Range;

use scn_syntax::Rule;

use crate::indent::{Indenter, STEP};
use crate::spacing::{Joint, joints};
use crate::words::{Space, Words};
use crate::wrap::Ruler;

pub fn lay_out(words: &Words<'_>, width: usize) -> String {
    let mut joints = joints(words);
    crate::matrix::align(words, &mut joints);
    let ruler = Ruler::new(words, &joints, width);
    let mut starts = line_starts(words);
    let mut indenter = Indenter::default();
    let mut page = Page { words, joints: &joints, text: String::new() };
    let mut start = 0;
    while let Some(&end) = starts.range(start + 1..).next() {
        let indent = indenter.of(words, start);
        let breaks = ruler.breaks(start..end, indent);
        if breaks.is_empty() {
            page.line(start..end, indent);
            indenter.pass(words, start..end, indent);
            start = end;
        }
        // A brace that now has a line of its own takes the `else` after it, as it would next time.
        for &word in breaks.iter().filter(|&&word| is_else_after_brace(words, word + 1)) {
            starts.remove(&(word + 1));
        }
        starts.extend(breaks);
    }
    page.comments(start, 0);
    if !page.text.is_empty() {
        page.text.push('\n');
    }
    page.text
}

/// The words that start a line: the author's, except that braces are on one line or on their own.
fn line_starts(words: &Words<'_>) -> BTreeSet<usize> {
    let mut starts = BTreeSet::new();
    let mut open = Vec::new();
    for (word, written) in words.all.iter().enumerate() {
        let joins = word > 0
            && written.before.comments.is_empty()
            && match (words.text(word - 1), words.text(word)) {
                ("{", "}") => true,
                ("}", _) => starts.contains(&(word - 1)) && is_else_after_brace(words, word),
                // A minus goes on from the line above only with a space after it.
                ("-", _) => starts.contains(&(word - 1)),
                _ => false,
            };
        let rule = words.rule(word);
        let stands_alone = matches!(rule, Some(Rule::doc_line | Rule::drawing_row | Rule::EOI));
        if stands_alone || written.before.space.line_ends > 0 && !joins {
            starts.insert(word);
        }
        if rule == Some(Rule::p_open) {
            open.push(word);
        } else if rule == Some(Rule::p_close)
            && let Some(open) = open.pop()
            && starts.last().is_some_and(|&start| start > open)
        {
            starts.extend([open + 1, word]);
        }
    }
    starts
}

fn is_else_after_brace(words: &Words<'_>, word: usize) -> bool {
    words.all.get(word).is_some_and(|it| it.text == "else" && it.before.comments.is_empty())
        && words.text(word - 1) == "}"
        && !words.starts_item(word)
}

/// The text so far. Its last line is not ended, since a comment may follow on it.
struct Page<'a> {
    words: &'a Words<'a>,
    joints: &'a [Joint],
    text: String,
}

impl Page<'_> {
    fn line(&mut self, line: Range<usize>, indent: usize) {
        let (words, first) = (self.words, line.start);
        let closes = matches!(words.text(first), "}" | ")" | "]");
        let is_at_edge = self.comments(first, if closes { indent + STEP } else { indent });
        let may_be_set_off = !is_at_edge && !closes && self.is_entry(first);
        self.new_line(
            words.all[first].before.space,
            may_be_set_off,
            indent + self.joints[first].lead,
        );
        for word in line {
            if word > first {
                let joint = &self.joints[word];
                self.text.extend(joint.semicolon.then_some(';'));
                self.pad(joint.spaces);
            }
            self.text.push_str(words.text(word));
        }
    }

    /// Whether a blank line can go before this word: not in the middle of a sentence.
    fn is_entry(&self, word: usize) -> bool {
        self.words.starts_item(word) || self.words.text(word - 1) == ","
    }

    /// Writes the comments before a word, and tells whether the next line is the first in brackets.
    fn comments(&mut self, word: usize, indent: usize) -> bool {
        let mut is_at_edge = word > 0 && matches!(self.words.text(word - 1), "{" | "(" | "[");
        for comment in &self.words.all[word].before.comments {
            if word > 0 && comment.before.line_ends == 0 {
                let is_kept = self.joints[word - 1].is_kept;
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
