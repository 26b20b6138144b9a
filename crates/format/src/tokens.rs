//! A file as a row of tokens, each with its place in the parse tree and what was written before it.

use std::borrow::Cow;

use pest::Parser as _;
use pest::iterators::Pair;
use scn_diagnostic::{Code, Diagnostic};
use scn_grammar::{Grammar, Rule};

/// The last token is always the end of the file, and node 0 is the file.
#[derive(Default)]
pub struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    nodes: Vec<Node>,
}

pub struct Token<'a> {
    pub text: Cow<'a, str>,
    pub before: Gap<'a>,
    node: usize,
}

/// What lies between two tokens.
#[derive(Default)]
pub struct Gap<'a> {
    pub comments: Vec<Comment<'a>>,
    pub has_semicolon: bool,
    /// Since the last comment or token.
    pub space: Space,
}

pub struct Comment<'a> {
    pub text: &'a str,
    pub before: Space,
}

#[derive(Clone, Copy, Default)]
pub struct Space {
    pub line_ends: usize,
    pub columns: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Node {
    /// None for a mark that the grammar does not name, such as `[`.
    pub rule: Option<Rule>,
    /// Its first token, and the one after its last.
    pub start: usize,
    pub end: usize,
    parent: usize,
    /// The nearest node, itself included, that is an entry of the file or of a pair of braces.
    item: usize,
}

impl<'a> Tokens<'a> {
    pub fn read(text: &'a str) -> Result<Self, Vec<Diagnostic>> {
        let (_, mut errors) = scn_syntax::parse(text, 0);
        errors.retain(Diagnostic::is_error);
        if !errors.is_empty() {
            return Err(errors);
        }
        let file = Grammar::parse(Rule::file, text).ok().and_then(|mut pairs| pairs.next());
        let file =
            file.ok_or_else(|| vec![Diagnostic::error(Code::Syntax, "this file cannot be read")])?;
        let mut reader = Reader { text, offset: 0, gap: Gap::default(), tokens: Self::default() };
        reader.pair(file, 0, true);
        Ok(reader.tokens)
    }

    /// Whether both have the same tree, the same words and the same comments.
    pub fn says_same(&self, other: &Self) -> bool {
        let same = |(a, b): (&Token<'_>, &Token<'_>)| {
            let (ours, theirs) = (a.before.comments.iter(), b.before.comments.iter());
            a.text == b.text && ours.map(|c| c.text).eq(theirs.map(|c| c.text))
        };
        self.nodes == other.nodes && self.all.iter().zip(&other.all).all(same)
    }

    pub fn text(&self, token: usize) -> &str {
        self.all.get(token).map_or("", |token| &token.text)
    }

    pub fn rule(&self, token: usize) -> Option<Rule> {
        self.all.get(token).and_then(|token| self.nodes[token.node].rule)
    }

    pub fn is(&self, token: usize, rule: Rule) -> bool {
        self.rule(token) == Some(rule)
    }

    /// The nodes around a token, from the smallest to the file.
    pub fn around(&self, token: usize) -> impl Iterator<Item = Node> {
        let up = |&node: &usize| (node > 0).then(|| self.nodes[node].parent);
        std::iter::successors(Some(self.all[token].node), up).skip(1).map(|node| self.nodes[node])
    }

    pub fn parent(&self, token: usize) -> Node {
        self.nodes[self.nodes[self.all[token].node].parent]
    }

    /// The declaration, statement, row or member that a token is in.
    pub fn item(&self, token: usize) -> Node {
        self.nodes[self.nodes[self.all[token].node].item]
    }

    pub fn starts_item(&self, token: usize) -> bool {
        self.item(token).start == token || self.is(token - 1, Rule::doc_line)
    }

    /// The `}` for a `{`.
    pub fn partner(&self, open: usize) -> usize {
        let mut token = open + 1;
        while !self.is(token, Rule::p_close) {
            token = if self.starts_item(token) { self.item(token).end } else { token + 1 };
        }
        token
    }
}

struct Reader<'a> {
    text: &'a str,
    offset: usize,
    gap: Gap<'a>,
    tokens: Tokens<'a>,
}

impl<'a> Reader<'a> {
    fn pair(&mut self, pair: Pair<'a, Rule>, parent: usize, is_item: bool) {
        let (rule, end) = (pair.as_rule(), pair.as_span().end());
        if pair.as_str().is_empty() && !matches!(rule, Rule::file | Rule::EOI) {
            return;
        }
        let node = self.open(Some(rule), parent, is_item);
        let children = pair.into_inner();
        if is_one_word(rule) || children.peek().is_none() {
            return self.token(node, end);
        }
        let mut lists_items = rule == Rule::file;
        for child in children {
            let part = child.as_rule();
            self.between(node, child.as_span().start());
            let is_item = lists_items && !matches!(part, Rule::p_close | Rule::p_comma);
            self.pair(child, node, is_item);
            lists_items = part == Rule::p_open || lists_items && part != Rule::p_close;
            if (rule, part) == (Rule::group, Rule::p_right) && self.offset < end {
                let dice = self.open(Some(Rule::dice), node, false);
                self.token(dice, end);
                break;
            }
        }
        self.between(node, end);
        self.tokens.nodes[node].end = self.tokens.all.len();
    }

    fn open(&mut self, rule: Option<Rule>, parent: usize, is_item: bool) -> usize {
        let (node, start) = (self.tokens.nodes.len(), self.tokens.all.len());
        let item = if is_item { node } else { self.tokens.nodes[parent].item };
        self.tokens.nodes.push(Node { rule, start, end: start + 1, parent, item });
        node
    }

    fn token(&mut self, node: usize, end: usize) {
        let text = spelling(self.tokens.nodes[node].rule, self.text[self.offset..end].trim_end());
        self.tokens.all.push(Token { text, before: std::mem::take(&mut self.gap), node });
        self.offset = end;
    }

    /// Reads what no pair covers: spaces, comments and unnamed marks.
    fn between(&mut self, parent: usize, end: usize) {
        while let Some(rest) = self.text.get(self.offset..end)
            && let Some(first) = rest.chars().next()
        {
            let space = &mut self.gap.space;
            self.offset += match first {
                '\n' => {
                    *space = Space { line_ends: space.line_ends + 1, columns: 0 };
                    1
                }
                ';' => {
                    (self.gap.has_semicolon, space.columns) = (true, 0);
                    1
                }
                '/' if rest.starts_with("//") => {
                    let line = rest.split('\n').next().unwrap_or(rest);
                    let before = std::mem::take(space);
                    self.gap.comments.push(Comment { text: line.trim_end(), before });
                    line.len()
                }
                _ if first.is_whitespace() => {
                    space.columns += 1;
                    first.len_utf8()
                }
                _ => {
                    let word = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
                    let node = self.open(None, parent, false);
                    self.token(node, self.offset + word.max(first.len_utf8()));
                    continue;
                }
            };
        }
    }
}

/// The rules with parts that are written as one word.
fn is_one_word(rule: Rule) -> bool {
    matches!(rule, Rule::dice | Rule::length | Rule::target | Rule::text | Rule::plain_text)
}

fn spelling(rule: Option<Rule>, text: &str) -> Cow<'_, str> {
    match rule {
        Some(Rule::length) if !text.ends_with(char::is_alphabetic) => {
            format!("{}in", text.trim_end_matches(|c: char| !c.is_ascii_digit())).into()
        }
        Some(Rule::dice) => text.split_whitespace().collect::<String>().replace(',', ", ").into(),
        _ => text.into(),
    }
}
