//! Where to break a line that is too long.

use std::cmp::Reverse;
use std::ops::Range;

use scn_syntax::Rule;

use crate::indent::STEP;
use crate::spacing::Joint;
use crate::words::Words;

/// A break that leaves less than this on its line gains too little.
const SHORTEST_HEAD: usize = 4 * STEP;

/// The places where the grammar allows a break, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seam {
    /// After `=` or a row's `:`, if all the rest then fits.
    Body,
    Comma,
    Clause,
    Else,
    Then,
    Filter,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    /// After `=` or a row's `:` otherwise.
    LongBody,
}

pub struct Ruler<'a> {
    words: &'a Words<'a>,
    joints: &'a [Joint],
    /// The columns of each word, were the whole file one line.
    columns: Vec<Range<usize>>,
    width: usize,
}

impl<'a> Ruler<'a> {
    pub fn new(words: &'a Words<'a>, joints: &'a [Joint], width: usize) -> Self {
        let mut end = 0;
        let columns = words.all.iter().zip(joints).map(|(word, joint)| {
            let start = end + joint.spaces + usize::from(joint.semicolon);
            end = start + word.text.chars().take_while(|&c| c != '\n').count();
            start..end
        });
        Self { words, joints, columns: columns.collect(), width }
    }

    /// The words of a line that should start new ones. A comment at its end does not count.
    pub fn breaks(&self, line: Range<usize>, indent: usize) -> Vec<usize> {
        if self.fits(line.clone(), indent) || self.joints[line.start].is_kept {
            return Vec::new();
        }
        let statements = self.joined_statements(&line);
        if statements.is_empty() { self.break_inside(line, indent) } else { statements }
    }

    fn length(&self, words: Range<usize>) -> usize {
        self.columns[words.end - 1].end - self.columns[words.start].start
    }

    fn fits(&self, words: Range<usize>, indent: usize) -> bool {
        indent + self.length(words) <= self.width
    }

    /// The statements or rows that follow the first after a `;`.
    fn joined_statements(&self, line: &Range<usize>) -> Vec<usize> {
        let next = |&word: &usize| {
            let next = self.words.item(word).end;
            (next < line.end && self.joints[next].semicolon).then_some(next)
        };
        std::iter::successors(next(&line.start), next).collect()
    }

    /// Opens up a block, or else takes the best seam that leaves the line short enough.
    fn break_inside(&self, line: Range<usize>, indent: usize) -> Vec<usize> {
        let words = self.words;
        let (mut best, mut depth) = (None, 0);
        let mut word = line.start;
        while word + 1 < line.end {
            match words.text(word) {
                "(" | "[" => depth += 1,
                ")" | "]" => depth -= 1,
                "{" if !words.is(word + 1, Rule::p_close) => {
                    let close = words.partner(word);
                    let is_block = words.parent(word).rule == Some(Rule::block);
                    if is_block || !self.fits(line.start..close + 1, indent) {
                        return self.opened_up(word, line.end);
                    }
                    word = close;
                    continue;
                }
                _ => {}
            }
            word += 1;
            if best.is_some() && !self.fits(line.start..word, indent) {
                break;
            }
            let seam = match seam_before(words, word) {
                // A long list is better broken at its commas alone.
                Some(Seam::Body) if !self.fits(word..line.end, indent + STEP) => {
                    (words.text(word) != "[").then_some(Seam::LongBody)
                }
                seam => seam,
            };
            if let Some(seam) = seam
                && self.length(line.start..word) >= SHORTEST_HEAD
                && !self.is_last_operator(word, &line)
            {
                let rank = (depth, seam, Reverse(word));
                best = Some(best.map_or(rank, |best| rank.min(best)));
            }
        }
        best.map(|(.., Reverse(word))| word).into_iter().collect()
    }

    /// An operator that ends a line stays there, or it would have a line to itself.
    fn is_last_operator(&self, word: usize, line: &Range<usize>) -> bool {
        let parent = self.words.parent(word);
        word + 1 == line.end
            && matches!(parent.rule, Some(Rule::value | Rule::last_value))
            && parent.end > line.end
    }

    /// The breaks that open up a block, and with it the `else` blocks on the same line.
    fn opened_up(&self, open: usize, line_end: usize) -> Vec<usize> {
        let words = self.words;
        let mut breaks = Vec::new();
        let mut word = open;
        while word + 1 < line_end.min(words.item(open).end) {
            if words.is(word, Rule::p_open) && !words.is(word + 1, Rule::p_close) {
                let close = words.partner(word);
                breaks.extend([word + 1, close]);
                word = close;
            }
            word += 1;
        }
        breaks
    }
}

/// These are the `gap`s of the grammar. One that is missing here is merely never used.
fn seam_before(words: &Words<'_>, next: usize) -> Option<Seam> {
    use Rule::*;
    if words.starts_item(next) {
        return Some(Seam::Comma);
    }
    let mut around = words.around(next).filter(|construct| construct.start < next);
    let within = around.next()?.rule?;
    Some(match (within, words.text(next - 1), words.text(next)) {
        (_, _, ")" | "]" | "{") => return None,
        (function | binding | field | measure | plain, "=" | "+=" | "-=" | "*=", _) => Seam::Body,
        (value_row | event_row | grade | points, ":", _) => Seam::Body,
        (
            arguments | list | parameters | names | one_of | without | piece | region | arrival,
            ",",
            _,
        ) => Seam::Comma,
        (handler | modifier | phase | points | ending | preference | mapped, _, "when") => {
            Seam::Clause
        }
        (conditional, _, "else") => Seam::Else,
        (conditional, _, "then") => Seam::Then,
        (query, _, "where") => Seam::Filter,
        _ => match (within, words.rule(next)?) {
            (requires, k_else) | (ending, k_won | k_drawn) | (points, k_on) => Seam::Clause,
            (mapped, k_for) | (choice, k_from) | (grades, k_by) | (test, k_with) => Seam::Clause,
            (piece, k_walled | k_with) | (pick, k_where | k_suggest) => Seam::Clause,
            (table, k_across | k_shifted) => Seam::Clause,
            (query, k_sorted) => Seam::Filter,
            (value | last_value, k_or) => Seam::Or,
            (value | last_value, k_and) => Seam::And,
            (value | last_value, comparison | k_otherwise) => Seam::Comparison,
            (value | last_value, plus | minus) => Seam::Sum,
            (value | last_value, times) => Seam::Product,
            _ => return None,
        },
    })
}
