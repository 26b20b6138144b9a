//! `column(TABLE(...))`: the heading of the column that a table with two axes would use.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::ExprChecker;
use crate::draft::Draft;
use crate::errors::{Checked, Reported};
use crate::symbols::{FunctionState, Global};
use crate::types::{Typed, all_of, builtin, compare, int};

pub fn column(exprs: &mut ExprChecker<'_, '_>, lookup: &ast::Expr, span: Span) -> Checked<Typed> {
    let is_matrix = |id: &FunctionId| {
        matches!(
            exprs.draft.symbols.functions[id.index()].syntax.body,
            ast::FunctionBody::Matrix(_)
        )
    };
    let call = match &lookup.kind {
        ExprKind::Call(name, _) if exprs.errors.was_broken(&name.text) => return Err(Reported),
        ExprKind::Call(name, values) => match exprs.draft.symbols.global(&name.text) {
            Some(Global::Function(id)) if is_matrix(&id) => Some((id, name, values)),
            _ => None,
        },
        _ => None,
    };
    let Some((table, name, values)) = call else {
        let message = "`column` takes a look-up in a table with two axes";
        let hint = "write the table's name and its values, as in `column(combat(odds, shift))`";
        return exprs.errors.refuse(Code::WrongArguments, lookup.span, message, hint);
    };
    exprs.draft.notes().global(&name.text, name.span);
    let signature = exprs.draft.symbols.functions[table.index()].signature.clone();
    let values = exprs.arguments(name, &signature, values);
    (exprs.draft.define_function)(exprs.draft, table);
    let finder = match exprs.draft.symbols.functions[table.index()].column_finder {
        Some(finder) => finder,
        None => add_finder(exprs, table, lookup.span)?,
    };
    Ok(Typed::new(Op::Call(finder, values?), Type::Text, span))
}

/// Adds a definition that takes the table's values and gives the heading.
fn add_finder(
    exprs: &mut ExprChecker<'_, '_>,
    table: FunctionId,
    used: Span,
) -> Checked<FunctionId> {
    let draft = &mut *exprs.draft;
    let Function { rule, parameters, body, .. } = draft.program[table].clone();
    let FunctionBody::Matrix(matrix) = body else {
        return match draft.symbols.functions[table.index()].result {
            Some(Err(reported)) => Err(reported),
            _ if !exprs.errors.is_empty() => Err(Reported),
            _ => {
                let message = "a table cannot ask for its own column";
                exprs.errors.refuse(
                    Code::Circular,
                    used,
                    message,
                    "give it the value that it needs",
                )
            }
        };
    };
    let mut throws_dice = false;
    for axis in matrix.columns.by.iter().chain(&matrix.shift) {
        axis.walk(&mut |node| {
            throws_dice |= match node {
                Node::Expr(Expr { op: Op::Call(id, _), .. }) => {
                    draft.symbols.functions[id.index()].throws_dice
                }
                Node::Expr(Expr { op, .. }) => {
                    matches!(op, Op::Dice(_) | Op::Random(_) | Op::Shuffled(_))
                }
                Node::Stmt(_) => false,
            }
        });
    }
    if throws_dice {
        let message = "this table's column depends on its dice";
        let hint = "throw them first, and give the table what they show";
        return exprs.errors.refuse(Code::NotPure, used, message, hint);
    }
    let Rule { name, span, secret, .. } = draft.program[rule].clone();
    let headings = matrix.columns_as_written().into_iter().map(|column| {
        let heading = heading(draft, column);
        Expr::new(Op::Const(draft.intern(&heading).into()), Type::Text, span)
    });
    let headings = Expr::new(Op::List(headings.collect()), Type::Text.list(), span);
    let heading = builtin(Builtin::Item, vec![headings, position(&matrix, span)], Type::Text, span);

    let name = Name { text: format!("column of {name}"), span };
    let rule = draft.add_rule(RuleClass::Definition, &name, secret);
    let (result, body) = (Type::Text, FunctionBody::Value(heading));
    draft.program.functions.push(Function { rule, parameters, result, body });
    let finder = FunctionId::new(draft.program.functions.len() - 1);
    let state = &mut draft.symbols.functions[table.index()];
    state.column_finder = Some(finder);
    let state = FunctionState {
        syntax: state.syntax,
        signature: state.signature.clone(),
        result: Some(Ok(Type::Text.into())),
        previous: None,
        started: true,
        throws_dice: false,
        modified_reads: Vec::new(),
        column_finder: None,
    };
    draft.symbols.functions.push(state);
    Ok(finder)
}

/// As it is written, but with a single range in words.
fn heading(draft: &Draft<'_>, column: &Row<Column>) -> String {
    let limit = |limit: &Expr| draft.sources.text(limit.span).trim_end_matches('+');
    match (&column.result.odds, &column.patterns[..]) {
        (None, [Pattern::Between(Some(low), Some(high))]) => {
            format!("{} to {}", limit(low), limit(high))
        }
        (None, [Pattern::Between(Some(low), None)]) => format!("{} or more", limit(low)),
        (None, [Pattern::Between(None, Some(high))]) => format!("{} or less", limit(high)),
        (Some(odds), _) => odds.clone(),
        _ => draft.sources.text(draft.program[column.rule].span).to_owned(),
    }
}

/// The column's number, from 1, after its shift. A value that no column takes gives the last.
fn position(matrix: &Matrix, span: Span) -> Expr {
    let last = int(matrix.columns.rows.len() as i64, span);
    let found = matrix.columns.rows.iter().rfold(last.clone(), |otherwise, column| {
        let number = int(i64::from(column.result.position) + 1, span);
        let tests = column.patterns.iter().filter_map(|it| test(matrix.columns.by.as_ref()?, it));
        match tests.reduce(|a, b| Expr::new(Op::Or(Box::new([a, b])), Type::Bool, span)) {
            Some(test) => Expr::new(Op::If(Box::new([test, number, otherwise])), Type::Int, span),
            None => number,
        }
    });
    let Some(shift) = matrix.shift.clone() else { return found };
    let sum = |op, a, b| Expr::new(Op::Math(op, Box::new([a, b])), Type::Int, span);
    sum(Math::Min, sum(Math::Max, sum(Math::Add, found, shift), int(1, span)), last)
}

fn test(value: &Expr, pattern: &Pattern) -> Option<Expr> {
    let is = |how, limit: &Expr| compare(how, value.clone(), limit.clone());
    match pattern {
        Pattern::Equal(other) => Some(is(Comparison::Equal, other)),
        Pattern::Between(low, high) => {
            let low = low.iter().map(|low| is(Comparison::GreaterOrEqual, low));
            all_of(low.chain(high.iter().map(|high| is(Comparison::LessOrEqual, high))))
        }
        Pattern::Kind(kind) => {
            Some(Expr::new(Op::Is(Box::new(value.clone()), *kind), Type::Bool, value.span))
        }
    }
}
