//! Instructions that call, unwind, or part and join threads.

use scn_ir::NONE;

use super::{Flow, Machine, Registers};
use crate::bytecode::{Control, Pc, Reg, SINK};
use crate::fault::Fault;
use crate::state::{Eyes, Junction, Life, Manner, Pending};

const MAX_QUEUED_VALUES: usize = 1_000_000;

const GO_ON: Flow = Flow::Give(0);

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn control(
        &mut self,
        control: &Control,
        r: &mut Registers<'_>,
    ) -> Result<Flow, Fault> {
        Ok(match *control {
            Control::Raise { to, args, count } if self.context.is_handling => {
                self.enqueue(to, r.row(args, count))?
            }
            Control::Raise { to, args, .. } => Flow::Call { to, args },
            Control::BeginHandling => {
                Flow::Give(std::mem::replace(&mut self.context.is_handling, true).into())
            }
            Control::CallQueued { args } => self.dequeue(r, args).unwrap_or(Flow::Give(0)),
            Control::CallTimer { args } => self.call_timer(r, args).unwrap_or(Flow::Give(0)),
            Control::CatchEndTurn(here) => {
                self.context.turn_frame = here.then_some(self.context.frames.len() as u32);
                GO_ON
            }
            Control::EndTurn { drain } => match self.context.turn_frame {
                Some(depth) if self.world.ending.is_none() => self.unwind(depth as usize, drain),
                _ => GO_ON,
            },
            Control::End { .. } if self.world.ending.is_some() => GO_ON,
            Control::End { ending, finish } => {
                self.world.ending = Some(ending);
                self.count(self.rules.program[ending].rule);
                if self.context.is_script {
                    Flow::Call { to: finish, args: SINK }
                } else {
                    self.unwind(0, finish)
                }
            }

            Control::Draw { list, ty, .. } => {
                self.draw(r[list], ty)?.map_or(Flow::Wait, Flow::Give)
            }
            Control::Stir { cursor } => self.stir(&mut r[cursor])?.map_or(Flow::Wait, Flow::Give),

            Control::BeginRound => self.begin_round(),
            Control::EndRound if self.context.rounds == 1 && !self.context.is_script => {
                self.wait_for(Pending::Round(Junction::End))
            }
            Control::EndRound => {
                self.context.rounds = self.context.rounds.saturating_sub(1);
                GO_ON
            }
            Control::JoinRounds if self.takes_rounds_in_turn() => GO_ON,
            Control::JoinRounds => match self.context.answer.take() {
                Some(_) => GO_ON,
                None => self.wait_for(Pending::Round(Junction::Join)),
            },

            Control::BeginInterrupt { action, args, count } => {
                Flow::Give(self.begin_interrupt(action, r.row(args, count))?.into())
            }
            Control::OpenPick => {
                self.context.options.is_open = true;
                GO_ON
            }
            Control::Ask { question, side, subject, answers, .. } => self
                .ask(question, [r[side], r[subject], r[answers]])?
                .map_or(Flow::Wait, Flow::Give),
            Control::Foresee { site } => match self.context.answer.take() {
                None => self.wait_for(Pending::Roll(site)),
                Some(0) => Flow::Give(0),
                Some(_) => {
                    self.context.frames.clear();
                    Flow::Give(1)
                }
            },
            Control::Halt => self.wait_for(Pending::Nothing),
            Control::Request { request, args, .. } => match self.context.answer.take() {
                Some(answer) => Flow::Give(answer),
                None => {
                    self.wait_for(Pending::Request(request, self.context.base + u32::from(args)))
                }
            },
        })
    }

    fn wait_for(&mut self, pending: Pending) -> Flow {
        self.context.pending = pending;
        Flow::Wait
    }

    /// Only the outermost `simultaneously` of the game itself has a thread for each round.
    fn takes_rounds_in_turn(&self) -> bool {
        self.context.rounds > 0 || self.context.is_script
    }

    fn begin_round(&mut self) -> Flow {
        match self.context.answer.take() {
            None if !self.takes_rounds_in_turn() => {
                self.end_walk();
                self.wait_for(Pending::Round(Junction::Fork))
            }
            Some(0) => Flow::Give(0),
            _ => {
                self.context.rounds += 1;
                Flow::Give(1)
            }
        }
    }

    fn enqueue(&mut self, routine: Pc, values: &[i64]) -> Result<Flow, Fault> {
        if self.context.queue.len() > MAX_QUEUED_VALUES {
            return Err(self.out_of_steps());
        }
        let head =
            [routine.into(), self.context.manner.pack(), self.causes() as i64, values.len() as i64];
        self.context.queue.extend(head.iter().chain(values));
        Ok(GO_ON)
    }

    #[inline]
    fn dequeue(&mut self, r: &mut Registers<'_>, args: Reg) -> Option<Flow> {
        let context = &mut *self.context;
        context.is_handling = !context.queue.is_empty();
        (context.trigger, context.causes) = (None, 0);
        let mut next = || context.queue.pop_front();
        let (routine, manner, causes, count) = (next()?, next()?, next()?, next()?);
        r.fill(args, context.queue.drain(..(count as usize).min(context.queue.len())));
        (context.manner, context.causes) = (Manner::unpack(manner), causes as u64);
        Some(Flow::Call { to: routine as Pc, args })
    }

    /// Timers that are due together fire in the order in which they were set.
    fn call_timer(&mut self, r: &mut Registers<'_>, args: Reg) -> Option<Flow> {
        let index = self.world.timers.iter().position(|timer| timer.due <= self.world.turn)?;
        let timer = self.world.timers.remove(index);
        r.fill(args, timer.captures);
        self.context.manner = Manner { audience: timer.audience, quiet: false };
        Some(Flow::Call { to: self.rules.code.entries.timers[timer.timer.index()], args })
    }

    /// Abandons all but `depth` frames, and goes on at `to` in the routine that they had called.
    fn unwind(&mut self, depth: usize, to: Pc) -> Flow {
        self.end_walk();
        let context = &mut *self.context;
        context.base = context.frames.get(depth).map_or(context.base, |frame| frame.base);
        context.frames.truncate(depth);
        context.lists.unfinished.clear();
        (context.pc, context.manner, context.eyes) = (to, Manner::default(), Eyes::default());
        context.has_left_rounds |= std::mem::take(&mut context.rounds) > 0;
        self.world.phase = NONE;
        for unit in self.world.units.iter_mut().filter(|unit| unit.life == Life::Doomed) {
            unit.life = Life::InPlay;
        }
        Flow::Unwound
    }
}
