//! Selections of units by kind and side, kept up to date as units come, go and are seen anew.

use rustc_hash::FxHashMap;
use scn_bytecode::Rules;
use scn_ir::KindId;

use crate::state::{Life, Observer, Unit, Viewpoint, Visibility, World};

/// The most selections remembered at once.
const MAX_ROSTERS: usize = 128;

/// Which units of a kind a roster holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    All,
    Of(i64),
    NotOf(i64),
    Hidden,
}

impl From<Option<i64>> for Members {
    #[inline]
    fn from(side: Option<i64>) -> Self {
        side.map_or(Self::All, Self::Of)
    }
}

#[derive(Clone, Copy, Debug)]
struct Key {
    viewpoint: Viewpoint,
    kind: Option<KindId>,
    members: Members,
}

impl Key {
    /// In a form that is quick to hash.
    #[inline]
    fn packed(self) -> (u64, u64) {
        let (tag, side) = match self.members {
            Members::All => (0, 0),
            Members::Of(side) => (1, side),
            Members::NotOf(side) => (2, side),
            Members::Hidden => (3, 0),
        };
        let kind = self.kind.map_or(0, |kind| u64::from(kind.0) + 1);
        let Viewpoint { mask, numbering } = self.viewpoint;
        (
            u64::from(mask) << 32 | u64::from(numbering),
            kind << 32 | u64::from((side as u32) << 2 | tag),
        )
    }

    #[inline]
    fn admits(self, rules: &Rules, unit: &Unit) -> bool {
        let is_member = match self.members {
            Members::All => true,
            Members::Of(side) => i64::from(unit.side) == side,
            Members::NotOf(side) => i64::from(unit.side) != side,
            Members::Hidden => unit.visibility == Visibility::Hidden,
        };
        is_member && unit.matches(rules, self.viewpoint, self.kind, None)
    }
}

/// Some of the units in play that one reader sees.
#[derive(Debug)]
pub struct Roster {
    key: Key,
    /// By rising handle.
    pub units: Vec<i64>,
    /// The same, as a bit for each unit.
    pub bits: Vec<u64>,
}

impl Roster {
    #[inline]
    fn has(&self, unit: usize) -> bool {
        self.bits.get(unit / 64).is_some_and(|word| word >> (unit % 64) & 1 == 1)
    }

    #[inline]
    fn flip(&mut self, unit: usize) {
        if self.bits.len() <= unit / 64 {
            self.bits.resize(unit / 64 + 1, 0);
        }
        self.bits[unit / 64] ^= 1 << (unit % 64);
    }
}

#[derive(Debug, Default)]
pub struct Rosters {
    indexes: FxHashMap<(u64, u64), usize>,
    /// Those that have no index are kept for their memory.
    all: Vec<Roster>,
}

impl Rosters {
    #[inline]
    pub fn forget(&mut self) {
        self.indexes.clear();
    }

    /// Call after a unit is created or removed, or its side has changed, or who sees or knows it.
    #[inline]
    pub fn update(&mut self, rules: &Rules, world: &World, id: i64) {
        let (index, unit) = (id as usize, &world.units[id as usize]);
        for roster in &mut self.all[..self.indexes.len()] {
            let handles = &world.numbering(roster.key.viewpoint).handles;
            let belongs =
                unit.life != Life::Removed && handles[index] > 0 && roster.key.admits(rules, unit);
            if belongs == roster.has(index) {
                continue;
            }
            roster.flip(index);
            let units = &mut roster.units;
            if belongs {
                units
                    .insert(units.partition_point(|&it| handles[it as usize] < handles[index]), id);
            } else if let Some(position) = units.iter().position(|&listed| listed == id) {
                units.remove(position);
            }
        }
    }

    #[inline]
    pub fn get(
        &mut self,
        observer: Observer<'_>,
        kind: Option<KindId>,
        members: Members,
    ) -> &Roster {
        let key = Key { viewpoint: observer.viewpoint, kind, members };
        let known = self.indexes.get(&key.packed()).copied();
        let index = known.unwrap_or_else(|| self.add(observer.rules, observer.world, key));
        &self.all[index]
    }

    #[inline(never)]
    fn add(&mut self, rules: &Rules, world: &World, key: Key) -> usize {
        if self.indexes.len() == MAX_ROSTERS {
            self.forget();
        }
        let index = self.indexes.len();
        self.indexes.insert(key.packed(), index);
        if index == self.all.len() {
            self.all.push(Roster { key, units: Vec::new(), bits: Vec::new() });
        }
        let roster = &mut self.all[index];
        roster.key = key;
        roster.units.clear();
        roster.bits.clear();
        for &id in &world.numbering(key.viewpoint).roster {
            if key.admits(rules, &world.units[id as usize]) {
                roster.units.push(id.into());
                roster.flip(id as usize);
            }
        }
        index
    }
}
