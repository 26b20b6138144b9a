//! How long a player waits for a preview, in each bundled scenario.
//!
//! `cargo bench --bench preview -- troy` measures only the scenarios whose names contain `troy`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::env;
use std::error::Error;
use std::time::Instant;

use scn::Scenario;
use scn::internal::{bundled, program_of, rules_with};
use scn_engine::Choice;
use scn_playtest::Lineup;
use scn_umpire::{Command, Seating, Umpire};

const MAX_DECISIONS: usize = 400;

/// One preview.
struct Timing {
    milliseconds: f64,
    action: String,
    trials: Option<usize>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let filter = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!(
        "| scenario | previews | sampled | fewest trials | median ms | slowest ms | slowest order |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (name, _) in bundled("scenario").filter(|(name, _)| name.contains(&filter)) {
        let mut timings = measure(name)?;
        timings.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
        let Some(Timing { milliseconds: slowest, action, .. }) = timings.last() else { continue };
        let trials = || timings.iter().filter_map(|timing| timing.trials);
        let fewest = trials().min().map_or("-".to_owned(), |fewest| fewest.to_string());
        let (count, sampled, median) =
            (timings.len(), trials().count(), timings[timings.len() / 2].milliseconds);
        println!(
            "| `{name}` | {count} | {sampled} | {fewest} | {median:.1} | {slowest:.0} | {action} |"
        );
    }
    Ok(())
}

/// The doctrines play one game for the people. At each decision, one order of each action is timed.
fn measure(name: &str) -> Result<Vec<Timing>, Box<dyn Error>> {
    let rules = rules_with(program_of(Scenario::open(name)?), [])?;
    let lineup = Lineup::standard(rules.clone()).map_err(|fault| fault.message)?;
    let seating = Seating { lineup, people: rules.players().collect(), real_dice: false };
    let mut umpire = Umpire::start(seating, 1).map_err(|fault| fault.message)?;
    let mut timings = Vec::new();
    for _ in 0..MAX_DECISIONS {
        let asked = umpire.asked_people().next();
        if let Some(who) = asked {
            let (scene, mut last) = (umpire.scene(who), None);
            for offer in scene.view.decision.iter().flat_map(|decision| &decision.options) {
                let Choice::Action(action, _) = &offer.choice else { continue };
                if last.replace(action) == Some(action) {
                    continue;
                }
                let start = Instant::now();
                let preview = umpire.preview(who, &offer.choice).map_err(|it| it.reason)?;
                let milliseconds = 1000.0 * start.elapsed().as_secs_f64();
                timings.push(Timing {
                    milliseconds,
                    action: action.clone(),
                    trials: preview.forecast.trials,
                });
            }
            let delegation = Command::Delegate { ticket: scene.ticket };
            umpire.command(who, &delegation).map_err(|it| it.reason)?;
        }
        if !umpire.play_bot() {
            break;
        }
    }
    Ok(timings)
}
