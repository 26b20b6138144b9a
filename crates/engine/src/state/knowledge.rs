//! Who knows what.
//!
//! Knowledge belongs to sides, as bits of a mask; a seat knows what the sides that it plays know.
//! Each seat also numbers the units that it sees for itself, and goes through them in that order,
//! so that neither a number nor an order can give anything away.

use scn_ir::{MAX_SIDES, NONE, SideId};
use serde::{Deserialize, Serialize};

use super::{Life, Unit, World};
use crate::rules::Rules;

/// A set of sides.
pub type Mask = u32;

pub const REFEREE: Mask = 1 << 31;
/// Knows only what is told to everyone.
pub const SPECTATOR: Mask = 1 << 30;
pub const EVERYONE: Mask = Mask::MAX;

pub fn mask_of(sides: &[SideId]) -> Mask {
    sides.iter().fold(0, |mask, side| mask | bit(side.0.into()))
}

#[inline]
pub fn sides_in(mut mask: Mask) -> impl Iterator<Item = SideId> {
    std::iter::from_fn(move || {
        let side = (mask != 0).then(|| SideId(mask.trailing_zeros()));
        mask &= mask.wrapping_sub(1);
        side
    })
}

/// The mask of one side; empty for none.
#[inline]
pub fn bit(side: i64) -> Mask {
    if (0..MAX_SIDES as i64).contains(&side) { 1 << side } else { 0 }
}

/// For whom something is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Referee,
    Spectator,
    Seat(SideId),
}

impl Reader {
    /// Its bit in a set of readers.
    pub fn bit(self) -> Mask {
        match self {
            Reader::Referee => REFEREE,
            Reader::Spectator => SPECTATOR,
            Reader::Seat(seat) => bit(seat.0.into()),
        }
    }
}

/// How the world is being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Eyes {
    pub mask: Mask,
    pub lookout: u32,
}

impl Default for Eyes {
    fn default() -> Self {
        Self { mask: REFEREE, lookout: 0 }
    }
}

impl Eyes {
    #[inline]
    pub fn knows(self, unit: &Unit) -> bool {
        unit.known & self.mask != 0
    }

    #[inline]
    pub fn sees(self, unit: &Unit) -> bool {
        unit.seen & self.mask != 0
    }

    /// What a unit is, or what it is masked as, or none.
    #[inline]
    pub fn kind_of(self, rules: &Rules, unit: &Unit) -> i64 {
        if self.knows(unit) {
            return unit.kind.0.into();
        }
        rules.program[unit.kind].mask.filter(|_| self.sees(unit)).map_or(NONE, |mask| mask.0.into())
    }
}

/// One seat's list of the units that it sees.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lookout {
    /// The units in play, by rising handle.
    pub roster: Vec<u32>,
    /// By unit: the seat's number for it, or 0 if it is unseen.
    pub handles: Vec<u32>,
    pub last_handle: u32,
}

clone_in_place!(Lookout { roster, handles, last_handle });

impl Lookout {
    /// Gives a unit the next handle.
    #[inline]
    fn admit(&mut self, unit: u32) {
        self.last_handle += 1;
        self.handles[unit as usize] = self.last_handle;
        self.roster.push(unit);
    }

    pub fn strike(&mut self, unit: u32) {
        if let Some(index) = self.roster.iter().position(|&listed| listed == unit) {
            self.roster.remove(index);
        }
    }
}

impl World {
    pub fn eyes(&self, reader: Reader) -> Eyes {
        match reader {
            Reader::Seat(seat) if seat.index() < self.sight.len() => self.seat_eyes(seat.index()),
            Reader::Seat(_) | Reader::Spectator => {
                Eyes { mask: SPECTATOR, lookout: self.lookouts.len() as u32 - 1 }
            }
            Reader::Referee => Eyes::default(),
        }
    }

    #[inline]
    pub fn seat_eyes(&self, seat: usize) -> Eyes {
        let lookout = if self.lookouts.len() > 1 { seat as u32 + 1 } else { 0 };
        Eyes { mask: self.sight[seat], lookout }
    }

    #[inline]
    pub fn lookout(&self, eyes: Eyes) -> &Lookout {
        &self.lookouts[eyes.lookout as usize]
    }

    /// The number that a reader has for a unit, if it sees it.
    pub fn handle(&self, eyes: Eyes, unit: i64) -> Option<u32> {
        self.lookout(eyes).handles.get(unit as usize).copied().filter(|&handle| handle > 0)
    }

    /// Call after a side has changed hands.
    pub fn update_sight(&mut self) {
        self.sight.clear();
        self.sight.extend((0..self.players.len()).map(|seat| 1 << seat));
        for (side, &seat) in self.players.iter().enumerate() {
            self.sight[usize::from(seat)] |= 1 << side;
        }
        for index in 0..self.lookouts[0].roster.len() {
            self.update_lookouts(self.lookouts[0].roster[index]);
        }
    }

    /// Call after a unit is created.
    #[inline]
    pub fn greet(&mut self, id: u32) {
        match &mut self.lookouts[..] {
            [referee] => {
                referee.handles.push(0);
                referee.admit(id);
            }
            _ => self.update_lookouts(id),
        }
    }

    /// Call after who sees a unit has changed.
    pub fn update_lookouts(&mut self, id: u32) {
        let unit = &self.units[id as usize];
        let masks = std::iter::once(REFEREE).chain(self.sight.iter().copied()).chain([SPECTATOR]);
        for (lookout, mask) in self.lookouts.iter_mut().zip(masks) {
            lookout.handles.resize(self.units.len(), 0);
            let (sees, saw) = (unit.seen & mask != 0, lookout.handles[id as usize] > 0);
            if sees && !saw && unit.life != Life::Removed {
                lookout.admit(id);
            } else if saw && !sees {
                lookout.handles[id as usize] = 0;
                lookout.strike(id);
            }
        }
    }

    /// Numbers some units anew for everyone, in the order given.
    pub fn deal_handles(&mut self, units: &[i64]) {
        for lookout in &mut self.lookouts {
            for &unit in units {
                if lookout.roster.iter().any(|&listed| i64::from(listed) == unit) {
                    lookout.strike(unit as u32);
                    lookout.admit(unit as u32);
                }
            }
        }
    }
}
