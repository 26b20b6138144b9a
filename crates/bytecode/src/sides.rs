//! Sets of sides, which say who knows or hears something.

use scn_ir::{MAX_SIDES, SideId};
use serde::{Deserialize, Serialize};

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

/// Who hears of what happens now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Manner {
    pub audience: Mask,
    /// Only `say` reaches the log.
    pub quiet: bool,
}

impl Default for Manner {
    fn default() -> Self {
        Self { audience: EVERYONE, quiet: false }
    }
}

impl Manner {
    pub fn pack(self) -> i64 {
        i64::from(self.audience) | i64::from(self.quiet) << 32
    }

    pub fn unpack(value: i64) -> Self {
        Self { audience: value as Mask, quiet: value >> 32 != 0 }
    }
}
