//! Games played by bots.

use std::ops::Range;
use std::sync::Arc;

use scn_diagnostic::render_all;
use scn_engine::{Fault, Game, Journal, Reader, Rules};
use scn_playtest::{Lineup, Match};

/// `bot` is what `--bot` takes.
pub fn lineup(rules: &Arc<Rules>, bot: &str) -> Lineup {
    Lineup::new(rules.clone(), &[bot]).or_explain(rules)
}

/// Random play, and play by doctrine if the scenario has any.
pub fn lineups(rules: &Arc<Rules>) -> Vec<Lineup> {
    let count = if rules.program.doctrines.is_empty() { 1 } else { 2 };
    ["random", "doctrine"][..count].iter().map(|bot| lineup(rules, bot)).collect()
}

/// As many seeds as make about `steps` steps of play, so that big scenarios get few games.
pub fn seeds(rules: &Arc<Rules>, steps: usize) -> Range<u64> {
    let length = course(&lineup(rules, "doctrine"), 0).len();
    0..(steps / length.max(1)).clamp(1, 40) as u64
}

/// A finished game with its full journal.
pub fn played(lineup: &Lineup, seed: u64) -> Game {
    let mut table = Match::new(lineup, Journal::full());
    table.play(seed).or_explain(lineup.rules());
    table.game
}

/// The index taken at each step of a game.
pub fn course(lineup: &Lineup, seed: u64) -> Vec<usize> {
    let (mut table, mut course) = (Match::new(lineup, Journal::off()), Vec::new());
    table.start(seed).or_explain(lineup.rules());
    while let Some(index) = table.choose().or_explain(lineup.rules()) {
        course.push(index);
        table.game.advance(index).or_explain(lineup.rules());
    }
    course
}

/// A game with a full journal, after these steps.
pub fn after(rules: &Arc<Rules>, course: &[usize]) -> Game {
    let mut game = Game::new(rules.clone(), Journal::full());
    game.start().or_explain(rules);
    follow(&mut game, course);
    game
}

pub fn follow(game: &mut Game, course: &[usize]) {
    for &index in course {
        game.advance(index).or_explain(game.rules());
    }
}

pub fn seat(rules: &Rules, name: &str) -> Reader {
    Reader::Seat(rules.party_named(name).unwrap())
}

pub trait OrExplain<T> {
    /// Like `unwrap`, but shows a fault as its author would see it.
    fn or_explain(self, rules: &Rules) -> T;
}

impl<T> OrExplain<T> for Result<T, Fault> {
    #[track_caller]
    fn or_explain(self, rules: &Rules) -> T {
        match self {
            Ok(value) => value,
            Err(fault) => {
                let settings: Vec<_> = rules.settings().collect();
                let error = render_all(&[*fault], &rules.program.sources, false);
                panic!("{} with {settings:?}:\n{error}", rules.program.title)
            }
        }
    }
}
