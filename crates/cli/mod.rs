//! The `scn` command.

mod args;
mod commands;
mod narration;
mod output;
mod progress;
mod roots;
mod rulebook;
mod standing;

use std::ffi::OsString;

use clap::Parser as _;

use crate::cli::args::{Cli, Command};
use crate::cli::output::{Failure, Output};

/// Room for the deepest nesting that the compiler allows, whatever the platform gives `main`.
const STACK_SIZE: usize = 64 << 20;

/// Runs a command line, whose first word is the program's name, and gives its exit status. A mistake
/// in the flags ends the process.
pub fn run_command(words: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(words);
    let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| {
        let mut out = Output::new();
        let result = run(cli.command, &mut out);
        out.finish(result)
    });
    worker.ok().and_then(|worker| worker.join().ok()).unwrap_or(1)
}

fn run(command: Command, out: &mut Output) -> Result<(), Failure> {
    match command {
        Command::List(args) => commands::list::run(&args, out),
        Command::New(args) => commands::new::run(&args, out),
        Command::Import(args) => commands::import::run(&args, out),
        Command::Check(args) => commands::check::run(&args, out),
        Command::Fmt(args) => commands::fmt::run(&args, out),
        Command::Explain(args) => commands::explain::run(&args, out),
        Command::Graph(args) => commands::graph::run(&args, out),
        Command::Test(args) => commands::test::run(&args, out),
        Command::Build(args) => commands::build::run(&args),
        Command::Odds(args) => commands::odds::run(&args, out),
        Command::Play(args) => commands::play::run(&args, out),
        Command::Pipe(args) => commands::pipe::run(&args, out),
        Command::Run(args) => commands::run::run(&args, out),
        Command::Replay(args) => commands::run::replay(&args, out),
        Command::Draw(args) => commands::draw::run(&args, out),
        Command::Print(args) => commands::print::run(&args, out),
        Command::Rules(args) => commands::rules::run(&args, out),
        Command::Tree(args) => commands::tree::run(&args, out),
        Command::Learn(args) => commands::lab::learn::run(&args, out),
        Command::Sim(args) => commands::lab::sim::run(&args, out),
        Command::Merge(args) => commands::lab::sim::merge(&args, out),
        Command::Matchups(args) => commands::lab::matchups::run(&args, out),
        Command::Sweep(args) => commands::lab::sweep::run(&args, out),
        Command::Tune(args) => commands::lab::tune::run(&args, out),
        Command::Serve(args) => commands::serve::run(&args, out),
        Command::Completions(args) => commands::completions::run(&args, out),
        Command::Lsp(_) => commands::lsp::run(),
    }
}
