//! Instructions that only look.

pub mod builtins;
mod grid;
mod nearby;
pub mod selections;
pub mod table;

use scn_bytecode::fault::{Fault, fault, nothing_there};
use scn_bytecode::instr::{Failure, Read};
use scn_bytecode::sides::{Mask, bit};
use scn_bytecode::{Board, FieldLayout};
use scn_diagnostic::Code;
use scn_ir::*;

use crate::interpreter::env::Env;
use crate::state::{Context, Lists, Namer, Observer, Registers, Store, Viewpoint};

#[inline(always)]
pub fn run_read(env: &mut Env<'_>, read: &Read, r: &Registers<'_>) -> Result<i64, Fault> {
    let (rules, viewpoint) = (env.rules, env.context.viewpoint);
    let (world, lists) = (&*env.world, &mut env.context.lists);
    Ok(match *read {
        // Rules of movement and doctrines ask these two for every step that they weigh.
        Read::Builtin { builtin: Builtin::Hexside, args: [a, b, _] } => {
            world.board(rules)?.hexside(r[a], r[b])
        }
        Read::Builtin { builtin: Builtin::Travel(movement), args } => {
            grid::travel(env, movement, args.map(|a| r[a]))?
        }
        Read::Builtin { builtin, args } => {
            builtins::call_builtin(env, builtin, args.map(|a| r[a]))?
        }
        Read::Field { field, owner } => read_field(env, field, r[owner])?,
        Read::Known { field, owner } => {
            world.knows_field(rules, viewpoint, field, r[owner])?.into()
        }
        Read::KindValue { field, kind } => {
            rules.program.kinds.get(r[kind] as usize).ok_or_else(|| nothing_there("a kind"))?;
            let value = rules.layout.kind_value(r[kind], field);
            let is_list = rules.layout.fields[field.index()].is_list;
            if is_list { lists.add(rules.layout.start_list(value).iter().copied())? } else { value }
        }
        Read::Locate { location } => {
            rules.code.locations[location as usize].get(world.map as usize).copied().unwrap_or(NONE)
        }
        Read::LastCell => world.board(rules).map_or(0, Board::listed_count) as i64 - 1,
        Read::FirstUnit { side, kind } => {
            let observer = Observer { rules, world, viewpoint };
            let roster = env.caches.rosters.get(observer, kind, r.get(side).into());
            roster.units.first().copied().unwrap_or(NONE)
        }
        Read::Nearest { args, site, among, kind } => {
            let members = nearby::members(env.observer(), among, r);
            let [first, end, centre, reach] = [0, 1, 2, 3].map(|index| r[args.wrapping_add(index)]);
            nearby::nearest_units(env, kind, members, first..end, (site, centre), reach)?
        }
        Read::Changed { list, condition } => {
            let observer = Observer { rules, world, viewpoint };
            env.caches.passed_units.changed(observer, condition, lists, r[list])?
        }
        Read::KeepPassed { list, changed, failed, condition } => {
            let (observer, all) =
                (Observer { rules, world, viewpoint }, [r[list], r[changed], r[failed]]);
            env.caches.passed_units.keep_passed(observer, condition, lists, all)
        }
        Read::KeepNearest { list, count, centre, sites, gauge } => {
            nearby::keep_nearest(env, (sites.0, r[list]), (sites.1, r[centre]), r[count], gauge)
        }
        Read::PlacesOf { terrain } => {
            lists.add(world.board(rules)?.places_of(terrain).iter().map(|&place| place.into()))?
        }
        Read::KeepWithin { list, reach, centre } => {
            selections::keep_within(env, r[list], r[reach], r[centre])?
        }
        Read::KeepOthers { list, unit } => {
            let other = r[unit];
            lists.retain(r[list], |item| (item != other) & world.is_in_play(item))
        }
        Read::UnitsNear { kind, among, reach, centre, site } => {
            let members = nearby::members(env.observer(), among, r);
            nearby::units_near(env, kind, members, r.get(reach), (site, r[centre]))?
        }
        Read::Way { movement, args, .. } if world.crowds.is_empty() => {
            grid::grid_way(env, movement, args.map(|a| r[a]))?
        }
        Read::Way { movement, site, args } => {
            table::steps_toward(env, movement, site, args.map(|a| r[a]))?
        }
        Read::Room { spot, unit, movement } => table::room_for(env, movement, r[unit], r[spot])?,
        Read::IsCovered { unit } => table::is_covered(env, r[unit]).into(),
        Read::Phase => world.phase,
        Read::Length { list } => Lists::range(r[list]).len() as i64,
        Read::Contains { item, list } => lists.get(r[list]).contains(&r[item]).into(),
        Read::ListsEqual { a, b } => (lists.get(r[a]) == lists.get(r[b])).into(),
        Read::EndSorted { mark, by_fraction } => {
            lists.finish_sorted(r[mark] as usize, by_fraction)?
        }
        Read::Nameable { value, ty } => Observer { rules, world, viewpoint }
            .is_nameable(r[value], &rules.code.types[ty as usize], lists)
            .into(),
        Read::LookAs { side } => {
            if let Some(&seat) =
                world.players.get(r[side] as usize).filter(|_| viewpoint == Viewpoint::default())
            {
                env.context.viewpoint = world.seat_viewpoint(seat.into());
            }
            i64::from(viewpoint.mask) | i64::from(viewpoint.numbering) << 32
        }
        Read::LookBack { saved } => {
            env.context.viewpoint =
                Viewpoint { mask: r[saved] as Mask, numbering: (r[saved] >> 32) as u32 };
            0
        }
        Read::MaskOf { sides } => {
            lists.get(r[sides]).iter().fold(0, |mask, &side| mask | bit(side)).into()
        }
        Read::Knowers { secret } => world.knowers[secret.index()].into(),
        Read::Fail { why, value } => return Err(failure(env, why, r[value])),
    })
}

#[inline(never)]
fn read_field(env: &mut Env<'_>, id: FieldId, owner: i64) -> Result<i64, Fault> {
    let (rules, world) = (env.rules, &*env.world);
    let Context { lists, memory, viewpoint, .. } = &mut *env.context;
    let field = &rules.layout.fields[id.index()];
    // The most common case by far: a unit's field that holds another unit.
    if let FieldLayout {
        owner: Owner::Unit,
        secret_to: None,
        secret_rules: None,
        is_list: false,
        offset: Some(offset),
        ..
    } = *field
        && viewpoint.knows(world.unit(owner)?)
    {
        let value = world.store.cells[rules.layout.units.row(owner as usize) + usize::from(offset)];
        return Ok(if !field.holds_concealed || world.can_name(*viewpoint, value) {
            value
        } else {
            NONE
        });
    }
    if field.is_pile {
        return lists.add(world.read_pile(rules, *viewpoint, world.pile(rules, id, owner)?));
    }
    if field.owner != Owner::Doctrine {
        return match field.is_list {
            true => {
                let list =
                    lists.add(world.whole_list(rules, *viewpoint, id, owner)?.iter().copied())?;
                Ok(if !field.holds_concealed {
                    list
                } else {
                    lists.retain(list, |item| world.can_name(*viewpoint, item))
                })
            }
            false => world.read(rules, *viewpoint, id, owner),
        };
    }
    let cell = memory_cell(memory, field.offset)?;
    let is_readable = |&value: &i64| !field.holds_concealed || world.can_name(*viewpoint, value);
    match field.is_list {
        true => lists.add(memory.list(cell).iter().copied().filter(is_readable)),
        false => Ok(Some(memory.cells[cell]).filter(is_readable).unwrap_or(NONE)),
    }
}

#[cold]
fn failure(env: &Env<'_>, why: Failure, value: i64) -> Fault {
    let namer = Namer::new(env.rules, env.world, Viewpoint::default(), &env.context.lists);
    match why {
        Failure::EmptyList => fault(
            Code::NothingThere,
            "this list is empty",
            "give a fallback, as in `min(...) otherwise 0`",
        ),
        Failure::NoRow(ty) => {
            let value = namer.show(&env.rules.code.types[ty as usize], value);
            fault(
                Code::NoRow,
                format!("this table has no row for {value}"),
                "add one, or end the table with `else: ...`",
            )
        }
    }
}

pub fn memory_cell(memory: &Store, offset: Option<u16>) -> Result<usize, Fault> {
    offset
        .map(usize::from)
        .filter(|&cell| cell < memory.cells.len())
        .ok_or_else(|| nothing_there("a doctrine"))
}
