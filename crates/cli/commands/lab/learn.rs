use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, value_parser};
use scn::Error;
use scn::internal::{Task, Taught, Teacher, error_in, played_by, summary_of};
use scn_diagnostic::{Code, Diagnostic, Source, join_or};
use scn_engine::{Fault, Rules, Seed, derive_seed};
use scn_ir::SideId;
use scn_learn::{Budget, Learned, playing_sides};
use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, Tally};
use scn_playtest::stats::Estimate;
use scn_report::{Lesson, words};
use serde_json::{Map, Value, json};

use super::{MAX_GAMES, conclude, plain, within};
use crate::args::{Learning, Settings};
use crate::output::{Failure, Output, Style};
use crate::progress::Progress;

/// The share of a lesson's budget that is spent again on measuring what it gave.
const MEASURING: f64 = 0.15;

/// How many games measure a plan against a bot that searches, unless `--games` says.
const GAMES_AGAINST_SEARCH: u64 = 20;

#[derive(Args)]
pub struct Learn {
    /// A .scn file, a compiled file or a bundled name
    scenario: String,
    /// Write what was learned as doctrines, for `use "PART.scn"`
    #[arg(short, long, value_name = "PART.scn")]
    output: Option<PathBuf>,
    /// Look only for this side's best answer to the others' bots [default: all learn together]
    #[arg(long = "for", value_name = "SIDE")]
    side: Option<String>,
    /// The bots to answer, as for --bot [default: their doctrines, or else learned]
    #[arg(long, value_name = "[SEAT=]KIND", requires = "side")]
    against: Vec<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    learning: Learning,
    /// Another seed gives another lesson [default: the one that all commands use]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// How many games measure each win rate [default: as many as a small part of the budget allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Each player, and its win rate.
type Rates = Vec<(SideId, Estimate)>;

/// A lesson, and how its bots do on seeds that it never used.
struct Outcome {
    learned: Learned,
    /// With the lesson attached.
    rules: Arc<Rules>,
    /// Whom the pupils played, in words.
    opponents: String,
    /// Each comparison's key in the JSON, its heading, and the players' win rates in it.
    columns: Vec<(&'static str, String, Rates)>,
    games: u64,
    /// Of the games of the first column.
    tally: Tally,
}

pub fn run(args: &Learn, out: &mut Output) -> Result<(), Failure> {
    let rules = args.settings.open(&args.scenario)?;
    let pupils = args.side.as_ref().map(|name| pupils(&rules, name)).transpose()?;
    let against = Lineup::new(rules.clone(), &args.against).map_err(plain)?;
    args.output.iter().try_for_each(|path| scn_files::check_part(path)).map_err(plain)?;
    if playing_sides(&rules).is_empty() {
        let message =
            format!("nobody plays {} to win, so there is nothing to learn", rules.program.title);
        return Err(error_in(&[], [Diagnostic::error(Code::NothingThere, message)]).into());
    }

    let mut progress = Progress::new(args.threads)?.catch_interrupt();
    progress.teacher.seed = args.seed.map_or(progress.teacher.seed, |seed| seed.0);
    let budget = args.learning.for_verdict();
    let course = Course { teacher: &progress.teacher, budget, games: args.games };
    let outcome = match pupils {
        Some(pupils) => course.answer(against, &pupils),
        None => course.self_play(&rules),
    };
    let was_stopped = progress.end();
    let outcome = outcome.map_err(within(&rules))?;

    let lesson = summary_of(&outcome.learned, budget);
    match args.json {
        true => out.json(&outcome.to_json(&lesson)),
        false => outcome.print(&lesson, out),
    }
    if let Some(path) = &args.output {
        let source = &outcome.learned.source;
        let text = scn_format::format(source).map_err(|errors| {
            error_in(&[Source::new(path.display().to_string(), source)], errors)
        })?;
        scn_files::write_part(path, &text).map_err(plain)?;
        if !args.json {
            let name = path.file_name().unwrap_or_default().display();
            out.line(format!(
                "\nWrote {}. With `use \"{name}\"` in a scenario beside it, these are its own doctrines.",
                path.display()
            ));
        }
    }
    let faults = outcome.tally.faults.iter().filter_map(|fault| fault.diagnostic.clone());
    let faults = faults.map(|fault| fault.hint("and the learned plans, which `-o` writes"));
    conclude(&outcome.rules, faults.collect(), was_stopped)
}

/// All that the player of this side decides for.
fn pupils(rules: &Arc<Rules>, name: &str) -> Result<Vec<SideId>, Error> {
    let (side, playing) = (rules.party_named(name).map_err(plain)?, playing_sides(rules));
    if playing.contains(&side) {
        return Ok(played_by(rules, side));
    }
    let names = join_or(playing.iter().map(|&side| rules.program.side_name(side)));
    let message = format!("{name} does not play to win, so it cannot learn");
    let error = Diagnostic::error(Code::UnknownName, message).hint(format!("it could be {names}"));
    Err(error_in(&[], [error]))
}

struct Course<'a> {
    teacher: &'a Teacher,
    budget: Budget,
    games: Option<u64>,
}

impl Course<'_> {
    fn self_play(&self, rules: &Arc<Rules>) -> Result<Outcome, Fault> {
        let learned = self.teacher.self_play(rules, self.budget, None)?;
        let lineup = Lineup::new(learned.attach(rules)?, &["learned"])?;
        let games = self.games(&learned, 2 + rules.players().count());
        let (playing, tally) = (playing_sides(rules), self.play(&lineup, games));
        let against_random = |(player, _)| {
            let own = played_by(rules, player);
            let others = playing.iter().copied().filter(|side| !own.contains(side));
            (player, self.play(&lineup.with_random(others), games).seats[player.index()].win_rate())
        };
        let mut columns = vec![("self_play", "all learned".to_owned(), rates(&tally))];
        if tally.players().count() > 1 {
            columns.push((
                "against_random",
                "against random".to_owned(),
                tally.players().map(against_random).collect(),
            ));
        }
        let random = self.play(&lineup.with_random(playing.iter().copied()), games);
        columns.push(("random", "all at random".to_owned(), rates(&random)));
        let (rules, opponents) = (lineup.rules().clone(), "self-play".to_owned());
        Ok(Outcome { learned, rules, opponents, columns, games, tally })
    }

    fn answer(&self, lineup: Lineup, pupils: &[SideId]) -> Result<Outcome, Fault> {
        // Self-play only for the pupils' own sake would double the wait.
        let untaught: Vec<SideId> = lineup.untaught().collect();
        let against = match untaught.iter().all(|side| pupils.contains(side)) {
            true => Taught::new(lineup.with_random(untaught), None, self.budget)?,
            false => self.teacher.teach(lineup, self.budget, None)?,
        };
        let (learned, answering) = self.teacher.answer(&against, pupils, self.budget)?;
        let games = match answering.has_search() || against.lineup.has_search() {
            true => self.games.unwrap_or(GAMES_AGAINST_SEARCH),
            false => self.games(&learned, 2),
        };
        let (before, tally) = (self.play(&against.lineup, games), self.play(&answering, games));

        let rules = answering.rules().clone();
        let is_pupil = |name| rules.party_named(name).is_ok_and(|side| pupils.contains(&side));
        let (own, others): (Vec<_>, Vec<_>) =
            against.lineup.describe().partition(|it| is_pupil(it.0));
        let others = others.into_iter().map(|(side, bots)| format!("{side} ({})", join_or(bots)));
        let opponents = format!("play against {}", scn_diagnostic::join_and(others));
        let old = own.first().map_or(String::new(), |(_, bots)| format!(", as {}", join_or(bots)));
        let foes = if answering.has_search() { ", against search" } else { "" };
        let columns = vec![
            ("after", format!("with the new plan{foes}"), rates(&tally)),
            ("before", format!("before{old}"), rates(&before)),
        ];
        Ok(Outcome { learned, rules: rules.clone(), opponents, columns, games, tally })
    }

    /// For each of so many comparisons.
    fn games(&self, learned: &Learned, comparisons: usize) -> u64 {
        let work = MEASURING * self.budget.units() / comparisons as f64;
        self.games.unwrap_or(((work * learned.games_per_unit) as u64).clamp(20, 2000))
    }

    fn play(&self, lineup: &Lineup, games: u64) -> Tally {
        let seed = Seed(derive_seed(self.teacher.seed, u64::MAX) % 1_000_000_000);
        let task = Task { label: "Measuring on fresh seeds".to_owned(), steps: games };
        self.teacher.during(task, || self.teacher.runner.play(Batch::new(lineup, seed, games)))
    }
}

fn rates(tally: &Tally) -> Rates {
    tally.players().map(|(side, seat)| (side, seat.win_rate())).collect()
}

impl Outcome {
    /// Each comparison's key, and a player's win rate in it.
    fn rates_of(&self, player: SideId) -> impl Iterator<Item = (&str, Option<Estimate>)> {
        self.columns.iter().map(move |(key, _, rates)| {
            (*key, rates.iter().find(|(side, _)| *side == player).map(|&(_, rate)| rate))
        })
    }

    fn print(&self, lesson: &Lesson, out: &mut Output) {
        let (program, games) = (&self.rules.program, words::games(lesson.games));
        out.styled(Style::Bold, format!("{}: {games} of {}", program.title, self.opponents));
        out.line(match lesson.levelled_off {
            true => "Learning had levelled off.".to_owned(),
            false => format!("It was still improving: try `--budget {}`.", lesson.longer_budget()),
        });
        for (sides, plan) in lesson.distinct_plans() {
            out.styled(Style::Bold, format!("\n{sides} ({})", plan.doctrine));
            plan.sentences.iter().for_each(|sentence| out.item('-', sentence));
        }
        out.line(format!("\nWins in {} each, on fresh seeds:", words::games(self.games)));
        let headings = self.columns.iter().map(|(_, heading, _)| heading.clone());
        let mut rows = vec![[String::new()].into_iter().chain(headings).collect::<Vec<_>>()];
        for (player, _) in self.tally.players() {
            let rates =
                self.rates_of(player).map(|(_, rate)| rate.map(words::rate).unwrap_or_default());
            rows.push([program.side_name(player).to_owned()].into_iter().chain(rates).collect());
        }
        out.table(&rows, &[]);
    }

    fn to_json(&self, lesson: &Lesson) -> Value {
        let mut doctrines = Map::new();
        for plan in &lesson.plans {
            let own = lesson.plans.iter().filter(|other| other.side == plan.side);
            doctrines.insert(plan.side.clone(), own.map(|plan| plan.doctrine.clone()).collect());
        }
        let seats = self.tally.players().map(|(player, _)| {
            let rates = self.rates_of(player).filter_map(|(key, rate)| {
                let Estimate { value, low, high } = rate?;
                Some((key.to_owned(), json!({ "win_rate": value, "win_interval": [low, high] })))
            });
            (self.rules.program.side_name(player).to_owned(), Map::from_iter(rates).into())
        });
        let mut value = lesson.to_json();
        value["doctrines"] = doctrines.into();
        value["measured_games"] = self.games.into();
        value["seats"] = Map::from_iter(seats).into();
        value
    }
}
