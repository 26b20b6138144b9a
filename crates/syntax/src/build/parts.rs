//! The children of a node, read from left to right.

use std::iter::Peekable;

use scn_grammar::Rule;

use crate::ast::{Assigner, Name, Parameter, TypeName, normalised, unescape};
use crate::tree::{Children, Node};

/// The grammar fixes their order, so a part that must be there is simply taken; were it missing,
/// a placeholder would stand in for it. Brackets, commas and quotes are passed over.
pub struct Parts<'a>(Peekable<Children<'a>>);

impl<'a> Parts<'a> {
    pub fn of(node: Node<'a>) -> Self {
        Self(node.children().peekable())
    }

    pub fn peek_node(&mut self) -> Option<Node<'a>> {
        use Rule::{p_close, p_comma, p_left, p_list_end, p_open, p_quote, p_right};
        let mute = [p_open, p_close, p_left, p_right, p_list_end, p_comma, p_quote];
        while self.0.next_if(|node| mute.contains(&node.rule())).is_some() {}
        self.0.peek().copied()
    }

    pub fn peek(&mut self) -> Option<Rule> {
        self.peek_node().map(Node::rule)
    }

    pub fn next(&mut self) -> Option<Node<'a>> {
        self.peek().and_then(|_| self.0.next())
    }

    pub fn take(&mut self, rule: Rule) -> Option<Node<'a>> {
        if self.peek() == Some(rule) { self.0.next() } else { None }
    }

    pub fn has(&mut self, rule: Rule) -> bool {
        self.take(rule).is_some()
    }

    /// Passes over a keyword or sign that is always there.
    pub fn skip(&mut self) -> &mut Self {
        self.next();
        self
    }

    /// Passes over a title, which the declaration as a whole has taken.
    pub fn past_title(&mut self) -> &mut Self {
        self.take(Rule::plain_text);
        self
    }

    pub fn all(&mut self, rule: Rule) -> Vec<Node<'a>> {
        std::iter::from_fn(|| self.take(rule)).collect()
    }

    /// The next part, which is an identifier or a text in quotes.
    pub fn name(&mut self) -> Name {
        self.next().map(name_of).unwrap_or_default()
    }

    pub fn optional_name(&mut self, rule: Rule) -> Option<Name> {
        self.take(rule).map(name_of)
    }

    pub fn names(&mut self) -> Vec<Name> {
        let names = self.take(Rule::names).map(|node| Self::of(node).all(Rule::name));
        names.into_iter().flatten().map(name_of).collect()
    }

    /// The names after a `:`, if they are there.
    pub fn parents(&mut self) -> Vec<Name> {
        self.has(Rule::p_colon);
        self.names()
    }

    pub fn type_name(&mut self) -> TypeName {
        let Some(mut parts) = self.next().map(Self::of) else {
            return TypeName { list: false, kind: false, name: Name::default() };
        };
        let list = parts.has(Rule::k_list) && parts.has(Rule::k_of);
        let kind = parts.has(Rule::k_kind) && parts.has(Rule::k_of);
        TypeName { list, kind, name: parts.name() }
    }

    /// `: type`, if it is there.
    pub fn annotation(&mut self) -> Option<TypeName> {
        self.has(Rule::p_colon).then(|| self.type_name())
    }

    pub fn parameter(&mut self) -> Option<Parameter> {
        let mut parts = Self::of(self.take(Rule::parameter)?);
        Some(Parameter { name: parts.name(), ty: parts.annotation() })
    }

    pub fn parameters(&mut self) -> Option<Vec<Parameter>> {
        let mut parts = Self::of(self.take(Rule::parameters)?);
        Some(std::iter::from_fn(|| parts.parameter()).collect())
    }

    pub fn assigner(&mut self) -> Assigner {
        match self.next().map(Node::text) {
            Some("+=") => Assigner::Add,
            Some("-=") => Assigner::Subtract,
            Some("*=") => Assigner::Multiply,
            Some("/=") => Assigner::Divide,
            _ => Assigner::Set,
        }
    }
}

pub fn name_of(node: Node<'_>) -> Name {
    let text = match node.rule() {
        Rule::plain_text => unescape(node.children().next().map_or("", Node::text)),
        _ => normalised(node.text()),
    };
    Name { text, span: node.span() }
}
