//! The list of commands, and the flags that several of them share.

use std::sync::Arc;

use crate::internal::{program_of, rules_with};
use crate::{Error, Scenario};
use clap::{Args, Parser, Subcommand};
use scn_engine::{Journal, Rules, Seed, parse_option};
use scn_ir::{OptionId, Program, SideId};
use scn_lab::Conditions;
use scn_learn::Budget;
use scn_playtest::{Lineup, Match};
use scn_report::Invocation;

use crate::cli::commands::*;
use crate::cli::output::plain;
use crate::cli::progress::attach_lesson;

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
    List(list::List),
    /// Start a scenario of your own
    New(new::New),
    /// Turn a Tiled or Universal VTT map into a part of a scenario
    Import(import::Import),
    /// Find the mistakes in files or folders
    Check(check::Check),
    /// Say what the code of an error or a warning means, with an example
    Explain(explain::Explain),
    /// Show a scenario's phases, events and triggers, and what sets off what
    Graph(graph::Graph),
    /// Tidy the spacing and indentation of files or folders
    Fmt(fmt::Fmt),
    /// Run the tests written in files or folders
    Test(test::Test),
    /// Compile a scenario and its packs into one file
    Build(build::Build),
    /// Work out the exact odds of some dice or a named roll
    Odds(odds::Question),
    /// Play in the terminal, against bots or with the keyboard passed round
    Play(play::Play),
    /// Let a program play, by JSON Lines on standard input and output
    Pipe(pipe::Pipe),
    /// Play one game between bots, and tell its story
    Run(run::Run),
    /// Play a saved game again, and check it against its record
    Replay(run::Replay),
    /// Draw the map and the units as an SVG picture
    Draw(draw::Draw),
    /// Show the rulebook that players read
    Rules(rules::Rules),
    /// Make rules, cards, maps and secret briefs to print for a real table
    Print(print::Print),
    /// Count the positions of a small game
    Tree(tree::Tree),
    /// Let bots teach themselves a scenario, and say what good play looks like
    Learn(lab::learn::Learn),
    /// Play many games, and say whether the scenario is fair
    Sim(lab::sim::Sim),
    /// Join the shards of a batch that was spread over machines
    Merge(lab::sim::Merge),
    /// Play each doctrine against each other, to find a dominant plan
    Matchups(lab::matchups::Matchups),
    /// Play many games for each setting of some options
    Sweep(lab::sweep::Sweep),
    /// Search options for a setting that gives a win rate or a measure
    Tune(lab::tune::Tune),
    /// Play in the browser, with a secret link for each seat
    Serve(serve::Serve),
    /// Print a script with which a shell completes commands and flags
    Completions(completions::Completions),
    /// Serve an editor, over the Language Server Protocol
    Lsp(lsp::Lsp),
}

/// What every command that starts games takes.
#[derive(Args)]
pub struct Start {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: String,
    /// The same seed gives the same dice and the same bots' choices [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<Seed>,
    #[command(flatten)]
    pub settings: Settings,
    /// Who plays: learned, random, doctrine, a doctrine's name or search[:PLAYOUTS]; for one seat or for all
    #[arg(long = "bot", value_name = "[SEAT=]KIND")]
    pub bots: Vec<String>,
    #[command(flatten)]
    pub learning: Learning,
}

#[derive(Args, Clone, Copy)]
pub struct Learning {
    /// How much bots may learn, where 1 is about a second of one core [default: a few for one game, about 70 for many]
    #[arg(long, value_name = "N", env = "SCN_BUDGET", value_parser = budget)]
    budget: Option<Budget>,
}

impl Learning {
    pub fn for_game(self) -> Budget {
        self.budget.unwrap_or(Budget::GAME)
    }

    pub fn for_verdict(self) -> Budget {
        self.budget.unwrap_or(Budget::VERDICT)
    }
}

fn budget(text: &str) -> Result<Budget, &'static str> {
    Budget::checked(text.trim().parse().unwrap_or(f64::NAN))
}

/// What the commands take in which only bots play.
#[derive(Args)]
pub struct Headless {
    #[command(flatten)]
    pub start: Start,
    /// Keep a seat's bot from an action
    #[arg(long, value_name = "SEAT=ACTION", value_parser = seat_and_action)]
    forbid: Vec<(String, String)>,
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

fn seat_and_action(text: &str) -> Result<(String, String), &'static str> {
    name_and_value(text).map_err(|_| "write the seat, `=` and the action, as in 'Red=Fall back'")
}

impl Settings {
    pub fn parse(&self, program: &Program) -> Result<Vec<(OptionId, i64)>, Error> {
        let parsed = self.values.iter().map(|(name, value)| parse_option(program, name, value));
        parsed.collect::<Result<_, _>>().map_err(plain)
    }

    pub fn apply(&self, program: Arc<Program>) -> Result<Arc<Rules>, Error> {
        rules_with(program, self.values.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    pub fn open(&self, scenario: &str) -> Result<Arc<Rules>, Error> {
        self.apply(program_of(Scenario::open(scenario)?))
    }
}

impl Start {
    /// Gives the bots a lesson, if one that needs it has a decision to make in the game with this
    /// seed, by the end of so many turns.
    pub fn teach(&self, lineup: Lineup, seed: Seed, turns: i64) -> Result<Lineup, Error> {
        let pupils: Vec<SideId> = lineup.untaught().collect();
        // A bot that searches imagines every side's play, whether or not it comes to that.
        let is_needed = || {
            lineup.has_search()
                || !Match::new(&lineup, Journal::off()).deciders(seed, turns, &pupils).is_empty()
        };
        if pupils.is_empty() || !is_needed() {
            return Ok(lineup);
        }
        Ok(lineup.after_lesson(attach_lesson(lineup.rules(), self.learning.for_game())?))
    }

    /// The bots, before any lesson, and the seed.
    pub fn prepare(&self) -> Result<(Lineup, Seed), Error> {
        let lineup = Lineup::new(self.settings.open(&self.scenario)?, &self.bots).map_err(plain)?;
        Ok((lineup, self.seed()))
    }

    /// One that is made up is short enough to type again, and so to guess. It is only for games
    /// between bots.
    fn seed(&self) -> Seed {
        self.seed.unwrap_or_else(|| Seed(rand::random_range(0..1_000_000)))
    }
}

impl Headless {
    pub fn conditions(&self) -> Result<Conditions, Error> {
        let Start { scenario, settings, bots, learning, .. } = &self.start;
        let joined = |(name, value): &(String, String)| format!("{name}={value}");
        let invocation = Invocation {
            scenario: scenario.clone(),
            settings: settings.values.iter().map(joined).collect(),
            bots: bots.clone(),
            forbidden: self.forbid.iter().map(joined).collect(),
            ..Invocation::default()
        };
        let (seed, budget) = (self.start.seed(), learning.for_verdict());
        Ok(Conditions { rules: settings.open(scenario)?, invocation, seed, budget })
    }
}
