use scn_diagnostic::Span;

use super::{Decimal, Expr, Pattern, Row};

/// The body of a table with two axes.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub by: Expr,
    pub across: Expr,
    pub shift: Option<Expr>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row<Vec<Cell>>>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub heading: Heading,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Heading {
    /// `3:2`
    Odds(Decimal, Decimal),
    /// Empty for `else`.
    Patterns(Vec<Pattern>),
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// None for a `-`.
    pub value: Option<Expr>,
    pub span: Span,
}
