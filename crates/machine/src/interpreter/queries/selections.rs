//! Selections of units, answered from the indexes of the state.

use scn_bytecode::fault::Fault;

use scn_ir::*;

use crate::interpreter::env::Env;
use crate::state::Observer;

/// The units in play that the one who is looking sees, in the order of their handles.
#[inline(always)]
pub fn list_units(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    side: Option<i64>,
    at: Option<i64>,
) -> Result<i64, Fault> {
    let Some(place) = at.filter(|&at| at != NONE) else {
        return go_through_all(env, kind, side, at);
    };
    let (rules, world, viewpoint) = (env.rules, &*env.world, env.context.viewpoint);
    let items = &mut env.context.lists.items;
    let start = items.len();
    for (id, unit) in world.units_at(place) {
        if viewpoint.sees(unit) && unit.matches(rules, viewpoint, kind, side) {
            items.push(id.into());
        }
    }
    if items.len() > start + 1 {
        let handles = &world.numbering(viewpoint).handles;
        items[start..].sort_unstable_by_key(|&id| handles[id as usize]);
    }
    env.context.lists.since(start)
}

#[inline(never)]
fn go_through_all(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    side: Option<i64>,
    at: Option<i64>,
) -> Result<i64, Fault> {
    let (rules, world, viewpoint) = (env.rules, &*env.world, env.context.viewpoint);
    let roster = &world.numbering(viewpoint).roster;
    let fits = |&id: &i64| {
        let unit = &world.units[id as usize];
        unit.matches(rules, viewpoint, kind, side) && at.is_none_or(|at| unit.at == at)
    };
    env.context.fuel -= roster.len() as i64 / 8;
    env.context.lists.add(roster.iter().map(|&id| id.into()).filter(fits))
}

/// What [`list_units`] would give, from anywhere.
#[inline(never)]
pub fn list_roster(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    side: Option<i64>,
) -> Result<i64, Fault> {
    let observer =
        Observer { rules: env.rules, world: env.world, viewpoint: env.context.viewpoint };
    let units = &env.caches.rosters.get(observer, kind, side.into()).units;
    env.context.fuel -= units.len() as i64 / 8;
    env.context.lists.add(units.iter().copied())
}

/// How many [`list_units`] would give, from anywhere.
#[inline(always)]
pub fn count_units(env: &mut Env<'_>, kind: Option<KindId>, side: Option<i64>) -> i64 {
    let roster = &env.world.numbering(env.context.viewpoint).roster;
    if kind.is_none() && side.is_none() {
        roster.len() as i64
    } else {
        count_matches(env, kind, side)
    }
}

#[inline(never)]
fn count_matches(env: &mut Env<'_>, kind: Option<KindId>, side: Option<i64>) -> i64 {
    let observer =
        Observer { rules: env.rules, world: env.world, viewpoint: env.context.viewpoint };
    env.caches.rosters.get(observer, kind, side.into()).units.len() as i64
}

#[inline(never)]
pub fn keep_within(env: &mut Env<'_>, units: i64, reach: i64, centre: i64) -> Result<i64, Fault> {
    let (world, board) = (&*env.world, env.world.board(env.rules)?);
    let centre = board.hex_or_square(centre)?;
    Ok(env.context.lists.retain(units, |unit| {
        let at = world.units.get(unit as usize).and_then(|unit| board.cell(unit.at));
        at.is_some_and(|at| i64::from(board.grid.distance(at, centre)) <= reach)
    }))
}
