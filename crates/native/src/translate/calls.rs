//! Calls of other routines, and of the interpreter's code.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder as _, MemFlagsData, SigRef, Value};
use scn_bytecode::instr::{Code, Control, Instr, Pc, Reg};
use scn_machine::MAX_FRAMES;
use scn_machine::state::{Context, Frame};

use super::course::{Course, Given};
use super::lists;
use super::surroundings::Surroundings;
use crate::bridge::{Bridge, Entry, RETURNED, RETURNED_A_LIST, helper_for};
use crate::layout::{Base, VALUE, member, slot};
use crate::tables::{Table, address_of};
use crate::writer::Operand;

#[derive(Clone, Copy)]
pub struct Signatures {
    pub routine: SigRef,
    pub helper: SigRef,
}

/// Has the interpreter's code run this packet's instruction.
pub fn helper(out: &mut Course<'_>, signatures: Signatures) -> Value {
    let instr = &out.packet().instr;
    let [code, instr] = [helper_for(instr) as *const (), std::ptr::from_ref(instr).cast()]
        .map(|pointer| out.get(address_of(pointer)));
    let arguments = [out.bases[Base::Bridge as usize], out.bases[Base::Registers as usize], instr];
    let value = call_code(out, signatures.helper, code, &arguments);
    let must_stop = out.test(slot!(Bridge.must_stop), IntCC::NotEqual, 0_i64);
    out.stop_if(must_stop);
    out.forget();
    value
}

fn call_code(out: &mut Course<'_>, signature: SigRef, code: Value, arguments: &[Value]) -> Value {
    let call = out.builder.ins().call_indirect(signature, code, arguments);
    out.forget();
    out.builder.inst_results(call)[0]
}

/// Whoever has called pops the frame.
pub fn give_back(out: &mut Course<'_>, value: impl Operand, keeps_lists: bool) {
    out.set(VALUE, value);
    out.leave(if keeps_lists { RETURNED_A_LIST } else { RETURNED });
}

/// None, with nothing written, unless this packet is a call that machine code can make.
pub fn call(
    out: &mut Course<'_>,
    around: &mut Surroundings<'_>,
    signatures: Signatures,
) -> Option<Given> {
    // A call has no exit, so its value is given like any other.
    let (code, packet) = (&around.rules.code, Some(out.packet()).filter(|it| it.to == out.pc + 1)?);
    let (callee, args, keeps_lists) = match packet.instr {
        Instr::Call { to, args, .. } => {
            let keeps_lists = keeps_lists(code, to)?;
            (out.get(i64::from(to)), args, keeps_lists)
        }
        Instr::Control(Control::Raise { to, args, .. }) => {
            let keeps_lists = keeps_lists(code, to)?;
            let queues = out.test(slot!(Context.is_handling), IntCC::NotEqual, 0_i64);
            out.detour_if(queues);
            (out.get(i64::from(to)), args, keeps_lists)
        }
        Instr::Perform { action, args } => {
            (around.look_up(out, Table::Actions, action), args, false)
        }
        _ => return None,
    };
    Some(call_routine(out, around, signatures, callee, args, keeps_lists).into())
}

/// Whether a routine leaves its lists to its caller, if it is optimised and all its returns agree.
fn keeps_lists(code: &Code, start: Pc) -> Option<bool> {
    let mut answers =
        code.optimised_at(start)?.filter_map(|pc| match code.packets[pc as usize].instr {
            Instr::Return { keeps_lists, .. } => Some(keeps_lists),
            Instr::ReturnConst { .. } => Some(false),
            _ => None,
        });
    let first = answers.next().unwrap_or(false);
    answers.all(|other| other == first).then_some(first)
}

/// Pushes a frame as the interpreter would, since the callee may stop and leave the rest to that.
fn call_routine(
    out: &mut Course<'_>,
    around: &Surroundings<'_>,
    signatures: Signatures,
    callee: Value,
    args: Reg,
    keeps_lists: bool,
) -> Value {
    let (frames, items) = (around.vectors.frames, around.vectors.items);
    let place = out.element(address_of(around.entries.as_ptr()), callee, 8);
    let entry = out.builder.ins().atomic_load(I64, MemFlagsData::trusted(), place);
    let is_interpreted = out.test(entry, IntCC::Equal, 0_i64);
    out.stop_if(is_interpreted);
    let [bridge, own_registers, world, context] = out.bases;
    let registers = out.add(own_registers, 8 * i64::from(args));
    let has_no_room = out.test(registers, IntCC::UnsignedGreaterThan, slot!(Bridge.last_frame));
    out.stop_if(has_no_room);
    let depth = out.get(frames.len);
    out.stop_if_outside(depth, frames.capacity);
    out.stop_if_outside(depth, MAX_FRAMES as i64);
    lists::spend(out, 1);

    let (frame, base) = (out.item(frames, depth), out.get(slot!(Context.base)));
    let (back, result, list_mark) = (out.pc + 1, out.packet().dst, out.get(items.len));
    out.store(frame, member!(Frame, pc), i64::from(back));
    out.store(frame, member!(Frame, base), base);
    out.store(frame, member!(Frame, result), i64::from(result));
    out.store(frame, member!(Frame, list_mark), list_mark);
    out.increase(frames.len, 1);
    out.increase(slot!(Context.base), args.into());
    let (code, at_start) = (out.load(entry, member!(Entry, routine)), out.get(0_i64));
    let status =
        call_code(out, signatures.routine, code, &[bridge, registers, world, context, at_start]);
    // Whatever drops frames stops the code, so a callee that returns has left its frame on top.
    let has_stopped = out.test(status, IntCC::SignedGreaterThanOrEqual, 0_i64);
    out.when(has_stopped, true, |out| out.leave(status));
    // Reading the frame back is cheaper than keeping its values across the call.
    let depth = out.subtract(frames.len, 1_i64);
    out.set(frames.len, depth);
    out.increase(slot!(Context.base), -i64::from(args));
    if !keeps_lists {
        let frame = out.item(frames, depth);
        let list_mark = out.load(frame, member!(Frame, list_mark));
        lists::truncate(out, items, list_mark);
    }
    out.get(VALUE)
}
