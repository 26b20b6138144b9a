//! The rules of movement and sight.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, DeclarationKind as D, Name};

use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::Setting;
use crate::types::{all_of, int, math};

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
            let span = entry.declaration.span;
            let total = costs
                .into_iter()
                .reduce(|sum, cost| Expr { span, ..math(Math::Add, sum, cost, Type::Int) });
            self.program.movements[index].cost = total.unwrap_or(int(1, span));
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
        if part.parameters.len() != 3 {
            let hint = format!("write `movement {}(unit, from, to)`", part.name.text);
            let message = "a movement names the unit, the place it leaves and the place it enters";
            return Err(self.error(Code::WrongArguments, part.name.span, message, &hint));
        }
        for (parameter, ty) in part.parameters.iter().zip([Type::Unit, Type::Place, Type::Place]) {
            self.narrowed(parameter, Some(&ty.into()))?;
        }
        costs.extend(
            part.costs.iter().filter_map(|cost| self.expr_as(cost, &Type::Int.into()).ok()),
        );
        let blocked: Vec<_> =
            part.blocked.iter().filter_map(|when| self.condition(when).ok()).collect();
        let stops: Vec<_> =
            part.stops.iter().filter_map(|when| self.condition(when).ok()).collect();
        self.program.movements[index].blocked.extend(blocked);
        self.program.movements[index].stops.extend(stops);
        Ok(())
    }
}
