//! Selections of units, answered from the indexes of the state.

use scn_ir::{KindId, NONE};

use super::Machine;
use crate::fault::Fault;
use crate::rules::Rules;
use crate::state::{Eyes, Unit, World};

/// The most selections remembered at once.
const MAX_ROSTERS: usize = 48;

/// Selections by kind and side, as each reader last listed them.
#[derive(Debug, Default)]
pub struct Rosters {
    keys: Vec<(Eyes, Option<KindId>, Option<i64>)>,
    /// By key. Any further ones are kept for their memory.
    lists: Vec<Vec<i64>>,
}

impl Rosters {
    #[inline]
    pub fn forget(&mut self) {
        self.keys.clear();
    }

    pub fn strike(&mut self, unit: i64) {
        for list in &mut self.lists[..self.keys.len()] {
            if let Some(index) = list.iter().position(|&listed| listed == unit) {
                list.remove(index);
            }
        }
    }

    #[inline]
    pub fn get(
        &mut self,
        rules: &Rules,
        world: &World,
        eyes: Eyes,
        kind: Option<KindId>,
        side: Option<i64>,
    ) -> &[i64] {
        let key = (eyes, kind, side);
        let index = self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            if self.keys.len() == MAX_ROSTERS {
                self.forget();
            }
            let index = self.keys.len();
            self.keys.push(key);
            self.lists.resize(self.lists.len().max(index + 1), Vec::new());
            let fits = |&&id: &&u32| world.units[id as usize].matches(rules, eyes, kind, side);
            self.lists[index].clear();
            self.lists[index]
                .extend(world.lookout(eyes).roster.iter().filter(fits).map(|&id| i64::from(id)));
            index
        });
        &self.lists[index]
    }
}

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

    /// What [`Machine::units`] would give, from anywhere.
    #[inline(never)]
    pub(super) fn roster(&mut self, kind: Option<KindId>, side: Option<i64>) -> Result<i64, Fault> {
        let units = self.caches.rosters.get(self.rules, self.world, self.context.eyes, kind, side);
        self.context.fuel -= units.len() as i64 / 8;
        self.context.lists.add(units.iter().copied())
    }

    /// How many [`Machine::units`] would give, from anywhere.
    #[inline(always)]
    pub(super) fn count_units(&mut self, kind: Option<KindId>, side: Option<i64>) -> i64 {
        let roster = &self.world.lookout(self.context.eyes).roster;
        if kind.is_none() && side.is_none() {
            roster.len() as i64
        } else {
            self.count_matches(kind, side)
        }
    }

    #[inline(never)]
    fn count_matches(&mut self, kind: Option<KindId>, side: Option<i64>) -> i64 {
        self.caches.rosters.get(self.rules, self.world, self.context.eyes, kind, side).len() as i64
    }
}
