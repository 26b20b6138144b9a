//! Statements that have a side take an action.

use scn_ir::*;

use crate::instr::*;
use crate::lower::assembler::nth;
use crate::lower::emitter::Emitter;
use crate::lower::routine::Routine;
use crate::lower::statements::course;

/// With up to so many actions to choose from, each is called by name, so that it can be inlined.
const FEW_ACTIONS: usize = 4;

pub fn acts<'a>(
    out: &mut Emitter<'a>,
    side: &'a Expr,
    how: Acting,
    with: Option<&'a Expr>,
    regardless: bool,
) {
    let side = out.arguments([side]);
    let subject = match with {
        Some(unit) => out.arguments([unit]),
        None => out.asm.constant_into(NONE),
    };
    out.skipping(|out, done| {
        let again = out.asm.here();
        if with.is_some() {
            out.asm.jump_if_const(subject, Comparison::Equal, NONE, done);
            out.asm.jump_if_removed(subject, done);
        }
        out.asm.emit(Instr::BeginOptions);
        if regardless {
            out.asm.emit(Control::OpenPick);
        }
        out.scoped(|out| {
            out.looking_as(side, |out| {
                out.asm.run(Routine::Offers(with.is_some()), [side, subject])
            })
        });
        out.releasing(|out| {
            let offered = out.index.actions_on_offer(with.is_some());
            decide(out, offered, side, with.map(|_| subject), how != Acting::Must, done, again);
        });
        course::test_endings(out);
        if how == Acting::Repeatedly {
            out.asm.jump(again);
        }
    });
}

/// Has a side choose among the options, and gives the register of what its action gives. Jumps
/// if it takes none.
fn decide(
    out: &mut Emitter<'_>,
    offered: &[ActionId],
    side: Reg,
    subject: Option<Reg>,
    may_pass: bool,
    done: Pc,
    again: Pc,
) -> Reg {
    let (result, action) = (out.asm.register(), out.asm.register());
    let picks = nth(out.asm.free_register(), 2);
    out.asm.emit_into(action, Instr::Decide { side, subject, picks, may_pass });
    if may_pass {
        out.skipping(|out, taken| {
            out.asm.exit(Band::of(Comparison::GreaterOrEqual, 0), taken);
            out.asm.jump_if_const(action, Comparison::NotEqual, ASK_AGAIN, done);
            out.asm.jump(again);
        });
    } else {
        out.asm.exit(Band::of(Comparison::Equal, ASK_AGAIN), again);
    }
    let args = out.asm.row_of([side]);
    out.asm.compute(subject.map_or(Instr::Const { value: NONE }, |src| Instr::Copy { src }));
    if let [only] = *offered
        && let values @ 1.. = changed_event_values(&out.program[only]).len()
    {
        perform_changing(out, only, values, args, result);
    } else if !perform_by_name(out, offered, action, args, result) {
        out.asm.emit_into(result, Instr::Perform { action, args });
    }
    result
}

/// The locals that hold all of an event's values, if this is an interrupt that changes any of them.
pub fn changed_event_values(action: &Action) -> Vec<LocalId> {
    let locals = action.offer.iter().filter_map(|clause| match clause {
        Clause::Let(local, Expr { op: Op::Builtin(Builtin::Occasion(_), _), .. }) => Some(*local),
        _ => None,
    });
    let (locals, mut changes): (Vec<_>, _) = (locals.collect(), false);
    for stmt in action.body.iter().filter(|_| !locals.is_empty()) {
        stmt.walk(&mut |node| {
            changes |= matches!(node, Node::Stmt(Stmt { act: Act::Let(local, _), .. }) if locals.contains(local));
        });
    }
    if changes { locals } else { Vec::new() }
}

/// Calls an interrupt with the handler's own values after its picks, and takes them back from it.
fn perform_changing(out: &mut Emitter<'_>, id: ActionId, count: usize, args: Reg, result: Reg) {
    out.scoped(|out| {
        out.asm.registers(out.program[id].picks().count());
        let values = out.asm.row_of((0..count).map(|index| nth(0, index)));
        out.asm.call_into(Routine::Perform(id), args, result);
        (0..count).for_each(|index| out.asm.copy(nth(0, index), nth(values, index)));
    });
}

/// Calls the chosen action by name, if it is one of few that it could be.
fn perform_by_name(
    out: &mut Emitter<'_>,
    offered: &[ActionId],
    action: Reg,
    args: Reg,
    result: Reg,
) -> bool {
    let Some((&last, others)) = offered.split_last() else { return false };
    if !out.takes_shortcuts || offered.len() > FEW_ACTIONS {
        return false;
    }
    let perform = |out: &mut Emitter<'_>, id: ActionId| {
        out.scoped(|out| {
            out.asm.registers(out.program[id].picks().count());
            out.asm.call_into(Routine::Perform(id), args, result);
        })
    };
    out.skipping(|out, done| {
        for &id in others {
            out.skipping(|out, other| {
                out.asm.jump_if_const(action, Comparison::NotEqual, id.0.into(), other);
                perform(out, id);
                out.asm.jump(done);
            });
        }
        perform(out, last);
    });
    true
}

/// In a handler: offers an action to each side in turn, until one cancels the event.
pub fn interrupt(out: &mut Emitter<'_>, id: ActionId, event: EventId) {
    let (action, count) = (&out.program[id], out.program[event].parameters.len());
    if out.program.is_switched_off(action, &out.rules.options) {
        return;
    }
    out.skipping(|out, elsewhere| {
        let phase = out.asm.compute(Read::Phase);
        jump_unless_in_phase(out, action, phase, elsewhere);
        let (sides, nobody) = (out.asm.builtin(Builtin::Sides), out.asm.constant_into(NONE));
        out.for_each_in(sides, &mut |out, side, next| {
            let again = out.asm.here();
            out.scoped(|out| {
                let values = (0..count).map(|index| nth(0, index));
                let args = out.asm.row_of([side].into_iter().chain(values));
                let count = out.asm.count_from(args);
                out.asm.jump_on(Control::BeginInterrupt { action: id, args, count }, false, next);
                out.looking_as(side, |out| out.asm.run(Routine::Offer(id), [side, nobody]));
            });
            let cancels = decide(out, &[id], side, None, true, next, again);
            out.asm.jump_if(cancels, false, next);
            out.return_const(1);
        });
    });
}

pub fn jump_unless_in_phase(out: &mut Emitter<'_>, action: &Action, phase: Reg, elsewhere: Pc) {
    let Some((last, others)) = action.phases.split_last() else { return };
    out.skipping(|out, inside| {
        for other in others {
            out.asm.jump_if_const(phase, Comparison::Equal, other.0.into(), inside);
        }
        out.asm.jump_if_const(phase, Comparison::NotEqual, last.0.into(), elsewhere);
    });
}
