//! Units as the running code sees them.

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;
use scn_bytecode::MAX_UNITS;
use scn_bytecode::instr::{Family, Reg, SINK};
use scn_ir::{KindId, NONE};
use scn_machine::state::{END_OF_CHAIN, Life, Unit, Visibility};

use super::course::{Course, Given};
use super::surroundings::Surroundings;
use crate::layout::{MASK, Member, member};
use crate::tables::{MapTable, Table};
use crate::writer::{Operand, Test};

/// A unit's address. What is no unit is left to the interpreter.
pub fn unit(out: &mut Course<'_>, around: &Surroundings<'_>, id: impl Operand) -> Value {
    out.stop_if_outside(id, around.vectors.units.len);
    out.item(around.vectors.units, id)
}

/// A unit's address. For what is no unit, the packet ends with `otherwise`.
pub fn unit_or(
    out: &mut Course<'_>,
    around: &Surroundings<'_>,
    id: impl Operand,
    otherwise: i64,
) -> Value {
    let is_none = out.is_outside(id, around.vectors.units.len);
    out.give_if(is_none, otherwise);
    out.item(around.vectors.units, id)
}

/// Whether the one who is looking does not know what a unit is. None where that cannot be.
pub fn is_unknown(out: &mut Course<'_>, around: &Surroundings<'_>, unit: Value) -> Option<Test> {
    around.rules.layout.conceals.then(|| {
        let known = out.load(unit, member!(Unit, known));
        out.share_no_bits(known, MASK)
    })
}

fn give_if_unseen(out: &mut Course<'_>, around: &Surroundings<'_>, unit: Value, value: i64) {
    if around.rules.layout.conceals {
        let seen = out.load(unit, member!(Unit, seen));
        let is_unseen = out.share_no_bits(seen, MASK);
        out.give_if(is_unseen, value);
    }
}

/// 1 if a unit that is seen looks to be of a kind, and otherwise 0.
fn looks_like(
    out: &mut Course<'_>,
    around: &mut Surroundings<'_>,
    unit: Value,
    kind: KindId,
) -> Value {
    let own = out.load(unit, member!(Unit, kind));
    let truly = around.look_up(out, Table::IsKind(kind), own);
    let Some(is_unknown) = is_unknown(out, around, unit) else { return truly };
    let seemingly = around.look_up(out, Table::IsMaskedAs(kind), own);
    out.select(is_unknown, seemingly, truly)
}

pub fn is_kind(
    out: &mut Course<'_>,
    around: &mut Surroundings<'_>,
    family: Family,
    value: Reg,
    kind: KindId,
) -> Given {
    Given::Value(match family {
        Family::Kind => around.look_up_or(out, Table::IsKind(kind), value, 0),
        Family::Place => around.look_up_or(out, Table::OfMap(MapTable::IsTerrain(kind)), value, 0),
        Family::Unit => {
            let unit = unit_or(out, around, value, 0);
            // Whoever knows what a unit is sees it too.
            give_if_unseen(out, around, unit, 0);
            looks_like(out, around, unit, kind)
        }
    })
}

pub fn is_removed(out: &mut Course<'_>, around: &Surroundings<'_>, id: Reg) -> Given {
    let unit = unit_or(out, around, id, 0);
    give_if_unseen(out, around, unit, 0);
    let life = out.load(unit, member!(Unit, life));
    Given::from(out.test(life, IntCC::Equal, Life::Removed as i64))
}

pub fn has_visibility(
    out: &mut Course<'_>,
    around: &Surroundings<'_>,
    id: Reg,
    visibility: Visibility,
) -> Given {
    let unit = unit_or(out, around, id, 0);
    give_if_unseen(out, around, unit, 0);
    let own = out.load(unit, member!(Unit, visibility));
    out.test(own, IntCC::Equal, visibility as i64).into()
}

pub fn side_of(out: &mut Course<'_>, around: &Surroundings<'_>, id: Reg) -> Given {
    let unit = unit(out, around, id);
    give_if_unseen(out, around, unit, NONE);
    out.load_signed(unit, member!(Unit, side)).into()
}

pub fn place_of(out: &mut Course<'_>, around: &Surroundings<'_>, id: Reg) -> Given {
    let unit = unit_or(out, around, id, NONE);
    give_if_unseen(out, around, unit, NONE);
    out.load(unit, member!(Unit, at)).into()
}

pub fn occupant(
    out: &mut Course<'_>,
    around: &mut Surroundings<'_>,
    at: Reg,
    side: Option<Reg>,
    kind: Option<KindId>,
) -> Given {
    let occupants = around.vectors.occupants;
    let is_off_map = match &around.rules.boards[..] {
        [only] => out.is_outside(at, only.grid.cell_count() as i64),
        _ => out.is_outside(at, occupants.len),
    };
    out.detour_if(is_off_map);
    let address = out.item(occupants, at);
    let id = out.load(address, Member::HALF_WORD);
    let (packet, takes_any) = (out.packet(), side.is_none() && kind.is_none());
    let only_tests = packet.dst == SINK
        && [Some(packet.band), packet.band.others()]
            .iter()
            .flatten()
            .any(|it| it.ends() == (NONE, NONE));
    if takes_any && only_tests && !around.rules.layout.conceals {
        let is_empty = out.test(id, IntCC::UnsignedGreaterThan, MAX_UNITS as i64);
        return Given::Either(is_empty, NONE, 0);
    }
    if let (Some(side), None, false) = (side, kind, around.rules.layout.conceals)
        && out.is_hard_to_predict()
    {
        return of_side(out, around, id, side);
    }
    let unit = unit_or(out, around, id, NONE);
    let next = out.load(unit, member!(Unit, next_here));
    let is_shared = out.test(next, IntCC::NotEqual, i64::from(END_OF_CHAIN));
    out.detour_if(is_shared);
    give_if_unseen(out, around, unit, NONE);
    if let Some(side) = side {
        let own = out.load_signed(unit, member!(Unit, side));
        let differs = out.test(own, IntCC::NotEqual, side);
        out.give_if(differs, NONE);
    }
    if let Some(kind) = kind {
        let fits = looks_like(out, around, unit, kind);
        let differs = out.test(fits, IntCC::Equal, 0_i64);
        out.give_if(differs, NONE);
    }
    // Any unit takes the same way as the first.
    if only_tests { Given::Const(0) } else { id.into() }
}

/// The unit with this id if there is one and it is of a side, with no branch on either.
fn of_side(out: &mut Course<'_>, around: &Surroundings<'_>, id: Value, side: Reg) -> Given {
    let units = around.vectors.units;
    let has_none = out.is_outside(0_i64, units.len);
    out.give_if(has_none, NONE);
    let is_empty = out.is_outside(id, units.len);
    let readable = out.select(is_empty, 0_i64, id);
    let unit = out.item(units, readable);
    let next = out.load(unit, member!(Unit, next_here));
    let next = out.select(is_empty, i64::from(END_OF_CHAIN), next);
    let is_shared = out.test(next, IntCC::NotEqual, i64::from(END_OF_CHAIN));
    out.detour_if(is_shared);
    let own = out.load_signed(unit, member!(Unit, side));
    let (fits, found) = (out.test(own, IntCC::Equal, side), out.select(is_empty, NONE, id));
    out.select(fits, found, NONE).into()
}
