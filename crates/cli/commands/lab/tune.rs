use clap::{Args, value_parser};
use scn::Error;
use scn::internal::{error_in, locate};
use scn_check::Request;
use scn_compile::Compilation;
use scn_diagnostic::{Code, Diagnostic, plural};
use scn_engine::{Rules, Seed};
use scn_ir::OptionId;
use scn_playtest::sim::{Batch, Tally};
use scn_playtest::sweep::OptionSpace;
use scn_playtest::tune::{Target, Trial, Tuner, Tuning};
use scn_report::{Invocation, Results, Study, words};
use serde_json::{Map, Value, json};

use super::adapting::Adapter;
use super::{BatchArgs, MAX_GAMES, conclude, plain, set_flags, summary};
use crate::output::{Failure, Output, Style};

const TRIALS_SHOWN: usize = 8;

/// About how many settings a search of a large space tries.
const USUAL_TRIALS: u64 = 50;

#[derive(Args)]
pub struct Tune {
    #[command(flatten)]
    batch_args: BatchArgs,
    /// An option to search: OPTION=A..B, OPTION=A..B:STEP, OPTION=X,Y, or OPTION for all its values
    #[arg(long, required = true, value_name = "OPTION=VALUES")]
    vary: Vec<String>,
    /// What to aim for: SEAT=50%, MEASURE=3 or turns=12; add ~2 to say how far off is near enough
    #[arg(long, required = true, value_name = "NAME=VALUE")]
    target: Vec<String>,
    /// The most games to play in all
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u64).range(200..=MAX_GAMES))]
    games: u64,
}

pub fn run(args: &Tune, out: &mut Output) -> Result<(), Failure> {
    let (space, seed) = args.batch_args.space(&args.vary)?;
    let targets = args.target.iter().map(|request| Target::parse(&space.base, request));
    let targets = &targets.collect::<Result<Vec<_>, _>>().map_err(plain)?;
    let progress = args.batch_args.progress()?;
    progress.expect_games(args.games);
    let (teacher, budget) = (&progress.teacher, args.batch_args.budget());
    let adapter = Adapter::new(teacher, &space, budget, space.size().min(USUAL_TRIALS));
    let checks = Checks::new(args.batch_args.start.scenario(), &space.base)?;
    let lineup = &|setting: &[usize]| {
        let lineup = args.batch_args.lineup(&space, setting)?;
        if let Some(hole) = checks.new_hole(lineup.rules()) {
            return Err(hole.hint(format!("with `{}`", set_flags(&space.words(setting)))).into());
        }
        Ok(adapter.teach(lineup)?.lineup)
    };
    let tuning =
        Tuner { runner: &teacher.runner, space: &space, targets, lineup, seed, games: args.games }
            .run();
    let was_stopped = progress.end();
    let tuning = tuning.map_err(|fault| error_in(&space.base.program.sources, [*fault]))?;

    let outcome = Outcome { space: &space, targets, tuning: &tuning, seed };
    if args.batch_args.json {
        out.json(&outcome.to_json())
    } else {
        outcome.print(out)
    }
    let faults = |trial: &Trial, tally| adapter.faults(&trial.setting, &trial.lineup, tally);
    let mut found = faults(&tuning.trials[0], &tuning.confirmation);
    found.extend(tuning.trials.iter().flat_map(|trial| faults(trial, &trial.tally)));
    conclude(&space.base, found, was_stopped)
}

/// Keeps the search from settings under which `scn check` finds that the game breaks its own rules.
struct Checks {
    compilation: Compilation,
    /// Those that the scenario has before anything is varied.
    known: Vec<Diagnostic>,
}

impl Checks {
    const HOLES: [Code; 5] =
        [Code::OverBudget, Code::Gap, Code::OffMap, Code::Impassable, Code::NoPath];

    fn new(scenario: &str, base: &Rules) -> Result<Self, Error> {
        let compilation = crate::roots::compile(&locate(scenario)?);
        let checks = Self { compilation, known: Vec::new() };
        Ok(Self { known: checks.holes(base), ..checks })
    }

    fn holes(&self, rules: &Rules) -> Vec<Diagnostic> {
        let fixed: Vec<_> = (0..).map(OptionId::new).zip(rules.options.iter().copied()).collect();
        let mut found = scn_check::check_with(
            &self.compilation,
            Request { fixed: &fixed, ..Request::default() },
        );
        found.retain(|it| it.is_error() || Self::HOLES.contains(&it.code));
        found
    }

    fn new_hole(&self, rules: &Rules) -> Option<Diagnostic> {
        let is_known = |hole: &Diagnostic| {
            self.known.iter().any(|known| (known.code, known.span()) == (hole.code, hole.span()))
        };
        self.holes(rules).into_iter().find(|hole| !is_known(hole))
    }
}

struct Outcome<'a> {
    space: &'a OptionSpace,
    targets: &'a [Target],
    tuning: &'a Tuning,
    seed: Seed,
}

impl Outcome<'_> {
    fn tried(&self) -> impl Iterator<Item = &Trial> {
        self.tuning.trials.iter().filter(|trial| trial.tally.games > 0)
    }

    fn is_reached(&self) -> bool {
        self.targets.iter().all(|target| target.is_met(&self.tuning.confirmation))
    }

    fn print(&self, out: &mut Output) {
        let Tuning { trials, confirmation, confirming_seed, unsound } = self.tuning;
        let (games, title) =
            (self.tried().map(|trial| trial.tally.games).sum(), &self.space.base.program.title);
        let (tried, all) = (self.tried().count(), words::count(self.space.size()));
        let heading = format!(
            "{title}: {} on {tried} of {all} settings, seed {}",
            words::games(games),
            self.seed
        );
        out.styled(Style::Bold, heading);
        let batch = Batch::new(&trials[0].lineup, *confirming_seed, confirmation.games);
        let results = Results {
            study: Study::new(&batch, &Tally::default(), Invocation::default(), None),
            tally: confirmation.clone(),
            checks: None,
        };
        out.line(results.study.bots());

        let best = self.space.words(&trials[0].setting);
        let names = best.iter().map(|(name, _)| name).chain(self.targets.iter().map(|it| &it.name));
        let mut rows = vec![names.cloned().chain(["games".to_owned()]).collect::<Vec<_>>()];
        for trial in self.tried().take(TRIALS_SHOWN) {
            let values = self.space.words(&trial.setting).into_iter().map(|(_, value)| value);
            let figures = self.targets.iter().map(|target| figure(target, &trial.tally));
            rows.push(values.chain(figures).chain([words::count(trial.tally.games)]).collect());
        }
        out.line("");
        out.table(&rows, &[rows[0].len() - 1]);
        if let Some((setting, fault)) = unsound.first() {
            let (count, flags) =
                (plural(unsound.len(), "setting"), set_flags(&self.space.words(setting)));
            out.line(format!(
                "\nPassed over {count} that `scn check` finds fault with. With {flags}: {}.",
                fault.message
            ));
        }
        if confirmation.games == 0 {
            return;
        }

        out.line("");
        let is_about_balance = self.targets.iter().any(Target::is_win_rate);
        let is_random = results.study.random_play().is_some();
        match self.is_reached() {
            true if is_about_balance && is_random => {
                out.line(format!("Random play meets the target with {}", set_flags(&best)))
            }
            true => out.styled(Style::Good, format!("Use {}", set_flags(&best))),
            false => out.styled(
                Style::Bad,
                format!("No setting tried reaches the target. The nearest is {}", set_flags(&best)),
            ),
        }
        out.line(format!(
            "In {} on fresh seeds (--seed {confirming_seed}):",
            words::games(confirmation.games)
        ));
        for target in self.targets {
            let (scale, unit) = if target.is_win_rate() { (100.0, "%") } else { (1.0, "") };
            let [low, high] = [-1.0, 1.0]
                .map(|sign| words::number(scale * (target.value + sign * target.tolerance)));
            out.line(format!(
                "  {}: {}, for a target of {low} to {high}{unit}",
                target.name,
                figure(target, confirmation)
            ));
        }
        if !self.is_reached() {
            out.line("Widen the ranges, vary another option, or allow more games.");
        }
        if is_about_balance {
            out.line(results.study.caveat());
        }
        summary::thresholds(&results, out);
    }

    fn to_json(&self) -> Value {
        let entry = |trial: &Trial, tally: &Tally| {
            let options =
                self.space.words(&trial.setting).into_iter().map(|(name, it)| (name, json!(it)));
            let figures = self.targets.iter().map(|target| {
                let seen = target.estimate(tally);
                (
                    target.name.clone(),
                    json!({ "value": seen.value, "interval": [seen.low, seen.high] }),
                )
            });
            json!({ "options": Map::from_iter(options), "games": tally.games, "figures": Map::from_iter(figures) })
        };
        let mut best = entry(&self.tuning.trials[0], &self.tuning.confirmation);
        best["seed"] = json!(self.tuning.confirming_seed);
        let tried = Value::from_iter(self.tried().map(|trial| entry(trial, &trial.tally)));
        json!({ "seed": self.seed, "reached": self.is_reached(), "best": best, "tried": tried })
    }
}

fn figure(target: &Target, tally: &Tally) -> String {
    let seen = target.estimate(tally);
    let [value, low, high] = [seen.value, seen.low, seen.high].map(words::number);
    if target.is_win_rate() { words::rate(seen) } else { format!("{value} ({low} to {high})") }
}
