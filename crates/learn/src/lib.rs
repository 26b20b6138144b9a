//! Bots that teach themselves a scenario from its rules, by writing doctrines.
//!
//! A `survey` plays at random to see what comes up. The `vocabulary` proposes lines from the rules,
//! the `probe` compiles them, and a `trial` keeps those that are of use. A `course` then plays
//! `round`s of games: the `critic` shares out the credit, and a `coach` fits, adds and drops lines.
//!
//! Internal to `scn`: nothing here is a stable API.

mod algebra;
mod coach;
mod course;
mod critic;
mod deadline;
mod describing;
mod episode;
mod evidence;
mod gambits;
mod learned;
mod memory;
mod playing;
mod policy;
mod probe;
mod repertoire;
mod reward;
mod round;
mod schools;
mod sparring;
mod survey;
mod text;
mod topics;
mod trial;
mod victory;
mod vocabulary;
mod weighing;
mod whims;
mod work;
mod writing;

pub use learned::{Learned, Plan, Stage};

use scn_engine::{Fault, Rules, derive_seed};
use scn_ir::{SideId, SideRole};
use scn_playtest::Lineup;
use scn_playtest::sim::{BatchRunner, Peers};
use serde::{Deserialize, Serialize};

use crate::coach::Coach;
use crate::course::{Course, EARLY, LINES};
use crate::probe::Probe;
use crate::survey::Survey;
use crate::vocabulary::Helpers;
use crate::work::{SECOND, Work};

/// How much a lesson may do. It is counted in work, of which 1 takes about a second on one core.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget(f64);

impl Budget {
    /// For a single game.
    pub const GAME: Self = Self(5.0);
    pub const VERDICT: Self = Self(70.0);

    pub fn of(units: f64) -> Self {
        Self(units)
    }

    /// One that a person has asked for.
    pub fn checked(units: f64) -> Result<Self, &'static str> {
        let budget = (0.01..=1_000_000.0).contains(&units).then_some(Self(units));
        budget.ok_or("a budget is a number from 0.01 to 1000000, such as 200")
    }

    pub fn units(self) -> f64 {
        self.0
    }
}

#[derive(Clone)]
pub struct Lesson<'a> {
    /// The rules, and the bots of the sides that do not learn.
    pub lineup: &'a Lineup,
    pub pupils: Vec<SideId>,
    pub budget: Budget,
    pub seed: u64,
    /// What was learned of the same scenario before, perhaps under other options.
    pub start: Option<&'a Learned>,
}

/// The sides and seats that people could play.
pub fn playing_sides(rules: &Rules) -> Vec<SideId> {
    rules.parties().filter(|&side| rules.program[side].role != SideRole::Unplayed).collect()
}

/// None if the runner is stopped. It is told of each thousandth of the lesson. The result is the
/// same on any number of threads.
pub fn learn(lesson: Lesson<'_>, runner: &BatchRunner) -> Result<Option<Learned>, Fault> {
    pollster::block_on(learn_among(lesson, runner, None))
}

/// The same as [`learn`], where each of some peers plays a share of every round.
pub async fn learn_among(
    lesson: Lesson<'_>,
    runner: &BatchRunner,
    peers: Option<&dyn Peers>,
) -> Result<Option<Learned>, Fault> {
    let (rules, budget) = (lesson.lineup.rules(), lesson.budget.0 as Work * SECOND);
    let (program, seed) = (&*rules.program, |index| derive_seed(lesson.seed, index));
    let survey = Survey::take(lesson.lineup, &lesson.pupils, seed(0), 0.007 * budget)?;
    let is_answer = lesson.pupils.len() < playing_sides(rules).len();
    let helpers = Helpers::new(program, lesson.pupils.first().copied().filter(|_| is_answer));
    let probe =
        Probe::new(rules, &survey, helpers, schools::schools(program, &survey, &lesson.pupils))?;
    let lineup = lesson.lineup.moved_to(probe.rules.clone());
    let (starts, tried) = trial::run(&probe, &lineup, &survey, seed(1), 0.015 * budget);

    let memories = lesson.start.map_or(&[][..], |learned| &learned.memories);
    let coach = |(book, mut start)| {
        if let Some(memory) = memories.iter().find(|memory| memory.is_for(program, book)) {
            // Less sure than it was, so that it tries other things again.
            memory.recall(program, book, &mut start, 0.5);
        }
        let seen = survey.seen_by(&book.sides);
        let mut coach = Coach::new(book, start, &seen);
        // A plan that breaks a scenario often lies in the set-up, where each game tries few choices.
        coach.studied.extend((0..seen.len()).filter(|&it| is_answer && seen[it].in_set_up > 0));
        coach
    };
    let coaches = probe.books.iter().zip(starts).map(coach).collect();
    let (left, from) = (
        (budget - survey.work - tried).max(0.5 * budget),
        if memories.is_empty() { 0.0 } else { 0.2 },
    );
    let mut course = Course::new(&probe, &lineup, &survey, coaches, is_answer, left, from);
    let (mut early, mut told) = (None, 0);
    while course.progress < 1.0 && !course.coaches.is_empty() {
        if course.advance(runner, peers, seed(2)).await.is_none() {
            return Ok(None);
        }
        let done = (1000.0 * course.progress.min(1.0)) as u64;
        (runner.progress)(done - std::mem::replace(&mut told, done));
        if course.progress >= EARLY && early.is_none() {
            let mut coaches: Vec<_> = course.coaches.iter().map(Coach::copy).collect();
            coaches.iter_mut().for_each(|coach| coach.conclude(2 * LINES));
            let learned = Learned::write(program, &probe.helpers, &coaches, "Early");
            early = Some(Box::new(Learned { games: course.games, ..learned }));
        }
    }
    course.finish();
    Ok(Some(Learned {
        games: course.games,
        games_per_unit: (SECOND / course.game_work).into(),
        levelled_off: course.has_levelled_off(),
        early,
        curve: course.curve,
        ..Learned::write(program, &probe.helpers, &course.coaches, "Learned")
    }))
}
