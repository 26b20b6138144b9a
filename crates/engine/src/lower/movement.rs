//! The rules of movement and sight, as routines that a search can ask.

use scn_ir::*;

use super::{Lowerer, Routine};
use crate::bytecode::*;

const MAX_CALL_DEPTH: usize = 6;

impl<'a> Lowerer<'a> {
    /// Whether an expression depends only on the map as drawn and the kinds of units.
    pub(super) fn is_fixed(&self, expr: &Expr) -> bool {
        let mut fixed = true;
        expr.walk(&mut |node| fixed = fixed && self.is_fixed_node(node, 0));
        fixed
    }

    fn is_fixed_node(&self, node: Node<'_>, depth: usize) -> bool {
        use Builtin::*;
        let Node::Expr(expr) = node else { return true };
        match &expr.op {
            Op::Field(slot) | Op::Unmodified(slot) => {
                self.layout.fields[slot.field.index()].offset.is_none()
                    && !self.is_modified(slot.field)
            }
            Op::Builtin(builtin, _) => matches!(
                builtin,
                KindOf
                    | TerrainOf
                    | Column
                    | Row
                    | Distance
                    | Neighbour
                    | Neighbours
                    | Hexside
                    | Hexsides
                    | Edge
                    | MapInUse
            ),
            Op::Select(selection) => !matches!(selection.source, Source::Units(_)),
            Op::Known(_) | Op::Viewed(_) => false,
            Op::Call(function, _) => {
                let mut fixed = depth < MAX_CALL_DEPTH;
                self.program[*function]
                    .walk(&mut |node| fixed = fixed && self.is_fixed_node(node, depth + 1));
                fixed
            }
            _ => true,
        }
    }

    pub(super) fn has_traffic(&self, id: MovementId) -> bool {
        let movement = &self.program[id];
        movement.blocked.iter().chain(&movement.stops).any(|condition| !self.is_fixed(condition))
    }

    /// Gives `answer` if one of the fixed conditions holds, or one of the others.
    fn answer_if_any(&mut self, conditions: &'a [Expr], fixed: bool, answer: impl Fn(&mut Self)) {
        for condition in conditions {
            if self.is_fixed(condition) == fixed {
                self.either(condition, &answer, |_| {});
            }
        }
    }

    pub(super) fn ground(&mut self, id: MovementId) {
        let movement = &self.program[id];
        self.numbered_parameters(3);
        self.answer_if_any(&movement.blocked, true, |this| this.return_const(-1));
        let (cost, least) = (self.arguments([&movement.cost]), self.constant_into(1));
        self.emit(Instr::Math { dst: cost, op: Math::Max, a: cost, b: least });
        self.emit(Instr::MultiplyConst { dst: cost, a: cost, value: 2 });
        self.answer_if_any(&movement.stops, true, |this| {
            this.emit(Instr::AddConst { dst: cost, a: cost, value: 1 });
            this.return_register(cost);
        });
        self.return_register(cost);
    }

    pub(super) fn traffic(&mut self, id: MovementId) {
        let movement = &self.program[id];
        self.numbered_parameters(3);
        self.answer_if_any(&movement.blocked, false, |this| this.return_const(2));
        self.answer_if_any(&movement.stops, false, |this| this.return_const(1));
    }

    pub(super) fn sight(&mut self) {
        self.numbered_parameters(1);
        for blocker in &self.program.sight_blockers {
            self.either(blocker, |this| this.return_const(1), |_| {});
        }
    }

    /// Takes a unit and a goal. The way is chosen by what its side knows; each step is then tried
    /// against the truth, so something unseen interrupts the move.
    pub(super) fn walk(&mut self, id: MovementId) {
        let (unit, goal, here, way) =
            (self.register(), self.register(), self.register(), self.register());
        self.skipping(|this, done| {
            let leave_if_gone = |this: &mut Self| {
                let gone = this.scoped(|this| this.builtin(Builtin::IsRemoved, unit));
                this.jump_if(gone, true, done);
                this.emit(Instr::PlaceOf { dst: here, unit });
            };
            leave_if_gone(this);
            this.emit(Instr::JumpIf { test: Comparison::Equal, a: here, b: goal, to: done });
            let (side, length) = (this.register(), this.register());
            this.emit(Instr::SideOf { dst: side, unit });
            this.looking_as(side, |this| {
                this.emit(Read::Builtin { dst: way, builtin: Builtin::Path(id), args: unit })
            });
            this.emit(Read::Length { dst: length, list: way });
            this.skipping(|this, found| {
                this.jump_if(length, true, found);
                this.emit(Read::Fail { why: Failure::NoWay, value: goal });
            });
            this.for_each_in(way, &mut |this, next, _| {
                let verdict = this.call(Routine::Traffic(id), [unit, here, next]);
                this.emit(Instr::JumpIfConst {
                    test: Comparison::Equal,
                    a: verdict,
                    value: 2,
                    to: done,
                });
                this.run(Routine::Step, [unit, next]);
                leave_if_gone(this);
                this.emit(Instr::JumpIf { test: Comparison::NotEqual, a: here, b: next, to: done });
                this.jump_if(verdict, true, done);
            });
        });
    }
}
