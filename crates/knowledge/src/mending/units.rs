//! Finds a unit of the imagined world for each one that was seen, and makes it look the part.

use std::sync::Arc;

use scn_bytecode::Rules;
use scn_bytecode::sides::{Mask, bit};
use scn_ir::*;
use scn_machine::state::{Life, Unit, Visibility, World};
use scn_space::table::{MAX_RADIUS, Point, distance};

use super::{Clue, Mender, Mention, Surplus};
use crate::picture::{Figure, SeenUnit};

/// Of so many hiding places, a unit that should not have been found takes the farthest.
const HIDING_PLACES_TRIED: usize = 3;

/// Whether a unit, which may be in view and look some way, could stand for one that was seen.
type Suits<'a> = &'a dyn Fn(Figure, &Unit, Option<Figure>) -> bool;

/// Gives the unit that stands for each one that was seen.
pub fn mend(mender: &mut Mender<'_>, seen: &[Arc<SeenUnit>]) -> Vec<Option<usize>> {
    let figures: Vec<Figure> = seen.iter().map(|unit| unit.figure).collect();
    let cast = cast(mender, &figures);
    let parts = || figures.iter().zip(&cast).filter_map(|(&figure, &id)| Some((figure, id?)));
    let mut is_cast = vec![false; mender.world.units.len()];
    // Those whose true kind has been seen.
    let mut is_settled = is_cast.clone();
    for (figure, id) in parts() {
        (is_cast[id], is_settled[id]) = (true, figure.is_known);
    }
    let mut vacated = Vec::new();
    for (figure, id) in parts() {
        if Figure::of(mender.seen(), id) != Some(figure) {
            let unit = mender.world.units[id];
            if !mender.seen().viewpoint.sees(&unit) && unit.at != figure.at {
                vacated.push((unit.side, unit.at));
            }
            mender.mends.count += 1;
            mend_kind(mender, id, figure, &is_settled);
            mend_figure(mender, id, figure);
        }
    }
    for id in (0..is_cast.len()).filter(|&id| !is_cast[id]) {
        if Figure::of(mender.seen(), id).is_some() {
            mender.mends.count += 1;
            dismiss(mender, id, &mut vacated);
        }
    }
    renumber(mender, parts());
    cast
}

/// A unit that was in view before keeps its part. The other parts go to the best that are left.
fn cast(mender: &mut Mender<'_>, figures: &[Figure]) -> Vec<Option<usize>> {
    let (now, before) = (mender.seen(), mender.seen_before());
    let (mut cast, mut free) = (vec![None; figures.len()], Vec::new());
    for id in 0..now.world.units.len() {
        let handle = before.world.handle(before.viewpoint, id as i64);
        match handle.map(|handle| figures.binary_search_by_key(&handle, |it| it.handle)) {
            Some(Ok(part)) => cast[part] = Some(id),
            _ if before.world.units.get(id).is_some_and(|it| it.life == Life::Removed) => {}
            _ => free.push((id, &now.world.units[id], Figure::of(now, id))),
        }
    }
    let is_new =
        |looks: Figure| looks.handle > before.world.numbering(before.viewpoint).last_handle;
    let tests: [Suits<'_>; 4] = [
        &|figure, _, looks| looks == Some(figure),
        &|figure, _, looks| looks.is_some_and(|it| (it.kind, it.at) == (figure.kind, figure.at)),
        &|figure, unit, _| could_be(now.rules, unit.kind, figure),
        &|_, _, looks| looks.is_some_and(is_new),
    ];
    for suits in tests {
        for (&figure, part) in figures.iter().zip(&mut cast).filter(|(_, part)| part.is_none()) {
            let suited = free.iter().enumerate().filter(|(_, (_, unit, looks))| {
                unit.side == figure.side && suits(figure, unit, *looks)
            });
            let best = suited.min_by_key(|(_, (_, unit, looks))| {
                let is_wrongly_removed = unit.life == Life::Removed && !figure.is_removed;
                (
                    looks.is_none(),
                    is_wrongly_removed,
                    apart(now.rules, now.world, unit.at, figure.at),
                )
            });
            *part = best.map(|(index, _)| index).map(|index| free.remove(index).0);
        }
    }
    for (&figure, part) in figures.iter().zip(&mut cast).filter(|(_, part)| part.is_none()) {
        *part = create(mender, figure);
    }
    cast
}

fn could_be(rules: &Rules, kind: KindId, figure: Figure) -> bool {
    let shown = if figure.is_known { Some(kind) } else { rules.program[kind].mask };
    shown.map_or(NONE, |kind| kind.0.into()) == figure.kind
}

/// Any kind that would look like this.
fn kind_for(mender: &mut Mender<'_>, figure: Figure) -> Option<KindId> {
    let (rules, kinds) = (mender.rules, (0..mender.rules.program.kinds.len()).map(KindId::new));
    let is_unit = |kind: KindId| rules.program[kind].class == KindClass::Unit;
    mender.any(&kinds.filter(|&it| is_unit(it) && could_be(rules, it, figure)).collect::<Vec<_>>())
}

fn create(mender: &mut Mender<'_>, figure: Figure) -> Option<usize> {
    let kind = kind_for(mender, figure)?;
    let id = mender.world.create(mender.rules, kind.0.into(), figure.side.into(), NONE).ok()?;
    mender.mends.count += 1;
    note_kind(mender, figure.side, Some(kind).filter(|_| figure.is_known), None);
    Some(id as usize)
}

fn note_kind(mender: &mut Mender<'_>, side: i32, seen: Option<KindId>, imagined: Option<KindId>) {
    let [seen, imagined] = [seen, imagined].map(|it| Some(Mention(Type::Kind, it?.0.into())));
    let side = u32::try_from(side).ok().map(SideId);
    mender.mends.clues.push(Clue { side, unit: None, seen, imagined, is_news: true });
}

/// A masked unit changes identities with another if it can, so that its side has what it had.
fn mend_kind(mender: &mut Mender<'_>, id: usize, figure: Figure, is_settled: &[bool]) {
    let (rules, unit) = (mender.rules, mender.world.units[id]);
    if could_be(rules, unit.kind, figure) {
        return;
    }
    let Some(kind) = kind_for(mender, figure) else { return };
    let mask = rules.program[unit.kind].mask;
    let are_alike = mask.is_some() && mask == rules.program[kind].mask;
    let is_partner = |&other: &usize| {
        let it = &mender.world.units[other];
        are_alike
            && !is_settled[other]
            && (it.side, it.kind, it.life) == (unit.side, kind, Life::InPlay)
    };
    let partners: Vec<usize> = (0..is_settled.len()).filter(is_partner).collect();
    let (layout, partner) = (&rules.layout, mender.any(&partners));
    set_kind(rules, mender.world, id, kind);
    let Some(partner) = partner else {
        let start = |field, _: &_| layout.kind_value(kind.0.into(), field);
        let (row, insiders) = (layout.units.row(id), bit(unit.side.into()));
        mender.world.store.fill_row(layout, Owner::Unit, row, insiders, start);
        return note_kind(mender, unit.side, Some(kind), Some(unit.kind));
    };
    set_kind(rules, mender.world, partner, unit.kind);
    for (_, _, offset) in layout.stored(Owner::Unit).filter(|(_, field, _)| !field.shown) {
        let [one, other] = [id, partner].map(|unit| layout.units.row(unit) + offset);
        mender.world.store.cells.swap(one, other);
    }
}

pub fn set_kind(rules: &Rules, world: &mut World, id: usize, kind: KindId) {
    // It is lifted, since the index of a table knows the size of its base.
    let at = world.units[id].at;
    world.relocate(id as i64, NONE).ok();
    world.units[id].kind = kind;
    world.units[id].radius = (rules.layout.bases[kind.index()] / 2).clamp(0, MAX_RADIUS) as i32;
    world.relocate(id as i64, at).ok();
}

fn mend_figure(mender: &mut Mender<'_>, id: usize, figure: Figure) {
    let (was, mask) = (mender.world.units[id], mender.seen().viewpoint.mask);
    if was.at != figure.at {
        note_spot(mender, id, Some(figure.at));
    }
    let world = &mut *mender.world;
    set_in_play(world, id, true);
    world.relocate(id as i64, figure.at).ok();
    let unit = &mut world.units[id];
    (unit.side, unit.facing) = (figure.side, figure.facing);
    if (was.visibility, was.side) != (figure.visibility, figure.side) {
        unit.set_visibility(figure.visibility);
    }
    unit.seen |= mask;
    unit.known = if figure.is_known { unit.known | mask } else { unit.known & !mask };
    world.update_numberings(id as u32);
    set_in_play(world, id, !figure.is_removed);
}

fn note_spot(mender: &mut Mender<'_>, id: usize, seen: Option<i64>) {
    let (unit, before) = (mender.world.units[id], mender.seen_before());
    let handle = before.world.handle(before.viewpoint, id as i64);
    let spot = |at: i64| (at != NONE).then(|| Mention(before.world.position_type().clone(), at));
    let clue = Clue {
        side: u32::try_from(unit.side).ok().map(SideId),
        unit: handle.map(|handle| Mention(Type::Unit, handle.into())),
        seen: seen.and_then(spot),
        imagined: spot(unit.at),
        is_news: handle.is_none(),
    };
    mender.mends.clues.push(clue);
}

fn set_in_play(world: &mut World, id: usize, is_in_play: bool) {
    match (world.is_in_play(id as i64), is_in_play) {
        (true, false) => drop(world.erase(id as i64)),
        (false, true) => {
            world.units[id].life = Life::InPlay;
            for numbering in world.numberings.iter_mut().filter(|it| it.handles[id] > 0) {
                let (roster, handles) = (&mut numbering.roster, &numbering.handles);
                let at = roster.partition_point(|&other| handles[other as usize] < handles[id]);
                roster.insert(at, id as u32);
            }
            world.relocate(id as i64, world.units[id].at).ok();
        }
        _ => {}
    }
}

/// Takes from view a unit that the true game does not show.
fn dismiss(mender: &mut Mender<'_>, id: usize, vacated: &mut Vec<(i32, i64)>) {
    let (unit, mask, before) =
        (mender.world.units[id], mender.seen().viewpoint.mask, mender.seen_before());
    let was_in_view = before.world.handle(before.viewpoint, id as i64).is_some();
    let can_hide = can_hide(mender.rules, &unit, mask)
        && (before.world.is_in_play(id as i64) || mender.rules.program[unit.kind].starts_hidden);
    let stays = can_hide && (was_in_view || mender.surplus == Surplus::HidesElsewhere);
    if !was_in_view {
        note_spot(mender, id, None);
        note_kind(mender, unit.side, None, Some(unit.kind));
    }
    set_in_play(mender.world, id, stays);
    let dismissed = &mut mender.world.units[id];
    if can_hide {
        dismissed.set_visibility(Visibility::Hidden);
    }
    (dismissed.seen, dismissed.known) = (dismissed.seen & !mask, dismissed.known & !mask);
    mender.world.update_numberings(id as u32);
    if stays && !was_in_view {
        let free = vacated.iter().position(|&(side, at)| side == unit.side && at != NONE);
        let spot =
            free.map(|index| vacated.remove(index).1).or_else(|| hiding_place(mender, &unit));
        mender.world.relocate(id as i64, spot.unwrap_or(unit.at)).ok();
    }
}

/// Whether a unit could be out of the sight of these sides.
pub fn can_hide(rules: &Rules, unit: &Unit, mask: Mask) -> bool {
    rules.layout.conceals && bit(unit.side.into()) & mask == 0
}

/// Where another of its side is hiding, or failing that anywhere on the map.
fn hiding_place(mender: &mut Mender<'_>, unit: &Unit) -> Option<i64> {
    let (rules, viewpoint) = (mender.rules, mender.seen().viewpoint);
    let is_hiding =
        |it: &&Unit| it.side == unit.side && it.life == Life::InPlay && !viewpoint.sees(it);
    let spots = mender.world.units.iter().filter(is_hiding).map(|it| it.at);
    let spots: Vec<i64> = spots.filter(|&at| at != unit.at && at != NONE).collect();
    let tried: Vec<i64> = (0..HIDING_PLACES_TRIED).filter_map(|_| mender.any(&spots)).collect();
    let farthest = tried.into_iter().max_by_key(|&at| apart(rules, mender.world, at, unit.at));
    let (board, stream) = (mender.world.board(rules).ok()?, &mut *mender.stream);
    let mut below = |end: i64| stream.below(end as usize) as i64;
    Some(farthest.unwrap_or_else(|| match &board.table {
        Some(table) => Point::new(below(table.width().0), below(table.depth().0)).pack(),
        None => below(board.grid.cell_count() as i64),
    }))
}

/// Only for comparing. Off the map is farther than anywhere on it.
fn apart(rules: &Rules, world: &World, one: i64, other: i64) -> i64 {
    let on_table = || Some(distance(Point::unpack(one)?, Point::unpack(other)?).0);
    let on_grid = || {
        let board = world.board(rules).ok()?;
        Some(board.grid.distance(board.cell(one)?, board.cell(other)?).into())
    };
    if world.crowds.is_empty() { on_grid() } else { on_table() }.unwrap_or(i64::MAX)
}

/// Gives the reader its true numbers for the units.
fn renumber(mender: &mut Mender<'_>, parts: impl Iterator<Item = (Figure, usize)>) {
    let (viewpoint, before) = (mender.seen().viewpoint, mender.seen_before());
    let last_before = before.world.numbering(before.viewpoint).last_handle;
    let numbering = &mut mender.world.numberings[viewpoint.numbering as usize];
    let old = std::mem::take(&mut numbering.handles);
    (numbering.handles, numbering.roster) = (vec![0; old.len()], Vec::new());
    let mut last = last_before;
    for (figure, id) in parts {
        (numbering.handles[id], last) = (figure.handle, last.max(figure.handle));
        numbering.roster.extend((!figure.is_removed).then_some(id as u32));
    }
    // A unit that came and went between two pictures took a number too, in a world that was right.
    if numbering.handles != old {
        numbering.last_handle = last;
    }
}
