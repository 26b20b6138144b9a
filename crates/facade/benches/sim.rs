//! Games per second on one thread, and peak memory, for each bundled scenario.
//!
//! `cargo bench --bench sim -- thief` measures only the scenarios whose names contain `thief`.

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use scn::Scenario;
use scn::internal::{bundled, error_in, program_of, rules_with};
use scn_engine::Journal;
use scn_playtest::sim::game_seed;
use scn_playtest::{Lineup, Match};

const TIME_PER_FIGURE: Duration = Duration::from_secs(1);

/// Peak memory belongs to a process, so each scenario is measured in one of its own.
const CHILD_FLAG: &str = "--measure";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [flag, name] = arguments.as_slice()
        && flag == CHILD_FLAG
    {
        return measure(name);
    }
    let filter = arguments.iter().find(|word| !word.starts_with('-')).map_or("", String::as_str);
    println!("{:<24}{:>16}{:>18}{:>9}", "", "random games/s", "doctrine games/s", "peak MB");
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
    let rate = |bot: &str| -> Result<String, scn::Error> {
        let lineup = Lineup::new(rules.clone(), &[bot]).map_err(explain)?;
        let mut table = Match::new(&lineup, Journal::off());
        let (start, mut games) = (Instant::now(), 0);
        while start.elapsed() < TIME_PER_FIGURE {
            // Reading the clock after each game would show in the shortest ones.
            for _ in 0..=games / 16 {
                table.play(game_seed(1, games)).map_err(explain)?;
                games += 1;
            }
        }
        Ok(format!("{:.0}", games as f64 / start.elapsed().as_secs_f64()))
    };
    let random = rate("random")?;
    let doctrine = if rules.program.doctrines.is_empty() { "-".into() } else { rate("doctrine")? };
    let peak = peak_megabytes().map_or("-".into(), |peak| format!("{peak:.1}"));
    println!("{name:<24}{random:>16}{doctrine:>18}{peak:>9}");
    Ok(())
}

/// Only Linux tells.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
