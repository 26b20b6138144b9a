//! Every table of a program, without its results.

use scn_ir::*;

/// A table of any sort, without its results.
pub struct Headings<'a> {
    pub rule: RuleId,
    pub by: Option<&'a Expr>,
    pub rows: Vec<Heading<'a>>,
    /// Points are simply not given where no row matches.
    pub must_match: bool,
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
        Headings { rule, by: table.by.as_ref(), rows: rows.collect(), must_match }
    }
    let functions = program.functions.iter().filter_map(|function| match &function.body {
        FunctionBody::Table(table) => Some(headings(function.rule, table, true)),
        _ => None,
    });
    let handlers = program.handlers.iter().filter_map(|handler| match &handler.reaction {
        Reaction::RandomEvent(table) => Some(headings(handler.rule, table, true)),
        Reaction::Points { table, .. } => Some(headings(handler.rule, table, false)),
        _ => None,
    });
    let grades = program.grades.iter().map(|grades| headings(grades.rule, &grades.table, true));
    functions.chain(handlers).chain(grades).collect()
}
