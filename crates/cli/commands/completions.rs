use clap::{Args, CommandFactory as _};
use clap_complete::Shell;

use crate::cli::args::Cli;
use crate::cli::output::{Failure, Output};

#[derive(Args)]
pub struct Completions {
    /// The shell that will read the script
    pub shell: Shell,
}

pub fn run(args: &Completions, out: &mut Output) -> Result<(), Failure> {
    // The generator panics if it cannot write, so it is not given standard output.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "scn", &mut script);
    out.verbatim(&script);
    Ok(())
}
