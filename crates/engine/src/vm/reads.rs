//! Instructions that only look.

use scn_diagnostic::Code;
use scn_ir::*;

use super::{Machine, Registers};
use crate::bytecode::{Failure, Read};
use crate::fault::{Fault, fault, nothing_there};
use crate::naming::Namer;
use crate::rules::{Board, FieldLayout};
use crate::state::*;

impl Machine<'_> {
    #[inline(never)]
    pub(crate) fn read(&mut self, read: &Read, r: &Registers<'_>) -> Result<i64, Fault> {
        let (rules, eyes) = (self.rules, self.context.eyes);
        let (world, lists) = (&*self.world, &mut self.context.lists);
        Ok(match *read {
            // Rules of movement and doctrines ask these two for every step that they weigh.
            Read::Builtin { builtin: Builtin::Hexside, args: [a, b, _] } => {
                world.board(rules)?.hexside(r[a], r[b])
            }
            Read::Builtin { builtin: Builtin::Travel(movement), args } => {
                self.travel(movement, args.map(|a| r[a]))?.into()
            }
            Read::Builtin { builtin, args } => self.builtin(builtin, args.map(|a| r[a]))?,
            Read::Field { field, owner } => self.field(field, r[owner])?,
            Read::Known { field, owner } => world.knows_field(rules, eyes, field, r[owner])?.into(),
            Read::KindValue { field, kind } => {
                rules.program.kinds.get(r[kind] as usize).ok_or_else(|| nothing_there("a kind"))?;
                let value = rules.layout.kind_value(r[kind], field);
                let is_list = rules.layout.fields[field.index()].is_list;
                if is_list {
                    lists.add(start_list(&rules.layout, value).iter().copied())?
                } else {
                    value
                }
            }
            Read::Locate { location } => rules.code.locations[location as usize]
                .get(world.map as usize)
                .copied()
                .unwrap_or(NONE),
            Read::LastCell => world.board(rules).map_or(0, Board::listed_count) as i64 - 1,
            Read::AllPlaces => {
                lists.add(0..world.board(rules).map_or(0, Board::listed_count) as i64)?
            }
            Read::FirstUnit { side, at, kind } => {
                let first = world.first_unit(rules, eyes, kind, r.get(side), r.get(at));
                let is_indexed = r.get(at).is_some_and(|at| at != NONE);
                self.context.fuel -=
                    if is_indexed { 0 } else { world.lookout(eyes).roster.len() as i64 / 8 };
                first
            }
            Read::Ring { ring, centre, site, side, kind } => {
                self.ring(kind, r.get(side), r[ring], (site, r[centre]))?
            }
            Read::PlacesOf { terrain } => lists
                .add(world.board(rules)?.places_of(terrain).iter().map(|&place| place.into()))?,
            Read::PlacesWhere { is_set, offset, terrain } => {
                let places = world.board(rules)?.places_of(terrain);
                let all = lists.add(places.iter().map(|&place| place.into()))?;
                lists.retain(all, |place| {
                    let cell = rules.layout.places.row(place as usize) + usize::from(offset);
                    (world.store.cells[cell] != 0) == is_set
                })
            }
            Read::KeepWithin { list, reach, centre } => {
                self.keep_within(r[list], r[reach], r[centre])?
            }
            Read::KeepOthers { list, unit } => {
                let other = r.get(unit);
                lists.retain(r[list], |item| Some(item) != other && world.is_in_play(item))
            }
            Read::UnitsNear { kind, side, reach, centre, site } => {
                self.units_near(kind, r.get(side), r.get(reach), (site, r[centre]))?
            }
            Read::Way { movement, args, .. } if world.crowds.is_empty() => {
                self.grid_way(movement, args.map(|a| r[a]))?
            }
            Read::Way { movement, site, args } => self.way(movement, site, args.map(|a| r[a]))?,
            Read::Room { spot, unit, movement } => self.room_for(movement, r[unit], r[spot])?,
            Read::Phase => world.phase,
            Read::Length { list } => Lists::range(r[list]).len() as i64,
            Read::Contains { item, list } => lists.get(r[list]).contains(&r[item]).into(),
            Read::ListsEqual { a, b } => (lists.get(r[a]) == lists.get(r[b])).into(),
            Read::EndSorted { mark, by_fraction } => {
                lists.finish_sorted(r[mark] as usize, by_fraction)?
            }
            Read::Nameable { value, ty } => {
                self.is_nameable(r[value], &rules.code.types[ty as usize]).into()
            }
            Read::LookAs { side } => {
                if let Some(&seat) =
                    world.players.get(r[side] as usize).filter(|_| eyes == Eyes::default())
                {
                    self.context.eyes = world.seat_eyes(seat.into());
                }
                i64::from(eyes.mask) | i64::from(eyes.lookout) << 32
            }
            Read::LookBack { saved } => {
                self.context.eyes =
                    Eyes { mask: r[saved] as Mask, lookout: (r[saved] >> 32) as u32 };
                0
            }
            Read::MaskOf { sides } => {
                lists.get(r[sides]).iter().fold(0, |mask, &side| mask | bit(side)).into()
            }
            Read::Knowers { secret } => world.knowers[secret.index()].into(),
            Read::Fail { why, value } => return Err(self.failure(why, r[value])),
        })
    }

    /// A field of a unit that is not secret in itself.
    #[inline(always)]
    pub(super) fn unit_field(
        &self,
        id: i64,
        offset: Option<u16>,
        field: FieldId,
    ) -> Result<i64, Fault> {
        let (unit, layout) = (self.world.unit(id)?, &self.rules.layout);
        Ok(match offset {
            _ if !self.context.eyes.knows(unit) => {
                self.world.read(self.rules, self.context.eyes, field, id)?
            }
            Some(offset) => {
                self.world.store.cells[layout.units.row(id as usize) + usize::from(offset)]
            }
            None => layout.kind_values[unit.kind.index() * layout.fields.len() + field.index()],
        })
    }

    #[inline(always)]
    pub(super) fn place_of(&self, unit: i64) -> i64 {
        self.seen_unit(unit).map_or(NONE, |unit| unit.at)
    }

    #[inline(never)]
    fn field(&mut self, id: FieldId, owner: i64) -> Result<i64, Fault> {
        let (rules, world) = (self.rules, &*self.world);
        let Context { lists, memory, eyes, .. } = &mut *self.context;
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
            && eyes.knows(world.unit(owner)?)
        {
            let value =
                world.store.cells[rules.layout.units.row(owner as usize) + usize::from(offset)];
            return Ok(if !field.holds_concealed || world.can_name(*eyes, value) {
                value
            } else {
                NONE
            });
        }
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
