//! An open pick can be made while any value is legal, whether or not it is suggested.

use scn_diagnostic::Code;
use scn_engine::{Choice, Game, Journal, Step};
use scn_playtest::{Lineup, Match};
use scn_testing::*;
use serde_json::json;

fn scenario_with(offer: &str) -> Lineup {
    let source = format!(
        r#"scenario "Deploy"
        side Red, Blue
        unit Man
        map Field of 48in by 48in {{}}
        setup {{ repeat 3 times {{ create Man for Blue at point(40in, 40in) }} }}
        turn {{ deploy }}
        phase deploy {{ repeat 7 times {{ Red acts }} }}
        action "Place" {{
          {offer}
        }}
        victory {{ ending "Ready" after 1 turns drawn }}"#
    );
    Lineup::standard(compile(&source)).unwrap()
}

const PLACING: &str = "pick spot: point where spot.y < 3in and no(Man within 2in of spot) \
    suggest [point(4in, 2in)]\ncreate Man for Red at spot";

#[test]
fn bots_find_a_legal_value_of_any_type_and_a_replay_follows_them() {
    for offer in [
        PLACING,
        "pick n: int where n > 250000 and n < 250003 suggest [1]",
        "pick n: int where 12 / n == 4 suggest [1]",
        "pick gap: length where gap > 7in and gap < 8in suggest [1in]",
        "pick men: list of Man where count(men) == 2 suggest [Man of Red]",
        "pick first_man from Man\npick other: Man where other != first_man suggest [first_man]",
    ] {
        let lineup = scenario_with(offer);
        let game = played(&lineup, 1);
        assert!(game.outcome().is_some(), "{offer}");
        Game::new(lineup.rules().clone(), Journal::full()).replay(&game.record(1)).unwrap();

        let mut batch = Match::new(&lineup, Journal::off());
        batch.play(1).unwrap();
        assert!(batch.game.state().world == game.state().world, "{offer}");
    }
}

#[test]
fn a_person_is_asked_even_if_no_value_is_found() {
    let lineup = scenario_with("pick n: int where n * n == 15241383936 suggest [1]");
    let mut game = Game::new(lineup.rules().clone(), Journal::full());
    game.start().unwrap();
    assert!(matches!(game.step(), Step::Decision { options: 0, .. }));
    let index = game.resolve(&Choice::Action("Place".to_owned(), vec![json!(123_456)])).unwrap();
    game.advance(index).unwrap();

    let fault = Match::new(&lineup, Journal::off()).play(1).unwrap_err();
    assert_eq!(fault.code, Code::DeadEnd);
    assert!(fault.span().is_some());
}

#[test]
fn it_is_a_dead_end_when_every_value_has_been_tried() {
    let lineup = scenario_with("pick man: Man where man.side == Red suggest Man");
    let fault = Game::new(lineup.rules().clone(), Journal::full()).start().unwrap_err();
    assert_eq!(fault.message, "Red must act, but has no legal action");
}

#[test]
fn the_bridge_can_be_deployed_on_when_its_suggested_spots_are_taken() {
    let lineup = lineup(scenario("blow-the-bridge"), "random");
    let mut game = Game::new(lineup.rules().clone(), Journal::full());
    game.start().unwrap();
    let mut spots = [11.0, 12.5, 14.0, 23.0, 24.5, 26.0].into_iter().peekable();
    while let Some(&x) = spots.peek() {
        let offered = game.decision().map(|it| it.options[0].choice.clone());
        let index = match offered {
            Some(Choice::Action(name, picks)) if name == "Deploy" => {
                spots.next();
                let picks = vec![picks[0].clone(), json!([x, 33])];
                game.resolve(&Choice::Action(name, picks)).unwrap()
            }
            _ => 0,
        };
        game.advance(index).unwrap();
    }
    assert!(game.step().branches() > 0);
}
