//! `let`, `=`, `+=`, `-=` and `*=`.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, Assigner, ExprKind, Name, Operator, TypeName};

use super::sequence;
use crate::checker::{Checked, Checker, Reported};
use crate::scope::Effect;
use crate::types::Typed;

impl Checker<'_> {
    pub fn binding(
        &mut self,
        name: &Name,
        ty: Option<&TypeName>,
        value: &ast::Expr,
        mutable: bool,
    ) -> Checked<(LocalId, Expr)> {
        let declared = ty.map(|ty| self.resolve_type(ty)).transpose();
        let checked = declared.clone().and_then(|declared| match declared {
            Some(ty) => Ok((self.expr_as(value, &ty)?, ty)),
            None => {
                let likely = self.chooses_a_kind(value).then(|| Type::Kind.into());
                let value = self.expr(value, likely.as_ref())?;
                if value.is(&Type::Nothing) {
                    return Err(self.expected(
                        "a value",
                        &value,
                        "this procedure has no `return` with a value",
                    ));
                }
                Ok((value.expr.clone(), value.ty()))
            }
        });
        let ty = checked.as_ref().ok().map(|(_, ty)| ty.clone()).or(declared.ok().flatten());
        let local = self.bind(&name.text, ty);
        self.note_binding(name);
        if let Some(bound) = self.body.locals.last_mut() {
            bound.mutable = mutable;
        }
        Ok((local, checked?.0))
    }

    pub fn assignment(
        &mut self,
        written: &ast::Expr,
        how: Assigner,
        value: &ast::Expr,
    ) -> Checked<Act> {
        let span = written.span;
        let target = self.expr(written, None)?;
        let ty = target.ty();
        match target.expr.op {
            Op::Local(id) => {
                let ExprKind::Name(name) = &written.kind else { return Err(Reported) };
                if ty.base.is_list() {
                    let hint = "give the new list a name of its own, or keep it in a `var`";
                    return Err(self.error(
                        Code::ReadOnly,
                        span,
                        "a list named by `let` cannot change",
                        hint,
                    ));
                }
                self.require_own_local(name, span)?;
                if !self.local(name, span).ok_or(Reported)??.mutable {
                    let hint = "only a name made by `let` in this block can change, or an event's values in a `before` handler";
                    return Err(self.error(
                        Code::ReadOnly,
                        span,
                        &format!("`{name}` cannot be changed here"),
                        hint,
                    ));
                }
                let current = Typed::new(Op::Local(id), self.widened(ty), span);
                Ok(Act::Let(id, self.assigned_value(current, how, value)?))
            }
            Op::Field(mut slot) => {
                if self.program[slot.field].owner != Owner::Doctrine {
                    self.needs(Effect::Change, span)?;
                }
                // `random(units).wounds += 1` must draw its unit once.
                let mut steps = Vec::new();
                if let Some(owner) = slot.of.as_mut().filter(|owner| {
                    how != Assigner::Set && !matches!(owner.op, Op::Local(_) | Op::Const(_))
                }) {
                    let local = self.unnamed_local();
                    let stand_in = Expr::new(Op::Local(local), owner.ty.clone(), owner.span);
                    steps.push(Stmt {
                        act: Act::Let(local, std::mem::replace(owner, stand_in)),
                        span,
                    });
                }
                let value = self.assigned_value(
                    Typed::new(Op::Unmodified(slot.clone()), ty, span),
                    how,
                    value,
                )?;
                if steps.is_empty() {
                    return Ok(Act::Set(slot, value));
                }
                steps.push(Stmt { act: Act::Set(slot, value), span });
                Ok(sequence(steps))
            }
            Op::Builtin(builtin @ (Builtin::SideOf | Builtin::PlayerOf), mut owner)
                if how == Assigner::Set =>
            {
                self.needs(Effect::Change, span)?;
                let (owner, side) = (owner.pop().ok_or(Reported)?, self.expr_as(value, &ty)?);
                Ok(match builtin {
                    Builtin::SideOf => Act::SetSide { unit: owner, side },
                    _ => Act::SetPlayer { side: owner, seat: side },
                })
            }
            Op::Builtin(Builtin::Table(Geometry::Facing), ref owner) => {
                self.needs(Effect::Change, span)?;
                let unit = owner.first().ok_or(Reported)?.clone();
                Ok(Act::Face { unit, bearing: self.assigned_value(target, how, value)? })
            }
            op => {
                let hint = match op {
                    Op::Builtin(Builtin::PlaceOf, _) => "write `move UNIT to PLACE`",
                    Op::Builtin(Builtin::Score, _) => {
                        "write `award POINTS to SIDE for \"a reason\"`"
                    }
                    Op::Option(_) => "an option is fixed for the whole game; copy it into a `var`",
                    Op::KindValue(..) => {
                        "this is the starting value of a kind; change it on a unit"
                    }
                    _ => "variables, fields and names made by `let` can be set",
                };
                Err(self.error(Code::ReadOnly, span, "this cannot be changed", hint))
            }
        }
    }

    /// What something that is now `current` becomes.
    pub fn assigned_value(
        &mut self,
        current: Typed,
        how: Assigner,
        value: &ast::Expr,
    ) -> Checked<Expr> {
        let ty = current.ty();
        let operator = match how {
            Assigner::Set => return self.expr_as(value, &ty),
            Assigner::Add => Operator::Add,
            Assigner::Subtract => Operator::Subtract,
            Assigner::Multiply => Operator::Multiply,
        };
        let operand = self.operand(Some(&current), value)?;
        let result = self.arithmetic(operator, current, operand)?;
        self.convert(result, &ty)
    }

    fn require_own_local(&mut self, name: &str, span: Span) -> Checked<()> {
        let index = self.body.locals.iter().rposition(|local| local.name == name);
        if self.body.round.zip(index).is_none_or(|(outside, index)| index >= outside) {
            return Ok(());
        }
        let message = format!("`{name}` is from outside this round, so no side can change it");
        let hint = "keep what each side decides in a field of that side";
        Err(self.error(Code::ReadOnly, span, &message, hint))
    }
}
