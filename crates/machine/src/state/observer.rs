//! Units and places as they look from one viewpoint.

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::Family;
use scn_ir::*;
use scn_space::table::{CONTACT, Length, Point, Shape, distance, gap};

use super::lists::Lists;
use super::unit::{Unit, Viewpoint};
use super::world::World;

/// The distance to something that is not on the table, or that no path reaches.
pub const FAR: i64 = 100_000 * INCH;

#[derive(Clone, Copy)]
pub struct Observer<'a> {
    pub rules: &'a Rules,
    pub world: &'a World,
    pub viewpoint: Viewpoint,
}

/// Something to measure to.
#[derive(Clone, Copy)]
pub enum Outline<'a> {
    Round(Point, i64),
    Terrain(&'a Shape),
}

/// How far from a line a figure stops that walks up to it.
pub const CLEAR_OF_LINE: i64 = INCH / 20;

impl Outline<'_> {
    /// From edge to edge.
    #[inline(always)]
    pub fn gap(self, other: Self, gauge: Gauge, rules: &Rules) -> i64 {
        let gap = match (self, other) {
            (Self::Round(a, one), Self::Round(b, other)) => gap(a, Length(one), b, Length(other)),
            (Self::Round(centre, radius), Self::Terrain(shape))
            | (Self::Terrain(shape), Self::Round(centre, radius)) => {
                let gap = (shape.distance_to(centre) - Length(radius)).max(Length::ZERO);
                if gauge == Gauge::Ruler
                    && radius > 0
                    && !shape.is_area()
                    && gap.0 <= CONTACT + CLEAR_OF_LINE
                {
                    return 0;
                }
                gap
            }
            (Self::Terrain(a), Self::Terrain(b)) if rules.program.edition == Edition::FIRST => {
                distance(a.centre(), b.centre())
            }
            (Self::Terrain(a), Self::Terrain(b)) => a.gap(b),
        };
        if gauge == Gauge::Ruler && gap.0 <= CONTACT { 0 } else { gap.0 }
    }
}

impl<'a> Observer<'a> {
    /// A unit that the one who is looking sees.
    #[inline]
    pub fn seen_unit(&self, unit: i64) -> Option<&'a Unit> {
        self.world.units.get(unit as usize).filter(|unit| self.viewpoint.sees(unit))
    }

    #[inline(always)]
    pub fn side_of(&self, unit: i64) -> Result<i64, Fault> {
        let unit = self.world.unit(unit)?;
        Ok(if self.viewpoint.sees(unit) { unit.side.into() } else { NONE })
    }

    #[inline(always)]
    pub fn place_of(&self, unit: i64) -> i64 {
        self.seen_unit(unit).map_or(NONE, |unit| unit.at)
    }

    #[inline(always)]
    pub fn kind_of(&self, family: Family, value: i64) -> i64 {
        let (rules, world) = (self.rules, self.world);
        let kind = match family {
            Family::Unit => {
                world.units.get(value as usize).map(|unit| self.viewpoint.kind_of(rules, unit))
            }
            Family::Place => {
                let terrain = rules
                    .boards
                    .get(world.map as usize)
                    .and_then(|board| board.terrain.get(value as usize));
                terrain.map(|kind| kind.0.into())
            }
            Family::Kind => Some(value),
        };
        kind.unwrap_or(NONE)
    }

    /// Whether the one who is looking cannot tell if a unit is of a kind.
    pub fn cannot_tell(&self, unit: &Unit, kind: KindId) -> bool {
        let (viewpoint, mask) = (self.viewpoint, self.viewpoint.kind_of(self.rules, unit));
        let lookalikes = self.rules.program.kinds.iter().filter(|other| {
            !viewpoint.sees(unit) || other.mask.map_or(NONE, |mask| mask.0.into()) == mask
        });
        let mut answers = lookalikes.map(|other| other.lineage.contains(&kind));
        !viewpoint.knows(unit)
            && answers.next().is_some_and(|first| answers.any(|other| other != first))
    }

    /// A field of a unit that is not secret in itself.
    #[inline(always)]
    pub fn unit_field(&self, id: i64, offset: Option<u16>, field: FieldId) -> Result<i64, Fault> {
        let (unit, layout) = (self.world.unit(id)?, &self.rules.layout);
        Ok(match offset {
            _ if !self.viewpoint.knows(unit) => {
                self.world.read(self.rules, self.viewpoint, field, id)?
            }
            Some(offset) => {
                self.world.store.cells[layout.units.row(id as usize) + usize::from(offset)]
            }
            None => layout.kind_values[unit.kind.index() * layout.fields.len() + field.index()],
        })
    }

    /// A cell's column and row, from 0.
    #[inline(always)]
    pub fn position(&self, place: i64) -> Result<(i32, i32), Fault> {
        let board = self.world.board(self.rules)?;
        Ok(board.grid.position(board.hex_or_square(place)?))
    }

    #[inline(always)]
    pub fn distance(&self, a: i64, b: i64) -> Result<i64, Fault> {
        let board = self.world.board(self.rules)?;
        Ok(board.grid.distance(board.hex_or_square(a)?, board.hex_or_square(b)?).into())
    }

    /// The centre and radius of a unit that is seen to be on the table.
    #[inline(always)]
    fn base(&self, unit: i64) -> Option<(Point, i64)> {
        let unit = self.seen_unit(unit)?;
        Some((Point::unpack(unit.at)?, unit.radius.into()))
    }

    #[inline(always)]
    pub fn outline(&self, site: Site, value: i64) -> Option<Outline<'a>> {
        match site {
            Site::Point => Point::unpack(value).map(|point| Outline::Round(point, 0)),
            Site::Unit => self.base(value).map(|(centre, radius)| Outline::Round(centre, radius)),
            Site::Place => self
                .world
                .board(self.rules)
                .ok()?
                .table
                .as_ref()?
                .features()
                .get(value as usize)
                .map(|feature| Outline::Terrain(&feature.shape)),
        }
    }

    #[inline(never)]
    pub fn gap_between_units(&self, a: i64, b: i64, gauge: Gauge) -> i64 {
        match self.base(b) {
            Some(base) => self.gap_from(a, base, gauge),
            None => FAR,
        }
    }

    /// From a unit to something with this centre and radius.
    #[inline(always)]
    pub fn gap_from(&self, unit: i64, (centre, radius): (Point, i64), gauge: Gauge) -> i64 {
        let Some((at, size)) = self.base(unit) else { return FAR };
        Outline::Round(at, size).gap(Outline::Round(centre, radius), gauge, self.rules)
    }

    #[inline(never)]
    pub fn gap(&self, (one, a): (Site, i64), (other, b): (Site, i64), gauge: Gauge) -> i64 {
        self.outline(one, a)
            .zip(self.outline(other, b))
            .map_or(FAR, |(a, b)| a.gap(b, gauge, self.rules))
    }

    /// Whether a player could mean this value: a unit must be in play and seen, and listed once.
    pub fn is_nameable(&self, value: i64, ty: &Type, lists: &Lists) -> bool {
        match ty {
            Type::Unit => {
                self.world.is_in_play(value) && self.world.handle(self.viewpoint, value).is_some()
            }
            Type::List(element) => {
                let items = lists.get(value);
                let is_repeated = |index: usize| {
                    **element == Type::Unit && items[..index].contains(&items[index])
                };
                (0..items.len()).all(|index| {
                    self.is_nameable(items[index], element, lists) && !is_repeated(index)
                })
            }
            _ => !ty.is_optional() || value != NONE,
        }
    }
}
