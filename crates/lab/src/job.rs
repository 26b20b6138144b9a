//! A lesson or some games as text, with the whole scenario in it, for another machine to do.

use std::sync::Arc;

use scn_compile::Request;
use scn_diagnostic::{Code, Diagnostic, Source};
use scn_engine::{Fault, Rules, Seed};
use scn_ir::{Edition, SideId};
use scn_learn::{Budget, Learned, Lesson};
use scn_playtest::sim::{Batch, BatchRunner};
use scn_playtest::{Lineup, Roles};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// A lineup with all that its rules are made from.
#[derive(Serialize, Deserialize)]
pub struct PackedLineup {
    sources: Vec<Source>,
    edition: Edition,
    options: Vec<i64>,
    roles: Roles,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    lineup: PackedLineup,
    work: Work,
}

#[derive(Serialize, Deserialize)]
enum Work {
    Learn { pupils: Vec<SideId>, budget: Budget, seed: u64, start: Option<Learned> },
    Play { baseline: Option<Roles>, seed: Seed, first: u64, step: u64, end: u64 },
}

impl PackedLineup {
    pub fn new(lineup: &Lineup) -> Self {
        let Rules { program, options, .. } = &**lineup.rules();
        let (sources, edition) = (program.sources.clone(), program.edition);
        Self { sources, edition, options: options.clone(), roles: lineup.roles() }
    }

    /// Only the build of `scn` that packed it can do this.
    pub fn unpack(self) -> Result<Lineup, Fault> {
        let Self { sources, edition, options, roles } = self;
        let entry = sources.first().map(|source| source.name.as_str());
        let request = Request { entry, edition, must_be_scenario: true, ..Request::default() };
        let program = scn_compile::compile(request, &sources).program.ok_or_else(foreign)?;
        Ok(Lineup::with_roles(Rules::new(Arc::new(program), options)?, roles))
    }
}

fn foreign() -> Diagnostic {
    Diagnostic::error(Code::DamagedFile, "this is not from the same build of scn")
}

impl Job {
    pub fn learn(lesson: &Lesson<'_>) -> Self {
        let Lesson { lineup, pupils, budget, seed, start } = lesson.clone();
        Self::new(lineup, Work::Learn { pupils, budget, seed, start: start.cloned() })
    }

    pub fn play(Batch { lineup, baseline, seed, first, step, end }: Batch<'_>) -> Self {
        Self::new(
            lineup,
            Work::Play { baseline: baseline.map(Lineup::roles), seed, first, step, end },
        )
    }

    fn new(lineup: &Lineup, work: Work) -> Self {
        Self { lineup: PackedLineup::new(lineup), work }
    }

    pub fn to_text(&self) -> String {
        json!(self).to_string()
    }
}

/// Does a job that the same build of `scn` has made, and gives the answer to send back.
pub fn perform(job: &str, runner: &BatchRunner) -> Result<String, Fault> {
    let Job { lineup, work } = serde_json::from_str(job).map_err(|_| foreign())?;
    let lineup = &lineup.unpack()?;
    let answer = match work {
        Work::Learn { pupils, budget, seed, start } => {
            let lesson = Lesson { lineup, pupils, budget, seed, start: start.as_ref() };
            scn_learn::learn(lesson, runner).map_or(json!(false), |learned| json!(learned))
        }
        Work::Play { baseline, seed, first, step, end } => {
            let baseline = baseline.map(|roles| Lineup::with_roles(lineup.rules().clone(), roles));
            json!(runner.play(Batch {
                lineup,
                baseline: baseline.as_ref(),
                seed,
                first,
                step,
                end
            }))
        }
    };
    Ok(answer.to_string())
}
