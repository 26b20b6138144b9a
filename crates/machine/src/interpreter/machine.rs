//! The main loop.

use scn_bytecode::fault::{Fault, nothing_there, overflow};
use scn_bytecode::instr::*;
use scn_bytecode::{Board, Rules};
use scn_ir::{Math, NONE, Site};

use super::caches::Caches;
use super::changes::{self, course, units};
use super::control::{self, Flow};
use super::deciding::{self, Items};
use super::env::Env;
use super::log::Log;
use super::queries::{self, selections};
use super::{chance, trace};
use crate::events::Inspector;
use crate::random::Luck;
use crate::state::{Context, Frame, Life, Lists, Pending, Registers, Thread, World};

const MAX_FRAMES: usize = 400;

pub struct Machine<'a> {
    pub env: Env<'a>,
    pub log: Log<'a>,
    pub luck: Luck<'a>,
    pub inspector: Option<&'a mut (dyn Inspector + 'static)>,
}

impl<'a> Machine<'a> {
    /// One that nobody hears, that counts no rules, and that stops for every die.
    #[inline]
    pub fn new(
        rules: &'a Rules,
        world: &'a mut World,
        context: &'a mut Context,
        caches: &'a mut Caches,
    ) -> Self {
        let env = Env { rules, world, context, caches, run_condition };
        Self { env, log: Log::default(), luck: Luck::default(), inspector: None }
    }

    /// Runs until the thread must wait, which `context.pending` then says, or until its routine
    /// returns, which gives the result.
    #[inline(never)]
    pub fn run(&mut self, stack: &mut Vec<i64>) -> Result<Option<i64>, Fault> {
        match self.inspector {
            None => self.execute::<false>(stack),
            Some(_) => self.execute::<true>(stack),
        }
    }

    /// Like [`Machine::run`]. Only with `IS_INSPECTED` is each instruction shown to the inspector.
    #[inline(never)]
    fn execute<const IS_INSPECTED: bool>(
        &mut self,
        stack: &mut Vec<i64>,
    ) -> Result<Option<i64>, Fault> {
        let rules = self.env.rules;
        let packets = rules.code.packets.as_slice();
        // There are a power of two of them, so a mask spares each step its bounds check.
        let Some(mask) = packets.len().checked_sub(1) else { return Ok(None) };
        let only_map = rules.boards.first().map(Board::neighbours).unwrap_or_default();
        let toward = |place: i64, direction: u8| only_map.of(place, usize::from(direction % 8));
        let mut pc = self.env.context.pc as usize;
        let mut r = Registers::at(stack, self.env.context.base)?;

        macro_rules! or_fail {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => return Err(trace::locate(rules, self.env.context, fault, pc)),
                }
            };
        }
        macro_rules! effect {
            ($statement:expr) => {{
                $statement;
                0
            }};
        }

        loop {
            let packet = &packets[pc & mask];
            pc += 1;
            if IS_INSPECTED && let Some(inspector) = &mut self.inspector {
                inspector.inspect(&packet.instr, &r, self.env.observer());
            }
            macro_rules! call {
                ($to:expr, $args:expr, $back:expr) => {{
                    let to = $to;
                    or_fail!(self.push_frame($back, $args, packet.dst));
                    (pc, r) = (to as usize, or_fail!(Registers::at(stack, self.env.context.base)));
                    continue;
                }};
            }
            macro_rules! give_back {
                ($value:expr, $keeps_lists:expr) => {{
                    let (value, context) = ($value, &mut *self.env.context);
                    let Some(frame) = context.frames.pop() else {
                        context.pending = Pending::Nothing;
                        return Ok(Some(value));
                    };
                    if !$keeps_lists {
                        context.lists.items.truncate(frame.list_mark as usize);
                    }
                    context.base = frame.base;
                    (pc, r) = (frame.pc as usize, or_fail!(Registers::at(stack, frame.base)));
                    r[frame.result] = value;
                    continue;
                }};
            }
            macro_rules! or_wait {
                ($answer:expr) => {
                    match or_fail!($answer) {
                        Some(value) => value,
                        None => break,
                    }
                };
            }
            let value = match packet.instr {
                Instr::Const { value } => value,
                Instr::Copy { src } => r[src],
                Instr::Add { a, b } => or_fail!(add(r[a], r[b])),
                Instr::AddConst { a, value } => or_fail!(add(r[a], value)),
                Instr::MultiplyConst { a, value } => {
                    or_fail!(r[a].checked_mul(value).ok_or_else(overflow))
                }
                Instr::Math { op, a, b } => or_fail!(math(op, r[a], r[b])),
                Instr::Compare { a, b } => r[a].cmp(&r[b]) as i64,
                Instr::IsKind { family, value, kind } => {
                    rules.is_a(self.env.observer().kind_of(family, r[value]), kind).into()
                }
                Instr::IsRemoved { unit } => self
                    .env
                    .observer()
                    .seen_unit(r[unit])
                    .is_some_and(|unit| unit.life == Life::Removed)
                    .into(),

                Instr::Call { to, args, .. } => call!(to, args, packet.to),
                Instr::Perform { action, args } => {
                    let action = rules.code.entries.actions.get(r[action] as usize);
                    call!(
                        or_fail!(action.ok_or_else(|| nothing_there("an action"))).perform,
                        args,
                        packet.to
                    )
                }
                Instr::Return { src, keeps_lists, .. } => give_back!(r[src], keeps_lists),

                Instr::Tick => effect!(or_fail!(self.env.spend(1))),
                Instr::Next { item, cursor } => {
                    or_fail!(self.env.spend(1));
                    match self.env.context.lists.first(r[cursor]) {
                        Some(first) => {
                            (r[item], r[cursor]) = (first, Lists::rest(r[cursor]));
                            1
                        }
                        None => 0,
                    }
                }
                Instr::Count { counter, last } => {
                    or_fail!(self.env.spend(1));
                    let goes_on = i64::from(r[counter] < r[last]);
                    r[counter] += goes_on;
                    goes_on
                }

                Instr::LoadCell { cell } => self.env.world.store.cells[cell as usize],
                Instr::StoreCell { src, cell } => {
                    effect!(self.env.world.store.cells[cell as usize] = r[src])
                }
                Instr::LoadRow { owner, rows, offset } => {
                    *or_fail!(self.row_cell(rows, r[owner], offset))
                }
                Instr::StoreRow { src, owner, rows, offset } => {
                    self.env.caches.table.edition += u64::from(rows == Rows::Places);
                    effect!(*or_fail!(self.row_cell(rows, r[owner], offset)) = r[src])
                }
                Instr::LoadUnit { unit, offset, field } => {
                    or_fail!(self.env.observer().unit_field(r[unit], offset, field))
                }
                Instr::LoadGround { place, field } => {
                    let value = or_fail!(self.env.board()).value(r[place], field);
                    or_fail!(value.ok_or_else(|| nothing_there("a place")))
                }
                Instr::SideOf { unit } => or_fail!(self.env.observer().side_of(r[unit])),
                Instr::PlaceOf { unit } => self.env.observer().place_of(r[unit]),
                Instr::Gap { a, b, sites: (Site::Unit, Site::Unit), gauge } => {
                    self.env.observer().gap_between_units(r[a], r[b], gauge)
                }
                Instr::Gap { a, b, sites, gauge } => {
                    self.env.observer().gap((sites.0, r[a]), (sites.1, r[b]), gauge)
                }
                Instr::Distance { a, b } => or_fail!(self.env.observer().distance(r[a], r[b])),
                Instr::Neighbour { place, direction } => {
                    or_fail!(self.env.board()).neighbours().of(r[place], r[direction] as usize)
                }
                Instr::Column { place } => {
                    i64::from(or_fail!(self.env.observer().position(r[place])).0) + 1
                }
                Instr::Row { place } => {
                    i64::from(or_fail!(self.env.observer().position(r[place])).1) + 1
                }
                Instr::Units { kind, side, at } => {
                    or_fail!(selections::list_units(&mut self.env, kind, r.get(side), r.get(at)))
                }

                Instr::ListTop => self.env.context.lists.items.len() as i64,
                Instr::Release { mark } => {
                    effect!(self.env.context.lists.items.truncate(r[mark] as usize))
                }
                Instr::BeginList => self.env.context.lists.unfinished.len() as i64,
                Instr::Push { src } => effect!(self.env.context.lists.unfinished.push(r[src])),
                Instr::EndList { mark } => {
                    or_fail!(self.env.context.lists.finish(r[mark] as usize))
                }

                Instr::BeginOptions => effect!(self.env.context.options.clear()),
                Instr::Offer { action, args, count, has_lists } => {
                    effect!(or_fail!(deciding::offer(
                        &mut self.env,
                        action,
                        r.row(args, count),
                        has_lists
                    )))
                }
                Instr::Decide { side, subject, picks, may_pass } => {
                    let (side, subject) = (r[side], r.get(subject).unwrap_or(NONE));
                    or_wait!(deciding::decide(
                        &mut self.env,
                        &mut self.log,
                        &mut self.luck,
                        &mut r,
                        [side, subject],
                        picks,
                        may_pass
                    ))
                }
                Instr::Throw { count, threshold, pool, purpose, .. } => {
                    or_wait!(chance::throw(
                        &mut self.env,
                        &mut self.log,
                        &mut self.luck,
                        r[count],
                        r.get(threshold).unwrap_or(0),
                        pool,
                        purpose
                    ))
                }

                Instr::Fire { rule } => effect!(self.log.count(rule)),
                Instr::Create { kind, side, at } => {
                    or_fail!(units::create(&mut self.env, &mut self.log, r[kind], r[side], r[at]))
                }
                Instr::BeginTurn => {
                    effect!(or_fail!(course::begin_turn(&mut self.env, &mut self.log)))
                }
                Instr::EnterPhase { phase, args, count } => {
                    course::enter_phase(&mut self.env, &mut self.log, phase, &r, args, count)
                }
                Instr::LeavePhase { saved } => effect!(self.env.world.phase = r[saved]),
                Instr::CanEnd => {
                    (!self.env.world.in_setup && self.env.world.ending.is_none()).into()
                }
                Instr::Constants { list } => {
                    let items = rules.code.constants[list as usize].iter().copied();
                    or_fail!(self.env.context.lists.add(items))
                }

                Instr::MathConst { op, a, value } => or_fail!(math(op, r[a], value)),
                Instr::ReturnConst { value } => give_back!(value, false),
                Instr::Rest { list } => Lists::rest(r[list]),
                Instr::SetCell { cell, value } => {
                    effect!(self.env.world.store.cells[cell as usize] = value)
                }
                Instr::AddToCell { cell, value } => {
                    let cell = &mut self.env.world.store.cells[cell as usize];
                    effect!(or_fail!(add(*cell, value).map(|sum| *cell = sum)))
                }
                Instr::CellPlus { a, cell } => {
                    or_fail!(add(self.env.world.store.cells[cell as usize], r[a]))
                }
                Instr::CellPlusConst { cell, value } => {
                    or_fail!(add(self.env.world.store.cells[cell as usize], value))
                }
                Instr::Recall { cell } => {
                    let value = self.env.context.memory.cells.get(usize::from(cell));
                    *or_fail!(value.ok_or_else(|| nothing_there("a doctrine")))
                }
                Instr::Toward { place, direction } => toward(r[place], direction),
                Instr::Beside { unit, direction } => {
                    toward(self.env.observer().place_of(r[unit]), direction)
                }
                Instr::DistanceFrom { unit, place } => {
                    or_fail!(
                        self.env
                            .observer()
                            .distance(self.env.observer().place_of(r[unit]), r[place])
                    )
                }
                Instr::Occupant { at } => {
                    self.env.world.occupant(rules, self.env.context.viewpoint, None, r[at])
                }
                Instr::OccupantOf { at, side } => {
                    self.env.world.occupant(rules, self.env.context.viewpoint, Some(r[side]), r[at])
                }
                Instr::OccupantToward { place, direction, next, side } => {
                    r[next] = toward(r[place], direction);
                    match r[next] {
                        NONE => NONE,
                        at => self.env.world.occupant(
                            rules,
                            self.env.context.viewpoint,
                            r.get(side),
                            at,
                        ),
                    }
                }
                Instr::Roster { side, kind } => {
                    or_fail!(selections::list_roster(&mut self.env, kind, r.get(side)))
                }
                Instr::CountUnits { side, kind } => {
                    selections::count_units(&mut self.env, kind, r.get(side))
                }
                Instr::OfferBare { action } => {
                    effect!(or_fail!(deciding::offer_pair(&mut self.env, action, [0, 0], 0)))
                }
                Instr::OfferPair { a, b, count, action } => {
                    effect!(or_fail!(deciding::offer_pair(
                        &mut self.env,
                        action,
                        [r[a], r[b]],
                        count
                    )))
                }
                Instr::OfferEach { list, occupied, action } => {
                    effect!(or_fail!(deciding::offer_each(
                        &mut self.env,
                        action,
                        Items::List(r[list]),
                        occupied
                    )))
                }
                Instr::OfferConstants { list, occupied, action } => {
                    effect!(or_fail!(deciding::offer_each(
                        &mut self.env,
                        action,
                        Items::Constants(list),
                        occupied
                    )))
                }
                Instr::ThrowOne { pool, purpose } => or_wait!(chance::throw_one(
                    &mut self.env,
                    &mut self.log,
                    &mut self.luck,
                    pool,
                    purpose
                )),

                Instr::Read(ref read) => or_fail!(queries::run_read(&mut self.env, read, &r)),
                Instr::Change(ref change) => {
                    or_fail!(changes::run_change(&mut self.env, &mut self.log, change, &r))
                }
                Instr::Control(ref control) => match or_fail!(control::run_control(
                    &mut self.env,
                    &mut self.log,
                    &mut self.luck,
                    control,
                    &mut r
                )) {
                    Flow::Give(value) => value,
                    Flow::Call { to, args } => call!(to, args, pc as Pc),
                    Flow::Unwound => {
                        pc = self.env.context.pc as usize;
                        r = or_fail!(Registers::at(stack, self.env.context.base));
                        continue;
                    }
                    Flow::Wait => break,
                    Flow::Finish(value) => return Ok(Some(value)),
                },
            };
            r[packet.dst] = value;
            if packet.band.holds(value) {
                // As a conditional move, this would make every step wait for the last one's value.
                std::hint::cold_path();
                pc = packet.to as usize;
            }
        }
        // The instruction runs again when there is an answer.
        self.env.context.pc = pc as Pc - 1;
        Ok(None)
    }

    #[inline(always)]
    fn push_frame(&mut self, pc: Pc, args: Reg, result: Reg) -> Result<(), Fault> {
        self.env.spend(1)?;
        if self.env.context.frames.len() == MAX_FRAMES {
            return Err(trace::too_deep(self.env.rules, self.env.context, MAX_FRAMES));
        }
        let context = &mut *self.env.context;
        let (base, list_mark) = (context.base, context.lists.items.len() as u32);
        context.frames.push(Frame { pc, base, result, list_mark });
        context.base += u32::from(args);
        Ok(())
    }

    #[inline(always)]
    fn row_cell(&mut self, rows: Rows, owner: i64, offset: u16) -> Result<&mut i64, Fault> {
        let layout = &self.env.rules.layout;
        let (rows, what) =
            if rows == Rows::Sides { (layout.sides, "a side") } else { (layout.places, "a place") };
        if owner as usize >= rows.count {
            return Err(nothing_there(what));
        }
        Ok(&mut self.env.world.store.cells[rows.row(owner as usize) + usize::from(offset)])
    }
}

/// A condition writes nothing in the log, and an inspector has judged the question as a whole.
fn run_condition(
    rules: &Rules,
    world: &mut World,
    caches: &mut Caches,
    thread: &mut Thread,
) -> Result<Option<i64>, Fault> {
    Machine::new(rules, world, &mut thread.context, caches).execute::<false>(&mut thread.stack)
}

#[inline(always)]
fn add(a: i64, b: i64) -> Result<i64, Fault> {
    a.checked_add(b).ok_or_else(overflow)
}

#[inline(always)]
fn math(op: Math, a: i64, b: i64) -> Result<i64, Fault> {
    op.apply(a, b).ok_or_else(|| trace::arithmetic(op, b))
}
