//! The rules of movement and sight.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::Setting;
use crate::types::{all_of, int, math};

/// The figure that a move on a table meets.
const MET: LocalId = LocalId(2);

impl<'a> Checker<'a> {
    pub fn movement_named(&mut self, name: &Name) -> Checked<MovementId> {
        let rules = self.program.movements.iter().map(|movement| movement.rule).collect();
        self.find_rule("movement", name, rules).map(MovementId::new)
    }

    pub fn define_movements(&mut self, entries: &[Entry<'a>]) {
        for (index, (entry, _)) in each!(entries, Movement).enumerate() {
            let mut costs = Vec::new();
            for (_, part) in each!(entry.parts(), Movement) {
                self.in_rule(Setting::Condition, entry.secret, &Vec::new(), |this| {
                    this.movement_part(part, index, &mut costs).ok();
                });
            }
            self.program.movements[index].cost = self.total_cost(costs, entry.declaration.span);
        }
        for entry in entries {
            if let D::Sight { obstacle, blocked } = entry.kind() {
                let blocker = self.in_rule(Setting::Condition, entry.secret, &Vec::new(), |this| {
                    let (_, is_kind) = this.narrowed(obstacle, Some(&Type::Place.into())).ok()?;
                    all_of(is_kind.into_iter().chain([this.condition(blocked).ok()?]))
                });
                self.program.sight_blockers.extend(blocker);
            }
        }
    }

    fn movement_part(
        &mut self,
        part: &ast::Movement,
        index: usize,
        costs: &mut Vec<Expr>,
    ) -> Checked<()> {
        let (types, names, message): (&[Type], _, _) = match self.is_table {
            true => (
                &[Type::Unit, Type::Place],
                "unit, ground",
                "on an open table, a movement names the unit and a piece of terrain",
            ),
            false => (
                &[Type::Unit, Type::Place, Type::Place],
                "unit, from, to",
                "a movement names the unit, the place it leaves and the place it enters",
            ),
        };
        if part.parameters.len() != types.len() {
            let hint = format!("write `movement {}({names})`", part.name.text);
            return Err(self.error(Code::WrongArguments, part.name.span, message, &hint));
        }
        for (parameter, ty) in part.parameters.iter().zip(types) {
            self.narrowed(parameter, Some(&ty.clone().into()))?;
        }
        self.body.next_local = MET.0 + 1;
        let cost_type = if self.is_table { Type::Fraction } else { Type::Int }.into();
        costs.extend(part.costs.iter().filter_map(|cost| self.expr_as(cost, &cost_type).ok()));
        let tolls: Vec<_> = part.tolls.iter().filter_map(|toll| self.toll(toll).ok()).collect();
        let blocked: Vec<_> =
            part.blocked.iter().filter_map(|when| self.condition(when).ok()).collect();
        let stops: Vec<_> = part
            .stops
            .iter()
            .filter_map(|(met, when)| self.stop(met.as_ref(), when).ok())
            .collect();
        let movement = &mut self.program.movements[index];
        movement.tolls.extend(tolls);
        movement.blocked.extend(blocked);
        movement.stops.extend(stops);
        Ok(())
    }

    fn toll(&mut self, toll: &ast::Expr) -> Checked<Expr> {
        if self.is_table {
            return self.expr_as(toll, &Type::Length.into());
        }
        Err(self.misplaced(
            toll.span,
            "a toll is for open tables",
            "on a grid, write a `cost` that reads `hexside(from, to)`",
        ))
    }

    fn stop(&mut self, met: Option<&Name>, when: &ast::Expr) -> Checked<Expr> {
        match (met, self.is_table) {
            (None, false) => self.condition(when),
            (Some(met), true) => self.scoped(|this| {
                this.bind_as(&met.text, MET, Some(Type::Unit.into()));
                this.note_binding(met);
                this.condition(when)
            }),
            (Some(met), false) => Err(self.misplaced(
                met.span,
                "on a grid, a move stops at a place",
                "write `stop when any(units at to ...)`",
            )),
            (None, true) => Err(self.misplaced(
                when.span,
                "on an open table, a move stops at a figure",
                "write `stop at other when ...`",
            )),
        }
    }

    /// On a grid the costs add up. On a table they multiply, and make a percentage.
    fn total_cost(&self, costs: Vec<Expr>, span: Span) -> Expr {
        let (start, join) =
            if self.is_table { (Some(int(100, span)), Math::Scale) } else { (None, Math::Add) };
        let total = start
            .into_iter()
            .chain(costs)
            .reduce(|so_far, cost| Expr { span, ..math(join, so_far, cost, Type::Int) });
        total.unwrap_or(int(1, span))
    }
}
