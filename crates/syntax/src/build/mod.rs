//! From the lossless tree to the typed one.

mod cards;
mod declaration;
mod doc;
mod expression;
mod map;
mod matrix;
mod parts;
mod rule;
mod schedule;
mod statement;

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::Rule;

use self::parts::Parts;
use crate::ast::{Expr, File, Invocation, Name, normalised};
use crate::errors;
use crate::token::{TokenKind, is_word_char};
use crate::tree::{Node, Tree};

/// Past this many, more syntax errors say nothing new.
const MAX_ERRORS: usize = 200;

/// The first words of the declarations that rules depend on without naming them.
const GROUNDWORK: [&str; 14] = [
    "override", "without", "side", "seat", "team", "map", "card", "chit", "deck", "bag", "hand",
    "discards", "pile", "pack",
];

#[derive(Default)]
pub struct Builder {
    /// How deep the expression being built is so far.
    depth: usize,
    broken_words: Vec<String>,
    lacks_groundwork: bool,
    carried: Vec<Name>,
    errors: Vec<Diagnostic>,
}

impl Builder {
    pub fn file(tree: &Tree<'_>) -> (File, Vec<Diagnostic>) {
        let mut builder = Self::default();
        let declarations = builder.declarations(&mut Parts::of(tree.root()));
        let Self { broken_words, lacks_groundwork, carried, errors, .. } = builder;
        let ambiguities = errors::ambiguities(tree).take(MAX_ERRORS).collect();
        let unreadable = false;
        (
            File { declarations, broken_words, lacks_groundwork, ambiguities, carried, unreadable },
            errors,
        )
    }

    pub fn lone_query(tree: &Tree<'_>) -> Result<Expr, Vec<Diagnostic>> {
        let mut builder = Self::default();
        let expression = builder.expr(&mut Parts::of(tree.root()));
        builder.errors.extend(errors::ambiguities(tree).take(MAX_ERRORS));
        if builder.errors.is_empty() { Ok(expression) } else { Err(builder.errors) }
    }

    /// Builds each item of a file or block, and reports those that did not parse. The lines that
    /// are set in under a broken one are taken to be the rest of it.
    fn recovering<'a, T>(
        &mut self,
        parts: &mut Parts<'a>,
        strict: Rule,
        mut build: impl FnMut(&mut Self, Node<'a>) -> Option<T>,
    ) -> Vec<T> {
        let mut items = Vec::new();
        let mut broken_indent = None;
        while let Some(node) = parts.next() {
            if node.rule() == Rule::doc_line {
                continue;
            }
            let indent = || node.tokens().first().map_or(0, |token| token.indent);
            if broken_indent
                .is_some_and(|outer| indent() > outer || node.text().starts_with([')', ']']))
            {
                self.broken_words.extend(words_in(node));
                continue;
            }
            broken_indent = (node.rule() == Rule::broken).then(indent);
            if broken_indent.is_some() {
                self.broken_words.extend(words_in(node));
                self.lacks_groundwork |= strict == Rule::lone_declaration
                    && node.tokens().first().is_some_and(|it| GROUNDWORK.contains(&it.text));
                if self.errors.len() < MAX_ERRORS {
                    self.errors.push(errors::explain_broken(node, strict));
                }
            }
            items.extend(build(self, node));
        }
        items
    }

    fn invocations(&mut self, parts: &mut Parts<'_>) -> Vec<Invocation> {
        let invocation = |mut parts: Parts<'_>| Invocation {
            name: parts.name(),
            arguments: self.arguments(&mut parts),
        };
        parts.all(Rule::invocation).into_iter().map(Parts::of).map(invocation).collect()
    }

    fn number(&mut self, digits: &str, span: Span) -> i64 {
        digits.parse().unwrap_or_else(|_| {
            let error = Diagnostic::error(Code::TooBig, "this number has too many digits");
            self.errors.push(error.at(span).hint("numbers have at most 18 digits"));
            1
        })
    }

    fn whole(&mut self, parts: &mut Parts<'_>) -> i64 {
        parts.next().map_or(0, |node| self.number(node.text(), node.span()))
    }
}

/// Whatever could be a name: each word, and what each pair of quotes holds.
fn words_in(node: Node<'_>) -> impl Iterator<Item = String> {
    let is_text = |kind| matches!(kind, TokenKind::Text | TokenKind::OpenText);
    let texts = node.tokens().iter().filter(move |token| is_text(token.kind));
    let words = node.text().split(|c| !is_word_char(c));
    let all = words.chain(texts.map(|token| token.text.trim_matches('"')));
    all.filter(|word| !word.is_empty()).map(normalised)
}
