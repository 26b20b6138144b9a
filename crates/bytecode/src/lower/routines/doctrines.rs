//! A doctrine's plans, and the weight that it gives an option.

use scn_ir::*;

use crate::instr::*;
use crate::lower::assembler::Assembler;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;

pub fn doctrine_entries(
    out: &mut Emitter<'_>,
    id: DoctrineId,
    at: fn(&mut Assembler, Routine) -> Pc,
) -> DoctrineEntries {
    let program = out.program;
    let mut weights = vec![None; 1 + program.actions.len() + program.questions.len()];
    for preference in preferences(program, id) {
        weights[topic_index(program, preference.topic)] =
            Some(at(&mut out.asm, Routine::Weigh(id, preference.topic)));
    }
    let mut plans = |each| {
        (!plans_of(program, id, each).is_empty())
            .then(|| at(&mut out.asm, Routine::Plans(id, each)))
    };
    DoctrineEntries { each_turn: plans(false), each_decision: plans(true), weights }
}

/// Takes the actor and the subject.
pub fn plans(out: &mut Emitter<'_>, id: DoctrineId, each_decision: bool) {
    let (actor, subject) = (out.asm.register(), out.asm.register());
    for plan in plans_of(out.program, id, each_decision) {
        out.asm.run(plan, [actor, subject]);
    }
}

/// Takes the actor, the subject and the option's values, and gives the sum of the weights.
pub fn weigh(out: &mut Emitter<'_>, id: DoctrineId, topic: Topic) {
    let program = out.program;
    let occasion = match topic {
        Topic::Action(action) => program[action].interrupts,
        _ => None,
    };
    let occasion = occasion.map_or(0, |event| program[event].parameters.len());
    out.numbered_parameters(2 + program.argument_types(topic).count() + occasion);
    let total = out.asm.constant_into(0);
    for preference in preferences(out.program, id).filter(|preference| preference.topic == topic) {
        out.at(preference.weight.span, |out| {
            out.skipping(|out, skip| {
                out.jump_unless(preference.when.as_ref(), skip);
                let b = out.value(&preference.weight);
                out.asm.emit_into(total, Instr::Add { a: total, b });
            });
        });
    }
    out.return_register(total);
}

fn plans_of(program: &Program, id: DoctrineId, each_decision: bool) -> Vec<Routine> {
    let plans = program[id].lineage.iter().flat_map(|&part| {
        let plans = program[part].plans.iter().enumerate();
        plans
            .filter(|(_, plan)| plan.each_decision == each_decision)
            .map(move |(index, _)| Routine::Plan(part, index))
    });
    plans.collect()
}

fn preferences(program: &Program, id: DoctrineId) -> impl Iterator<Item = &Preference> {
    program[id].lineage.iter().flat_map(move |&part| &program[part].preferences)
}
