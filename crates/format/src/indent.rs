//! How far each line is set in.

use scn_grammar::Rule;

use crate::tokens::{Node, Tokens};

/// One level of indentation.
pub const STEP: usize = 2;

/// Follows the lines as they are written.
#[derive(Default)]
pub struct Indenter {
    /// For each token so far, its line's first token and indentation.
    lines: Vec<(usize, usize)>,
    /// For each `{` that is open, the indentation of what it belongs to.
    blocks: Vec<usize>,
}

impl Indenter {
    /// The indentation of the next line, which starts with `token`.
    pub fn of(&self, tokens: &Tokens<'_>, token: usize) -> usize {
        let block = self.blocks.last().copied();
        if tokens.is(token, Rule::p_close) {
            return block.unwrap_or(0);
        }
        if tokens.starts_item(token) {
            return block.map_or(0, |block| block + STEP);
        }
        let Some(broken) = broken_node(tokens, token) else { return 0 };
        let (line_start, indent) = self.lines[list_head(tokens, token).unwrap_or(broken.start)];
        // The links of a chain stand under its first, if that has a line to itself.
        let hangs = line_start == broken.start && !tokens.starts_item(line_start);
        let stands_under = match (broken.rule, tokens.text(token)) {
            (_, ")" | "]") | (Some(Rule::branch), _) => true,
            (Some(Rule::value | Rule::mapped), _) => hangs,
            (Some(Rule::conditional), "then" | "else") => hangs,
            _ => false,
        };
        if stands_under { indent } else { indent + STEP }
    }

    /// Takes note of a line that has been written.
    pub fn pass(&mut self, tokens: &Tokens<'_>, line: std::ops::Range<usize>, indent: usize) {
        self.lines.resize(line.end, (line.start, indent));
        for token in line {
            if tokens.is(token, Rule::p_open) {
                let owner = tokens.around(token).find(|node| node.start < token);
                self.blocks.push(owner.map_or(indent, |owner| self.lines[owner.start].1));
            } else if tokens.is(token, Rule::p_close) {
                self.blocks.pop();
            }
        }
    }
}

/// The smallest construct that a break before `token` splits. A chain of `else if` is one.
fn broken_node(tokens: &Tokens<'_>, token: usize) -> Option<Node> {
    let is_conditional = |node: &Node| node.rule == Some(Rule::conditional);
    let mut around = tokens.around(token).filter(|node| node.start < token);
    let mut node = around.next()?;
    while is_conditional(&node) && tokens.is(token, Rule::k_else) {
        let follows_else = tokens.is(node.start - 1, Rule::k_else)
            && is_conditional(&tokens.parent(node.start - 1));
        if !follows_else {
            break;
        }
        node = around.find(is_conditional)?;
    }
    Some(node)
}

/// The `with` of a wall's openings, for those after the first.
fn list_head(tokens: &Tokens<'_>, token: usize) -> Option<usize> {
    let piece = tokens.parent(token - 1);
    let goes_on = piece.rule == Some(Rule::piece) && tokens.is(token - 1, Rule::p_comma);
    goes_on.then(|| (piece.start..token).find(|&word| tokens.is(word, Rule::k_with)))?
}
