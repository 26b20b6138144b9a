//! Edits that keep to the layout of the text round them.

use std::ops::Range;

use scn_diagnostic::Span;
use scn_syntax::{Node, Rule, TokenKind};

const INDENT: &str = "  ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub(crate) fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub(crate) fn after(span: Span, text: impl Into<String>) -> Self {
        Self::new(Span { start: span.end, ..span }, text)
    }

    pub(crate) fn before(span: Span, text: impl Into<String>) -> Self {
        Self::new(Span { end: span.start, ..span }, text)
    }

    /// A source's text after those of the edits that are for it.
    pub fn apply(edits: &[Self], file: u32, text: &str) -> String {
        let mut own: Vec<&Self> = edits.iter().filter(|edit| edit.span.file == file).collect();
        own.sort_by_key(|edit| edit.span);
        let mut text = text.to_owned();
        for Self { span, text: new } in own.into_iter().rev() {
            text.replace_range(span.start as usize..span.end as usize, new);
        }
        text
    }
}

pub fn child(node: Node<'_>, rule: Rule) -> Option<Node<'_>> {
    node.children().find(|child| child.rule() == rule)
}

pub fn children(node: Node<'_>, rule: Rule) -> Vec<Node<'_>> {
    node.children().filter(|child| child.rule() == rule).collect()
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), |node| node.parent())
}

/// The lines that a range is on, without the last one's end.
fn lines_of(text: &str, range: Range<usize>) -> Range<usize> {
    let start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
    start..text[range.end..].find('\n').map_or(text.len(), |end| range.end + end)
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[lines_of(text, offset..offset)];
    &line[..line.len() - line.trim_start().len()]
}

/// Puts a line after the one on which something ends, and after any comment there.
pub fn line_after(node: Node<'_>, line: &str) -> Edit {
    line_after_span(node, node.span(), line)
}

/// The same for a span in the file of `beside`.
pub fn line_after_span(beside: Node<'_>, span: Span, line: &str) -> Edit {
    let (tree, text) = (beside.tree(), beside.tree().text());
    let (start, end) = (span.start as usize, span.end as usize);
    let line_end = lines_of(text, start..end).end;
    let rest = text[end..line_end].trim_start_matches([' ', '\t', ',', ';', '|']);
    let at = if rest.is_empty() || rest.starts_with("//") { line_end } else { end };
    let lines = line.split('\n').map(|it| format!("\n{}{it}", indent_at(text, start)));
    let lines = lines.map(|it| if it.trim().is_empty() { "\n".to_owned() } else { it });
    Edit::new(tree.span(at..at), lines.collect::<String>())
}

/// Adds a last line to something that ends in a brace. One that was on a single line is opened out.
pub fn last_line(braced: Node<'_>, line: &str) -> Vec<Edit> {
    let (tree, text) = (braced.tree(), braced.tree().text());
    let (start, close) = (braced.range().start, braced.range().end - 1);
    let outer = indent_at(text, start);
    let own_line = lines_of(text, close..close).start;
    if text[own_line..close].trim().is_empty() {
        return vec![Edit::new(tree.span(own_line..own_line), format!("{outer}{INDENT}{line}\n"))];
    }
    let last = text[..close].trim_end().len();
    let mut edits =
        vec![Edit::new(tree.span(last..close), format!("\n{outer}{INDENT}{line}\n{outer}"))];
    if let Some(open) = child(braced, Rule::p_open).map(|open| open.range().end)
        && open < last
        && !text[open..last].contains('\n')
    {
        let first = last - text[open..last].trim_start().len();
        edits.push(Edit::new(tree.span(open..first), format!("\n{outer}{INDENT}")));
    }
    edits
}

/// Takes something out, with its lines if it had them to itself. Its doc comment goes too, but
/// other comments among its lines stay.
pub fn removal(node: Node<'_>) -> Edit {
    let (tree, text, range) = (node.tree(), node.tree().text(), node.range());
    let comments = node.tokens().iter().filter(|token| token.kind == TokenKind::Comment);
    let comments = comments.filter(|comment| !comment.text.starts_with("///"));
    let next_line = format!("\n{}", indent_at(text, range.start));
    let kept: String = comments.map(|comment| format!("{}{next_line}", comment.text)).collect();
    let lines = lines_of(text, range.clone());
    let rest = text[range.end..lines.end].trim_start_matches([' ', '\t', ';']);
    if kept.is_empty() && rest.is_empty() && text[lines.start..range.start].trim().is_empty() {
        return Edit::new(tree.span(lines.start..text.len().min(lines.end + 1)), "");
    }
    let kept = if rest.is_empty() { kept.trim_end() } else { &kept };
    Edit::new(tree.span(range.start..lines.end - rest.len()), kept)
}

/// Takes one of several items out of a list, with what parts it from a neighbour.
pub fn removal_from(items: &[Node<'_>], index: usize) -> Edit {
    let (tree, own) = (items[index].tree(), items[index].range());
    let gaps = [
        index.checked_sub(1).map(|before| items[before].range().end..own.end),
        items.get(index + 1).map(|next| own.start..next.range().start),
    ];
    let has_comment = |range: &Range<usize>| {
        tree.tokens_in(range.clone()).iter().any(|token| token.kind == TokenKind::Comment)
    };
    let gaps: Vec<_> = gaps.into_iter().flatten().collect();
    if let Some(gap) = gaps.iter().find(|gap| !has_comment(gap)) {
        return Edit::new(tree.span(gap.clone()), "");
    }
    let gap = gaps.last().cloned().unwrap_or(own);
    let comments = tree.tokens_in(gap.clone()).iter().filter(|it| it.kind == TokenKind::Comment);
    let next_line = format!("\n{}", indent_at(tree.text(), gap.end));
    Edit::new(
        tree.span(gap),
        comments.map(|it| format!(" {}{next_line}", it.text)).collect::<String>(),
    )
}
