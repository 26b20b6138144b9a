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
    let (program, mut entries) = (out.program, DoctrineEntries::default());
    let is_learned = program[id].is_learned;
    entries.weights = vec![Vec::new(); 1 + program.actions.len() + program.questions.len()];
    for &part in &program[id].lineage {
        for (index, plan) in program[part].plans.iter().enumerate() {
            let plans = if plan.each_decision {
                &mut entries.each_decision
            } else {
                &mut entries.each_turn
            };
            plans.push(at(&mut out.asm, Routine::Plan(part, index)));
        }
        for index in 0..program[part].proposals.len() {
            entries.proposals.push(at(&mut out.asm, Routine::Propose(part, index)));
        }
        for (index, &Preference { topic, .. }) in program[part].preferences.iter().enumerate() {
            let routines = &mut entries.weights[topic_index(program, topic)];
            if is_learned {
                routines.push(at(&mut out.asm, Routine::Line(part, index)));
            } else if routines.is_empty() {
                routines.push(at(&mut out.asm, Routine::Weigh(id, topic)));
            }
        }
    }
    entries
}

/// Takes the actor, the subject and the option's values, and gives the sum of the weights.
pub fn weigh(out: &mut Emitter<'_>, id: DoctrineId, topic: Topic) {
    let program = out.program;
    let preferences = program[id].lineage.iter().flat_map(|&part| &program[part].preferences);
    add_up(out, topic, preferences.filter(|preference| preference.topic == topic));
}

/// The same, for one line.
pub fn line<'a>(out: &mut Emitter<'a>, preference: &'a Preference) {
    add_up(out, preference.topic, [preference].into_iter());
}

fn add_up<'a>(out: &mut Emitter<'a>, topic: Topic, lines: impl Iterator<Item = &'a Preference>) {
    let program = out.program;
    let occasion = match topic {
        Topic::Action(action) => program[action].interrupts,
        _ => None,
    };
    let occasion = occasion.map_or(0, |event| program[event].parameters.len());
    out.numbered_parameters(2 + program.argument_types(topic).count() + occasion);
    let total = out.asm.constant_into(0);
    for preference in lines {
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
