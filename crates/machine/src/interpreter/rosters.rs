//! Selections of units by kind and side, kept up to date as units come, go and are seen anew.

use scn_bytecode::Rules;
use scn_ir::KindId;

use crate::state::{Life, Observer, Unit, Viewpoint, Visibility, World};

/// The most selections remembered at once.
const MAX_ROSTERS: usize = 128;
const HINTS: usize = 1024;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key {
    viewpoint: Viewpoint,
    kind: Option<KindId>,
    members: Members,
}

impl Key {
    /// Which of the hints is this key's. Others may share it.
    #[inline(always)]
    fn hint(self) -> usize {
        let members = match self.members {
            Members::All => 0,
            Members::Hidden => 1,
            Members::Of(side) => (side as u32) << 2 | 2,
            Members::NotOf(side) => (side as u32) << 2 | 3,
        };
        let kind = self.kind.map_or(u32::MAX, |kind| kind.0);
        let mixed = (kind << 16 ^ members << 8 ^ self.viewpoint.mask).wrapping_mul(0x9e37_79b1);
        (mixed >> (u32::BITS - HINTS.ilog2())) as usize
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
    /// How many are up to date. Any further ones are kept for their memory.
    count: usize,
    all: Vec<Roster>,
    /// Where each key was last found. They are checked before they are believed.
    hints: Vec<u8>,
}

impl Rosters {
    #[inline]
    pub fn forget(&mut self) {
        self.count = 0;
    }

    /// Call after a unit is created or removed, or its side has changed, or who sees or knows it.
    #[inline]
    pub fn update(&mut self, rules: &Rules, world: &World, id: i64) {
        let (index, unit) = (id as usize, &world.units[id as usize]);
        for roster in &mut self.all[..self.count] {
            let handles = &world.numbering(roster.key.viewpoint).handles;
            let belongs =
                unit.life != Life::Removed && roster.key.admits(rules, unit) && handles[index] > 0;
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

    #[inline(always)]
    pub fn get(
        &mut self,
        observer: Observer<'_>,
        kind: Option<KindId>,
        members: Members,
    ) -> &Roster {
        let key = Key { viewpoint: observer.viewpoint, kind, members };
        let index = match self.hints.get(key.hint()).map(|&hint| usize::from(hint)) {
            Some(index) if index < self.count && self.all[index].key == key => index,
            _ => self.find(observer.rules, observer.world, key),
        };
        &self.all[index]
    }

    #[inline(never)]
    fn find(&mut self, rules: &Rules, world: &World, key: Key) -> usize {
        let known = self.all[..self.count].iter().position(|roster| roster.key == key);
        let index = known.unwrap_or_else(|| self.add(rules, world, key));
        self.hints.resize(HINTS, 0);
        self.hints[key.hint()] = index as u8;
        index
    }

    fn add(&mut self, rules: &Rules, world: &World, key: Key) -> usize {
        if self.count == MAX_ROSTERS {
            self.forget();
        }
        let index = self.count;
        self.count += 1;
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
