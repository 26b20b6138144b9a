//! The lab's studies, with their results as the page shows them.

use scn_compile::{Compilation, Request};
use scn_engine::Seed;
use scn_lab::job::PackedLineup;
use scn_lab::sim::Sim;
use scn_lab::sweep::Sweep;
use scn_lab::tune::{Tune, Tuned};
use scn_lab::{Conditions, Finished, Teacher};
use scn_learn::Budget;
use scn_report::{Invocation, page, words};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::folder::{Folder, Subject};
use crate::problem::{Answer, Problems};

const TRIALS_SHOWN: usize = 8;

#[derive(Deserialize, TS)]
pub struct Study {
    subject: Subject,
    /// As `--bot` takes them.
    bots: Vec<String>,
    seed: u32,
    /// How much the bots may learn, as a multiple of what is usual.
    learning: f64,
    task: Task,
}

#[derive(Deserialize, TS)]
#[serde(tag = "name", rename_all = "snake_case")]
#[ts(rename = "StudyTask")]
enum Task {
    /// For a single game.
    Lesson,
    Sim {
        games: u64,
        challenge: bool,
    },
    Sweep {
        games: u64,
        vary: Vec<String>,
    },
    Tune {
        games: u64,
        vary: Vec<String>,
        targets: Vec<String>,
    },
}

#[derive(Default, Serialize, TS)]
pub struct Findings {
    /// What the command prints with `--json`.
    json: Value,
    /// A report, as a whole page.
    html: Option<String>,
    csv: Option<String>,
    /// The bots that played, for a game to watch; or those of a lesson, for a game to play.
    bots: Option<String>,
    tuning: Option<TuningTable>,
    /// The mistakes in the rules that stopped some games.
    problems: Problems,
}

#[derive(Serialize, TS)]
struct TuningTable {
    is_reached: bool,
    best: Vec<(String, String)>,
    /// The first is the headings.
    rows: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl Study {
    pub async fn run(self, folder: &Folder, teacher: &Teacher) -> Answer<Findings> {
        let (program, compilation) = folder.compile(&self.subject, Request::default())?;
        let within = Problems::within(&program);
        let usual = if matches!(self.task, Task::Lesson) { Budget::GAME } else { Budget::VERDICT };
        let conditions = &Conditions {
            rules: self.subject.rules(&program)?,
            invocation: Invocation {
                scenario: folder.entry(&self.subject)?,
                bots: self.bots,
                is_in_studio: true,
                ..Invocation::default()
            },
            seed: Seed(self.seed.into()),
            budget: Budget::of(usual.units() * self.learning),
        };
        Ok(match self.task {
            Task::Lesson => {
                let lesson = teacher.self_play(&conditions.rules, conditions.budget).await;
                Findings {
                    bots: Some(json!(lesson.map_err(within)?).to_string()),
                    ..Findings::default()
                }
            }
            Task::Sim { games, challenge } => {
                let sim = Sim { games, challenge, shard: None, with_maps: true };
                let finished = sim.run(conditions, teacher).await.map_err(within)?;
                let (results, lineup) = (&finished.found.results, &finished.found.lineup);
                Findings {
                    html: Some(page::report(results)),
                    bots: Some(json!(PackedLineup::new(lineup)).to_string()),
                    ..findings(&finished, results.to_json())
                }
            }
            Task::Sweep { games, vary } => {
                let finished =
                    Sweep { vary, games }.run(conditions, teacher).await.map_err(within)?;
                let (html, csv) = (page::sweep(&finished.found), finished.found.to_csv());
                Findings {
                    html: Some(html),
                    csv: Some(csv),
                    ..findings(&finished, finished.found.to_json())
                }
            }
            Task::Tune { games, vary, targets } => {
                let compilation = Compilation { program: Some((*program).clone()), ..compilation };
                let tune = Tune { vary, targets, games };
                let finished = tune.run(conditions, &compilation, teacher).await.map_err(within)?;
                let tuning = Some(tuning_table(&finished.found));
                Findings { tuning, ..findings(&finished, finished.found.to_json()) }
            }
        })
    }
}

fn findings<T>(finished: &Finished<T>, json: Value) -> Findings {
    let problems = Problems::of(&finished.faults, &finished.rules.program.sources);
    Findings { json, problems, ..Findings::default() }
}

fn tuning_table(tuned: &Tuned) -> TuningTable {
    let (fresh, unsound) = (&tuned.tuning.confirmation, &tuned.tuning.unsound);
    let figures: Vec<String> = tuned.targets.iter().map(|target| target.beside(fresh)).collect();
    let mut notes =
        vec![format!("In {} on fresh seeds, {}.", words::games(fresh.games), figures.join("; "))];
    notes.extend(unsound.first().map(|(_, fault)| {
        let count = scn_diagnostic::plural(unsound.len(), "setting");
        format!("Passed over {count} with a fault, such as: {}.", fault.message)
    }));
    notes.push(tuned.confirmation().study.caveat());
    let (is_reached, best, rows) = (tuned.is_reached(), tuned.best(), tuned.table(TRIALS_SHOWN));
    TuningTable { is_reached, best, rows, notes }
}
