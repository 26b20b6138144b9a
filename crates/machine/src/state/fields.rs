//! Reading and writing fields.
//!
//! A seat never reads a value that it does not know. It reads a stand-in: the value that the
//! field was declared with, or for a masked unit the value of the kind that it is masked as.

use scn_bytecode::Rules;
use scn_bytecode::fault::{Fault, nothing_there};
use scn_bytecode::sides::Mask;
use scn_ir::*;

use super::unit::Viewpoint;
use super::world::World;

impl World {
    /// The cell of a field, if it is stored.
    #[inline(always)]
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
            Owner::Place | Owner::Doctrine | Owner::Record => return Err(nothing_there("a place")),
        };
        Ok(field.offset.map(|offset| row + usize::from(offset)))
    }

    #[inline]
    pub fn knows_field(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        id: FieldId,
        owner: i64,
    ) -> Result<bool, Fault> {
        let (field, cell) = (&rules.layout.fields[id.index()], self.cell(rules, id, owner)?);
        if field.is_pile {
            return Ok(self.piles.stacks[self.pile(rules, id, owner)?].is_all_seen(viewpoint.mask));
        }
        if field
            .secret_rules
            .is_some_and(|secret| self.knowers[secret.index()] & viewpoint.mask == 0)
        {
            return Ok(false);
        }
        if let Some(cell) = cell.filter(|_| field.secret_to.is_some()) {
            return Ok(self.store.cells[cell + 1] as Mask & viewpoint.mask != 0);
        }
        Ok(match self.units.get(owner as usize).filter(|_| field.owner == Owner::Unit) {
            Some(unit) => viewpoint.knows(unit) || (field.shown && viewpoint.sees(unit)),
            None => true,
        })
    }

    fn stand_in(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        id: FieldId,
        owner: i64,
    ) -> Result<i64, Fault> {
        let kind = match rules.layout.fields[id.index()].owner {
            Owner::Unit => viewpoint.kind_of(rules, self.unit(owner)?),
            Owner::Place => self.board(rules)?.terrain[owner as usize].0.into(),
            _ => NONE,
        };
        // What an heir of the declaring kind starts a secret field at is a secret too.
        let program = &rules.program;
        let is_secret = program[id].secret_to.is_some() && program.edition > Edition::FIRST;
        let lineage = program.kinds.get(kind as usize).filter(|_| is_secret).map(|it| &it.lineage);
        let declares =
            |kind: &&KindId| program[**kind].parts.iter().any(|it| it.fields.contains(&id));
        let declarer = lineage.and_then(|lineage| lineage.iter().rfind(declares));
        Ok(rules.layout.kind_value(declarer.map_or(kind, |it| it.0.into()), id))
    }

    /// Puts in place of a stored value the stand-in that is read from a viewpoint.
    pub fn forget(
        &mut self,
        rules: &Rules,
        viewpoint: Viewpoint,
        id: FieldId,
        owner: i64,
    ) -> Result<(), Fault> {
        let Some(cell) = self.cell(rules, id, owner)? else { return Ok(()) };
        let (field, stand_in) =
            (&rules.layout.fields[id.index()], self.stand_in(rules, viewpoint, id, owner)?);
        match field.is_list {
            true => self.store.set_list(cell, rules.layout.start_list(stand_in)),
            false => self.store.cells[cell] = stand_in,
        }
        Ok(())
    }

    /// A field that is not a list, without its modifiers.
    pub fn read(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        id: FieldId,
        owner: i64,
    ) -> Result<i64, Fault> {
        if !self.knows_field(rules, viewpoint, id, owner)? {
            return self.stand_in(rules, viewpoint, id, owner);
        }
        let field = &rules.layout.fields[id.index()];
        Ok(match self.cell(rules, id, owner)? {
            Some(cell)
                if field.holds_concealed && !self.can_name(viewpoint, self.store.cells[cell]) =>
            {
                NONE
            }
            Some(cell) => self.store.cells[cell],
            None if field.owner == Owner::Unit => {
                rules.layout.kind_value(self.unit(owner)?.kind.0.into(), id)
            }
            None => self.board(rules)?.value(owner, id).unwrap_or(NONE),
        })
    }

    /// A field that is a list, with any units in it that the reader cannot name.
    #[inline]
    pub(crate) fn whole_list<'a>(
        &'a self,
        rules: &'a Rules,
        viewpoint: Viewpoint,
        id: FieldId,
        owner: i64,
    ) -> Result<&'a [i64], Fault> {
        Ok(match self.cell(rules, id, owner)? {
            Some(cell) if self.knows_field(rules, viewpoint, id, owner)? => self.store.list(cell),
            _ => rules.layout.start_list(self.stand_in(rules, viewpoint, id, owner)?),
        })
    }

    pub fn read_list<'a>(
        &'a self,
        rules: &'a Rules,
        viewpoint: Viewpoint,
        id: FieldId,
        owner: i64,
    ) -> Result<impl Iterator<Item = i64>, Fault> {
        let items = self.whole_list(rules, viewpoint, id, owner)?;
        let holds_concealed = rules.layout.fields[id.index()].holds_concealed;
        Ok(items
            .iter()
            .copied()
            .filter(move |&item| !holds_concealed || self.can_name(viewpoint, item)))
    }

    /// A stored reference to a masked unit would let a seat follow it through a shuffle, so it
    /// reads as none.
    #[inline]
    pub fn can_name(&self, viewpoint: Viewpoint, unit: i64) -> bool {
        self.units.get(unit as usize).is_some_and(|unit| viewpoint.knows(unit))
    }
}
