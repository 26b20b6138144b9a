//! Where each field lives in the state.
//!
//! All stored values are in one array: the game's, then a row for each side, each place and each
//! unit. A field of a unit or place that no rule writes is not stored at all.

use scn_diagnostic::Code;
use scn_ir::*;

use super::constants::Constants;
use super::piles::{self, PileLayout};
use crate::fault::{Fault, fault};
use crate::sides::{Mask, REFEREE, mask_of};

/// The most values in one row.
const MAX_STRIDE: usize = 4000;

/// The most kinds times fields.
const MAX_KIND_VALUES: usize = 4_000_000;

#[derive(Debug, Default)]
pub struct StateLayout {
    pub fields: Vec<FieldLayout>,
    /// By kind, then by field.
    pub kind_values: Vec<i64>,
    /// By side, then by field.
    side_values: Vec<i64>,
    /// The lists that fields start as. A list field's value elsewhere is an index into this.
    start_lists: Vec<Vec<i64>>,
    pub game_size: usize,
    pub memory_size: usize,
    pub sides: RowLayout,
    pub places: RowLayout,
    pub units: RowLayout,
    pub piles: Vec<PileLayout>,
    /// Whether any unit can be masked or hidden.
    pub conceals: bool,
    pub has_secret_terrain: bool,
    /// By kind: the width of its base on an open table.
    pub bases: Vec<i64>,
    /// By sort of owner: the fields that are stored, each with its offset.
    stored: [Vec<(FieldId, usize)>; 6],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct RowLayout {
    pub base: usize,
    pub stride: usize,
    pub count: usize,
}

#[derive(Clone, Debug)]
pub struct FieldLayout {
    pub owner: Owner,
    /// Its place in its owner's row, if it is stored.
    pub offset: Option<u16>,
    /// Who knows it besides its owner. If set, the next cell holds who knows it now.
    pub secret_to: Option<Mask>,
    pub secret_rules: Option<SecretId>,
    pub shown: bool,
    pub is_list: bool,
    /// Its cards are among the piles of the world, and not in the store.
    pub is_pile: bool,
    /// Whether any rule sets it.
    pub is_written: bool,
    /// It holds units that some seat might not be able to tell apart.
    pub holds_concealed: bool,
    /// What it starts as where its kind or side does not say.
    pub default: i64,
}

impl FieldLayout {
    /// Whether everyone who knows its owner reads the stored value as it is.
    #[inline]
    pub fn is_public(&self) -> bool {
        self.secret_to.is_none() && self.secret_rules.is_none() && !self.holds_concealed
    }

    #[inline]
    pub fn is_plain(&self) -> bool {
        self.is_public() && !self.is_list
    }
}

impl StateLayout {
    pub(super) fn new(constants: Constants<'_>, analysis: &Analysis) -> Result<Self, Fault> {
        let program = constants.program;
        let conceals = analysis.conceals_units();
        let mut layout = Self { conceals, start_lists: vec![Vec::new()], ..Self::default() };
        for (index, field) in program.fields.iter().enumerate() {
            let is_written = analysis.is_written(FieldId::new(index));
            let default = match &field.default {
                Some(default) => layout.start(constants, default)?,
                None => program.blank(&field.ty),
            };
            let mut placed = FieldLayout {
                owner: field.owner,
                offset: None,
                secret_to: field.secret_to.as_ref().map(|sides| mask_of(sides) | REFEREE),
                secret_rules: program[field.rule].secret,
                shown: field.shown,
                is_list: field.ty.is_list(),
                is_pile: field.pile.is_some(),
                is_written,
                holds_concealed: conceals && *field.ty.element().unwrap_or(&field.ty) == Type::Unit,
                default,
            };
            if placed.is_pile {
                layout.fields.push(placed);
                continue;
            }
            if is_written
                || (!placed.is_plain() && field.owner != Owner::Record)
                || !matches!(field.owner, Owner::Unit | Owner::Place | Owner::Record)
            {
                let offset = layout.reserve(field, program)?;
                placed.offset = Some(offset);
                layout.stored[field.owner as usize]
                    .push((FieldId::new(layout.fields.len()), offset.into()));
            }
            layout.fields.push(placed);
        }

        if program.kinds.len() * program.fields.len() > MAX_KIND_VALUES {
            let message = "there are too many fields and variables for so many units and terrains";
            let hint = format!("the one number times the other is at most {MAX_KIND_VALUES}");
            return Err(fault(Code::TooBig, message, &hint));
        }
        let base = program.base_field();
        for kind in &program.kinds {
            let width = kind.values.iter().find(|(field, _)| Some(*field) == base);
            layout.bases.push(width.map_or(Ok(INCH), |(_, width)| constants.value(width))?);
            let row = layout.kind_values.len();
            layout.kind_values.extend(layout.fields.iter().map(|field| field.default));
            for (field, value) in &kind.values {
                layout.kind_values[row + field.index()] = layout.start(constants, value)?;
            }
        }
        for side in &program.sides {
            let row = layout.side_values.len();
            layout.side_values.extend(layout.fields.iter().map(|field| field.default));
            for (field, value) in &side.values {
                layout.side_values[row + field.index()] = layout.start(constants, value)?;
            }
        }
        let is_secret = |field: &FieldLayout| field.owner == Owner::Place && !field.is_plain();
        layout.has_secret_terrain = layout.fields.iter().any(is_secret);
        layout.piles = piles::lay_out(program, constants.options)?;
        layout.sides.base = layout.game_size;
        layout.sides.count = program.sides.len();
        layout.places.base = layout.sides.end();
        Ok(layout)
    }

    fn reserve(&mut self, field: &Field, program: &Program) -> Result<u16, Fault> {
        let size = match field.owner {
            Owner::Game => &mut self.game_size,
            Owner::Doctrine => &mut self.memory_size,
            Owner::Side => &mut self.sides.stride,
            Owner::Place => &mut self.places.stride,
            Owner::Unit | Owner::Record => &mut self.units.stride,
        };
        let offset = *size;
        *size += 1 + usize::from(field.secret_to.is_some());
        if *size > MAX_STRIDE {
            let error = fault(
                Code::TooBig,
                format!("there are more than {MAX_STRIDE} variables or fields"),
                "",
            );
            return Err(error.at(program[field.rule].span).into());
        }
        Ok(offset as u16)
    }

    /// A starting value. That of a list is its index in `start_lists`.
    pub(super) fn start(&mut self, constants: Constants<'_>, value: &Expr) -> Result<i64, Fault> {
        if !value.ty.is_list() {
            return constants.value(value);
        }
        let items = constants.list(value)?;
        if items.is_empty() {
            return Ok(0);
        }
        self.start_lists.push(items);
        Ok(self.start_lists.len() as i64 - 1)
    }

    /// The items of a list field's starting value.
    pub fn start_list(&self, start: i64) -> &[i64] {
        self.start_lists.get(start as usize).map_or(&[], Vec::as_slice)
    }

    /// A side's starting value for a field.
    pub fn side_value(&self, side: usize, field: FieldId) -> i64 {
        self.side_values[side * self.fields.len() + field.index()]
    }

    pub(super) fn make_room_for_places(&mut self, count: usize) {
        self.places.count = count;
        self.units.base = self.places.end();
    }

    /// A kind's starting value for a field; with no kind, the field's own.
    #[inline]
    pub fn kind_value(&self, kind: i64, field: FieldId) -> i64 {
        let index = usize::try_from(kind).ok().and_then(|kind| kind.checked_mul(self.fields.len()));
        let value = index.and_then(|row| self.kind_values.get(row.wrapping_add(field.index())));
        value.copied().unwrap_or_else(|| self.fields[field.index()].default)
    }

    /// The stored fields of one sort of owner, each with its offset.
    #[inline]
    pub fn stored(&self, owner: Owner) -> impl Iterator<Item = (FieldId, &FieldLayout, usize)> {
        self.stored[owner as usize]
            .iter()
            .map(|&(id, offset)| (id, &self.fields[id.index()], offset))
    }
}

impl RowLayout {
    #[inline]
    pub fn end(self) -> usize {
        self.row(self.count)
    }

    #[inline]
    pub fn row(self, index: usize) -> usize {
        self.base + index * self.stride
    }
}
