//! The commands and their flags.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Parser, Subcommand, value_parser};
use scn::internal::{error_in, program_of, rules_with};
use scn::{Error, Scenario};
use scn_engine::Rules;
use scn_ir::Program;
use scn_playtest::Lineup;

/// Write a tabletop wargame scenario as text; check it, get exact odds, and playtest it.
#[derive(Parser)]
#[command(
    name = "scn",
    version,
    after_help = "Try:\n  scn run thief\n  scn odds 4d6kh3\n  scn sim thief --games 1000"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the bundled scenarios and rule packs, or one scenario's options and bots
    List(List),
    /// Find the mistakes in files or folders
    Check(Check),
    /// Run the tests written in files or folders
    Test(Test),
    /// Compile a scenario and its packs into one file
    Build(Build),
    /// Work out the exact odds of some dice or a named roll
    Odds(Odds),
    /// Play one game between bots, and tell its story
    Run(Run),
    /// Play a saved game again, and check it against its record
    Replay(Replay),
    /// Draw the map and the units as an SVG picture
    Draw(Draw),
    /// Count the positions of a small game
    Tree(Tree),
    /// Play many games, and report who wins
    Sim(Sim),
}

#[derive(Args)]
pub struct List {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: Option<String>,
}

#[derive(Args)]
pub struct Check {
    /// Files, folders or bundled names
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<String>,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Also play this many games, and look for faults and for secrets that leak
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub play: u64,
    #[command(flatten)]
    pub settings: Settings,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Test {
    /// Files, folders or bundled names
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<String>,
    /// Run only the tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Build {
    /// A .scn file or a bundled name
    pub scenario: String,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
#[command(override_usage = "scn odds [OPTIONS] [SCENARIO] <EXPR>")]
pub struct Odds {
    /// An expression such as '2d6 >= 8'; or a scenario, then an expression that uses its rolls
    #[arg(required = true, num_args = 1..=2, value_name = "EXPR")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub settings: Settings,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub start: Start,
    #[command(flatten)]
    pub telling: Telling,
    /// Write the game's record to this file
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

#[derive(Args)]
pub struct Replay {
    /// A record written by `scn run --save`
    pub file: PathBuf,
    #[command(flatten)]
    pub telling: Telling,
}

#[derive(Args)]
pub struct Telling {
    /// Tell only what this seat saw
    #[arg(long = "as", value_name = "SEAT")]
    pub seat: Option<String>,
    /// Draw the map before every turn, not only the first
    #[arg(long)]
    pub maps: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Draw {
    #[command(flatten)]
    pub start: Start,
    /// Draw only what this seat sees
    #[arg(long = "as", value_name = "SEAT")]
    pub seat: Option<String>,
    /// Let the bots play this many turns after the set-up
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(0..=500))]
    pub turn: u32,
    /// The SVG file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Tree {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: String,
    /// Count only this many levels
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=200))]
    pub depth: Option<u16>,
    #[command(flatten)]
    pub settings: Settings,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Sim {
    #[command(flatten)]
    pub start: Start,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    pub games: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

/// What every command that starts games takes.
#[derive(Args)]
pub struct Start {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: String,
    /// The same seed gives the same dice and the same bots' choices [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub settings: Settings,
    /// Who plays: random, doctrine, or a doctrine's name; for one seat or for all
    #[arg(long = "bot", value_name = "[SEAT=]KIND")]
    pub bots: Vec<String>,
}

#[derive(Args)]
pub struct Settings {
    /// Set one of the scenario's options
    #[arg(long = "set", value_name = "OPTION=VALUE", value_parser = name_and_value)]
    pub values: Vec<(String, String)>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("write the option, `=` and its value, as in turn_limit=10")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Settings {
    pub fn apply(&self, program: Arc<Program>) -> Result<Arc<Rules>, Error> {
        rules_with(program, self.values.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    pub fn open(&self, scenario: &str) -> Result<Arc<Rules>, Error> {
        self.apply(program_of(Scenario::open(scenario)?))
    }
}

impl Start {
    /// The bots and the seed.
    pub fn prepare(&self) -> Result<(Lineup, u64), Error> {
        let lineup = Lineup::new(self.settings.open(&self.scenario)?, &self.bots)
            .map_err(|fault| error_in(&[], [*fault]))?;
        // A seed that is made up here is short enough to type again.
        Ok((lineup, self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000))))
    }
}
