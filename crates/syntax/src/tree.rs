//! The lossless syntax tree: the tokens hold every byte of the text, and a node for each rule of
//! the grammar that matched says what a stretch of them is.
//!
//! A line that does not parse is a `broken` node. The parts of a number or a text, such as the
//! faces of dice or a value in braces, are nodes inside one token.

use std::ops::Range;

use pest::Parser as _;
use pest::error::Error;
use scn_diagnostic::Span;
use scn_grammar::{Grammar, Rule};

use crate::token::{Token, tokens};

pub struct Tree<'a> {
    text: &'a str,
    file: u32,
    /// Where the text starts in its file.
    offset: usize,
    tokens: Vec<Token<'a>>,
    /// Each comes just before its descendants, so the first is the root.
    nodes: Vec<NodeData>,
}

struct NodeData {
    rule: Rule,
    start: u32,
    end: u32,
    parent: u32,
    /// The first node that is not among its descendants.
    after: u32,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Tree<'a> {
    /// The tokens of a text, under a root and no other node.
    pub(crate) fn flat(text: &'a str, file: u32) -> Self {
        let root =
            NodeData { rule: Rule::file, start: 0, end: text.len() as u32, parent: 0, after: 1 };
        Self { text, file, offset: 0, tokens: tokens(text).collect(), nodes: vec![root] }
    }

    /// For a text that is only a part of its file.
    pub(crate) fn moved_to(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Adds the nodes. It does not recurse, since the grammar lets some things nest very deeply.
    pub(crate) fn parse(&mut self, rule: Rule) -> Result<(), Error<Rule>> {
        let events = Grammar::parse(rule, self.text)?.tokens();
        let nodes = &mut self.nodes;
        nodes[0].rule = rule;
        let mut code = self.tokens.iter().filter(|token| token.is_code()).peekable();
        let (mut open, mut code_end, mut last_end) = (0, 0, 0);
        for event in events {
            match event {
                pest::Token::Start { rule: it, .. } | pest::Token::End { rule: it, .. }
                    if [rule, Rule::line_end, Rule::EOI].contains(&it) => {}
                pest::Token::Start { rule, pos } => {
                    let start = pos.pos() as u32;
                    nodes.push(NodeData { rule, start, end: start, parent: open, after: 0 });
                    open = nodes.len() as u32 - 1;
                }
                pest::Token::End { pos, .. } => {
                    while let Some(token) = code.next_if(|token| token.start < pos.pos()) {
                        code_end = token.end();
                    }
                    let (after, node) = (nodes.len() as u32, &mut nodes[open as usize]);
                    // A rule that looked for an optional last part has run over the spaces and
                    // the comment after it, and those are not its own.
                    let is_leaf = after == open + 1;
                    let end = if is_leaf { pos.pos() } else { pos.pos().min(code_end) };
                    last_end = last_end.max(end as u32).max(node.start);
                    (node.end, node.after, open) = (last_end, after, node.parent);
                }
            }
        }
        nodes[0].after = nodes.len() as u32;
        Ok(())
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, self.offset + range.start, self.offset + range.end)
    }

    pub fn tokens(&self) -> &[Token<'a>] {
        &self.tokens
    }

    /// The tokens that hold some of these bytes.
    pub fn tokens_in(&self, range: Range<usize>) -> &[Token<'a>] {
        let rest = &self.tokens[self.tokens.partition_point(|token| token.end() <= range.start)..];
        &rest[..rest.partition_point(|token| token.start < range.end && !range.is_empty())]
    }

    /// The token that holds this byte.
    pub fn token_at(&self, offset: usize) -> Option<Token<'a>> {
        self.tokens_in(offset..offset + 1).first().copied()
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// Each node, in the order in which they start.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|index| Node { tree: self, index })
    }

    /// The largest node, other than the root, that starts at this byte.
    pub fn node_starting_at(&self, offset: usize) -> Option<Node<'_>> {
        let index = self.nodes.partition_point(|node| (node.start as usize) < offset).max(1);
        let is_there = self.nodes.get(index)?.start as usize == offset;
        is_there.then_some(Node { tree: self, index: index as u32 })
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.index as usize]
    }

    pub fn tree(self) -> &'a Tree<'a> {
        self.tree
    }

    pub fn rule(self) -> Rule {
        self.data().rule
    }

    pub fn range(self) -> Range<usize> {
        self.data().start as usize..self.data().end as usize
    }

    pub fn span(self) -> Span {
        self.tree.span(self.range())
    }

    pub fn text(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    pub fn tokens(self) -> &'a [Token<'a>] {
        self.tree.tokens_in(self.range())
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self { index: self.data().parent, ..self })
    }

    pub fn children(self) -> Children<'a> {
        Children { next: Self { index: self.index + 1, ..self }, end: self.data().after }
    }
}

#[derive(Clone)]
pub struct Children<'a> {
    next: Node<'a>,
    end: u32,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let child = Some(self.next).filter(|next| next.index < self.end)?;
        self.next.index = child.data().after;
        Some(child)
    }
}
