//! The instructions that the main loop runs in line.

use scn_bytecode::fault::{Fault, nothing_there, overflow};
use scn_bytecode::instr::*;
use scn_ir::{Math, NONE, Site};

use super::answers::{Call, steps_spent};
use super::changes::{self, course, units};
use super::control::{self, Flow, Transfer};
use super::deciding::{self, Items};
use super::env::Env;
use super::log::Log;
use super::queries::{self, selections};
use super::{chance, trace};
use crate::random::Luck;
use crate::state::{Life, Lists, Registers};

#[inline(always)]
pub fn run_instr(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    instr: &Instr,
    r: &mut Registers<'_>,
) -> Result<Flow, Fault> {
    let rules = env.rules;
    macro_rules! effect {
        ($statement:expr) => {{
            $statement;
            0
        }};
    }
    Ok(Flow::Give(match *instr {
        Instr::Const { value } => value,
        Instr::Copy { src } => r[src],
        Instr::Add { a, b } => r[a].checked_add(r[b]).ok_or_else(overflow)?,
        Instr::AddConst { a, value } => r[a].checked_add(value).ok_or_else(overflow)?,
        Instr::MultiplyConst { a, value } => r[a].checked_mul(value).ok_or_else(overflow)?,
        Instr::Math { op, a, b } => math(op, r[a], r[b])?,
        Instr::MathConst { op, a, value } => math(op, r[a], value)?,
        Instr::Compare { a, b } => r[a].cmp(&r[b]) as i64,
        Instr::IsKind { family, value, kind } => {
            rules.is_a(env.observer().kind_of(family, r[value]), kind).into()
        }
        Instr::IsRemoved { unit } => {
            env.observer().seen_unit(r[unit]).is_some_and(|unit| unit.life == Life::Removed).into()
        }

        Instr::Call { to, args, .. } => return Ok(Flow::call(to, args)),
        Instr::Perform { action, args } => {
            let action = rules.code.entries.actions.get(r[action] as usize);
            return Ok(Flow::call(action.ok_or_else(|| nothing_there("an action"))?.perform, args));
        }
        Instr::Return { src, keeps_lists, .. } => {
            return Ok(Flow::Leave(Transfer::Return { value: r[src], keeps_lists }));
        }
        Instr::ReturnConst { value } => {
            return Ok(Flow::Leave(Transfer::Return { value, keeps_lists: false }));
        }

        Instr::Recollect { function, args, count, answer } => {
            let call = Call::new(function, r.row(args, count), env.context.viewpoint);
            match env.caches.answers.recollect(call, env.context)? {
                Some(value) => {
                    r[answer] = value;
                    NONE
                }
                None => steps_spent(env.context).max(0),
            }
        }
        Instr::Remember { function, args, count, answer, began } => {
            let call = Call::new(function, r.row(args, count), env.context.viewpoint);
            let is_list = rules.program[function].result.is_list();
            let list = is_list.then(|| env.context.lists.get(r[answer]));
            let steps = steps_spent(env.context) - r[began];
            effect!(env.caches.answers.remember(call, r[answer], list, steps))
        }
        Instr::ForgetAnswers => effect!(env.caches.answers.forget()),

        Instr::Tick => effect!(env.spend(1)?),
        Instr::Next { item, cursor } => {
            env.spend(1)?;
            match env.context.lists.first(r[cursor]) {
                Some(first) => {
                    (r[item], r[cursor]) = (first, Lists::rest(r[cursor]));
                    1
                }
                None => 0,
            }
        }
        Instr::Count { counter, last } => {
            env.spend(1)?;
            let goes_on = i64::from(r[counter] < r[last]);
            r[counter] += goes_on;
            goes_on
        }

        Instr::LoadCell { cell } => env.world.store.cells[cell as usize],
        Instr::StoreCell { src, cell } => effect!(env.world.store.cells[cell as usize] = r[src]),
        Instr::SetCell { cell, value } => effect!(env.world.store.cells[cell as usize] = value),
        Instr::LoadRow { owner, rows, offset } => *row_cell(env, rows, r[owner], offset)?,
        Instr::StoreRow { src, owner, rows, offset } => {
            env.caches.table.edition += u64::from(rows == Rows::Places);
            effect!(*row_cell(env, rows, r[owner], offset)? = r[src])
        }
        Instr::LoadUnit { unit, offset, field } => {
            env.observer().unit_field(r[unit], offset, field)?
        }
        Instr::LoadGround { place, field } => {
            env.board()?.value(r[place], field).ok_or_else(|| nothing_there("a place"))?
        }
        Instr::Recall { cell } => {
            let value = env.context.memory.cells.get(usize::from(cell));
            *value.ok_or_else(|| nothing_there("a doctrine"))?
        }
        Instr::SideOf { unit } => env.observer().side_of(r[unit])?,
        Instr::PlaceOf { unit } => env.observer().place_of(r[unit]),
        Instr::Gap { a, b, sites: (Site::Unit, Site::Unit), gauge } => {
            env.observer().gap_between_units(r[a], r[b], gauge)
        }
        Instr::Gap { a, b, sites, gauge } => {
            env.observer().gap((sites.0, r[a]), (sites.1, r[b]), gauge)
        }
        Instr::Distance { a, b } => env.observer().distance(r[a], r[b])?,
        Instr::Neighbour { place, direction } => {
            env.board()?.neighbour(r[place], r[direction] as usize)
        }
        Instr::Toward { place, direction } => {
            rules.boards[0].neighbour(r[place], usize::from(direction % 8))
        }
        Instr::Column { place } => i64::from(env.observer().position(r[place])?.0) + 1,
        Instr::Row { place } => i64::from(env.observer().position(r[place])?.1) + 1,
        Instr::Occupant { at, side, kind } => {
            env.world.occupant(rules, env.context.viewpoint, kind, r.get(side), r[at])
        }
        Instr::Units { kind, side, at } => {
            selections::list_units(env, kind, r.get(side), r.get(at))?
        }
        Instr::Roster { side, kind } => selections::list_roster(env, kind, r.get(side))?,
        Instr::CountUnits { side, kind } => selections::count_units(env, kind, r.get(side)),

        Instr::ListTop => env.context.lists.items.len() as i64,
        Instr::Release { mark } => effect!(env.context.lists.items.truncate(r[mark] as usize)),
        Instr::BeginList => env.context.lists.unfinished.len() as i64,
        Instr::Push { src } => effect!(env.context.lists.unfinished.push(r[src])),
        Instr::EndList { mark } => env.context.lists.finish(r[mark] as usize)?,
        Instr::Constants { list } => {
            env.context.lists.add(rules.code.constants[list as usize].iter().copied())?
        }
        Instr::Rest { list } => Lists::rest(r[list]),

        Instr::BeginOptions => effect!(env.context.options.clear()),
        Instr::Offer { action, args, count, has_lists } => {
            effect!(deciding::offer(env, action, r.row(args, count), has_lists)?)
        }
        Instr::OfferBare { action } => effect!(deciding::offer_pair(env, action, [0, 0], 0)?),
        Instr::OfferPair { a, b, count, action } => {
            effect!(deciding::offer_pair(env, action, [r[a], r[b]], count)?)
        }
        Instr::OfferEach { list, action } => {
            effect!(deciding::offer_each(env, action, Items::List(r[list]))?)
        }
        Instr::OfferConstants { list, action } => {
            effect!(deciding::offer_each(env, action, Items::Constants(list))?)
        }
        Instr::Decide { side, subject, picks, may_pass } => {
            let about = [r[side], r.get(subject).unwrap_or(NONE)];
            return deciding::decide(env, log, luck, r, about, picks, may_pass)
                .map(Flow::of_answer);
        }
        Instr::Throw { count, threshold, pool, purpose, .. } => {
            let (count, threshold) = (r[count], r.get(threshold).unwrap_or(0));
            let total = chance::throw(env, log, luck, count, threshold, pool, purpose);
            return total.map(Flow::of_answer);
        }
        Instr::ThrowOne { pool, purpose } => {
            return chance::throw_one(env, log, luck, pool, purpose).map(Flow::of_answer);
        }

        Instr::Fire { rule } => effect!(log.count(rule)),
        Instr::Create { kind, side, at } => units::create(env, log, r[kind], r[side], r[at])?,
        Instr::BeginTurn => {
            if luck.ends_with_turn {
                *luck = Luck::default();
            }
            effect!(course::begin_turn(env, log)?)
        }
        Instr::EnterPhase { phase, args, count } => {
            course::enter_phase(env, log, phase, r, args, count)
        }
        Instr::LeavePhase { saved } => effect!(env.world.phase = r[saved]),
        Instr::CanEnd => (!env.world.in_setup && env.world.ending.is_none()).into(),

        Instr::Read(ref read) => apart(|| queries::run_read(env, read, r))?,
        Instr::Change(ref change) => apart(|| changes::run_change(env, log, change, r))?,
        Instr::Control(ref control) => {
            return apart(|| control::run_control(env, log, luck, control, r));
        }
    }))
}

/// Keeps some code out of the main loop, which is quicker for being small.
#[inline(never)]
fn apart<T>(run: impl FnOnce() -> T) -> T {
    run()
}

#[inline(always)]
fn row_cell<'e>(
    env: &'e mut Env<'_>,
    rows: Rows,
    owner: i64,
    offset: u16,
) -> Result<&'e mut i64, Fault> {
    let layout = &env.rules.layout;
    let (rows, what) =
        if rows == Rows::Sides { (layout.sides, "a side") } else { (layout.places, "a place") };
    if owner as usize >= rows.count {
        return Err(nothing_there(what));
    }
    Ok(&mut env.world.store.cells[rows.row(owner as usize) + usize::from(offset)])
}

#[inline(always)]
fn math(op: Math, a: i64, b: i64) -> Result<i64, Fault> {
    op.apply(a, b).ok_or_else(|| trace::arithmetic(op, b))
}
