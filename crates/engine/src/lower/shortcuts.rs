//! Quicker ways to lower some common shapes, for playouts. Each gives whether it applied.

use scn_ir::*;

use super::{Lowerer, Routine, Use};
use crate::bytecode::*;
use crate::rules::FieldLayout;

/// With up to so many actions to choose from, each is called by name, so that it can be inlined.
const FEW_ACTIONS: usize = 4;

impl<'a> Lowerer<'a> {
    pub(super) fn takes_shortcuts(&self) -> bool {
        self.purpose == Use::Playouts
    }

    /// The source of a selection that is just some units, from anywhere or from one cell.
    fn bare_units(&self, list: &'a Expr) -> Option<&'a UnitSource> {
        let Op::Select(selection) = &list.op else { return None };
        match &**selection {
            Selection {
                source: Source::Units(units),
                filter: None,
                order: None,
                mapped: None,
                ..
            } => {
                let is_measured =
                    units.within.is_some() || units.at.is_some() && self.program.is_on_table();
                (self.takes_shortcuts() && !is_measured).then_some(&**units)
            }
            _ => None,
        }
    }

    /// Counts some units or finds the first, without listing them.
    pub(super) fn reduce_by_index(&mut self, how: Reduction, list: &'a Expr, dst: Reg) -> bool {
        let Some(units @ &UnitSource { kind, .. }) = self.bare_units(list) else { return false };
        match how {
            Reduction::Count if units.at.is_none() => {}
            Reduction::Any | Reduction::First => {}
            _ => return false,
        }
        let [side, at] = [&units.side, &units.at].map(|it| it.as_ref().map(|it| self.value(it)));
        let first = match (kind, at, side) {
            (None, Some(at), None) => Instr::Occupant { at },
            (None, Some(at), Some(side)) => Instr::OccupantOf { at, side },
            _ => Read::FirstUnit { side, at, kind }.into(),
        };
        match how {
            Reduction::Count => self.emit_into(dst, Instr::CountUnits { side, kind }),
            Reduction::First => self.emit_into(dst, first),
            _ => self.skipping(|this, found| {
                this.emit_into(dst, Instr::Const { value: 1 });
                this.emit(first);
                this.exit(Band::of(Comparison::NotEqual, NONE), found);
                this.emit_into(dst, Instr::Const { value: 0 });
            }),
        }
        true
    }

    /// Lists the places of a terrain that go by one flag of theirs.
    pub(super) fn list_by_flag(&mut self, selection: &'a Selection, dst: Reg) -> bool {
        let Selection {
            source: Source::Places(Some(terrain)),
            binder,
            filter: Some(filter),
            order: None,
            mapped: None,
        } = selection
        else {
            return false;
        };
        let (flag, is_set) = match &filter.op {
            Op::Not(flag) => (&flag.op, false),
            flag => (flag, true),
        };
        if let Op::Field(Slot { field, of: Some(owner) }) = flag
            && let placed @ &FieldLayout { owner: Owner::Place, offset: Some(offset), .. } =
                &self.layout.fields[field.index()]
            && self.takes_shortcuts()
            && owner.op == Op::Local(*binder)
            && placed.is_plain()
            && !self.is_modified(*field)
        {
            self.emit_into(dst, Read::PlacesWhere { is_set, offset, terrain: *terrain });
            return true;
        }
        false
    }

    /// Whether a filter asks only for places with units, or only for those without.
    fn occupancy(&self, filter: &'a Expr, binder: LocalId) -> Option<bool> {
        match &filter.op {
            Op::Not(inner) => self.occupancy(inner, binder).map(|occupied| !occupied),
            Op::Reduce(Reduction::Any, list) => match self.bare_units(list)? {
                UnitSource { kind: None, side: None, at: Some(at), .. } => {
                    (at.op == Op::Local(binder)).then_some(true)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Lists the source of a selection of places that goes by whether they hold a unit, and gives
    /// which of the two it wants.
    fn places_to_sift(&mut self, selection: &'a Selection, dst: Reg) -> Option<bool> {
        let Selection { source, binder, filter, order: None, mapped: None } = selection else {
            return None;
        };
        let occupied = self.occupancy(filter.as_ref()?, *binder)?;
        match source {
            Source::Places(None) => self.emit_into(dst, Read::AllPlaces),
            Source::Places(Some(terrain)) => {
                self.emit_into(dst, Read::PlacesOf { terrain: *terrain })
            }
            Source::List(list) => self.value_into(list, dst),
            _ => return None,
        }
        Some(occupied)
    }

    /// Offers all the candidates at once, for the only pick of an action that asks no more of them.
    pub(super) fn offer_each(&mut self, action: ActionId, pick: &'a Pick) -> bool {
        let is_simple = pick.valid.is_none()
            && !pick.parameter.ty.is_list()
            && self.program[action].picks().count() == 1;
        self.takes_shortcuts()
            && is_simple
            && self.scoped(|this| {
                let (list, mut occupied) = (this.register(), None);
                if let Op::Select(selection) = &pick.candidates.op {
                    occupied = this.places_to_sift(selection, list);
                    if occupied.is_none() {
                        return false;
                    }
                } else {
                    this.value_into(&pick.candidates, list);
                }
                this.emit(Instr::OfferEach { list, occupied, action });
                true
            })
    }

    /// Calls the chosen action by name, if it is one of few that it could be.
    pub(super) fn perform_by_name(
        &mut self,
        offered: &[ActionId],
        action: Reg,
        args: Reg,
        result: Reg,
    ) -> bool {
        let Some((&last, others)) = offered.split_last() else { return false };
        if !self.takes_shortcuts() || offered.len() > FEW_ACTIONS {
            return false;
        }
        let perform = |this: &mut Self, id: ActionId| {
            this.scoped(|this| {
                this.registers(this.program[id].picks().count());
                this.call_into(Routine::Perform(id), args, result);
            })
        };
        self.skipping(|this, done| {
            for &id in others {
                this.skipping(|this, other| {
                    this.jump_if_const(action, Comparison::NotEqual, id.0.into(), other);
                    perform(this, id);
                    this.jump(done);
                });
            }
            perform(this, last);
        });
        true
    }
}
