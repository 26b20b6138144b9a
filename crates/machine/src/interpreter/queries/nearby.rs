//! Selections on an open table that go by distance.

use scn_bytecode::fault::Fault;
use scn_bytecode::instr::{Among, LAST_RING};
use scn_ir::*;
use scn_space::table::{CONTACT, Length, Point, Role, Shape, Table, distance, toward};

use crate::interpreter::env::Env;
use crate::interpreter::rosters::Members;
use crate::state::{CLEAR_OF_LINE, FAR, Lists, Observer, Outline, Registers, Unit};

/// So few units are sorted all at once, which is quicker than looking outward for them.
const FEW: usize = 12;
/// The low bits of a rank break ties. No distance needs more than the rest.
const TIE_BITS: u32 = 26;

#[inline(always)]
fn rank(gap: i64, tie: usize) -> u64 {
    (gap as u64) << TIE_BITS | tie as u64
}

/// The units that an instruction looks among.
#[inline(always)]
pub fn members(observer: Observer<'_>, among: Among, r: &Registers<'_>) -> Members {
    match among {
        Among::All => Members::All,
        Among::Side(side) => Members::Of(r[side]),
        // With no unit to compare with, the selection's own condition has the fault.
        Among::OtherSidesThan(unit) => {
            observer.side_of(r[unit]).map_or(Members::All, Members::NotOf)
        }
        Among::Hidden => Members::Hidden,
    }
}

/// The units whose bases lie across a line, other than those that stand on its ends.
pub fn along(env: &mut Env<'_>, from: Point, to: Point) -> Result<i64, Fault> {
    let (world, viewpoint) = (&*env.world, env.context.viewpoint);
    let observer = Observer { rules: env.rules, world, viewpoint };
    let roster = env.caches.rosters.get(observer, None, Members::All);
    let lies_across = |unit: &Unit| {
        Point::unpack(unit.at).filter(|&at| at != from && at != to).is_some_and(|at| {
            let half = distance(from, to) / 2;
            Shape::Line(vec![from, to]).distance_to(at) < unit.radius.into()
                && distance(toward(from, to, half), at).0 <= half.0 + 1 + i64::from(unit.radius)
        })
    };
    let items = &mut env.context.lists.items;
    let start = items.len();
    world.crowds[0].along(from, to, &roster.bits, |id| {
        items.extend(lies_across(&world.units[id as usize]).then_some(i64::from(id)));
    });
    list_by_handle(env, start)
}

/// Makes a list of the units that have been added since there were `start` items.
#[inline(always)]
fn list_by_handle(env: &mut Env<'_>, start: usize) -> Result<i64, Fault> {
    let numbering = env.world.numbering(env.context.viewpoint);
    let (found, handle) =
        (&mut env.context.lists.items[start..], |&id: &i64| numbering.handles[id as usize]);
    if !found.is_sorted_by_key(handle) {
        found.sort_unstable_by_key(handle);
    }
    env.context.fuel -= numbering.roster.len() as i64 / 8;
    env.context.lists.since(start)
}

#[inline(never)]
pub fn units_in_ring(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    members: Members,
    ring: i64,
    (site, value): (Site, i64),
) -> Result<i64, Fault> {
    let (rules, world, viewpoint) = (env.rules, &*env.world, env.context.viewpoint);
    let observer = Observer { rules, world, viewpoint };
    let (roster, numbering) =
        (env.caches.rosters.get(observer, kind, members), world.numbering(viewpoint));
    let is_few = roster.units.len() <= FEW;
    if is_few && ring > 0 {
        return Ok(0);
    }
    let (centre, reach) = (observer.outline(site, value), |ring: i64| (2 * INCH) << ring);
    let inside = if ring == 0 { -1 } else { reach(ring - 1) };
    let ranked = &mut env.caches.table.ranked;
    ranked.clear();
    let mut note = |id: i64| {
        let ends = observer.outline(Site::Unit, id).zip(centre);
        let gap = ends.map_or(FAR, |(a, b)| a.gap(b, Gauge::Exact, rules));
        if gap > inside {
            ranked.push((rank(gap, numbering.handles[id as usize] as usize), id));
        }
    };
    match centre {
        _ if is_few || ring == LAST_RING => roster.units.iter().copied().for_each(note),
        Some(Outline::Round(centre, radius)) => {
            for crowd in &world.crowds {
                crowd.within(centre, Length(reach(ring) + radius), &roster.bits, |id| {
                    note(id.into())
                });
            }
        }
        _ => {}
    }
    ranked.sort_unstable_by_key(|&(rank, _)| rank);
    env.context.fuel -= numbering.roster.len() as i64 / 32;
    env.context.lists.add(ranked.iter().map(|&(_, id)| id))
}

/// Sorts a new list in place by the distance of its items, and keeps the first `count`.
#[inline(never)]
pub fn keep_nearest(
    env: &mut Env<'_>,
    (item_site, list): (Site, i64),
    (site, value): (Site, i64),
    count: i64,
    gauge: Gauge,
) -> i64 {
    let observer =
        Observer { rules: env.rules, world: env.world, viewpoint: env.context.viewpoint };
    let (centre, items) = (observer.outline(site, value), env.context.lists.get_mut(list));
    let count = items.len().min(count.max(0) as usize);
    let ranks = items.iter().enumerate().map(
        #[inline(always)]
        |(index, &item)| {
            let ends = observer.outline(item_site, item).zip(centre);
            (rank(ends.map_or(FAR, |(a, b)| a.gap(b, gauge, observer.rules)), index), item)
        },
    );
    if count == 1 {
        let least = ranks.map(|(rank, _)| rank).min().unwrap_or(0);
        items[0] = items[least as usize % (1 << TIE_BITS)];
    } else {
        let ranked = &mut env.caches.table.ranked;
        ranked.clear();
        ranked.extend(ranks);
        if count < ranked.len() {
            ranked.select_nth_unstable_by_key(count, |&(rank, _)| rank);
            ranked.truncate(count);
        }
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        items.iter_mut().zip(ranked).for_each(|(item, ranked)| *item = ranked.1);
    }
    Lists::handle(Lists::range(list).start, count)
}

/// The units within `reach` of a site or, with no reach, inside a place; by their handles.
#[inline(never)]
pub fn units_near(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    members: Members,
    reach: Option<i64>,
    (site, value): (Site, i64),
) -> Result<i64, Fault> {
    let (rules, table, world) = (env.rules, env.table()?, &*env.world);
    let observer = Observer { rules, world, viewpoint: env.context.viewpoint };
    let (roster, items) =
        (env.caches.rosters.get(observer, kind, members), &mut env.context.lists.items);
    let (outline, gauge, start) =
        (observer.outline(site, value), rules.program.gauge(), items.len());
    let is_there = |&id: &i64| {
        let unit = &world.units[id as usize];
        match (Point::unpack(unit.at), outline, reach) {
            (Some(at), Some(outline), Some(reach)) => {
                outline.gap(Outline::Round(at, unit.radius.into()), gauge, rules) <= reach
            }
            (Some(at), _, None) => is_inside(table, at, value),
            (at, _, reach) => at.is_none() && reach.is_none() && value == NONE,
        }
    };
    match (outline, reach) {
        _ if roster.units.is_empty() => {}
        (Some(Outline::Round(centre, radius)), Some(reach @ 0..)) => {
            let touching = if gauge == Gauge::Ruler { CONTACT } else { 0 };
            let reach = Length(reach.clamp(touching, FAR) + radius);
            for crowd in &world.crowds {
                crowd.within(centre, reach, &roster.bits, |id| items.push(id.into()));
            }
        }
        (Some(Outline::Terrain(shape)), _) if roster.units.len() > 2 => {
            let margin = Length(reach.unwrap_or(0).saturating_add(2 * (CONTACT + CLEAR_OF_LINE)));
            let bounds = shape.bounds();
            for crowd in &world.crowds {
                crowd.around(bounds, margin, &roster.bits, |id| {
                    items.extend(Some(id.into()).filter(is_there))
                });
            }
        }
        _ => items.extend(roster.units.iter().copied().filter(is_there)),
    }
    list_by_handle(env, start)
}

pub fn is_inside(table: &Table, point: Point, place: i64) -> bool {
    table.features().get(place as usize).is_some_and(|feature| {
        (point.level == feature.level || (feature.role == Role::Stairs && point.level == 0))
            && feature.shape.contains(point)
    })
}
