//! The rules of movement and sight, as routines that a search can ask.

use scn_ir::*;

use super::{Lowerer, Routine};
use crate::bytecode::*;

pub(super) const MAX_CALL_DEPTH: usize = 6;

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
                let field = &self.layout.fields[slot.field.index()];
                // What a table remembers is dropped whenever a place changes.
                (field.offset.is_none()
                    || (field.owner == Owner::Place && self.program.is_on_table()))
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
                    | Table(Geometry::PartOf)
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

    pub(super) fn has_fixed_ground(&self, id: MovementId) -> bool {
        let movement = &self.program[id];
        let blocked = movement.blocked.iter().filter(|_| self.program.is_on_table());
        blocked.chain(&movement.tolls).chain([&movement.cost]).all(|expr| self.is_fixed(expr))
    }

    pub(super) fn has_traffic(&self, id: MovementId) -> bool {
        let movement = &self.program[id];
        if self.program.is_on_table() {
            return !movement.stops.is_empty();
        }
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
        self.emit_into(cost, Instr::Math { op: Math::Max, a: cost, b: least });
        self.emit_into(cost, Instr::MultiplyConst { a: cost, value: 2 });
        self.answer_if_any(&movement.stops, true, |this| {
            this.emit_into(cost, Instr::AddConst { a: cost, value: 1 });
            this.return_register(cost);
        });
        self.return_register(cost);
    }

    pub(super) fn traffic(&mut self, id: MovementId) {
        let movement = &self.program[id];
        self.numbered_parameters(3);
        if self.program.is_on_table() {
            return movement
                .stops
                .iter()
                .for_each(|stop| self.either(stop, |this| this.return_const(1), |_| {}));
        }
        self.answer_if_any(&movement.blocked, false, |this| this.return_const(2));
        self.answer_if_any(&movement.stops, false, |this| this.return_const(1));
    }

    pub(super) fn sight(&mut self) {
        self.numbered_parameters(1);
        for blocker in &self.program.sight_blockers {
            self.either(blocker, |this| this.return_const(1), |_| {});
        }
    }

    /// Takes a unit and a piece of terrain.
    pub(super) fn going(&mut self, id: MovementId) {
        let movement = &self.program[id];
        self.numbered_parameters(3);
        for blocked in &movement.blocked {
            self.either(blocked, |this| this.return_const(-1), |_| {});
        }
        let (cost, least) = (self.arguments([&movement.cost]), self.constant_into(1));
        self.emit_into(cost, Instr::Math { op: Math::Max, a: cost, b: least });
        self.return_register(cost);
    }

    pub(super) fn toll(&mut self, id: MovementId) {
        self.numbered_parameters(3);
        let total = self.constant_into(0);
        for toll in &self.program[id].tolls {
            let b = self.scoped(|this| this.value(toll));
            self.emit_into(total, Instr::Add { a: total, b });
        }
        self.return_register(total);
    }

    pub(super) fn move_unit(
        &mut self,
        unit: &'a Expr,
        to: &'a Expr,
        by: Option<MovementId>,
        allowance: Option<&'a Expr>,
    ) {
        let (unit, goal) = (self.value(unit), self.arguments([to]));
        let is_table = self.program.is_on_table();
        if let Some(by) = by {
            let allowance = match allowance {
                Some(most) => self.value(most),
                None => self.constant_into(i64::MAX),
            };
            let walk = Site::of(&to.ty)
                .filter(|_| is_table)
                .map_or(Routine::Walk(by), |site| Routine::Cross(by, site));
            self.run(walk, [unit, goal, allowance]);
            self.emit(Change::EndWalk);
        } else {
            self.put(unit, goal);
        }
    }

    /// Moves a unit in one step. On a table, `goal` becomes the spot where it has room.
    pub(super) fn put(&mut self, unit: Reg, goal: Reg) {
        if self.program.is_on_table() {
            self.emit_into(
                goal,
                Read::Room { spot: goal, unit, movement: self.program.first_movement() },
            );
        }
        self.run(Routine::Step, [unit, goal]);
        self.emit(Change::EndWalk);
    }

    /// Jumps if the unit is removed, and otherwise puts where it is in `here`.
    fn find_walker(&mut self, unit: Reg, here: Reg, gone: Pc) {
        self.jump_if_removed(unit, gone);
        self.emit_into(here, Instr::PlaceOf { unit });
    }

    /// Takes a unit, a goal and an allowance. The way is chosen by what its side knows; each step
    /// is then tried against the truth, so something unseen interrupts the move.
    pub(super) fn walk(&mut self, id: MovementId) {
        let [unit, goal, allowance, here, way, side] = [(); 6].map(|()| self.register());
        self.skipping(|this, done| {
            this.find_walker(unit, here, done);
            this.jump_if_compared(here, Comparison::Equal, goal, done);
            this.emit_into(side, Instr::SideOf { unit });
            this.looking_as(side, |this| {
                this.emit_into(
                    way,
                    Read::Way { movement: id, site: Site::Place, args: [unit, goal, allowance] },
                )
            });
            this.for_each_in(way, &mut |this, next, _| {
                let verdict = this.call(Routine::Traffic(id), [unit, here, next]);
                this.jump_if_const(verdict, Comparison::Equal, 2, done);
                this.run(Routine::Step, [unit, next]);
                this.find_walker(unit, here, done);
                this.jump_if_compared(here, Comparison::NotEqual, next, done);
                this.jump_if(verdict, true, done);
            });
        });
    }

    /// Takes a unit, a goal and an allowance. A figure may pass through others, but one that is
    /// interrupted on top of another is set down beside it.
    pub(super) fn cross(&mut self, id: MovementId, site: Site) {
        let [unit, goal, allowance, way, here, bearing] = [(); 6].map(|()| self.register());
        self.skipping(|this, done| {
            this.find_walker(unit, here, done);
            this.emit_into(way, Read::Way { movement: id, site, args: [unit, goal, allowance] });
            this.skipping(|this, interrupted| {
                this.for_each_in(way, &mut |this, next, _| {
                    let args = [here, next, 0];
                    this.emit_into(
                        bearing,
                        Read::Builtin { builtin: Builtin::Table(Geometry::Bearing), args },
                    );
                    this.emit(Change::Face { unit, bearing });
                    this.run(Routine::Step, [unit, next]);
                    this.find_walker(unit, here, done);
                    this.jump_if_compared(here, Comparison::NotEqual, next, interrupted);
                });
                this.jump(done);
            });
            this.emit_into(here, Read::Room { spot: here, unit, movement: Some(id) });
            this.emit(Change::Relocate { unit, to: here });
        });
    }
}
