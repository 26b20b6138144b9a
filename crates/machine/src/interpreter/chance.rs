//! Instructions that wait for chance. Each outcome that they wait for is equally likely.
//! Each gives nothing if it must wait.

use scn_bytecode::fault::{Fault, fault, nothing_there};
use scn_diagnostic::Code;
use scn_ir::*;

use crate::events::Event;
use crate::interpreter::env::Env;
use crate::interpreter::log::Log;
use crate::random::Luck;
use crate::state::{Chance, Context, Lists, Pending};

/// The outcome that has been given, or else one from luck.
#[inline(always)]
pub(super) fn outcome(
    context: &mut Context,
    luck: &mut Luck<'_>,
    chance: Chance,
    outcomes: usize,
) -> Option<usize> {
    if let Some(answer) = context.answer.take() {
        return Some(answer as usize);
    }
    let outcome = luck.dice.as_mut().map(|dice| dice.below(outcomes));
    if outcome.is_none() {
        context.pending = Pending::Chance(chance);
    }
    outcome
}

#[inline(never)]
pub fn throw(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    count: i64,
    threshold: i64,
    index: u32,
    purpose: Option<RuleId>,
) -> Result<Option<i64>, Fault> {
    let pool = &env.rules.code.pools[index as usize];
    if env.context.answer.is_none() {
        if count > pool.most_dice() {
            return Err(too_many_dice(count, pool.most_dice()));
        }
        let threshold = if pool.has_targets() { threshold } else { 0 };
        env.context.throw.begin(count.max(0) as usize, threshold);
    }
    let total = loop {
        if let Some(total) = env.context.throw.total(pool) {
            break total;
        }
        if env.context.answer.is_none() {
            env.spend(1)?;
            env.lengthen(1)?;
        }
        let Some(side) = outcome(env.context, luck, Chance::Die { pool: index }, pool.die.sides())
        else {
            return Ok(None);
        };
        env.context.throw.add(pool, pool.die.face(side));
    };
    env.spend_on_line()?;
    if log.is_read() && !env.context.throw.faces.is_empty() {
        log.tell(env, env.context.manner.audience, Event::Thrown { pool, total, purpose });
    }
    Ok(Some(total))
}

#[inline(always)]
pub fn throw_one(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    pool: u32,
    purpose: Option<RuleId>,
) -> Result<Option<i64>, Fault> {
    // Luck is given only where nobody reads the log.
    let (Some(dice), None) = (&mut luck.dice, env.context.answer) else {
        return throw(env, log, luck, 1, 0, pool, purpose);
    };
    let die = &env.rules.code.pools[pool as usize].die;
    let face = die.face(dice.below(die.sides()));
    env.spend(1)?;
    env.lengthen(1)?;
    env.spend_on_line().map(|()| Some(face))
}

pub fn draw(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    list: i64,
    ty: u32,
) -> Result<Option<i64>, Fault> {
    if env.context.answer.is_none() {
        env.spend_on_line()?;
    }
    let count = env.context.lists.get(list).len();
    let index = if count > 1 {
        outcome(env.context, luck, Chance::Draw { list, ty }, count)
    } else {
        Some(0)
    };
    let Some(index) = index else { return Ok(None) };
    let (items, item_type) = (env.context.lists.get(list), &env.rules.code.types[ty as usize]);
    let drawn = items.get(index).copied().or(item_type.is_optional().then_some(NONE));
    let drawn = drawn.ok_or_else(|| nothing_there("something to draw"))?;
    if count > 1 {
        log.tell(env, env.context.manner.audience, Event::Drawn { ty: item_type, value: drawn });
    }
    Ok(Some(drawn))
}

/// One step of a Fisher-Yates shuffle. `cursor` is the part of the list not yet settled.
pub fn stir(
    env: &mut Env<'_>,
    luck: &mut Luck<'_>,
    cursor: &mut i64,
) -> Result<Option<i64>, Fault> {
    let count = env.context.lists.get(*cursor).len();
    if count < 2 {
        return Ok(Some(0));
    }
    let Some(index) = outcome(env.context, luck, Chance::Shuffle { count: count as u32 }, count)
    else {
        return Ok(None);
    };
    env.spend(2)?;
    env.lengthen(1)?;
    env.context.lists.get_mut(*cursor).swap(index % count, count - 1);
    *cursor = Lists::handle(Lists::range(*cursor).start, count - 1);
    Ok(Some(1))
}

#[cold]
fn too_many_dice(count: i64, most: i64) -> Fault {
    let message = format!("this throws {count} dice, and the most is {most}");
    fault(Code::BadDice, message, "add up several throws")
}
