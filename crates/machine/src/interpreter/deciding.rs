//! Instructions that list options, and wait for a side to take one.

use scn_bytecode::Rules;
use scn_bytecode::fault::{Fault, fault, nothing_there};
use scn_bytecode::instr::{ASK_AGAIN, Reg};
use scn_diagnostic::Code;
use scn_ir::*;

use crate::interpreter::env::Env;
use crate::interpreter::log::Log;
use crate::random::Luck;
use crate::state::{Context, Pending, Question, Registers, STEP_BUDGET};

pub const MAX_OPTIONS: usize = 100_000;

pub enum Items {
    List(i64),
    Constants(u32),
}

#[inline(always)]
fn check_room(env: &Env<'_>, more: usize) -> Result<(), Fault> {
    let count = env.context.options.entries.len() + more;
    if count > MAX_OPTIONS { Err(too_many_options()) } else { Ok(()) }
}

#[inline(never)]
pub fn offer(
    env: &mut Env<'_>,
    action: ActionId,
    values: &[i64],
    has_lists: bool,
) -> Result<(), Fault> {
    check_room(env, 1)?;
    let (Context { options, lists, .. }, topic) = (&mut *env.context, Topic::Action(action));
    if has_lists {
        return options.push_with_lists(topic, values, lists, &env.rules.program);
    }
    options.push(topic, values);
    Ok(())
}

#[inline(always)]
pub fn offer_pair(
    env: &mut Env<'_>,
    action: ActionId,
    pair: [i64; 2],
    count: u8,
) -> Result<(), Fault> {
    check_room(env, 1)?;
    env.context.options.push_pair(Topic::Action(action), pair, count);
    Ok(())
}

#[inline(never)]
pub fn offer_each(env: &mut Env<'_>, action: ActionId, items: Items) -> Result<(), Fault> {
    let Context { options, lists, .. } = &mut *env.context;
    let items = match items {
        Items::List(list) => lists.get(list),
        Items::Constants(list) => &env.rules.code.constants[list as usize],
    };
    options.push_each(Topic::Action(action), items);
    check_room(env, 0)
}

/// A side is asked only about an event that it hears of, with units that it sees.
pub fn begin_interrupt(env: &mut Env<'_>, action: ActionId, row: &[i64]) -> Result<bool, Fault> {
    let (program, world) = (&env.rules.program, &*env.world);
    let (Some(event), [side, values @ ..]) = (program[action].interrupts, row) else {
        return Ok(false);
    };
    let viewpoint = world.seat_viewpoint(world.players[world.side(*side)?].into());
    let is_seen = |(parameter, &value): (&Parameter, &i64)| {
        parameter.ty != Type::Unit || value == NONE || world.handle(viewpoint, value).is_some()
    };
    if viewpoint.mask & env.context.manner.audience == 0
        || !program[event].parameters.iter().zip(values).all(is_seen)
    {
        return Ok(false);
    }
    let options = &mut env.context.options;
    options.clear();
    options.interrupt = Some(action);
    options.occasion.extend(values);
    Ok(true)
}

/// Gives nothing if it must wait.
#[inline(always)]
pub fn decide(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    r: &mut Registers<'_>,
    [side, subject]: [i64; 2],
    picks: Reg,
    may_pass: bool,
) -> Result<Option<i64>, Fault> {
    let question = Question { side: env.world.side(side)? as u8, asked: None, subject };
    let chosen = match env.context.answer.take() {
        Some(ASK_AGAIN) => return Ok(Some(ASK_AGAIN)),
        Some(chosen) => chosen as usize,
        None => {
            let options = &mut env.context.options;
            match (options.entries.is_empty(), may_pass) {
                (false, false) => {}
                (true, false) if options.is_open => {
                    // Whoever runs the game looks for a legal value.
                    return put(env, log, &mut Luck::default(), question).map(|_| None);
                }
                (true, false) => return Err(no_action(env.rules, question.side)),
                (true, true) if !options.is_open => return Ok(Some(NONE)),
                (_, true) => options.push(Topic::Pass, &[]),
            }
            let Some(chosen) = put(env, log, luck, question)? else { return Ok(None) };
            chosen
        }
    };
    if log.is_read() {
        log.tell_order(env, question, chosen);
    }
    let options = &env.context.options;
    let Some(entry) = options.entries.get(chosen) else { return Ok(Some(NONE)) };
    let Topic::Action(action) = entry.topic else { return Ok(Some(NONE)) };
    match entry.pair().filter(|_| options.lists.items.is_empty()) {
        Some(pair) => (r[picks], r[picks.wrapping_add(1)]) = pair.into(),
        None => fetch_picks(env, r, chosen, picks)?,
    }
    Ok(Some(action.0.into()))
}

#[inline(never)]
fn fetch_picks(
    env: &mut Env<'_>,
    r: &mut Registers<'_>,
    chosen: usize,
    picks: Reg,
) -> Result<(), Fault> {
    let Context { options, lists, .. } = &mut *env.context;
    let Some((topic, values)) = options.get(chosen) else { return Ok(()) };
    let types = env.rules.program.argument_types(topic);
    for ((register, &value), ty) in (picks..=Reg::MAX).zip(values).zip(types) {
        r[register] = if ty.is_list() { lists.copy_of(&options.lists, value)? } else { value };
    }
    Ok(())
}

/// Gives nothing if it must wait. A question with one answer is not asked, unless that is a card:
/// the others would learn that the hand has only copies of it.
pub fn ask(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    id: QuestionId,
    [side, subject, answers]: [i64; 3],
) -> Result<Option<i64>, Fault> {
    let question = Question { side: env.world.side(side)? as u8, asked: Some(id), subject };
    let chosen = match env.context.answer.take() {
        Some(chosen) => Some(chosen as usize),
        None => {
            let Context { options, lists, .. } = &mut *env.context;
            options.clear();
            options.push_each(Topic::Answer(id), lists.get(answers));
            let program = &env.rules.program;
            let is_of_cards = program[id].answer == Type::Kind
                && lists.first(answers).is_some_and(|kind| program.card(kind).is_some());
            match options.entries.len() {
                0 => {
                    return Err(no_answer(env.rules, question.side));
                }
                1 if !is_of_cards => env.spend_on_line().map(|()| Some(0))?,
                _ => put(env, log, luck, question)?,
            }
        }
    };
    let Some(chosen) = chosen else { return Ok(None) };
    if log.is_read() {
        log.tell_order(env, question, chosen);
    }
    let answer = env.context.options.get(chosen).and_then(|(_, values)| values.first());
    answer.map(|&answer| Some(answer)).ok_or_else(|| nothing_there("an answer"))
}

/// Puts a question to a side. Gives the option if luck takes one, and otherwise waits.
#[inline(always)]
fn put(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    question: Question,
) -> Result<Option<usize>, Fault> {
    log.end_walk(env);
    env.world.decisions += 1;
    env.lengthen(2)?;
    let context = &mut *env.context;
    (context.fuel, context.trigger, context.causes) = (STEP_BUDGET, None, 0);
    context.extra_steps = 0;
    // Simultaneous rounds are all begun before any is decided.
    if context.rounds == 0
        && let Some(stream) = luck.stream_of(question.side)
    {
        return Ok(Some(stream.below(context.options.entries.len())));
    }
    context.pending = Pending::Decision(question);
    Ok(None)
}

#[cold]
fn too_many_options() -> Fault {
    let hint = "each `pick` multiplies the options; ask for some of them with `choose` in the action's body";
    fault(Code::TooBig, format!("this decision has more than {MAX_OPTIONS} options"), hint)
}

#[cold]
pub fn no_action(rules: &Rules, side: u8) -> Fault {
    let message = format!(
        "{} must act, but has no legal action",
        rules.program.sides[usize::from(side)].title
    );
    fault(
        Code::DeadEnd,
        message,
        "test for this first, or write `may act` where doing nothing is allowed",
    )
}

#[cold]
fn no_answer(rules: &Rules, side: u8) -> Fault {
    let side = &rules.program.sides[usize::from(side)].title;
    let message = format!("{side} must choose, but there is nothing to choose from");
    fault(Code::DeadEnd, message, "ask only `if any(...)` of that list")
}
