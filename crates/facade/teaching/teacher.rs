//! Lessons. The same one always gives the same bots, whether or not it is in the cache.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_and};
use scn_engine::{Fault, Rules};
use scn_files::Cache;
use scn_ir::SideId;
use scn_learn::{Budget, Learned, Lesson, playing_sides};
use scn_playtest::Lineup;
use scn_playtest::sim::BatchRunner;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use xxhash_rust::xxh64::xxh64;

/// Tells this build from any other that might learn or play differently.
const BUILD: &str = env!("SCN_PLAY_BUILD");

/// The learner tells of its progress in thousandths.
const LESSON_STEPS: u64 = 1000;

/// Some work that the runner's progress is about, until the teacher says that it has ended.
#[derive(Clone, Debug)]
pub struct Task {
    /// In words for whoever waits.
    pub label: String,
    /// How much progress the runner will tell of, at most.
    pub steps: u64,
}

/// Gives lessons, or finds them in the cache.
pub struct Teacher {
    /// It plays the games, and can be stopped.
    pub runner: BatchRunner,
    /// Is told of each task as it starts, and of none as it ends.
    pub on_task: Box<dyn Fn(Option<Task>) + Send + Sync>,
    /// That of the lessons. It is not a game's, so that all games meet the same bots.
    pub seed: u64,
    cache: Cache,
}

/// Bots that are ready to play.
#[derive(Clone)]
pub struct Taught {
    /// Its rules have the lesson attached.
    pub lineup: Lineup,
    /// The same bots before their lesson.
    novices: Lineup,
    /// None if no side learns.
    pub lesson: Option<Learned>,
    /// What a lesson may take.
    pub budget: Budget,
}

impl Teacher {
    /// One that uses the user's cache, and tells nobody of its tasks.
    pub fn new(runner: BatchRunner) -> Self {
        Self { runner, on_task: Box::new(|_| {}), seed: 0, cache: Cache::named("lessons") }
    }

    /// Gives a lesson in self-play to the sides that wait for one. `start` is one for other options.
    pub fn teach(
        &self,
        lineup: Lineup,
        budget: Budget,
        start: Option<&Learned>,
    ) -> Result<Taught, Fault> {
        let lesson =
            lineup.untaught().next().map(|_| self.self_play(lineup.rules(), budget, start));
        Taught::new(lineup.clone(), lesson.transpose()?, budget)
    }

    /// The same rules, with a lesson in self-play attached.
    pub fn attach(&self, rules: &Arc<Rules>, budget: Budget) -> Result<Arc<Rules>, Fault> {
        self.self_play(rules, budget, None)?.attach(rules)
    }

    /// Every side that people could play learns, so none meets a written doctrine of another.
    pub fn self_play(
        &self,
        rules: &Arc<Rules>,
        budget: Budget,
        start: Option<&Learned>,
    ) -> Result<Learned, Fault> {
        let lineup = &Lineup::new(rules.clone(), &["random"])?;
        let lesson =
            Lesson { lineup, pupils: playing_sides(rules), budget, seed: self.seed, start };
        self.learn("Learning to play".to_owned(), lesson)
    }

    /// The best that these sides can find against the others' bots, and the lineup that plays it.
    pub fn answer(
        &self,
        against: &Taught,
        pupils: &[SideId],
        budget: Budget,
    ) -> Result<(Learned, Lineup), Fault> {
        // A lesson plays far too many games for a bot that searches.
        let lineup = &against.lineup.without_search().with_random(pupils.iter().copied());
        let names = join_and(pupils.iter().map(|&side| lineup.rules().program.side_name(side)));
        let (seed, start) = (self.seed, against.lesson.as_ref());
        let lesson = Lesson { lineup, pupils: pupils.to_vec(), budget, seed, start };
        let answer = self.learn(format!("Looking for a better plan for {names}"), lesson)?;
        let answering = against.lineup.with_random(pupils.iter().copied());
        let answering = answering.taught(answer.attach(lineup.rules())?, pupils);
        Ok((answer, answering))
    }

    fn learn(&self, label: String, lesson: Lesson<'_>) -> Result<Learned, Fault> {
        let Lesson { lineup, pupils, budget, seed, start } = &lesson;
        let key = json!(["lesson", pupils, budget.units(), seed, start]);
        self.cached(lineup, key, || {
            let task = Task { label, steps: LESSON_STEPS };
            let learned = self.during(task, || scn_learn::learn(lesson, &self.runner))?;
            learned.ok_or_else(|| stopped("the bots had learned to play"))
        })
    }

    /// Does some work on the runner, as a task of its own.
    pub fn during<T>(&self, task: Task, work: impl FnOnce() -> T) -> T {
        (self.on_task)(Some(task));
        let result = work();
        (self.on_task)(None);
        result
    }

    /// `what` holds all that the work depends on, beside the build, the rules and the bots.
    pub(super) fn cached<T: Serialize + DeserializeOwned>(
        &self,
        lineup: &Lineup,
        what: Value,
        work: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let (rules, program) = (lineup.rules(), &lineup.rules().program);
        let texts = Vec::from_iter(program.sources.iter().map(|source| &source.text));
        let bots = rules.parties().map(|side| (lineup.doctrines(side), lineup.learns(side)));
        let bots = json!([Vec::from_iter(bots), lineup.forbidden()]);
        let key = json!([BUILD, program.edition, texts, rules.options, bots, what]).to_string();
        if let Some(found) = self.cache.get(&key).and_then(|it| serde_json::from_str(&it).ok()) {
            return Ok(found);
        }
        let result = work()?;
        self.cache.put(&key, &json!(result).to_string());
        Ok(result)
    }
}

pub(super) fn stopped(before: &str) -> Fault {
    Diagnostic::error(Code::Incomplete, format!("stopped before {before}"))
        .hint("a smaller `--budget` takes less time")
        .into()
}

/// A lesson as a report tells of it.
pub fn summary_of(lesson: &Learned, budget: Budget) -> scn_report::Lesson {
    let plans = lesson.plans.iter().map(|plan| scn_report::Plan {
        side: plan.side.clone(),
        doctrine: plan.doctrine.clone(),
        sentences: plan.sentences.clone(),
    });
    let curve = lesson.curve.iter().map(|stage| scn_report::Stage {
        games: stage.games,
        wins: stage.wins.clone(),
        change: stage.change,
    });
    scn_report::Lesson {
        digest: format!("{:016x}", xxh64(lesson.source.as_bytes(), 0)),
        budget: budget.units(),
        games: lesson.games,
        levelled_off: lesson.levelled_off,
        plans: plans.collect(),
        curve: curve.collect(),
    }
}

impl Taught {
    /// The sides of `novices` that wait for a lesson play this one.
    pub fn new(novices: Lineup, lesson: Option<Learned>, budget: Budget) -> Result<Self, Fault> {
        let lineup = match &lesson {
            Some(lesson) => novices.after_lesson(lesson.attach(novices.rules())?),
            None => novices.clone(),
        };
        Ok(Self { lineup, novices, lesson, budget })
    }

    /// The same bots as they were early in their lesson, if they had one.
    pub(super) fn early(&self) -> Result<Option<Lineup>, Fault> {
        let early = self.lesson.as_ref().and_then(|lesson| lesson.early.as_ref());
        let rules = early.map(|early| early.attach(self.novices.rules())).transpose()?;
        Ok(rules.map(|rules| self.novices.after_lesson(rules)))
    }

    /// The lesson, with only the plans of the sides that play it.
    pub fn summary(&self) -> Option<scn_report::Lesson> {
        let mut summary = summary_of(self.lesson.as_ref()?, self.budget);
        let learns = |name| self.lineup.rules().party_named(name).map(|it| self.lineup.learns(it));
        let plans = summary.plans.iter().filter(|plan| learns(&plan.side).unwrap_or(false));
        summary.plans = plans.cloned().collect();
        Some(summary)
    }
}
