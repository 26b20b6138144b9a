//! Lets bots that learn adapt to each setting of some options.

use std::cell::RefCell;

use scn::internal::{Taught, Teacher};
use scn_diagnostic::Diagnostic;
use scn_engine::Fault;
use scn_learn::{Budget, Learned};
use scn_playtest::Lineup;
use scn_playtest::sim::Tally;
use scn_playtest::sweep::OptionSpace;

use super::{faults, set_flags};

/// The settings share twice the budget of the first lesson, but each has between these parts of it.
const LEAST: f64 = 1.0 / 35.0;
const MOST: f64 = 1.0 / 5.0;

/// The first lesson is the one that `sim` gives, with no option varied. Each later one is short,
/// and starts from that of the nearest setting so far. So only the order of asking decides them.
pub struct Adapter<'a> {
    teacher: &'a Teacher,
    space: &'a OptionSpace,
    first: Budget,
    each: Budget,
    /// Each with the values of all the options.
    lessons: RefCell<Vec<(Vec<i64>, Learned)>>,
}

impl<'a> Adapter<'a> {
    /// `settings` is about how many will be asked for.
    pub fn new(teacher: &'a Teacher, space: &'a OptionSpace, first: Budget, settings: u64) -> Self {
        let each = Budget::of(first.units() * (2.0 / settings as f64).clamp(LEAST, MOST));
        Self { teacher, space, first, each, lessons: RefCell::default() }
    }

    pub fn teach(&self, lineup: Lineup) -> Result<Taught, Fault> {
        let (base, options) = (&self.space.base, lineup.rules().options.clone());
        if lineup.untaught().next().is_none() {
            return Taught::new(lineup, None, self.first);
        }
        let mut lessons = self.lessons.borrow_mut();
        if lessons.is_empty() {
            lessons.push((base.options.clone(), self.teacher.self_play(base, self.first, None)?));
        }
        if options == base.options {
            return Taught::new(lineup, Some(lessons[0].1.clone()), self.first);
        }
        let distance = |other: &[i64]| self.space.distance(&options, other);
        let nearest = lessons.iter().min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
        let taught = self.teacher.teach(lineup, self.each, nearest.map(|(_, lesson)| lesson))?;
        lessons.extend(taught.lesson.clone().map(|lesson| (options, lesson)));
        Ok(taught)
    }

    /// A setting's faults, each with what is needed to see it again.
    pub fn faults(&self, setting: &[usize], lineup: &Lineup, tally: &Tally) -> Vec<Diagnostic> {
        let found = faults(tally, &set_flags(&self.space.words(setting)));
        if !lineup.rules().parties().any(|side| lineup.learns(side)) {
            return found;
        }
        let hint = "these bots had adapted to the setting, so `scn run` would play another game: \
                    look for one with `scn sim`";
        found.into_iter().map(|fault| fault.hint(hint)).collect()
    }
}
