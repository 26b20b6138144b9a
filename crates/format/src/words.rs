//! The syntax tree as the formatter sees it: a row of words, each with what was written before it
//! and the constructs that it is in. A word is whatever has no space inside it to tidy.

use std::borrow::Cow;

use scn_syntax::{Node, Rule, TokenKind, Tree};

/// The last word is always the end of the file, and construct 0 is the file.
#[derive(Default)]
pub struct Words<'a> {
    pub all: Vec<Word<'a>>,
    constructs: Vec<Construct>,
}

pub struct Word<'a> {
    pub text: Cow<'a, str>,
    pub before: Gap<'a>,
    construct: usize,
}

/// What lies between two words.
#[derive(Default)]
pub struct Gap<'a> {
    pub comments: Vec<Comment<'a>>,
    pub has_semicolon: bool,
    /// Since the last comment or word.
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
pub struct Construct {
    /// None for a sign that the grammar does not name, such as `[`.
    pub rule: Option<Rule>,
    /// Its first word, and the one after its last.
    pub start: usize,
    pub end: usize,
    parent: usize,
    /// The nearest construct, itself included, that is an entry of the file or of a pair of braces.
    item: usize,
}

impl<'a> Words<'a> {
    /// None if the tokens and the constructs disagree on where a text ends, since a comment could then
    /// be taken for part of it.
    pub fn of(tree: &'a Tree<'a>) -> Option<Self> {
        let mut reader = Reader { tree, offset: 0, gap: Gap::default(), words: Self::default() };
        reader.read(tree.root(), 0, true)?;
        Some(reader.words)
    }

    /// Whether both have the same tree, the same words and the same comments.
    pub fn says_same(&self, other: &Self) -> bool {
        let same = |(a, b): (&Word<'_>, &Word<'_>)| {
            let (ours, theirs) = (a.before.comments.iter(), b.before.comments.iter());
            a.text == b.text && ours.map(|c| c.text).eq(theirs.map(|c| c.text))
        };
        self.constructs == other.constructs && self.all.iter().zip(&other.all).all(same)
    }

    pub fn text(&self, word: usize) -> &str {
        self.all.get(word).map_or("", |word| &word.text)
    }

    pub fn rule(&self, word: usize) -> Option<Rule> {
        self.all.get(word).and_then(|word| self.constructs[word.construct].rule)
    }

    pub fn is(&self, word: usize, rule: Rule) -> bool {
        self.rule(word) == Some(rule)
    }

    /// The constructs around a word, from the smallest to the file.
    pub fn around(&self, word: usize) -> impl Iterator<Item = Construct> {
        let up = |&construct: &usize| (construct > 0).then(|| self.constructs[construct].parent);
        std::iter::successors(Some(self.all[word].construct), up)
            .skip(1)
            .map(|construct| self.constructs[construct])
    }

    pub fn parent(&self, word: usize) -> Construct {
        self.constructs[self.constructs[self.all[word].construct].parent]
    }

    /// The declaration, statement, row or member that a word is in.
    pub fn item(&self, word: usize) -> Construct {
        self.constructs[self.constructs[self.all[word].construct].item]
    }

    pub fn starts_item(&self, word: usize) -> bool {
        self.item(word).start == word || self.is(word - 1, Rule::doc_line)
    }

    /// The `}` for a `{`.
    pub fn partner(&self, open: usize) -> usize {
        let mut word = open + 1;
        while !self.is(word, Rule::p_close) {
            word = if self.starts_item(word) { self.item(word).end } else { word + 1 };
        }
        word
    }
}

struct Reader<'a> {
    tree: &'a Tree<'a>,
    offset: usize,
    gap: Gap<'a>,
    words: Words<'a>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, node: Node<'a>, parent: usize, is_item: bool) -> Option<()> {
        let (rule, end) = (node.rule(), node.range().end);
        let (construct, is_file) = (self.open(Some(rule), parent, is_item), rule == Rule::file);
        if !is_file && (is_one_word(rule) || node.children().next().is_none()) {
            self.word(construct, end);
            return Some(());
        }
        let mut lists_items = is_file;
        for child in node.children() {
            let part = child.rule();
            self.between(construct, child.range().start)?;
            let is_item = lists_items && !matches!(part, Rule::p_close | Rule::p_comma);
            self.read(child, construct, is_item)?;
            lists_items = part == Rule::p_open || lists_items && part != Rule::p_close;
            if (rule, part) == (Rule::group, Rule::p_right) && self.offset < end {
                let dice = self.open(Some(Rule::dice), construct, false);
                self.word(dice, end);
                break;
            }
        }
        self.between(construct, end)?;
        if is_file {
            let last = self.open(Some(Rule::EOI), construct, true);
            self.word(last, end);
        }
        self.words.constructs[construct].end = self.words.all.len();
        Some(())
    }

    fn open(&mut self, rule: Option<Rule>, parent: usize, is_item: bool) -> usize {
        let Words { all, constructs } = &mut self.words;
        let (construct, start) = (constructs.len(), all.len());
        let item = if is_item { construct } else { constructs[parent].item };
        constructs.push(Construct { rule, start, end: start + 1, parent, item });
        construct
    }

    fn word(&mut self, construct: usize, end: usize) {
        let written = self.tree.text()[self.offset..end].trim_end();
        let text = spelling(self.words.constructs[construct].rule, written);
        self.words.all.push(Word { text, before: std::mem::take(&mut self.gap), construct });
        self.offset = end;
    }

    /// Takes in what lies between the nodes: spaces, comments and signs that have no rule.
    fn between(&mut self, parent: usize, end: usize) -> Option<()> {
        for token in self.tree.tokens_in(self.offset..end) {
            let space = &mut self.gap.space;
            match token.kind {
                TokenKind::LineEnd => *space = Space { line_ends: space.line_ends + 1, columns: 0 },
                TokenKind::Space => space.columns += token.text.chars().count(),
                _ if token.start != self.offset || token.end() > end => return None,
                TokenKind::Comment => {
                    let before = std::mem::take(space);
                    self.gap.comments.push(Comment { text: token.text.trim_end(), before });
                }
                TokenKind::Sign if token.text == ";" => {
                    (self.gap.has_semicolon, space.columns) = (true, 0);
                }
                _ => {
                    let sign = self.open(None, parent, false);
                    self.word(sign, token.end());
                }
            }
            self.offset = token.end().min(end);
        }
        Some(())
    }
}

/// The rules with parts that are written as one word.
fn is_one_word(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::dice | Rule::odds | Rule::length | Rule::target | Rule::text | Rule::plain_text
    )
}

fn spelling(rule: Option<Rule>, text: &str) -> Cow<'_, str> {
    match rule {
        Some(Rule::length) if !text.ends_with(char::is_alphabetic) => {
            format!("{}in", text.trim_end_matches(|c: char| !c.is_ascii_digit())).into()
        }
        // A target in brackets can have texts and comments, whose spaces count.
        Some(Rule::dice) if !text.contains('"') && !text.contains("//") => {
            let spaced = text.replace(',', ", ").split_whitespace().collect::<Vec<_>>().join(" ");
            let tight = [("[ ", "["), ("( ", "("), (" ]", "]"), (" )", ")"), (" ,", ",")];
            tight.iter().fold(spaced, |text, (loose, tight)| text.replace(loose, tight)).into()
        }
        Some(Rule::odds | Rule::ratio) => text.split_whitespace().collect::<String>().into(),
        _ => text.into(),
    }
}
