//! A doctrine's plans, and the weight that it gives an option.

use scn_ir::*;

use super::{Lowerer, Routine};
use crate::bytecode::*;

impl<'a> Lowerer<'a> {
    fn plans_of(&self, id: DoctrineId, each_decision: bool) -> Vec<Routine> {
        let plans = self.program[id].lineage.iter().flat_map(|&part| {
            let plans = self.program[part].plans.iter().enumerate();
            plans
                .filter(|(_, plan)| plan.each_decision == each_decision)
                .map(move |(index, _)| Routine::Plan(part, index))
        });
        plans.collect()
    }

    fn preferences(&self, id: DoctrineId) -> impl Iterator<Item = &'a Preference> + use<'a> {
        let program = self.program;
        program[id].lineage.iter().flat_map(move |&part| &program[part].preferences)
    }

    pub(super) fn doctrine_entries(
        &mut self,
        id: DoctrineId,
        at: fn(&mut Self, Routine) -> Pc,
    ) -> DoctrineEntries {
        let program = self.program;
        let mut weights = vec![None; 1 + program.actions.len() + program.questions.len()];
        for preference in self.preferences(id) {
            weights[topic_index(program, preference.topic)] =
                Some(at(self, Routine::Weigh(id, preference.topic)));
        }
        let mut plans = |each| {
            (!self.plans_of(id, each).is_empty()).then(|| at(self, Routine::Plans(id, each)))
        };
        DoctrineEntries { each_turn: plans(false), each_decision: plans(true), weights }
    }

    /// Takes the actor and the subject.
    pub(super) fn plans(&mut self, id: DoctrineId, each_decision: bool) {
        let (actor, subject) = (self.register(), self.register());
        for plan in self.plans_of(id, each_decision) {
            self.run(plan, [actor, subject]);
        }
    }

    /// Takes the actor, the subject and the option's values, and gives the sum of the weights.
    pub(super) fn weigh(&mut self, id: DoctrineId, topic: Topic) {
        let program = self.program;
        let occasion = match topic {
            Topic::Action(action) => program[action].interrupts,
            _ => None,
        };
        let occasion = occasion.map_or(0, |event| program[event].parameters.len());
        self.numbered_parameters(2 + program.argument_types(topic).count() + occasion);
        let total = self.constant_into(0);
        for preference in self.preferences(id).filter(|preference| preference.topic == topic) {
            self.at(preference.weight.span, |this| {
                this.skipping(|this, skip| {
                    this.jump_unless(preference.when.as_ref(), skip);
                    let b = this.value(&preference.weight);
                    this.emit_into(total, Instr::Add { a: total, b });
                });
            });
        }
        self.return_register(total);
    }
}
