//! Finds the paragraphs of a doc comment or a brief, and parses what stands in their braces.
//!
//! The grammar takes these texts whole, so that no slip in one can keep a file from being read.

use std::ops::Range;

use scn_diagnostic::{Code, Diagnostic};
use scn_grammar::Rule;

use super::{Builder, Parts};
use crate::ast::{Braced, Doc, ExprKind, Passage, Stretch, doc_text, normalised, unescape};
use crate::errors;
use crate::tree::{Node, Tree};

/// The doc comment that comes next, or an empty one.
pub fn comment(parts: &mut Parts<'_>) -> Doc {
    let Some(node) = parts.take(Rule::doc) else { return Doc::default() };
    let words = |line: Node<'_>| {
        let words = &line.text()["///".len()..];
        let words = words.strip_prefix(' ').unwrap_or(words);
        let start = line.range().end - words.len();
        start..start + words.trim_end().len()
    };
    let lines: Vec<_> = node.children().map(words).collect();
    let passages = passages(node.tree(), &lines, without_escapes);
    Doc { text: doc_text(node.children().map(Node::text)), passages }
}

/// A short text, or a long one with each line's indentation removed.
pub fn prose(parts: &mut Parts<'_>) -> Doc {
    let Some(node) = parts.next() else { return Doc::default() };
    let (quotes, read): (_, fn(&str) -> String) =
        if node.rule() == Rule::long_text { (3, without_escapes) } else { (1, unescape) };
    let (text, mut start) = (node.tree().text(), node.range().start + quotes);
    let inside = text.get(start..node.range().end.saturating_sub(quotes)).unwrap_or_default();
    let words = |line: &str| {
        let first = start + line.len() - line.trim_start().len();
        start += line.len() + 1;
        first..first + line.trim().len()
    };
    let lines: Vec<_> = inside.split('\n').map(words).collect();
    let written: Vec<_> = lines.iter().map(|line| read(&text[line.clone()])).collect();
    let passages = passages(node.tree(), &lines, read);
    Doc { text: written.join("\n").trim().to_owned(), passages }
}

fn without_escapes(words: &str) -> String {
    normalised(&words.replace("\\{", "{").replace("\\}", "}"))
}

fn passages(tree: &Tree<'_>, lines: &[Range<usize>], read: fn(&str) -> String) -> Vec<Passage> {
    let starts_item = |line: &Range<usize>| {
        let words = tree.text()[line.clone()].trim_start();
        ["- ", "* ", "{when "].iter().any(|start| words.starts_with(start))
    };
    let mut passages = Vec::new();
    for paragraph in lines.split(Range::is_empty) {
        for (index, lines) in paragraph.chunk_by(|_, next| !starts_item(next)).enumerate() {
            passages
                .push(Passage { is_set_off: index == 0, stretches: stretches(tree, lines, read) });
        }
    }
    passages
}

fn stretches(tree: &Tree<'_>, lines: &[Range<usize>], read: fn(&str) -> String) -> Vec<Stretch> {
    // Line ends fill the room between two lines, so that each byte keeps its place.
    let (origin, mut text) = (lines.first().map_or(0, |line| line.start), String::new());
    for line in lines {
        text.extend(std::iter::repeat_n('\n', line.start - origin - text.len()));
        text.push_str(&tree.text()[line.clone()]);
    }
    let words = |range: Range<usize>| {
        let mut words: Vec<char> = text[range].chars().collect();
        words.dedup_by(|later, earlier| (*later, *earlier) == ('\n', '\n'));
        read(&String::from_iter(words))
    };
    let (mut stretches, mut done) = (Vec::new(), 0);
    for braces in pairs_of_braces(&text) {
        let span = tree.span(origin + braces.start..origin + braces.end);
        let inside = text[braces.start + 1..braces.end - 1].replace('\n', " ");
        let Some(content) = braced(&inside, span.file, span.start as usize + 1) else { continue };
        stretches.push(Stretch::Words(words(done..braces.start)));
        done = braces.end;
        stretches.push(Stretch::Braces { written: words(braces), span, content });
    }
    stretches.push(Stretch::Words(words(done..text.len())));
    stretches
}

/// The outermost ones.
fn pairs_of_braces(text: &str) -> Vec<Range<usize>> {
    let (mut pairs, mut open): (Vec<Range<usize>>, _) = (Vec::new(), Vec::new());
    for (at, brace) in text.match_indices(['{', '}']).filter(|it| !text[..it.0].ends_with('\\')) {
        if brace == "{" {
            open.push(at);
        } else if let Some(start) = open.pop() {
            pairs.truncate(pairs.partition_point(|inner| inner.start < start));
            pairs.push(start..at + 1);
        }
    }
    pairs
}

/// None for what nobody would need braces to write, such as a number.
fn braced(text: &str, file: u32, offset: usize) -> Option<Braced> {
    match text.trim() {
        "" => return None,
        "previous" => return Some(Braced::Previous),
        _ => {}
    }
    let mut tree = Tree::flat(text, file).moved_to(offset);
    let failure = errors::unpaired_or_too_deep(&tree).or_else(|| {
        let error = tree.parse(Rule::lone_braced).err()?;
        Some(errors::explain(&tree, Rule::lone_braced, 0, &error))
    });
    if let Some(error) = failure {
        let message = error.message.replace("the end of the line", "`}`");
        let error = Diagnostic::error(Code::Syntax, message).at(tree.root().span());
        return Some(Braced::Unreadable(Box::new(error)));
    }
    let (mut builder, parts) = (Builder::default(), &mut Parts::of(tree.root()));
    let content = match builder.when(parts) {
        Some(condition) => Braced::When(condition),
        None => match builder.expr(parts) {
            value if matches!(value.kind, ExprKind::Whole(_)) => return None,
            value => Braced::Value(value),
        },
    };
    Some(builder.errors.pop().map_or(content, |error| Braced::Unreadable(Box::new(error))))
}
