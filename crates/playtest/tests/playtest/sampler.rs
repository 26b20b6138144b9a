//! Sampled worlds are possible, varied, and independent of the true secrets.

use std::collections::BTreeMap;
use std::sync::Arc;

use scn_engine::{Fault, Game, Journal, Observations, Reader, Rules, Step, Stream};
use scn_playtest::Match;
use scn_playtest::sampler::sample;
use serde_json::json;

use scn_testing::*;

const MAX_STEPS: u64 = 2_000_000;

fn observe(rules: &Arc<Rules>, reader: Reader, course: &[usize]) -> Game {
    try_to_observe(rules, reader, course).or_explain(rules)
}

fn try_to_observe(rules: &Arc<Rules>, reader: Reader, course: &[usize]) -> Result<Game, Fault> {
    let mut game = Game::new(rules.clone(), Journal::off().observing(reader.bit()));
    game.start()?;
    course.iter().try_for_each(|&index| game.advance(index))?;
    Ok(game)
}

fn observed(game: &Game, reader: Reader) -> Observations<'_> {
    let Reader::Seat(seat) = reader else { panic!("only a seat observes") };
    game.observations(seat)
}

/// Worlds for a seat after these steps, each checked to look to it just like the true one.
fn worlds(rules: &Arc<Rules>, reader: Reader, course: &[usize], count: usize) -> Vec<Game> {
    let truth = observe(rules, reader, course);
    let mut stream = Stream::new(1);
    let draw = |_| {
        let world = sample(rules, observed(&truth, reader), &mut stream, MAX_STEPS)
            .expect("a world is found");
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
        open.extend((0..game.step().branches()).map(|index| [&course[..], &[index]].concat()));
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
    let first = seat(rules, "First");
    let truth = observe(rules, first, &[1, 0, 0, 1]);
    assert!(sample(rules, observed(&truth, first), &mut Stream::new(1), 3).is_none());
}

/// The first half of a thief raid, and the seat that plays a side in it.
fn half_a_raid(side: &str, seed: u64) -> (Vec<usize>, Reader) {
    let rules = scenario("thief");
    let mut course = course(&lineup(rules, "doctrine"), seed);
    course.truncate(course.len() / 2);
    // Stop at a decision, since no seat is ever shown a game that is waiting for a die.
    while !matches!(after(rules, &course).step(), Step::Decision { .. }) {
        course.pop();
    }
    let reader = after(rules, &course).reader_named(side).unwrap();
    (course, reader)
}

#[test]
fn in_the_middle_of_a_raid_both_seats_get_varied_worlds_that_play_on() {
    let rules = scenario("thief");
    for side in ["Thief", "Empire"] {
        let mut distinct = 0;
        for seed in 1..=3 {
            let (course, reader) = half_a_raid(side, seed);
            let worlds = worlds(rules, reader, &course, 4);
            distinct += tally(&worlds).len();
            for game in worlds {
                let mut table =
                    Match { game, ..Match::new(&lineup(rules, "random"), Journal::off()) };
                table.play_on().or_explain(rules);
                assert!(table.game.outcome().is_some());
            }
        }
        assert!(distinct >= 6, "{side} gets only {distinct} different worlds out of 12");
    }
}

#[test]
fn in_the_middle_of_a_raid_the_worlds_do_not_depend_on_the_true_secrets() {
    let rules = scenario("thief");
    for side in ["Thief", "Empire"] {
        // A twin differs at one step, and in where things really are, yet looks the same.
        let pair = (1..20).find_map(|seed| {
            let (course, reader) = half_a_raid(side, seed);
            let truth = observe(rules, reader, &course);
            let is_twin = |twin: &Vec<usize>| {
                try_to_observe(rules, reader, twin).is_ok_and(|game| {
                    observed(&game, reader) == observed(&truth, reader)
                        && game.view(Reader::Referee) != truth.view(Reader::Referee)
                })
            };
            let changed =
                |at: usize| [&course[..at], &[course[at] ^ 1], &course[at + 1..]].concat();
            let twin = (0..course.len()).rev().map(changed).find(is_twin)?;
            Some(([course, twin], reader))
        });
        let (courses, reader) = pair.expect("some game has a twin");
        let [real, twin] = courses.map(|course| worlds(rules, reader, &course, 2));
        assert_eq!(umpires_views(&real), umpires_views(&twin), "{side}");
    }
}
