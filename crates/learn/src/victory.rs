//! What the victory rules ask for, and of whom.

use scn_ir::*;

/// One `points` rule.
pub struct Scoring<'a> {
    pub rule: RuleId,
    /// Who gets the points.
    pub to: &'a Expr,
    /// All that says when, and how many.
    pub terms: Vec<&'a Expr>,
}

pub fn scorings(program: &Program) -> impl Iterator<Item = Scoring<'_>> {
    program.handlers.iter().filter_map(|handler| {
        let Reaction::Points { to, table } = &handler.reaction else { return None };
        let rows = table.rows.iter().flat_map(|row| row.when.iter().chain([&row.result.points]));
        let terms = handler.when.iter().chain(&table.by).chain(rows).collect();
        Some(Scoring { rule: handler.rule, to, terms })
    })
}

/// The sides that an expression names.
pub fn sides_in(expr: &Expr) -> Vec<SideId> {
    let mut named = Vec::new();
    expr.walk(&mut |node| {
        if let Node::Expr(Expr { op: Op::Const(side), ty: Type::Side, .. }) = node {
            named.extend(u32::try_from(*side).map(SideId));
        }
    });
    named
}
