//! Fields that are not lists. One that is read as a stand-in is left to a helper.

use cranelift_codegen::ir::Value;
use scn_bytecode::FieldLayout;
use scn_bytecode::instr::{Reg, Rows};
use scn_ir::{FieldId, NONE, Owner, SecretId};
use scn_machine::state::Unit;

use super::course::{Course, Given};
use super::surroundings::Surroundings;
use super::units;
use crate::layout::{MASK, Member, member};
use crate::tables::{MapTable, Table};

/// An address, and from there a cell of a side's or a place's row.
pub fn row_cell(
    out: &mut Course<'_>,
    around: &Surroundings<'_>,
    rows: Rows,
    owner: Reg,
    offset: u16,
) -> (Value, Member) {
    let layout = &around.rules.layout;
    let rows = if rows == Rows::Sides { layout.sides } else { layout.places };
    out.stop_if_outside(owner, rows.count as i64);
    let address = out.element(around.vectors.cells.start, owner, 8 * rows.stride as i64);
    (address, Member::word(rows.base + usize::from(offset)))
}

/// The same for any stored field. A secret one has who knows it in the next cell.
fn cell(
    out: &mut Course<'_>,
    around: &Surroundings<'_>,
    field: &FieldLayout,
    owner: Reg,
    offset: u16,
) -> (Value, Member) {
    let (cells, memory) = (around.vectors.cells, around.vectors.memory);
    match field.owner {
        Owner::Game => (out.get(cells.start), Member::word(offset.into())),
        Owner::Side => row_cell(out, around, Rows::Sides, owner, offset),
        Owner::Place => row_cell(out, around, Rows::Places, owner, offset),
        Owner::Doctrine => {
            out.stop_if_outside(i64::from(offset), memory.len);
            (out.get(memory.start), Member::word(offset.into()))
        }
        Owner::Unit | Owner::Record => {
            let (rows, last) = (around.rules.layout.units, usize::from(field.secret_to.is_some()));
            out.stop_if_outside(owner, around.vectors.units.len);
            let row = out.multiply(owner, rows.stride as i64);
            let furthest = out.add(row, (rows.base + usize::from(offset) + last) as i64);
            out.stop_if_outside(furthest, cells.len);
            (out.item(cells, row), Member::word(rows.base + usize::from(offset)))
        }
    }
}

pub fn knowers(out: &mut Course<'_>, around: &Surroundings<'_>, secret: SecretId) -> Value {
    let knowers = around.vectors.knowers;
    out.stop_if_outside(i64::from(secret.0), knowers.len);
    out.load(knowers.start, Member::HALF_WORD.shifted(4 * secret.index()))
}

pub fn read(
    out: &mut Course<'_>,
    around: &mut Surroundings<'_>,
    id: FieldId,
    owner: Reg,
) -> Option<Given> {
    let field = &around.rules.layout.fields[id.index()];
    if field.is_list || field.offset.is_none() && field.owner != Owner::Unit {
        return None;
    }
    if field.owner == Owner::Place && around.rules.boards.len() != 1 {
        // There are rows for the places of the largest map.
        let (_, places) = around.table(out, Table::OfMap(MapTable::Ground(id)));
        out.stop_if_outside(owner, places);
    }
    let is_memory = field.owner == Owner::Doctrine;
    if let Some(secret) = field.secret_rules.filter(|_| !is_memory) {
        let knowers = knowers(out, around, secret);
        let is_unknown = out.share_no_bits(knowers, MASK);
        out.detour_if(is_unknown);
    }
    if field.owner == Owner::Unit && field.secret_to.is_none() && around.rules.layout.conceals {
        let unit = units::unit(out, around, owner);
        let is_unknown = units::is_unknown(out, around, unit)?;
        out.detour_if(is_unknown);
    }
    let Some(offset) = field.offset else {
        let unit = units::unit(out, around, owner);
        let kind = out.load(unit, member!(Unit, kind));
        return Some(around.look_up(out, Table::KindValues(id), kind).into());
    };
    let (address, cell) = cell(out, around, field, owner, offset);
    if field.secret_to.is_some() && !is_memory {
        let knowers = out.load(address, cell.shifted(8));
        let is_unknown = out.share_no_bits(knowers, MASK);
        out.detour_if(is_unknown);
    }
    let value = out.load(address, cell);
    if field.holds_concealed {
        let unit = units::unit_or(out, around, value, NONE);
        let is_unknown = units::is_unknown(out, around, unit)?;
        out.give_if(is_unknown, NONE);
    }
    Some(value.into())
}

/// A change to a place is left to a helper, which tells the caches.
pub fn write(
    out: &mut Course<'_>,
    around: &Surroundings<'_>,
    id: FieldId,
    owner: Reg,
    value: Reg,
) -> Option<()> {
    let field = &around.rules.layout.fields[id.index()];
    let offset = field.offset.filter(|_| !field.is_list && field.owner != Owner::Place)?;
    let (address, cell) = cell(out, around, field, owner, offset);
    out.store(address, cell, value);
    Some(())
}
