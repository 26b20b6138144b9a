//! Each sort of routine, and the ways into them from outside.

mod actions;
mod doctrines;
mod events;
mod flow;
mod functions;
mod movement;
mod readings;
mod shared_picks;

use scn_ir::*;

use self::movement::{has_fixed_ground, has_traffic, is_fixed};
use super::assembler::Assembler;
use super::emitter::Emitter;
use super::routine::Routine;
use super::statements;
use crate::instr::*;

pub fn lower(out: &mut Emitter<'_>, routine: Routine) {
    match routine {
        Routine::Game => flow::game(out),
        Routine::Turns => flow::turns(out),
        Routine::Setup => flow::setup(out),
        Routine::SetupBlock(index) => statements::block(out, &out.program.setup[index]),
        Routine::Timers => events::calling_all(out, |args| Control::CallTimer { args }),
        Routine::Turn => flow::turn(out),
        Routine::TurnBody => flow::turn_body(out),
        Routine::Phase(id) => flow::phase(out, id),
        Routine::PhaseBody(id) => {
            let phase = &out.program[id];
            out.numbered_parameters(phase.parameters.len());
            statements::extended_body(out, phase.rule, &phase.body)
        }
        Routine::CheckEndings => flow::check_endings(out),
        Routine::Finish => flow::finish(out),
        Routine::Function(id) => functions::function(out, id),
        Routine::Modified(id) => functions::modified(out, id),
        Routine::Dispatch(id) => events::dispatch(out, id),
        Routine::EventBody(id) => {
            statements::body(out, out.program[id].parameters.len(), &out.program[id].body)
        }
        Routine::Notify(id) => events::notify(out, id),
        Routine::Handler(index) => events::handler(out, index),
        Routine::Drain => events::drain(out),
        Routine::Timer(id) => events::timer(out, id),
        Routine::SetTrack(id) => events::set_track(out, id),
        Routine::Step => events::step(out),
        Routine::Remove => events::removal(out),
        Routine::Reveal => events::revelation(out),
        Routine::Walk(id) => movement::walk(out, id),
        Routine::Cross(id, site) => movement::cross(out, id, site),
        Routine::Toll(id) => movement::toll(out, id),
        Routine::Ground(id) if out.program.is_on_table() => movement::going(out, id),
        Routine::Ground(id) => movement::ground(out, id),
        Routine::Traffic(id) => movement::traffic(out, id),
        Routine::Gate(id) => movement::gate(out, id),
        Routine::Barrier(id) => movement::barrier(out, id),
        Routine::Sight => movement::sight(out),
        Routine::Offers(with_subject) => actions::offers(out, with_subject),
        Routine::Offer(id) => actions::offer(out, id),
        Routine::FirstPicks(id) => actions::first_picks(out, id),
        Routine::OfferWith(id) => actions::offer_with(out, id),
        Routine::Validate(id) => actions::validate(out, id),
        Routine::Perform(id) => actions::perform(out, id),
        Routine::Plan(id, index) => statements::body(out, 2, &out.program[id].plans[index].body),
        Routine::Propose(id, index) => actions::propose(out, &out.program[id].proposals[index]),
        Routine::Line(id, index) => doctrines::line(out, &out.program[id].preferences[index]),
        Routine::Weigh(id, topic) => doctrines::weigh(out, id, topic),
        Routine::Ruling(kind) => flow::ruling(out, kind),
        Routine::Reading(index) => readings::reading(out, out.hooks.readings[index]),
        Routine::Reckoning => readings::reckoning(out),
        Routine::Test(index) => statements::body(out, 0, &out.program.tests[index].body),
        Routine::Closure(index) => flow::test_closure(out, index),
    }
    out.return_const(0);
}

/// The ways in. `at` gives each routine's label, or where it stands.
pub fn entries(out: &mut Emitter<'_>, at: fn(&mut Assembler, Routine) -> Pc) -> Entries {
    let (program, hooks) = (out.program, out.hooks);
    let mut each = |count: usize, routine: fn(usize) -> Routine| -> Vec<Pc> {
        (0..count).map(|index| at(&mut out.asm, routine(index))).collect()
    };
    let functions = each(program.functions.len(), |id| Routine::Function(FunctionId::new(id)));
    let timers = each(program.timers.len(), |id| Routine::Timer(TimerId::new(id)));
    let tests = each(program.tests.len(), Routine::Test);
    let readings = each(hooks.readings.len(), Routine::Reading);
    Entries {
        readings,
        reckoning: at(&mut out.asm, Routine::Reckoning),
        game: at(&mut out.asm, Routine::Game),
        finish: at(&mut out.asm, Routine::Finish),
        check_endings: at(&mut out.asm, Routine::CheckEndings),
        unit_events: ((0..).map(EventId).zip(&program.events))
            .filter(|(_, event)| !event.body.is_empty())
            .filter(|(_, event)| event.parameters.first().is_some_and(|it| it.ty == Type::Unit))
            .map(|(id, _)| (id, at(&mut out.asm, Routine::Dispatch(id))))
            .collect(),
        turns: at(&mut out.asm, Routine::Turns),
        rulings: RulingKind::ALL.map(|kind| at(&mut out.asm, Routine::Ruling(kind))),
        sight: at(&mut out.asm, Routine::Sight),
        sight_is_settled: program.sight_blockers.iter().all(|blocker| is_fixed(out.rules, blocker)),
        terrain_fields: movement::terrain_fields(out.rules),
        watches_moves: program
            .handlers
            .iter()
            .any(|handler| handler.event == Happening::Moved.id()),
        functions,
        timers,
        tests,
        closures: (0..out.closures.len())
            .map(|index| at(&mut out.asm, Routine::Closure(index)))
            .collect(),
        actions: (0..program.actions.len())
            .map(ActionId::new)
            .map(|id| ActionEntries {
                validate: at(&mut out.asm, Routine::Validate(id)),
                perform: at(&mut out.asm, Routine::Perform(id)),
            })
            .collect(),
        movements: (0..program.movements.len())
            .map(MovementId::new)
            .map(|id| MovementEntries {
                ground: at(&mut out.asm, Routine::Ground(id)),
                toll: at(&mut out.asm, Routine::Toll(id)),
                is_fixed: has_fixed_ground(out.rules, id),
                barrier: (!movement::barriers(out.rules, id).is_empty())
                    .then(|| at(&mut out.asm, Routine::Barrier(id))),
                has_fixed_travel: movement::has_fixed_travel(out.rules, id),
                passes_own_side: out.takes_shortcuts && movement::passes_own_side(out.rules, id),
                likenesses: movement::likenesses(out.rules, id, out.takes_shortcuts),
                minds_hexsides: movement::minds_hexsides(out.rules, id),
                traffic: has_traffic(out.rules, id).then(|| at(&mut out.asm, Routine::Traffic(id))),
                gate: (out.takes_shortcuts && !program.is_on_table() && has_traffic(out.rules, id))
                    .then(|| at(&mut out.asm, Routine::Gate(id))),
            })
            .collect(),
        doctrines: (0..program.doctrines.len())
            .map(|id| doctrines::doctrine_entries(out, DoctrineId::new(id), at))
            .collect(),
        modified: (0..program.fields.len())
            .map(FieldId::new)
            .map(|id| {
                out.rules.analysis.is_modified(id).then(|| at(&mut out.asm, Routine::Modified(id)))
            })
            .collect(),
    }
}
