//! The machine that runs bytecode until it needs a decision or a die.

mod board;
mod builtins;
mod chance;
mod changes;
mod control;
mod course;
mod reads;
mod secrets;
mod table;
mod trace;
mod walking;
mod watch;

pub use board::Caches;
pub use watch::Watch;

use scn_ir::{Math, NONE, Topic};

use crate::bytecode::*;
use crate::fault::{Fault, nothing_there, overflow};
use crate::journal::Journal;
use crate::rules::Rules;
use crate::state::*;

/// How many loop rounds and calls the rules may take between one decision or turn and the next.
pub const STEP_BUDGET: i64 = 5_000_000;
const MAX_FRAMES: usize = 400;
const MAX_OPTIONS: usize = 100_000;

pub struct Machine<'a> {
    pub rules: &'a Rules,
    pub world: &'a mut World,
    pub context: &'a mut Context,
    pub journal: &'a mut Journal,
    pub caches: &'a mut Caches,
    /// By rule. Empty where nothing is to be counted.
    pub fired: &'a mut [u64],
}

/// The registers of the current frame.
pub struct Registers<'s>(&'s mut [i64; FRAME]);

/// What an instruction asks the main loop to do next.
enum Flow {
    Next,
    Jump(Pc),
    Call {
        to: Pc,
        args: Reg,
        result: Reg,
    },
    /// The context's frames and position have been replaced.
    Unwound,
    /// Run this instruction again when there is an answer.
    Wait(Pending),
}

impl Thread {
    /// Makes ready to run a routine from its start.
    #[inline]
    pub fn enter(&mut self, routine: Pc, arguments: impl IntoIterator<Item = i64>, eyes: Eyes) {
        if self.stack.len() < FRAME {
            self.stack.resize(FRAME, 0);
        }
        for (register, value) in self.stack.iter_mut().zip(arguments) {
            *register = value;
        }
        let context = &mut self.context;
        (context.pc, context.base, context.eyes, context.fuel) = (routine, 0, eyes, STEP_BUDGET);
        context.frames.clear();
        context.answer = None;
    }

    /// Forgets whatever was running.
    pub fn reset(&mut self) {
        let context = &mut self.context;
        context.lists.clear();
        context.queue.clear();
        context.options.clear();
        (context.manner, context.pending) = Default::default();
        (context.is_handling, context.trigger, context.causes) = Default::default();
        (context.turn_frame, context.walker) = Default::default();
        (context.rounds, context.has_left_rounds) = Default::default();
    }
}

impl Machine<'_> {
    /// Runs until the thread must wait, which `context.pending` then says, or until its routine
    /// returns, which gives the result.
    #[inline]
    pub fn run(&mut self, stack: &mut Vec<i64>) -> Result<Option<i64>, Fault> {
        let mut pc = self.context.pc as usize;
        let result = match self.journal.watch {
            None => self.execute::<false>(stack, &mut pc),
            Some(_) => self.execute::<true>(stack, &mut pc),
        };
        result.map_err(|fault| self.locate(fault, pc))
    }

    #[inline(always)]
    fn spend(&mut self, steps: i64) -> Result<(), Fault> {
        self.context.fuel -= steps;
        if self.context.fuel < 0 { Err(self.out_of_steps()) } else { Ok(()) }
    }

    fn execute<const IS_WATCHED: bool>(
        &mut self,
        stack: &mut Vec<i64>,
        position: &mut usize,
    ) -> Result<Option<i64>, Fault> {
        let rules = self.rules;
        let (instrs, layout) = (rules.code.instrs.as_slice(), &rules.layout);
        let mut pc = *position;
        let mut r = Registers::at(stack, self.context.base)?;
        loop {
            let instr = instrs.get(pc).ok_or_else(|| nothing_there("a rule to run"))?;
            pc += 1;
            *position = pc;
            if IS_WATCHED {
                self.inspect(instr, &r);
            }
            let mut jump_if = |condition: bool, to: Pc| {
                if condition {
                    pc = to as usize;
                }
            };
            match *instr {
                Instr::Const { dst, value } => r[dst] = value,
                Instr::Copy { dst, src } => r[dst] = r[src],
                Instr::Add { dst, a, b } => r[dst] = r[a].checked_add(r[b]).ok_or_else(overflow)?,
                Instr::AddConst { dst, a, value } => {
                    r[dst] = r[a].checked_add(value).ok_or_else(overflow)?
                }
                Instr::MultiplyConst { dst, a, value } => {
                    r[dst] = r[a].checked_mul(value).ok_or_else(overflow)?
                }
                Instr::Math { dst, op, a, b } => r[dst] = math(op, r[a], r[b])?,

                Instr::Jump { to } => jump_if(true, to),
                Instr::JumpIf { test, a, b, to } => jump_if(test.holds(r[a], r[b]), to),
                Instr::JumpIfConst { test, a, value, to } => jump_if(test.holds(r[a], value), to),
                Instr::JumpIfKind { family, value, kind, is, to } => {
                    jump_if(rules.is_a(self.kind_of(family, r[value]), kind) == is, to);
                }
                Instr::JumpIfRemoved { unit, to } => jump_if(
                    self.seen_unit(r[unit]).is_some_and(|unit| unit.life == Life::Removed),
                    to,
                ),
                Instr::Call { to, args, result } => {
                    self.push_frame(pc, args, result)?;
                    (pc, r) = (to as usize, Registers::at(stack, self.context.base)?);
                }
                Instr::Return { src, keeps_lists } => {
                    let (value, context) = (r[src], &mut *self.context);
                    let Some(frame) = context.frames.pop() else {
                        context.pending = Pending::Nothing;
                        return Ok(Some(value));
                    };
                    if !keeps_lists {
                        context.lists.items.truncate(frame.list_mark as usize);
                    }
                    stack[frame.result as usize] = value;
                    context.base = frame.base;
                    (pc, r) = (frame.pc as usize, Registers::at(stack, frame.base)?);
                }

                Instr::Tick => self.spend(1)?,
                Instr::Next { item, cursor, done } => {
                    self.spend(1)?;
                    let rest = Lists::range(r[cursor]);
                    match self.context.lists.items.get(rest.start).filter(|_| !rest.is_empty()) {
                        Some(&value) => {
                            (r[item], r[cursor]) =
                                (value, Lists::handle(rest.start + 1, rest.len() - 1))
                        }
                        None => jump_if(true, done),
                    }
                }
                Instr::Count { counter, last, done } => {
                    self.spend(1)?;
                    if r[counter] < r[last] { r[counter] += 1 } else { jump_if(true, done) }
                }

                Instr::LoadCell { dst, cell } => r[dst] = self.world.store.cells[cell as usize],
                Instr::StoreCell { src, cell } => self.world.store.cells[cell as usize] = r[src],
                Instr::LoadRow { dst, owner, rows, offset } => {
                    r[dst] = *self.row_cell(rows, r[owner], offset)?
                }
                Instr::StoreRow { src, owner, rows, offset } => {
                    self.caches.table.edition += u64::from(rows == Rows::Places);
                    *self.row_cell(rows, r[owner], offset)? = r[src];
                }
                Instr::LoadUnit { dst, unit, offset, field } => {
                    let (id, eyes) = (r[unit], self.context.eyes);
                    let unit = self.world.unit(id)?;
                    r[dst] = match offset {
                        _ if !eyes.knows(unit) => self.world.read(rules, eyes, field, id)?,
                        Some(offset) => {
                            self.world.store.cells
                                [layout.units.row(id as usize) + usize::from(offset)]
                        }
                        None => layout.kind_value(unit.kind.0.into(), field),
                    };
                }
                Instr::LoadGround { dst, place, field } => {
                    r[dst] = self
                        .world
                        .board(rules)?
                        .value(r[place], field)
                        .ok_or_else(|| nothing_there("a place"))?;
                }
                Instr::SideOf { dst, unit } => {
                    let unit = self.world.unit(r[unit])?;
                    r[dst] = if self.context.eyes.sees(unit) { unit.side.into() } else { NONE };
                }
                Instr::PlaceOf { dst, unit } => {
                    let seen = self
                        .world
                        .units
                        .get(r[unit] as usize)
                        .filter(|unit| self.context.eyes.sees(unit));
                    r[dst] = seen.map_or(NONE, |unit| unit.at);
                }
                Instr::Gap { dst, a, b, sites } => {
                    r[dst] = self.gap((sites.0, r[a]), (sites.1, r[b]))
                }
                Instr::Distance { dst, a, b } => r[dst] = self.distance(r[a], r[b])?,
                Instr::Neighbour { dst, place, direction } => {
                    let board = self.world.board(rules)?;
                    let next = board
                        .cell(r[place])
                        .and_then(|cell| board.grid.neighbour(cell, r[direction] as usize));
                    r[dst] = next.map_or(NONE, i64::from);
                }
                Instr::Units { dst, kind, side, at } => {
                    r[dst] = self.units(kind, side.map(|s| r[s]), at.map(|a| r[a]))?
                }

                Instr::Mark { dst } => r[dst] = self.context.lists.items.len() as i64,
                Instr::Release { mark } => self.context.lists.items.truncate(r[mark] as usize),
                Instr::Offer { action, args, count, has_lists } => {
                    self.offer(Topic::Action(action), r.row(args, count.into()), has_lists)?;
                }
                Instr::Fire { rule } => self.count(rule),

                Instr::Read(ref read) => self.read(read, &mut r)?,
                Instr::Change(ref change) => self.change(change, &mut r)?,
                Instr::Control(ref control) => match self.control(control, &mut r)? {
                    Flow::Next => {}
                    Flow::Jump(to) => jump_if(true, to),
                    Flow::Call { to, args, result } => {
                        self.push_frame(pc, args, result)?;
                        (pc, r) = (to as usize, Registers::at(stack, self.context.base)?);
                    }
                    Flow::Unwound => {
                        (pc, r) =
                            (self.context.pc as usize, Registers::at(stack, self.context.base)?)
                    }
                    Flow::Wait(pending) => {
                        (self.context.pc, self.context.pending) = (pc as Pc - 1, pending);
                        return Ok(None);
                    }
                },
            }
        }
    }

    #[inline(always)]
    fn push_frame(&mut self, pc: usize, args: Reg, result: Reg) -> Result<(), Fault> {
        self.spend(1)?;
        if self.context.frames.len() == MAX_FRAMES {
            return Err(self.too_deep(MAX_FRAMES));
        }
        let context = &mut *self.context;
        let (base, list_mark) = (context.base, context.lists.items.len() as u32);
        context.frames.push(Frame {
            pc: pc as Pc,
            base,
            result: base + u32::from(result),
            list_mark,
        });
        context.base += u32::from(args);
        Ok(())
    }

    #[inline(always)]
    fn count(&mut self, rule: scn_ir::RuleId) {
        if let Some(count) = self.fired.get_mut(rule.index()) {
            *count += 1;
        }
    }

    #[inline(always)]
    fn row_cell(&mut self, rows: Rows, owner: i64, offset: u16) -> Result<&mut i64, Fault> {
        let layout = &self.rules.layout;
        let (rows, what) =
            if rows == Rows::Sides { (layout.sides, "a side") } else { (layout.places, "a place") };
        if owner as usize >= rows.count {
            return Err(nothing_there(what));
        }
        Ok(&mut self.world.store.cells[rows.row(owner as usize) + usize::from(offset)])
    }

    #[inline(always)]
    fn kind_of(&self, family: Family, value: i64) -> i64 {
        let (rules, world) = (self.rules, &*self.world);
        let kind = match family {
            Family::Unit => {
                world.units.get(value as usize).map(|unit| self.context.eyes.kind_of(rules, unit))
            }
            Family::Place => {
                let terrain = rules
                    .boards
                    .get(world.map as usize)
                    .and_then(|board| board.terrain.get(value as usize));
                terrain.map(|kind| kind.0.into())
            }
            Family::Kind => Some(value),
        };
        kind.unwrap_or(NONE)
    }

    #[inline]
    fn offer(&mut self, topic: Topic, values: &[i64], has_lists: bool) -> Result<(), Fault> {
        let Context { options, lists, .. } = &mut *self.context;
        if options.entries.len() == MAX_OPTIONS {
            return Err(trace::too_many_options(MAX_OPTIONS));
        }
        options.push(topic, values);
        if has_lists {
            let start = options.values.len() - values.len();
            for (value, ty) in
                options.values[start..].iter_mut().zip(self.rules.program.argument_types(topic))
            {
                if ty.is_list() {
                    *value = options.lists.add(lists.get(*value).iter().copied())?;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn math(op: Math, a: i64, b: i64) -> Result<i64, Fault> {
    op.apply(a, b).ok_or_else(|| trace::arithmetic(op, b))
}

impl<'s> Registers<'s> {
    #[inline(always)]
    fn at(stack: &'s mut Vec<i64>, base: u32) -> Result<Self, Fault> {
        let base = base as usize;
        if stack.len() < base + FRAME {
            stack.resize(base + FRAME, 0);
        }
        stack[base..].first_chunk_mut().map(Self).ok_or_else(overflow)
    }

    /// `count` registers in a row, or as many as there are.
    #[inline(always)]
    fn row(&self, first: Reg, count: usize) -> &[i64] {
        &self.0[usize::from(first)..FRAME.min(usize::from(first) + count)]
    }

    #[inline(always)]
    fn values<const N: usize>(&self, first: Reg) -> [i64; N] {
        std::array::from_fn(|index| self[first.wrapping_add(index as Reg)])
    }

    fn fill(&mut self, first: Reg, values: impl IntoIterator<Item = i64>) {
        for (register, value) in self.0[usize::from(first)..].iter_mut().zip(values) {
            *register = value;
        }
    }
}

impl std::ops::Index<Reg> for Registers<'_> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Reg) -> &i64 {
        &self.0[usize::from(register)]
    }
}

impl std::ops::IndexMut<Reg> for Registers<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Reg) -> &mut i64 {
        &mut self.0[usize::from(register)]
    }
}
