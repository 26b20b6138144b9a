//! Creating, moving and removing units, and the index of which stand where.

use scn_bytecode::fault::{Fault, fault, nothing_there};
use scn_bytecode::sides::bit;
use scn_bytecode::{Board, MAX_UNITS, Rules};
use scn_diagnostic::Code;
use scn_ir::*;
use scn_space::table::{Crowd, MAX_RADIUS, Point};

use super::unit::{Life, Unit, Viewpoint, Visibility};
use super::world::World;

pub const END_OF_CHAIN: u32 = u32::MAX;

impl World {
    #[inline]
    pub fn unit(&self, unit: i64) -> Result<&Unit, Fault> {
        self.units.get(unit as usize).ok_or_else(|| nothing_there("a unit"))
    }

    #[inline]
    pub fn unit_mut(&mut self, unit: i64) -> Result<&mut Unit, Fault> {
        self.units.get_mut(unit as usize).ok_or_else(|| nothing_there("a unit"))
    }

    /// The kinds of a side's units, with those that have been removed.
    pub fn kinds_of(&self, side: SideId) -> impl Iterator<Item = KindId> {
        self.units.iter().filter(move |unit| unit.side == side.0 as i32).map(|unit| unit.kind)
    }

    #[inline]
    pub fn is_in_play(&self, unit: i64) -> bool {
        self.units.get(unit as usize).is_some_and(|unit| unit.life != Life::Removed)
    }

    #[inline(always)]
    pub fn create(&mut self, rules: &Rules, kind: i64, side: i64, at: i64) -> Result<i64, Fault> {
        let class =
            rules.program.kinds.get(kind as usize).filter(|kind| kind.class == KindClass::Unit);
        let class = class.ok_or_else(|| nothing_there("a kind of unit"))?;
        if self.units.len() == MAX_UNITS {
            return Err(too_many_units());
        }
        self.check_footing(at)?;
        let side = if side == NONE { NONE } else { self.side(side)? as i64 };
        let visibility = match class.mask {
            _ if class.starts_hidden => Visibility::Hidden,
            Some(_) => Visibility::Masked,
            None => Visibility::Public,
        };
        let (seen, known) = visibility.seen_and_known(side);
        let unit = Unit {
            at,
            radius: (rules.layout.bases[kind as usize] / 2).clamp(0, MAX_RADIUS) as i32,
            facing: 0,
            kind: KindId::new(kind as usize),
            side: side as i32,
            seen,
            known,
            visibility,
            life: Life::InPlay,
            next_here: END_OF_CHAIN,
        };
        let (id, layout) = (self.units.len(), &rules.layout);
        self.units.push(unit);
        if layout.units.stride > 0 {
            self.store.cells.resize(layout.units.row(id + 1), 0);
            self.store.fill_row(
                layout,
                Owner::Unit,
                layout.units.row(id),
                bit(side),
                |field, _| layout.kind_value(kind, field),
            );
        }
        self.greet(id as u32);
        self.link(id as u32);
        Ok(id as i64)
    }

    #[inline]
    fn check_footing(&self, at: i64) -> Result<(), Fault> {
        let is_point = || !self.crowds.is_empty() && Point::unpack(at).is_some();
        if (at as usize) < self.occupants.len() || at == NONE || is_point() {
            return Ok(());
        }
        let hint = "a unit stands in a hex or square of the map in use, never on a hexside";
        Err(fault(Code::NothingThere, "a unit cannot stand here", hint))
    }

    /// Puts a unit in a cell, or with none takes it off the map.
    pub fn relocate(&mut self, unit: i64, to: i64) -> Result<(), Fault> {
        self.check_footing(to)?;
        if self.unit(unit)?.life != Life::Removed {
            // A crowd moves a base more cheaply than it takes one away and puts it down.
            if self.crowds.is_empty() || to == NONE {
                self.unlink(unit as u32);
            }
            self.units[unit as usize].at = to;
            self.link(unit as u32);
        }
        Ok(())
    }

    /// The one path by which a unit leaves play. It can still be read, and remembers its place.
    pub fn erase(&mut self, unit: i64) -> Result<(), Fault> {
        self.unit_mut(unit)?.life = Life::Removed;
        self.unlink(unit as u32);
        self.numberings.iter_mut().for_each(|numbering| numbering.strike(unit as u32));
        self.timers.retain(|timer| timer.owner != unit);
        Ok(())
    }

    /// The units in play in a cell, in no particular order.
    #[inline]
    pub fn units_at(&self, place: i64) -> impl Iterator<Item = (u32, &Unit)> {
        let mut next = self.occupants.get(place as usize).copied().unwrap_or(END_OF_CHAIN);
        std::iter::from_fn(move || {
            let (id, unit) = (next, self.units.get(next as usize)?);
            next = unit.next_here;
            Some((id, unit))
        })
    }

    /// The first of the units that a reader would list, or none.
    #[inline(never)]
    pub fn first_unit(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        kind: Option<KindId>,
        side: Option<i64>,
        at: Option<i64>,
    ) -> i64 {
        let numbering = self.numbering(viewpoint);
        let fits = |unit: &Unit| unit.matches(rules, viewpoint, kind, side);
        let first = match at {
            Some(NONE) | None => numbering.roster.iter().copied().find(|&id| {
                let unit = &self.units[id as usize];
                fits(unit) && at.is_none_or(|at| unit.at == at)
            }),
            Some(place) => {
                let here =
                    self.units_at(place).filter(|(_, unit)| viewpoint.sees(unit) && fits(unit));
                here.map(|(id, _)| id).min_by_key(|&id| numbering.handles[id as usize])
            }
        };
        first.map_or(NONE, i64::from)
    }

    /// Like [`World::first_unit`], and quick where a cell holds at most one.
    #[inline(always)]
    pub fn occupant(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        kind: Option<KindId>,
        side: Option<i64>,
        at: i64,
    ) -> i64 {
        if let Some(&id) = self.occupants.get(at as usize) {
            let Some(unit) = self.units.get(id as usize) else { return NONE };
            if unit.next_here == END_OF_CHAIN {
                let fits = viewpoint.sees(unit) && unit.matches(rules, viewpoint, kind, side);
                return if fits { id.into() } else { NONE };
            }
        }
        self.first_unit(rules, viewpoint, kind, side, Some(at))
    }

    /// Builds the index afresh for a board.
    pub fn index_places(&mut self, board: &Board) {
        self.occupants.clear();
        self.occupants.resize(board.grid.cell_count(), END_OF_CHAIN);
        self.crowds.clear();
        self.crowds.extend(
            board
                .table
                .iter()
                .flat_map(|table| [(); 2].map(|()| Crowd::new(table.width(), table.depth()))),
        );
        for id in 0..self.units.len() {
            if self.units[id].life != Life::Removed {
                self.link(id as u32);
            }
        }
    }

    #[inline]
    fn link(&mut self, id: u32) {
        let unit = &mut self.units[id as usize];
        if let Some(first) = self.occupants.get_mut(unit.at as usize) {
            unit.next_here = std::mem::replace(first, id);
        } else if let Some(crowd) = self.crowds.get_mut(usize::from(unit.radius == 0))
            && let Some(point) = Point::unpack(unit.at)
        {
            crowd.put(id, point, unit.radius.into());
        }
    }

    fn unlink(&mut self, id: u32) {
        self.crowds.iter_mut().for_each(|crowd| crowd.take(id));
        let Unit { at, next_here, .. } = self.units[id as usize];
        let before =
            self.units_at(at).find(|(_, unit)| unit.next_here == id).map(|(before, _)| before);
        match (before, self.occupants.get_mut(at as usize)) {
            (Some(before), _) => self.units[before as usize].next_here = next_here,
            (None, Some(first)) if *first == id => *first = next_here,
            _ => {}
        }
    }
}

#[cold]
fn too_many_units() -> Fault {
    let message = format!("this game has created {MAX_UNITS} units, which is the limit");
    fault(Code::TooBig, message, "look for a rule that creates units without end")
}
