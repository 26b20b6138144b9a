//! Lessons. The same one always gives the same bots, whether or not it is in the cache.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic, join_and};
use scn_engine::{Fault, Rules};
use scn_ir::SideId;
use scn_learn::{Budget, Learned, Lesson, playing_sides};
use scn_playtest::Lineup;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use xxhash_rust::xxh64::xxh64;

use crate::Crew;

/// Keeps what took long to work out. A key does not say which build of `scn` it is from.
pub trait Cache {
    fn get(&self, key: &str) -> Option<String>;
    fn put(&self, key: &str, text: &str);
}

pub struct NoCache;

impl Cache for NoCache {
    fn get(&self, _: &str) -> Option<String> {
        None
    }

    fn put(&self, _: &str, _: &str) {}
}

/// What the runner's progress is about from now on.
#[derive(Clone, Debug)]
pub enum Stage {
    /// The study's own games, which will be so many at most.
    Games(u64),
    Started(Task),
    /// The task has, and any more progress is that of the study's own games.
    Ended,
}

#[derive(Clone, Debug)]
pub struct Task {
    /// In words for whoever waits.
    pub label: String,
    /// How much progress the runner will tell of, at most.
    pub steps: u64,
}

/// Gives lessons, or finds them in the cache.
pub struct Teacher {
    pub crew: Crew,
    pub on_stage: Box<dyn Fn(Stage)>,
    /// That of the lessons. It is not a game's, so that all games meet the same bots.
    pub seed: u64,
    cache: Box<dyn Cache>,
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
    /// One that tells nobody of its stages.
    pub fn new(crew: Crew, cache: impl Cache + 'static) -> Self {
        Self { crew, on_stage: Box::new(|_| {}), seed: 0, cache: Box::new(cache) }
    }

    /// Gives a lesson in self-play to the sides that wait for one.
    pub async fn teach(&self, lineup: Lineup, budget: Budget) -> Result<Taught, Fault> {
        let lesson = match lineup.untaught().next() {
            Some(_) => Some(self.self_play(lineup.rules(), budget).await?),
            None => None,
        };
        Taught::new(lineup, lesson, budget)
    }

    /// The same rules, with a lesson in self-play attached.
    pub async fn attach(&self, rules: &Arc<Rules>, budget: Budget) -> Result<Arc<Rules>, Fault> {
        self.self_play(rules, budget).await?.attach(rules)
    }

    /// Every side that people could play learns, so none meets a written doctrine of another.
    pub async fn self_play(&self, rules: &Arc<Rules>, budget: Budget) -> Result<Learned, Fault> {
        self.self_play_each(vec![(rules, None)], budget).await.remove(0)
    }

    /// For each of some rules, perhaps starting from what was learned under other options.
    pub(crate) async fn self_play_each(
        &self,
        pupils: Vec<(&Arc<Rules>, Option<&Learned>)>,
        budget: Budget,
    ) -> Vec<Result<Learned, Fault>> {
        let lineups = pupils.iter().map(|(rules, _)| Lineup::new(Arc::clone(rules), &["random"]));
        let lineups = match lineups.collect::<Result<Vec<_>, _>>() {
            Ok(lineups) => lineups,
            Err(fault) => return vec![Err(fault); pupils.len()],
        };
        let lessons = lineups.iter().zip(pupils).map(|(lineup, (rules, start))| Lesson {
            lineup,
            pupils: playing_sides(rules),
            budget,
            seed: self.seed,
            start,
        });
        self.learn("Learning to play".to_owned(), lessons.collect()).await
    }

    /// The best that these sides can find against the others' bots, and the lineup that plays it.
    pub(crate) async fn answer(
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
        let label = format!("Looking for a better plan for {names}");
        let answer = self.learn(label, vec![lesson]).await.remove(0)?;
        let answering = against.lineup.with_random(pupils.iter().copied());
        let answering = answering.taught(answer.attach(lineup.rules())?, pupils);
        Ok((answer, answering))
    }

    async fn learn(&self, label: String, lessons: Vec<Lesson<'_>>) -> Vec<Result<Learned, Fault>> {
        let key_of = |Lesson { lineup, pupils, budget, seed, start }: &Lesson<'_>| {
            key(lineup, json!(["lesson", pupils, budget.units(), seed, start]))
        };
        let known: Vec<Option<Learned>> =
            lessons.iter().map(|it| self.recall(&key_of(it))).collect();
        let new = lessons.iter().zip(&known).filter(|(_, known)| known.is_none());
        let new: Vec<Lesson<'_>> = new.map(|(lesson, _)| lesson.clone()).collect();
        let mut given = Vec::new().into_iter();
        if !new.is_empty() {
            let task = Task { label, steps: self.crew.lesson_steps() * new.len() as u64 };
            given = self.during(task, self.crew.learn(&new)).await.into_iter();
        }
        let result = |(lesson, known): (&Lesson<'_>, Option<Learned>)| {
            known.map(Ok).unwrap_or_else(|| {
                let learned = given.next().transpose()?.flatten();
                let learned = learned.ok_or_else(|| stopped("the bots had learned to play"))?;
                Ok(self.keep(&key_of(lesson), learned))
            })
        };
        lessons.iter().zip(known).map(result).collect()
    }

    /// Does some work on the crew, as a task of its own.
    pub(crate) async fn during<T>(&self, task: Task, work: impl Future<Output = T>) -> T {
        (self.on_stage)(Stage::Started(task));
        let result = work.await;
        (self.on_stage)(Stage::Ended);
        result
    }

    pub(crate) fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(&self.cache.get(key)?).ok()
    }

    pub(crate) fn keep<T: Serialize>(&self, key: &str, result: T) -> T {
        self.cache.put(key, &json!(result).to_string());
        result
    }
}

/// `what` holds all that some work depends on, beside the build, the rules and the bots.
pub(crate) fn key(lineup: &Lineup, what: Value) -> String {
    let (rules, program) = (lineup.rules(), &lineup.rules().program);
    let texts = Vec::from_iter(program.sources.iter().map(|source| &source.text));
    json!([program.edition, texts, rules.options, lineup.roles(), what]).to_string()
}

pub(crate) fn stopped(before: &str) -> Fault {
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
    pub(crate) fn early(&self) -> Result<Option<Lineup>, Fault> {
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
