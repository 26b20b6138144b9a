//! The main loop.

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::*;

use super::caches::Caches;
use super::control::{self, Flow, Transfer};
use super::env::{Env, RunCondition};
use super::log::Log;
use super::{changes, frequent, queries, trace};
use crate::events::Inspector;
use crate::random::Luck;
use crate::state::{Context, Frame, Pending, Registers, Thread, World};

pub const MAX_FRAMES: usize = 400;

pub struct Machine<'a> {
    pub env: Env<'a>,
    pub log: Log<'a>,
    pub luck: Luck<'a>,
    pub inspector: Option<&'a mut (dyn Inspector + 'static)>,
    pub(crate) acceleration: Option<&'a Acceleration>,
}

/// Why some running has stopped.
#[derive(Clone, Copy)]
pub enum Stop {
    /// The thread's routine has given this value.
    Finished(i64),
    /// For what `Context::pending` says.
    Waiting,
    /// The thread is to go on at once, from `Context::pc`.
    Paused,
}

/// Runs parts of the bytecode in the main loop's place, to the same effect.
pub trait Accelerator: Debug + Send + Sync {
    /// Is called at a packet whose countdown is 0, and runs on from there as far as it can. If it
    /// pauses, the main loop takes at least one step.
    fn take_over(
        &self,
        machine: &mut Machine<'_>,
        stack: &mut Vec<i64>,
        countdowns: &[AtomicU16],
    ) -> Result<Stop, Fault>;
}

/// One game's use of an accelerator.
#[derive(Debug)]
pub struct Acceleration {
    pub accelerator: Arc<dyn Accelerator>,
    /// By packet: how many more times the main loop is to run it. They are atomic only so that a
    /// condition can count down too, while the code that asked for it is running.
    pub countdowns: Box<[AtomicU16]>,
}

impl<'a> Machine<'a> {
    /// One that nobody hears, that counts no rules, and that stops for every die.
    #[inline]
    pub fn new(
        rules: &'a Rules,
        world: &'a mut World,
        context: &'a mut Context,
        caches: &'a mut Caches,
        acceleration: &'a Option<Acceleration>,
    ) -> Self {
        Self {
            env: Env { rules, world, context, caches, runner: acceleration },
            log: Log::default(),
            luck: Luck::default(),
            inspector: None,
            acceleration: acceleration.as_ref(),
        }
    }

    /// Runs until the thread must wait, which `context.pending` then says, or until its routine
    /// returns, which gives the result.
    #[inline(always)]
    pub fn run(&mut self, stack: &mut Vec<i64>) -> Result<Option<i64>, Fault> {
        let acceleration =
            self.acceleration.filter(|_| self.inspector.is_none() && !self.log.is_read());
        loop {
            let mut stop = Stop::Paused;
            if let Some(Acceleration { accelerator, countdowns }) = acceleration
                && countdowns[self.env.context.pc as usize].load(Relaxed) == 0
            {
                stop = accelerator.take_over(self, stack, countdowns)?;
            }
            if let Stop::Paused = stop {
                stop = match acceleration {
                    Some(it) => self.execute::<false, true>(stack, &it.countdowns)?,
                    None => self.interpret(stack)?,
                };
            }
            match stop {
                Stop::Finished(value) => return Ok(Some(value)),
                Stop::Waiting => return Ok(None),
                Stop::Paused => {}
            }
        }
    }

    #[inline(never)]
    fn interpret(&mut self, stack: &mut Vec<i64>) -> Result<Stop, Fault> {
        match self.inspector {
            Some(_) => self.execute::<true, false>(stack, &[]),
            None => self.execute::<false, false>(stack, &[]),
        }
    }

    /// With `IS_INSPECTED`, each instruction is shown to the inspector. Only with `IS_COUNTED` does
    /// it pause, which is before any packet but its first whose countdown is 0.
    #[inline(never)]
    fn execute<const IS_INSPECTED: bool, const IS_COUNTED: bool>(
        &mut self,
        stack: &mut Vec<i64>,
        countdowns: &[AtomicU16],
    ) -> Result<Stop, Fault> {
        let packets = self.env.rules.code.packets.as_slice();
        // There are a power of two of them, so a mask spares each step its bounds checks.
        let Some(mask) = packets.len().checked_sub(1) else { return Ok(Stop::Waiting) };
        let countdowns = if IS_COUNTED { &countdowns[..packets.len()] } else { countdowns };
        let mut pc = self.env.context.pc as usize;
        let mut owes_a_step = IS_COUNTED && countdowns[pc & mask].load(Relaxed) == 0;
        let mut r = Registers::at(stack, self.env.context.base)?;
        loop {
            if IS_COUNTED {
                let countdown = &countdowns[pc & mask];
                if let Some(left) = countdown.load(Relaxed).checked_sub(1) {
                    countdown.store(left, Relaxed);
                } else if !std::mem::take(&mut owes_a_step) {
                    self.env.context.pc = pc as Pc;
                    return Ok(Stop::Paused);
                }
            }
            let packet = &packets[pc & mask];
            if IS_INSPECTED && let Some(inspector) = &mut self.inspector {
                inspector.inspect(&packet.instr, &r, self.env.observer());
                self.env.caches.answers.forget();
            }
            let Self { env, log, luck, .. } = self;
            match frequent::run_instr(env, log, luck, &packet.instr, &mut r) {
                Ok(Flow::Give(value)) => {
                    r[packet.dst] = value;
                    pc += 1;
                    if packet.band.holds(value) {
                        // As a conditional move, this would make every step wait for the last one.
                        std::hint::cold_path();
                        pc = packet.to as usize;
                    }
                }
                Ok(Flow::Leave(transfer)) => match self.follow(transfer, pc as Pc, stack)? {
                    Stop::Paused => {
                        pc = self.env.context.pc as usize;
                        r = Registers::at(stack, self.env.context.base)?;
                    }
                    stop => return Ok(stop),
                },
                Err(fault) => return Err(self.blame(fault, pc as Pc)),
            }
        }
    }

    /// Does what the main loop would for one instruction. Where the caller knows which it is, this
    /// comes down to the code of that one.
    #[inline(always)]
    pub fn perform(&mut self, instr: &Instr, r: &mut Registers<'_>) -> Result<Flow, Fault> {
        let Self { env, log, luck, .. } = self;
        match instr {
            Instr::Read(read) => queries::run_read(env, read, r).map(Flow::Give),
            Instr::Change(change) => changes::run_change(env, log, change, r).map(Flow::Give),
            Instr::Control(control) => control::run_control(env, log, luck, control, r),
            _ => frequent::run_instr(env, log, luck, instr, r),
        }
    }

    /// Sends the thread where the packet at `pc` has asked.
    #[inline(always)]
    pub fn follow(
        &mut self,
        transfer: Transfer,
        pc: Pc,
        stack: &mut Vec<i64>,
    ) -> Result<Stop, Fault> {
        let context = &mut *self.env.context;
        match transfer {
            Transfer::Call { to, args } => {
                self.push_frame(pc, args).map_err(|fault| self.blame(fault, pc))?;
                self.env.context.pc = to;
            }
            Transfer::Return { value, keeps_lists } => {
                let Some(frame) = context.frames.pop() else {
                    context.pending = Pending::Nothing;
                    return Ok(Stop::Finished(value));
                };
                if !keeps_lists {
                    context.lists.items.truncate(frame.list_mark as usize);
                }
                (context.pc, context.base) = (frame.pc, frame.base);
                Registers::at(stack, frame.base)?[frame.result] = value;
            }
            Transfer::Unwound => {}
            // The instruction runs again when there is an answer.
            Transfer::Wait => {
                context.pc = pc;
                return Ok(Stop::Waiting);
            }
            Transfer::Finish(value) => return Ok(Stop::Finished(value)),
        }
        Ok(Stop::Paused)
    }

    /// Points a fault at the packet that had it.
    #[cold]
    pub fn blame(&self, fault: Fault, pc: Pc) -> Fault {
        trace::locate(self.env.rules, self.env.context, fault, pc as usize + 1)
    }

    #[inline(always)]
    fn push_frame(&mut self, caller: Pc, args: Reg) -> Result<(), Fault> {
        self.env.spend(1)?;
        if self.env.context.frames.len() == MAX_FRAMES {
            return Err(trace::too_deep(self.env.rules, self.env.context, MAX_FRAMES));
        }
        let packet = &self.env.rules.code.packets[caller as usize];
        let context = &mut *self.env.context;
        let (base, list_mark) = (context.base, context.lists.items.len() as u32);
        context.frames.push(Frame {
            pc: packet.comes_back_to(caller),
            base,
            result: packet.dst,
            list_mark,
        });
        context.base += u32::from(args);
        Ok(())
    }
}

/// A condition writes nothing in the log, and an inspector has judged the question as a whole.
impl RunCondition for Option<Acceleration> {
    fn run_condition(
        &self,
        rules: &Rules,
        world: &mut World,
        caches: &mut Caches,
        thread: &mut Thread,
    ) -> Result<Option<i64>, Fault> {
        Machine::new(rules, world, &mut thread.context, caches, self).run(&mut thread.stack)
    }
}
