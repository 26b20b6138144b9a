//! The course of a game: set-up, turns, phases and the end.

use scn_ir::*;

use super::emit::nth;
use super::{Lowerer, Routine};
use crate::bytecode::*;

impl<'a> Lowerer<'a> {
    pub(super) fn game(&mut self) {
        self.run(Routine::Setup, []);
        self.run(Routine::Turns, []);
    }

    pub(super) fn turns(&mut self) {
        let again = self.here();
        self.run(Routine::Turn, []);
        self.jump(again);
    }

    pub(super) fn setup(&mut self) {
        self.emit(Change::BeginSetup);
        for index in 0..self.program.setup.len() {
            self.run(Routine::SetupBlock(index), []);
        }
        self.emit(Change::EndSetup);
    }

    pub(super) fn turn(&mut self) {
        let program = self.program;
        self.frame.span = program
            .turn
            .first()
            .map(|call| program[program[call.phase].rule].span)
            .unwrap_or_default();
        self.emit(Instr::BeginTurn);
        self.run(Routine::TurnBody, []);
        self.emit(Control::CatchEndTurn(false));
        if !program.timers.is_empty() {
            self.run(Routine::Timers, []);
        }
        self.announce(Happening::TurnEnd.id(), []);
        self.test_endings();
        for (index, ending) in program.endings.iter().enumerate() {
            let Some(limit) = &ending.after_turns else { continue };
            self.skipping(|this, not_yet| {
                this.scoped(|this| {
                    let (a, b) = (this.builtin(Builtin::Turn), this.value(limit));
                    this.jump_if_compared(a, Comparison::Less, b, not_yet);
                });
                this.jump_unless(ending.when.as_ref(), not_yet);
                this.end(EndingId::new(index));
            });
        }
    }

    pub(super) fn turn_body(&mut self) {
        self.emit(Control::CatchEndTurn(true));
        self.announce(Happening::TurnStart.id(), []);
        for call in &self.program.turn {
            self.scoped(|this| this.play(call));
        }
    }

    pub(super) fn play(&mut self, call: &'a PhaseCall) {
        self.releasing(|this| {
            let (result, args) = (this.register(), this.arguments(&call.arguments));
            this.call_into(Routine::Phase(call.phase), args, result);
        });
    }

    pub(super) fn phase(&mut self, id: PhaseId) {
        let phase = &self.program[id];
        self.numbered_parameters(phase.parameters.len());
        self.frame.span = self.program[phase.rule].span;
        self.skipping(|this, skipped| {
            this.jump_unless(phase.when.as_ref(), skipped);
            this.among_knowers(phase.rule, |this| {
                let count = phase.parameters.len() as u8;
                let saved = this.compute(Instr::EnterPhase { phase: id, args: 0, count });
                this.run(
                    Routine::PhaseBody(id),
                    (0..phase.parameters.len()).map(|index| nth(0, index)),
                );
                this.emit(Instr::LeavePhase { saved });
            });
            this.test_endings();
        });
    }

    fn conditional_endings(&self) -> impl Iterator<Item = (EndingId, &'a Expr)> + use<'a> {
        let endings = self
            .program
            .endings
            .iter()
            .enumerate()
            .filter(|(_, ending)| ending.after_turns.is_none());
        endings.filter_map(|(index, ending)| Some((EndingId::new(index), ending.when.as_ref()?)))
    }

    pub(super) fn test_endings(&mut self) {
        if self.conditional_endings().next().is_some() {
            self.run(Routine::CheckEndings, []);
        }
    }

    pub(super) fn check_endings(&mut self) {
        self.skipping(|this, done| {
            this.jump_on(Instr::CanEnd, false, done);
            for (ending, when) in this.conditional_endings() {
                this.skipping(|this, not_yet| {
                    this.branch(when, false, not_yet);
                    this.end(ending);
                });
            }
        });
    }

    pub(super) fn end(&mut self, ending: EndingId) {
        let finish = self.routine(Routine::Finish);
        self.emit(Control::End { ending, finish });
    }

    /// Last points, then the winners, then what follows from winning and losing.
    pub(super) fn finish(&mut self) {
        let program = self.program;
        self.run(Routine::Drain, []);
        self.announce(Happening::GameEnd.id(), []);
        for (table, grades) in (0..).zip(&program.grades) {
            self.frame.span = program[grades.rule].span;
            self.for_each(&grades.sides, &mut |this, side, _| {
                this.frame.locals.insert(LocalId(0), side);
                if let Some(by) = &grades.table.by {
                    let src = this.scoped(|this| this.value(by));
                    this.emit(Change::NoteMark { table, src });
                }
                this.table(&grades.table, true, |this, row| {
                    this.emit(Change::SetGrade { side, grade: row.result })
                });
            });
        }
        let decide = |this: &mut Self, winners: Option<&'a Expr>| {
            let sides = this.scoped(|this| winners.map(|winners| this.value(winners)));
            this.emit(Change::SetWinners { sides });
        };
        self.skipping(|this, decided| {
            for (index, ending) in
                program.endings.iter().enumerate().filter(|(_, ending)| ending.won_by.is_some())
            {
                this.skipping(|this, other| {
                    let is_this =
                        this.scoped(|this| this.builtin(Builtin::EndedBy(EndingId::new(index))));
                    this.jump_if(is_this, false, other);
                    decide(this, ending.won_by.as_ref());
                    this.jump(decided);
                });
            }
            decide(this, program.winner.as_ref());
        });
        let (winners, losers) = (self.builtin(Builtin::Winners), self.compute(Change::Losers));
        for (sides, happening) in [(winners, Happening::Won), (losers, Happening::Lost)] {
            self.for_each_in(sides, &mut |this, side, _| this.announce(happening.id(), [side]));
        }
        for measure in &program.measures {
            let src = self.scoped(|this| this.value(&measure.value));
            self.emit(Change::SetMeasure { src });
        }
        self.emit(Change::Finish);
    }
}
