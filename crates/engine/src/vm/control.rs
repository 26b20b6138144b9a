//! Instructions that call, unwind, or wait for a decision.

use scn_diagnostic::Code;
use scn_ir::*;

use super::{Flow, Machine, Registers, STEP_BUDGET};
use crate::bytecode::{Control, Pc, Reg};
use crate::decision::Asked;
use crate::fault::{Fault, fault, nothing_there, runaway};
use crate::journal::Tone;
use crate::naming::Namer;
use crate::state::{Context, Eyes, Junction, Life, Manner, Pending, Question};

const MAX_DECISIONS: u32 = 1_000_000;
const MAX_QUEUED_VALUES: usize = 1_000_000;

/// Where the routines that call queued events and timers put the callee's frame.
const CALLEE: Reg = 1;

const NO_ACTION_HINT: &str =
    "test for this first, or write `may act` where doing nothing is allowed";
const NO_ANSWER_HINT: &str = "ask only `if any(...)` of that list";

impl Machine<'_> {
    #[inline]
    pub(super) fn control(
        &mut self,
        control: &Control,
        r: &mut Registers<'_>,
    ) -> Result<Flow, Fault> {
        Ok(match *control {
            Control::Raise { to, args, count } if self.context.is_handling => {
                self.enqueue(to, r.row(args, count.into()))?
            }
            Control::Raise { to, args, .. } => Flow::Call { to, args, result: args },
            Control::BeginHandling { was } => {
                r[was] = std::mem::replace(&mut self.context.is_handling, true).into();
                Flow::Next
            }
            Control::CallQueued { done } => self.dequeue(r).unwrap_or(Flow::Jump(done)),
            Control::CallTimer { done } => self.call_timer(r).unwrap_or(Flow::Jump(done)),
            Control::CatchEndTurn(here) => {
                self.context.turn_frame = here.then_some(self.context.frames.len() as u32);
                Flow::Next
            }
            Control::EndTurn { drain } => match self.context.turn_frame {
                Some(depth) if self.world.ending.is_none() => self.unwind(depth as usize, drain),
                _ => Flow::Next,
            },
            Control::End { .. } if self.world.ending.is_some() => Flow::Next,
            Control::End { ending, finish } => {
                self.world.ending = Some(ending);
                self.count(self.rules.program[ending].rule);
                if self.context.is_script {
                    Flow::Call { to: finish, args: Reg::MAX, result: Reg::MAX }
                } else {
                    self.unwind(0, finish)
                }
            }

            Control::Throw { dst, pool, args, purpose } => {
                self.throw(r, dst, pool, args, purpose)?
            }
            Control::Draw { dst, list, ty, .. } => self.draw(r, dst, list, ty)?,
            Control::Stir { cursor, done } => self.stir(&mut r[cursor], done)?,

            Control::BeginRound { next } => self.begin_round(next),
            Control::EndRound if self.context.rounds == 1 && !self.context.is_script => {
                Flow::Wait(Pending::Round(Junction::End))
            }
            Control::EndRound => {
                self.context.rounds = self.context.rounds.saturating_sub(1);
                Flow::Next
            }
            Control::JoinRounds if self.takes_rounds_in_turn() => Flow::Next,
            Control::JoinRounds => match self.context.answer.take() {
                Some(_) => Flow::Next,
                None => Flow::Wait(Pending::Round(Junction::Join)),
            },

            Control::BeginInterrupt { action, args, unseen } => {
                self.begin_interrupt(r, action, args, unseen)?
            }
            Control::BeginOptions => {
                self.context.options.clear();
                Flow::Next
            }
            Control::OpenPick => {
                self.context.options.is_open = true;
                Flow::Next
            }
            Control::Decide { args, may_pass, done, .. } => self.decide(r, args, may_pass, done)?,
            Control::Ask { dst, question, args, .. } => self.ask(r, dst, question, args)?,
            Control::Foresee { site, past } => match self.context.answer.take() {
                None => Flow::Wait(Pending::Roll(site)),
                Some(0) => Flow::Jump(past),
                Some(_) => {
                    self.context.frames.clear();
                    Flow::Next
                }
            },
            Control::Halt => Flow::Wait(Pending::Nothing),
            Control::Request { dst, request, args } => match self.context.answer.take() {
                Some(answer) => {
                    r[dst] = answer;
                    Flow::Next
                }
                None => Flow::Wait(Pending::Request(request, self.context.base + u32::from(args))),
            },
        })
    }

    /// Only the outermost `simultaneously` of the game itself has a thread for each round.
    fn takes_rounds_in_turn(&self) -> bool {
        self.context.rounds > 0 || self.context.is_script
    }

    fn begin_round(&mut self, next: Pc) -> Flow {
        match self.context.answer.take() {
            None if !self.takes_rounds_in_turn() => {
                self.end_walk();
                Flow::Wait(Pending::Round(Junction::Fork))
            }
            Some(0) => Flow::Jump(next),
            _ => {
                self.context.rounds += 1;
                Flow::Next
            }
        }
    }

    /// A side is asked only about an event that it hears of, with units that it sees.
    fn begin_interrupt(
        &mut self,
        r: &Registers<'_>,
        action: ActionId,
        args: Reg,
        unseen: Pc,
    ) -> Result<Flow, Fault> {
        let (program, world) = (&self.rules.program, &*self.world);
        let Some(event) = program[action].interrupts.map(|event| &program[event]) else {
            return Ok(Flow::Jump(unseen));
        };
        let eyes = world.seat_eyes(world.players[world.side(r[args])?].into());
        let values = r.row(args.wrapping_add(1), event.parameters.len());
        let is_seen = |(parameter, &value): (&Parameter, &i64)| {
            parameter.ty != Type::Unit || value == NONE || world.handle(eyes, value).is_some()
        };
        if eyes.mask & self.context.manner.audience == 0
            || !event.parameters.iter().zip(values).all(is_seen)
        {
            return Ok(Flow::Jump(unseen));
        }
        let options = &mut self.context.options;
        options.clear();
        options.interrupt = Some(action);
        options.occasion.extend(values);
        Ok(Flow::Next)
    }

    fn enqueue(&mut self, routine: Pc, values: &[i64]) -> Result<Flow, Fault> {
        if self.context.queue.len() > MAX_QUEUED_VALUES {
            return Err(self.out_of_steps());
        }
        let head =
            [routine.into(), self.context.manner.pack(), self.causes() as i64, values.len() as i64];
        self.context.queue.extend(head.iter().chain(values));
        Ok(Flow::Next)
    }

    #[inline]
    fn dequeue(&mut self, r: &mut Registers<'_>) -> Option<Flow> {
        let context = &mut *self.context;
        context.is_handling = !context.queue.is_empty();
        (context.trigger, context.causes) = (None, 0);
        let mut next = || context.queue.pop_front();
        let (routine, manner, causes, count) = (next()?, next()?, next()?, next()?);
        r.fill(CALLEE, context.queue.drain(..(count as usize).min(context.queue.len())));
        (context.manner, context.causes) = (Manner::unpack(manner), causes as u64);
        Some(Flow::Call { to: routine as Pc, args: CALLEE, result: CALLEE })
    }

    /// Timers that are due together fire in the order in which they were set.
    fn call_timer(&mut self, r: &mut Registers<'_>) -> Option<Flow> {
        let index = self.world.timers.iter().position(|timer| timer.due <= self.world.turn)?;
        let timer = self.world.timers.remove(index);
        r.fill(CALLEE, timer.captures);
        self.context.manner = Manner { audience: timer.audience, quiet: false };
        Some(Flow::Call {
            to: self.rules.code.entries.timers[timer.timer.index()],
            args: CALLEE,
            result: CALLEE,
        })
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

    #[inline]
    fn decide(
        &mut self,
        r: &mut Registers<'_>,
        args: Reg,
        may_pass: bool,
        done: Pc,
    ) -> Result<Flow, Fault> {
        let [side, subject] = r.values(args);
        let question = Question { side: self.world.side(side)? as u8, asked: None, subject };
        let Some(chosen) = self.context.answer.take() else {
            if self.context.options.entries.is_empty()
                && !(may_pass && self.context.options.is_open)
            {
                return if may_pass {
                    Ok(Flow::Jump(done))
                } else {
                    Err(self.dead_end(side, "must act, but has no legal action", NO_ACTION_HINT))
                };
            }
            if may_pass {
                self.context.options.push(Topic::Pass, &[]);
            }
            return self.wait_for(question);
        };
        self.note_order(question, chosen as usize);
        let Context { options, lists, .. } = &mut *self.context;
        let Some((topic @ Topic::Action(action), values)) = options.get(chosen as usize) else {
            return Ok(Flow::Jump(done));
        };
        let first = args.wrapping_add(2);
        r.fill(first, values.iter().copied());
        if !options.lists.items.is_empty() {
            for (index, _) in
                self.rules.program.argument_types(topic).enumerate().filter(|(_, ty)| ty.is_list())
            {
                let list = &mut r[first.wrapping_add(index as Reg)];
                *list = lists.add(options.lists.get(*list).iter().copied())?;
            }
        }
        Ok(Flow::Call {
            to: self.rules.code.entries.actions[action.index()].perform,
            args,
            result: args,
        })
    }

    /// A question with one answer is not asked.
    fn ask(
        &mut self,
        r: &mut Registers<'_>,
        dst: Reg,
        id: QuestionId,
        args: Reg,
    ) -> Result<Flow, Fault> {
        let [side, subject, answers] = r.values(args);
        let question = Question { side: self.world.side(side)? as u8, asked: Some(id), subject };
        let chosen = match self.context.answer.take() {
            Some(chosen) => chosen as usize,
            None => {
                let Context { options, lists, .. } = &mut *self.context;
                options.clear();
                lists
                    .get(answers)
                    .iter()
                    .for_each(|&answer| options.push(Topic::Answer(id), &[answer]));
                match options.entries.len() {
                    0 => {
                        return Err(self.dead_end(
                            side,
                            "must choose, but there is nothing to choose from",
                            NO_ANSWER_HINT,
                        ));
                    }
                    1 => self.spend(super::changes::LOG_STEPS).map(|()| 0)?,
                    _ => return self.wait_for(question),
                }
            }
        };
        self.note_order(question, chosen);
        r[dst] =
            *self.context.options.values.get(chosen).ok_or_else(|| nothing_there("an answer"))?;
        Ok(Flow::Next)
    }

    #[inline]
    fn wait_for(&mut self, question: Question) -> Result<Flow, Fault> {
        self.end_walk();
        self.world.decisions += 1;
        if self.world.decisions > MAX_DECISIONS {
            return Err(runaway(format!(
                "this game has not ended after {MAX_DECISIONS} decisions"
            )));
        }
        (self.context.fuel, self.context.trigger, self.context.causes) = (STEP_BUDGET, None, 0);
        Ok(Flow::Wait(Pending::Decision(question)))
    }

    #[inline]
    fn note_order(&mut self, question: Question, index: usize) {
        if !self.journal.is_read() || self.context.manner.quiet {
            return;
        }
        let asked = Asked { rules: self.rules, world: self.world, context: self.context, question };
        if asked.is_narrated(index) {
            let line = |namer: &Namer<'_>| {
                asked.is_witnessed(index, namer.eyes).then(|| asked.narrate(index, namer))
            };
            let lists = &self.context.options.lists;
            self.journal.note(
                self.rules,
                self.world,
                lists,
                crate::state::EVERYONE,
                Tone::Order,
                &line,
            );
        }
    }

    #[cold]
    fn dead_end(&self, side: i64, problem: &str, hint: &str) -> Fault {
        let namer = Namer::new(self.rules, self.world, Eyes::default(), &self.context.lists);
        fault(Code::DeadEnd, format!("{} {problem}", namer.show(&Type::Side, side)), hint)
    }
}
