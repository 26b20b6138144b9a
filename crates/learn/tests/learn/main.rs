//! Lessons in small scenarios.

#![allow(clippy::disallowed_methods, clippy::unwrap_used)]

mod doctrines;
mod fairness;
mod goals;
mod lessons;
mod skills;

use std::sync::Arc;

use scn_engine::Rules;
use scn_ir::DoctrineId;
use scn_learn::{Budget, Learned, Lesson, learn, playing_sides};
use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, BatchRunner, Tally, ThisThread};

fn lesson(lineup: &Lineup, budget: f64) -> Lesson<'_> {
    let pupils = playing_sides(lineup.rules());
    Lesson { lineup, pupils, budget: Budget::of(budget), seed: 1, start: None }
}

fn taught(rules: &Arc<Rules>, budget: f64) -> Learned {
    let lineup = Lineup::standard(rules.clone()).unwrap();
    learn(lesson(&lineup, budget), &BatchRunner::new(ThisThread)).unwrap().unwrap()
}

/// Learned bots in these seats, and random play in the others.
fn played(rules: &Arc<Rules>, learned: &Learned, seats: &[&str], games: u64) -> Tally {
    let random = Lineup::new(rules.clone(), &["random"]).unwrap();
    let mut lineup = random.moved_to(learned.attach(rules).unwrap());
    for plan in learned.plans.iter().filter(|plan| seats.contains(&&*plan.side)) {
        let doctrines = &lineup.rules().program.doctrines;
        let doctrine = doctrines.iter().position(|it| it.name == plan.doctrine).unwrap();
        lineup.set_doctrine(rules.party_named(&plan.side).unwrap(), DoctrineId::new(doctrine));
    }
    let tally = BatchRunner::new(ThisThread).play(Batch::new(&lineup, 99, games));
    assert_eq!(tally.errors, 0);
    tally
}

/// Of the first side.
fn win_rate(tally: &Tally) -> f64 {
    tally.seats[0].wins as f64 / tally.games as f64
}

/// To win, the key must be fetched from one corner and taken to the far one.
const ERRAND: &str = r#"
scenario "Errand"
option days: int in 1..30 = 16
side Runner
unit Page { has_key: bool }
terrain Road
map Town of squares {
  | k . . . . . .
  | . . . . . . .
  | . . . p . . .
  | . . . . . . .
  | . . . . . . v
  ".": Road
  "p": Road with Page for Runner
  "k": Road Smithy
  "v": Road Vault
}
var opened: bool
turn { day }
phase day { Runner may act with the Page }
action "Walk" with page: Page {
  pick to from neighbours(page)
  move page to to
}
action "Take the key" with page: Page {
  requires page.place == Smithy and not page.has_key
  page.has_key = true
}
action "Unlock" with page: Page {
  requires page.place == Vault and page.has_key
  opened = true
}
victory {
  ending "Open" when opened won by Runner
  ending "Late" after days turns drawn
}
"#;
