//! Events: `before` handlers, then the thing itself, then `on` handlers.

use scn_ir::*;

use crate::instr::*;
use crate::lower::assembler::nth;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;
use crate::lower::statements;
use crate::lower::statements::deciding;
use crate::lower::statements::previewing;
use crate::lower::statements::telling;

/// Runs the `before` handlers, which may change `values`, and jumps if one cancels.
fn ask_leave(out: &mut Emitter<'_>, event: EventId, values: &[Reg], cancelled: Pc) {
    for &handler in out.index.handlers(event, true) {
        out.scoped(|out| {
            let (result, args) = (out.asm.register(), out.asm.row_of(values.iter().copied()));
            out.asm.call_into(Routine::Handler(handler), args, result);
            out.asm.jump_if(result, true, cancelled);
            for (index, &value) in values.iter().enumerate() {
                out.asm.copy(value, nth(args, index));
            }
        });
    }
}

pub fn dispatch(out: &mut Emitter<'_>, event: EventId) {
    let values: Vec<Reg> = own_parameters(out.program, event).collect();
    out.asm.registers(values.len());
    out.among_knowers(out.program[event].rule, |out| {
        out.skipping(|out, cancelled| {
            ask_leave(out, event, &values, cancelled);
            if !out.program[event].body.is_empty() {
                out.asm.run(Routine::EventBody(event), values.iter().copied());
            }
            if !out.index.handlers(event, false).is_empty() {
                out.asm.run(Routine::Notify(event), values.iter().copied());
            }
        });
    });
}

pub fn notify(out: &mut Emitter<'_>, event: EventId) {
    let values = own_parameters(out.program, event);
    out.asm.registers(values.clone().count());
    let was = out.asm.compute(Control::BeginHandling);
    for &handler in out.index.handlers(event, false) {
        out.asm.run(Routine::Handler(handler), values.clone());
    }
    out.skipping(|out, inner| {
        out.asm.jump_if(was, true, inner);
        out.asm.run(Routine::Drain, []);
    });
}

/// Runs the queued events, first in, first out.
pub fn drain(out: &mut Emitter<'_>) {
    calling_all(out, |args| Control::CallQueued { args });
}

/// Repeats an instruction that calls something in another manner, while there is any.
pub fn calling_all(out: &mut Emitter<'_>, call: impl FnOnce(Reg) -> Control) {
    let saved = out.asm.compute(Change::SaveManner);
    out.skipping(|out, done| {
        let again = out.asm.here();
        out.asm.jump_on(call(out.asm.free_register()), false, done);
        out.asm.jump(again);
    });
    out.asm.emit(Change::RestoreManner { saved });
}

/// Gives 1 if the handler cancels its event.
pub fn handler(out: &mut Emitter<'_>, index: usize) {
    let handler = &out.program.handlers[index];
    let rule = handler.rule;
    out.numbered_parameters(out.program[handler.event].parameters.len());
    out.asm.span = out.program[rule].span;
    out.scope.hands_back = if handler.before { out.asm.count_from(0) } else { 0 };
    out.skipping(|out, skip| {
        // In play this never jumps, but it shows a watch that a secret rule is being asked.
        out.jump_unless_known(rule, skip);
        let span = out.program[rule].span;
        previewing::guard_values(out, span, &handler.when);
        out.jump_unless(handler.when.as_ref(), skip);
        previewing::guard_values(out, span, values_of(&handler.reaction));
        if handler.once {
            out.asm.jump_on(Change::SpendOnce { rule }, false, skip);
        }
        if let Reaction::Interrupt(action) = handler.reaction {
            // A player's order is told even in the middle of something quiet.
            return out.in_manner(
                |out| out.asm.emit(Change::SetQuiet(false)),
                |out| deciding::interrupt(out, action, handler.event),
            );
        }
        out.asm.emit(Change::Trigger { rule });
        out.among_knowers(rule, |out| match &handler.reaction {
            Reaction::Block(block) => statements::block(out, block),
            Reaction::Interrupt(_) => {}
            Reaction::RandomEvent(table) => {
                out.scope.purpose = Some(rule);
                out.table(table, true, |out, row| {
                    out.scope.purpose = None;
                    statements::block(out, &row.result);
                });
            }
            Reaction::Points { to, table } => out.table(table, false, |out, row| {
                telling::award(
                    out,
                    row.rule,
                    &row.result.points,
                    to,
                    row.result.secret_to.as_ref(),
                );
            }),
        });
    });
}

/// What a reaction works out, apart from its statements.
fn values_of(reaction: &Reaction) -> Vec<&Expr> {
    fn keys<T>(table: &Table<T>) -> impl Iterator<Item = &Expr> {
        table.by.iter().chain(table.rows.iter().flat_map(|row| &row.when))
    }
    match reaction {
        Reaction::Block(_) | Reaction::Interrupt(_) => Vec::new(),
        Reaction::RandomEvent(table) => keys(table).collect(),
        Reaction::Points { to, table } => {
            keys(table).chain(table.rows.iter().map(|row| &row.result.points)).chain([to]).collect()
        }
    }
}

pub fn timer(out: &mut Emitter<'_>, id: TimerId) {
    let timer = &out.program[id];
    out.parameters(timer.closure.captures.iter().map(|(local, _)| *local));
    out.asm.emit(Change::Trigger { rule: timer.rule });
    statements::block(out, &timer.closure.body);
}

/// Takes the new value.
pub fn set_track(out: &mut Emitter<'_>, field: FieldId) {
    let Some(track) = &out.program[field].track else { return };
    let (to, from) = (out.asm.register(), out.asm.register());
    let (low, high) = (out.value(&track.low), out.value(&track.high));
    let Some(offset) = out.rules.layout.fields[field.index()].offset else { return };
    out.asm.emit_into(from, Instr::LoadCell { cell: offset.into() });
    out.skipping(|out, unchanged| {
        let clamp = |out: &mut Emitter<'_>| {
            out.asm.emit_into(to, Instr::Math { op: Math::Max, a: to, b: low });
            out.asm.emit_into(to, Instr::Math { op: Math::Min, a: to, b: high });
            out.asm.jump_if_compared(from, Comparison::Equal, to, unchanged);
        };
        clamp(out);
        ask_leave(out, track.event, &[from, to], unchanged);
        clamp(out);
        out.store(field, 0, to);
        out.asm.emit(Change::NoteTrack { field });
        out.announce(track.event, [from, to]);
    });
}

/// Takes a unit and a place: one step of a move.
pub fn step(out: &mut Emitter<'_>) {
    let (unit, to, from) = (out.asm.register(), out.asm.register(), out.asm.register());
    out.skipping(|out, stay| {
        out.asm.jump_if_removed(unit, stay);
        out.asm.emit_into(from, Instr::PlaceOf { unit });
        out.asm.jump_if_compared(from, Comparison::Equal, to, stay);
        ask_leave(out, Happening::Moved.id(), &[unit, from, to], stay);
        out.asm.jump_if_removed(unit, stay);
        out.asm.emit(Change::Relocate { unit, to });
        out.announce(Happening::Moved.id(), [unit, from, to]);
    });
}

/// Takes a unit. Every removal comes this way, and a unit is removed once.
pub fn removal(out: &mut Emitter<'_>) {
    let unit = out.asm.register();
    out.skipping(|out, done| {
        out.asm.jump_on(Change::Doom { unit }, false, done);
        out.skipping(|out, rescued| {
            // A handler may not swap the unit for another, so it gets a copy.
            let copy = out.asm.row_of([unit]);
            ask_leave(out, Happening::Removed.id(), &[copy], rescued);
            out.asm.emit(Change::Erase { unit });
            out.announce(Happening::Removed.id(), [unit]);
            out.asm.jump(done);
        });
        out.asm.emit(Change::Spare { unit });
    });
}

/// Takes a unit, and the mask of those who are to learn what it is.
pub fn revelation(out: &mut Emitter<'_>) {
    let (unit, to) = (out.asm.register(), out.asm.register());
    out.skipping(|out, done| {
        out.asm.jump_on(Change::IsNews { unit, to }, false, done);
        ask_leave(out, Happening::Revealed.id(), &[unit], done);
        out.asm.emit(Change::RevealUnit { unit, to });
        out.announce(Happening::Revealed.id(), [unit]);
    });
}

fn own_parameters(program: &Program, event: EventId) -> impl Iterator<Item = Reg> + Clone + use<> {
    (0..program[event].parameters.len()).map(|index| nth(0, index))
}
