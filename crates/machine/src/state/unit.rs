//! A unit, and how it looks from one viewpoint.

use schemars::JsonSchema;
use scn_bytecode::Rules;
use scn_bytecode::sides::{EVERYONE, Mask, REFEREE, bit};
use scn_ir::{KindId, NONE};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What every unit has. Its fields are in the store.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// A cell, or on an open table a point.
    pub at: i64,
    pub radius: i32,
    /// In degrees clockwise from north.
    pub facing: u16,
    pub kind: KindId,
    pub side: i32,
    /// Who knows that it is there.
    pub seen: Mask,
    /// Who knows what it is.
    pub known: Mask,
    pub visibility: Visibility,
    pub life: Life,
    /// The next unit in its cell.
    pub next_here: u32,
}

/// What a unit's owner believes that others see. A reveal to only some sides leaves it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Visibility {
    Public,
    Masked,
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum Life {
    InPlay,
    /// Its `before removed` handlers are running.
    Doomed,
    Removed,
}

impl Unit {
    /// Whether it looks to be of this kind and side, where they are given.
    #[inline]
    pub fn matches(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        kind: Option<KindId>,
        side: Option<i64>,
    ) -> bool {
        side.is_none_or(|side| i64::from(self.side) == side)
            && kind.is_none_or(|kind| rules.is_a(viewpoint.kind_of(rules, self), kind))
    }

    pub fn set_visibility(&mut self, visibility: Visibility) {
        self.visibility = visibility;
        (self.seen, self.known) = visibility.seen_and_known(self.side.into());
    }
}

impl Visibility {
    /// Who knows that a unit of this side is there, and who knows what it is.
    #[inline]
    pub(super) fn seen_and_known(self, side: i64) -> (Mask, Mask) {
        let insiders = REFEREE | bit(side);
        match self {
            Self::Public => (EVERYONE, EVERYONE),
            Self::Masked => (EVERYONE, insiders),
            Self::Hidden => (insiders, insiders),
        }
    }
}

/// Whose knowledge the world is being read with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Viewpoint {
    /// The sides whose secrets are known.
    pub mask: Mask,
    /// The index of its numbers for units.
    pub numbering: u32,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { mask: REFEREE, numbering: 0 }
    }
}

impl Viewpoint {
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
