//! What parses, but would as naturally be read another way. Each is refused with both readings.

use scn_diagnostic::{Code, Diagnostic};
use scn_grammar::Rule;

use super::slips::ambiguous_comma;
use crate::tree::{Node, Tree};

pub fn ambiguities<'a>(tree: &'a Tree<'a>) -> impl Iterator<Item = Diagnostic> {
    tree.nodes().filter_map(|node| ambiguous_comma(node).or_else(|| list_in_list(node)))
}

/// `[f() for 1..n]` and `[1..6]` have one item each, which is a list already.
fn list_in_list(list: Node<'_>) -> Option<Diagnostic> {
    let item = only(Some(list).filter(|it| it.rule() == Rule::list)?, Rule::mapped)?;
    let has = |node: Node<'_>, rules: &[Rule]| node.children().any(|it| rules.contains(&it.rule()));
    let query = item.children().next().filter(|_| !has(item, &[Rule::when]))?;
    let is_range =
        |value| has(value, &[Rule::p_range]) && !has(value, &[Rule::is_test, Rule::comparison]);
    let is_selection = query.children().nth(1).is_some() && !has(query, &[Rule::rounding]);
    if !(has(item, &[Rule::k_for]) || is_selection || is_range(only(query, Rule::last_value)?)) {
        return None;
    }
    if is_suggested(list) {
        return None;
    }
    let (written, span) = (item.text(), list.span());
    let error = Diagnostic::error(Code::Syntax, "use round brackets here: this is a list already");
    Some(
        (error.at(span).hint(format!("write `({written})`")))
            .hint(format!("for a list whose one item is that list, write `[({written})]`"))
            .fix(span, format!("({written})"))
            .fix(span, format!("[({written})]")),
    )
}

/// A pick of a group suggests a list of groups, and its type leaves no doubt.
fn is_suggested(list: Node<'_>) -> bool {
    let mut around = std::iter::successors(Some(list), |node| node.parent());
    let keyword =
        around.find(|it| it.rule() == Rule::pick).and_then(|it| only(it, Rule::k_suggest));
    keyword.is_some_and(|keyword| keyword.range().start < list.range().start)
}

/// The child of this rule, if there is just one.
fn only(node: Node<'_>, rule: Rule) -> Option<Node<'_>> {
    let mut children = node.children().filter(|child| child.rule() == rule);
    children.next().filter(|_| children.next().is_none())
}
