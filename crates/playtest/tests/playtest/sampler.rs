//! Sampled worlds look right, are varied and weighted, and are independent of the true secrets.

use std::collections::BTreeMap;
use std::sync::Arc;

use scn_engine::*;
use scn_playtest::Match;
use scn_playtest::sampler::Sampler;
use serde_json::{Value, json};

use scn_testing::*;

const PLENTY: u64 = 10_000_000;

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

fn sampler(rules: &Arc<Rules>, reader: Reader, count: usize) -> Sampler {
    let Reader::Seat(seat) = reader else { panic!("only a seat observes") };
    let bot = if rules.program.doctrines.is_empty() { "random" } else { "doctrine" };
    Sampler::new(&lineup(rules, bot), seat, count)
}

/// The sampler's worlds with their weights, each checked to look to the seat just like the true
/// one.
#[track_caller]
fn update(sampler: &mut Sampler, truth: &Game) -> Vec<(Game, f64)> {
    let (reader, stream) = (Reader::Seat(sampler.seat()), &mut Stream::new(truth.turn() as u64));
    let (worlds, _) = sampler.update(&observed(truth, reader), stream, PLENTY);
    assert!(!worlds.is_empty(), "no world in turn {}", truth.turn());
    let games = worlds.iter().map(|world| {
        let mut game = Game::new(truth.rules().clone(), Journal::off());
        game.set_state(world.state);
        assert_eq!(game.view(reader), truth.view(reader));
        (game, world.weight)
    });
    games.collect()
}

#[track_caller]
fn worlds(truth: &Game, reader: Reader, count: usize) -> Vec<(Game, f64)> {
    update(&mut sampler(truth.rules(), reader, count), truth)
}

fn umpires_view(game: &Game) -> String {
    json!(game.view(Reader::Referee)).to_string()
}

/// The weight of each different world.
fn tally(worlds: &[(Game, f64)]) -> BTreeMap<String, f64> {
    let mut weights = BTreeMap::new();
    for (game, weight) in worlds {
        *weights.entry(umpires_view(game)).or_default() += weight;
    }
    weights
}

fn weight_where(worlds: &[(Game, f64)], holds: impl Fn(&Game) -> bool) -> f64 {
    worlds.iter().filter(|(game, _)| holds(game)).map(|(_, weight)| weight).sum()
}

/// The referee's view of the units of one kind.
fn all(game: &Game, kind: &str) -> Vec<UnitView> {
    let mut units = game.units(Reader::Referee);
    units.retain(|unit| unit.kind.as_deref() == Some(kind));
    units
}

fn order(game: &mut Game, action: &str, picks: &[Value]) {
    let index = game.resolve(&Choice::Action(action.into(), picks.to_vec()));
    let index = index.or_explain(game.rules());
    follow(game, &[index]);
}

#[test]
fn in_kuhn_poker_the_other_card_is_either_of_the_two() {
    let rules = scenario("classics/kuhn-poker");
    let mut open: Vec<Vec<usize>> = (0..6).map(|deal| vec![deal / 2, deal % 2]).collect();
    while let Some(course) = open.pop() {
        let Step::Decision { seat, options, .. } = after(rules, &course).step() else { continue };
        let reader = Reader::Seat(seat);
        let mut sampler = Sampler::new(&lineup(rules, "random"), seat, 200);
        let weights = tally(&update(&mut sampler, &observe(rules, reader, &course)));
        assert_eq!(weights.len(), 2, "{course:?}");
        assert!(
            weights.values().all(|&weight| weight > 0.35),
            "{course:?}: {:?}",
            weights.values()
        );
        open.extend((0..options).map(|index| [&course[..], &[index]].concat()));
    }
}

#[test]
fn in_kuhn_poker_the_worlds_do_not_depend_on_the_true_card() {
    let rules = scenario("classics/kuhn-poker");
    // First holds the queen, checks, and faces a bet from the jack or from the king.
    let first = seat(rules, "First");
    let truths = [[1, 0, 0, 1], [1, 1, 0, 1]].map(|course| observe(rules, first, &course));
    assert_ne!(umpires_view(&truths[0]), umpires_view(&truths[1]));
    let [jack, king] = truths.map(|truth| tally(&worlds(&truth, first, 20)));
    assert_eq!(jack, king);
}

#[test]
fn a_world_weighs_more_if_a_doctrine_would_have_played_as_was_seen() {
    let honest =
        r#"doctrine Honest for Second { prefer "Bet" by if actor.card == king then 9 else -9 }"#;
    let rules = compile(&(read("scenarios/classics/kuhn-poker.scn") + honest));
    let first = rules.party_named("First").unwrap();
    let facing_the_king = observe(&rules, Reader::Seat(first), &[1, 1, 0, 1]);
    let mut sampler = Sampler::new(&lineup(&rules, "Second=Honest"), first, 200);
    let weights = tally(&update(&mut sampler, &facing_the_king));
    assert!(weights[&umpires_view(&facing_the_king)] > 0.8, "{:?}", weights.values());
}

#[test]
fn with_little_work_at_a_time_it_catches_up_in_the_end() {
    let (rules, budget) = (scenario("thief"), 2000);
    let (course, reader) = half_a_raid("Empire", 1);
    let (truth, mut stream) = (observe(rules, reader, &course), Stream::new(1));
    let mut sampler = sampler(rules, reader, 4);
    let updates = (1..1000).find(|_| {
        let (worlds, work) = sampler.update(&observed(&truth, reader), &mut stream, budget);
        assert!(work < 5 * budget, "{work}");
        !worlds.is_empty()
    });
    assert!(updates.is_some_and(|count| count > 1), "{updates:?}");
}

/// The rebels may hide anywhere, and the only spot that a bot would think of is far from the road.
const AMBUSH: &str = r#"scenario "Ambush"
    side Patrol, Rebels
    unit Man "man" { base: length = 25mm, wounds: int }
    unit Rebel "rebel": Man { hidden }
    terrain Field
    map Plain of 40in by 20in { Field box (0, 0) to (40, 20) }
    setup {
      create Man for Patrol at point(2in, 10in)
      for band in 1..3 { Rebels acts }
    }
    action "Hide" by Rebels secretly {
      pick spot: point where true suggest [point(38in, 2in)]
      create Rebel for Rebels at spot
    }
    turn { march }
    phase march { for man in Man of Patrol { Patrol acts with man } }
    action "Advance" with man: Man {
      move man to point(man.position.x + 6in, 10in)
      for rebel in Rebel within 3in of man where rebel is hidden {
        reveal rebel
        man.wounds += d6
        if choose "Return fire?" by Patrol { rebel.wounds += 1 }
      }
    }
    action "Wait" with man: Man { }
    victory { ending "Dusk" after 4 turns drawn }"#;

#[test]
fn a_hidden_figure_that_turns_up_at_an_unguessed_spot_is_one_of_those_in_hiding() {
    let rules = compile(AMBUSH);
    let patrol = seat(&rules, "Patrol");
    let (mut truth, mut sampler) = (observe(&rules, patrol, &[]), sampler(&rules, patrol, 6));
    for spot in [[14.3, 11.7], [21.1, 8.2], [30.0, 1.0]] {
        order(&mut truth, "Hide", &[json!(spot)]);
    }
    let mut shots = 0;
    while truth.step() != Step::Over {
        if truth.decision().is_some() {
            shots += usize::from(truth.action_of(0).is_none());
            let worlds = update(&mut sampler, &truth);
            assert_eq!(worlds.len(), 6);
            assert!(worlds.iter().all(|(world, _)| all(world, "Rebel").len() == 3));
        }
        follow(&mut truth, &[0]);
    }
    assert_eq!(shots, 2);
}

#[test]
fn a_figure_that_is_not_where_it_was_guessed_is_still_hiding_somewhere() {
    let rules = compile(&edited(AMBUSH, "point(38in, 2in)", "point(8in, 11in)"));
    let patrol = seat(&rules, "Patrol");
    let mut truth = observe(&rules, patrol, &[]);
    (0..3).for_each(|_| order(&mut truth, "Hide", &[json!([38, 2])]));
    order(&mut truth, "Advance", &[]);
    let worlds = worlds(&truth, patrol, 6);
    assert!(weight_where(&worlds, |world| all(world, "Rebel").len() == 3) > 0.9);
}

/// Blue's four banners have 9^4 ways to march, and its doctrine expects none of the true ones. What
/// each march costs is never shown, so a world has the right purse only if it has the right orders.
const WRITTEN_ORDERS: &str = r#"scenario "Sealed orders"
    side Red, Blue
    extend side { purse: int = 100 secret }
    unit Banner "banner" { heading: place secret }
    terrain Heath
    map Moor of squares {
      | . . . . . . . . . . . . . . .
      | . . . . . . . . . . . . . . .
      | . . . . . . . . . . . . . . .
      ".": Heath
    }
    setup {
      create Banner for Red at B2
      for start in [E2, H2, K2, N2] { create Banner for Blue at start }
    }
    turn { orders, second_thoughts, marches }
    phase orders {
      for army in sides simultaneously { for b in Banner of army { army may act with b } }
    }
    action "March" with b: Banner in orders {
      pick to from neighbours(b)
      quietly { b.heading = to; actor.purse -= to.column + to.row }
    }
    phase second_thoughts { if ask { let sure = choose "Sure?" by Red } }
    var ask: bool = false
    phase marches {
      for b in Banner where b.heading is not none { move b to b.heading }
      quietly { for b in Banner { b.heading = none } }
    }
    doctrine Northward for Blue { prefer "March" by 9 - to.row }
    victory { ending "Dusk" after 3 turns drawn }"#;

#[test]
fn secret_written_orders_are_worked_out_from_where_the_banners_went() {
    // With a decision in between, the orders have been guessed before anything can be seen of them.
    for source in [WRITTEN_ORDERS.to_owned(), edited(WRITTEN_ORDERS, "= false", "= true")] {
        let rules = compile(&source);
        let (red, blue) = (seat(&rules, "Red"), rules.party_named("Blue").unwrap());
        let (mut truth, mut sampler) = (observe(&rules, red, &[]), sampler(&rules, red, 8));
        update(&mut sampler, &truth);
        // People give their orders in any order.
        for to in ["E3", "I3", "J2"] {
            truth.attend(blue);
            order(&mut truth, "March", &[json!(to)]);
        }
        let pass = truth.resolve(&Choice::Pass).unwrap();
        follow(&mut truth, &[pass]);
        while truth.turn() == 1 {
            update(&mut sampler, &truth);
            follow(&mut truth, &[0]);
        }
        let weight = weight_where(&update(&mut sampler, &truth), |world| {
            world.view(Reader::Referee).sides == truth.view(Reader::Referee).sides
        });
        assert!(weight > 0.9, "{weight}");
    }
}

#[test]
fn a_masked_unit_that_turns_out_to_be_a_decoy_leaves_the_real_one_among_the_rest() {
    let rules = compile(
        r#"scenario "Shells"
        side Seeker, Hider
        unit Shell "shell"
        unit Pea "pea": Shell { masked as Shell }
        unit Blank "blank": Shell { masked as Shell }
        setup {
          create Pea for Hider
          for shell in 1..4 { create Blank for Hider }
          shuffle Shell
        }
        turn { seek }
        phase seek { Seeker acts }
        action "Lift" { pick shell from Shell; reveal shell; if shell is Blank { remove shell } }
        victory { ending "Found" when any(Pea where it is not masked) won by Seeker }"#,
    );
    let seeker = seat(&rules, "Seeker");
    let (mut truth, mut sampler) =
        (observe(&rules, seeker, &[1, 2, 0, 1]), sampler(&rules, seeker, 12));
    while truth.decision().is_some() {
        let worlds = update(&mut sampler, &truth);
        assert!(worlds.iter().all(|(world, _)| all(world, "Pea").len() == 1));
        let blanks = all(&truth, "Blank").len();
        assert!(blanks == 0 || tally(&worlds).len() > 1);
        let lifts_a_blank = |&index: &usize| {
            let mut trial = Game::new(rules.clone(), Journal::off());
            trial.set_state(truth.state());
            trial.advance(index).is_ok() && trial.outcome().is_none()
        };
        let index = (0..=blanks).find(lifts_a_blank).unwrap_or(0);
        follow(&mut truth, &[index]);
    }
    assert!(all(&truth, "Blank").is_empty());
}

#[test]
fn worlds_follow_each_kind_of_ruling() {
    let rules = compile(&edited(AMBUSH, "after 4 turns", "after 9 turns"));
    let patrol = seat(&rules, "Patrol");
    let (mut truth, mut sampler) = (observe(&rules, patrol, &[]), sampler(&rules, patrol, 4));
    for spot in [[14.3, 11.7], [21.1, 18.2], [30.0, 1.0]] {
        order(&mut truth, "Hide", &[json!(spot)]);
    }
    update(&mut sampler, &truth);
    for ruling in [
        Ruling::Move { unit: 1, to: json!([3.5, 4]) },
        Ruling::Award { side: "Rebels".to_owned(), points: "-3/2".to_owned() },
        Ruling::Reveal { unit: 3 },
        Ruling::Move { unit: 3, to: Value::Null },
        Ruling::Remove { unit: 3 },
    ] {
        truth.rule(&ruling).or_explain(&rules);
        assert_eq!(update(&mut sampler, &truth).len(), 4, "{ruling:?}");
        order(&mut truth, "Wait", &[]);
        assert_eq!(update(&mut sampler, &truth).len(), 4, "after {ruling:?}");
    }
    let afresh = worlds(&truth, patrol, 4);
    assert!(afresh.iter().all(|(world, _)| all(world, "Rebel").len() == 2));
}

/// The first half of a thief raid, and the seat that plays a side in it.
fn half_a_raid(side: &str, seed: u64) -> (Vec<usize>, Reader) {
    let rules = scenario("thief");
    let mut course = course(&lineup(rules, "doctrine"), seed);
    course.truncate(course.len() / 2);
    let reader = after(rules, &course).reader_named(side).unwrap();
    while after(rules, &course).view(reader).decision.is_none() {
        course.pop();
    }
    (course, reader)
}

#[test]
fn in_the_middle_of_a_raid_both_seats_get_varied_worlds_that_play_on() {
    let rules = scenario("thief");
    for side in ["Thief", "Empire"] {
        let mut distinct = 0;
        for seed in 1..=3 {
            let (course, reader) = half_a_raid(side, seed);
            let worlds = worlds(&observe(rules, reader, &course), reader, 4);
            distinct += tally(&worlds).len();
            for (game, _) in worlds {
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
        let [real, twin] =
            courses.map(|course| worlds(&observe(rules, reader, &course), reader, 2));
        assert_eq!(tally(&real), tally(&twin), "{side}");
    }
}
