//! Lets bots that learn adapt to each setting of some options.

use scn_diagnostic::Diagnostic;
use scn_engine::Fault;
use scn_learn::{Budget, Learned};
use scn_playtest::Lineup;
use scn_playtest::sim::Tally;
use scn_playtest::sweep::OptionSpace;

use crate::{Taught, Teacher, faults, set_flags};

/// The settings share twice the budget of the first lesson, but each has between these parts of it.
const LEAST: f64 = 1.0 / 35.0;
const MOST: f64 = 1.0 / 5.0;

/// The settings are taught in at most so many waves. The lessons of one wave start only from those
/// of earlier waves, so a cluster can give them all at once.
const WAVES: u64 = 12;

/// The first lesson is the one that `sim` gives, with no option varied. Each later one is short,
/// and starts from that of the nearest setting so far. So only the order of asking decides them.
pub struct Adapter<'a> {
    teacher: &'a Teacher,
    space: &'a OptionSpace,
    first: Budget,
    each: Budget,
    wave: usize,
    /// Each with the values of all the options. The first is the first lesson.
    lessons: Vec<(Vec<i64>, Learned)>,
    /// How many of those are from earlier waves.
    settled: usize,
    /// How many settings this wave has had.
    asked: usize,
}

impl<'a> Adapter<'a> {
    /// `settings` is about how many will be asked for.
    pub fn new(teacher: &'a Teacher, space: &'a OptionSpace, first: Budget, settings: u64) -> Self {
        let each = Budget::of(first.units() * (2.0 / settings as f64).clamp(LEAST, MOST));
        let wave = settings.div_ceil(WAVES).max(1) as usize;
        Self { teacher, space, first, each, wave, lessons: Vec::new(), settled: 0, asked: 0 }
    }

    /// Each lineup after its lesson. One that is a fault already stays so.
    pub async fn teach(
        &mut self,
        lineups: Vec<Result<Lineup, Fault>>,
    ) -> Vec<Result<Lineup, Fault>> {
        let (mut waiting, mut taught) = (lineups.into_iter(), Vec::new());
        while waiting.len() > 0 {
            let part: Vec<_> = waiting.by_ref().take(self.wave - self.asked).collect();
            self.asked = (self.asked + part.len()) % self.wave;
            taught.extend(self.teach_together(part).await);
            if self.asked == 0 {
                self.settled = self.lessons.len();
            }
        }
        taught
    }

    async fn teach_together(
        &mut self,
        lineups: Vec<Result<Lineup, Fault>>,
    ) -> Vec<Result<Lineup, Fault>> {
        let base = &self.space.base;
        let learns = |lineup: &Lineup| lineup.untaught().next().is_some();
        if self.lessons.is_empty() && lineups.iter().flatten().any(learns) {
            match self.teacher.self_play(base, self.first).await {
                Ok(lesson) => self.lessons.push((base.options.clone(), lesson)),
                Err(fault) => return lineups.iter().map(|_| Err(fault.clone())).collect(),
            }
        }
        let adapts = |lineup: &Lineup| learns(lineup) && lineup.rules().options != base.options;
        let pupils = lineups.iter().flatten().filter(|it| adapts(it));
        let starts = pupils.map(|it| (it.rules(), self.nearest(&it.rules().options)));
        let mut learned =
            self.teacher.self_play_each(starts.collect(), self.each).await.into_iter();
        let mut after_lesson = |lineup: Lineup| {
            let lesson = match adapts(&lineup) {
                true => learned.next().transpose()?,
                false => self.lessons.first().filter(|_| learns(&lineup)).map(|it| it.1.clone()),
            };
            if let Some(lesson) = lesson.as_ref().filter(|_| adapts(&lineup)) {
                self.lessons.push((lineup.rules().options.clone(), lesson.clone()));
            }
            Ok(Taught::new(lineup, lesson, self.each)?.lineup)
        };
        lineups.into_iter().map(|lineup| after_lesson(lineup?)).collect()
    }

    fn nearest(&self, options: &[i64]) -> Option<&Learned> {
        let distance = |other: &[i64]| self.space.distance(options, other);
        let earlier = self.lessons.iter().take(self.settled.max(1));
        earlier.min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0))).map(|(_, lesson)| lesson)
    }
}

/// A setting's faults, each with what is needed to see it again.
pub fn faults_at(
    space: &OptionSpace,
    setting: &[usize],
    lineup: &Lineup,
    tally: &Tally,
) -> Vec<Diagnostic> {
    let found = faults(tally, &set_flags(&space.words(setting)));
    if !lineup.rules().parties().any(|side| lineup.learns(side)) {
        return found;
    }
    let hint = "these bots had adapted to the setting, so `scn run` would play another game: \
                look for one with `scn sim`";
    found.into_iter().map(|fault| fault.hint(hint)).collect()
}
