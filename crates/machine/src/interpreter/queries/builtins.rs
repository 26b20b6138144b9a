//! The built-in functions.

use scn_bytecode::fault::{Fault, nothing_there, overflow};
use scn_bytecode::instr::Family;
use scn_bytecode::sides::sides_in;
use scn_ir::*;
use scn_space::table::{Degrees, Length, Point, ahead, bearing, in_arc, toward};

use crate::interpreter::env::Env;
use crate::interpreter::queries::grid;
use crate::interpreter::queries::nearby;
use crate::interpreter::queries::table;
use crate::state::{Life, Lists, Observer, Unit, Visibility};

/// Every built-in function is here, so one that is new does not compile until it has an arm.
#[inline(never)]
pub fn call_builtin(
    env: &mut Env<'_>,
    builtin: Builtin,
    [a, b, c]: [i64; 3],
) -> Result<i64, Fault> {
    let (rules, world, viewpoint) = (env.rules, &*env.world, env.context.viewpoint);
    let (observer, lists) = (Observer { rules, world, viewpoint }, &mut env.context.lists);
    let id = |side: SideId| i64::from(side.0);
    let unit_is = |test: fn(&Unit) -> bool| {
        world.units.get(a as usize).is_some_and(|unit| viewpoint.sees(unit) && test(unit))
    };
    Ok(match builtin {
        Builtin::Turn => world.turn,
        Builtin::MapInUse => world.map,
        Builtin::Sides => lists.add(rules.sides().map(id))?,
        Builtin::Seats => lists.add(rules.players().map(id))?,
        Builtin::Rival => match rules.program.rivals().map(|pair| pair.map(id)) {
            Some([one, other]) if a == one => other,
            Some([one, other]) if a == other => one,
            _ => NONE,
        },
        Builtin::Team(team) => lists.add(rules.team(team).map(id))?,
        Builtin::Winners => lists.add(sides_in(rules.present & world.winners).map(id))?,
        Builtin::EndedBy(ending) => (world.ending == Some(ending)).into(),
        Builtin::Occasion(index) => {
            env.context.options.occasion.get(usize::from(index)).copied().unwrap_or(NONE)
        }
        Builtin::IsOver => world.ending.is_some().into(),
        Builtin::Score => {
            world.score_in_rules(rules, world.side(a)?, viewpoint.mask).ok_or_else(overflow)?.pack()
        }
        Builtin::GradeOf => world.grade(a),
        Builtin::PlayerOf => world.players[world.side(a)?].into(),
        Builtin::KnowsSecret(secret) => {
            (world.knowers[secret.index()] & viewpoint.mask != 0).into()
        }
        Builtin::KindOf => viewpoint.kind_of(rules, world.unit(a)?),
        Builtin::Inherits => {
            let lineage = rules.program.kinds.get(a as usize).map_or(&[][..], |it| &it.lineage);
            lineage.iter().any(|ancestor| i64::from(ancestor.0) == b).into()
        }
        Builtin::TerrainOf => observer.kind_of(Family::Place, a),
        Builtin::IsMasked => unit_is(|unit| unit.visibility == Visibility::Masked).into(),
        Builtin::IsHidden => unit_is(|unit| unit.visibility == Visibility::Hidden).into(),
        Builtin::IsKnown => world.can_name(viewpoint, a).into(),
        Builtin::PileSize(pile) => {
            world.piles.stacks[world.pile(rules, pile, a)?].cards.len() as i64
        }
        Builtin::DrawChance(pile) => {
            let odds = world.draw_odds(rules, viewpoint, world.pile(rules, pile, b)?).into_iter();
            let mut fitting = odds.filter(|(card, _)| rules.program.is_a(*card, KindId(a as u32)));
            fitting
                .try_fold(Fraction::ZERO, |sum, it| sum.checked_add(it.1))
                .ok_or_else(overflow)?
                .pack()
        }
        Builtin::Item => {
            let item = lists.get(a).get((b as usize).wrapping_sub(1));
            *item.ok_or_else(|| nothing_there(&format!("item {b} of the list")))?
        }
        Builtin::Take => {
            let list = Lists::range(b);
            Lists::handle(list.start, list.len().min(a.max(0) as usize))
        }
        Builtin::Average => rules.program.dice_average(a).ok_or_else(overflow)?,
        Builtin::Faces => {
            let width = b.clamp(1, 10);
            let times = |face: i64| (a >> (face * width)) as usize & ((1 << width) - 1);
            lists.add((0..63 / width).flat_map(|face| std::iter::repeat_n(face, times(face))))?
        }
        // Directions are numbered round the compass, and none stays none.
        Builtin::Opposite if a < 0 => a,
        Builtin::Opposite => (a + 4) % 8,
        Builtin::Reversed => {
            let start = lists.items.len();
            lists.append(a, |_, _| true);
            lists.items[start..].reverse();
            lists.since(start)?
        }
        Builtin::Join | Builtin::Without | Builtin::Distinct => combine(env, builtin, a, b)?,
        Builtin::Table(operation) => geometry(env, operation, [a, b, c])?,
        Builtin::SideOf => observer.side_of(a)?,
        Builtin::PlaceOf => observer.place_of(a),
        Builtin::IsRemoved => unit_is(|unit| unit.life == Life::Removed).into(),
        Builtin::Column => i64::from(observer.position(a)?.0) + 1,
        Builtin::Row => i64::from(observer.position(a)?.1) + 1,
        Builtin::Distance => observer.distance(a, b)?,
        Builtin::Neighbour => world.board(rules)?.neighbour(a, b as usize),
        Builtin::Neighbours => {
            let board = world.board(rules)?;
            let around = board.grid.neighbours(board.hex_or_square(a)?);
            lists.add(around.map(|(_, next)| next.into()))?
        }
        Builtin::Hexside => world.board(rules)?.hexside(a, b),
        Builtin::Hexsides => {
            let board = world.board(rules)?;
            lists.add(board.grid.cell_count() as i64..board.place_count() as i64)?
        }
        Builtin::Edge => lists.add(world.board(rules)?.edge(a).iter().map(|&cell| cell.into()))?,
        Builtin::Region(name) => {
            let region = rules.program.maps.get(world.map as usize).and_then(|it| it.region(name));
            lists.add(region.iter().flat_map(|it| &it.cells).map(|&cell| cell.into()))?
        }
        Builtin::CellsOf => {
            let region = rules.program.region_valued(world.map, a);
            lists.add(region.iter().flat_map(|it| &it.cells).map(|&cell| cell.into()))?
        }
        Builtin::Sees => grid::sees_between(env, a, b)?.into(),
        Builtin::Reach(movement) => grid::cells_in_reach(env, movement, a, b)?,
        Builtin::Path(movement) => {
            grid::cheapest_way(env, movement, [a, b, i64::MAX])?.unwrap_or(0)
        }
        Builtin::Travel(movement) => grid::travel(env, movement, [a, b, c])?,
    })
}

#[inline(never)]
fn geometry(env: &mut Env<'_>, operation: Geometry, [a, b, c]: [i64; 3]) -> Result<i64, Fault> {
    let table = env.table()?;
    let on_table = |point: Point| {
        let (x, y) = (
            i64::from(point.x).clamp(0, table.width().0),
            i64::from(point.y).clamp(0, table.depth().0),
        );
        Point::new(x, y).on(point.level).pack()
    };
    let feature =
        |place: i64| table.features().get(place as usize).ok_or_else(|| nothing_there("a place"));
    let (lists, found) = (&mut env.context.lists, &mut env.caches.table.features);
    let both = Point::unpack(a).zip(Point::unpack(b));
    Ok(match operation {
        Geometry::Width => table.width().0,
        Geometry::Depth => table.depth().0,
        Geometry::X => table::point(a)?.x.into(),
        Geometry::Y => table::point(a)?.y.into(),
        Geometry::Level => Point::unpack(a).map_or(0, |point| point.level.into()),
        Geometry::Facing => env.observer().seen_unit(a).map_or(0, |unit| unit.facing.into()),
        Geometry::PartOf => env.world.board(env.rules)?.part_of(a),
        Geometry::Centre if a == NONE => NONE,
        Geometry::Centre => {
            feature(a).map(|feature| on_table(feature.shape.centre().on(feature.level)))?
        }
        Geometry::Closest => feature(a).and_then(|feature| {
            Ok(on_table(feature.shape.nearest_point(table::point(b)?).on(feature.level)))
        })?,
        Geometry::Under | Geometry::PlacesAt => {
            found.clear();
            Point::unpack(a).into_iter().for_each(|point| table.features_at(point, found));
            let mut places = found.iter().map(|&place| place as i64);
            if operation == Geometry::Under {
                places.next().unwrap_or(NONE)
            } else {
                lists.add(places)?
            }
        }
        Geometry::Inside => {
            Point::unpack(a).is_some_and(|point| nearby::is_inside(table, point, b)).into()
        }
        Geometry::Between => {
            found.clear();
            both.into_iter().for_each(|(a, b)| table.features_crossed(a, b, found));
            lists.add(found.iter().map(|&place| place as i64))?
        }
        Geometry::Spots => {
            let (feature, spots) = (feature(a)?, &mut env.caches.table.path);
            feature.shape.spots(Length(b), spots);
            lists.add(
                spots
                    .iter()
                    .filter(|&&spot| table.contains(spot))
                    .map(|spot| spot.on(feature.level).pack()),
            )?
        }
        Geometry::Gap(one, other, gauge) => env.observer().gap((one, a), (other, b), gauge),
        Geometry::Along => nearby::along(env, table::point(a)?, table::point(b)?)?,
        Geometry::Sees => {
            both.map_or(Ok(false), |(a, b)| table::sees_across(env, table, a, b))?.into()
        }
        Geometry::Bearing => bearing(table::point(a)?, table::point(b)?).0,
        Geometry::Point => on_table(Point::new(a, b).on(c.clamp(0, 7) as u8)),
        Geometry::Toward => on_table(toward(table::point(a)?, table::point(b)?, Length(c))),
        Geometry::Ahead => on_table(ahead(table::point(a)?, Degrees(b), Length(c))),
        Geometry::InArc => {
            let facing = env
                .observer()
                .seen_unit(a)
                .and_then(|unit| Some((Point::unpack(unit.at)?, unit.facing)));
            facing
                .zip(Point::unpack(c))
                .is_some_and(|((from, facing), to)| {
                    in_arc(from, Degrees(facing.into()), Degrees(b), to)
                })
                .into()
        }
        Geometry::Route(_)
        | Geometry::Straight(_)
        | Geometry::CanStand(_)
        | Geometry::Travel(_) => table::ask_router(env, operation, [a, b, c])?,
    })
}

#[inline(never)]
fn combine(env: &mut Env<'_>, builtin: Builtin, a: i64, b: i64) -> Result<i64, Fault> {
    let (first, second) = (Lists::range(a).len() as i64, Lists::range(b).len() as i64);
    let work = match builtin {
        Builtin::Join => first + second,
        Builtin::Without => first.saturating_mul(second),
        _ => first.saturating_mul(first),
    };
    env.spend(work / 16)?;
    let lists = &mut env.context.lists;
    let start = lists.items.len();
    match builtin {
        Builtin::Join => [a, b].into_iter().for_each(|list| lists.append(list, |_, _| true)),
        Builtin::Without if env.rules.program.edition == Edition::FIRST => {
            lists.append(a, |lists, item| !lists.get(b).contains(&item));
        }
        Builtin::Without => {
            lists.append(a, |_, _| true);
            for index in Lists::range(b) {
                let Some(&item) = lists.items.get(index) else { break };
                if let Some(copy) = lists.items[start..].iter().position(|&kept| kept == item) {
                    lists.items.remove(start + copy);
                }
            }
        }
        _ => lists.append(a, |lists, item| !lists.items[start..].contains(&item)),
    }
    lists.since(start)
}
