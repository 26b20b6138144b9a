//! The commands that play many games.

mod adapting;
pub mod learn;
pub mod matchups;
pub mod sim;
mod summary;
pub mod sweep;
pub mod tune;

use std::path::Path;
use std::sync::Arc;

use clap::{Args, value_parser};
use scn::Error;
use scn::internal::{Taught, error_in};
use scn_diagnostic::Diagnostic;
use scn_engine::{Fault, Rules, Seed};
use scn_learn::Budget;
use scn_playtest::Lineup;
use scn_playtest::sim::Tally;
use scn_playtest::sweep::OptionSpace;
use scn_report::words::shell_word;

use crate::args::Headless;
use crate::output::{Failure, plain};
use crate::progress::Progress;

const MAX_GAMES: u64 = 1_000_000_000_000;

/// What all these commands take.
#[derive(Args)]
pub struct BatchArgs {
    #[command(flatten)]
    pub start: Headless,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl BatchArgs {
    fn progress(&self) -> Result<Progress, Error> {
        Ok(Progress::new(self.threads)?.catch_interrupt())
    }

    fn budget(&self) -> Budget {
        self.start.start.learning.for_verdict()
    }

    /// Gives the bots the lesson that a verdict needs, if any of them learns.
    fn teach(&self, lineup: Lineup, progress: &Progress) -> Result<Taught, Error> {
        let rules = lineup.rules().clone();
        progress.teacher.teach(lineup, self.budget(), None).map_err(within(&rules))
    }

    /// The options that vary, and the seed.
    fn space(&self, varied: &[String]) -> Result<(OptionSpace, Seed), Error> {
        let (lineup, seed) = self.start.prepare()?;
        Ok((OptionSpace::new(lineup.rules().clone(), varied).map_err(plain)?, seed))
    }

    fn lineup(&self, space: &OptionSpace, setting: &[usize]) -> Result<Lineup, Fault> {
        let lineup = space.rules(setting).and_then(|rules| self.start.lineup(rules));
        lineup.map_err(|fault| {
            fault.hint(format!("with `{}`", set_flags(&space.words(setting)))).into()
        })
    }
}

/// Makes an error of a fault that may point into these rules.
fn within(rules: &Rules) -> impl Fn(Fault) -> Error {
    |fault| error_in(&rules.program.sources, [*fault])
}

/// What a game needs beside the user's own flags to have the same bots.
fn budget_flag(taught: &Taught) -> String {
    let flag = taught.lesson.as_ref().map(|_| format!("--budget {}", taught.budget.units()));
    flag.unwrap_or_default()
}

fn set_flags(setting: &[(String, String)]) -> String {
    let flag = |(name, value): &(String, String)| {
        format!("--set {}", shell_word(&format!("{name}={value}")))
    };
    setting.iter().map(flag).collect::<Vec<_>>().join(" ")
}

/// A tally's faults, each with the flags that its game needs beside the user's own.
fn faults(tally: &Tally, flags: &str) -> Vec<Diagnostic> {
    let faults = tally.faults.iter().filter_map(|fault| fault.diagnostic.clone());
    faults.map(|it| if flags.is_empty() { it } else { it.hint(format!("and `{flags}`")) }).collect()
}

/// Fails, after the results have been shown, if they are not whole.
fn conclude(rules: &Arc<Rules>, faults: Vec<Diagnostic>, was_stopped: bool) -> Result<(), Failure> {
    let mut distinct: Vec<Diagnostic> = Vec::new();
    for fault in faults {
        if distinct.iter().all(|known| known.span() != fault.span()) {
            distinct.push(fault);
        }
    }
    if was_stopped {
        eprintln!("Stopped early: these are the results so far.");
    }
    match distinct.is_empty() {
        false => Err(error_in(&rules.program.sources, distinct).into()),
        true if was_stopped => Err(Failure::Reported),
        true => Ok(()),
    }
}

/// Finds out before the games, not after them, that a file has nowhere to go.
fn check_output(file: Option<&Path>) -> Result<(), Error> {
    file.map_or(Ok(()), |file| scn_files::check_output(file).map_err(plain))
}
