//! The course of a game: set-up, turns, phases and the end.

use scn_ir::*;

use crate::instr::*;
use crate::lower::assembler::nth;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;
use crate::lower::statements;
use crate::lower::statements::course;
use crate::lower::statements::moving;
use crate::lower::statements::previewing;
use crate::sides::{EVERYONE, Manner};

pub fn game(out: &mut Emitter<'_>) {
    out.asm.run(Routine::Setup, []);
    out.asm.run(Routine::Turns, []);
}

pub fn turns(out: &mut Emitter<'_>) {
    let again = out.asm.here();
    out.asm.run(Routine::Turn, []);
    out.asm.jump(again);
}

pub fn setup(out: &mut Emitter<'_>) {
    out.asm.emit(Change::BeginSetup);
    for index in 0..out.program.setup.len() {
        out.asm.run(Routine::SetupBlock(index), []);
    }
    out.asm.emit(Change::EndSetup);
}

pub fn turn(out: &mut Emitter<'_>) {
    let program = out.program;
    out.asm.span =
        program.turn.first().map(|call| program[program[call.phase].rule].span).unwrap_or_default();
    out.asm.emit(Instr::BeginTurn);
    out.asm.run(Routine::TurnBody, []);
    out.asm.emit(Control::CatchEndTurn(false));
    if !program.timers.is_empty() {
        out.asm.run(Routine::Timers, []);
    }
    out.announce(Happening::TurnEnd.id(), []);
    course::test_endings(out);
    for (index, ending) in program.endings.iter().enumerate().filter(|(_, it)| it.at_turn_end) {
        out.skipping(|out, not_yet| {
            out.jump_unless(ending.when.as_ref(), not_yet);
            course::end(out, EndingId::new(index));
        });
    }
    for (index, ending) in program.endings.iter().enumerate() {
        let Some(limit) = &ending.after_turns else { continue };
        out.skipping(|out, not_yet| {
            out.scoped(|out| {
                let (a, b) = (out.asm.builtin(Builtin::Turn), out.value(limit));
                out.asm.jump_if_compared(a, Comparison::Less, b, not_yet);
            });
            out.jump_unless(ending.when.as_ref(), not_yet);
            course::end(out, EndingId::new(index));
        });
    }
}

pub fn turn_body(out: &mut Emitter<'_>) {
    out.asm.emit(Control::CatchEndTurn(true));
    out.announce(Happening::TurnStart.id(), []);
    for call in &out.program.turn {
        out.scoped(|out| course::play(out, call));
    }
}

pub fn phase(out: &mut Emitter<'_>, id: PhaseId) {
    let phase = &out.program[id];
    out.numbered_parameters(phase.parameters.len());
    out.asm.span = out.program[phase.rule].span;
    out.skipping(|out, skipped| {
        previewing::skip_if_unknown(out, phase.rule, skipped);
        previewing::guard_values(out, out.program[phase.rule].span, &phase.when);
        out.jump_unless(phase.when.as_ref(), skipped);
        out.among_knowers(phase.rule, |out| {
            let count = phase.parameters.len() as u8;
            let saved = out.asm.compute(Instr::EnterPhase { phase: id, args: 0, count });
            out.asm.run(
                Routine::PhaseBody(id),
                (0..phase.parameters.len()).map(|index| nth(0, index)),
            );
            out.asm.emit(Instr::LeavePhase { saved });
        });
        course::test_endings(out);
    });
}

pub fn check_endings(out: &mut Emitter<'_>) {
    out.skipping(|out, done| {
        out.asm.jump_on(Instr::CanEnd, false, done);
        for &(ending, when) in &out.index.conditional_endings {
            out.skipping(|out, not_yet| {
                let rule = out.program[ending].rule;
                previewing::skip_if_unknown(out, rule, not_yet);
                previewing::guard_values(out, out.program[rule].span, [when]);
                out.branch(when, false, not_yet);
                course::end(out, ending);
            });
        }
    });
}

/// Last points, then the winners, then what follows from winning and losing.
pub fn finish<'a>(out: &mut Emitter<'a>) {
    let program = out.program;
    out.asm.run(Routine::Drain, []);
    out.announce(Happening::GameEnd.id(), []);
    for (table, grades) in (0..).zip(&program.grades) {
        out.asm.span = program[grades.rule].span;
        out.for_each(&grades.sides, &mut |out, side, _| {
            out.scope.locals.insert(LocalId(0), side);
            if let Some(by) = &grades.table.by {
                let src = out.scoped(|out| out.value(by));
                out.asm.emit(Change::NoteGraded { table, src });
            }
            out.table(&grades.table, true, |out, row| {
                out.asm.emit(Change::SetGrade { side, grade: row.result })
            });
        });
    }
    let decide = |out: &mut Emitter<'a>, winners: Option<&'a Expr>| {
        let sides = out.scoped(|out| winners.map(|winners| out.value(winners)));
        out.asm.emit(Change::SetWinners { sides });
    };
    out.skipping(|out, decided| {
        for (index, ending) in
            program.endings.iter().enumerate().filter(|(_, ending)| ending.won_by.is_some())
        {
            out.skipping(|out, other| {
                let is_this =
                    out.scoped(|out| out.asm.builtin(Builtin::EndedBy(EndingId::new(index))));
                out.asm.jump_if(is_this, false, other);
                decide(out, ending.won_by.as_ref());
                out.asm.jump(decided);
            });
        }
        decide(out, program.winner.as_ref());
    });
    let (winners, losers) = (out.asm.builtin(Builtin::Winners), out.asm.compute(Change::Losers));
    for (sides, happening) in [(winners, Happening::Won), (losers, Happening::Lost)] {
        out.for_each_in(sides, &mut |out, side, _| out.announce(happening.id(), [side]));
    }
    for measure in &program.measures {
        let src = out.scoped(|out| out.value(&measure.value));
        out.asm.emit(Change::SetMeasure { src });
    }
    out.asm.emit(Change::Finish);
}

pub fn test_closure(out: &mut Emitter<'_>, index: usize) {
    let closure = out.closures[index];
    out.parameters(closure.captures.iter().map(|(local, _)| *local));
    out.asm.emit(Control::CatchEndTurn(true));
    statements::block(out, &closure.body);
}

/// A referee's ruling goes the same way as the statement would, handlers and all.
pub fn ruling(out: &mut Emitter<'_>, kind: RulingKind) {
    let [first, second, _] = [(); 3].map(|()| out.asm.register());
    let openly = |out: &mut Emitter<'_>| {
        let saved = out.asm.constant_into(Manner::default().pack());
        out.asm.emit(Change::RestoreManner { saved });
    };
    out.in_manner(openly, |out| match kind {
        RulingKind::Move => moving::put(out, first, second),
        RulingKind::Remove => out.asm.run(Routine::Remove, [first]),
        RulingKind::Reveal => {
            let everyone = out.asm.constant_into(EVERYONE.into());
            out.asm.run(Routine::Reveal, [first, everyone]);
        }
        RulingKind::Award => out.asm.emit(Change::Grant { points: first, side: second }),
        RulingKind::Card => out.asm.emit(Control::PutCard { args: first }),
    });
    course::test_endings(out);
    out.asm.emit(Control::AskAgain);
}
