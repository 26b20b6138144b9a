//! The machine that runs bytecode until it needs a decision or a die.

mod board;
mod builtins;
mod caches;
mod chance;
mod changes;
mod control;
mod course;
mod deciding;
mod execute;
mod reads;
mod secrets;
mod selecting;
mod table;
mod trace;
mod walking;
mod watch;

pub use caches::Caches;
pub use watch::Watch;

use scn_ir::NONE;

use crate::bytecode::*;
use crate::fault::{Fault, nothing_there, overflow};
use crate::journal::Journal;
use crate::random::Luck;
use crate::rules::Rules;
use crate::state::*;

/// How many loop rounds and calls the rules may take between one decision or turn and the next.
pub const STEP_BUDGET: i64 = 5_000_000;
const MAX_FRAMES: usize = 400;

pub struct Machine<'a> {
    pub rules: &'a Rules,
    pub world: &'a mut World,
    pub context: &'a mut Context,
    pub journal: &'a mut Journal,
    pub caches: &'a mut Caches,
    /// By rule. Empty where nothing is to be counted.
    pub fired: &'a mut [u64],
    pub luck: Luck<'a>,
}

/// The registers of the current frame.
pub struct Registers<'s>(&'s mut [i64; FRAME]);

/// What an instruction asks the main loop to do next.
enum Flow {
    Give(i64),
    Call {
        to: Pc,
        args: Reg,
    },
    /// The context's frames and position have been replaced.
    Unwound,
    /// For what `Context::pending` says.
    Wait,
}

impl Context {
    /// Makes ready to run a routine from its start.
    #[inline]
    pub fn enter(
        &mut self,
        stack: &mut Vec<i64>,
        routine: Pc,
        arguments: impl IntoIterator<Item = i64>,
        eyes: Eyes,
    ) {
        if let Ok(mut registers) = Registers::at(stack, 0) {
            let mut next: Reg = 0;
            arguments
                .into_iter()
                .for_each(|value| (registers[next], next) = (value, next.saturating_add(1)));
        }
        (self.pc, self.base, self.eyes, self.fuel) = (routine, 0, eyes, STEP_BUDGET);
        self.frames.clear();
        self.answer = None;
    }
}

impl Thread {
    #[inline]
    pub fn enter(&mut self, routine: Pc, arguments: impl IntoIterator<Item = i64>, eyes: Eyes) {
        self.context.enter(&mut self.stack, routine, arguments, eyes);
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

impl<'a> Machine<'a> {
    /// One that counts no rules and stops for every die.
    #[inline]
    pub fn new(
        rules: &'a Rules,
        world: &'a mut World,
        context: &'a mut Context,
        journal: &'a mut Journal,
        caches: &'a mut Caches,
    ) -> Self {
        Self { rules, world, context, journal, caches, fired: &mut [], luck: Luck::default() }
    }

    /// Runs until the thread must wait, which `context.pending` then says, or until its routine
    /// returns, which gives the result.
    #[inline(never)]
    pub fn run(&mut self, stack: &mut Vec<i64>) -> Result<Option<i64>, Fault> {
        match self.journal.watch {
            None => self.execute::<false>(stack),
            Some(_) => self.execute::<true>(stack),
        }
    }

    #[inline(always)]
    fn spend(&mut self, steps: i64) -> Result<(), Fault> {
        self.context.fuel -= steps;
        if self.context.fuel < 0 { Err(self.out_of_steps()) } else { Ok(()) }
    }

    #[inline(always)]
    fn push_frame(&mut self, pc: Pc, args: Reg, result: Reg) -> Result<(), Fault> {
        self.spend(1)?;
        if self.context.frames.len() == MAX_FRAMES {
            return Err(self.too_deep(MAX_FRAMES));
        }
        let context = &mut *self.context;
        let (base, list_mark) = (context.base, context.lists.items.len() as u32);
        context.frames.push(Frame { pc, base, result, list_mark });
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
}

#[cold]
fn grow(stack: &mut Vec<i64>, length: usize) {
    stack.resize(length, 0);
}

impl<'s> Registers<'s> {
    pub fn of(values: &'s mut [i64; FRAME]) -> Self {
        Self(values)
    }

    #[inline(always)]
    fn at(stack: &'s mut Vec<i64>, base: u32) -> Result<Self, Fault> {
        let base = base as usize;
        if stack.len() < base + FRAME {
            grow(stack, base + FRAME);
        }
        (&mut stack[base..base + FRAME]).try_into().map(Self).map_err(|_| overflow())
    }

    #[inline(always)]
    fn get(&self, register: Option<Reg>) -> Option<i64> {
        register.map(|register| self[register])
    }

    /// `count` registers in a row, or as many as there are.
    #[inline(always)]
    fn row(&self, first: Reg, count: u8) -> &[i64] {
        &self.0[usize::from(first)..FRAME.min(usize::from(first) + usize::from(count))]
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
