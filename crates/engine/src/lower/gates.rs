//! For playouts: tells the steps on a grid that nothing in play could hinder, so that a search
//! need not ask about them.

use scn_ir::*;

use super::Lowerer;
use super::movement::MAX_CALL_DEPTH;
use crate::bytecode::Gate;

/// The third parameter of a movement rule.
const TO: LocalId = LocalId(2);

impl<'a> Lowerer<'a> {
    pub(super) fn has_gate(&self, id: MovementId) -> bool {
        self.takes_shortcuts() && !self.program.is_on_table() && self.has_traffic(id)
    }

    /// A condition matters only where the fixed terms that it begins with hold.
    pub(super) fn gate(&mut self, id: MovementId) {
        let movement = &self.program[id];
        self.numbered_parameters(3);
        for gate in [Gate::Always, Gate::IfOccupied] {
            for condition in movement.blocked.iter().chain(&movement.stops) {
                let terms = terms(condition);
                let Some(live) = terms.iter().position(|term| !self.is_fixed(term)) else {
                    continue;
                };
                if self.needs_unit_at(terms[live], TO, 0) == (gate == Gate::IfOccupied) {
                    self.skipping(|this, next| {
                        terms[..live].iter().for_each(|term| this.branch(term, false, next));
                        this.return_const(gate as i64);
                    });
                }
            }
        }
        self.return_const(Gate::Never as i64);
    }

    /// Whether a condition is false, or a list empty, unless some unit is in that place.
    fn needs_unit_at(&self, expr: &Expr, place: LocalId, depth: usize) -> bool {
        let is_place = |value: &Expr| value.op == Op::Local(place);
        match &expr.op {
            Op::Reduce(Reduction::Any, list) => self.needs_unit_at(list, place, depth),
            Op::And(pair) => self.needs_unit_at(&pair[0], place, depth),
            Op::Select(selection) => match &selection.source {
                Source::Units(units) => units.at.as_ref().is_some_and(is_place),
                Source::List(list) => self.needs_unit_at(list, place, depth),
                _ => false,
            },
            Op::Call(id, arguments) if depth < MAX_CALL_DEPTH => {
                let FunctionBody::Value(body) = &self.program[*id].body else { return false };
                let parameter = arguments.iter().position(is_place);
                parameter.is_some_and(|at| self.needs_unit_at(body, LocalId(at as u32), depth + 1))
            }
            _ => false,
        }
    }
}

/// The parts of a condition that `and` joins, in order.
fn terms(condition: &Expr) -> Vec<&Expr> {
    match &condition.op {
        Op::And(pair) => pair.iter().flat_map(terms).collect(),
        _ => vec![condition],
    }
}
