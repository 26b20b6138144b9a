//! Points, endings and measures.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D};

use super::{tables, triggers};
use crate::draft::Draft;
use crate::entries::Entry;
use crate::errors::Checked;
use crate::expr::ExprChecker;
use crate::scope::Purpose;
use crate::stmt::StmtChecker;
use crate::types::int;

pub fn declare_endings(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (entry, ending) in each!(entries, Ending) {
        let rule = draft.rule(RuleClass::Ending, &ending.name, entry);
        draft.program.endings.push(Ending::untested(rule));
    }
}

pub fn define_victory(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    ExprChecker::in_rule(draft, Purpose::Condition, None, &[], |exprs| {
        for (index, (_, ending)) in each!(entries, Ending).enumerate() {
            define_ending(exprs, index, ending);
        }
        for entry in entries {
            match entry.kind() {
                D::Winner(winner) => exprs.draft.program.winner = exprs.sides([winner]).ok(),
                D::Grades(grades) => {
                    let grades = check_grades(exprs, grades, entry);
                    exprs.draft.program.grades.extend(grades);
                }
                D::Measure { name, value } => {
                    let rule = exprs.draft.rule(RuleClass::Measure, name, entry);
                    let measure = measured(exprs, value).map(|value| Measure { rule, value });
                    exprs.draft.program.measures.extend(measure);
                }
                _ => {}
            }
        }
    });
}

fn define_ending(exprs: &mut ExprChecker<'_, '_>, index: usize, ending: &ast::Ending) {
    if ending.at_turn_end && ending.when.is_none() {
        let _: Checked<()> = exprs.errors.refuse(
            Code::Syntax,
            ending.name.span,
            "this ending does not say which turn ends the game",
            "add a `when`, or write `after 6 turns`",
        );
    }
    let nobody = ending.drawn.then(|| Expr::blank(Type::Side.list(), ending.name.span));
    exprs.draft.program.endings[index] = Ending {
        rule: exprs.draft.program.endings[index].rule,
        after_turns: ending
            .after_turns
            .as_ref()
            .and_then(|turns| exprs.expr_as(turns, Type::Int).ok()),
        at_turn_end: ending.at_turn_end,
        when: exprs.optional_condition(ending.when.as_ref()).ok().flatten(),
        won_by: ending.won_by.as_ref().and_then(|winner| exprs.sides([winner]).ok()).or(nobody),
    };
}

fn check_grades(
    exprs: &mut ExprChecker<'_, '_>,
    grades: &ast::Grades,
    entry: &Entry<'_>,
) -> Checked<Grades> {
    let rule = exprs.draft.rule(RuleClass::Grades, &grades.name, entry);
    let (sides, graded) =
        (exprs.sides(&grades.sides), vec![("side".to_owned(), Some(Type::Side.into()))]);
    let table =
        StmtChecker::in_rule(exprs.draft, Purpose::Condition, entry.secret, &graded, |code| {
            tables::check_table(
                code,
                &grades.name,
                RuleClass::Row,
                Some(&grades.by),
                &grades.rows,
                |code, row| {
                    Ok(Grade { title: code.draft.intern(&row.result.0.text), is_win: row.result.1 })
                },
            )
        });
    Ok(Grades { rule, sides: sides?, table: table? })
}

/// A number, with true as 1 and false as 0.
fn measured(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Expr> {
    let mut value = exprs.expr(written, None)?;
    if value.is(&Type::Bool) {
        let span = written.span;
        value.expr =
            Expr::new(Op::If(Box::new([value.expr, int(1, span), int(0, span)])), Type::Int, span);
    }
    exprs.types().convert(value, Type::Fraction)
}

pub fn check_points(
    draft: &mut Draft<'_>,
    points: &ast::Points,
    entry: &Entry<'_>,
) -> Checked<Handler> {
    let rule = draft.rule(RuleClass::Points, &points.name, entry);
    triggers::waiting_for(draft, &points.trigger, rule, |code| {
        code.scope.purpose = Purpose::Condition;
        let to = code.exprs().sides([&points.to]);
        let table = tables::check_table(
            code,
            &points.name,
            RuleClass::PointsRow,
            points.by.as_ref(),
            &points.rows,
            check_prize,
        );
        Ok(Reaction::Points { to: to?, table: table? })
    })
}

fn check_prize(code: &mut StmtChecker<'_, '_>, row: &ast::Row<ast::Expr>) -> Checked<Prize> {
    let points = code.exprs().expr_as(&row.result, Type::Fraction);
    let secret_to = row.secrecy.as_ref().map(|secrecy| code.exprs().sides(&secrecy.to)).transpose();
    Ok(Prize { points: points?, secret_to: secret_to? })
}
