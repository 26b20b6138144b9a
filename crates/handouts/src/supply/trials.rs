//! Plays the set-up, and whole games if need be, to count the units that they make.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scn_engine::{Game, Journal, Line, Rules, Visibility, World};
use scn_ir::*;
use scn_playtest::{Lineup, Match};

use super::Lot;

const SET_UPS: u64 = 24;
/// Half are played at random, and half by the scenario's own doctrines.
pub const GAMES: u64 = 12;
/// Of a longer army list, the rest get an estimate.
const MOST_OFFERS: usize = 200;
const MOST_STEPS: usize = 20_000;
const MOST_UNITS: usize = 2_000;

#[derive(Default)]
pub struct Trials {
    /// One game as its set-up ends, under the rules that counters are printed by.
    pub opening: Option<Game>,
    /// The fewest and the most that there were as play began.
    pub at_start: BTreeMap<Lot, (usize, usize)>,
    pub largest_forces: BTreeMap<Option<SideId>, usize>,
    /// Those that a side was offered in the set-up.
    pub chosen: BTreeSet<Lot>,
    /// The most that were in play at once.
    pub peaks: BTreeMap<Lot, usize>,
    /// Those of which some unit came into the game hidden.
    pub hidden: BTreeSet<Lot>,
    /// The fields that the set-ups left with different values.
    pub unsettled: BTreeSet<(Lot, FieldId)>,
}

impl Trials {
    pub fn of(rules: &Arc<Rules>, with_games: bool) -> Self {
        let mut trials = Self::default();
        let Ok(random) = Lineup::new(rules.clone(), &["random"]) else { return trials };
        trials.set_up(&random);
        let changed = |change: fn(&mut Program)| {
            let mut program = Program::clone(&rules.program);
            change(&mut program);
            Rules::for_brief_use(Arc::new(program), rules.options.clone()).ok()
        };
        trials.opening = changed(keep_printed_modifiers).map(|printed| {
            let lineup = random.moved_to(printed.clone());
            let opening = (0..SET_UPS).find_map(|seed| opening(&lineup, seed, None, &mut |_| {}));
            opening.unwrap_or_else(|| Game::new(printed, Journal::off()))
        });
        if with_games && let Some(rules) = changed(play_to_the_limit) {
            let lineups = [Lineup::standard(rules.clone()).ok(), Some(random.moved_to(rules))];
            for (seed, lineup) in (0..GAMES).zip(lineups.iter().flatten().cycle()) {
                trials.play(lineup, seed);
            }
        }
        trials
    }

    /// At random, and then once more for each kind on offer, taking it whenever it can be had.
    fn set_up(&mut self, lineup: &Lineup) {
        let (mut offers, mut games) = (BTreeMap::new(), Vec::new());
        for seed in 0..SET_UPS {
            let mut note = |lot: Lot| {
                offers.entry(lot).or_insert(seed);
            };
            games.extend(opening(lineup, seed, None, &mut note));
        }
        for (&lot, &seed) in offers.iter().take(MOST_OFFERS) {
            games.extend(opening(lineup, seed, Some(lot), &mut |_| {}));
        }
        self.chosen = offers.keys().copied().take(MOST_OFFERS).collect();
        let worlds: Vec<&World> = games.iter().map(|game| &game.state().world).collect();
        let counts: Vec<_> = worlds.iter().map(|world| count(world, &lots(world, 0))).collect();
        for lot in counts.iter().flat_map(BTreeMap::keys) {
            let numbers = || counts.iter().map(|it| it.get(lot).copied().unwrap_or(0));
            let range = || (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
            self.at_start.entry(*lot).or_insert_with(range);
        }
        let values: Vec<_> = worlds.iter().map(|it| values(lineup.rules(), it)).collect();
        for pair in values.windows(2) {
            let keys = pair[0].keys().chain(pair[1].keys());
            self.unsettled.extend(keys.filter(|key| pair[0].get(key) != pair[1].get(key)));
        }
        for lot in offers.into_keys().skip(MOST_OFFERS) {
            self.at_start.entry(lot).or_insert((0, 1));
            self.peaks.insert(lot, 1);
        }
        for (world, counts) in worlds.iter().zip(&counts) {
            self.note_hidden(world, 0);
            self.note_peaks(counts);
            for (side, _) in counts.keys() {
                let size = counts.iter().filter(|(lot, _)| lot.0 == *side).map(|it| it.1).sum();
                let largest = self.largest_forces.entry(*side).or_default();
                *largest = (*largest).max(size);
            }
        }
    }

    fn note_peaks(&mut self, counts: &BTreeMap<Lot, usize>) {
        for (lot, number) in counts {
            let peak = self.peaks.entry(*lot).or_default();
            *peak = (*peak).max(*number);
        }
    }

    fn note_hidden(&mut self, world: &World, first: usize) {
        let units = world.units[first..].iter().zip(lots(world, first));
        self.hidden.extend(units.filter(|it| it.0.visibility == Visibility::Hidden).map(|it| it.1));
    }

    /// Until the game ends or a rule fails. A unit that changes sides keeps its counter.
    fn play(&mut self, lineup: &Lineup, seed: u64) {
        let (mut table, mut met) = (Match::new(lineup, Journal::off()), Vec::new());
        let mut is_going = table.start(seed).is_ok();
        for _ in 0..MOST_STEPS {
            let world = &table.game.state().world;
            if world.turn > 0 && met.len() < world.units.len() {
                self.note_hidden(world, met.len());
                met.extend(lots(world, met.len()));
                self.note_peaks(&count(world, &met));
            }
            if !is_going || met.len() > MOST_UNITS {
                break;
            }
            let choice = table.choose().ok().flatten();
            is_going = choice.is_some_and(|index| table.game.advance(index).is_ok());
        }
    }
}

/// That of each unit from the `first` on.
pub fn lots(world: &World, first: usize) -> Vec<Lot> {
    world.units[first..].iter().map(|it| (it.side.try_into().ok().map(SideId), it.kind)).collect()
}

fn count(world: &World, lots: &[Lot]) -> BTreeMap<Lot, usize> {
    let mut counts = BTreeMap::new();
    for (_, lot) in (0..).zip(lots).filter(|(id, _)| world.is_in_play(*id)) {
        *counts.entry(*lot).or_default() += 1;
    }
    counts
}

/// For each field that can change: what the units of each lot hold in it, in order.
fn values(rules: &Rules, world: &World) -> BTreeMap<(Lot, FieldId), Vec<i64>> {
    let mut values: BTreeMap<_, Vec<i64>> = BTreeMap::new();
    for (id, lot) in (0..).zip(lots(world, 0)).filter(|(id, _)| world.is_in_play(*id)) {
        for (field, _) in &rules.program[lot.1].values {
            if let Ok(Some(cell)) = world.cell(rules, *field, id) {
                values.entry((lot, *field)).or_default().push(world.store.cells[cell]);
            }
        }
    }
    values
}

/// A game as its set-up ends. It goes as it would at random until the `wanted` units are offered.
fn opening(
    lineup: &Lineup,
    seed: u64,
    wanted: Option<Lot>,
    on_offer: &mut dyn FnMut(Lot),
) -> Option<Game> {
    let (mut table, mut is_buying) = (Match::new(lineup, Journal::full()), false);
    table.start(seed).ok()?;
    for _ in 0..MOST_STEPS {
        if table.game.turn() > 0 {
            return table.game.at(table
                .game
                .journal()
                .lines()
                .iter()
                .find_map(Line::checkpoint)?);
        }
        let mut index = table.choose().ok()??;
        let offers = offers(&table.game);
        offers.iter().for_each(|(_, lot)| on_offer(*lot));
        let fitting: Vec<usize> =
            offers.iter().filter(|(_, lot)| Some(*lot) == wanted).map(|it| it.0).collect();
        if !fitting.is_empty() {
            (index, is_buying) = (fitting[index % fitting.len()], true);
        } else if is_buying && offers.is_empty() {
            index = recruiting_option(&table.game).unwrap_or(index);
        }
        table.game.advance(index).ok()?;
    }
    None
}

/// The options of the waiting decision that name a kind of unit, or create one outright.
fn offers(game: &Game) -> Vec<(usize, Lot)> {
    let Some(asked) = game.asked() else { return Vec::new() };
    let (program, side) = (&*game.rules().program, Some(SideId(asked.question.side.into())));
    let (mut offers, mut by_action) = (Vec::new(), BTreeMap::new());
    for index in 0..game.step().branches() {
        let picked = asked.values(index).filter(|(ty, _)| **ty == Type::Kind);
        let mut kinds: Vec<_> = picked.filter_map(|it| it.1.try_into().ok().map(KindId)).collect();
        if let Some(action) = game.action_of(index) {
            let made = by_action.entry(action).or_insert_with(|| creations(program, action));
            kinds.extend(made.iter().flatten());
        }
        kinds.retain(|&kind| program[kind].class == KindClass::Unit);
        offers.extend(kinds.into_iter().map(|kind| (index, (side, kind))));
    }
    offers
}

/// An action that leads to a new unit, whose kind is asked for afterwards.
fn recruiting_option(game: &Game) -> Option<usize> {
    let mut tried = BTreeSet::new();
    (0..game.step().branches()).find(|&index| {
        let action = game.action_of(index).filter(|&action| tried.insert(action));
        action.is_some_and(|action| creations(&game.rules().program, action).contains(&None))
    })
}

/// Each `create` in an action and in what it calls, with its kind if that is written out.
fn creations(program: &Program, action: ActionId) -> Vec<Option<KindId>> {
    let (mut nodes, mut called, mut found) = (Vec::new(), BTreeSet::new(), Vec::new());
    program[action].body.iter().for_each(|stmt| stmt.walk(&mut |node| nodes.push(node)));
    while let Some(node) = nodes.pop() {
        let Node::Expr(expr) = node else { continue };
        match &expr.op {
            Op::Create(parts) => found.push(crate::code::written_kind(&parts[0])),
            Op::Call(id, _) if called.insert(*id) => program[*id].walk(&mut |it| nodes.push(it)),
            _ => {}
        }
    }
    found
}

/// Only the modifiers that make a counter's back are printed. The others depend on where it stands.
fn keep_printed_modifiers(program: &mut Program) {
    let parts = program.kinds.iter().flat_map(|kind| &kind.parts);
    let reducing: BTreeSet<FieldId> =
        parts.filter_map(|part| Some(part.counter.as_ref()?.reduced?.field)).collect();
    program.modifiers.retain(|modifier| {
        let mut reads = false;
        for expr in modifier.when.iter().chain(modifier.changes.iter().map(|(_, value)| value)) {
            expr.walk(&mut |node| {
                reads |= matches!(node, Node::Expr(Expr { op: Op::Field(slot), .. })
                    if reducing.contains(&slot.field));
            });
        }
        reads
    });
}

/// A game with a turn limit then ends no sooner, so that late units arrive.
fn play_to_the_limit(program: &mut Program) {
    if program.endings.iter().any(|ending| ending.after_turns.is_some()) {
        let sudden = program.endings.iter_mut().filter(|it| it.after_turns.is_none());
        sudden.for_each(|ending| ending.when = None);
    }
}
