//! How far each line is set in.

use scn_syntax::Rule;

use crate::words::{Construct, Words};

/// One level of indentation.
pub const STEP: usize = 2;

/// Follows the lines as they are written.
#[derive(Default)]
pub struct Indenter {
    /// For each word so far, its line's first word and indentation.
    lines: Vec<(usize, usize)>,
    /// For each `{` that is open, the indentation of what it belongs to.
    blocks: Vec<usize>,
}

impl Indenter {
    /// The indentation of the next line, which starts with `word`.
    pub fn of(&self, words: &Words<'_>, word: usize) -> usize {
        let block = self.blocks.last().copied();
        if words.is(word, Rule::p_close) {
            return block.unwrap_or(0);
        }
        if word > 0 && words.is(word - 1, Rule::doc_line) && !words.is(word, Rule::EOI) {
            return self.lines[word - 1].1;
        }
        if words.starts_item(word) {
            return block.map_or(0, |block| block + STEP);
        }
        let Some(broken) = broken_construct(words, word) else { return 0 };
        let (line_start, indent) = self.lines[list_head(words, word).unwrap_or(broken.start)];
        // The links of a chain stand under its first, if that has a line to itself.
        let hangs = line_start == broken.start && !words.starts_item(line_start);
        let stands_under = match (broken.rule, words.text(word)) {
            (_, ")" | "]") | (Some(Rule::branch), _) => true,
            (Some(Rule::value | Rule::last_value | Rule::mapped), _) => hangs,
            (Some(Rule::conditional), "then" | "else") => hangs,
            _ => false,
        };
        if stands_under { indent } else { indent + STEP }
    }

    /// Takes note of a line that has been written.
    pub fn pass(&mut self, words: &Words<'_>, line: std::ops::Range<usize>, indent: usize) {
        self.lines.resize(line.end, (line.start, indent));
        for word in line {
            if words.is(word, Rule::p_open) {
                let owner = words.around(word).find(|construct| construct.start < word);
                self.blocks.push(owner.map_or(indent, |owner| self.lines[owner.start].1));
            } else if words.is(word, Rule::p_close) {
                self.blocks.pop();
            }
        }
    }
}

/// The smallest construct that a break before `word` splits. A chain of `else if` is one.
fn broken_construct(words: &Words<'_>, word: usize) -> Option<Construct> {
    let is_conditional = |construct: &Construct| construct.rule == Some(Rule::conditional);
    let mut around = words.around(word).filter(|construct| construct.start < word);
    let mut construct = around.next()?;
    while is_conditional(&construct) && words.is(word, Rule::k_else) {
        let follows_else = words.is(construct.start - 1, Rule::k_else)
            && is_conditional(&words.parent(construct.start - 1));
        if !follows_else {
            break;
        }
        construct = around.find(is_conditional)?;
    }
    Some(construct)
}

/// The `with` of a wall's openings, for those after the first.
fn list_head(words: &Words<'_>, word: usize) -> Option<usize> {
    let piece = words.parent(word - 1);
    let goes_on = piece.rule == Some(Rule::piece) && words.is(word - 1, Rule::p_comma);
    goes_on.then(|| (piece.start..word).find(|&word| words.is(word, Rule::k_with)))?
}
