//! Every table of a program, without its results.

use scn_ir::*;

/// A table of any sort, without its results.
pub struct Headings<'a> {
    pub rule: RuleId,
    pub by: Option<&'a Expr>,
    pub rows: Vec<Heading<'a>>,
    /// Points are simply not given where no row matches.
    pub must_match: bool,
    pub axis: Axis,
}

/// Which headings of a table these are.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    /// The table has only one.
    Only,
    Down,
    Across,
}

impl Axis {
    /// What one heading stands over.
    pub fn line(self) -> &'static str {
        if self == Self::Across { "column" } else { "row" }
    }
}

pub struct Heading<'a> {
    pub rule: RuleId,
    pub patterns: &'a [Pattern],
    pub when: Option<&'a Expr>,
}

impl<'a> Heading<'a> {
    /// The values that are written in its patterns.
    pub fn limits(&self) -> impl Iterator<Item = &'a Expr> + use<'a> {
        let limits = self.patterns.iter().flat_map(|pattern| match pattern {
            Pattern::Equal(value) => [Some(value), None],
            Pattern::Between(low, high) => [low.as_ref(), high.as_ref()],
            Pattern::Kind(_) => [None, None],
        });
        limits.flatten()
    }
}

pub fn tables(program: &Program) -> Vec<Headings<'_>> {
    fn headings<T>(rule: RuleId, table: &Table<T>, must_match: bool) -> Headings<'_> {
        let rows = table.rows.iter();
        let rows = rows.map(|it| Heading {
            rule: it.rule,
            patterns: &it.patterns,
            when: it.when.as_ref(),
        });
        Headings { rule, by: table.by.as_ref(), rows: rows.collect(), must_match, axis: Axis::Only }
    }
    let functions = program.functions.iter().flat_map(|function| match &function.body {
        FunctionBody::Table(table) => vec![headings(function.rule, table, true)],
        FunctionBody::Matrix(matrix) => vec![
            Headings { axis: Axis::Across, ..headings(function.rule, &matrix.columns, true) },
            Headings { axis: Axis::Down, ..headings(function.rule, &matrix.rows, true) },
        ],
        FunctionBody::Value(_) | FunctionBody::Block(_) => Vec::new(),
    });
    let handlers = program.handlers.iter().filter_map(|handler| match &handler.reaction {
        Reaction::RandomEvent(table) => Some(headings(handler.rule, table, true)),
        Reaction::Points { table, .. } => Some(headings(handler.rule, table, false)),
        _ => None,
    });
    let grades = program.grades.iter().map(|grades| headings(grades.rule, &grades.table, true));
    functions.chain(handlers).chain(grades).collect()
}
