//! Instructions that call, unwind, or part and join threads.

use scn_bytecode::fault::Fault;
use scn_bytecode::instr::{ASK_AGAIN, Control, Pc, Reg, SINK};
use scn_bytecode::sides::Manner;
use scn_ir::*;

use crate::interpreter::cards;
use crate::interpreter::chance;
use crate::interpreter::deciding;
use crate::interpreter::env::Env;
use crate::interpreter::log::Log;
use crate::interpreter::trace;
use crate::random::Luck;
use crate::state::{Junction, Life, Pending, Preview, Registers, Viewpoint};

const MAX_QUEUED_VALUES: usize = 1_000_000;
const GO_ON: Flow = Flow::Give(0);
const WAIT: Flow = Flow::Leave(Transfer::Wait);

/// What an instruction asks the main loop to do next.
pub enum Flow {
    Give(i64),
    Leave(Transfer),
}

/// Where a thread goes, other than on through its routine.
pub enum Transfer {
    Call {
        to: Pc,
        args: Reg,
    },
    Return {
        value: i64,
        keeps_lists: bool,
    },
    /// The context's frames and position have been replaced.
    Unwound,
    /// For what `Context::pending` says.
    Wait,
    /// The thread ends with this value.
    Finish(i64),
}

impl Flow {
    #[inline(always)]
    pub(super) fn call(to: Pc, args: Reg) -> Self {
        Self::Leave(Transfer::Call { to, args })
    }

    /// Waits if there is no answer yet.
    #[inline(always)]
    pub(super) fn of_answer(answer: Option<i64>) -> Self {
        answer.map_or(WAIT, Self::Give)
    }
}

#[inline(always)]
pub fn run_control(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    control: &Control,
    r: &mut Registers<'_>,
) -> Result<Flow, Fault> {
    Ok(match *control {
        Control::Raise { to, args, count } if env.context.is_handling => {
            enqueue(env, to, r.row(args, count))?
        }
        Control::Raise { to, args, .. } => Flow::call(to, args),
        Control::BeginHandling => {
            Flow::Give(std::mem::replace(&mut env.context.is_handling, true).into())
        }
        Control::CallQueued { args } => dequeue(env, r, args).unwrap_or(Flow::Give(0)),
        Control::CallTimer { args } => call_timer(env, r, args).unwrap_or(Flow::Give(0)),
        Control::CatchEndTurn(here) => {
            env.context.turn_frame = here.then_some(env.context.frames.len() as u32);
            GO_ON
        }
        Control::EndTurn { drain } => match env.context.turn_frame {
            Some(depth) if env.world.ending.is_none() => unwind(env, log, depth as usize, drain),
            _ => GO_ON,
        },
        Control::End { .. } if env.world.ending.is_some() => GO_ON,
        Control::End { ending, finish } => {
            env.world.ending = Some(ending);
            log.count(env.rules.program[ending].rule);
            if env.context.is_script {
                Flow::call(finish, SINK)
            } else if env.context.preview != Preview::No && env.rules.analysis.has_secrets() {
                // The result could turn on anything.
                wait_for(env, Pending::Nothing)
            } else {
                unwind(env, log, 0, finish)
            }
        }

        Control::Draw { list, ty, .. } => {
            Flow::of_answer(chance::draw(env, log, luck, r[list], ty)?)
        }
        Control::Stir { cursor } => Flow::of_answer(chance::stir(env, luck, &mut r[cursor])?),
        Control::Cards { act, args } => {
            let act = env.rules.code.card_acts[act as usize];
            Flow::of_answer(cards::transfer(env, log, luck, act, r.row(args, 3))?)
        }
        Control::PutCard { args } => Flow::of_answer(cards::put(env, log, luck, r.row(args, 3))?),

        Control::BeginRound => begin_round(env, log),
        Control::EndRound if env.context.rounds == 1 && !env.context.is_script => {
            wait_for(env, Pending::Round(Junction::End))
        }
        Control::EndRound => {
            env.context.rounds = env.context.rounds.saturating_sub(1);
            GO_ON
        }
        Control::JoinRounds if takes_rounds_in_turn(env) => GO_ON,
        Control::JoinRounds => match env.context.answer.take() {
            Some(_) => GO_ON,
            None => wait_for(env, Pending::Round(Junction::Join)),
        },

        Control::BeginInterrupt { action, args, count } => {
            Flow::Give(deciding::begin_interrupt(env, action, r.row(args, count))?.into())
        }
        Control::OpenPick => {
            env.context.options.is_open = true;
            GO_ON
        }
        Control::Ask { .. } if env.context.answer.take_if(|it| *it == ASK_AGAIN).is_some() => {
            Flow::Give(0)
        }
        Control::Ask { question, side, subject, answers, answer } => {
            let Some(given) =
                deciding::ask(env, log, luck, question, [r[side], r[subject], r[answers]])?
            else {
                return Ok(WAIT);
            };
            r[answer] = given;
            Flow::Give(1)
        }
        Control::AskAgain => {
            (env.context.answer, env.context.has_ruled) = (Some(ASK_AGAIN), env.context.rounds > 0);
            GO_ON
        }
        Control::IsPreview => Flow::Give((env.context.preview != Preview::No).into()),
        Control::BeginRoll { site } if env.context.preview == Preview::UpToRoll => {
            match env.context.answer.take() {
                None => wait_for(env, Pending::Roll(site)),
                Some(0) => GO_ON,
                Some(_) => {
                    env.context.frames.clear();
                    env.context.preview = Preview::OfRoll;
                    GO_ON
                }
            }
        }
        Control::EndRoll { src }
            if env.context.preview == Preview::OfRoll && env.context.frames.is_empty() =>
        {
            Flow::Leave(Transfer::Finish(r[src]))
        }
        Control::EndPreview | Control::MeetSecret { ends_preview: true }
            if env.context.preview != Preview::No =>
        {
            wait_for(env, Pending::Nothing)
        }
        Control::BeginRoll { .. }
        | Control::EndRoll { .. }
        | Control::EndPreview
        | Control::MeetSecret { .. } => GO_ON,
        Control::Request { request, args, .. } => match env.context.answer.take() {
            Some(answer) => Flow::Give(answer),
            None => wait_for(env, Pending::Request(request, env.context.base + u32::from(args))),
        },
    })
}

fn wait_for(env: &mut Env<'_>, pending: Pending) -> Flow {
    env.context.pending = pending;
    WAIT
}

/// Only the outermost `simultaneously` of the game itself has a thread for each round.
fn takes_rounds_in_turn(env: &Env<'_>) -> bool {
    env.context.rounds > 0 || env.context.is_script
}

fn begin_round(env: &mut Env<'_>, log: &mut Log<'_>) -> Flow {
    match env.context.answer.take() {
        None if !takes_rounds_in_turn(env) => {
            log.end_walk(env);
            wait_for(env, Pending::Round(Junction::Fork))
        }
        Some(0) => Flow::Give(0),
        _ => {
            env.context.rounds += 1;
            Flow::Give(1)
        }
    }
}

fn enqueue(env: &mut Env<'_>, routine: Pc, values: &[i64]) -> Result<Flow, Fault> {
    if env.context.queue.len() > MAX_QUEUED_VALUES {
        return Err(trace::out_of_steps(env.rules, env.context));
    }
    let head = [
        routine.into(),
        env.context.manner.pack(),
        trace::causes(env.context) as i64,
        values.len() as i64,
    ];
    env.context.queue.extend(head.iter().chain(values));
    Ok(GO_ON)
}

#[inline]
fn dequeue(env: &mut Env<'_>, r: &mut Registers<'_>, args: Reg) -> Option<Flow> {
    let context = &mut *env.context;
    context.is_handling = !context.queue.is_empty();
    (context.trigger, context.causes) = (None, 0);
    let mut next = || context.queue.pop_front();
    let (routine, manner, causes, count) = (next()?, next()?, next()?, next()?);
    r.fill(args, context.queue.drain(..(count as usize).min(context.queue.len())));
    (context.manner, context.causes) = (Manner::unpack(manner), causes as u64);
    Some(Flow::call(routine as Pc, args))
}

/// Timers that are due together fire in the order in which they were set.
fn call_timer(env: &mut Env<'_>, r: &mut Registers<'_>, args: Reg) -> Option<Flow> {
    let index = env.world.timers.iter().position(|timer| timer.due <= env.world.turn)?;
    let timer = env.world.timers.remove(index)?;
    r.fill(args, timer.captures);
    env.context.manner = Manner { audience: timer.audience, quiet: false };
    Some(Flow::call(env.rules.code.entries.timers[timer.timer.index()], args))
}

/// Abandons all but `depth` frames, and goes on at `to` in the routine that they had called.
fn unwind(env: &mut Env<'_>, log: &mut Log<'_>, depth: usize, to: Pc) -> Flow {
    log.end_walk(env);
    let context = &mut *env.context;
    context.base = context.frames.get(depth).map_or(context.base, |frame| frame.base);
    context.frames.truncate(depth);
    context.lists.unfinished.clear();
    (context.pc, context.manner) = (to, Manner::default());
    // A preview never stops looking as its seat does.
    if context.preview == Preview::No {
        context.viewpoint = Viewpoint::default();
        context.has_left_rounds |= std::mem::take(&mut context.rounds) > 0;
    }
    env.world.phase = NONE;
    for unit in env.world.units.iter_mut().filter(|unit| unit.life == Life::Doomed) {
        unit.life = Life::InPlay;
    }
    Flow::Leave(Transfer::Unwound)
}
