//! The commands that play many games.

pub mod matchups;
pub mod sim;
mod summary;
pub mod sweep;
pub mod tune;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use scn::Error;
use scn::internal::{batch_runner, error_in};
use scn_diagnostic::Diagnostic;
use scn_engine::{Fault, Rules, Seed};
use scn_playtest::Lineup;
use scn_playtest::sim::{BatchRunner, Tally};
use scn_playtest::sweep::OptionSpace;
use scn_report::words::shell_word;

use crate::args::Headless;
use crate::output::{Failure, plain};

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

/// Games being played under a progress bar, which Ctrl-C stops.
struct Progress {
    runner: BatchRunner,
    bar: ProgressBar,
}

impl BatchArgs {
    fn progress(&self, games: u64) -> Result<Progress, Error> {
        let mut runner = batch_runner(self.threads.map_or(0, usize::from))?;
        let stop = runner.stop.clone();
        // Where no handler can be set, Ctrl-C simply ends the program, as a second one always does.
        ctrlc::set_handler(move || {
            if stop.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })
        .ok();
        // indicatif draws nothing where standard error is not a terminal.
        let style =
            ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} games, {eta} left");
        let bar = ProgressBar::new(games)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let shared = bar.clone();
        runner.progress = Box::new(move |games| shared.inc(games));
        Ok(Progress { runner, bar })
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

impl Progress {
    /// Takes the bar off the screen, and gives whether the games were cut short.
    fn end(self) -> bool {
        self.bar.finish_and_clear();
        self.runner.is_stopped()
    }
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
