//! Gives fields the values that were seen.

use scn_ir::*;

use super::{Clue, Mender, Mention};
use crate::picture::{FIXTURES, Fact, Picture, owner_count};

/// `cast` has the unit that stands for each of the picture's.
pub fn mend(mender: &mut Mender<'_>, picture: &Picture, cast: &[Option<usize>]) {
    let rules = mender.rules;
    let mut mend_row = |sort: Owner, owner: usize, facts: &[Fact]| {
        for ((field, ..), fact) in rules.layout.stored(sort).zip(facts) {
            if Fact::of(mender.seen(), field, owner as i64) != *fact {
                mender.mends.count += 1;
                mend_fact(mender, field, owner as i64, fact);
            }
        }
    };
    for (index, sort) in FIXTURES.into_iter().enumerate() {
        picture.rows(rules, index).enumerate().for_each(|(owner, row)| mend_row(sort, owner, row));
    }
    for (unit, id) in picture.units.iter().zip(cast) {
        id.iter().for_each(|&id| mend_row(Owner::Unit, id, &unit.facts));
    }
}

fn mend_fact(mender: &mut Mender<'_>, field: FieldId, owner: i64, fact: &Fact) {
    let (rules, viewpoint) = (mender.rules, mender.seen().viewpoint);
    let Ok(Some(cell)) = mender.world.cell(rules, field, owner) else { return };
    if rules.layout.fields[field.index()].secret_to.is_some() {
        let (knowers, mask) = (&mut mender.world.store.cells[cell + 1], i64::from(viewpoint.mask));
        *knowers = if *fact == Fact::Unknown { *knowers & !mask } else { *knowers | mask };
    }
    let (ty, imagined) = (&rules.program[field].ty, Fact::of(mender.seen(), field, owner));
    if imagined == *fact {
        return;
    }
    let handles = &mender.world.numbering(viewpoint).handles;
    let stored = |&value: &i64| match ty.element().unwrap_or(ty) {
        Type::Unit => (handles.iter().position(|&handle| handle > 0 && i64::from(handle) == value))
            .map_or(NONE, |id| id as i64),
        _ => value,
    };
    let values: Vec<i64> = match fact {
        Fact::Unknown => return,
        Fact::One(value) => vec![stored(value)],
        Fact::Many(values) => values.iter().map(stored).collect(),
        Fact::Texts(texts) => (texts.iter())
            .map(|text| text.as_ref().map_or(NONE, |it| mender.world.intern(&rules.program, it)))
            .collect(),
    };
    if let (Fact::One(seen), Fact::One(imagined)) = (fact, imagined) {
        note(mender, field, owner, [*seen, imagined]);
    }
    match values[..] {
        [value] if !ty.is_list() => match partner(mender, field, owner, value) {
            Some(other) => mender.world.store.cells.swap(cell, other),
            None => mender.world.store.cells[cell] = value,
        },
        _ => mender.world.store.set_list(cell, &values),
    }
}

fn was_secret(mender: &Mender<'_>, field: FieldId, owner: i64) -> bool {
    Fact::of(mender.seen_before(), field, owner) == Fact::Unknown
}

fn note(mender: &mut Mender<'_>, field: FieldId, owner: i64, values: [i64; 2]) {
    let (declared, before) = (&mender.rules.program[field], mender.seen_before());
    let (side, handle) = match declared.owner {
        Owner::Unit => (
            mender.world.units[owner as usize].side.into(),
            before.world.handle(before.viewpoint, owner),
        ),
        Owner::Side => (owner, None),
        _ => (NONE, None),
    };
    let [seen, imagined] = values.map(|value| Some(Mention(declared.ty.clone(), value)));
    let clue = Clue {
        side: u32::try_from(side).ok().map(SideId),
        unit: handle.map(|handle| Mention(Type::Unit, handle.into())),
        seen,
        imagined,
        is_news: was_secret(mender, field, owner),
    };
    mender.mends.clues.push(clue);
}

/// The cell of a like owner that has this value in secret. Cards and treasures are dealt out, so
/// one that is found here is no longer there. A place or a unit is chosen for its owner.
fn partner(mender: &mut Mender<'_>, field: FieldId, owner: i64, value: i64) -> Option<usize> {
    let (seen, declared) = (mender.seen(), &mender.rules.program[field]);
    let is_dealt = declared.secret_to.is_some()
        && !matches!(declared.ty, Type::Place | Type::Point | Type::Unit)
        && was_secret(mender, field, owner);
    let kind = |one: i64| match declared.owner {
        Owner::Unit => seen.world.is_in_play(one).then(|| seen.world.units[one as usize].kind),
        Owner::Place => seen.world.board(seen.rules).ok().map(|board| board.terrain[one as usize]),
        _ => None,
    };
    let others = (0..owner_count(seen, declared.owner) as i64).filter(|&other| {
        is_dealt && kind(other) == kind(owner) && Fact::of(seen, field, other) == Fact::Unknown
    });
    let cells = others.filter_map(|other| seen.world.cell(seen.rules, field, other).ok()?);
    let cells: Vec<usize> = cells.filter(|&cell| seen.world.store.cells[cell] == value).collect();
    mender.any(&cells)
}
