//! Where to break a line that is too long.

use std::cmp::Reverse;
use std::ops::Range;

use scn_grammar::Rule;

use crate::indent::STEP;
use crate::spacing::Joint;
use crate::tokens::Tokens;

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
    tokens: &'a Tokens<'a>,
    joints: &'a [Joint],
    /// The columns of each token, were the whole file one line.
    columns: Vec<Range<usize>>,
    width: usize,
}

impl<'a> Ruler<'a> {
    pub fn new(tokens: &'a Tokens<'a>, joints: &'a [Joint], width: usize) -> Self {
        let mut end = 0;
        let columns = tokens.all.iter().zip(joints).map(|(token, joint)| {
            let start = end + joint.spaces + usize::from(joint.semicolon);
            end = start + token.text.chars().take_while(|&c| c != '\n').count();
            start..end
        });
        Self { tokens, joints, columns: columns.collect(), width }
    }

    /// The tokens of a line that should start new ones. A comment at its end does not count.
    pub fn breaks(&self, line: Range<usize>, indent: usize) -> Vec<usize> {
        if self.fits(line.clone(), indent) || self.joints[line.start].is_kept {
            return Vec::new();
        }
        let statements = self.joined_statements(&line);
        if statements.is_empty() { self.break_inside(line, indent) } else { statements }
    }

    fn length(&self, tokens: Range<usize>) -> usize {
        self.columns[tokens.end - 1].end - self.columns[tokens.start].start
    }

    fn fits(&self, tokens: Range<usize>, indent: usize) -> bool {
        indent + self.length(tokens) <= self.width
    }

    /// The statements or rows that follow the first after a `;`.
    fn joined_statements(&self, line: &Range<usize>) -> Vec<usize> {
        let next = |&token: &usize| {
            let next = self.tokens.item(token).end;
            (next < line.end && self.joints[next].semicolon).then_some(next)
        };
        std::iter::successors(next(&line.start), next).collect()
    }

    /// Opens up a block, or else takes the best seam that leaves the line short enough.
    fn break_inside(&self, line: Range<usize>, indent: usize) -> Vec<usize> {
        let tokens = self.tokens;
        let (mut best, mut depth) = (None, 0);
        let mut token = line.start;
        while token + 1 < line.end {
            match tokens.text(token) {
                "(" | "[" => depth += 1,
                ")" | "]" => depth -= 1,
                "{" if !tokens.is(token + 1, Rule::p_close) => {
                    let close = tokens.partner(token);
                    let is_block = tokens.parent(token).rule == Some(Rule::block);
                    if is_block || !self.fits(line.start..close + 1, indent) {
                        return self.opened_up(token, line.end);
                    }
                    token = close;
                    continue;
                }
                _ => {}
            }
            token += 1;
            if best.is_some() && !self.fits(line.start..token, indent) {
                break;
            }
            let seam = match seam_before(tokens, token) {
                // A long list is better broken at its commas alone.
                Some(Seam::Body) if !self.fits(token..line.end, indent + STEP) => {
                    (tokens.text(token) != "[").then_some(Seam::LongBody)
                }
                seam => seam,
            };
            if let Some(seam) = seam
                && self.length(line.start..token) >= SHORTEST_HEAD
                && !self.is_last_operator(token, &line)
            {
                let rank = (depth, seam, Reverse(token));
                best = Some(best.map_or(rank, |best| rank.min(best)));
            }
        }
        best.map(|(.., Reverse(token))| token).into_iter().collect()
    }

    /// An operator that ends a line stays there, or it would have a line to itself.
    fn is_last_operator(&self, token: usize, line: &Range<usize>) -> bool {
        let parent = self.tokens.parent(token);
        token + 1 == line.end && parent.rule == Some(Rule::value) && parent.end > line.end
    }

    /// The breaks that open up a block, and with it the `else` blocks on the same line.
    fn opened_up(&self, open: usize, line_end: usize) -> Vec<usize> {
        let tokens = self.tokens;
        let mut breaks = Vec::new();
        let mut token = open;
        while token + 1 < line_end.min(tokens.item(open).end) {
            if tokens.is(token, Rule::p_open) && !tokens.is(token + 1, Rule::p_close) {
                let close = tokens.partner(token);
                breaks.extend([token + 1, close]);
                token = close;
            }
            token += 1;
        }
        breaks
    }
}

/// These are the `gap`s of the grammar. One that is missing here is merely never used.
fn seam_before(tokens: &Tokens<'_>, token: usize) -> Option<Seam> {
    use Rule::*;
    if tokens.starts_item(token) {
        return Some(Seam::Comma);
    }
    let mut around = tokens.around(token).filter(|node| node.start < token);
    let within = around.next()?.rule?;
    Some(match (within, tokens.text(token - 1), tokens.text(token)) {
        (_, _, ")" | "]" | "{") => return None,
        (function | binding | field | measure | plain, "=" | "+=" | "-=" | "*=", _) => Seam::Body,
        (value_row | event_row | grade | points, ":", _) => Seam::Body,
        (arguments | list | parameters | names | without | piece, ",", _) => Seam::Comma,
        (handler | modifier | phase | points | ending | preference | mapped, _, "when") => {
            Seam::Clause
        }
        (conditional, _, "else") => Seam::Else,
        (conditional, _, "then") => Seam::Then,
        (query, _, "where") => Seam::Filter,
        _ => match (within, tokens.rule(token)?) {
            (requires, k_else) | (ending, k_won | k_drawn) | (points, k_on) => Seam::Clause,
            (mapped, k_for) | (choice, k_from) | (grades, k_by) | (test, k_with) => Seam::Clause,
            (piece, k_walled | k_with) | (pick, k_where | k_suggest) => Seam::Clause,
            (query, k_sorted) => Seam::Filter,
            (value, k_or) => Seam::Or,
            (value, k_and) => Seam::And,
            (value, comparison | k_otherwise) => Seam::Comparison,
            (value, plus | minus) => Seam::Sum,
            (value, times) => Seam::Product,
            _ => return None,
        },
    })
}
