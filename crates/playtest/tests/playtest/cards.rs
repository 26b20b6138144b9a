//! Games with cards keep their secrets, and the sampler keeps up with them.

use std::sync::Arc;

use scn_engine::*;
use scn_ir::SideId;
use scn_playtest::Match;
use scn_playtest::leaks::hunt;
use scn_playtest::sampler::Sampler;
use scn_testing::*;

const SEAT: SideId = SideId(0);

/// One with cards that are played in turn, and one in which they are chosen at once.
fn games() -> [Arc<Rules>; 2] {
    [scenario("command-cards").clone(), compile(&read("tests/language/cards.scn"))]
}

#[test]
fn the_sampler_explains_what_is_played_and_imagines_different_hands() {
    for rules in games() {
        let (lineup, reader) = (lineup(&rules, "random"), Reader::Seat(SEAT));
        let mut table = Match::new(&lineup, Journal::off().observing(reader.bit()));
        let (mut sampler, stream) = (Sampler::new(&lineup, SEAT, 6), &mut Stream::new(1));
        let (mut all, mut explained, mut deals) = (0, 0, Vec::new());
        table.start(3).or_explain(&rules);
        while let Some(index) = table.choose().or_explain(&rules).filter(|_| table.game.turn() < 13)
        {
            let truth = &table.game;
            if matches!(truth.step(), Step::Decision { seat: SEAT, .. }) {
                let (worlds, _) = sampler.update(&truth.observations(SEAT), stream, 1_000_000);
                assert_eq!(worlds.len(), 6);
                for world in worlds {
                    let mut game = Game::new(rules.clone(), Journal::off());
                    game.set_state(world.state);
                    assert_eq!(game.view(reader), truth.view(reader));
                    (all, explained) = (all + 1, explained + usize::from(world.is_explained));
                    let piles = game.view(Reader::Referee).piles;
                    deals.push(piles != truth.view(Reader::Referee).piles);
                }
            }
            table.game.advance(index).or_explain(&rules);
        }
        assert!(all > 0 && explained * 10 >= all * 9, "{explained} of {all}");
        assert!(deals.contains(&true));
    }
}

#[test]
fn the_leak_hunt_finds_nothing_until_a_rule_tells_of_a_hand() {
    let leaks = |source: &str| {
        let rules = compile(source);
        let found = (0..3).map(|seed| hunt(&lineup(&rules, "random"), seed, 8).or_explain(&rules));
        found.fold((0, 0), |(compared, leaks), it| {
            (compared + it.comparisons, leaks + it.leaks.len())
        })
    };
    let sound = read("tests/language/cards.scn");
    assert!(matches!(leaks(&sound), (1.., 0)));
    let draw = "for army in sides { draw from deck to army.hand }";
    assert!(leaks(&edited(&sound, draw, &format!("{draw}; last = first(Red.hand)"))).1 > 0);
}

#[test]
fn a_game_goes_on_from_a_checkpoint_with_all_that_each_seat_has_counted() {
    for rules in games() {
        let whole = played(&lineup(&rules, "random"), 2);
        let mut resumed = Game::new(rules.clone(), Journal::full());
        resumed.resume(whole.journal().lines()).or_explain(&rules);
        assert_eq!(resumed.state().world.piles, whole.state().world.piles);
    }
}

#[test]
fn odds_are_over_all_deals_or_are_refused() {
    let source = read("tests/language/cards.scn")
        + "setup { draw 2 from deck to Red.hand }
           roll next() = random(deck)
           roll two() = chance(Two, deck)
           roll held() = Three is in Red.hand";
    let rules = compile(&source);
    let odds = |name: &str| {
        let mut functions = rules.program.functions.iter();
        let id = functions.position(|it| rules.program.name(it.rule) == name).unwrap();
        let odds = scn_playtest::odds::after_setup(rules.clone(), scn_ir::FunctionId::new(id));
        let outcomes = odds.ok()?.0.outcomes.into_iter();
        Some(Vec::from_iter(outcomes.map(|it| format!("{} {}", it.value, it.chance))).join(", "))
    };
    assert_eq!(odds("next").as_deref(), Some("One 2/5, Two 2/5, Three 1/5"));
    assert_eq!(odds("two").as_deref(), Some("2/5 1"));
    assert_eq!(odds("held"), None);
}

#[test]
fn a_choice_among_cards_that_lie_face_up_is_no_leak() {
    let rules = compile(&edited(
        &read("tests/language/cards.scn"),
        "phase showing { for army in sides { play from army.plan } }",
        "phase showing {
           for army in sides { play from army.plan }
           let found = choose \"Take back\" by Red from discards
           put found from discards in deck
         }",
    ));
    for seed in 0..3 {
        let found = hunt(&lineup(&rules, "random"), seed, 30).or_explain(&rules);
        assert!(found.leaks.is_empty(), "{:?}", found.leaks);
    }
}
