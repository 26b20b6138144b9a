//! How the code for a rehearsal differs from the code for play.

use scn_ir::*;

use super::{Lowerer, Use};
use crate::bytecode::*;

impl<'a> Lowerer<'a> {
    pub(super) fn is_rehearsal(&self) -> bool {
        self.purpose == Use::Rehearsal
    }

    /// Whether a rehearsal stops before this: a named roll, or a sum or a test of dice.
    pub(super) fn is_roll_site(&self, expr: &Expr) -> bool {
        self.is_rehearsal()
            && !self.frame.in_roll
            && matches!(
                expr.op,
                Op::Call(..) | Op::Dice(_) | Op::Compare(..) | Op::Math(..) | Op::Contains(_)
            )
            && self.only_throws(expr)
    }

    fn only_throws(&self, expr: &Expr) -> bool {
        let (mut throws, mut acts) = (false, false);
        expr.walk(&mut |node| match node {
            Node::Expr(Expr { op: Op::Dice(_), .. }) => throws = true,
            Node::Expr(Expr { op: Op::Choose(_) | Op::Create(_), .. }) => acts = true,
            Node::Expr(Expr { op: Op::Call(function, _), .. }) => {
                throws |= self.is_roll(*function);
                acts |= !self.is_roll(*function) && self.has_effects(*function);
            }
            _ => {}
        });
        throws && !acts && !matches!(expr.op, Op::Call(function, _) if !self.is_roll(function))
    }

    pub(super) fn is_roll(&self, function: FunctionId) -> bool {
        let class = self.program[self.program[function].rule].class;
        matches!(class, RuleClass::Roll | RuleClass::Table)
    }

    /// Only a block can have any, and one that calls another block is not looked into.
    fn has_effects(&self, function: FunctionId) -> bool {
        let mut acts = false;
        self.program[function].walk(&mut |node| {
            acts |= match node {
                Node::Stmt(stmt) => {
                    !matches!(stmt.act, Act::Let(..) | Act::If { .. } | Act::Return(_))
                }
                Node::Expr(expr) => match &expr.op {
                    Op::Call(inner, _) => {
                        matches!(self.program[*inner].body, FunctionBody::Block(_))
                    }
                    op => matches!(op, Op::Choose(_) | Op::Create(_)),
                },
            }
        });
        acts
    }

    /// Stops, and then either gives the roll's value as the whole result, or goes on as in play.
    pub(super) fn roll_site(&mut self, expr: &'a Expr, dst: Reg) {
        let rule = match expr.op {
            Op::Call(function, _) => Some(self.program[function].rule),
            _ => None,
        };
        let site = self.code.rolls.len() as u32;
        self.code.rolls.push(RollSite { rule, span: expr.span, ty: expr.ty.clone() });
        self.frame.in_roll = true;
        self.skipping(|this, past| {
            this.jump_on(Control::Foresee { site }, false, past);
            let src = this.scoped(|this| this.value(expr));
            this.emit(Instr::Return { src, keeps_lists: true, hands_back: 0 });
        });
        self.value_into(expr, dst);
        self.frame.in_roll = false;
    }

    /// Whether a rehearsal cannot go past a statement without learning something.
    pub(super) fn ends_rehearsal(&self, act: &Act) -> bool {
        self.is_rehearsal()
            && matches!(
                act,
                Act::End(_)
                    | Act::EndTurn
                    | Act::SetSide { .. }
                    | Act::SetPlayer { .. }
                    | Act::UseMap(_)
                    | Act::Acts { .. }
                    | Act::Play(_)
            )
    }
}
