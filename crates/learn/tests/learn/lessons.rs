//! How a lesson runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use scn_engine::Rules;
use scn_learn::{Lesson, learn};
use scn_playtest::Lineup;
use scn_playtest::sim::{BatchRunner, ThisThread, Threads};
use scn_testing::{compile, scenario, scenarios};

use crate::{ERRAND, lesson, played, taught, win_rate};

struct Three;

impl Threads for Three {
    fn broadcast(&self, work: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(work))));
    }
}

#[test]
fn a_lesson_is_the_same_on_any_number_of_threads() {
    for name in ["thief", "expedition"] {
        let lineup = Lineup::standard(scenario(name).clone()).unwrap();
        let shared = learn(lesson(&lineup, 0.4), &BatchRunner::new(Three)).unwrap();
        assert_eq!(shared, Some(taught(scenario(name), 0.4)));
    }
}

#[test]
fn it_tells_of_every_thousandth_and_gives_nothing_once_stopped() {
    let lineup = Lineup::standard(compile(ERRAND)).unwrap();
    let (mut runner, told) = (BatchRunner::new(ThisThread), Arc::new(AtomicU64::new(0)));
    let counter = told.clone();
    runner.progress = Box::new(move |more| _ = counter.fetch_add(more, Ordering::Relaxed));
    assert!(learn(lesson(&lineup, 0.1), &runner).unwrap().is_some());
    assert_eq!(told.load(Ordering::Relaxed), 1000);
    runner.stop.store(true, Ordering::Relaxed);
    assert_eq!(learn(lesson(&lineup, 1e6), &runner).unwrap(), None);
}

#[test]
fn a_short_lesson_builds_on_one_under_other_options() {
    const LOCK: &str = r#"
        scenario "Lock"
        option needed: int in 1..5 = 2
        side Burglar
        type Notch: one of ash, beech, cedar, elm, fir, larch, oak, yew
        var clicks: int
        turn { dialling }
        phase dialling { if (choose "Notch" by Burglar from Notch) == larch { clicks += 1 } }
        victory {
          ending "Open" when clicks >= needed won by Burglar
          ending "Dawn" after 4 turns drawn
        }"#;
    let rules = compile(LOCK);
    let before = taught(&rules, 1.0);
    let rules = Rules::new(rules.program.clone(), vec![3]).unwrap();
    let lineup = Lineup::standard(rules.clone()).unwrap();
    let warm = Lesson { start: Some(&before), ..lesson(&lineup, 0.0002) };
    let warm = learn(warm, &BatchRunner::new(ThisThread)).unwrap().unwrap();
    let rate = |learned: &_| win_rate(&played(&rules, learned, &["Burglar"], 200));
    let (warm, cold) = (rate(&warm), rate(&taught(&rules, 0.0002)));
    assert!(warm > cold + 0.2, "{warm} for {cold}");
}

#[test]
fn every_bundled_scenario_can_be_learned_and_played() {
    for (name, rules) in scenarios() {
        let learned = taught(rules, 0.02);
        let seats: Vec<&str> = learned.plans.iter().map(|plan| &*plan.side).collect();
        assert!(!seats.is_empty(), "{name}");
        played(rules, &learned, &seats, 1);
    }
}

#[test]
fn a_fault_in_some_games_does_not_stop_a_lesson_but_one_in_all_is_reported() {
    let faulty = |when: &str| {
        let text = format!(
            "{ERRAND}\nvar nobody: unit\non turn_start {{ if {when} {{ say \"{{nobody.side}}\" }} }}"
        );
        let lineup = Lineup::standard(compile(&text)).unwrap();
        learn(lesson(&lineup, 0.05), &BatchRunner::new(ThisThread))
    };
    assert!(faulty("d100 == 1").unwrap().is_some());
    assert!(faulty("turn == 2").is_err());
}
