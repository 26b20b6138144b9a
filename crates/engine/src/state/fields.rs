//! Reading and writing fields.
//!
//! A seat never reads a value that it does not know. It reads a stand-in: the value that the
//! field was declared with, or for a masked unit the value of the kind that it is masked as.

use scn_ir::*;
use serde::{Deserialize, Serialize};

use super::{Eyes, Mask, World};
use crate::fault::{Fault, nothing_there};
use crate::rules::{Constants, FieldLayout, Rules, Start, StateLayout};

/// The values of fields. A list field's cell holds 0 while it has never had a list of its own,
/// and after that one more than that list's index.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Store {
    pub cells: Vec<i64>,
    lists: Vec<Vec<i64>>,
}

clone_in_place!(Store { cells, lists });

impl Store {
    pub fn sized(cells: usize) -> Self {
        Self { cells: vec![0; cells], lists: Vec::new() }
    }

    pub fn list(&self, cell: usize) -> &[i64] {
        self.lists.get((self.cells[cell] as usize).wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }

    pub fn set_list(&mut self, cell: usize, items: &[i64]) {
        match self.lists.get_mut((self.cells[cell] as usize).wrapping_sub(1)) {
            Some(list) => items.clone_into(list),
            None if items.is_empty() => {}
            None => {
                self.lists.push(items.to_vec());
                self.cells[cell] = self.lists.len() as i64;
            }
        }
    }

    /// Gives each stored field of a row its starting value. `insiders` know the row's secrets.
    pub fn fill_row(
        &mut self,
        layout: &StateLayout,
        owner: Owner,
        row: usize,
        insiders: Mask,
        start: impl Fn(FieldId, &FieldLayout) -> i64,
    ) {
        for (id, field, offset) in layout.stored(owner) {
            if field.is_list {
                self.set_list(row + offset, start_list(layout, start(id, field)));
            } else {
                self.cells[row + offset] = start(id, field);
            }
            if let Some(mask) = field.secret_to {
                self.cells[row + offset + 1] = (mask | insiders).into();
            }
        }
    }

    /// Sets the starting values that one side or place has of its own.
    pub fn set_starts(
        &mut self,
        layout: &StateLayout,
        owner: Owner,
        row: usize,
        values: &[(FieldId, Expr)],
        constants: Constants<'_>,
    ) -> Result<(), Fault> {
        for (field, value) in values {
            let field = &layout.fields[field.index()];
            let Some(offset) = field.offset.filter(|_| field.owner == owner) else { continue };
            match constants.start(value)? {
                Start::Value(value) => self.cells[row + usize::from(offset)] = value,
                Start::List(items) => self.set_list(row + usize::from(offset), &items),
            }
        }
        Ok(())
    }
}

pub fn start_list(layout: &StateLayout, index: i64) -> &[i64] {
    layout.start_lists.get(index as usize).map_or(&[], Vec::as_slice)
}

impl World {
    /// The cell of a field, if it is stored.
    pub fn cell(&self, rules: &Rules, field: FieldId, owner: i64) -> Result<Option<usize>, Fault> {
        let layout = &rules.layout;
        let field = &layout.fields[field.index()];
        let row = match field.owner {
            Owner::Game => 0,
            Owner::Side => layout.sides.row(self.side(owner)?),
            Owner::Unit => self.unit(owner).map(|_| layout.units.row(owner as usize))?,
            Owner::Place if (owner as usize) < self.board(rules)?.place_count() => {
                layout.places.row(owner as usize)
            }
            Owner::Place | Owner::Doctrine => return Err(nothing_there("a place")),
        };
        Ok(field.offset.map(|offset| row + usize::from(offset)))
    }

    pub fn knows_field(
        &self,
        rules: &Rules,
        eyes: Eyes,
        id: FieldId,
        owner: i64,
    ) -> Result<bool, Fault> {
        let (field, cell) = (&rules.layout.fields[id.index()], self.cell(rules, id, owner)?);
        if field.secret_rules.is_some_and(|secret| self.knowers[secret.index()] & eyes.mask == 0) {
            return Ok(false);
        }
        if let Some(cell) = cell.filter(|_| field.secret_to.is_some()) {
            return Ok(self.store.cells[cell + 1] as Mask & eyes.mask != 0);
        }
        Ok(match self.units.get(owner as usize).filter(|_| field.owner == Owner::Unit) {
            Some(unit) => eyes.knows(unit) || (field.shown && eyes.sees(unit)),
            None => true,
        })
    }

    fn stand_in(&self, rules: &Rules, eyes: Eyes, id: FieldId, owner: i64) -> Result<i64, Fault> {
        let kind = match rules.layout.fields[id.index()].owner {
            Owner::Unit => eyes.kind_of(rules, self.unit(owner)?),
            Owner::Place => self.board(rules)?.terrain[owner as usize].0.into(),
            _ => NONE,
        };
        Ok(rules.layout.kind_value(kind, id))
    }

    /// A field that is not a list, without its modifiers.
    pub fn read(&self, rules: &Rules, eyes: Eyes, id: FieldId, owner: i64) -> Result<i64, Fault> {
        if !self.knows_field(rules, eyes, id, owner)? {
            return self.stand_in(rules, eyes, id, owner);
        }
        let field = &rules.layout.fields[id.index()];
        Ok(match self.cell(rules, id, owner)? {
            Some(cell) if field.holds_concealed && !self.can_name(eyes, self.store.cells[cell]) => {
                NONE
            }
            Some(cell) => self.store.cells[cell],
            None if field.owner == Owner::Unit => {
                rules.layout.kind_value(self.unit(owner)?.kind.0.into(), id)
            }
            None => self.board(rules)?.value(owner, id).unwrap_or(NONE),
        })
    }

    pub fn read_list<'a>(
        &'a self,
        rules: &'a Rules,
        eyes: Eyes,
        id: FieldId,
        owner: i64,
    ) -> Result<impl Iterator<Item = i64>, Fault> {
        let items = match self.cell(rules, id, owner)? {
            Some(cell) if self.knows_field(rules, eyes, id, owner)? => self.store.list(cell),
            _ => start_list(&rules.layout, self.stand_in(rules, eyes, id, owner)?),
        };
        let holds_concealed = rules.layout.fields[id.index()].holds_concealed;
        Ok(items.iter().copied().filter(move |&item| !holds_concealed || self.can_name(eyes, item)))
    }

    /// A stored reference to a masked unit would let a seat follow it through a shuffle, so it
    /// reads as none.
    pub fn can_name(&self, eyes: Eyes, unit: i64) -> bool {
        self.units.get(unit as usize).is_some_and(|unit| eyes.knows(unit))
    }
}
