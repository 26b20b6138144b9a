use std::path::PathBuf;

use crate::Scenario;
use crate::internal::{compiled_file, program_of};
use clap::Args;

use crate::cli::output::{Failure, save};

#[derive(Args)]
pub struct Build {
    /// A .scn file or a bundled name
    pub scenario: String,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

pub fn run(args: &Build) -> Result<(), Failure> {
    Ok(save(&args.output, &compiled_file(&program_of(Scenario::open(&args.scenario)?)))?)
}
