//! Selections on an open table that go by distance.

use std::hint::select_unpredictable;
use std::ops::Range;

use scn_bytecode::fault::Fault;
use scn_bytecode::instr::{ANY_REACH, Among};
use scn_ir::*;
use scn_space::table::{CONTACT, Length, Point, Role, Shape, Table, distance, toward};

use crate::interpreter::env::Env;
use crate::interpreter::rosters::Members;
use crate::state::{CLEAR_OF_LINE, FAR, Lists, Observer, Outline, Registers, Unit};

/// So few units are all measured to, which is quicker than looking outward for them.
const FEW: usize = 16;
/// How far the first look outward reaches. Each further one reaches twice as far.
const FIRST_LOOK: i64 = 3 * INCH;
/// Beyond this, all the units are measured to.
const LAST_LOOK: i64 = 200 * INCH;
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
    if found.len() > 1 && !found.is_sorted_by_key(handle) {
        found.sort_unstable_by_key(handle);
    }
    env.context.fuel -= numbering.roster.len() as i64 / 8;
    env.context.lists.since(start)
}

/// Those of the units within `reach` that have these places in the order of their distance.
#[inline(never)]
pub fn nearest_units(
    env: &mut Env<'_>,
    kind: Option<KindId>,
    members: Members,
    places: Range<i64>,
    (site, value): (Site, i64),
    reach: i64,
) -> Result<i64, Fault> {
    let (rules, world, viewpoint) = (env.rules, &*env.world, env.context.viewpoint);
    let observer = Observer { rules, world, viewpoint };
    let (roster, numbering) =
        (env.caches.rosters.get(observer, kind, members), world.numbering(viewpoint));
    let (centre, items) = (observer.outline(site, value), &mut env.context.lists.items);
    let (start, wanted) = (items.len(), places.end as usize);
    let is_bounded = reach != ANY_REACH;
    let mut has_enough = is_bounded;
    if let Some(Outline::Round(centre, radius)) = centre.filter(|_| reach >= 0) {
        let reach = as_measured(rules.program.gauge(), reach);
        let mut look = if roster.units.len() > FEW.max(wanted) { FIRST_LOOK } else { FAR };
        while look < LAST_LOOK || is_bounded {
            items.truncate(start);
            for crowd in &world.crowds {
                crowd.within(centre, Length(look.min(reach) + radius), &roster.bits, |id| {
                    items.push(id.into())
                });
            }
            has_enough = look >= reach || items.len() - start >= wanted;
            if has_enough {
                break;
            }
            look *= 2;
        }
    }
    let (found, ranked) =
        (if has_enough { &items[start..] } else { &roster.units }, &mut env.caches.table.ranked);
    let handle = |_, unit: i64| numbering.handles[unit as usize] as usize;
    rank_nearest(observer, (Site::Unit, found), centre, Gauge::Exact, wanted, handle, ranked);
    env.context.fuel -= found.len() as i64 / 8;
    items.truncate(start);
    items.extend(ranked.iter().skip(places.start as usize).map(|&(_, unit)| unit));
    env.context.lists.since(start)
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
    let (items, count) = (env.context.lists.get_mut(list), count.max(0) as usize);
    if items.len() > 1 {
        let (centre, ranked) = (observer.outline(site, value), &mut env.caches.table.ranked);
        rank_nearest(observer, (item_site, items), centre, gauge, count, |index, _| index, ranked);
        items.iter_mut().zip(ranked).for_each(|(item, ranked)| *item = ranked.1);
    }
    Lists::handle(Lists::range(list).start, count.min(items.len()))
}

/// Replaces `ranked` with the `count` items that are nearest to `centre`, in order. `tie` takes
/// an item's index and the item.
#[inline(always)]
fn rank_nearest(
    observer: Observer<'_>,
    (site, items): (Site, &[i64]),
    centre: Option<Outline<'_>>,
    gauge: Gauge,
    count: usize,
    tie: impl Fn(usize, i64) -> usize,
    ranked: &mut Vec<(u64, i64)>,
) {
    ranked.clear();
    ranked.resize(items.len(), (0, 0));
    let slots = ranked.iter_mut().zip(items).enumerate();
    if let (Site::Unit, Some(Outline::Round(centre, radius))) = (site, centre) {
        for (index, (slot, &unit)) in slots {
            *slot =
                (rank(observer.gap_from(unit, (centre, radius), gauge), tie(index, unit)), unit);
        }
    } else {
        for (index, (slot, &item)) in slots {
            let ends = observer.outline(site, item).zip(centre);
            let gap = ends.map_or(FAR, |(a, b)| a.gap(b, gauge, observer.rules));
            *slot = (rank(gap, tie(index, item)), item);
        }
    }
    keep_least(ranked, count);
}

fn keep_least(ranked: &mut Vec<(u64, i64)>, count: usize) {
    if let (1, [first, others @ ..]) = (count, &mut ranked[..]) {
        let lesser = |a: (u64, i64), &b: &(u64, i64)| select_unpredictable(b.0 < a.0, b, a);
        *first = others.iter().fold(*first, lesser);
    } else if count < ranked.len() {
        ranked.select_nth_unstable_by_key(count, |&(rank, _)| rank);
    }
    ranked.truncate(count);
    ranked.sort_unstable_by_key(|&(rank, _)| rank);
}

/// The greatest exact gap that measures as no more than `reach`, which is not negative.
#[inline]
fn as_measured(gauge: Gauge, reach: i64) -> i64 {
    reach.clamp(if gauge == Gauge::Ruler { CONTACT } else { 0 }, FAR)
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
            let reach = Length(as_measured(gauge, reach) + radius);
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
