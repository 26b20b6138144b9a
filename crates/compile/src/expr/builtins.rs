//! Calls of built-in functions, typed from their rows in the table of built-ins.

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::builtins::{Composed, Definition, Form, Ground, Meaning, TypeSpec};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::operators::is_ordered;
use crate::checker::{Checked, Checker, Reported};
use crate::scope::{Effect, Global, Setting};
use crate::types::{Ty, Typed, int, math};

/// An operation on some values, with the type that its row gives it.
pub fn applied(builtin: Builtin, values: Vec<Typed>, span: Span) -> Typed {
    let list = values.iter().map(Typed::ty).find(|ty| ty.base.is_list());
    let ty = match builtin.definition().result {
        TypeSpec::Kind => Some(Ty { base: Type::Kind, kind: values[0].kind }),
        TypeSpec::List => list,
        TypeSpec::Item => list.and_then(|list| list.element()),
        other => other.fixed().map(Ty::from),
    };
    let values = values.into_iter().map(|value| value.expr).collect();
    Typed::new(Op::Builtin(builtin, values), ty.unwrap_or(Type::Nothing.into()), span)
}

impl Checker<'_> {
    pub fn builtin_call(
        &mut self,
        name: &Name,
        written: &[ast::Expr],
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        let mut rows =
            builtins::available(Form::Function, self.is_table).filter(|it| it.name == name.text);
        rows.clone().take(1).for_each(|row| self.note_built_in_row(row, name.span));
        let Some(row) = rows.find(|it| it.parameters.len() == written.len()) else {
            return Err(self.no_such_function(name, written.len()));
        };
        if row.effects.intersects(Effects::CHANCE) {
            self.needs(Effect::Dice, span)?;
        }
        let builtin = match (row.meaning, written) {
            (Meaning::Plain(builtin), _) => builtin,
            (Meaning::ByMovement(by), [.., movement]) => by(self.movement(movement)?),
            (Meaning::ByEnding(by), [.., ending]) => by(self.quoted_ending(ending)?),
            (Meaning::Composed(what), _) => return self.composed(what, written, want, span),
            _ => return Err(Reported),
        };
        Ok(applied(builtin, self.values_for(row, written, want)?, span))
    }

    /// The arguments that are values in play, each of the type that the row asks for.
    fn values_for(
        &mut self,
        row: &Definition,
        written: &[ast::Expr],
        want: Option<&Ty>,
    ) -> Checked<Vec<Typed>> {
        let item = want.filter(|_| row.result == TypeSpec::Item);
        let given = row.parameters.iter().zip(written).filter(|((_, ty), _)| !ty.is_a_name());
        let checked = given.map(|((_, ty), written)| match ty.fixed() {
            Some(ty) => self.expr_as(written, &ty.into()).map(|expr| Typed { expr, kind: None }),
            None => self.list(written, item).map(|(expr, item)| Typed { expr, kind: item.kind }),
        });
        checked.collect::<Vec<_>>().into_iter().collect()
    }

    fn composed(
        &mut self,
        what: Composed,
        written: &[ast::Expr],
        want: Option<&Ty>,
        span: Span,
    ) -> Checked<Typed> {
        use Composed::*;
        match what {
            Count | Any | No | All | Sum | Least | Greatest => {
                self.reduced(what, &written[0], span)
            }
            First | Random => {
                let (list, item) = self.list(&written[0], want)?;
                let list = Box::new(list);
                let op = if what == First {
                    Op::Reduce(Reduction::First, list)
                } else {
                    Op::Random(list)
                };
                Ok(Typed::new(op, item, span))
            }
            Shuffled => {
                let (list, item) = self.list(&written[0], None)?;
                Ok(Typed::new(Op::Shuffled(Box::new(list)), item.list(), span))
            }
            Nearest => {
                let (sorted, item) = self.by_distance(&written[0], &written[1])?;
                Ok(Typed::new(Op::Reduce(Reduction::First, Box::new(sorted)), item, span))
            }
            NearestFew => {
                let count = self.expr_as(&written[0], &Type::Int.into());
                let (sorted, item) = self.by_distance(&written[1], &written[2])?;
                Ok(Typed::new(Op::Builtin(Builtin::Take, vec![count?, sorted]), item.list(), span))
            }
            Lesser | Greater => self.extreme(what == Lesser, &written[0], &written[1]),
            Abs | Round | RoundUp | RoundDown => self.rounded(what, &written[0]),
            Distance => {
                let (a, b) = (self.site(&written[0]), self.site(&written[1]));
                Ok(Typed { expr: self.distance(a?, b?), kind: None })
            }
            GroundPoint => {
                let mut values = self.values_for(what.definition(), written, None)?;
                values.push(Typed { expr: int(0, span), kind: None });
                Ok(applied(Geometry::Point.into(), values, span))
            }
            Known => self.known(&written[0]),
            Asked | Told => {
                self.only_in_tests(span)?;
                let probe = if what == Asked { Probe::Asked } else { Probe::Told };
                let values = self.values_for(what.definition(), written, None)?;
                let values = values.into_iter().map(|value| value.expr).collect();
                Ok(Typed::new(Op::Probe(probe, values), Type::Bool, span))
            }
            // These are no functions.
            Position | Units | Places | Everyone | Maps | Directions => Err(Reported),
        }
    }

    /// One value from a whole list.
    fn reduced(&mut self, what: Composed, written: &ast::Expr, span: Span) -> Checked<Typed> {
        use Composed::*;
        let ((list, item), name) = (self.list(written, None)?, what.definition().name);
        let (how, ty) = match (what, &item.base) {
            (Count | Any | No, Type::Bool) => {
                let message = format!("`{name}` takes a selection, not a list of answers");
                let hint =
                    format!("put the condition after `where`, as in `{name}(units where ...)`");
                return Err(self.error(Code::WrongType, list.span, &message, &hint));
            }
            (Count, _) => (Reduction::Count, Type::Int.into()),
            (Any | No, _) => (Reduction::Any, Type::Bool.into()),
            (All, Type::Bool) => (Reduction::All, item),
            (Sum, Type::Int | Type::Fraction | Type::Length) => (Reduction::Sum, item),
            (Least, ty) if is_ordered(ty) => (Reduction::Min, item),
            (Greatest, ty) if is_ordered(ty) => (Reduction::Max, item),
            _ => {
                let wanted =
                    if what == All { "a condition for each item" } else { "a list of numbers" };
                let hint = format!("say what to take from each, as in `{name}(it.FIELD for ...)`");
                return Err(self.expected(wanted, &Typed { expr: list, kind: None }, &hint));
            }
        };
        let value = Typed::new(Op::Reduce(how, Box::new(list)), ty, span);
        Ok(if what == No {
            Typed::new(Op::Not(Box::new(value.expr)), Type::Bool, span)
        } else {
            value
        })
    }

    /// A list with the nearest first, and the type of its items.
    fn by_distance(&mut self, list: &ast::Expr, centre: &ast::Expr) -> Checked<(Expr, Ty)> {
        let (list, item) = self.list(list, None)?;
        let (ty, span) = (list.ty.clone(), list.span);
        let mut selection = match list.op {
            Op::Select(inner) if inner.order.is_none() && inner.mapped.is_none() => *inner,
            _ => self.selection_over(list),
        };
        let each = self.as_site(Typed::new(Op::Local(selection.binder), item.clone(), span))?;
        let centre = self.in_setting(Setting::Condition, |this| this.site(centre))?;
        selection.order = Some(self.distance(each, centre));
        Ok((Expr::new(Op::Select(Box::new(selection)), ty, span), item))
    }

    fn no_such_function(&mut self, name: &Name, given: usize) -> Reported {
        let functions = builtins::all().filter(|row| row.form == Form::Function);
        let rows = functions.clone().filter(|row| row.name == name.text);
        let here = rows.clone().filter(|row| row.ground.includes(self.is_table));
        if let Some(row) = here.min_by_key(|row| row.parameters.len().abs_diff(given)) {
            let names: Vec<&str> = row.parameters.iter().map(|(name, _)| *name).collect();
            return self.wrong_count(name, &names, given);
        }
        if let Some(row) = rows.last() {
            let (maps, hint) = if row.ground == Ground::Table {
                ("open tables", "an open table is declared as in `map Field of 6ft by 4ft { ... }`")
            } else {
                (
                    "hex and square maps",
                    "on an open table, measure with `distance` and `travel`, and declare zones as terrain",
                )
            };
            return self.misplaced(name.span, &format!("`{}` is for {maps}", name.text), hint);
        }
        if self.was_broken(&name.text) || self.global(&name.text) == Some(Global::Broken) {
            return Reported;
        }
        let named = |rule: RuleId| self.program.name(rule) == name.text;
        let error = Diagnostic::error(
            Code::UnknownName,
            format!("there is no definition, roll or procedure `{}`", name.text),
        );
        let error = if self.program.events.iter().any(|event| named(event.rule)) {
            error.hint(format!("it is an event: write `raise {}(...)`", name.text))
        } else if self.program.phases.iter().any(|phase| named(phase.rule)) {
            error.hint(format!("it is a phase: write `play {}`", name.text))
        } else {
            let own = self
                .globals
                .iter()
                .filter(|(_, (global, _))| matches!(global, Global::Function(_)));
            let known = own.map(|(name, _)| name.as_str()).chain(functions.map(|row| row.name));
            error
                .suggest(&name.text, known)
                .or_hint("check the spelling, or declare it with `define`")
        };
        self.report(error.at(name.span))
    }

    fn rounded(&mut self, what: Composed, written: &ast::Expr) -> Checked<Typed> {
        let value = self.expr(written, None)?;
        let (operation, ty) = match (what, &value.expr.ty) {
            (Composed::Abs, Type::Fraction) => (Math::AbsFraction, Type::Fraction),
            (Composed::Abs, ty @ (Type::Int | Type::Length)) => (Math::Abs, ty.clone()),
            (_, Type::Int) => return Ok(value),
            (Composed::RoundDown, Type::Fraction) => (Math::RoundDown, Type::Int),
            (Composed::RoundUp, Type::Fraction) => (Math::RoundUp, Type::Int),
            (_, Type::Fraction) => (Math::Round, Type::Int),
            (_, Type::Length) => {
                return Err(self.expected(
                    "a plain number",
                    &value,
                    "to round to whole inches, write `round(... / 1in) * 1in`",
                ));
            }
            _ => return Err(self.not_a_number(&value)),
        };
        Ok(match value.expr.op {
            Op::Math(Math::Ratio, pair) if operation == Math::RoundDown => {
                Typed::new(Op::Math(Math::Quotient, pair), ty, written.span)
            }
            _ => Typed { expr: math(operation, value.expr, int(0, written.span), ty), kind: None },
        })
    }

    fn extreme(&mut self, least: bool, a: &ast::Expr, b: &ast::Expr) -> Checked<Typed> {
        let ([a, b], ty) = self.alike(a, b, None)?;
        let operation = match (&ty.base, least) {
            (Type::Fraction, true) => Math::MinFraction,
            (Type::Fraction, false) => Math::MaxFraction,
            (base, _) if !is_ordered(base) => {
                return Err(self.not_a_number(&Typed { expr: a, kind: ty.kind }));
            }
            (_, true) => Math::Min,
            (_, false) => Math::Max,
        };
        Ok(Typed { expr: math(operation, a, b, ty.base), kind: None })
    }

    fn movement(&mut self, written: &ast::Expr) -> Checked<MovementId> {
        self.movement_named(&Name {
            text: self.source_text(written.span).to_owned(),
            span: written.span,
        })
    }

    fn quoted_ending(&mut self, written: &ast::Expr) -> Checked<EndingId> {
        let text = match &written.kind {
            ExprKind::Text(parts) if let [ast::TextPart::Words(words)] = parts.as_slice() => {
                words.clone()
            }
            _ => {
                return Err(self.error(
                    Code::WrongType,
                    written.span,
                    "expected an ending's name",
                    "write it in quotes",
                ));
            }
        };
        self.ending_named(&Name { text, span: written.span })
    }

    /// Whether the one who is looking knows a secret value, a secret's rules, or what a unit is.
    fn known(&mut self, written: &ast::Expr) -> Checked<Typed> {
        let op = match self.secreted(written)? {
            Ok(Secreted::Rules(secret)) => Op::Builtin(Builtin::KnowsSecret(secret), Vec::new()),
            Ok(Secreted::Value(slot)) => Op::Known(slot),
            Ok(Secreted::Unit(unit)) => Op::Builtin(Builtin::IsKnown, vec![unit]),
            Err(list) => {
                return Err(self.expected(
                    "one unit",
                    &Typed { expr: list, kind: None },
                    "write `all(known(it) for ...)`",
                ));
            }
        };
        Ok(Typed::new(op, Type::Bool, written.span))
    }
}
