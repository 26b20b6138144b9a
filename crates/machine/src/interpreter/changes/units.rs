//! Instructions that bring units in, move them, and change who commands them.

use scn_bytecode::fault::Fault;
use scn_bytecode::sides::{EVERYONE, bit};
use scn_ir::*;

use crate::events::Event;
use crate::interpreter::changes::secrets;
use crate::interpreter::env::{Env, LOG_STEPS};
use crate::interpreter::log::Log;
use crate::interpreter::queries::table;
use crate::state::Credit;

#[inline(never)]
pub fn create(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    kind: i64,
    side: i64,
    mut at: i64,
) -> Result<i64, Fault> {
    env.caches.answers.forget();
    let is_table = !env.world.crowds.is_empty();
    let unit = env.world.create(env.rules, kind, side, if is_table { NONE } else { at })?;
    env.caches.rosters.update(env.rules, env.world, unit);
    if is_table {
        at = table::room_for(env, env.rules.program.first_movement(), unit, at)?;
        env.world.relocate(unit, at)?;
        env.caches.answers.forget();
    }
    log.tell_of_unit(env, unit, Event::Created(unit))?;
    Ok(unit)
}

pub fn relocate(env: &mut Env<'_>, log: &mut Log<'_>, unit: i64, to: i64) -> Result<(), Fault> {
    env.spend(LOG_STEPS)?;
    if log.is_read()
        && !env.context.manner.quiet
        && env.context.walker.is_none_or(|(walker, _)| walker != unit)
    {
        log.end_walk(env);
        env.context.walker = Some((unit, env.world.unit(unit)?.at));
    }
    env.world.relocate(unit, to)
}

pub fn change_side(env: &mut Env<'_>, log: &mut Log<'_>, id: i64, side: i64) -> Result<(), Fault> {
    let side = if side == NONE { NONE } else { env.world.side(side)? as i64 };
    let unit = env.world.unit_mut(id)?;
    if i64::from(unit.side) == side {
        return Ok(());
    }
    (unit.side, unit.seen, unit.known) =
        (side as i32, unit.seen | bit(side), unit.known | bit(side));
    let layout = &env.rules.layout;
    for (_, _, offset) in
        layout.stored(Owner::Unit).filter(|(_, field, _)| field.secret_to.is_some())
    {
        env.world.store.cells[layout.units.row(id as usize) + offset + 1] |= i64::from(bit(side));
    }
    secrets::update_numberings(env, id);
    log.disclose(bit(side));
    log.tell_of_unit(env, id, Event::ChangedSide(id))
}

pub fn change_player(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    side: i64,
    seat: i64,
) -> Result<(), Fault> {
    let (index, named) = (env.world.side(side)?, env.world.side(seat)?);
    // A side that has no seat of its own stands for whoever plays it.
    let seat = if env.rules.seats().any(|seat| seat.index() == named) {
        named as u8
    } else {
        env.world.players[named]
    };
    let leaver = std::mem::replace(&mut env.world.players[index], seat);
    if leaver != seat {
        if env.world.turn > 0 {
            hand_over(env, SideId::new(index), SideId(leaver.into()))?;
        }
        env.spend_on_line()?;
        env.world.update_sight();
        env.caches.rosters.forget();
        log.disclose(bit(seat.into()));
        log.tell(env, EVERYONE, Event::ChangedPlayer { side, seat: seat.into() });
    }
    Ok(())
}

/// A seat with no side of its own keeps what its side has scored so far.
fn hand_over(env: &mut Env<'_>, side: SideId, leaver: SideId) -> Result<(), Fault> {
    let program = &env.rules.program;
    if program.edition != Edition::FIRST && program[leaver].role == SideRole::Seat {
        let keep = |(credit, points): (Credit, i64)| {
            let kept_by = credit.kept_by.or((credit.side == side).then_some(leaver));
            (Credit { kept_by, ..credit }, points)
        };
        for (credit, points) in std::mem::take(&mut env.world.ledger).into_iter().map(keep) {
            env.world.credit(credit, Fraction::unpack(points))?;
        }
    }
    env.world.follow_sides(env.rules);
    Ok(())
}
