//! Events: `before` handlers, then the thing itself, then `on` handlers.

use std::cmp::Reverse;

use scn_ir::*;

use super::emit::nth;
use super::{Lowerer, Routine};
use crate::bytecode::*;

impl<'a> Lowerer<'a> {
    /// An event's `before` or `on` handlers: higher priority first, then in source order.
    fn handlers(&self, event: EventId, before: bool) -> Vec<usize> {
        let all = &self.program.handlers;
        let waits = |&index: &usize| {
            let handler = &all[index];
            let is_off = handler.when.as_ref().is_some_and(|when| self.constant(when) == Some(0));
            // Whether another side will interrupt is not the rehearsing seat's to know.
            let is_skipped =
                self.is_rehearsal() && matches!(handler.reaction, Reaction::Interrupt(_));
            handler.event == event && handler.before == before && !is_off && !is_skipped
        };
        let mut handlers: Vec<usize> = (0..all.len()).filter(waits).collect();
        handlers.sort_by_key(|&index| Reverse(all[index].priority));
        handlers
    }

    fn own_parameters(&self, event: EventId) -> impl Iterator<Item = Reg> + Clone + use<> {
        (0..self.program[event].parameters.len()).map(|index| nth(0, index))
    }

    pub(super) fn raise(&mut self, routine: Routine, args: Reg, count: usize) {
        let to = self.routine(routine);
        self.emit(Control::Raise { to, args, count: count as u8 });
    }

    /// Tells the `on` handlers of something that has just happened.
    pub(super) fn announce<const N: usize>(&mut self, event: EventId, values: [Reg; N]) {
        if !self.handlers(event, false).is_empty() {
            self.scoped(|this| {
                let args = this.row_of(values);
                this.raise(Routine::Notify(event), args, N);
            });
        }
    }

    /// Runs the `before` handlers, which may change `values`, and jumps if one cancels.
    fn ask_leave(&mut self, event: EventId, values: &[Reg], cancelled: Pc) {
        for handler in self.handlers(event, true) {
            self.scoped(|this| {
                let (result, args) = (this.register(), this.row_of(values.iter().copied()));
                this.call_into(Routine::Handler(handler), args, result);
                this.jump_if(result, true, cancelled);
                for (index, &value) in values.iter().enumerate() {
                    this.copy(value, nth(args, index));
                }
            });
        }
    }

    pub(super) fn dispatch(&mut self, event: EventId) {
        let values: Vec<Reg> = self.own_parameters(event).collect();
        self.registers(values.len());
        self.among_knowers(self.program[event].rule, |this| {
            this.skipping(|this, cancelled| {
                this.ask_leave(event, &values, cancelled);
                if !this.program[event].body.is_empty() {
                    this.run(Routine::EventBody(event), values.iter().copied());
                }
                if !this.handlers(event, false).is_empty() {
                    this.run(Routine::Notify(event), values.iter().copied());
                }
            });
        });
    }

    pub(super) fn notify(&mut self, event: EventId) {
        let values = self.own_parameters(event);
        self.registers(values.clone().count());
        let was = self.compute(Control::BeginHandling);
        for handler in self.handlers(event, false) {
            self.run(Routine::Handler(handler), values.clone());
        }
        self.skipping(|this, inner| {
            this.jump_if(was, true, inner);
            this.run(Routine::Drain, []);
        });
    }

    /// Runs the queued events, first in, first out.
    pub(super) fn drain(&mut self) {
        self.calling_all(|args| Control::CallQueued { args });
    }

    /// Repeats an instruction that calls something in another manner, while there is any.
    pub(super) fn calling_all(&mut self, call: impl FnOnce(Reg) -> Control) {
        let saved = self.compute(Change::SaveManner);
        self.skipping(|this, done| {
            let again = this.here();
            this.jump_on(call(this.free_register()), false, done);
            this.jump(again);
        });
        self.emit(Change::RestoreManner { saved });
    }

    /// Gives 1 if the handler cancels its event.
    pub(super) fn handler(&mut self, index: usize) {
        let handler = &self.program.handlers[index];
        let rule = handler.rule;
        self.numbered_parameters(self.program[handler.event].parameters.len());
        self.frame.span = self.program[rule].span;
        self.frame.hands_back = if handler.before { self.count_from(0) } else { 0 };
        self.skipping(|this, skip| {
            // In play this never jumps, but it shows a watch that a secret rule is being asked.
            this.jump_unless_known(rule, skip);
            this.jump_unless(handler.when.as_ref(), skip);
            if handler.once {
                this.jump_on(Change::SpendOnce { rule }, false, skip);
            }
            if let Reaction::Interrupt(action) = handler.reaction {
                // A player's order is told even in the middle of something quiet.
                return this.in_manner(
                    |this| this.emit(Change::Hush(false)),
                    |this| this.interrupt(action, handler.event),
                );
            }
            this.emit(Change::Trigger { rule });
            this.among_knowers(rule, |this| match &handler.reaction {
                Reaction::Block(block) => this.block(block),
                Reaction::Interrupt(_) => {}
                Reaction::RandomEvent(table) => {
                    this.frame.purpose = Some(rule);
                    this.table(table, true, |this, row| {
                        this.frame.purpose = None;
                        this.block(&row.result);
                    });
                }
                Reaction::Points { to, table } => this.table(table, false, |this, row| {
                    this.award(row.rule, &row.result.points, to, row.result.secret_to.as_ref());
                }),
            });
        });
    }

    pub(super) fn set_timer(&mut self, timer: TimerId, turns: &'a Expr, owner: Option<&'a Expr>) {
        let args = self.arguments([turns].into_iter().chain(owner));
        if owner.is_none() {
            self.constant_into(NONE);
        }
        self.captures(&self.program[timer].closure);
        self.emit(Change::SetTimer { timer, args, count: self.count_from(args) });
    }

    /// Copies the locals that a closure uses into a new row of registers.
    pub(super) fn captures(&mut self, closure: &Closure) -> Reg {
        let register =
            |(local, _): &(LocalId, Type)| self.frame.locals.get(local).copied().unwrap_or(0);
        let registers: Vec<Reg> = closure.captures.iter().map(register).collect();
        self.row_of(registers)
    }

    pub(super) fn timer(&mut self, id: TimerId) {
        let timer = &self.program[id];
        self.parameters(timer.closure.captures.iter().map(|(local, _)| *local));
        self.emit(Change::Trigger { rule: timer.rule });
        self.block(&timer.closure.body);
    }

    /// Takes the new value.
    pub(super) fn set_track(&mut self, field: FieldId) {
        let Some(track) = &self.program[field].track else { return };
        let (to, from) = (self.register(), self.register());
        let (low, high) = (self.value(&track.low), self.value(&track.high));
        let Some(offset) = self.layout.fields[field.index()].offset else { return };
        self.emit_into(from, Instr::LoadCell { cell: offset.into() });
        self.skipping(|this, unchanged| {
            let clamp = |this: &mut Self| {
                this.emit_into(to, Instr::Math { op: Math::Max, a: to, b: low });
                this.emit_into(to, Instr::Math { op: Math::Min, a: to, b: high });
                this.jump_if_compared(from, Comparison::Equal, to, unchanged);
            };
            clamp(this);
            this.ask_leave(track.event, &[from, to], unchanged);
            clamp(this);
            this.store(field, 0, to);
            this.emit(Change::NoteTrack { field });
            this.announce(track.event, [from, to]);
        });
    }

    /// Takes a unit and a place: one step of a move.
    pub(super) fn step(&mut self) {
        let (unit, to, from) = (self.register(), self.register(), self.register());
        self.skipping(|this, stay| {
            this.jump_if_removed(unit, stay);
            this.emit_into(from, Instr::PlaceOf { unit });
            this.jump_if_compared(from, Comparison::Equal, to, stay);
            this.ask_leave(Happening::Moved.id(), &[unit, from, to], stay);
            this.jump_if_removed(unit, stay);
            this.emit(Change::Relocate { unit, to });
            this.announce(Happening::Moved.id(), [unit, from, to]);
        });
    }

    /// Takes a unit. Every removal comes this way, and a unit is removed once.
    pub(super) fn removal(&mut self) {
        let unit = self.register();
        self.skipping(|this, done| {
            this.jump_on(Change::Doom { unit }, false, done);
            this.skipping(|this, rescued| {
                // A handler may not swap the unit for another, so it gets a copy.
                let copy = this.row_of([unit]);
                this.ask_leave(Happening::Removed.id(), &[copy], rescued);
                this.emit(Change::Erase { unit });
                this.announce(Happening::Removed.id(), [unit]);
                this.jump(done);
            });
            this.emit(Change::Spare { unit });
        });
    }

    /// Takes a unit, and the mask of those who are to learn what it is.
    pub(super) fn revelation(&mut self) {
        let (unit, to) = (self.register(), self.register());
        self.skipping(|this, done| {
            this.jump_on(Change::IsNews { unit, to }, false, done);
            this.ask_leave(Happening::Revealed.id(), &[unit], done);
            this.emit(Change::RevealUnit { unit, to });
            this.announce(Happening::Revealed.id(), [unit]);
        });
    }
}
