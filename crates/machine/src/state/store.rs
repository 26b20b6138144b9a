//! Where the values of fields are kept.

use scn_bytecode::sides::Mask;
use scn_bytecode::{FieldLayout, StateLayout};
use scn_ir::{FieldId, Owner};
use serde::{Deserialize, Serialize};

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

    #[inline]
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
                self.set_list(row + offset, layout.start_list(start(id, field)));
            } else {
                self.cells[row + offset] = start(id, field);
            }
            if let Some(mask) = field.secret_to {
                self.cells[row + offset + 1] = (mask | insiders).into();
            }
        }
    }
}
