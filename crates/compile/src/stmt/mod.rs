//! Checks statements.

mod assignment;
mod control;
mod secrets;
mod test_steps;

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Name, StmtKind};

use crate::checker::{Checked, Checker, Reported};
use crate::index::Sort;
use crate::scope::{Effect, Setting};
use crate::types::Typed;

impl Checker<'_> {
    /// Each statement is checked whatever was wrong with the ones before.
    pub fn block(&mut self, written: &[ast::Stmt]) -> Block {
        self.scoped(|this| {
            let checked = written
                .iter()
                .filter_map(|stmt| Some(Stmt { act: this.act(stmt).ok()?, span: stmt.span }));
            checked.collect()
        })
    }

    fn act(&mut self, stmt: &ast::Stmt) -> Checked<Act> {
        let span = stmt.span;
        match &stmt.kind {
            StmtKind::Let { name, ty, value } => self
                .binding(name, ty.as_ref(), value, true)
                .map(|(local, value)| Act::Let(local, value)),
            StmtKind::Assign { target, how, value } => self.assignment(target, *how, value),
            StmtKind::Evaluate(value) => self.evaluate(value),
            StmtKind::If { branches, otherwise } => self.branches(branches, otherwise),
            StmtKind::For { over, simultaneously: true, body, .. } => {
                self.each_in_secret(over, body)
            }
            StmtKind::For { over, chosen_by, body, .. } => {
                self.each(over, chosen_by.as_ref(), body)
            }
            StmtKind::Repeat { times, body } => self.repeat(times, body),
            StmtKind::While { condition, body } => {
                let (condition, body) =
                    (self.expr_as(condition, &Type::Bool.into()), self.loop_body(body));
                Ok(Act::While { condition: condition?, body })
            }
            StmtKind::Stop if self.body.in_loop => Ok(Act::Stop),
            StmtKind::Stop => Err(self.misplaced(
                span,
                "`stop` leaves a loop, and there is none here",
                "to leave the rule, write `return`",
            )),
            StmtKind::Return(value) => self.leave(value.as_ref(), span),
            StmtKind::Nothing => Ok(sequence(Vec::new())),
            StmtKind::PickFrom { .. } | StmtKind::PickAny { .. } => Err(self.misplaced(
                span,
                "`pick` belongs at the start of an action",
                "to ask a player here, write `let x = choose \"Question\" from ...`",
            )),
            StmtKind::Requires { .. } => Err(self.misplaced(
                span,
                "`requires` belongs at the start of an action",
                "to test something here, write `if`",
            )),
            StmtKind::Test(step) => self.test_step(step, span).map(Act::Test),
            StmtKind::Error => Err(Reported),
            _ => {
                let effect = if matches!(stmt.kind, StmtKind::Acts { .. }) {
                    Effect::Choice
                } else {
                    Effect::Change
                };
                self.needs(effect, span)?;
                self.change(&stmt.kind, span)
            }
        }
    }

    /// The statements that act on the game.
    fn change(&mut self, kind: &StmtKind, span: Span) -> Checked<Act> {
        match kind {
            StmtKind::After { turns, owner, name, body } => {
                self.timer(turns, owner.as_ref(), name.as_ref(), body, span)
            }
            StmtKind::Secretly { to, body } => self.secretly(to.as_deref(), body, span),
            StmtKind::Quietly(body) => Ok(Act::Quietly(self.block(body))),
            StmtKind::Acts { side, how, with } => {
                let side = self.expr_as(side, &Type::Side.into());
                let with =
                    with.as_ref().map(|unit| self.expr_as(unit, &Type::Unit.into())).transpose();
                let how = match how {
                    ast::Acting::Must => Acting::Must,
                    ast::Acting::May => Acting::May,
                    ast::Acting::Repeatedly => Acting::Repeatedly,
                };
                Ok(Act::Acts { side: side?, how, with: with? })
            }
            StmtKind::Say { to, text } => self.say(to.as_deref(), text),
            StmtKind::Raise(call) => self.raise(call),
            StmtKind::Cancel(None) if self.body.can_cancel => Ok(Act::CancelEvent),
            StmtKind::Cancel(None) => Err(self.misplaced(
                span,
                "only a `before` handler can cancel its event",
                "by the time of `on`, it has happened; for a timer, write `cancel NAME`",
            )),
            StmtKind::Cancel(Some(name)) => {
                self.cancelled_timers.push(name.clone());
                Ok(Act::CancelTimers(name.text.clone()))
            }
            StmtKind::Remove(units) => self.for_units(units, Act::Remove),
            StmtKind::Move { unit, to, by, allowance } => {
                let unit = self.expr_as(unit, &Type::Unit.into());
                let to = if by.is_some() {
                    self.site(to)
                } else {
                    self.expr_as(to, &self.position_type())
                };
                let by = by.as_ref().map(|name| self.movement_named(name)).transpose();
                let allowance = allowance
                    .as_ref()
                    .map(|most| self.expr_as(most, &self.distance_type()))
                    .transpose();
                Ok(Act::Move { unit: unit?, to: to?, by: by?, allowance: allowance? })
            }
            StmtKind::Reveal { what, to } => {
                let to = to.as_ref().map(|to| self.sides(to)).transpose()?;
                self.for_secrets(what, |what| Act::Reveal { what, to })
            }
            StmtKind::Hide(what) => self.for_secrets(what, Act::Hide),
            StmtKind::Mask(units) => self.for_units(units, Act::Mask),
            StmtKind::Shuffle(units) => self.shuffle(units),
            StmtKind::Award { points, to, reason } => {
                let (points, to) = (self.expr_as(points, &Type::Fraction.into()), self.sides([to]));
                let rule = self.add_rule(RuleClass::Award, reason, "", self.body.secret);
                Ok(Act::Award { rule, points: points?, to: to? })
            }
            StmtKind::End(name) => self.ending_named(name).map(Act::End),
            StmtKind::EndTurn => Ok(Act::EndTurn),
            StmtKind::Play(calls) if self.body.setting == Setting::Test => {
                self.play_in_test(calls, span)
            }
            StmtKind::Play(calls) => {
                let plays: Vec<_> = calls
                    .iter()
                    .map(|call| Ok(Stmt { act: Act::Play(self.phase_call(call)?), span }))
                    .collect();
                plays.into_iter().collect::<Checked<_>>().map(sequence)
            }
            StmtKind::UseMap(map) => self.expr_as(map, &Type::Map.into()).map(Act::UseMap),
            _ => Err(Reported),
        }
    }

    fn evaluate(&mut self, written: &ast::Expr) -> Checked<Act> {
        let value = self.expr(written, None)?.expr;
        let does_something = match &value.op {
            Op::Call(function, _) => self.is_procedure(*function),
            Op::Create(_) => true,
            _ => false,
        };
        if does_something {
            return Ok(Act::Evaluate(value));
        }
        let hint = match value.op {
            Op::Compare(Comparison::Equal, _) => {
                "to set a value, write `=`; in a test, start the line with `expect`"
            }
            _ => "keep it with `let`, or test it with `if`",
        };
        Err(self.misplaced(
            written.span,
            "this works out a value and then does nothing with it",
            hint,
        ))
    }

    fn say(&mut self, to: Option<&[ast::Expr]>, text: &ast::Expr) -> Checked<Act> {
        let (to, parts) = (to.map(|to| self.sides(to)).transpose(), self.message(text));
        Ok(Act::Say { to: to?, parts: parts? })
    }

    /// A text with values in it.
    pub fn message(&mut self, text: &ast::Expr) -> Checked<Vec<TextPart>> {
        let ast::ExprKind::Text(written) = &text.kind else { return Err(Reported) };
        // A game that nobody reads skips its text, so the text must not do anything.
        let parts: Vec<_> = self.in_setting(Setting::Message, |this| {
            let part = |part: &ast::TextPart| match part {
                ast::TextPart::Words(words) => Ok(TextPart::Words(words.clone())),
                ast::TextPart::Value(value) => {
                    this.expr(value, None).map(|value| TextPart::Value(value.expr))
                }
            };
            written.iter().map(part).collect()
        });
        parts.into_iter().collect()
    }

    fn raise(&mut self, call: &ast::Invocation) -> Checked<Act> {
        let event = self.event_named(&call.name)?;
        if Happening::of(event).is_some() {
            let message = format!("`{}` is raised by the game itself", call.name.text);
            return Err(self.misplaced(
                call.name.span,
                &message,
                "do the thing itself, with `create`, `move`, `remove`, `reveal` or `end`",
            ));
        }
        let signature = self.event_signatures[event.index()].clone();
        Ok(Act::Raise(event, self.arguments(&call.name, &signature, &call.arguments)?))
    }

    fn timer(
        &mut self,
        turns: &ast::Expr,
        owner: Option<&ast::Expr>,
        label: Option<&Name>,
        body: &[ast::Stmt],
        span: Span,
    ) -> Checked<Act> {
        let turns = self.expr_as(turns, &Type::Int.into());
        let owner = owner.map(|owner| self.expr_as(owner, &Type::Unit.into())).transpose();
        label.iter().for_each(|label| self.note_declared(Sort::Timer, label));
        let name = label.cloned().unwrap_or_else(|| self.name_by_place("timer", span));
        let rule = self.add_rule(RuleClass::Timer, &name, "", self.body.secret);
        let closure = self.closure(|this| this.block(body));
        self.program.timers.push(Timer {
            rule,
            label: label.map(|label| label.text.clone()),
            closure,
        });
        Ok(Act::After {
            timer: TimerId::new(self.program.timers.len() - 1),
            turns: turns?,
            owner: owner?,
        })
    }

    /// Checks statements that run later and by themselves.
    fn closure(&mut self, check: impl FnOnce(&mut Self) -> Block) -> Closure {
        let body = &mut self.body;
        body.closures.push((body.locals.len(), Vec::new()));
        let flags = [&mut body.in_loop, &mut body.can_cancel, &mut body.can_return_value]
            .map(std::mem::take);
        let block = self.in_setting(Setting::Play, check);
        [self.body.in_loop, self.body.can_cancel, self.body.can_return_value] = flags;
        Closure { captures: self.body.closures.pop().unwrap_or_default().1, body: block }
    }

    /// Applies `act` to one unit, or to each of a list.
    fn for_units(&mut self, written: &ast::Expr, act: impl FnOnce(Expr) -> Act) -> Checked<Act> {
        let value = self.expr(written, Some(&Type::Unit.into()))?;
        if value.is(&Type::Unit.list()) {
            return Ok(self.for_each_unit(value.expr, act));
        }
        self.convert(value, &Type::Unit.into()).map(act)
    }

    fn for_each_unit(&mut self, list: Expr, act: impl FnOnce(Expr) -> Act) -> Act {
        let (binder, span) = (self.unnamed_local(), list.span);
        let body = vec![Stmt { act: act(Expr::new(Op::Local(binder), Type::Unit, span)), span }];
        Act::For { binder, list, order: None, body }
    }

    fn shuffle(&mut self, written: &ast::Expr) -> Checked<Act> {
        let value: Typed = self.expr(written, None)?;
        if value.is(&Type::Unit.list()) {
            return Ok(Act::Shuffle(value.expr));
        }
        let found = self.describe(&value.ty());
        let message = format!("`shuffle` mixes up masked units, but this is {found}");
        Err(self.error(
            Code::WrongType,
            written.span,
            &message,
            "for any other list, write `list = shuffled(list)`",
        ))
    }
}

/// Several statements where one is wanted.
fn sequence(block: Block) -> Act {
    Act::If { branches: Vec::new(), otherwise: block }
}
