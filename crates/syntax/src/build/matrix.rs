//! Tables with two axes.

use scn_grammar::Rule;

use super::{Builder, Parts};
use crate::ast::*;
use crate::tree::Node;

/// `parts` starts after `across`.
pub fn matrix(values: &mut Builder, by: Expr, parts: &mut Parts<'_>) -> Matrix {
    let across = values.expr(parts);
    let shift = parts.has(Rule::k_shifted).then(|| values.expr(parts.skip()));
    let columns = parts.take(Rule::columns).into_iter().flat_map(Node::children);
    let columns = columns.filter(|node| node.rule() == Rule::column);
    let columns = columns.map(|node| column(values, node)).collect();
    let rows = parts.all(Rule::matrix_row).into_iter().filter_map(|node| values.row(node, cells));
    Matrix { by, across, shift, columns, rows: rows.collect() }
}

fn column(values: &mut Builder, node: Node<'_>) -> Column {
    let parts = &mut Parts::of(node);
    let heading = match parts.take(Rule::odds).map(Parts::of) {
        Some(mut sides) => {
            let mut side = || {
                let side = sides.next().unwrap_or(node);
                values.decimal(side.text(), side.span())
            };
            Heading::Odds(side(), side())
        }
        None => {
            parts.has(Rule::k_else);
            let patterns = std::iter::from_fn(|| parts.next());
            Heading::Patterns(patterns.map(|pattern| values.pattern(pattern)).collect())
        }
    };
    let (start, written) = (node.range().start, node.text().trim_end());
    Column { heading, span: node.tree().span(start..start + written.len()) }
}

fn cells(values: &mut Builder, parts: &mut Parts<'_>) -> Vec<Cell> {
    let nodes = std::iter::from_fn(|| parts.next()).filter(|node| node.rule() != Rule::p_bar);
    let cell = |node: Node<'_>| Cell {
        value: (node.rule() != Rule::blank).then(|| values.expr_of(node)),
        span: node.span(),
    };
    nodes.map(cell).collect()
}
