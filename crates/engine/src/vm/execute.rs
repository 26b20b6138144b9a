//! The main loop.

use scn_ir::{Math, NONE, Site};

use super::deciding::Items;
use super::{Flow, Machine, Registers, trace};
use crate::bytecode::*;
use crate::fault::{Fault, nothing_there, overflow};
use crate::rules::Board;
use crate::state::*;

impl Machine<'_> {
    /// Like [`Machine::run`]. Only with `IS_WATCHED` is each instruction shown to the watch.
    #[inline(never)]
    pub(super) fn execute<const IS_WATCHED: bool>(
        &mut self,
        stack: &mut Vec<i64>,
    ) -> Result<Option<i64>, Fault> {
        let rules = self.rules;
        let packets = rules.code.packets.as_slice();
        // There are a power of two of them, so a mask spares each step its bounds check.
        let Some(mask) = packets.len().checked_sub(1) else { return Ok(None) };
        let only_map = rules.boards.first().map(Board::neighbours).unwrap_or_default();
        let toward = |place: i64, direction: u8| only_map.of(place, usize::from(direction % 8));
        let mut pc = self.context.pc as usize;
        let mut r = Registers::at(stack, self.context.base)?;

        macro_rules! or_fail {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => return Err(self.locate(fault, pc)),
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
            if IS_WATCHED {
                self.inspect(&packet.instr, &r);
            }
            macro_rules! call {
                ($to:expr, $args:expr, $back:expr) => {{
                    let to = $to;
                    or_fail!(self.push_frame($back, $args, packet.dst));
                    (pc, r) = (to as usize, or_fail!(Registers::at(stack, self.context.base)));
                    continue;
                }};
            }
            macro_rules! give_back {
                ($value:expr, $keeps_lists:expr) => {{
                    let (value, context) = ($value, &mut *self.context);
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
                    rules.is_a(self.kind_of(family, r[value]), kind).into()
                }
                Instr::IsRemoved { unit } => {
                    self.seen_unit(r[unit]).is_some_and(|unit| unit.life == Life::Removed).into()
                }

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

                Instr::Tick => effect!(or_fail!(self.spend(1))),
                Instr::Next { item, cursor } => {
                    or_fail!(self.spend(1));
                    match self.context.lists.first(r[cursor]) {
                        Some(first) => {
                            (r[item], r[cursor]) = (first, Lists::rest(r[cursor]));
                            1
                        }
                        None => 0,
                    }
                }
                Instr::Count { counter, last } => {
                    or_fail!(self.spend(1));
                    let goes_on = i64::from(r[counter] < r[last]);
                    r[counter] += goes_on;
                    goes_on
                }

                Instr::LoadCell { cell } => self.world.store.cells[cell as usize],
                Instr::StoreCell { src, cell } => {
                    effect!(self.world.store.cells[cell as usize] = r[src])
                }
                Instr::LoadRow { owner, rows, offset } => {
                    *or_fail!(self.row_cell(rows, r[owner], offset))
                }
                Instr::StoreRow { src, owner, rows, offset } => {
                    self.caches.table.edition += u64::from(rows == Rows::Places);
                    effect!(*or_fail!(self.row_cell(rows, r[owner], offset)) = r[src])
                }
                Instr::LoadUnit { unit, offset, field } => {
                    or_fail!(self.unit_field(r[unit], offset, field))
                }
                Instr::LoadGround { place, field } => {
                    let value = or_fail!(self.board()).value(r[place], field);
                    or_fail!(value.ok_or_else(|| nothing_there("a place")))
                }
                Instr::SideOf { unit } => {
                    let unit = or_fail!(self.world.unit(r[unit]));
                    if self.context.eyes.sees(unit) { unit.side.into() } else { NONE }
                }
                Instr::PlaceOf { unit } => self.place_of(r[unit]),
                Instr::Gap { a, b, sites: (Site::Unit, Site::Unit) } => {
                    self.gap_between_units(r[a], r[b])
                }
                Instr::Gap { a, b, sites } => self.gap((sites.0, r[a]), (sites.1, r[b])),
                Instr::Distance { a, b } => or_fail!(self.distance(r[a], r[b])),
                Instr::Neighbour { place, direction } => {
                    or_fail!(self.board()).neighbours().of(r[place], r[direction] as usize)
                }
                Instr::Column { place } => i64::from(or_fail!(self.position(r[place])).0) + 1,
                Instr::Row { place } => i64::from(or_fail!(self.position(r[place])).1) + 1,
                Instr::Units { kind, side, at } => {
                    or_fail!(self.units(kind, r.get(side), r.get(at)))
                }

                Instr::Mark => self.context.lists.items.len() as i64,
                Instr::Release { mark } => {
                    effect!(self.context.lists.items.truncate(r[mark] as usize))
                }
                Instr::BeginList => self.context.lists.unfinished.len() as i64,
                Instr::Push { src } => effect!(self.context.lists.unfinished.push(r[src])),
                Instr::EndList { mark } => or_fail!(self.context.lists.finish(r[mark] as usize)),

                Instr::BeginOptions => effect!(self.context.options.clear()),
                Instr::Offer { action, args, count, has_lists } => {
                    effect!(or_fail!(self.offer(action, r.row(args, count), has_lists)))
                }
                Instr::Decide { side, subject, picks, may_pass, .. } => {
                    let (side, subject) = (r[side], r.get(subject).unwrap_or(NONE));
                    or_wait!(self.decide(&mut r, side, subject, picks, may_pass))
                }
                Instr::Throw { count, threshold, pool, purpose, .. } => {
                    or_wait!(self.throw(r[count], r.get(threshold).unwrap_or(0), pool, purpose))
                }

                Instr::Fire { rule } => effect!(self.count(rule)),
                Instr::Create { kind, side, at } => or_fail!(self.create(r[kind], r[side], r[at])),
                Instr::BeginTurn => effect!(or_fail!(self.begin_turn())),
                Instr::EnterPhase { phase, args, count } => {
                    self.enter_phase(phase, &r, args, count)
                }
                Instr::LeavePhase { saved } => effect!(self.world.phase = r[saved]),
                Instr::CanEnd => (!self.world.in_setup && self.world.ending.is_none()).into(),
                Instr::IsRead => {
                    or_fail!(self.spend(super::changes::LOG_STEPS));
                    self.journal.is_read().into()
                }

                Instr::Constants { list } => {
                    let items = rules.code.constants[list as usize].iter().copied();
                    or_fail!(self.context.lists.add(items))
                }

                Instr::MathConst { op, a, value } => or_fail!(math(op, r[a], value)),
                Instr::ReturnConst { value } => give_back!(value, false),
                Instr::Rest { list } => Lists::rest(r[list]),
                Instr::SetCell { cell, value } => {
                    effect!(self.world.store.cells[cell as usize] = value)
                }
                Instr::AddToCell { cell, value } => {
                    let cell = &mut self.world.store.cells[cell as usize];
                    effect!(or_fail!(add(*cell, value).map(|sum| *cell = sum)))
                }
                Instr::CellPlus { a, cell } => {
                    or_fail!(add(self.world.store.cells[cell as usize], r[a]))
                }
                Instr::CellPlusConst { cell, value } => {
                    or_fail!(add(self.world.store.cells[cell as usize], value))
                }
                Instr::Recall { cell } => {
                    let value = self.context.memory.cells.get(usize::from(cell));
                    *or_fail!(value.ok_or_else(|| nothing_there("a doctrine")))
                }
                Instr::Toward { place, direction } => toward(r[place], direction),
                Instr::Beside { unit, direction } => toward(self.place_of(r[unit]), direction),
                Instr::DistanceFrom { unit, place } => {
                    or_fail!(self.distance(self.place_of(r[unit]), r[place]))
                }
                Instr::Occupant { at } => {
                    self.world.occupant(rules, self.context.eyes, None, r[at])
                }
                Instr::OccupantOf { at, side } => {
                    self.world.occupant(rules, self.context.eyes, Some(r[side]), r[at])
                }
                Instr::OccupantToward { place, direction, next, side } => {
                    r[next] = toward(r[place], direction);
                    match r[next] {
                        NONE => NONE,
                        at => self.world.occupant(rules, self.context.eyes, r.get(side), at),
                    }
                }
                Instr::Roster { side, kind } => or_fail!(self.roster(kind, r.get(side))),
                Instr::CountUnits { side, kind } => self.count_units(kind, r.get(side)),
                Instr::OfferBare { action } => {
                    effect!(or_fail!(self.offer_pair(action, [0, 0], 0)))
                }
                Instr::OfferPair { a, b, count, action } => {
                    effect!(or_fail!(self.offer_pair(action, [r[a], r[b]], count)))
                }
                Instr::OfferEach { list, occupied, action } => {
                    effect!(or_fail!(self.offer_each(action, Items::List(r[list]), occupied)))
                }
                Instr::OfferConstants { list, occupied, action } => {
                    effect!(or_fail!(self.offer_each(action, Items::Constants(list), occupied)))
                }
                Instr::ThrowOne { pool, purpose } => or_wait!(self.throw_one(pool, purpose)),

                Instr::Read(ref read) => or_fail!(self.read(read, &r)),
                Instr::Change(ref change) => or_fail!(self.change(change, &r)),
                Instr::Control(ref control) => match or_fail!(self.control(control, &mut r)) {
                    Flow::Give(value) => value,
                    Flow::Call { to, args } => call!(to, args, pc as Pc),
                    Flow::Unwound => {
                        pc = self.context.pc as usize;
                        r = or_fail!(Registers::at(stack, self.context.base));
                        continue;
                    }
                    Flow::Wait => break,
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
        self.context.pc = pc as Pc - 1;
        Ok(None)
    }
}

#[inline(always)]
fn add(a: i64, b: i64) -> Result<i64, Fault> {
    a.checked_add(b).ok_or_else(overflow)
}

#[inline(always)]
fn math(op: Math, a: i64, b: i64) -> Result<i64, Fault> {
    op.apply(a, b).ok_or_else(|| trace::arithmetic(op, b))
}
