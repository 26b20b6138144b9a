//! Finds masked units that a seat can tell apart by their numbers alone.
//!
//! Where a `shuffle` is missing, no unseen step decides which number is which unit, so there is no
//! twin to compare with. Instead, every world that agrees with what the seat saw has them alike.

use std::sync::Arc;

use scn_diagnostic::join_and;
use scn_engine::{Fault, Game, Journal, Reader, Rules, Stream, UnitView, View, Visibility};
use scn_ir::SideId;

use super::course::Move;
use super::findings::{Findings, Leak};
use crate::Lineup;
use crate::sampler::Sampler;

/// Worlds are dear late in a game, and a missing shuffle shows the first time that its rule runs.
const GROUPS_TRIED: usize = 2;

/// Two shuffled units come out the same way in all of these once in a million times.
const WORLDS: usize = 20;

/// The work that each world may take, for each step of the game so far.
const EFFORT: u64 = 5000;

/// Tries the first groups of units that look exactly alike, as a new one joins them.
pub fn check(
    rules: &Arc<Rules>,
    seat: SideId,
    course: &[Move],
    stream: &mut Stream,
    findings: &mut Findings,
) -> Result<(), Fault> {
    if rules.program.kinds.iter().all(|kind| kind.mask.is_none()) {
        return Ok(());
    }
    let reader = Reader::Seat(seat);
    let mut game = Game::new(rules.clone(), Journal::off().observing(reader.bit()));
    game.start()?;
    let at_random = Lineup::new(rules.clone(), &["random"])?;
    let (mut last_handle, mut tried) = (0, 0);
    for (steps, step) in (1..).zip(course) {
        let index = step.index_in(&mut game);
        // Before an unseen step, a shuffle may be under way.
        let is_settled = game.appearance(reader, index).is_some();
        let mut units = if is_settled { disguised(&game, seat) } else { Vec::new() };
        let last_old = last_handle;
        last_handle = units.last().map_or(last_old, |unit| unit.handle.max(last_old));
        while let Some(new) = units.last().filter(|unit| unit.handle > last_old).cloned() {
            let group: Vec<_> = units.extract_if(.., |unit| look_alike(unit, &new)).collect();
            if group.len() == 1 {
                continue;
            }
            let truth = true_kinds(&game, &group);
            if truth.iter().all(|kind| *kind == truth[0]) {
                continue;
            }
            let agreeing = (0..WORLDS)
                .map_while(|_| imagine(&at_random, &game, seat, stream, EFFORT * steps))
                .inspect(|_| findings.comparisons += 1)
                .take_while(|world| true_kinds(world, &group) == truth);
            if agreeing.count() == WORLDS {
                let names = join_and(group.iter().map(|unit| unit.name.as_str()));
                let what = format!("it can tell {names} apart by their numbers; shuffle them");
                findings.leaks.push(Leak { seat, turn: game.turn(), what });
            }
            tried += 1;
            if tried == GROUPS_TRIED {
                return Ok(());
            }
        }
        game.advance(index)?;
    }
    Ok(())
}

/// A game that the seat cannot tell from this one. Each has a sampler of its own, so that none is a
/// copy of another.
fn imagine(
    lineup: &Lineup,
    game: &Game,
    seat: SideId,
    stream: &mut Stream,
    budget: u64,
) -> Option<Game> {
    let mut sampler = Sampler::new(lineup, seat, 1);
    let (worlds, _) = sampler.update(&game.observations(seat), stream, budget);
    let mut imagined = Game::new(lineup.rules().clone(), Journal::off());
    imagined.set_state(worlds.first().filter(|world| world.is_explained)?.state);
    Some(imagined)
}

/// The units of which a seat sees only the mask.
fn disguised(game: &Game, seat: SideId) -> Vec<UnitView> {
    let program = &game.rules().program;
    let View { sides, mut units, .. } = game.view(Reader::Seat(seat));
    let own = || sides.iter().filter(|side| side.player == program.side_name(seat));
    let masks = || program.kinds.iter().filter_map(|kind| kind.mask);
    units.retain(|unit| {
        unit.visibility == Visibility::Masked
            && !own().any(|side| unit.side.as_ref() == Some(&side.name))
            && masks().any(|mask| unit.kind.as_deref() == Some(program.name(program[mask].rule)))
    });
    units
}

fn look_alike(a: &UnitView, b: &UnitView) -> bool {
    *a == UnitView { handle: a.handle, name: a.name.clone(), ..b.clone() }
}

/// The referee numbers units in the same order, so these are its newest at that spot.
fn true_kinds(game: &Game, group: &[UnitView]) -> Vec<Option<String>> {
    let like = &group[0];
    let is_there = |unit: &UnitView| {
        (&unit.side, &unit.place, &unit.base) == (&like.side, &like.place, &like.base)
            && unit.visibility == Visibility::Masked
    };
    let newest = game.view(Reader::Referee).units.into_iter().rev().filter(is_there);
    newest.take(group.len()).map(|unit| unit.kind).collect()
}
