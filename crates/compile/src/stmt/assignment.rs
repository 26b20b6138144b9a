//! `let`, `=`, `+=`, `-=`, `*=` and `/=`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Assigner, ExprKind, Name, TypeName};

use super::StmtChecker;
use super::sequence;
use crate::errors::{Checked, Reported};
use crate::expr::{nones, write_back};
use crate::scope::Purpose;
use crate::types::Typed;

impl StmtChecker<'_, '_> {
    pub fn binding(
        &mut self,
        name: &Name,
        ty: Option<&TypeName>,
        value: &ast::Expr,
        mutable: bool,
    ) -> Checked<(LocalId, Expr)> {
        let declared = ty.map(|ty| self.lookup().resolve_type(ty)).transpose();
        let checked = declared.clone().and_then(|declared| match declared {
            Some(ty) => Ok((self.exprs().expr_as(value, &ty)?, ty)),
            None => {
                let likely = self.exprs().chooses_a_kind(value).then(|| Type::Kind.into());
                let value = self.exprs().expr(value, likely.as_ref())?;
                if value.is(&Type::Nothing) {
                    let hint = "this procedure has no `return` with a value";
                    return Err(self.types().expected("a value", &value, hint));
                }
                Ok((value.expr.clone(), value.ty()))
            }
        });
        let ty = checked.as_ref().ok().map(|(_, ty)| ty.clone()).or(declared.ok().flatten());
        let local = self.scope.bind(&name.text, ty);
        self.exprs().note_binding(name);
        if let Some(bound) = self.scope.locals.last_mut() {
            bound.mutable = mutable;
        }
        let (value, _) = checked?;
        write_back::follow(&mut self.exprs(), local, &value);
        Ok((local, value))
    }

    pub fn assignment(
        &mut self,
        written: &ast::Expr,
        how: Assigner,
        value: &ast::Expr,
    ) -> Checked<Act> {
        let span = written.span;
        let target = self.exprs().unthrown(written)?;
        let ty = target.ty();
        match target.expr.op {
            Op::Local(id) => {
                let ExprKind::Name(name) = &written.kind else { return Err(Reported) };
                if ty.base.is_list() {
                    let hint = "give the new list a name of its own, or keep it in a `var`";
                    let message = "a list named by `let` cannot change";
                    return self.errors.refuse(Code::ReadOnly, span, message, hint);
                }
                self.require_own_local(name, span)?;
                if !self.scope.can_change(name) {
                    let hint = "only a name made by `let` in this block can change, or an event's values `before` it happens";
                    let message = format!("`{name}` cannot be changed here");
                    return self.errors.refuse(Code::ReadOnly, span, &message, hint);
                }
                let current = Typed::new(Op::Local(id), self.types().widened(ty), span);
                let value = self.exprs().assigned_value(current, how, value)?;
                write_back::follow(&mut self.exprs(), id, &value);
                Ok(Act::Let(id, value))
            }
            Op::Field(slot) if self.draft.program[slot.field].pile.is_some() => {
                let hint = "move its cards with `draw`, `discard`, `put` or `shuffle`";
                self.errors.refuse(Code::ReadOnly, span, "a pile cannot be set", hint)
            }
            Op::Field(mut slot) => {
                if self.draft.program[slot.field].owner != Owner::Doctrine {
                    self.scope.needs(self.errors, Effects::CHANGES, span)?;
                }
                // `random(units).wounds += 1` must draw its unit once.
                let mut steps = Vec::new();
                let is_used_twice =
                    how != Assigner::Set || self.draft.program[slot.field].given.is_some();
                if let Some(owner) = slot.of.as_mut().filter(|owner| {
                    is_used_twice && !matches!(owner.op, Op::Local(_) | Op::Const(_))
                }) {
                    let local = self.scope.unnamed_local();
                    let stand_in = Expr::new(Op::Local(local), owner.ty.clone(), owner.span);
                    steps.push(Stmt {
                        act: Act::Let(local, std::mem::replace(owner, stand_in)),
                        span,
                    });
                }
                let current = Typed::new(Op::Unmodified(slot.clone()), ty, span);
                let (value, flag) = nones::change(&mut self.exprs(), &slot, current, how, value)?;
                if how == Assigner::Set {
                    write_back::check(&self.exprs(), &slot, &value, span);
                }
                // The flag is worked out first, while the number is as it was.
                let flag = flag.map(|(field, is_given)| {
                    let local = self.scope.unnamed_local();
                    steps.push(Stmt { act: Act::Let(local, is_given), span });
                    let held = Expr::new(Op::Local(local), Type::Bool, span);
                    Stmt { act: Act::Set(Slot { field, ..slot.clone() }, held), span }
                });
                if steps.is_empty() {
                    return Ok(Act::Set(slot, value));
                }
                steps.extend([Stmt { act: Act::Set(slot, value), span }].into_iter().chain(flag));
                Ok(sequence(steps))
            }
            Op::Builtin(builtin @ (Builtin::SideOf | Builtin::PlayerOf), mut owner)
                if how == Assigner::Set =>
            {
                self.scope.needs(self.errors, Effects::CHANGES, span)?;
                let (owner, side) =
                    (owner.pop().ok_or(Reported)?, self.exprs().expr_as(value, &ty)?);
                Ok(match builtin {
                    Builtin::SideOf => Act::SetSide { unit: owner, side },
                    _ => Act::SetPlayer { side: owner, seat: side },
                })
            }
            Op::Builtin(Builtin::Table(Geometry::Facing), ref owner) => {
                self.scope.needs(self.errors, Effects::CHANGES, span)?;
                let unit = owner.first().ok_or(Reported)?.clone();
                Ok(Act::Face { unit, bearing: self.exprs().assigned_value(target, how, value)? })
            }
            Op::Builtin(Builtin::Turn, _) if self.scope.purpose == Purpose::Test => {
                Ok(Act::Test(TestStep::SetTurn(self.exprs().assigned_value(target, how, value)?)))
            }
            op => {
                let hint = match op {
                    Op::Builtin(Builtin::PlaceOf, _) => "write `move UNIT to PLACE`",
                    Op::Builtin(Builtin::Score, _) => {
                        "write `award POINTS to SIDE for \"a reason\"`"
                    }
                    Op::Builtin(Builtin::Turn, _) => {
                        "only a test can set the turn; to cut one short, write `end turn`"
                    }
                    Op::Option(_) => "an option is fixed for the whole game; copy it into a `var`",
                    Op::KindValue(field, _) if self.draft.program[field].owner == Owner::Record => {
                        "a record or a card never changes; keep what does in a field of a unit or a side"
                    }
                    Op::KindValue(..) => {
                        "this is the starting value of a kind; change it on a unit"
                    }
                    _ => "variables, fields and names made by `let` can be set",
                };
                self.errors.refuse(Code::ReadOnly, span, "this cannot be changed", hint)
            }
        }
    }

    fn require_own_local(&mut self, name: &str, span: Span) -> Checked<()> {
        let index = self.scope.position(name);
        if self.scope.round.zip(index).is_none_or(|(outside, index)| index >= outside) {
            return Ok(());
        }
        let message = format!("`{name}` is from outside this round, so no side can change it");
        let hint = "keep what each side decides in a field of that side";
        self.errors.refuse(Code::ReadOnly, span, &message, hint)
    }
}
