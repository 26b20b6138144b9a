//! Games a second on one thread and on two, and peak memory, for each bundled scenario.
//!
//! `cargo bench --bench sim -- thief` measures only the scenarios whose names contain `thief`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod rounds;

use std::error::Error;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use scn::Scenario;
use scn::internal::{bundled, error_in, program_of, rules_with};
use scn_engine::{Journal, Runtime, Seed};
use scn_playtest::sim::{Batch, BatchRunner, game_seed};
use scn_playtest::{Lineup, Match};

const ROUNDS: usize = 5;
const SECONDS_PER_BATCH: f64 = 0.6;

/// Peak memory belongs to a process, so each scenario is measured in one of its own.
const CHILD_FLAG: &str = "--measure";

/// With a scenario and a number, it prints the seconds that so many games at random take without
/// machine code. The studio's benchmark compares itself with that.
const INTERPRET_FLAG: &str = "--interpret";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [flag, name] = arguments.as_slice()
        && flag == CHILD_FLAG
    {
        return measure(name);
    }
    if let [flag, name, games] = arguments.as_slice()
        && flag == INTERPRET_FLAG
    {
        return interpret(name, games.parse()?);
    }
    let filter = arguments.iter().find(|word| !word.starts_with('-')).map_or("", String::as_str);
    println!("| scenario | one thread | two threads | gain | peak MB |");
    println!("| --- | --- | --- | --- | --- |");
    for (name, _) in bundled("scenario").filter(|(name, _)| name.contains(filter)) {
        if !Command::new(env::current_exe()?).args([CHILD_FLAG, name]).status()?.success() {
            return Err(format!("{name} could not be measured").into());
        }
    }
    Ok(())
}

fn measure(name: &str) -> Result<(), Box<dyn Error>> {
    let rules = rules_with(program_of(Scenario::open(name)?), [])?;
    let explain = |fault: scn_engine::Fault| error_in(&rules.program.sources, [*fault]);
    let lineup = Lineup::standard(rules.clone()).map_err(explain)?;
    let runners = [scn::internal::batch_runner(1)?, scn::internal::batch_runner(2)?];
    let rate = |runner: &BatchRunner, games: u64| {
        let start = Instant::now();
        let finished = runner.play(Batch::new(&lineup, 1, games)).finished();
        finished as f64 / start.elapsed().as_secs_f64()
    };
    let games = (0..3).fold(20, |games, _| (rate(&runners[0], games) * SECONDS_PER_BATCH) as u64);
    let rounds = [(); ROUNDS].map(|()| runners.each_ref().map(|runner| rate(runner, games)));
    let [one, two, gain] = rounds::medians(rounds);
    let peak = peak_megabytes().map_or("-".into(), |peak| format!("{peak:.0}"));
    println!("| `{name}` | {one:.0} | {two:.0} | {gain:.2} | {peak} |");
    Ok(())
}

fn interpret(name: &str, games: u64) -> Result<(), Box<dyn Error>> {
    let rules = rules_with(program_of(Scenario::open(name)?), [])?;
    let explain = |fault: scn_engine::Fault| error_in(&rules.program.sources, [*fault]);
    let lineup = Lineup::new(rules.clone(), &["random"]).map_err(explain)?;
    let mut table = Match::new(&lineup, Journal::off());
    *table.game = Runtime::new(rules.clone());
    let start = Instant::now();
    (0..games).try_for_each(|game| table.play(game_seed(Seed(1), game))).map_err(explain)?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}

/// Only Linux tells.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
