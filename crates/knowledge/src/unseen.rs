//! Which units could be there without a seat seeing them, or knowing what they are.
//!
//! The answers go only by the rules and by what the seat has seen, so they tell it nothing.

use std::sync::Arc;

use scn_bytecode::instr::{Instr, Read, Reg};
use scn_bytecode::sides::bit;
use scn_ir::KindId;
use scn_machine::state::{Observer, Registers, Unit};

#[derive(Clone, Debug, Default)]
pub struct Unseen {
    /// The kinds that start hidden.
    kinds: Arc<[KindId]>,
    /// Whether a unit of any kind could be hidden.
    is_any: bool,
}

impl Unseen {
    pub fn to(Observer { rules, world, viewpoint }: Observer<'_>) -> Self {
        let hiding = rules.hiding();
        // The seat saw such a unit go, and has not seen it since. It cannot tell if it was removed.
        let has_gone = |unit: &Unit| !viewpoint.sees(unit) && !hiding.kinds.contains(&unit.kind);
        Self {
            kinds: hiding.kinds.as_slice().into(),
            is_any: hiding.takes_newcomers || world.units.iter().any(has_gone),
        }
    }

    /// Whether any unit could be out of sight.
    pub fn could_hide(&self) -> bool {
        self.is_any || !self.kinds.is_empty()
    }

    /// Whether any unit of another side could be hidden, or is masked.
    pub fn could_meet(&self, seat: Observer<'_>) -> bool {
        self.could_hide() || in_sight(seat).any(|unit| !seat.viewpoint.knows(unit))
    }

    /// If the instruction lists units: whether it could hold one that the seat would not expect.
    pub fn could_list(&self, seat: Observer<'_>, instr: &Instr, registers: &Registers<'_>) -> bool {
        let Some((kind, side)) = selection(instr) else { return false };
        let side = registers.get(side);
        let is_hidden_kind =
            |hidden: &KindId| kind.is_none_or(|kind| seat.rules.is_a(hidden.0.into(), kind));
        let is_doubtful = |unit: &Unit| {
            side.is_none_or(|side| side == i64::from(unit.side))
                && kind
                    .is_some_and(|kind| !seat.viewpoint.knows(unit) && seat.cannot_tell(unit, kind))
        };
        side.is_none_or(|side| bit(side) & seat.viewpoint.mask == 0)
            && (self.is_any
                || self.kinds.iter().any(is_hidden_kind)
                || seat.rules.layout.conceals && in_sight(seat).any(is_doubtful))
    }
}

fn in_sight<'a>(seat: Observer<'a>) -> impl Iterator<Item = &'a Unit> {
    let roster = &seat.world.numbering(seat.viewpoint).roster;
    roster.iter().map(move |&id| &seat.world.units[id as usize])
}

/// The kind and the side that an instruction lists the units of.
fn selection(instr: &Instr) -> Option<(Option<KindId>, Option<Reg>)> {
    match *instr {
        Instr::Units { kind, side, .. }
        | Instr::Roster { kind, side }
        | Instr::CountUnits { kind, side }
        | Instr::Occupant { kind, side, .. }
        | Instr::Read(Read::FirstUnit { kind, side }) => Some((kind, side)),
        Instr::Read(Read::UnitsNear { kind, among, .. } | Read::Nearest { kind, among, .. }) => {
            Some((kind, among.side()))
        }
        _ => None,
    }
}
