//! Who plays a study's games. The results are the same whoever does.

use std::sync::atomic::Ordering;

use scn_engine::Fault;
use scn_learn::{Learned, Lesson, learn_among};
use scn_playtest::sim::{Batch, BatchRunner, Peers, Tally};
use serde::de::DeserializeOwned;

use crate::job::Job;

/// The learner tells of its progress in thousandths.
const LESSON_STEPS: u64 = 1000;

/// A job of fewer games would spend most of its time compiling the scenario.
const FEWEST_GAMES: u64 = 20;

/// Other machines, which are sent [jobs](crate::job).
pub trait Cluster {
    /// How many jobs it takes to keep it busy.
    fn width(&self) -> usize;

    /// What [`perform`](crate::job::perform) gave for each job. None if the study must stop.
    fn run(&self, jobs: Vec<String>) -> Option<Vec<String>>;
}

pub enum Partners {
    None,
    /// Others that run the very same study, and each play a share of its games.
    Peers(Box<dyn Peers>),
    Cluster(Box<dyn Cluster>),
}

pub struct Crew {
    /// It plays the games that are played here, and can be stopped.
    pub runner: BatchRunner,
    pub partners: Partners,
}

impl Crew {
    pub fn alone(runner: BatchRunner) -> Self {
        Self { runner, partners: Partners::None }
    }

    pub fn is_stopped(&self) -> bool {
        self.runner.is_stopped()
    }

    /// How many lessons or batches are worth asking for at once.
    pub(crate) fn width(&self) -> usize {
        match &self.partners {
            Partners::Cluster(cluster) => cluster.width().max(1),
            _ => 1,
        }
    }

    /// How much progress a lesson tells of. Each peer tells of the whole.
    pub(crate) fn lesson_steps(&self) -> u64 {
        match &self.partners {
            Partners::Peers(peers) => LESSON_STEPS * peers.count(),
            _ => LESSON_STEPS,
        }
    }

    pub async fn play(&self, batch: Batch<'_>) -> Tally {
        self.play_all(&[batch]).await.pop().unwrap_or_default()
    }

    pub(crate) async fn play_all(&self, batches: &[Batch<'_>]) -> Vec<Tally> {
        let mut tallies = Vec::new();
        match &self.partners {
            Partners::None => tallies.extend(batches.iter().map(|&it| self.runner.play(it))),
            Partners::Peers(peers) => {
                for &batch in batches {
                    let own = self.runner.play(batch.share(peers.rank(), peers.count()));
                    let all = peers.exchange(serde_json::to_vec(&own).unwrap_or_default()).await;
                    tallies.push(self.joined(batch, all.iter().map(|bytes| read(bytes))));
                }
            }
            Partners::Cluster(cluster) => {
                let most = self.width().div_ceil(batches.len().max(1)) as u64;
                let shares = |batch: &Batch<'_>| (batch.games() / FEWEST_GAMES).clamp(1, most);
                let jobs = batches.iter().flat_map(|batch| {
                    (0..shares(batch)).map(move |it| Job::play(batch.share(it, shares(batch))))
                });
                let mut answers = self.send(&**cluster, jobs).into_iter();
                for batch in batches {
                    let own = answers.by_ref().take(shares(batch) as usize);
                    tallies.push(self.joined(*batch, own.map(|it| read(it.as_bytes()))));
                }
            }
        }
        tallies
    }

    /// A lesson is none if the crew was stopped first.
    pub(crate) async fn learn(
        &self,
        lessons: &[Lesson<'_>],
    ) -> Vec<Result<Option<Learned>, Fault>> {
        let here = |lesson: &Lesson<'_>| scn_learn::learn(lesson.clone(), &self.runner);
        match &self.partners {
            Partners::None => lessons.iter().map(here).collect(),
            Partners::Peers(peers) => {
                let mut learned = Vec::new();
                for lesson in lessons {
                    learned.push(learn_among(lesson.clone(), &self.runner, Some(&**peers)).await);
                }
                learned
            }
            Partners::Cluster(cluster) => {
                let answers = self.send(&**cluster, lessons.iter().map(Job::learn));
                // A fault does not travel, so a lesson that failed is given again here to show why.
                let learned = |(index, lesson)| match answers.get(index) {
                    None => Ok(None),
                    Some::<&String>(it) => read(it.as_bytes()).map_or_else(|| here(lesson), Ok),
                };
                lessons.iter().enumerate().map(learned).collect()
            }
        }
    }

    /// No answers at all if the study must stop.
    fn send(&self, cluster: &dyn Cluster, jobs: impl Iterator<Item = Job>) -> Vec<String> {
        let jobs: Vec<String> = jobs.map(|job| job.to_text()).collect();
        if jobs.is_empty() || self.is_stopped() {
            return Vec::new();
        }
        cluster.run(jobs).unwrap_or_else(|| {
            self.runner.stop.store(true, Ordering::Relaxed);
            Vec::new()
        })
    }

    /// A fault does not travel, so the few games that are kept for theirs are played again here.
    fn joined(&self, batch: Batch<'_>, shares: impl Iterator<Item = Option<Tally>>) -> Tally {
        let Some(shares) = shares.collect::<Option<Vec<_>>>() else {
            return self.runner.play(batch);
        };
        let mut whole = shares.iter().fold(Tally::new(batch.lineup.rules()), Tally::merged);
        for fault in &mut whole.faults {
            let game = Batch { first: fault.number, end: fault.number + 1, ..batch };
            fault.diagnostic = self.runner.play(game).faults.pop().and_then(|it| it.diagnostic);
        }
        whole
    }
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes).ok()
}
