//! From pest's pairs to the syntax tree.

mod declaration;
mod expression;
mod rule;
mod statement;
mod table;

use std::iter::Peekable;

use pest::Parser as _;
use pest::iterators::Pairs;
use scn_diagnostic::{Code, Diagnostic, Span};
use scn_grammar::{Grammar, Rule};

use crate::ast::{Expr, File, Invocation, Name, Parameter, TypeName};
use crate::{expected, marks, normalised};

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Past this many, more syntax errors say nothing new.
const MAX_ERRORS: usize = 200;

/// What a further line of a value can start with.
const JOINTS: [&str; 7] = ["and ", "or ", "otherwise ", "where ", "+ ", "- ", "* "];

pub struct Builder<'a> {
    text: &'a str,
    file: u32,
    /// How deep the expression being built is so far.
    depth: usize,
    broken_words: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The children of a pair, read from left to right.
///
/// The grammar fixes their order, so a part that must be there is simply taken; were it missing,
/// a placeholder would stand in for it.
struct Parts<'a>(Peekable<Pairs<'a, Rule>>);

impl<'a> Parts<'a> {
    fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner().peekable())
    }

    fn peek(&mut self) -> Option<Rule> {
        use Rule::{line_end, p_close, p_comma, p_left, p_list_end, p_open, p_quote, p_right};
        let mute = [p_open, p_close, p_left, p_right, p_list_end, p_comma, p_quote, line_end];
        while self.0.next_if(|pair| mute.contains(&pair.as_rule())).is_some() {}
        self.0.peek().map(Pair::as_rule)
    }

    fn next(&mut self) -> Option<Pair<'a>> {
        self.peek().and_then(|_| self.0.next())
    }

    fn take(&mut self, rule: Rule) -> Option<Pair<'a>> {
        if self.peek() == Some(rule) { self.0.next() } else { None }
    }

    fn has(&mut self, rule: Rule) -> bool {
        self.take(rule).is_some()
    }

    /// Passes over a keyword or mark that is always there.
    fn skip(&mut self) -> &mut Self {
        self.next();
        self
    }

    fn all(&mut self, rule: Rule) -> Vec<Pair<'a>> {
        std::iter::from_fn(|| self.take(rule)).collect()
    }
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str, file: u32) -> Self {
        Self { text, file, depth: 0, broken_words: Vec::new(), diagnostics: Vec::new() }
    }

    pub fn file(&mut self, pair: Pair<'a>) -> File {
        let declarations = self.declarations(&mut Parts::of(pair));
        let broken_words = std::mem::take(&mut self.broken_words);
        File { declarations, broken_words, unreadable: false }
    }

    pub fn lone_query(&mut self, pair: Pair<'a>) -> Expr {
        self.expr(&mut Parts::of(pair))
    }

    fn span(&self, pair: &Pair<'a>) -> Span {
        let start = pair.as_span().start();
        Span::new(self.file, start, start + pair.as_str().trim_end().len())
    }

    /// Builds each item of a file or block, and reports those that did not parse.
    fn recovering<T>(
        &mut self,
        parts: &mut Parts<'a>,
        strict: Rule,
        mut build: impl FnMut(&mut Self, Pair<'a>) -> Option<T>,
    ) -> Vec<T> {
        let mut items = Vec::new();
        let mut broken_indent = None;
        while let Some(pair) = parts.next() {
            if matches!(pair.as_rule(), Rule::doc_line | Rule::EOI) {
                continue;
            }
            let indent = marks::indent_at(self.text, pair.as_span().start());
            let continues_broken = broken_indent
                .is_some_and(|outer| indent > outer || pair.as_str().starts_with([')', ']']));
            if continues_broken {
                self.note_words(pair.as_str());
                continue;
            }
            broken_indent = (pair.as_rule() == Rule::broken).then_some(indent);
            if broken_indent.is_some() {
                self.report_broken(&pair, strict);
            }
            items.extend(build(self, pair));
        }
        items
    }

    fn report_broken(&mut self, pair: &Pair<'a>, strict: Rule) {
        self.note_words(pair.as_str());
        if self.diagnostics.len() >= MAX_ERRORS {
            return;
        }
        // The rest of the file is offered, since the mistake may be on a continuation line.
        let explain = |rule: Rule, span: Span| {
            let error = Grammar::parse(rule, &self.text[span.start as usize..]).err()?;
            Some(expected::explain(&error, rule, self.text, span))
        };
        // If it goes on from the line above, that was read without it for a mistake further on.
        let (span, text) = (self.span(pair), pair.as_str());
        let rest = JOINTS.iter().find_map(|joint| text.strip_prefix(joint)).map(str::trim_start);
        let rest =
            rest.map(|rest| Span { start: span.start + (text.len() - rest.len()) as u32, ..span });
        let error = rest.and_then(|rest| explain(Rule::lone_statement, rest));
        self.diagnostics.push(error.or_else(|| explain(strict, span)).unwrap_or_else(|| {
            Diagnostic::error(Code::Syntax, "this line cannot be read").at(span)
        }));
    }

    fn note_words(&mut self, text: &str) {
        let text = normalised(text);
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let quoted = text.split('"').skip(1).step_by(2);
        self.broken_words.extend(words.chain(quoted).filter(|w| !w.is_empty()).map(String::from));
    }

    fn name_of(&self, pair: &Pair<'a>) -> Name {
        let text = match pair.as_rule() {
            Rule::plain_text => {
                unescape(pair.clone().into_inner().next().map_or("", |piece| piece.as_str()))
            }
            _ => normalised(pair.as_str()),
        };
        Name { text, span: self.span(pair) }
    }

    /// The next part, which is an identifier or a text in quotes.
    fn name(&self, parts: &mut Parts<'a>) -> Name {
        parts.next().map(|pair| self.name_of(&pair)).unwrap_or_default()
    }

    fn optional_name(&self, parts: &mut Parts<'a>, rule: Rule) -> Option<Name> {
        parts.take(rule).map(|pair| self.name_of(&pair))
    }

    fn names(&self, parts: &mut Parts<'a>) -> Vec<Name> {
        let names = parts.take(Rule::names).map(|pair| Parts::of(pair).all(Rule::name));
        names.iter().flatten().map(|pair| self.name_of(pair)).collect()
    }

    fn doc(parts: &mut Parts<'a>) -> String {
        let lines = parts.take(Rule::doc).into_iter().flat_map(Pair::into_inner).map(|line| {
            let line = &line.as_str()["///".len()..];
            line.strip_prefix(' ').unwrap_or(line).trim_end()
        });
        normalised(&lines.collect::<Vec<_>>().join("\n"))
    }

    fn type_name(&self, parts: &mut Parts<'a>) -> TypeName {
        let Some(mut parts) = parts.next().map(Parts::of) else {
            return TypeName { list: false, kind: false, name: Name::default() };
        };
        let list = parts.has(Rule::k_list) && parts.has(Rule::k_of);
        let kind = parts.has(Rule::k_kind) && parts.has(Rule::k_of);
        TypeName { list, kind, name: self.name(&mut parts) }
    }

    /// `: type`, if it is there.
    fn annotation(&self, parts: &mut Parts<'a>) -> Option<TypeName> {
        parts.has(Rule::p_colon).then(|| self.type_name(parts))
    }

    fn parameter(&self, parts: &mut Parts<'a>) -> Option<Parameter> {
        let mut parts = Parts::of(parts.take(Rule::parameter)?);
        Some(Parameter { name: self.name(&mut parts), ty: self.annotation(&mut parts) })
    }

    fn parameters(&self, parts: &mut Parts<'a>) -> Option<Vec<Parameter>> {
        let mut parts = Parts::of(parts.take(Rule::parameters)?);
        Some(std::iter::from_fn(|| self.parameter(&mut parts)).collect())
    }

    fn invocation(&mut self, pair: Pair<'a>) -> Invocation {
        let mut parts = Parts::of(pair);
        Invocation { name: self.name(&mut parts), arguments: self.arguments(&mut parts) }
    }

    fn invocations(&mut self, parts: &mut Parts<'a>) -> Vec<Invocation> {
        parts.all(Rule::invocation).into_iter().map(|pair| self.invocation(pair)).collect()
    }

    fn number(&mut self, digits: &str, span: Span) -> i64 {
        digits.parse().unwrap_or_else(|_| {
            let error = Diagnostic::error(Code::TooBig, "this number has too many digits");
            self.diagnostics.push(error.at(span).hint("numbers have at most 18 digits"));
            1
        })
    }

    fn whole(&mut self, parts: &mut Parts<'a>) -> i64 {
        parts.next().map_or(0, |pair| self.number(pair.as_str(), self.span(&pair)))
    }
}

fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|next| c == '\\' && "\"\\{}".contains(*next));
        plain.push(escaped.unwrap_or(c));
    }
    normalised(&plain)
}
