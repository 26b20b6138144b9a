//! Points, endings and measures.

use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::Setting;
use crate::types::int;

impl<'a> Checker<'a> {
    pub fn declare_endings(&mut self, entries: &[Entry<'a>]) {
        for (entry, ending) in each!(entries, Ending) {
            let rule = self.rule(RuleClass::Ending, &ending.name, entry);
            self.program.endings.push(Ending { rule, after_turns: None, when: None, won_by: None });
        }
    }

    pub fn ending_named(&mut self, name: &Name) -> Checked<EndingId> {
        let rules = self.program.endings.iter().map(|ending| ending.rule).collect();
        self.find_rule("ending", name, rules).map(EndingId::new)
    }

    pub fn define_victory(&mut self, entries: &[Entry<'a>]) {
        self.in_rule(Setting::Condition, None, &Vec::new(), |this| {
            for (index, (_, ending)) in each!(entries, Ending).enumerate() {
                this.define_ending(index, ending);
            }
            for entry in entries {
                match entry.kind() {
                    D::Winner(winner) => this.program.winner = this.sides([winner]).ok(),
                    D::Grades(grades) => {
                        let grades = this.grades(grades, entry);
                        this.program.grades.extend(grades);
                    }
                    D::Measure { name, value } => {
                        let rule = this.rule(RuleClass::Measure, name, entry);
                        let measure = this.measured(value).map(|value| Measure { rule, value });
                        this.program.measures.extend(measure);
                    }
                    _ => {}
                }
            }
        });
    }

    fn define_ending(&mut self, index: usize, ending: &ast::Ending) {
        let nobody = ending.drawn.then(|| Expr::blank(Type::Side.list(), ending.name.span));
        self.program.endings[index] = Ending {
            rule: self.program.endings[index].rule,
            after_turns: ending
                .after_turns
                .as_ref()
                .and_then(|turns| self.expr_as(turns, &Type::Int.into()).ok()),
            when: self.optional_condition(ending.when.as_ref()).ok().flatten(),
            won_by: ending.won_by.as_ref().and_then(|winner| self.sides([winner]).ok()).or(nobody),
        };
    }

    fn grades(&mut self, grades: &ast::Grades, entry: &Entry<'a>) -> Checked<Grades> {
        let rule = self.rule(RuleClass::Grades, &grades.name, entry);
        let (sides, graded) =
            (self.sides(&grades.sides), vec![("side".to_owned(), Some(Type::Side.into()))]);
        let table = self.in_rule(Setting::Condition, entry.secret, &graded, |this| {
            this.table(&grades.name, RuleClass::Row, Some(&grades.by), &grades.rows, |this, row| {
                Ok(Grade { title: this.intern(&row.result.0.text), is_win: row.result.1 })
            })
        });
        Ok(Grades { rule, sides: sides?, table: table? })
    }

    /// A number, with true as 1 and false as 0.
    fn measured(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let mut value = self.expr(written, None)?;
        if value.is(&Type::Bool) {
            let span = written.span;
            value.expr = Expr::new(
                Op::If(Box::new([value.expr, int(1, span), int(0, span)])),
                Type::Int,
                span,
            );
        }
        self.convert(value, &Type::Fraction.into())
    }

    pub fn points(&mut self, points: &ast::Points, entry: &Entry<'a>) -> Checked<Handler> {
        let rule = self.rule(RuleClass::Points, &points.name, entry);
        self.waiting_for(&points.trigger, rule, |this| {
            this.body.setting = Setting::Condition;
            let to = this.sides([&points.to]);
            let table = this.table(
                &points.name,
                RuleClass::PointsRow,
                points.by.as_ref(),
                &points.rows,
                Self::prize,
            );
            Ok(Reaction::Points { to: to?, table: table? })
        })
    }

    fn prize(&mut self, row: &ast::Row<ast::Expr>) -> Checked<Prize> {
        let points = self.expr_as(&row.result, &Type::Fraction.into());
        let secret_to = row.secrecy.as_ref().map(|secrecy| self.sides(&secrecy.to)).transpose();
        Ok(Prize { points: points?, secret_to: secret_to? })
    }
}
