//! Statements.

mod choosing;
pub mod course;
pub mod deciding;
pub mod moving;
pub mod previewing;
pub mod telling;
mod testing;

use scn_ir::*;

use crate::instr::*;
use crate::lower::emitter::{Emitter, seeks_the_removed};
use crate::lower::routine::Routine;

/// A routine that is just some statements.
pub fn body<'a>(out: &mut Emitter<'a>, parameters: usize, statements: &'a [Stmt]) {
    out.numbered_parameters(parameters);
    block(out, statements);
}

/// The body of a rule. What an extension in a secret has added is heard only by those who know it.
pub fn extended_body<'a>(out: &mut Emitter<'a>, rule: RuleId, statements: &'a [Stmt]) {
    let program = out.program;
    let is_same_part = |a: &Stmt, b: &Stmt| program.secret_at(a.span) == program.secret_at(b.span);
    for part in statements.chunk_by(is_same_part) {
        let secret = out.secret_at(part[0].span).filter(|&it| program[rule].secret != Some(it));
        out.within_secret(secret, |out| block(out, part));
    }
}

pub fn block<'a>(out: &mut Emitter<'a>, block: &'a [Stmt]) {
    let mut bound = Vec::new();
    out.scoped(|out| {
        for stmt in block {
            previewing::guard_statement(out, stmt);
            match &stmt.act {
                Act::Let(local, value) if !out.scope.locals.contains_key(local) => {
                    out.bind(*local, value);
                    bound.push(local);
                }
                act => out.at(stmt.span, |out| statement(out, act)),
            }
        }
    });
    for local in bound {
        out.scope.locals.remove(local);
    }
}

fn statement<'a>(out: &mut Emitter<'a>, act: &'a Act) {
    match act {
        Act::Let(local, value) => {
            out.assign(out.scope.locals.get(local).copied().unwrap_or(0), value)
        }
        Act::Set(slot, value) if value.ty.is_list() => out.releasing(|out| set(out, slot, value)),
        Act::Set(slot, value) => set(out, slot, value),
        Act::SetSide { unit, side } => {
            let (unit, side) = (out.value(unit), out.value(side));
            out.asm.emit(Change::SetSide { unit, side });
        }
        Act::SetPlayer { side, seat } => {
            let (side, seat) = (out.value(side), out.value(seat));
            out.asm.emit(Change::SetPlayer { side, seat });
        }
        Act::Evaluate(value) => drop(out.value(value)),
        Act::If { branches, otherwise } => first_that_holds(out, branches, otherwise),
        Act::For { binder, list, order: None, body } => each(out, *binder, list, body),
        Act::For { binder, list, order: Some((question, side)), body } => {
            each_as_chosen(out, *binder, list, *question, side, body);
        }
        Act::Simultaneously { binder, sides, body } => rounds(out, *binder, sides, body),
        Act::While { condition, body } => out.skipping(|out, done| {
            let again = out.asm.here();
            out.asm.emit(Instr::Tick);
            out.branch(condition, false, done);
            loop_body(out, body, done);
            out.asm.jump(again);
        }),
        Act::Stop => {
            let Some((exit, manners)) = out.scope.loop_exit else { return };
            if let Some(&saved) = out.scope.manners.get(manners) {
                out.asm.emit(Change::RestoreManner { saved });
            }
            out.asm.jump(exit);
        }
        Act::Return(Some(value)) => {
            let src = out.value(value);
            out.return_register(src);
        }
        Act::Return(None) => out.return_const(0),
        Act::CancelEvent => out.return_const(1),
        Act::Secretly { to, body } => telling::told_to(out, Some(to), |out| block(out, body)),
        Act::Quietly(body) => {
            out.in_manner(|out| out.asm.emit(Change::SetQuiet(true)), |out| block(out, body))
        }
        Act::Acts { side, how, with, regardless } => {
            deciding::acts(out, side, *how, with.as_ref(), *regardless)
        }
        Act::Say { to, parts } => telling::say(out, to.as_ref(), parts),
        Act::Raise(event, arguments) => {
            let args = out.arguments(arguments);
            out.asm.raise(Routine::Dispatch(*event), args, arguments.len());
        }
        Act::After { timer, turns, owner } => course::set_timer(out, *timer, turns, owner.as_ref()),
        Act::CancelTimers(label) => {
            let timers = out.program.timers.iter().enumerate();
            for (index, _) in timers.filter(|(_, timer)| timer.label.as_ref() == Some(label)) {
                out.asm.emit(Change::CancelTimer { timer: TimerId::new(index) });
            }
        }
        Act::Remove(unit) => {
            let unit = out.value(unit);
            out.asm.run(Routine::Remove, [unit]);
        }
        Act::Move { unit, to, by, allowance } => {
            moving::move_unit(out, unit, to, *by, allowance.as_ref())
        }
        Act::Face { unit, bearing } => {
            let (unit, bearing) = (out.value(unit), out.value(bearing));
            out.asm.emit(Change::Face { unit, bearing });
        }
        Act::Reveal { what, to } => telling::reveal(out, what, to.as_ref()),
        Act::Hide(what) => telling::hide(out, what),
        Act::Mask(unit) => {
            let unit = out.value(unit);
            out.asm.emit(Change::Conceal { unit, wholly: false });
        }
        Act::Shuffle(list) => out.releasing(|out| {
            let (units, insiders) = (out.asm.register(), out.asm.register());
            out.build_list(list, units);
            out.asm.emit_into(insiders, Change::Insiders { units });
            out.stir(units, insiders);
            out.asm.emit(Change::DealHandles { units });
        }),
        Act::Award { rule, points, to } => {
            out.asm.emit(Instr::Fire { rule: *rule });
            telling::award(out, *rule, points, to, None);
        }
        Act::End(ending) => course::end(out, *ending),
        Act::EndTurn => {
            let drain = out.asm.routine(Routine::Drain);
            out.asm.emit(Control::EndTurn { drain });
        }
        Act::Play(call) => course::play(out, call),
        Act::UseMap(map) => {
            let map = out.value(map);
            out.asm.emit(Change::UseMap { map });
        }
        Act::Test(step) => out.releasing(|out| testing::test_step(out, step)),
    }
}

fn set<'a>(out: &mut Emitter<'a>, slot: &'a Slot, value: &'a Expr) {
    let (owner, src) = (out.owner(slot), out.value(value));
    if out.program[slot.field].track.is_some() {
        out.asm.run(Routine::SetTrack(slot.field), [src]);
    } else {
        out.store(slot.field, owner, src);
    }
}

fn first_that_holds<'a>(
    out: &mut Emitter<'a>,
    branches: &'a [(Expr, Block)],
    otherwise: &'a Block,
) {
    out.skipping(|out, done| {
        for (index, (condition, body)) in branches.iter().enumerate() {
            if out.constant(condition) == Some(0) {
                continue;
            }
            out.skipping(|out, next| {
                out.branch(condition, false, next);
                block(out, body);
                if index + 1 < branches.len() || !otherwise.is_empty() {
                    out.asm.jump(done);
                }
            });
        }
        block(out, otherwise);
    });
}

/// The list is settled before the first round, and a unit removed meanwhile is passed over.
fn each<'a>(out: &mut Emitter<'a>, binder: LocalId, list: &'a Expr, body: &'a Block) {
    let is_range = matches!(&list.op, Op::Select(selection)
            if matches!(**selection, Selection { source: Source::Range(_), filter: None, mapped: None, .. }));
    let takes_all = matches!(&list.op, Op::Select(it) if seeks_the_removed(out.program, it));
    out.releasing(|out| {
        out.skipping(|out, exit| {
            let round = &mut |out: &mut Emitter<'a>, item: Reg, next: Pc| {
                if list.ty.element() == Some(&Type::Unit) && !takes_all {
                    out.asm.jump_if_removed(item, next);
                }
                out.scope.locals.insert(binder, item);
                loop_body(out, body, exit);
            };
            if is_range {
                out.for_each(list, round);
            } else {
                let cursor = out.arguments([list]);
                out.for_each_in(cursor, round);
            }
        });
    });
}

/// A loop over units in the order that a side chooses. It is offered the units that it sees,
/// for as long as they meet the selection's condition.
fn each_as_chosen<'a>(
    out: &mut Emitter<'a>,
    binder: LocalId,
    list: &'a Expr,
    question: QuestionId,
    side: &'a Expr,
    body: &'a Block,
) {
    out.releasing(|out| {
        let (unit, side) = (out.asm.constant_into(NONE), out.arguments([side]));
        let (subject, last) = (out.asm.constant_into(NONE), out.asm.constant_into(NONE));
        let (floor, remaining) = (out.asm.compute(Instr::ListTop), out.asm.register());
        out.looking_as(side, |out| out.build_list(list, remaining));
        out.scope.locals.insert(binder, unit);
        out.skipping(|out, done| {
            let again = out.asm.here();
            out.asm.emit_into(remaining, Read::KeepOthers { list: remaining, unit: last });
            if let Op::Select(selection) = &list.op
                && selection.mapped.is_none()
                && let Some(filter) = &selection.filter
            {
                out.scoped(|out| {
                    out.looking_as(side, |out| {
                        choosing::keep_those_still_due(
                            out,
                            remaining,
                            floor,
                            selection.binder,
                            filter,
                        )
                    })
                });
            }
            out.asm.jump_on(Read::Length { list: remaining }, false, done);
            let ask = Control::Ask { question, side, subject, answers: remaining, answer: unit };
            out.asm.jump_on(ask, false, again);
            out.asm.copy(last, unit);
            loop_body(out, body, done);
            out.asm.jump(again);
        });
    });
}

fn rounds<'a>(out: &mut Emitter<'a>, binder: LocalId, sides: &'a Expr, body: &'a Block) {
    out.releasing(|out| {
        let cursor = out.arguments([sides]);
        out.for_each_in(cursor, &mut |out, side, next| {
            out.scope.locals.insert(binder, side);
            out.asm.jump_on(Control::BeginRound, false, next);
            block(out, body);
            out.asm.emit(Control::EndRound);
        });
        out.asm.emit(Control::JoinRounds);
    });
}

fn loop_body<'a>(out: &mut Emitter<'a>, body: &'a Block, exit: Pc) {
    let outer = out.scope.loop_exit.replace((exit, out.scope.manners.len()));
    let mut names_lists = false;
    for stmt in body {
        stmt.walk(&mut |node| {
                names_lists |= matches!(node, Node::Stmt(Stmt { act: Act::Let(_, value), .. }) if value.ty.is_list());
            });
    }
    if names_lists {
        out.releasing(|out| block(out, body))
    } else {
        block(out, body)
    }
    out.scope.loop_exit = outer;
}
