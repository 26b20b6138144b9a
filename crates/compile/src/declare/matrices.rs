//! Tables with two axes.

use scn_diagnostic::{Code, Diagnostic, plural};
use scn_ir::*;
use scn_syntax::ast::{self, Decimal, ExprKind, Heading, Name, Operator};

use super::tables::check_table;
use crate::errors::{Checked, Errors, Reported};
use crate::stmt::StmtChecker;

const MAX_COLUMNS: usize = 100;

pub fn check_matrix(
    code: &mut StmtChecker<'_, '_>,
    name: &Name,
    written: &ast::Matrix,
) -> Checked<Matrix> {
    if written.rows.is_empty() {
        let hint = "under the line of columns, a row looks like `1: VALUE | VALUE`";
        return code.errors.refuse(Code::Incomplete, name.span, "this table has no rows", hint);
    }
    if let Some(column) = written.columns.get(MAX_COLUMNS) {
        let message = format!("a table has at most {MAX_COLUMNS} columns");
        return code.errors.refuse(Code::TooBig, column.span, &message, "turn it on its side");
    }
    let has_odds = written.columns.iter().any(|it| matches!(it.heading, Heading::Odds(..)));
    let columns = match has_odds {
        true => odds_columns(code, name, written),
        false => value_columns(code, name, written),
    };
    let shift = code.exprs().optional(written.shift.as_ref(), Type::Int);
    let width = written.columns.len();
    let results = |code: &mut StmtChecker<'_, '_>, row: &_| check_cells(code, row, width);
    let rows = check_table(code, name, RuleClass::Row, Some(&written.by), &written.rows, results)?;

    // A `-` has the type of the other results, so it can be settled only now.
    let Some(ty) = code.scope.result.clone() else {
        let hint = "put a value in place of a `-`";
        return code.errors.refuse(Code::Incomplete, name.span, "this table has no results", hint);
    };
    let filled = |(row, written): (Row<Vec<Option<Expr>>>, &ast::Row<Vec<ast::Cell>>)| {
        let cells = row.result.into_iter().zip(&written.result).map(|(value, cell)| {
            value.unwrap_or_else(|| code.draft.program.blank_expr(ty.base.clone(), cell.span))
        });
        Row { rule: row.rule, patterns: row.patterns, when: row.when, result: cells.collect() }
    };
    let rows =
        Table { by: rows.by, rows: rows.rows.into_iter().zip(&written.rows).map(filled).collect() };
    Ok(Matrix { columns: columns?, shift: shift?, rows })
}

fn check_cells(
    code: &mut StmtChecker<'_, '_>,
    row: &ast::Row<Vec<ast::Cell>>,
    width: usize,
) -> Checked<Vec<Option<Expr>>> {
    if row.result.len() != width {
        let (results, columns) = (plural(row.result.len(), "result"), plural(width, "column"));
        let message = format!("this row has {results}, and the table has {columns}");
        let hint = "give it one for each column, with `|` between them; `-` stands for nothing";
        return code.errors.refuse(Code::Incomplete, row.span, &message, hint);
    }
    let cells = row.result.iter().map(|cell| {
        let Some(value) = &cell.value else { return Ok(None) };
        // Results are often called `D1` and `D2`, which elsewhere are dice.
        let named = match &value.kind {
            ExprKind::Dice(dice) => dice.coordinate.clone(),
            _ => None,
        };
        let named = named.filter(|name| code.draft.symbols.variants.contains_key(name));
        let named = named.map(|name| ast::Expr { kind: ExprKind::Name(name), span: value.span });
        code.exprs().returned(named.as_ref().unwrap_or(value)).map(Some)
    });
    cells.collect::<Vec<_>>().into_iter().collect()
}

fn value_columns(
    code: &mut StmtChecker<'_, '_>,
    name: &Name,
    written: &ast::Matrix,
) -> Checked<Table<Column>> {
    refuse_odds_with_dashes(code.errors, &written.columns)?;
    let as_row = |(position, column): (u16, &ast::Column)| ast::Row {
        doc: ast::Doc::default(),
        patterns: match &column.heading {
            Heading::Patterns(patterns) => patterns.clone(),
            Heading::Odds(..) => Vec::new(),
        },
        when: None,
        result: Column { position, odds: None },
        secrecy: None,
        span: column.span,
    };
    let rows: Vec<_> = (0..).zip(&written.columns).map(as_row).collect();
    let across = Some(&written.across);
    check_table(code, name, RuleClass::Row, across, &rows, |_, row| Ok(row.result.clone()))
}

/// Many printed tables have `3-1` for odds, which here could as well be a range.
fn refuse_odds_with_dashes(errors: &Errors, columns: &[ast::Column]) -> Checked<()> {
    let sides = |column: &ast::Column| match &column.heading {
        Heading::Patterns(patterns)
            if let [ast::Pattern::Value(value)] = &patterns[..]
                && let ExprKind::Binary(Operator::Subtract, left, right) = &value.kind
                && let (ExprKind::Whole(left), ExprKind::Whole(right)) =
                    (&left.kind, &right.kind) =>
        {
            Some((*left, *right, value.span))
        }
        _ => None,
    };
    let dashed: Vec<_> = columns.iter().filter_map(sides).collect();
    if dashed.iter().all(|(left, right, _)| left < right) {
        return Ok(());
    }
    for (left, right, span) in dashed {
        let odds = format!("{left}:{right}");
        let error = Diagnostic::error(Code::Syntax, "odds are written with a colon").at(span);
        errors.report(error.hint(format!("write `{odds}`")).fix(span, odds));
    }
    Err(Reported)
}

/// Odds are rounded down to a column, and the first column also takes all that are lower.
fn odds_columns(
    code: &mut StmtChecker<'_, '_>,
    name: &Name,
    written: &ast::Matrix,
) -> Checked<Table<Column>> {
    let by = code.exprs().expr_as(&written.across, Type::Fraction);
    let (mut rows, mut lower) = (Vec::new(), None);
    for (position, column) in (0..).zip(&written.columns) {
        let span = column.span;
        let Heading::Odds(attack, defence) = column.heading else {
            let message = "the other columns are odds, and this one is not";
            let hint =
                "write it like `3:1`; the first and last columns take all that is beyond them";
            return code.errors.refuse(Code::WrongType, span, message, hint);
        };
        let Some(odds) = ratio(attack, defence) else {
            let hint = "write two numbers above 0, as in `3:2`";
            return code.errors.refuse(Code::WrongType, span, "these are no odds", hint);
        };
        if lower.replace(odds) >= Some(odds) {
            let message = "these odds are no better than those to their left";
            let hint = "write the columns from the lowest odds to the highest";
            return code.errors.refuse(Code::Misplaced, span, message, hint);
        }
        let heading: String = code.draft.sources.text(span).split_whitespace().collect();
        let is_last = usize::from(position) + 1 == written.columns.len();
        if (heading.ends_with('+') && !is_last) || (heading.ends_with('-') && position > 0) {
            let message =
                "only the last column takes all higher odds, and only the first all lower";
            let hint = "leave out the sign; odds between two columns are rounded down";
            return code.errors.refuse(Code::Misplaced, span, message, hint);
        }
        let title = Name { text: format!("{}: {heading}", name.text), span };
        let least = Expr::new(Op::Const(odds.pack()), Type::Fraction, span);
        rows.push(Row {
            rule: code.draft.add_rule(RuleClass::Row, &title, code.scope.secret),
            patterns: Vec::from_iter((position > 0).then_some(Pattern::Between(Some(least), None))),
            when: None,
            result: Column { position, odds: Some(heading) },
        });
    }
    rows.reverse();
    Ok(Table { by: Some(by?), rows })
}

fn ratio(attack: Decimal, defence: Decimal) -> Option<Fraction> {
    let above = attack.digits.checked_mul(defence.scale).filter(|&it| it > 0)?;
    Fraction::new(above, defence.digits.checked_mul(attack.scale)?)
}
