//! Puts what a seat has found out into a world of just before it did, where it was still secret.
//!
//! Play from there can then find it by the rules, with all that the finding sets off.

use scn_bytecode::Rules;
use scn_bytecode::sides::Reader;
use scn_ir::*;
use scn_machine::state::{Life, Observer, Visibility, World};

use super::units::{can_hide, set_kind};
use crate::picture::{FIXTURES, owner_count};

/// `earlier` was played on to `wrong`, which was mended to `right`. Makes the same changes in
/// `earlier` wherever the reader could not tell, and gives how many.
pub fn plant(
    rules: &Rules,
    reader: Reader,
    earlier: &mut World,
    [wrong, right]: [&World; 2],
) -> usize {
    let (viewpoint, old_units, mut count) = (earlier.viewpoint(reader), earlier.units.len(), 0);
    let is_same_map = earlier.map == right.map;
    let mut rows = Vec::new();
    for (id, unit) in right.units.iter().enumerate().take_while(|_| is_same_map) {
        match (earlier.units[..old_units].get(id).copied(), wrong.units.get(id)) {
            (Some(was), Some(imagined)) if was.life != Life::Removed => {
                let changes = [
                    !viewpoint.knows(&was) && unit.kind != imagined.kind,
                    !viewpoint.sees(&was) && unit.at != imagined.at,
                    !viewpoint.sees(&was)
                        && !viewpoint.sees(unit)
                        && (unit.life, imagined.life) == (Life::Removed, Life::InPlay),
                ];
                let [is_recast, is_moved, never_was] = changes;
                if is_recast {
                    set_kind(rules, earlier, id, unit.kind);
                }
                if is_moved {
                    earlier.relocate(id as i64, unit.at).ok();
                }
                if never_was {
                    earlier.erase(id as i64).ok();
                }
                count += usize::from(changes.contains(&true));
                rows.push((Owner::Unit, id as i64, id as i64));
            }
            (None, None) if can_hide(rules, unit, viewpoint.mask) => {
                let Some(hidden) = hide_copy(rules, earlier, right, id) else { continue };
                rows.push((Owner::Unit, id as i64, hidden));
                count += 1;
            }
            _ => {}
        }
    }
    for sort in FIXTURES.into_iter().filter(|_| is_same_map) {
        let owners = owner_count(Observer { rules, world: earlier, viewpoint }, sort);
        rows.extend((0..owners as i64).map(|owner| (sort, owner, owner)));
    }
    for (sort, from, to) in rows {
        for (field, ..) in rules.layout.stored(sort) {
            if earlier.knows_field(rules, viewpoint, field, to).unwrap_or(true) {
                continue;
            }
            let ty = &rules.program[field].ty;
            // A unit or a text that is new has no number in the earlier world.
            let is_old = |&value: &i64| match ty.element().unwrap_or(ty) {
                Type::Unit => value < old_units as i64,
                Type::Text => value < (rules.program.texts.len() + earlier.texts.len()) as i64,
                _ => true,
            };
            let found = stored(rules, right, field, from).filter(|&found| {
                stored(rules, wrong, field, from) != Some(found) && found.iter().all(is_old)
            });
            if let (Some(found), Ok(Some(cell))) = (found, earlier.cell(rules, field, to)) {
                match found {
                    &[value] if !ty.is_list() => earlier.store.cells[cell] = value,
                    items => earlier.store.set_list(cell, items),
                }
                count += usize::from(from == to);
            }
        }
    }
    count
}

/// A new unit like one of `right`, which no other side has ever seen.
fn hide_copy(rules: &Rules, world: &mut World, right: &World, id: usize) -> Option<i64> {
    let (unit, unseen) = (right.units[id], world.numberings.clone());
    let copy = world.create(rules, unit.kind.0.into(), unit.side.into(), unit.at).ok()?;
    world.units[copy as usize].set_visibility(Visibility::Hidden);
    world.numberings = unseen;
    world.update_numberings(copy as u32);
    Some(copy)
}

fn stored<'a>(rules: &Rules, world: &'a World, field: FieldId, owner: i64) -> Option<&'a [i64]> {
    let cell = world.cell(rules, field, owner).ok()??;
    Some(match rules.layout.fields[field.index()].is_list {
        true => world.store.list(cell),
        false => std::slice::from_ref(&world.store.cells[cell]),
    })
}
