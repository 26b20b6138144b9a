//! Instructions that change who knows what.

use scn_bytecode::fault::{Fault, nothing_there};
use scn_bytecode::instr::Change;
use scn_bytecode::sides::{EVERYONE, Mask, bit};
use scn_ir::*;

use crate::events::Event;
use crate::interpreter::cards;
use crate::interpreter::env::Env;
use crate::interpreter::log::Log;
use crate::interpreter::queries::table::{is_covered, room_for};
use crate::state::{Life, Registers, Visibility};

/// Whether a change would let a preview's seat know what it does not, which is then left undone.
#[cold]
pub fn would_tell_preview(env: &Env<'_>, change: &Change, r: &Registers<'_>) -> bool {
    let (world, seat) = (&*env.world, env.context.viewpoint);
    match *change {
        Change::RevealUnit { unit, .. } | Change::SetSide { unit, .. } => {
            !world.can_name(seat, r[unit])
        }
        Change::RevealField { field, owner, .. } => {
            !world.knows_field(env.rules, seat, field, r[owner]).unwrap_or(false)
        }
        Change::RevealRules { secret, .. } => world.knowers[secret.index()] & seat.mask == 0,
        _ => false,
    }
}

pub fn is_news(env: &Env<'_>, unit: i64, to: Mask) -> bool {
    env.world.units.get(unit as usize).is_some_and(|unit| {
        to & env.rules.present & !unit.known != 0
            || (to == EVERYONE && unit.visibility != Visibility::Public)
    })
}

/// Call after a unit's side has changed, or who sees or knows it.
pub fn update_numberings(env: &mut Env<'_>, unit: i64) {
    env.world.update_numberings(unit as u32);
    env.caches.rosters.update(env.rules, env.world, unit);
}

/// After a reveal to only some sides, nobody else is told, not even the owner.
pub fn reveal_unit(env: &mut Env<'_>, log: &mut Log<'_>, id: i64, to: Mask) -> Result<(), Fault> {
    log.end_walk(env);
    let unit = env.world.unit_mut(id)?;
    let mut before = *unit;
    if to == EVERYONE {
        unit.set_visibility(Visibility::Public);
    }
    (unit.seen, unit.known) = (unit.seen | to, unit.known | to);
    update_numberings(env, id);
    make_room(env, id, before.visibility)?;
    before.at = env.world.unit(id)?.at;
    // When all learn of a unit, its owner learns that it has been found.
    log.disclose(if to == EVERYONE { to } else { to & !before.known });
    log.tell(env, to, Event::UnitRevealed { unit: id, before, to });
    Ok(())
}

pub fn conceal(env: &mut Env<'_>, log: &mut Log<'_>, id: i64, wholly: bool) -> Result<(), Fault> {
    let visibility = if wholly { Visibility::Hidden } else { Visibility::Masked };
    let before = *env.world.unit(id)?;
    if before.life == Life::Removed {
        return Ok(());
    }
    log.end_walk(env);
    if before.visibility != visibility {
        log.tell_of_unit(env, id, Event::Concealed { unit: id, wholly })?;
    }
    env.world.unit_mut(id)?.set_visibility(visibility);
    if *env.world.unit(id)? != before {
        update_numberings(env, id);
    }
    make_room(env, id, before.visibility)
}

/// Others may have come to stand on a figure while it was hidden. It comes into view beside them.
fn make_room(env: &mut Env<'_>, id: i64, was: Visibility) -> Result<(), Fault> {
    let (program, unit) = (&env.rules.program, *env.world.unit(id)?);
    let comes_into_view = was == Visibility::Hidden && unit.visibility != was;
    if comes_into_view && program.edition > Edition::FIRST && is_covered(env, id) {
        // With no room anywhere near, it is better left where it is than the game stopped.
        let at = room_for(env, program.first_movement(), id, unit.at).unwrap_or(unit.at);
        env.world.relocate(id, at)?;
        env.caches.answers.forget();
    }
    Ok(())
}

/// The cell that says who knows a secret field.
fn knowledge<'e>(env: &'e mut Env<'_>, field: FieldId, owner: i64) -> Result<&'e mut i64, Fault> {
    env.caches.table.edition += 1;
    let is_secret = env.rules.layout.fields[field.index()].secret_to.is_some();
    let cell = env.world.cell(env.rules, field, owner)?.filter(|_| is_secret);
    Ok(&mut env.world.store.cells[cell.ok_or_else(|| nothing_there("a secret value"))? + 1])
}

pub fn reveal_field(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    field: FieldId,
    owner: i64,
    to: Mask,
) -> Result<(), Fault> {
    if env.rules.layout.fields[field.index()].is_pile {
        return cards::reveal(env, log, env.world.pile(env.rules, field, owner)?, None, to);
    }
    let knowers = knowledge(env, field, owner)?;
    let newly = to & !(*knowers as Mask);
    *knowers |= i64::from(to);
    if newly & env.rules.present == 0 {
        return Ok(());
    }
    log.disclose(newly);
    env.spend_on_line()?;
    log.tell(env, to, Event::FieldRevealed { field, owner });
    Ok(())
}

pub fn hide_field(env: &mut Env<'_>, id: FieldId, owner: i64) -> Result<(), Fault> {
    let field = &env.rules.layout.fields[id.index()];
    if field.is_pile {
        let pile = env.world.pile(env.rules, id, owner)?;
        env.world.piles.stacks[pile].cards.iter_mut().for_each(|card| card.shown = 0);
        return Ok(());
    }
    let insiders = match field.owner {
        Owner::Side => bit(owner),
        Owner::Unit => bit(env.world.unit(owner)?.side.into()),
        _ => 0,
    };
    *knowledge(env, id, owner)? = (field.secret_to.unwrap_or(0) | insiders).into();
    Ok(())
}

pub fn reveal_rules(env: &mut Env<'_>, log: &mut Log<'_>, secret: SecretId, to: Mask) {
    env.caches.table.edition += 1;
    let knowers = &mut env.world.knowers[secret.index()];
    let newly = to & !*knowers & env.rules.present;
    // A rule that reveals its own secret is heard by the new knowers from here on.
    if *knowers & env.rules.present & !env.context.manner.audience == 0 {
        env.context.manner.audience |= to;
    }
    *knowers |= to;
    if newly != 0 {
        log.disclose(newly);
        log.tell(env, newly, Event::RulesRevealed { secret, to: newly });
    }
}

pub fn insiders_of(env: &Env<'_>, units: i64) -> Mask {
    let units =
        env.context.lists.get(units).iter().filter_map(|&unit| env.world.units.get(unit as usize));
    units.fold(EVERYONE, |mask, unit| mask & unit.known)
}

pub fn deal_handles(env: &mut Env<'_>, log: &mut Log<'_>, units: i64) -> Result<(), Fault> {
    log.end_walk(env);
    let list = env.context.lists.get(units);
    env.world.deal_handles(list);
    env.caches.rosters.forget();
    // Where the units stand apart, everyone sees which number has gone to which spot.
    let spot = |unit: &i64| env.world.units.get(*unit as usize).map(|unit| unit.at);
    if list.windows(2).any(|pair| spot(&pair[0]) != spot(&pair[1])) {
        log.disclose(EVERYONE);
    }
    env.spend((list.len() * env.world.units.len()) as i64 / 16)?;
    env.spend_on_line()?;
    log.tell(env, EVERYONE, Event::Shuffled { units });
    Ok(())
}
