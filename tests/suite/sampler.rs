//! Sampled worlds are possible, varied, and independent of the true secrets.

use std::collections::BTreeMap;
use std::sync::Arc;

use scn_engine::{Game, Journal, Reader, Rules, Stream};
use scn_playtest::sampler::{Observations, sample};
use serde_json::json;

use crate::support::*;

const MAX_STEPS: u64 = 2_000_000;

fn observe(rules: &Arc<Rules>, reader: Reader, course: &[usize]) -> (Game, Observations) {
    let mut game = Game::new(rules.clone(), Journal::digests(reader.bit()));
    game.start().or_explain(rules);
    let mut observed = Observations::new(&game, reader);
    course.iter().for_each(|&index| observed.advance(&mut game, index).or_explain(rules));
    (game, observed)
}

/// Worlds for a seat after these steps, each checked to look to it just like the true one.
fn worlds(rules: &Arc<Rules>, reader: Reader, course: &[usize], count: usize) -> Vec<Game> {
    let (truth, observed) = observe(rules, reader, course);
    let mut stream = Stream::new(1);
    let draw = |_| {
        let world = sample(rules, &observed, &mut stream, MAX_STEPS).expect("a world is found");
        assert_eq!(world.view(reader), truth.view(reader));
        assert_eq!(world.journal().digest(reader), truth.journal().digest(reader));
        world
    };
    (0..count).map(draw).collect()
}

fn umpires_views(worlds: &[Game]) -> Vec<String> {
    worlds.iter().map(|world| json!(world.view(Reader::Referee)).to_string()).collect()
}

fn tally(worlds: &[Game]) -> Vec<usize> {
    let mut counts = BTreeMap::new();
    umpires_views(worlds).into_iter().for_each(|view| *counts.entry(view).or_default() += 1);
    counts.into_values().collect()
}

#[test]
fn in_kuhn_poker_the_other_card_is_either_of_the_two_until_it_is_shown() {
    let rules = scenario("classics/kuhn-poker");
    let mut open: Vec<Vec<usize>> = (0..6).map(|deal| vec![deal / 2, deal % 2]).collect();
    while let Some(course) = open.pop() {
        let game = after(rules, &course);
        let is_shown = game.outcome().is_some_and(|outcome| outcome.ending_name() == "Showdown");
        for seat in rules.seats() {
            let counts = tally(&worlds(rules, Reader::Seat(seat), &course, 60));
            assert_eq!(counts.len(), if is_shown { 1 } else { 2 }, "{course:?}");
            assert!(counts.iter().all(|&count| count >= 18), "{course:?}: {counts:?}");
        }
        open.extend((0..branches(&game)).map(|index| [&course[..], &[index]].concat()));
    }
}

#[test]
fn in_kuhn_poker_the_worlds_do_not_depend_on_the_true_card() {
    let rules = scenario("classics/kuhn-poker");
    // First holds the queen, checks, and faces a bet from the jack or from the king.
    let courses = [[1, 0, 0, 1], [1, 1, 0, 1]];
    let truths = umpires_views(&courses.map(|course| after(rules, &course)));
    assert_ne!(truths[0], truths[1]);
    let [jack, king] = courses.map(|course| worlds(rules, seat(rules, "First"), &course, 20));
    assert_eq!(umpires_views(&jack), umpires_views(&king));
}

#[test]
fn a_search_that_runs_out_of_steps_gives_no_world() {
    let rules = scenario("classics/kuhn-poker");
    let (_, observed) = observe(rules, seat(rules, "First"), &[1, 0, 0, 1]);
    assert!(sample(rules, &observed, &mut Stream::new(1), 3).is_none());
}
