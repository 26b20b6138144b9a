//! The commands that play many games.

pub mod learn;
pub mod matchups;
pub mod sim;
mod summary;
pub mod sweep;
pub mod tune;

use std::path::Path;

use crate::Error;
use crate::internal::error_in;
use clap::{Args, value_parser};
use scn_lab::Finished;

use crate::cli::args::Headless;
use crate::cli::output::{Failure, plain};
use crate::cli::progress::Progress;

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
}

/// Fails, after the results have been shown, if they are not whole.
fn conclude<T>(finished: Finished<T>, progress: &Progress) -> Result<(), Failure> {
    let was_stopped = progress.teacher.crew.is_stopped();
    if was_stopped {
        eprintln!("Stopped early: these are the results so far.");
    }
    match finished.faults.is_empty() {
        false => Err(error_in(&finished.rules.program.sources, finished.faults).into()),
        true if was_stopped => Err(Failure::Reported),
        true => Ok(()),
    }
}

/// Finds out before the games, not after them, that a file has nowhere to go.
fn check_output(file: Option<&Path>) -> Result<(), Error> {
    file.map_or(Ok(()), |file| scn_files::check_output(file).map_err(plain))
}
