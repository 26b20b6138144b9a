//! Selections of units, answered from the indexes of the state.

use scn_ir::{KindId, NONE};

use super::Machine;
use crate::fault::Fault;
use crate::state::Unit;

impl Machine<'_> {
    /// The units in play that the one who is looking sees, in the order of their handles.
    #[inline(never)]
    pub(super) fn units(
        &mut self,
        kind: Option<KindId>,
        side: Option<i64>,
        at: Option<i64>,
    ) -> Result<i64, Fault> {
        let (rules, world, eyes) = (self.rules, &*self.world, self.context.eyes);
        let (lookout, items) = (world.lookout(eyes), &mut self.context.lists.items);
        let fits = |unit: &Unit| unit.matches(rules, eyes, kind, side);
        let start = items.len();
        match at {
            Some(NONE) | None => {
                for &id in &lookout.roster {
                    let unit = &world.units[id as usize];
                    if fits(unit) && at.is_none_or(|at| unit.at == at) {
                        items.push(id.into());
                    }
                }
                self.context.fuel -= lookout.roster.len() as i64 / 8;
            }
            Some(place) => {
                let here = world.units_at(place).filter(|(_, unit)| eyes.sees(unit) && fits(unit));
                here.for_each(|(id, _)| items.push(id.into()));
                if items.len() > start + 1 {
                    items[start..].sort_unstable_by_key(|&id| lookout.handles[id as usize]);
                }
            }
        }
        self.context.lists.since(start)
    }

    /// How many [`Machine::units`] would give, from anywhere.
    #[inline(always)]
    pub(super) fn count_units(&self, kind: Option<KindId>, side: Option<i64>) -> i64 {
        let roster = &self.world.lookout(self.context.eyes).roster;
        if kind.is_none() && side.is_none() {
            roster.len() as i64
        } else {
            self.count_matches(kind, side)
        }
    }

    #[inline(never)]
    fn count_matches(&self, kind: Option<KindId>, side: Option<i64>) -> i64 {
        let (world, eyes) = (&*self.world, self.context.eyes);
        let units = world.lookout(eyes).roster.iter().map(|&id| &world.units[id as usize]);
        units.filter(|unit| unit.matches(self.rules, eyes, kind, side)).count() as i64
    }

    /// The first that [`Machine::units`] would give, or none.
    #[inline(never)]
    pub(super) fn first_unit(
        &self,
        kind: Option<KindId>,
        side: Option<i64>,
        at: Option<i64>,
    ) -> i64 {
        let (world, eyes) = (&*self.world, self.context.eyes);
        let lookout = world.lookout(eyes);
        let fits = |unit: &Unit| unit.matches(self.rules, eyes, kind, side);
        let first = match at {
            Some(NONE) | None => lookout.roster.iter().copied().find(|&id| {
                let unit = &world.units[id as usize];
                fits(unit) && at.is_none_or(|at| unit.at == at)
            }),
            Some(place) => {
                let here = world.units_at(place).filter(|(_, unit)| eyes.sees(unit) && fits(unit));
                here.map(|(id, _)| id).min_by_key(|&id| lookout.handles[id as usize])
            }
        };
        first.map_or(NONE, i64::from)
    }

    /// Like [`Machine::first_unit`], and quick where a cell holds at most one.
    #[inline(always)]
    pub(super) fn occupant(&self, at: i64, side: Option<i64>) -> i64 {
        match self.world.lone_occupant(at) {
            Some(None) => NONE,
            Some(Some((id, unit))) => {
                let fits = self.context.eyes.sees(unit)
                    && side.is_none_or(|side| side == i64::from(unit.side));
                if fits { id.into() } else { NONE }
            }
            None => self.first_unit(None, side, Some(at)),
        }
    }

    /// Shortens a new list of places to those with a unit in sight, or to those without.
    pub(super) fn keep_places(&mut self, places: i64, occupied: bool) -> i64 {
        let mut lists = std::mem::take(&mut self.context.lists.items);
        let kept = crate::state::Lists::retain_in(&mut lists, places, |at| {
            (self.occupant(at, None) != NONE) == occupied
        });
        self.context.lists.items = lists;
        kept
    }
}
