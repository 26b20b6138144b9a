//! Moving and seeing across an open table, by the scenario's rules for its terrain.

use scn_bytecode::Rules;
use scn_bytecode::fault::{Fault, fault, nothing_there};
use scn_bytecode::instr::MovementEntries;
use scn_bytecode::sides::Mask;
use scn_diagnostic::Code;
use scn_ir::*;
use scn_space::table::{
    Going, Ignored, Length, Point, ProfileId, Router, Table, distance, in_steps, toward,
};

use crate::interpreter::caches::TableCaches;
use crate::interpreter::env::Env;
use crate::interpreter::rosters::Members;
use crate::interpreter::terrain_states::{Answers, Mover};
use crate::state::{CLEAR_OF_LINE, FAR, Observer, Unit, Viewpoint, Visibility, World};

/// The longest step of a move, between which handlers can interrupt it.
const STEP: i64 = 2 * INCH;
/// How much of its allowance a figure keeps back, in turn, to pay for a step aside.
const SHORTFALLS: [i64; 6] = [0, INCH, 2 * INCH, 3 * INCH, 5 * INCH, 8 * INCH];
/// How many bases deep into an area a figure looks for room.
const DEPTHS_TRIED: i64 = 8;
/// How far from where it is put a figure may be set down for want of room.
const ELBOW_ROOM: i64 = 36 * INCH;

/// Whose knowledge an answer about terrain depends on; nobody's, if terrain has no secrets.
fn terrain_mask(env: &Env<'_>) -> Mask {
    if env.rules.layout.has_secret_terrain { env.context.viewpoint.mask } else { 0 }
}

/// What has been found out about the terrain as it is now.
#[inline]
fn answers<'e>(env: &'e mut Env<'_>) -> &'e mut Answers {
    let TableCaches { terrain, edition, .. } = &mut env.caches.table;
    terrain.answers(env.rules, env.world, *edition)
}

pub fn sees_across(env: &mut Env<'_>, table: &Table, a: Point, b: Point) -> Result<bool, Fault> {
    let (entries, mask) = (&env.rules.code.entries, terrain_mask(env));
    if let Some((_, opaque)) = answers(env).opaque.iter().find(|(known, _)| *known == mask) {
        return Ok(table.sees(a, b, opaque));
    }
    let opaque: Vec<bool> = env.with_helper(|env, helper| {
        let places = 0..table.features().len() as i64;
        places
            .map(|place| Ok(env.consult(&mut helper.thread, entries.sight, [place])? != 0))
            .collect()
    })?;
    let sees = table.sees(a, b, &opaque);
    if entries.sight_is_settled {
        answers(env).opaque.push((mask, opaque));
    }
    Ok(sees)
}

/// How each piece of terrain treats a unit. With no movement, nothing is in its way.
fn terrain_profile(
    env: &mut Env<'_>,
    movement: Option<MovementId>,
    id: i64,
) -> Result<(ProfileId, Unit), Fault> {
    let (table, map) = (env.table()?, env.world.map as usize);
    let unit = *env.observer().seen_unit(id).ok_or_else(|| nothing_there("a unit"))?;
    let is_known = env.context.viewpoint.knows(&unit);
    let mask = if is_known { terrain_mask(env) } else { env.context.viewpoint.mask };
    let mover = Mover { movement, kind: unit.kind, mask, is_known };
    let known = answers(env).profiles.iter().find(|(other, _)| *other == mover).map(|it| it.1);
    if let Some(profile) = known.filter(|&it| env.caches.table.routers[map].knows(table, it)) {
        return Ok((profile, unit));
    }

    let rule = movement.map(|movement| &env.rules.code.entries.movements[movement.index()]);
    let mut goings = std::mem::take(&mut env.caches.table.goings);
    goings.clear();
    if let Some(rule) = rule {
        list_goings(env, rule, id, &mut goings)?;
    }
    let routers = &mut env.caches.table.routers;
    routers.resize_with(routers.len().max(map + 1), Router::new);
    let profile = routers[map].profile(table, &goings, unit.radius.into());
    env.caches.table.goings = goings;
    if rule.is_none_or(|rule| rule.is_fixed) {
        let profiles = &mut answers(env).profiles;
        profiles.retain(|(other, _)| *other != mover);
        profiles.push((mover, profile));
    }
    Ok((profile, unit))
}

#[inline(never)]
fn list_goings(
    env: &mut Env<'_>,
    rule: &MovementEntries,
    unit: i64,
    goings: &mut Vec<Going>,
) -> Result<(), Fault> {
    let (board, table) = (env.world.board(env.rules)?, env.table()?);
    env.with_helper(|env, helper| {
        for (place, feature) in table.features().iter().enumerate() {
            let arguments = [unit, place as i64];
            let percent = env.consult(&mut helper.thread, rule.ground, arguments)?;
            let pays_toll =
                !feature.shape.is_area() || feature.role == scn_space::table::Role::Stairs;
            goings.push(match percent {
                ..0 if board.is_opening(place) => Going::Shut,
                ..0 => Going::Blocked,
                _ if pays_toll => match env.consult(&mut helper.thread, rule.toll, arguments)? {
                    ..=0 => Going::Free,
                    toll => Going::Toll(Length(toll.min(FAR))),
                },
                100 => Going::Free,
                _ => Going::Slow(percent.min(u32::MAX.into()) as u32),
            });
        }
        Ok(())
    })
}

pub fn ask_router(
    env: &mut Env<'_>,
    operation: Geometry,
    [id, b, c]: [i64; 3],
) -> Result<i64, Fault> {
    let (Geometry::Route(movement)
    | Geometry::Straight(movement)
    | Geometry::CanStand(movement)
    | Geometry::Travel(movement)) = operation
    else {
        return Ok(NONE);
    };
    env.spend(10)?;
    let (table, (profile, unit)) = (env.table()?, terrain_profile(env, Some(movement), id)?);
    let TableCaches { routers, path, .. } = &mut env.caches.table;
    let router = &mut routers[env.world.map as usize];
    Ok(match operation {
        Geometry::CanStand(_) => {
            Point::unpack(b).is_some_and(|spot| router.can_stand(table, profile, spot)).into()
        }
        Geometry::Straight(_) => router.straight(table, profile, point(unit.at)?, point(b)?).pack(),
        Geometry::Travel(_) => Point::unpack(b)
            .zip(Point::unpack(c))
            .and_then(|(from, to)| router.cost(table, profile, from, to))
            .map_or(FAR, |cost| cost.0),
        _ => {
            let found = router.route(table, profile, point(unit.at)?, point(b)?, path).is_some();
            env.context
                .lists
                .add(path.iter().skip(1).filter(|_| found).map(|corner| corner.pack()))?
        }
    })
}

/// The bases that a figure takes no heed of: its own, and the hidden ones, which would give
/// themselves away by pushing it aside. The hidden figures of one side do keep clear of each other.
#[derive(Clone, Copy)]
struct Unheeded<'a> {
    mover: u32,
    /// Empty if none can hide, and in a stored game of the first edition, where every base takes room.
    units: &'a [Unit],
}

impl<'a> Unheeded<'a> {
    fn by(rules: &Rules, world: &'a World, mover: i64) -> Self {
        let units = if rules.layout.conceals && rules.program.edition > Edition::FIRST {
            &world.units[..]
        } else {
            &[]
        };
        Self { mover: mover as u32, units }
    }
}

impl Ignored for Unheeded<'_> {
    #[inline]
    fn has(self, id: u32) -> bool {
        let hidden_side = |id: u32| {
            let unit = self.units.get(id as usize)?;
            (unit.visibility == Visibility::Hidden).then_some(unit.side)
        };
        id == self.mover
            || hidden_side(id).is_some_and(|side| hidden_side(self.mover) != Some(side))
    }
}

/// Whether a unit's base overlaps one that it must keep clear of.
pub fn is_covered(env: &Env<'_>, id: i64) -> bool {
    let unheeded = Unheeded::by(env.rules, env.world, id);
    let unit = env.world.unit(id).ok().filter(|unit| unit.radius > 0);
    unit.zip(env.world.crowds.first()).is_some_and(|(unit, crowd)| {
        Point::unpack(unit.at).is_some_and(|at| crowd.overlaps(at, unit.radius.into(), unheeded))
    })
}

/// The nearest point to `spot` where a unit's base overlaps no other and no wall.
#[inline(never)]
pub fn room_for(
    env: &mut Env<'_>,
    movement: Option<MovementId>,
    id: i64,
    spot: i64,
) -> Result<i64, Fault> {
    let Some(spot) =
        Point::unpack(spot).filter(|_| env.world.unit(id).is_ok_and(|unit| unit.radius > 0))
    else {
        return Ok(spot);
    };
    let (table, (profile, _)) = (env.table()?, terrain_profile(env, movement, id)?);
    let router = &mut env.caches.table.routers[env.world.map as usize];
    let room = router.free_spot(
        table,
        profile,
        &env.world.crowds[0],
        Unheeded::by(env.rules, env.world, id),
        spot,
        Length(ELBOW_ROOM),
    );
    room.map(Point::pack).ok_or_else(|| {
        fault(
            Code::NothingThere,
            "there is no room for this unit here",
            "put fewer figures in one closed space, and raised ones on a platform",
        )
    })
}

/// The steps by which a unit goes as far toward a goal as its allowance pays for. They end at
/// the first figure that stops it, and where there is room to stand.
#[inline(never)]
pub fn steps_toward(
    env: &mut Env<'_>,
    movement: MovementId,
    site: Site,
    [id, goal, allowance]: [i64; 3],
) -> Result<i64, Fault> {
    env.spend(20)?;
    let (table, (profile, unit)) = (env.table()?, terrain_profile(env, Some(movement), id)?);
    let (Some(from), Some(goal)) =
        (Point::unpack(unit.at), goal_point(env, profile, id, &unit, site, goal))
    else {
        return Ok(0);
    };
    if from == goal || allowance <= 0 {
        return Ok(0);
    }
    let (mut path, mut steps) =
        (std::mem::take(&mut env.caches.table.path), std::mem::take(&mut env.caches.table.steps));
    let router = &mut env.caches.table.routers[env.world.map as usize];
    router.approach(table, profile, from, goal, &mut path);
    let allowance = allowance.min(FAR);
    let cost = router.advance(table, profile, &path, Length(allowance), Length(FAR), &mut steps);
    std::mem::swap(&mut path, &mut steps);
    let is_stopped = cut_at_contact(env, movement, id, &unit, &mut path)?;
    end_with_room(
        env,
        profile,
        (id, &unit),
        &mut path,
        (allowance, (!is_stopped).then_some(cost)),
        &mut steps,
    )?;
    let way = env.context.lists.add(steps.iter().skip(1).map(|step| step.pack()));
    (env.caches.table.path, env.caches.table.steps) = (path, steps);
    way
}

/// The point to make for: touching a unit, just inside an area, or against a line.
fn goal_point(
    env: &mut Env<'_>,
    profile: ProfileId,
    id: i64,
    unit: &Unit,
    site: Site,
    goal: i64,
) -> Option<Point> {
    let (table, from, radius) =
        (env.table().ok()?, Point::unpack(unit.at)?, i64::from(unit.radius));
    match site {
        Site::Point => Point::unpack(goal),
        Site::Unit => {
            let other = env.world.units.get(goal as usize).filter(|_| goal != id)?;
            let (at, router) =
                (Point::unpack(other.at)?, &mut env.caches.table.routers[env.world.map as usize]);
            Some(
                router
                    .contact_spot(
                        table,
                        profile,
                        &env.world.crowds[0],
                        Unheeded::by(env.rules, env.world, id),
                        from,
                        at,
                        other.radius.into(),
                    )
                    .unwrap_or(at),
            )
        }
        Site::Place => {
            let feature = table.features().get(goal as usize)?;
            let (edge, centre) = (feature.shape.nearest_point(from), feature.shape.centre());
            let spot = match (feature.shape.is_area(), edge == from) {
                (true, true) => from,
                (true, false) => {
                    // Early arrivals fill the rim, so later ones go further in.
                    let (stride, most) = ((2 * radius).max(INCH / 4), distance(edge, centre));
                    let inward = (1..=DEPTHS_TRIED)
                        .map(|strides| toward(edge, centre, most.min(Length(strides * stride))));
                    let is_free = |spot: &Point| {
                        !env.world.crowds[0].overlaps(
                            spot.on(feature.level),
                            Length(radius),
                            Unheeded::by(env.rules, env.world, id),
                        )
                    };
                    inward.into_iter().find(is_free).unwrap_or(centre)
                }
                (false, _) => {
                    toward(edge, from, Length((radius + CLEAR_OF_LINE).min(distance(edge, from).0)))
                }
            };
            Some(spot.on(feature.level))
        }
    }
}

/// Ends a path where the base first meets a figure that the movement stops at.
fn cut_at_contact(
    env: &mut Env<'_>,
    movement: MovementId,
    id: i64,
    unit: &Unit,
    path: &mut Vec<Point>,
) -> Result<bool, Fault> {
    let entries = &env.rules.code.entries.movements[movement.index()];
    let Some(rule) = entries.traffic else { return Ok(false) };
    let members =
        if entries.passes_own_side { Members::NotOf(unit.side.into()) } else { Members::All };
    let mut passed = std::mem::take(&mut env.caches.table.features);
    let mut contacts = std::mem::take(&mut env.caches.table.contacts);
    passed.clear();
    let mut stop = None;
    'legs: for (leg, ends) in path.windows(2).enumerate() {
        let referee =
            Observer { rules: env.rules, world: env.world, viewpoint: Viewpoint::default() };
        let among = &env.caches.rosters.get(referee, None, members).bits;
        env.world.crowds[0].contacts(ends[0], ends[1], unit.radius.into(), among, &mut contacts);
        for &(travel, other) in &contacts {
            if i64::from(other) == id || passed.contains(&(other as usize)) {
                continue;
            }
            let arguments = [id, NONE, other.into()];
            if env.with_helper(|env, helper| env.consult(&mut helper.thread, rule, arguments))? != 0
            {
                let (spot, at) =
                    (toward(ends[0], ends[1], travel), env.world.unit(other.into())?.at);
                // Bases touch through a wall, which has no thickness, but the figures have not met.
                if sees_across(env, env.table()?, spot, point(at)?)? {
                    stop = Some((leg, spot));
                    break 'legs;
                }
            }
            passed.push(other as usize);
        }
    }
    (env.caches.table.features, env.caches.table.contacts) = (passed, contacts);
    if let Some((leg, spot)) = stop {
        path.truncate(leg + 1);
        path.push(spot);
    }
    Ok(stop.is_some())
}

/// Cuts a path into steps that end where the figure has room, short of the path's end or beside it,
/// whichever is nearer. The path comes with its cost, unless another figure has cut it short.
fn end_with_room(
    env: &mut Env<'_>,
    profile: ProfileId,
    (id, unit): (i64, &Unit),
    path: &mut Vec<Point>,
    (allowance, cost): (i64, Option<Length>),
    steps: &mut Vec<Point>,
) -> Result<(), Fault> {
    let (table, crowd) = (env.table()?, &env.world.crowds[0]);
    let unheeded = Unheeded::by(env.rules, env.world, id);
    let router = &mut env.caches.table.routers[env.world.map as usize];
    let step = if env.rules.code.entries.watches_moves { STEP } else { FAR };
    let (mut whole, is_stopped) = (allowance, cost.is_none());
    let Some(&wanted) = path.last() else {
        steps.clear();
        return Ok(());
    };
    let is_close = env.rules.program.edition >= Edition::CLOSE_STOPS && unit.radius > 0;
    let last_room = is_close.then(|| crowd.last_room(path, unit.radius.into(), unheeded)).flatten();
    let given_up = last_room.map_or(FAR, |(_, spot)| distance(spot, wanted).0);
    let is_no_worse = |spot: Point| distance(spot, wanted).0 <= given_up;
    for shortfall in SHORTFALLS.into_iter().take_while(|&it| it <= given_up) {
        let spent = match cost.filter(|_| shortfall == 0) {
            Some(cost) => {
                in_steps(path, Length(step), steps);
                cost
            }
            None => {
                router.advance(table, profile, path, Length(whole - shortfall), Length(step), steps)
            }
        };
        whole = if shortfall == 0 { spent.0 } else { whole };
        let Some(&end) = steps.last() else { return Ok(()) };
        if unit.radius == 0 || !crowd.overlaps(end, unit.radius.into(), unheeded) {
            if shortfall == 0 || is_no_worse(end) {
                return Ok(());
            }
            break;
        }
        // A sidestep must not carry a figure past the one that stopped it.
        let spare =
            if is_stopped { shortfall.max(INCH) } else { 4 * INCH }.min(allowance - spent.0);
        if spare <= 0 {
            continue;
        }
        let aside = router.free_spot(table, profile, crowd, unheeded, end, Length(spare));
        if let Some(aside) = aside.filter(|&aside| {
            is_no_worse(aside)
                && router
                    .path_cost(table, profile, &[end, aside])
                    .is_some_and(|cost| spent + cost <= Length(allowance))
        }) {
            steps.push(aside);
            return Ok(());
        }
    }
    steps.clear();
    if let Some((corner, spot)) = last_room {
        path.truncate(corner + 1);
        path.push(spot);
        in_steps(path, Length(step), steps);
    }
    Ok(())
}

pub fn point(value: i64) -> Result<Point, Fault> {
    Point::unpack(value).ok_or_else(|| nothing_there("a point on the table"))
}
