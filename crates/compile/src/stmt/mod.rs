//! Checks statements.

mod assignment;
mod cards;
mod control;
mod secrets;
mod test_steps;

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Name, StmtKind};

use crate::draft::Draft;
use crate::errors::{Checked, Errors, Reported};
use crate::expr::ExprChecker;
use crate::index::Sort;
use crate::lookup::Lookup;
use crate::scope::{InScope, Purpose, Scope};
use crate::type_rules::TypeRules;
use crate::types::{Ty, Typed};

/// Checks the statements of one rule.
pub struct StmtChecker<'r, 'a> {
    pub draft: &'r mut Draft<'a>,
    pub scope: &'r mut Scope,
    pub errors: &'a Errors,
}

impl InScope for StmtChecker<'_, '_> {
    fn scope(&mut self) -> &mut Scope {
        self.scope
    }
}

impl<'a> StmtChecker<'_, 'a> {
    /// Runs `check` in a rule of its own, which has `parameters` as its first locals.
    pub fn in_rule<T>(
        draft: &mut Draft<'a>,
        purpose: Purpose,
        secret: Option<SecretId>,
        parameters: &[(String, Option<Ty>)],
        check: impl FnOnce(&mut StmtChecker<'_, 'a>) -> T,
    ) -> T {
        let (scope, errors) = (&mut Scope::new(purpose, secret, parameters), draft.errors);
        check(&mut StmtChecker { draft, scope, errors })
    }

    pub fn types(&self) -> TypeRules<'_> {
        self.draft.types()
    }

    pub fn lookup(&self) -> Lookup<'_> {
        self.draft.lookup()
    }

    pub fn exprs(&mut self) -> ExprChecker<'_, 'a> {
        ExprChecker { draft: self.draft, scope: self.scope, errors: self.errors }
    }

    /// Each statement is checked whatever was wrong with the ones before.
    pub fn block(&mut self, written: &[ast::Stmt]) -> Block {
        self.scoped(|this| {
            let checked = written
                .iter()
                .filter_map(|stmt| Some(Stmt { act: this.act(stmt).ok()?, span: stmt.span }));
            let block: Block = checked.collect();
            this.draft.program.announcements.add(&block);
            block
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
            StmtKind::While { condition, body } => self.repeat_while(condition, body),
            StmtKind::Stop if self.scope.in_loop => Ok(Act::Stop),
            StmtKind::Stop => Err(self.errors.misplaced(
                span,
                "`stop` leaves a loop, and there is none here",
                "to leave the rule, write `return`",
            )),
            StmtKind::Return(value) => self.leave(value.as_ref(), span),
            StmtKind::Nothing => Ok(sequence(Vec::new())),
            StmtKind::PickFrom { .. } | StmtKind::PickAny { .. } => Err(self.errors.misplaced(
                span,
                "`pick` belongs at the start of an action",
                "to ask a player here, write `let x = choose \"Question\" from ...`",
            )),
            StmtKind::Requires { .. } => Err(self.errors.misplaced(
                span,
                "`requires` belongs at the start of an action",
                "to test something here, write `if`",
            )),
            StmtKind::Test(step) => self.test_step(step, span).map(Act::Test),
            StmtKind::Error => Err(Reported),
            _ => {
                let effect = if matches!(stmt.kind, StmtKind::Acts { .. }) {
                    Effects::ASKS
                } else {
                    Effects::CHANGES
                };
                self.scope.needs(self.errors, effect, span)?;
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
            StmtKind::Acts { side, how, with, regardless } => {
                let side = self.exprs().expr_as(side, Type::Side);
                let with = self.exprs().optional(with.as_ref(), Type::Unit);
                let how = match how {
                    ast::Acting::Must => Acting::Must,
                    ast::Acting::May => Acting::May,
                    ast::Acting::Repeatedly => Acting::Repeatedly,
                };
                Ok(Act::Acts { side: side?, how, with: with?, regardless: *regardless })
            }
            StmtKind::Say { to, text } => self.say(to.as_deref(), text),
            StmtKind::Raise(call) => self.raise(call),
            StmtKind::Cancel(None) if self.scope.can_cancel => Ok(Act::CancelEvent),
            StmtKind::Cancel(None) => Err(self.errors.misplaced(
                span,
                "only a `before` handler can cancel its event",
                "by the time of `on`, it has happened; for a timer, write `cancel NAME`",
            )),
            StmtKind::Cancel(Some(name)) => {
                self.draft.symbols.cancelled_timers.push(name.clone());
                Ok(Act::CancelTimers(name.text.clone()))
            }
            StmtKind::Remove(units) => self.for_units(units, Act::Remove),
            StmtKind::Move { unit, to, by, allowance } => {
                let types = self.types();
                let (position, distance) = (types.position_type(), types.distance_type());
                let exprs = &mut self.exprs();
                let unit = exprs.expr_as(unit, Type::Unit);
                let to = if by.is_some() { exprs.site(to) } else { exprs.expr_as(to, &position) };
                let by = by.as_ref().map(|name| exprs.lookup().movement_named(name)).transpose();
                let distance = match (by, allowance) {
                    (Ok(Some(by)), Some(most)) => exprs.draft.allowance_type(by, most.span),
                    _ => distance,
                };
                let allowance = exprs.optional(allowance.as_ref(), &distance);
                Ok(Act::Move { unit: unit?, to: to?, by: by?, allowance: allowance? })
            }
            StmtKind::Reveal { what, to } => {
                let to = to.as_ref().map(|to| self.exprs().sides(to)).transpose()?;
                self.for_secrets(what, |what| Act::Reveal { what, to: to.clone() })
            }
            StmtKind::Hide(what) => self.for_secrets(what, Act::Hide),
            StmtKind::Mask(units) => self.for_units(units, Act::Mask),
            StmtKind::Transfer(transfer) => cards::transfer(self, transfer, span),
            StmtKind::Shuffle(units) => self.shuffle(units),
            StmtKind::Award { points, to, reason } => {
                let (points, to) =
                    (self.exprs().expr_as(points, Type::Fraction), self.exprs().sides([to]));
                let rule = self.draft.add_rule(RuleClass::Award, reason, self.scope.secret);
                Ok(Act::Award { rule, points: points?, to: to? })
            }
            StmtKind::End(name) => self.lookup().ending_named(name).map(Act::End),
            StmtKind::EndTurn => Ok(Act::EndTurn),
            StmtKind::Play(calls) if self.scope.purpose == Purpose::Test => {
                self.play_in_test(calls, span)
            }
            StmtKind::Play(calls) => {
                let calls = self.draft.still_played(calls);
                let plays: Vec<_> = calls
                    .into_iter()
                    .map(|call| Ok(Stmt { act: Act::Play(self.exprs().phase_call(call)?), span }))
                    .collect();
                plays.into_iter().collect::<Checked<_>>().map(sequence)
            }
            StmtKind::UseMap(map) => self.exprs().expr_as(map, Type::Map).map(Act::UseMap),
            _ => Err(Reported),
        }
    }

    fn evaluate(&mut self, written: &ast::Expr) -> Checked<Act> {
        let value = self.exprs().expr(written, None)?.expr;
        let does_something = match &value.op {
            Op::Call(function, _) => self.draft.symbols.is_procedure(*function),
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
        let message = "this works out a value and then does nothing with it";
        Err(self.errors.misplaced(written.span, message, hint))
    }

    fn say(&mut self, to: Option<&[ast::Expr]>, text: &ast::Expr) -> Checked<Act> {
        let (to, parts) = (to.map(|to| self.exprs().sides(to)).transpose(), self.message(text));
        Ok(Act::Say { to: to?, parts: parts? })
    }

    /// A text with values in it.
    pub fn message(&mut self, text: &ast::Expr) -> Checked<Vec<TextPart>> {
        let ast::ExprKind::Text(written) = &text.kind else { return Err(Reported) };
        // A game that nobody reads skips its text, so the text must not do anything.
        let parts: Vec<_> = self.with_purpose(Purpose::Message, |this| {
            let part = |part: &ast::TextPart| match part {
                ast::TextPart::Words(words) => Ok(TextPart::Words(words.clone())),
                ast::TextPart::Value(value) => {
                    this.exprs().expr(value, None).map(|value| TextPart::Value(value.expr))
                }
            };
            written.iter().map(part).collect()
        });
        parts.into_iter().collect()
    }

    fn raise(&mut self, call: &ast::Invocation) -> Checked<Act> {
        let event = self.lookup().event_named(&call.name)?;
        if Happening::of(event).is_some() {
            let message = format!("`{}` is raised by the game itself", call.name.text);
            let hint = "do the thing itself, with `create`, `move`, `remove`, `reveal` or `end`";
            return Err(self.errors.misplaced(call.name.span, &message, hint));
        }
        let signature = self.draft.symbols.events[event.index()].clone();
        Ok(Act::Raise(event, self.exprs().arguments(&call.name, &signature, &call.arguments)?))
    }

    fn timer(
        &mut self,
        turns: &ast::Expr,
        owner: Option<&ast::Expr>,
        label: Option<&Name>,
        body: &[ast::Stmt],
        span: Span,
    ) -> Checked<Act> {
        let turns = self.exprs().expr_as(turns, Type::Int);
        let owner = self.exprs().optional(owner, Type::Unit);
        label.iter().for_each(|label| self.draft.notes().declared(Sort::Timer, label));
        let name =
            label.cloned().unwrap_or_else(|| self.draft.sources.name_by_place("timer", span));
        let rule = self.draft.add_rule(RuleClass::Timer, &name, self.scope.secret);
        let closure = self.closure(|this| this.block(body));
        self.draft.program.timers.push(Timer {
            rule,
            label: label.map(|label| label.text.clone()),
            closure,
        });
        Ok(Act::After {
            timer: TimerId::new(self.draft.program.timers.len() - 1),
            turns: turns?,
            owner: owner?,
        })
    }

    /// Checks statements that run later and by themselves.
    pub fn closure(&mut self, check: impl FnOnce(&mut Self) -> Block) -> Closure {
        let scope = &mut self.scope;
        scope.closures.push((scope.locals.len(), Vec::new()));
        let flags = [&mut scope.in_loop, &mut scope.can_cancel, &mut scope.can_return_value]
            .map(std::mem::take);
        let block = self.with_purpose(Purpose::Play, check);
        [self.scope.in_loop, self.scope.can_cancel, self.scope.can_return_value] = flags;
        Closure { captures: self.scope.closures.pop().unwrap_or_default().1, body: block }
    }

    /// Applies `act` to one unit, or to each of a list.
    fn for_units(&mut self, written: &ast::Expr, act: impl FnOnce(Expr) -> Act) -> Checked<Act> {
        let value = self.exprs().expr(written, Some(&Type::Unit.into()))?;
        if value.is(&Type::Unit.list()) {
            return Ok(self.for_each_unit(value.expr, act));
        }
        self.types().convert(value, Type::Unit).map(act)
    }

    pub fn for_each_unit(&mut self, list: Expr, act: impl FnOnce(Expr) -> Act) -> Act {
        let (binder, span) = (self.scope.unnamed_local(), list.span);
        let body = vec![Stmt { act: act(Expr::new(Op::Local(binder), Type::Unit, span)), span }];
        Act::For { binder, list, order: None, body }
    }

    fn shuffle(&mut self, written: &ast::Expr) -> Checked<Act> {
        let value: Typed = self.exprs().expr(written, None)?;
        if value.is(&Type::Unit.list()) {
            return Ok(Act::Shuffle(value.expr));
        }
        if let Some(shuffle) = crate::expr::cards::shuffle(&self.draft.program, &value.expr) {
            return Ok(Act::Evaluate(shuffle));
        }
        let found = self.types().describe(&value.ty());
        let message =
            format!("`shuffle` mixes up masked units or a pile of cards, but this is {found}");
        let hint = "for any other list, write `list = shuffled(list)`";
        self.errors.refuse(Code::WrongType, written.span, &message, hint)
    }
}

/// Several statements where one is wanted.
fn sequence(block: Block) -> Act {
    Act::If { branches: Vec::new(), otherwise: block }
}
