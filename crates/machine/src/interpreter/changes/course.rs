//! Instructions for the course of a game: turns, phases, points and the result.

use scn_bytecode::fault::{Fault, fault, overflow};
use scn_bytecode::instr::Reg;
use scn_bytecode::sides::{EVERYONE, REFEREE, bit, sides_in};
use scn_diagnostic::Code;
use scn_ir::*;

use crate::events::Event;
use crate::interpreter::env::{Env, LOG_STEPS};
use crate::interpreter::log::Log;
use crate::state::{Credit, Registers, STEP_BUDGET};

#[inline]
pub fn begin_turn(env: &mut Env<'_>, log: &mut Log<'_>) -> Result<(), Fault> {
    if env.world.turn >= MAX_TURNS {
        let hint = "give it a turn limit, as in: ending \"Nightfall\" after 20 turns";
        return Err(fault(
            Code::Runaway,
            format!("this game has not ended after {MAX_TURNS} turns"),
            hint,
        ));
    }
    log.before_turn(env);
    env.world.turn += 1;
    // A turn with no decision in it earns only a little more of the budget.
    env.context.fuel = STEP_BUDGET.min(env.context.fuel + STEP_BUDGET / 100);
    env.lengthen(1)?;
    log.tell(env, EVERYONE, Event::TurnBegun);
    Ok(())
}

/// Gives the phase that it was.
#[inline(always)]
pub fn enter_phase(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    phase: PhaseId,
    r: &Registers<'_>,
    args: Reg,
    count: u8,
) -> i64 {
    let outer = std::mem::replace(&mut env.world.phase, phase.0.into());
    env.context.fuel -= LOG_STEPS;
    env.context.length += 1;
    if log.is_read() {
        let event = Event::PhaseBegun { phase, values: r.row(args, count) };
        log.tell(env, env.context.manner.audience, event);
    }
    outer
}

pub fn use_map(env: &mut Env<'_>, log: &mut Log<'_>, map: i64) -> Result<(), Fault> {
    log.end_walk(env);
    env.caches.forget_world();
    env.world.lay_out(env.rules, map)?;
    env.spend(LOG_STEPS + env.world.occupants.len() as i64)?;
    log.tell(env, EVERYONE, Event::MapLaidOut);
    Ok(())
}

/// Shares points exactly among a list of sides. A side listed twice gets two shares.
pub fn award(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    rule: RuleId,
    [points, sides]: [i64; 2],
) -> Result<(), Fault> {
    let (mut listed, mut shares) = (0, 0);
    for own in env.context.lists.get(sides).iter().map(|&side| bit(side) & env.rules.present) {
        (listed, shares) = (listed | own, shares + i64::from(own != 0));
    }
    let (numerator, denominator) = Fraction::unpack(points).parts();
    if shares == 0 || numerator == 0 {
        return Ok(());
    }
    let audience = env.context.manner.audience | REFEREE;
    for side in sides_in(listed).map(|side| i64::from(side.0)) {
        let own = env.context.lists.get(sides).iter().filter(|&&listed| listed == side).count();

        let share =
            Fraction::new(numerator * own as i64, denominator * shares).ok_or_else(overflow)?;
        env.spend_on_line()?;
        env.world
            .credit(Credit { side: SideId(side as u32), rule, audience, kept_by: None }, share)?;
        log.tell(env, audience, Event::Scored { side, rule, points: share });
    }
    Ok(())
}

/// With no list of sides the grades decide, or else the most points, unless all have the same.
pub fn set_winners(env: &mut Env<'_>, sides: Option<i64>) -> Result<(), Fault> {
    if let Some(sides) = sides {
        env.world.winners =
            env.context.lists.get(sides).iter().fold(0, |mask, &side| mask | bit(side));
        return Ok(());
    }
    if !env.world.grades.is_empty() {
        let wins = env.world.grades.iter().filter(|(_, grade)| grade.is_win);
        env.world.winners = wins.fold(0, |mask, (side, _)| mask | 1 << side.0);
        return Ok(());
    }
    let (mut best, mut leaders, mut all) = (None, 0, 0_u32);
    for seat in env.rules.players() {
        let score = Some(env.world.seat_score(seat.index(), REFEREE).ok_or_else(overflow)?);
        all |= 1 << seat.0;
        if score > best {
            (best, leaders) = (score, 0);
        }
        leaders |= u32::from(score == best) << seat.0;
    }
    env.world.winners = if leaders == all && all.count_ones() > 1 { 0 } else { leaders };
    Ok(())
}

/// In a draw nobody loses.
pub fn list_losers(env: &mut Env<'_>) -> Result<i64, Fault> {
    let world = &*env.world;
    let losers =
        env.rules.players().filter(|seat| world.winners != 0 && !world.has_won(seat.index()));
    env.context.lists.add(losers.map(|seat| seat.0.into()))
}

pub fn finish_game(env: &mut Env<'_>, log: &mut Log<'_>) {
    env.world.is_over = true;
    log.tell(env, EVERYONE, Event::Ended);
}
