//! Who knows what.
//!
//! Knowledge belongs to sides, as bits of a mask; a seat knows what the sides that it plays know.
//! Each seat also numbers the units that it sees for itself, and goes through them in that order,
//! so that neither a number nor an order can give anything away.

use scn_bytecode::Rules;
use scn_bytecode::sides::{REFEREE, Reader, SPECTATOR};
use scn_ir::*;

use super::unit::{Life, Viewpoint};
use super::world::{Numbering, World};

impl World {
    pub fn viewpoint(&self, reader: Reader) -> Viewpoint {
        match reader {
            Reader::Seat(seat) if seat.index() < self.sight.len() => {
                self.seat_viewpoint(seat.index())
            }
            Reader::Seat(_) | Reader::Spectator => {
                Viewpoint { mask: SPECTATOR, numbering: self.numberings.len() as u32 - 1 }
            }
            Reader::Referee => Viewpoint::default(),
        }
    }

    #[inline]
    pub fn seat_viewpoint(&self, seat: usize) -> Viewpoint {
        let numbering = if self.numberings.len() > 1 { seat as u32 + 1 } else { 0 };
        Viewpoint { mask: self.sight[seat], numbering }
    }

    #[inline]
    pub fn numbering(&self, viewpoint: Viewpoint) -> &Numbering {
        &self.numberings[viewpoint.numbering as usize]
    }

    /// The number that a reader has for a unit, if it sees it.
    pub fn handle(&self, viewpoint: Viewpoint, unit: i64) -> Option<u32> {
        self.numbering(viewpoint).handles.get(unit as usize).copied().filter(|&handle| handle > 0)
    }

    /// Call after a side has changed hands.
    pub fn update_sight(&mut self) {
        self.sight.clear();
        self.sight.extend((0..self.players.len()).map(|seat| 1 << seat));
        for (side, &seat) in self.players.iter().enumerate() {
            self.sight[usize::from(seat)] |= 1 << side;
        }
        self.piles.look_again(&self.sight);
        for index in 0..self.numberings[0].roster.len() {
            self.update_numberings(self.numberings[0].roster[index]);
        }
    }

    /// Call after a unit is created.
    #[inline]
    pub fn greet(&mut self, id: u32) {
        match &mut self.numberings[..] {
            [referee] => {
                referee.handles.push(0);
                referee.admit(id);
            }
            _ => self.update_numberings(id),
        }
    }

    /// Call after who sees a unit has changed.
    pub fn update_numberings(&mut self, id: u32) {
        let unit = &self.units[id as usize];
        let masks = std::iter::once(REFEREE).chain(self.sight.iter().copied()).chain([SPECTATOR]);
        for (numbering, mask) in self.numberings.iter_mut().zip(masks) {
            numbering.handles.resize(self.units.len(), 0);
            let (sees, saw) = (unit.seen & mask != 0, numbering.handles[id as usize] > 0);
            if sees && !saw && unit.life != Life::Removed {
                numbering.admit(id);
            } else if saw && !sees {
                numbering.handles[id as usize] = 0;
                numbering.strike(id);
            }
        }
    }

    /// Numbers some units anew for everyone, in the order given.
    pub fn deal_handles(&mut self, units: &[i64]) {
        for numbering in &mut self.numberings {
            for &unit in units {
                if numbering.roster.iter().any(|&listed| i64::from(listed) == unit) {
                    numbering.strike(unit as u32);
                    numbering.admit(unit as u32);
                }
            }
        }
    }

    pub fn knows_rule(&self, rules: &Rules, viewpoint: Viewpoint, rule: RuleId) -> bool {
        let secret = rules.program[rule].secret;
        secret.is_none_or(|secret| self.knowers[secret.index()] & viewpoint.mask != 0)
    }
}
