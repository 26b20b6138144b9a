//! Turns the tally of many games into findings, charts and a page.
//!
//! Internal to `scn`: nothing here is a stable API.

mod checks;
mod examples;
mod findings;
mod grades;
mod json;
mod lesson;
pub mod page;
mod shards;
mod study;
mod sweep;
mod verdict;
pub mod words;

pub use checks::{Answer, Checks, Edge, Skill, Wins};
pub use examples::Example;
pub use grades::Thresholds;
pub use lesson::{Lesson, Plan, Stage};
pub use shards::{Merged, Shard, merge};
pub use study::{Invocation, RuleEntry, Study};
pub use sweep::{Sweep, SweepRow, SweptValue};
pub use verdict::{Reason, Trust, Verdict};

use scn_ir::RuleClass;
use scn_playtest::sim::{SeatTally, Tally};
use scn_playtest::stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::study::SideEntry;

/// All that a report is made from. It needs no scenario beside it, so a shard can carry it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub study: Study,
    pub tally: Tally,
    /// None where they were not made.
    pub checks: Option<Checks>,
}

impl Results {
    pub fn players(&self) -> impl Iterator<Item = (&SideEntry, &SeatTally)> {
        self.tally.players().map(|(side, seat)| (&self.study.sides[side.index()], seat))
    }

    /// A count as a share of the games that finished.
    pub fn per_game(&self, count: u64) -> f64 {
        count as f64 / self.tally.finished().max(1) as f64
    }

    pub fn endings(&self) -> impl Iterator<Item = (&str, u64)> {
        self.study.endings.iter().map(String::as_str).zip(self.tally.endings.iter().copied())
    }

    /// The rules whose firing is counted, each with its count.
    pub fn rules(&self) -> impl Iterator<Item = (&RuleEntry, u64)> {
        self.study.rules.iter().map(|rule| (rule, self.tally.fired[rule.id as usize]))
    }

    /// The names of the scenario's own rules of these classes that never came up, and were allowed to.
    pub(crate) fn never_fired(&self, classes: &[RuleClass]) -> Vec<&str> {
        let is_forbidden = |name: &str| self.study.forbidden.iter().any(|it| it.1 == name);
        let unseen = self.rules().filter(|(rule, fired)| {
            *fired == 0
                && classes.contains(&rule.class)
                && !rule.is_from_pack
                && !is_forbidden(&rule.name)
        });
        let mut names: Vec<&str> = unseen.map(|(rule, _)| rule.name.as_str()).collect();
        names.dedup();
        names
    }

    /// What forbidding has done to a player's win rate, if anything is forbidden.
    pub fn change(&self, seat: &SeatTally) -> Option<Estimate> {
        let pairs = self.tally.pairs;
        (pairs > 0).then(|| Estimate::paired_change(seat.gained, seat.lost, pairs))
    }

    /// Each rule that gave a player points, with their mean for a game, the greatest first.
    pub fn sources_of_points(&self, seat: &SeatTally) -> Vec<(&str, f64)> {
        let mut sources: Vec<(&str, f64)> = Vec::new();
        for (&rule, sum) in &seat.points {
            let entry = self.study.rules.iter().find(|entry| entry.id == rule);
            let (name, mean) = (entry.map_or("other", |entry| &entry.name), sum.mean(seat.games));
            match sources.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += mean,
                None => sources.push((name, mean)),
            }
        }
        sources.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
        sources
    }

    /// A player's grades in the order of their tables, each with its count.
    pub fn grades<'a>(&'a self, seat: &'a SeatTally) -> Vec<(&'a str, u64)> {
        let mut grades: Vec<(&str, u64)> = Vec::new();
        for title in self.study.grades.iter().flat_map(|table| &table.titles) {
            let count = seat.grades.get(title).filter(|_| grades.iter().all(|it| it.0 != title));
            grades.extend(count.map(|&count| (title.as_str(), count)));
        }
        grades
    }
}
