//! The lab's studies, here or on a cluster.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use scn::Error;
use scn::internal::{batch_runner, error_in, teacher};
use scn_engine::Seed;
use scn_ir::Program;
use scn_lab::plans::Learn;
use scn_lab::sim::Sim;
use scn_lab::sweep::Sweep;
use scn_lab::tune::Tune;
use scn_lab::{Cluster, Conditions, Finished, Partners, Teacher};
use scn_learn::Budget;
use scn_report::{Invocation, page};
use serde::Deserialize;
use serde_json::Value;

use crate::errors::{raised, with_result, within};
use crate::scenario::{Options, Scenario, compiled_again, rules};
use crate::waiting::{Caller, patiently};

#[derive(Deserialize)]
struct Request {
    /// What the commands in a verdict call the scenario.
    name: String,
    options: Options,
    bots: Vec<String>,
    forbid: Vec<String>,
    seed: u64,
    budget: Option<f64>,
    /// 0 for one to each core.
    threads: usize,
    task: Task,
}

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
enum Task {
    Sim { games: u64, challenge: bool, with_page: bool },
    Sweep { games: u64, vary: Vec<String>, with_page: bool },
    Tune { games: u64, vary: Vec<String>, targets: Vec<String> },
    Learn { games: Option<u64>, side: Option<String> },
}

/// The JSON, and a report's page if one was asked for.
type Found = (Value, Option<String>);

/// A Python function that takes a list of jobs, and gives their answers.
struct Remote {
    caller: Caller,
    width: usize,
    run: Arc<Py<PyAny>>,
}

impl Cluster for Remote {
    fn width(&self) -> usize {
        self.width
    }

    fn run(&self, jobs: Vec<String>) -> Option<Vec<String>> {
        let run = self.run.clone();
        self.caller.run(move |py| run.call1(py, (jobs,))?.extract(py))
    }
}

/// Gives the JSON, and a report's page if one was asked for. `cluster` is a [`Remote`]'s width and function.
#[pyfunction]
pub fn study(
    py: Python<'_>,
    scenario: &Scenario,
    request: &str,
    cluster: Option<(usize, Py<PyAny>)>,
) -> PyResult<(String, Option<String>)> {
    let request: Request =
        serde_json::from_str(request).map_err(|error| PyValueError::new_err(error.to_string()))?;
    let budget = request.budget.map_or(Ok(Budget::VERDICT), Budget::checked);
    let (budget, program) = (budget.map_err(PyValueError::new_err)?, scenario.program.clone());
    let work = move |caller: Caller| {
        let mut teacher = teacher(request.threads)?;
        teacher.crew.runner.stop = caller.stop.clone();
        if let Some((width, run)) = cluster {
            teacher.crew.partners =
                Partners::Cluster(Box::new(Remote { caller, width, run: run.into() }));
        }
        pollster::block_on(request.run(&program, budget, teacher))
    };
    let Finished { found: (json, page), faults, rules } = patiently(py, work)?.map_err(raised)?;
    match faults.is_empty() {
        true => Ok((json.to_string(), page)),
        false => {
            Err(with_result(&error_in(&rules.program.sources, faults), Some(json.to_string())))
        }
    }
}

impl Request {
    async fn run(
        self,
        program: &Arc<Program>,
        budget: Budget,
        mut teacher: Teacher,
    ) -> Result<Finished<Found>, Error> {
        let conditions = &Conditions {
            rules: rules(program.clone(), &self.options)?,
            invocation: Invocation {
                scenario: self.name,
                settings: self
                    .options
                    .iter()
                    .map(|(name, value)| format!("{name}={value}"))
                    .collect(),
                bots: self.bots,
                forbidden: self.forbid,
                is_in_studio: false,
            },
            seed: Seed(self.seed),
            budget,
        };
        let finished = match self.task {
            Task::Sim { games, challenge, with_page } => {
                let sim = Sim { games, challenge, shard: None, with_maps: with_page };
                sim.run(conditions, &teacher).await.map(|finished| {
                    finished.map(|it| {
                        (it.results.to_json(), with_page.then(|| page::report(&it.results)))
                    })
                })
            }
            Task::Sweep { games, vary, with_page } => {
                let finished = Sweep { vary, games }.run(conditions, &teacher).await;
                finished.map(|it| it.map(|it| (it.to_json(), with_page.then(|| page::sweep(&it)))))
            }
            Task::Tune { games, vary, targets } => {
                let (tune, compilation) = (Tune { vary, targets, games }, compiled_again(program));
                let finished = tune.run(conditions, &compilation, &teacher).await;
                finished.map(|it| it.map(|tuned| (tuned.to_json(), None)))
            }
            Task::Learn { games, side } => {
                teacher.seed = self.seed;
                let finished = Learn { side, games }.run(conditions, &teacher).await;
                finished.map(|finished| {
                    finished.map(|plans| {
                        let (mut json, source) = (plans.to_json(), plans.learned.source);
                        json["source"] = scn_format::format(&source).unwrap_or(source).into();
                        (json, None)
                    })
                })
            }
        };
        finished.map_err(within(program))
    }
}

/// A report never takes the place of a source or a saved game.
#[pyfunction]
pub fn check_output(path: PathBuf) -> PyResult<()> {
    scn_files::check_output(&path).map_err(|fault| raised(error_in(&[], [*fault])))
}

#[pyfunction]
pub fn write_output(path: PathBuf, text: &str) -> PyResult<()> {
    scn_files::write_output(&path, text).map_err(|fault| raised(error_in(&[], [*fault])))
}

/// Does one of the jobs that a cluster is sent.
#[pyfunction]
pub fn perform(py: Python<'_>, job: String, threads: usize) -> PyResult<String> {
    let work = move |caller: Caller| {
        let mut runner = batch_runner(threads)?;
        runner.stop = caller.stop;
        scn_lab::job::perform(&job, &runner).map_err(|fault| error_in(&[], [*fault]))
    };
    patiently(py, work)?.map_err(raised)
}
