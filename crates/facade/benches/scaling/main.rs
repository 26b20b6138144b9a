//! The time of a turn in a made-up scenario, and with ten times its figures, its map or its rules.
//!
//! `cargo bench --bench scaling -- map` measures only the rows that contain `map`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

#[path = "../rounds/mod.rs"]
mod rounds;
mod scenarios;

use std::error::Error;
use std::time::Instant;

use scn::Scenario;
use scn::internal::{error_in, program_of, rules_with};
use scn_playtest::Lineup;
use scn_playtest::sim::Batch;

use self::scenarios::{Orders, battle, campaign, charter, melee, villages};

const ROUNDS: usize = 7;
const SECONDS_PER_BATCH: f64 = 0.25;

/// Writes a scenario that is so many times the usual size.
type Writer = fn(u32) -> String;

const ROWS: [(&str, &str, Writer); 8] = [
    ("figures", "40 to each 2ft square, in groups", |times| battle(times, Orders::InGroups)),
    ("figures", "40 to each 2ft square, one by one", |times| battle(times, Orders::OneByOne)),
    ("figures", "all on one 6ft by 4ft table, in groups", |times| melee(times, Orders::InGroups)),
    ("figures", "all on one 6ft by 4ft table, one by one", |times| melee(times, Orders::OneByOne)),
    ("map", "a table with 8 houses and 4 woods, or ten such", villages),
    ("map", "200 hexes, or 2,000", campaign),
    ("rules", "10 phases with their actions and events, or 100", |times| charter(10 * times, 0)),
    ("rules", "10 triggers and modifiers on one phase, or 100", |times| charter(1, 10 * times)),
];

fn main() -> Result<(), Box<dyn Error>> {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let runner = scn::internal::batch_runner(1)?;
    let seconds = |lineup: &Lineup, games: u64| {
        let start = Instant::now();
        let tally = runner.play(Batch::new(lineup, 1, games));
        assert_eq!(tally.finished(), games, "a game has a fault");
        let seconds = start.elapsed().as_secs_f64();
        (seconds, seconds / (tally.turns.mean() * games as f64))
    };
    println!("| ten times the | scenario | ms a turn | at ten times | ratio |");
    println!("| --- | --- | --- | --- | --- |");
    for (what, name, write) in ROWS {
        if !format!("{what} {name}").contains(&filter) {
            continue;
        }
        let batches = [lineup(&write(1))?, lineup(&write(10))?].map(|lineup| {
            let enough = |games: u64, _| {
                (games as f64 * SECONDS_PER_BATCH / seconds(&lineup, games).0).ceil() as u64
            };
            ((0..2).fold(1, enough), lineup)
        });
        let round = || batches.each_ref().map(|(games, lineup)| 1000.0 * seconds(lineup, *games).1);
        let [small, large, ratio] = rounds::medians([(); ROUNDS].map(|()| round()));
        println!("| {what} | {name} | {small:.3} | {large:.3} | {ratio:.1} |");
    }
    Ok(())
}

fn lineup(text: &str) -> Result<Lineup, scn::Error> {
    let rules = rules_with(program_of(Scenario::compile(text)?), [])?;
    Lineup::standard(rules.clone()).map_err(|fault| error_in(&rules.program.sources, [*fault]))
}
