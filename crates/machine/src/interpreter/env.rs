//! What running code works on, and the limits on how long it may run.

use scn_bytecode::fault::{Fault, nothing_there, runaway};
use scn_bytecode::instr::Pc;
use scn_bytecode::{Board, Rules};
use scn_space::table::Table;

use super::caches::{Caches, Helper};
use super::trace;
use crate::state::{Context, Observer, STEP_BUDGET, Thread, Viewpoint, World};

/// What anything that may write in the log costs, read or not, so that a runaway log stays small.
pub const LOG_STEPS: i64 = 20;
/// A movement rule may ask about paths itself, but not without end.
const MAX_NESTING: usize = 4;
/// A game that never ends would fill the memory with its record. The limit is the same with no
/// record, so that a batch stops where a single game would.
const MAX_LENGTH: u32 = 500_000;

/// How many steps a game earns for each unit's look at each place and unit, and the most in all.
const STEPS_PER_LOOK: i64 = 16;
const MAX_EXTRA_STEPS: i64 = 495_000_000;

/// Runs a thread to its end. Questions about the map use it for the rules of movement and sight.
pub trait RunCondition {
    fn run_condition(
        &self,
        rules: &Rules,
        world: &mut World,
        caches: &mut Caches,
        thread: &mut Thread,
    ) -> Result<Option<i64>, Fault>;
}

pub struct Env<'a> {
    pub rules: &'a Rules,
    pub world: &'a mut World,
    pub context: &'a mut Context,
    pub caches: &'a mut Caches,
    pub runner: &'a dyn RunCondition,
}

impl<'a> Env<'a> {
    #[inline(always)]
    pub fn observer(&self) -> Observer<'_> {
        Observer { rules: self.rules, world: self.world, viewpoint: self.context.viewpoint }
    }

    #[inline(always)]
    pub fn board(&self) -> Result<&'a Board, Fault> {
        self.world.board(self.rules)
    }

    #[inline]
    pub fn table(&self) -> Result<&'a Table, Fault> {
        self.world.board(self.rules)?.table.as_ref().ok_or_else(|| nothing_there("an open table"))
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: i64) -> Result<(), Fault> {
        self.context.fuel -= steps;
        if self.context.fuel < 0 { self.extend_budget() } else { Ok(()) }
    }

    /// A large game may look over all its places and units a few times for each unit, as a set-up
    /// that scatters an army does. Whatever fills the memory gets no more steps.
    #[cold]
    fn extend_budget(&mut self) -> Result<(), Fault> {
        let (units, places) =
            (self.world.units.len() as i64, self.rules.layout.places.count as i64);
        let earned = MAX_EXTRA_STEPS.min(STEPS_PER_LOOK * units * (places + units));
        let context = &mut *self.context;
        if context.extra_steps + STEP_BUDGET > earned
            || context.length > MAX_LENGTH
            || context.lists.is_overgrown()
        {
            return Err(trace::out_of_steps(self.rules, context));
        }
        context.extra_steps += STEP_BUDGET;
        context.fuel += STEP_BUDGET;
        Ok(())
    }

    /// Pays for something that may write a line in the log.
    #[inline(always)]
    pub fn spend_on_line(&mut self) -> Result<(), Fault> {
        self.context.length += u32::from(!self.context.manner.quiet);
        self.spend(LOG_STEPS)
    }

    /// Counts lines that the game's record would get.
    #[inline(always)]
    pub fn lengthen(&mut self, lines: u32) -> Result<(), Fault> {
        self.context.length += lines;
        if self.context.length > MAX_LENGTH { Err(endless()) } else { Ok(()) }
    }

    pub fn with_helper<T>(
        &mut self,
        ask: impl FnOnce(&mut Self, &mut Helper) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.caches.nesting == MAX_NESTING {
            return Err(runaway(
                "a rule of movement or sight asks about movement or sight without end",
            ));
        }
        let mut helper = self.caches.helpers.pop().unwrap_or_default();
        self.caches.nesting += 1;
        let result = ask(self, &mut helper);
        self.caches.nesting -= 1;
        self.caches.helpers.push(helper);
        result
    }

    /// Runs a condition to its end on another thread, looking with the same viewpoint.
    #[inline]
    pub fn consult<const N: usize>(
        &mut self,
        thread: &mut Thread,
        routine: Pc,
        arguments: [i64; N],
    ) -> Result<i64, Fault> {
        let viewpoint: Viewpoint = self.context.viewpoint;
        thread.enter(routine, arguments, viewpoint);
        thread.context.lists.clear();
        let answer = self.runner.run_condition(self.rules, self.world, self.caches, thread)?;
        answer.ok_or_else(|| nothing_there("a condition"))
    }
}

#[cold]
fn endless() -> Fault {
    let message = format!("this game has not ended after {MAX_LENGTH} orders, dice and effects");
    runaway(message).hint("look for a loop that never stops, or a missing ending").into()
}
