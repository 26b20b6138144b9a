//! From one routine of bytecode to a function for Cranelift.
//!
//! The simplest instructions are written in line, and must do just what `scn_machine` does for
//! them. Every other one is a call of the interpreter's own code.

mod appending;
mod arithmetic;
mod calls;
mod course;
mod fields;
mod lists;
mod surroundings;
mod tight_loops;
mod units;

use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder as _, JumpTableData, Signature};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::FunctionBuilder;
use scn_bytecode::instr::*;
use scn_ir::{Builtin, Math, NONE, RuleId};
use scn_machine::LOG_STEPS;
use scn_machine::state::{Context, Visibility, World};

use self::appending::{Addition, Filtered};
use self::calls::Signatures;
use self::course::{Course, Given, NOTHING};
pub use self::surroundings::Surroundings;
use crate::bridge::Bridge;
use crate::heat::Heat;
use crate::layout::{FUEL, MASK, Member, member, slot};
use crate::tables::{AXES_WIDTH, MapTable, Table};
use crate::writer::{Known, Writer};

/// Gives the packets at which the function can be entered, each with its index.
pub fn translate(
    mut builder: FunctionBuilder<'_>,
    target: TargetFrontendConfig,
    mut around: Surroundings<'_>,
    routine: Range<Pc>,
    heat: &Heat,
) -> Vec<(Pc, usize)> {
    let taking = |words: usize| Signature {
        params: vec![AbiParam::new(I64); words],
        returns: vec![AbiParam::new(I64)],
        call_conv: target.default_call_conv,
    };
    builder.func.signature = taking(5);
    let [routine_signature, helper] = [5, 3].map(|words| builder.import_signature(taking(words)));
    let signatures = Signatures { routine: routine_signature, helper };
    let first_block = builder.create_block();
    builder.append_block_params_for_function_params(first_block);
    builder.switch_to_block(first_block);
    let [bases @ .., index] = [0, 1, 2, 3, 4].map(|it| builder.block_params(first_block)[it]);

    let writer = Writer { builder, bases, known: Known::new(), held: Vec::new(), tight_loop: None };
    let packets = &around.rules.code.packets[..];
    let tight_loops = tight_loops::tight_loops(packets, routine.clone(), heat);
    let mut out = Course::new(writer, packets, heat.runs(), routine.clone(), tight_loops);
    let ways_in = ways_in(packets, routine.clone(), heat);
    let blocks: Vec<_> = ways_in.iter().map(|&pc| out.label(pc)).collect();
    let is_at_start = out.test(index, IntCC::Equal, 0_i64);
    out.branch(is_at_start, blocks[0], true);
    let index = out.builder.ins().ireduce(I32, index);
    let jumps: Vec<_> = blocks.iter().map(|&it| out.builder.func.dfg.block_call(it, &[])).collect();
    let table = out.builder.create_jump_table(JumpTableData::new(jumps[0], &jumps));
    out.builder.ins().br_table(index, table);

    for pc in routine {
        match out.begin(pc) {
            true if heat.is_compiled[pc as usize] => {
                packet(&mut out, &mut around, signatures, heat)
            }
            true => out.leave(i64::from(pc)),
            false => {}
        }
    }
    let mut builder = out.finish().builder;
    builder.seal_all_blocks();
    builder.finalize(target);
    let compiled = ways_in.into_iter().zip(0..).filter(|&(pc, _)| heat.is_compiled[pc as usize]);
    compiled.collect()
}

/// The start; the heads of loops; and where a thread goes on after a call, a wait, or some packets
/// that the interpreter has run.
fn ways_in(packets: &[Packet], routine: Range<Pc>, heat: &Heat) -> Vec<Pc> {
    let is_compiled = |pc: &Pc| heat.is_compiled[*pc as usize];
    let mut ways = vec![routine.start];
    for pc in routine {
        let packet = &packets[pc as usize];
        let (next, exit) = packet.successors(pc);
        let successors = next.into_iter().chain(exit.map(|exit| exit.to));
        if is_compiled(&pc) {
            ways.extend(packet.instr.may_wait().then_some(pc));
            ways.extend(successors.filter(|&to| to <= pc || packet.instr.may_call()));
        } else if heat.runs()[pc as usize] > 0 {
            ways.extend(successors.filter(is_compiled));
        }
    }
    ways.sort_unstable();
    ways.dedup();
    ways
}

fn packet(
    out: &mut Course<'_>,
    around: &mut Surroundings<'_>,
    signatures: Signatures,
    heat: &Heat,
) {
    let given = match out.packet().instr {
        Instr::Return { src, keeps_lists, .. } => return calls::give_back(out, src, keeps_lists),
        Instr::ReturnConst { value } => return calls::give_back(out, value, false),
        _ => calls::call(out, around, signatures).or_else(|| in_line(out, around)),
    };
    match (given, Filtered::after(out, &around.rules.code.packets, heat)) {
        (Some(given), Some(filtered)) => filtered.give(out, &around.vectors, given),
        (Some(given), None) => out.give(given),
        (None, _) => {}
    }
    if given.is_none() || out.begin_detour() {
        let value = calls::helper(out, signatures);
        out.give(value.into());
    }
}

/// None, with nothing written, for an instruction that is left to its helper.
fn in_line(out: &mut Course<'_>, around: &mut Surroundings<'_>) -> Option<Given> {
    let vectors = around.vectors;
    macro_rules! effect {
        ($statement:expr) => {{
            $statement;
            NOTHING
        }};
    }
    Some(match out.packet().instr {
        Instr::Const { value } => Given::Const(value),
        Instr::Copy { src } => out.get(src).into(),
        Instr::Add { a, b } => arithmetic::math(out, Math::Add, a, b)?,
        Instr::AddConst { a, value } => arithmetic::math(out, Math::Add, a, value)?,
        Instr::MultiplyConst { a, value } => arithmetic::math(out, Math::Multiply, a, value)?,
        Instr::Math { op, a, b } => arithmetic::math(out, op, a, b)?,
        Instr::MathConst { op, a, value } => arithmetic::math(out, op, a, value)?,
        Instr::Compare { a, b } => Given::Order(out.get(a), out.get(b)),

        Instr::Tick => effect!(lists::spend(out, 1)),
        Instr::Next { item, cursor } => lists::next(out, vectors.items, item, cursor),
        Instr::Count { counter, last } => lists::count(out, counter, last),
        Instr::ListTop => out.get(vectors.items.len).into(),
        Instr::Release { mark } => effect!(lists::truncate(out, vectors.items, mark)),
        Instr::BeginList => out.get(vectors.unfinished.len).into(),
        Instr::Rest { list } => lists::rest(out, list).into(),
        Instr::Constants { list } => {
            lists::constants(out, vectors.items, &around.rules.code.constants[list as usize])?
        }
        Instr::Read(Read::Length { list }) => lists::length(out, list).into(),
        instr if let Some(addition) = Addition::of(instr) => effect!(addition.make(out, &vectors)),

        Instr::LoadCell { cell } => out.load(vectors.cells.start, word(cell)).into(),
        Instr::StoreCell { src, cell } => effect!(out.store(vectors.cells.start, word(cell), src)),
        Instr::SetCell { cell, value } => {
            effect!(out.store(vectors.cells.start, word(cell), value))
        }
        Instr::LoadRow { owner, rows, offset } => {
            let (row, cell) = fields::row_cell(out, around, rows, owner, offset);
            out.load(row, cell).into()
        }
        Instr::StoreRow { src, owner, rows: Rows::Sides, offset } => {
            let (row, cell) = fields::row_cell(out, around, Rows::Sides, owner, offset);
            effect!(out.store(row, cell, src))
        }
        Instr::Recall { cell } => {
            out.stop_if_outside(i64::from(cell), vectors.memory.len);
            out.load(vectors.memory.start, word(cell.into())).into()
        }
        Instr::LoadUnit { unit, field, .. } => fields::read(out, around, field, unit)?,
        Instr::Read(Read::Field { field, owner }) => fields::read(out, around, field, owner)?,
        Instr::Read(Read::KindValue { kind, field })
            if !around.rules.layout.fields[field.index()].is_list =>
        {
            around.look_up(out, Table::KindValues(field), kind).into()
        }
        Instr::Change(Change::Field { src, field, owner }) => {
            effect!(fields::write(out, around, field, owner, src)?)
        }

        Instr::IsKind { family, value, kind } => units::is_kind(out, around, family, value, kind),
        Instr::IsRemoved { unit } => units::is_removed(out, around, unit),
        Instr::SideOf { unit } => units::side_of(out, around, unit),
        Instr::PlaceOf { unit } => units::place_of(out, around, unit),
        Instr::Occupant { at, side, kind } => units::occupant(out, around, at, side, kind),

        Instr::LoadGround { place, field } => {
            around.look_up(out, Table::OfMap(MapTable::Ground(field)), place).into()
        }
        Instr::Column { place } => {
            around.look_up(out, Table::OfMap(MapTable::Columns), place).into()
        }
        Instr::Row { place } => around.look_up(out, Table::OfMap(MapTable::Rows), place).into(),
        Instr::Distance { a, b } => distance(out, around, a, b)?,
        Instr::Toward { place, direction } => {
            let all = around.neighbours(out, place);
            out.load(all, word(u32::from(direction % 8))).into()
        }
        Instr::Neighbour { place, direction } => {
            let (all, is_no_way) =
                (around.neighbours(out, place), out.is_outside(direction, 8_i64));
            out.give_if(is_no_way, NONE);
            let one = out.element(all, direction, 8);
            out.load(one, word(0)).into()
        }
        Instr::Read(Read::Builtin { builtin: Builtin::IsHidden, args: [unit, ..] }) => {
            units::has_visibility(out, around, unit, Visibility::Hidden)
        }
        Instr::Read(Read::Builtin { builtin: Builtin::IsMasked, args: [unit, ..] }) => {
            units::has_visibility(out, around, unit, Visibility::Masked)
        }

        Instr::Fire { rule } => effect!(count_rule(out, rule)),
        Instr::EnterPhase { phase, .. } => {
            let outer = out.get(slot!(World.phase));
            out.set(slot!(World.phase), i64::from(phase.0));
            out.increase(FUEL, -LOG_STEPS);
            out.increase(slot!(Context.length), 1);
            outer.into()
        }
        Instr::LeavePhase { saved } => effect!(out.set(slot!(World.phase), saved)),
        Instr::Read(Read::Phase) => out.get(slot!(World.phase)).into(),
        Instr::Read(Read::Builtin { builtin: Builtin::Turn, .. }) => {
            out.get(slot!(World.turn)).into()
        }
        Instr::Read(Read::Knowers { secret }) => fields::knowers(out, around, secret).into(),
        Instr::Read(Read::Builtin { builtin: Builtin::KnowsSecret(secret), .. }) => {
            let knowers = fields::knowers(out, around, secret);
            Given::from(!out.share_no_bits(knowers, MASK))
        }
        Instr::Read(Read::LookBack { saved }) => {
            let numbering = out.shift_right(saved, 32_i64);
            out.set(MASK, saved);
            effect!(out.set(slot!(Context.viewpoint.numbering), numbering))
        }
        // Machine code runs only where nobody reads the log.
        Instr::Change(Change::Note { .. }) => NOTHING,
        Instr::Change(Change::Say { .. } | Change::NoteTrack { .. }) => {
            lists::spend(out, LOG_STEPS);
            let length = out.add(slot!(Context.length), 1_i64);
            let length = out.subtract(length, slot!(Context.manner.quiet));
            effect!(out.set(slot!(Context.length), length))
        }
        Instr::Change(Change::SaveManner) => {
            let quiet = out.shift_left(slot!(Context.manner.quiet), 32_i64);
            out.or(slot!(Context.manner.audience), quiet).into()
        }
        Instr::Change(Change::RestoreManner { saved }) => {
            let is_loud = out.share_no_bits(saved, -1_i64 << 32);
            let quiet = out.truth(!is_loud);
            out.set(slot!(Context.manner.quiet), quiet);
            effect!(out.set(slot!(Context.manner.audience), saved))
        }
        Instr::Change(Change::SetQuiet(quiet)) => {
            effect!(out.set(slot!(Context.manner.quiet), i64::from(quiet)))
        }
        Instr::Control(Control::BeginHandling) => {
            let was = out.get(slot!(Context.is_handling));
            out.set(slot!(Context.is_handling), 1_i64);
            was.into()
        }
        _ => return None,
    })
}

/// None where some map is of areas, whose distances are not worked out from axes.
fn distance(out: &mut Course<'_>, around: &mut Surroundings<'_>, a: Reg, b: Reg) -> Option<Given> {
    if around.rules.boards.iter().any(|board| board.grid.is_areas()) {
        return None;
    }
    let (start, cells) = around.by_cell(out, MapTable::Axes, AXES_WIDTH);
    let [a, b] = [a, b].map(|cell| {
        out.stop_if_outside(cell, cells);
        out.element(start, cell, 8 * AXES_WIDTH)
    });
    let [first, second, third] = [0, 1, 2].map(|axis| {
        let (a, b) = (out.load(a, word(axis)), out.load(b, word(axis)));
        let apart = out.subtract(a, b);
        out.builder.ins().iabs(apart)
    });
    let furthest = out.max(first, second);
    Some(out.max(furthest, third).into())
}

fn count_rule(out: &mut Course<'_>, rule: RuleId) {
    let is_uncounted = out.is_outside(i64::from(rule.0), slot!(Bridge.rule_count));
    out.give_if(is_uncounted, 0);
    let count = out.load(slot!(Bridge.fired), word(rule.0));
    let count = out.add(count, 1_i64);
    out.store(slot!(Bridge.fired), word(rule.0), count);
}

fn word(index: u32) -> Member {
    Member::word(index as usize)
}
