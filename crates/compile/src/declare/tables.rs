//! Rows and their patterns, shared by tables, random events and points.

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name, Operator};

use crate::errors::Checked;
use crate::expr::ExprChecker;
use crate::scope::{InScope, Purpose};
use crate::stmt::StmtChecker;
use crate::symbols::Global;
use crate::types::Ty;

pub fn check_table<Written, T>(
    code: &mut StmtChecker<'_, '_>,
    name: &Name,
    class: RuleClass,
    by: Option<&ast::Expr>,
    rows: &[ast::Row<Written>],
    mut result: impl FnMut(&mut StmtChecker<'_, '_>, &ast::Row<Written>) -> Checked<T>,
) -> Checked<Table<T>> {
    let by = by.map(|by| code.exprs().expr(by, None)).transpose();
    let mut checked = Vec::new();
    for row in rows {
        let text = if row.span == name.span
            || (class == RuleClass::PointsRow && row.patterns.is_empty() && row.when.is_none())
        {
            name.text.clone()
        } else {
            format!("{}: {}", name.text, code.draft.sources.text(row.span))
        };
        let rule = code.draft.add_rule(class, &Name { text, span: row.span }, code.scope.secret);
        code.draft.described.add(Worded::Rule(rule), code.scope.secret, &row.doc);
        let patterns: Checked<Vec<_>> = (row.patterns.iter())
            .map(|pattern| match &by {
                Ok(Some(by)) => code.with_purpose(Purpose::Condition, |code| {
                    check_pattern(&mut code.exprs(), pattern, &by.ty())
                }),
                Ok(None) => code.errors.refuse(
                    Code::Incomplete,
                    row.span,
                    "there is nothing to match this row against",
                    "put `by VALUE` before the `{`, or start the row with `when`",
                ),
                Err(reported) => Err(*reported),
            })
            .collect();
        let (when, result) =
            (code.exprs().optional_condition(row.when.as_ref()), result(code, row));
        checked.push(
            patterns.and_then(|patterns| Ok(Row { rule, patterns, when: when?, result: result? })),
        );
    }
    Ok(Table { by: by?.map(|by| by.expr), rows: checked.into_iter().collect::<Checked<_>>()? })
}

fn check_pattern(
    exprs: &mut ExprChecker<'_, '_>,
    pattern: &ast::Pattern,
    ty: &Ty,
) -> Checked<Pattern> {
    let (low, high): (Option<&ast::Expr>, Option<&ast::Expr>) = match pattern {
        ast::Pattern::UpTo(high) => (None, Some(high)),
        ast::Pattern::From(low) => (Some(low), None),
        ast::Pattern::Value(value) => match &value.kind {
            ExprKind::Binary(Operator::Range, low, high) => (Some(low), Some(high)),
            ExprKind::Binary(Operator::Subtract, low, high)
                if let (ExprKind::Whole(low), ExprKind::Whole(high)) = (&low.kind, &high.kind) =>
            {
                let range = format!("{low}..{high}");
                let error = Diagnostic::error(Code::Syntax, "this would be a subtraction");
                let error = error.at(value.span).hint(format!("for a range, write `{range}`"));
                return Err(exprs.errors.report(error.fix(value.span, range)));
            }
            ExprKind::Target(_) => (Some(value), None),
            ExprKind::Name(name)
                if matches!(ty.base, Type::Unit | Type::Place | Type::Kind)
                    && matches!(exprs.draft.symbols.global(name), Some(Global::Kind(_))) =>
            {
                let name = Name { text: name.clone(), span: value.span };
                return exprs.lookup().tested_kind(&name, ty).map(Pattern::Kind);
            }
            _ => return exprs.expr_as(value, ty).map(Pattern::Equal),
        },
    };
    let mut limit = |limit: Option<&ast::Expr>| exprs.optional(limit, ty);
    Ok(Pattern::Between(limit(low)?, limit(high)?))
}
