//! Selections of units, answered from the indexes of the state.

use scn_bytecode::fault::Fault;
use scn_bytecode::instr::LAST_RING;
use scn_ir::*;
use scn_space::table::{CONTACT, Length, Point, Shape, Table, distance, toward};

use crate::interpreter::env::Env;
use crate::state::{FAR, Observer, Outline, Unit};

/// The units in play that the one who is looking sees, in the order of their handles.
#[inline(never)]
pub fn list_units(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    side: Option<i64>,
    at: Option<i64>,
) -> Result<i64, Fault> {
    let (rules, world, viewpoint) = (env.rules, &*env.world, env.context.viewpoint);
    let (numbering, items) = (world.numbering(viewpoint), &mut env.context.lists.items);
    let fits = |unit: &Unit| unit.matches(rules, viewpoint, kind, side);
    let start = items.len();
    match at {
        Some(NONE) | None => {
            for &id in &numbering.roster {
                let unit = &world.units[id as usize];
                if fits(unit) && at.is_none_or(|at| unit.at == at) {
                    items.push(id.into());
                }
            }
            env.context.fuel -= numbering.roster.len() as i64 / 8;
        }
        Some(place) => {
            let here = world.units_at(place).filter(|(_, unit)| viewpoint.sees(unit) && fits(unit));
            here.for_each(|(id, _)| items.push(id.into()));
            if items.len() > start + 1 {
                items[start..].sort_unstable_by_key(|&id| numbering.handles[id as usize]);
            }
        }
    }
    env.context.lists.since(start)
}

/// What [`Machine::units`] would give, from anywhere.
#[inline(never)]
pub fn list_roster(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    side: Option<i64>,
) -> Result<i64, Fault> {
    let units = env.caches.rosters.get(env.rules, env.world, env.context.viewpoint, kind, side);
    env.context.fuel -= units.len() as i64 / 8;
    env.context.lists.add(units.iter().copied())
}

/// How many [`Machine::units`] would give, from anywhere.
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
    env.caches.rosters.get(env.rules, env.world, env.context.viewpoint, kind, side).len() as i64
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

/// The units whose bases lie across a line, other than those that stand on its ends.
pub fn along(env: &mut Env<'_>, from: Point, to: Point) -> Result<i64, Fault> {
    let line = Shape::Line(vec![from, to]);
    let middle = toward(from, to, distance(from, to) / 2).pack();
    let near =
        units_near(env, None, None, Some(distance(from, to).0 / 2 + 1), (Site::Point, middle))?;
    let world = &*env.world;
    Ok(env.context.lists.retain(near, |id| {
        let unit = &world.units[id as usize];
        Point::unpack(unit.at)
            .is_some_and(|at| at != from && at != to && line.distance_to(at) < unit.radius.into())
    }))
}

#[inline(never)]
pub fn units_in_ring(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    side: Option<i64>,
    ring: i64,
    (site, value): (Site, i64),
) -> Result<i64, Fault> {
    let mut ranked = std::mem::take(&mut env.caches.table.ranked);
    let (world, viewpoint, centre) =
        (&*env.world, env.context.viewpoint, env.observer().outline(site, value));
    let (numbering, reach) = (world.numbering(viewpoint), |ring: i64| (2 * INCH) << ring);
    let inside = if ring == 0 { -1 } else { reach(ring - 1) };
    let mut rank = |id: u32| {
        let unit = &world.units[id as usize];
        if viewpoint.sees(unit) && unit.matches(env.rules, viewpoint, kind, side) {
            let gap = env
                .observer()
                .outline(Site::Unit, id.into())
                .zip(centre)
                .map_or(FAR, |(a, b)| a.gap(b, Gauge::Exact, env.rules));
            ranked.extend((gap > inside).then(|| (gap, numbering.handles[id as usize], id)));
        }
    };
    match centre {
        _ if ring == LAST_RING => numbering.roster.iter().copied().for_each(rank),
        Some(Outline::Round(centre, radius)) => world
            .crowds
            .iter()
            .for_each(|crowd| crowd.within(centre, Length(reach(ring) + radius), &mut rank)),
        _ => {}
    }
    ranked.sort_unstable();
    env.context.fuel -= numbering.roster.len() as i64 / 32;
    let ring = env.context.lists.add(ranked.drain(..).map(|(.., id)| id.into()));
    env.caches.table.ranked = ranked;
    ring
}

/// The units within `reach` of a site or, with no reach, inside a place; by their handles.
pub fn units_near(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    side: Option<i64>,
    reach: Option<i64>,
    (site, value): (Site, i64),
) -> Result<i64, Fault> {
    let (rules, table, viewpoint) = (env.rules, env.table()?, env.context.viewpoint);
    let (world, lists) = (&*env.world, &mut env.context.lists);
    let outline = Observer { rules, world, viewpoint }.outline(site, value);
    let (numbering, start) = (world.numbering(viewpoint), lists.items.len());
    let fits = |unit: &Unit| viewpoint.sees(unit) && unit.matches(rules, viewpoint, kind, side);
    let gauge = rules.program.gauge();
    match (outline, reach) {
        (Some(Outline::Round(centre, radius)), Some(reach @ 0..)) => {
            let touching = if gauge == Gauge::Ruler { CONTACT } else { 0 };
            for crowd in &world.crowds {
                crowd.within(centre, Length(reach.clamp(touching, FAR) + radius), |id| {
                    if fits(&world.units[id as usize]) {
                        lists.items.push(id.into());
                    }
                });
            }
            let (found, handle) =
                (&mut lists.items[start..], |&id: &i64| numbering.handles[id as usize]);
            if !found.is_sorted_by_key(handle) {
                found.sort_unstable_by_key(handle);
            }
        }
        _ => {
            let is_there = |unit: &Unit| match (Point::unpack(unit.at), outline, reach) {
                (Some(at), Some(outline), Some(reach)) => {
                    outline.gap(Outline::Round(at, unit.radius.into()), gauge, rules) <= reach
                }
                (Some(at), _, None) => is_inside(table, at, value),
                (at, _, reach) => at.is_none() && reach.is_none() && value == NONE,
            };
            let listed = numbering.roster.iter().map(|&id| (id, &world.units[id as usize]));
            lists.items.extend(
                listed
                    .filter(|(_, unit)| fits(unit) && is_there(unit))
                    .map(|(id, _)| i64::from(id)),
            );
        }
    }
    env.context.fuel -= numbering.roster.len() as i64 / 8;
    env.context.lists.since(start)
}

pub fn is_inside(table: &Table, point: Point, place: i64) -> bool {
    use scn_space::table::Role;
    table.features().get(place as usize).is_some_and(|feature| {
        (point.level == feature.level || (feature.role == Role::Stairs && point.level == 0))
            && feature.shape.contains(point)
    })
}
