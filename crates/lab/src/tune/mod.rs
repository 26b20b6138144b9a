//! A search of some options for a setting that meets some targets.

mod holes;
mod search;
mod target;

pub use search::{Trial, Tuning};
pub use target::Target;

use scn_compile::Compilation;
use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Seed};
use scn_playtest::sim::{Batch, Tally};
use scn_playtest::sweep::OptionSpace;
use scn_report::{Invocation, Results, Study, words};
use serde_json::{Map, Value, json};

use self::holes::Holes;
use self::search::Tuner;
use crate::adapter::{Adapter, faults_at};
use crate::conditions::check_games;
use crate::{Conditions, Finished, Stage, Teacher, set_flags};

pub const FEWEST_GAMES: u64 = 200;

/// About how many settings a search of a large space tries.
const USUAL_TRIALS: u64 = 50;

#[derive(Clone, Debug)]
pub struct Tune {
    /// As `--vary` and `--target` take them.
    pub vary: Vec<String>,
    pub targets: Vec<String>,
    /// At most, in all.
    pub games: u64,
}

pub struct Tuned {
    pub space: OptionSpace,
    pub targets: Vec<Target>,
    pub tuning: Tuning,
    pub seed: Seed,
    invocation: Invocation,
}

impl Tune {
    /// `compilation` is the scenario's, for the design checks.
    pub async fn run(
        &self,
        conditions: &Conditions,
        compilation: &Compilation,
        teacher: &Teacher,
    ) -> Result<Finished<Tuned>, Fault> {
        check_games(self.games, FEWEST_GAMES)?;
        let (space, seed) = (conditions.space(&self.vary)?, conditions.seed);
        let targets = self.targets.iter().map(|request| Target::parse(&space.base, request));
        let targets = targets.collect::<Result<Vec<_>, _>>()?;
        if targets.is_empty() {
            return Err(Diagnostic::error(Code::BadOption, "name a target to aim at").into());
        }
        (teacher.on_stage)(Stage::Games(self.games));
        let holes = Holes::new(compilation, &space.base);
        let novices = &|setting: &[usize]| {
            let lineup = conditions.lineup_at(&space, setting)?;
            let flags = || format!("with `{}`", set_flags(&space.words(setting)));
            holes.new_hole(lineup.rules()).map_or(Ok(lineup), |hole| Err(hole.hint(flags()).into()))
        };
        let settings = space.size().min(USUAL_TRIALS);
        let mut adapter = Adapter::new(teacher, &space, conditions.budget, settings);
        let (crew, games) = (&teacher.crew, self.games);
        let tuner = Tuner { crew, space: &space, targets: &targets, novices, seed, games };
        let tuning = tuner.run(&mut adapter).await?;

        let at = |trial: &Trial, tally| faults_at(&space, &trial.setting, &trial.lineup, tally);
        let mut faults = at(&tuning.trials[0], &tuning.confirmation);
        faults.extend(tuning.trials.iter().flat_map(|trial| at(trial, &trial.tally)));
        let invocation = conditions.invocation.clone();
        Ok(Finished::new(
            Tuned { space, targets, tuning, seed, invocation },
            &conditions.rules,
            faults,
        ))
    }
}

impl Tuned {
    /// The nearest to the targets first.
    pub fn tried(&self) -> impl Iterator<Item = &Trial> {
        self.tuning.trials.iter().filter(|trial| trial.tally.games > 0)
    }

    /// Each varied option, and its value in the best setting.
    pub fn best(&self) -> Vec<(String, String)> {
        self.space.words(&self.tuning.trials[0].setting)
    }

    pub fn is_reached(&self) -> bool {
        self.targets.iter().all(|target| target.is_met(&self.tuning.confirmation))
    }

    /// The best setting's games on fresh seeds.
    pub fn confirmation(&self) -> Results {
        let Tuning { trials, confirmation, confirming_seed, .. } = &self.tuning;
        let batch = Batch::new(&trials[0].lineup, *confirming_seed, confirmation.games);
        let study = Study::new(&batch, &Tally::default(), self.invocation.clone(), None);
        Results { study, tally: confirmation.clone(), checks: None }
    }

    /// The headings, and a row for each of the best few settings.
    pub fn table(&self, most: usize) -> Vec<Vec<String>> {
        let names = self.best().into_iter().map(|(name, _)| name);
        let names = names.chain(self.targets.iter().map(|target| target.name.clone()));
        let mut rows = vec![names.chain(["games".to_owned()]).collect()];
        for trial in self.tried().take(most) {
            let values = self.space.words(&trial.setting).into_iter().map(|(_, value)| value);
            let figures = self.targets.iter().map(|target| target.figure_in(&trial.tally));
            rows.push(values.chain(figures).chain([words::count(trial.tally.games)]).collect());
        }
        rows
    }

    pub fn to_json(&self) -> Value {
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
