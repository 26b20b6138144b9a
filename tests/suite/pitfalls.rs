//! Faults met in other game engines, where the language cannot state the right result itself.
//! The rest are in `tests/pitfalls/`; a misspelt event and a true loop are among the `.cases`.

use std::collections::HashSet;

use scn_engine::{Game, Journal, Line, Reader, Step};
use scn_playtest::sim::game_seed;
use scn_playtest::{Bots, Match};

use crate::support::*;

#[test]
fn reload_in_the_middle_of_a_trigger_keeps_frames_queue_timers_and_dice() {
    let scenario = scn::Scenario::compile(&read("tests/pitfalls/reload.scn")).unwrap();
    let [mut steady, mut reloaded] = [(); 2].map(|()| scenario.start(4, &[]).unwrap());
    let mut decisions = 0;
    while let scn::Step::Decision { options, .. } = steady.step() {
        reloaded = scn::Game::load(&reloaded.save()).unwrap();
        for game in [&mut steady, &mut reloaded] {
            game.choose(&options[decisions % 2].choice).unwrap();
        }
        decisions += 1;
    }
    assert_eq!(decisions, 4);
    assert_eq!(reloaded.save(), steady.save());
}

#[test]
fn no_view_or_log_holds_a_secret_from_the_first_state_on() {
    let source = edited(&read("tests/leaks/sound.scn"), "code = d6", "code = 770000 + d6");
    let mut game = scn::Scenario::compile(&source).unwrap().start(1, &[]).unwrap();
    while let scn::Step::Decision { options, .. } = game.step() {
        let given = |seat| {
            // That there are peas is an open rule; which cup holds one is the secret.
            let mut view = game.view(seat).unwrap();
            for key in ["kinds", "chapters", "terms"] {
                view["rulebook"][key].take();
            }
            format!("{view} {:?}", game.log(seat).unwrap())
        };
        for secret in ["77000", "pea", "false bottom"] {
            assert!(given(Some("Hider")).contains(secret), "{secret}");
            assert!(!given(Some("Seeker")).contains(secret), "{}", given(Some("Seeker")));
        }
        game.choose(&options[0].choice).unwrap();
    }
    assert!(!game.log(Some("Seeker")).unwrap().is_empty());
}

#[test]
fn the_rulebook_has_a_way_to_win_that_a_pack_adds() {
    let scenario = scn::Scenario::open(&format!("{ROOT}/tests/pitfalls/handler-order.scn"));
    let view = scenario.unwrap().start(1, &[]).unwrap().view(Some("Red")).unwrap();
    let rules = view["rulebook"]["rules"].as_array().unwrap();
    let ending = rules.iter().find(|rule| rule["name"] == "Rout").unwrap();
    assert_eq!(ending["class"], "ending");
    assert_eq!(ending["doc"], "An army that has fled loses.");
}

#[test]
fn a_bot_that_thinks_longer_does_not_change_the_dice() {
    let rules = scenario("classics/pig");
    let dice = |thoughts: usize| -> Vec<Line> {
        let mut table = Match::new(&lineup(rules, "random"), Journal::full());
        table.start(1).unwrap();
        while let Some(index) = table.choose().unwrap() {
            for _ in 0..thoughts {
                table.bots.decide(&mut table.game).unwrap();
            }
            follow(&mut table.game, &[index]);
        }
        table.game.journal().lines().iter().filter(|line| line.is_chance()).cloned().collect()
    };
    let (quick, slow) = (dice(0), dice(3));
    assert_eq!(quick[..25], slow[..25]);
    assert_ne!(quick.len(), slow.len(), "the bots should have played differently");
}

#[test]
fn each_game_has_its_own_seed_even_in_neighbouring_batches() {
    let seeds: HashSet<u64> =
        (0..10_000).map(|n| game_seed((n / 1000).into(), n % 1000).0).collect();
    assert_eq!(seeds.len(), 10_000);
}

#[test]
fn a_bot_with_the_queen_moves_alike_against_the_jack_and_the_king() {
    // This doctrine tries its best to look at the other card.
    let peeking = r#"doctrine Peeking for First { 
        prefer "Call" by d3 - 2
        prefer "Call" by 9 when Second.card == jack }"#;
    let rules = compile(&(read("scenarios/classics/kuhn-poker.scn") + peeking));
    for bot in ["random", "Straight", "Peeking"] {
        let moves = |mut game: Game| -> Vec<usize> {
            assert!(matches!(game.step(), Step::Decision { options: 2, .. }));
            assert_eq!(game.view(Reader::Referee).sides[0].fields["card"], "queen");
            let decide = |seed| Bots::new(lineup(&rules, bot), seed).decide(&mut game).unwrap();
            (0..30).map(decide).collect()
        };
        let [jack, king] = [0, 1].map(|card| moves(after(&rules, &[1, card, 0, 1])));
        assert_eq!(jack, king, "{bot}");
    }
}
