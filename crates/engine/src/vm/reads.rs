//! Instructions that only look.

use scn_diagnostic::Code;
use scn_ir::*;

use super::{Machine, Registers};
use crate::bytecode::{Failure, Read};
use crate::fault::{Fault, fault, nothing_there};
use crate::naming::Namer;
use crate::state::*;

impl Machine<'_> {
    #[inline]
    pub(super) fn read(&mut self, read: &Read, r: &mut Registers<'_>) -> Result<(), Fault> {
        let (rules, eyes) = (self.rules, self.context.eyes);
        let (world, lists) = (&*self.world, &mut self.context.lists);
        match *read {
            Read::Builtin { dst, builtin, args } => {
                r[dst] = self.builtin(builtin, r.values(args))?
            }
            Read::Field { dst, field, owner } => r[dst] = self.field(field, r[owner])?,
            Read::Known { dst, field, owner } => {
                r[dst] = world.knows_field(rules, eyes, field, r[owner])?.into()
            }
            Read::KindValue { dst, field, kind } => {
                rules.program.kinds.get(r[kind] as usize).ok_or_else(|| nothing_there("a kind"))?;
                let value = rules.layout.kind_value(r[kind], field);
                let is_list = rules.layout.fields[field.index()].is_list;
                r[dst] = if is_list {
                    lists.add(start_list(&rules.layout, value).iter().copied())?
                } else {
                    value
                };
            }
            Read::Locate { dst, location } => {
                r[dst] = rules.code.locations[location as usize]
                    .get(world.map as usize)
                    .copied()
                    .unwrap_or(NONE);
            }
            Read::LastCell { dst } => {
                r[dst] = world.board(rules).map_or(0, |board| {
                    if board.table.is_some() {
                        board.place_count()
                    } else {
                        board.grid.cell_count()
                    }
                }) as i64
                    - 1
            }
            Read::PlacesOf { dst, terrain } => {
                r[dst] = lists.add(
                    world.board(rules)?.places_of(terrain).iter().map(|&place| place.into()),
                )?;
            }
            Read::KeepWithin { list, reach, centre } => {
                r[list] = self.keep_within(r[list], r[reach], r[centre])?
            }
            Read::KeepOthers { list, unit } => {
                let other = unit.map(|unit| r[unit]);
                r[list] =
                    lists.retain(r[list], |item| Some(item) != other && world.is_in_play(item));
            }
            Read::UnitsNear { dst, kind, side, reach, centre, site } => {
                r[dst] = self.units_near(
                    kind,
                    side.map(|side| r[side]),
                    reach.map(|reach| r[reach]),
                    (site, r[centre]),
                )?;
            }
            Read::Way { dst, movement, args, .. } if world.crowds.is_empty() => {
                r[dst] = self.grid_way(movement, r.values(args))?
            }
            Read::Way { dst, movement, site, args } => {
                r[dst] = self.way(movement, site, r.values(args))?
            }
            Read::Room { spot, unit, movement } => {
                r[spot] = self.room_for(movement, r[unit], r[spot])?
            }
            Read::Phase { dst } => r[dst] = world.phase,
            Read::Length { dst, list } => r[dst] = Lists::range(r[list]).len() as i64,
            Read::Contains { dst, item, list } => {
                r[dst] = lists.get(r[list]).contains(&r[item]).into()
            }
            Read::ListsEqual { dst, a, b } => r[dst] = (lists.get(r[a]) == lists.get(r[b])).into(),
            Read::BeginList { mark } => r[mark] = lists.unfinished.len() as i64,
            Read::Push { src } => lists.unfinished.push(r[src]),
            Read::EndList { dst, mark } => r[dst] = lists.finish(r[mark] as usize)?,
            Read::EndSorted { dst, mark, by_fraction } => {
                r[dst] = lists.finish_sorted(r[mark] as usize, by_fraction)?
            }
            Read::Nameable { dst, value, ty } => {
                r[dst] = self.is_nameable(r[value], &rules.code.types[ty as usize]).into()
            }
            Read::LookAs { side, saved } => {
                r[saved] = i64::from(eyes.mask) | i64::from(eyes.lookout) << 32;
                if let Some(&seat) =
                    world.players.get(r[side] as usize).filter(|_| eyes == Eyes::default())
                {
                    self.context.eyes = world.seat_eyes(seat.into());
                }
            }
            Read::LookBack { saved } => {
                self.context.eyes =
                    Eyes { mask: r[saved] as Mask, lookout: (r[saved] >> 32) as u32 }
            }
            Read::MaskOf { dst, sides } => {
                r[dst] = lists.get(r[sides]).iter().fold(0, |mask, &side| mask | bit(side)).into()
            }
            Read::Knowers { dst, secret } => r[dst] = world.knowers[secret.index()].into(),
            Read::Fail { why, value } => return Err(self.failure(why, r[value])),
        }
        Ok(())
    }

    fn field(&mut self, id: FieldId, owner: i64) -> Result<i64, Fault> {
        let (rules, world) = (self.rules, &*self.world);
        let Context { lists, memory, eyes, .. } = &mut *self.context;
        let field = &rules.layout.fields[id.index()];
        if field.owner != Owner::Doctrine {
            return match field.is_list {
                true => lists.add(world.read_list(rules, *eyes, id, owner)?),
                false => world.read(rules, *eyes, id, owner),
            };
        }
        let cell = memory_cell(memory, field.offset)?;
        let is_readable = |&value: &i64| !field.holds_concealed || world.can_name(*eyes, value);
        match field.is_list {
            true => lists.add(memory.list(cell).iter().copied().filter(is_readable)),
            false => Ok(Some(memory.cells[cell]).filter(is_readable).unwrap_or(NONE)),
        }
    }

    /// The units in play that the one who is looking sees, in the order of their handles.
    #[inline]
    pub(super) fn units(
        &mut self,
        kind: Option<KindId>,
        side: Option<i64>,
        at: Option<i64>,
    ) -> Result<i64, Fault> {
        let (rules, world, eyes) = (self.rules, &*self.world, self.context.eyes);
        let (lookout, lists) = (world.lookout(eyes), &mut self.context.lists);
        let fits = |unit: &Unit| unit.matches(rules, eyes, kind, side);
        let start = lists.items.len();
        match at {
            Some(NONE) | None => {
                for &id in &lookout.roster {
                    let unit = &world.units[id as usize];
                    if fits(unit) && at.is_none_or(|at| unit.at == at) {
                        lists.items.push(id.into());
                    }
                }
                self.context.fuel -= lookout.roster.len() as i64 / 8;
            }
            Some(place) => {
                for (id, _) in
                    world.units_at(place).filter(|(_, unit)| eyes.sees(unit) && fits(unit))
                {
                    lists.items.push(id.into());
                }
                if lists.items.len() > start + 1 {
                    lists.items[start..].sort_unstable_by_key(|&id| lookout.handles[id as usize]);
                }
            }
        }
        self.context.lists.since(start)
    }

    /// Whether a player could mean this value: a unit must be in play and seen, and listed once.
    fn is_nameable(&self, value: i64, ty: &Type) -> bool {
        match ty {
            Type::Unit => {
                self.world.is_in_play(value)
                    && self.world.handle(self.context.eyes, value).is_some()
            }
            Type::List(element) => {
                let items = self.context.lists.get(value);
                let is_repeated = |index: usize| {
                    **element == Type::Unit && items[..index].contains(&items[index])
                };
                (0..items.len())
                    .all(|index| self.is_nameable(items[index], element) && !is_repeated(index))
            }
            _ => !ty.is_optional() || value != NONE,
        }
    }

    #[cold]
    fn failure(&self, why: Failure, value: i64) -> Fault {
        let namer = Namer::new(self.rules, self.world, Eyes::default(), &self.context.lists);
        match why {
            Failure::EmptyList => fault(
                Code::NothingThere,
                "this list is empty",
                "give a fallback, as in `min(...) otherwise 0`",
            ),
            Failure::NoRow(ty) => {
                let value = namer.show(&self.rules.code.types[ty as usize], value);
                fault(
                    Code::NoRow,
                    format!("this table has no row for {value}"),
                    "add one, or end the table with `else: ...`",
                )
            }
        }
    }
}

pub fn memory_cell(memory: &Store, offset: Option<u16>) -> Result<usize, Fault> {
    offset
        .map(usize::from)
        .filter(|&cell| cell < memory.cells.len())
        .ok_or_else(|| nothing_there("a doctrine"))
}
