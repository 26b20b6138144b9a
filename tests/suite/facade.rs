//! The public Rust API.

use scn::{Choice, Game, Scenario, Step};
use serde_json::{Value, json};

use crate::support::{edited, read};

const AUCTION: &str = r#"
scenario "Auction"
side Red, Blue { purse: int = 10 secret }
turn { bidding }
phase bidding { Red acts; Blue acts }
action "Bid" {
  pick amount: int where amount > 0 suggest [1]
  requires amount <= actor.purse else "you cannot afford it"
  actor.purse -= amount
  award amount to actor for "Bid"
}
victory { ending "Sold" after 1 turns }
"#;

fn auction() -> Game {
    Scenario::compile(AUCTION).unwrap().start(1, &[]).unwrap()
}

fn choice(written: Value) -> Choice {
    serde_json::from_value(written).unwrap()
}

#[test]
fn an_open_pick_takes_a_value_that_was_not_suggested_and_a_record_keeps_it() {
    let mut game = auction();
    game.choose(&Choice::action("Bid", [json!(7)])).unwrap();
    game.choose(&choice(json!({ "action": ["Bid", [6]] }))).unwrap();
    let loaded = Game::load(&game.save()).unwrap();
    let Step::Over { ending, winners, .. } = loaded.step() else { panic!("it is not over") };
    assert_eq!((ending.as_str(), winners), ("Sold", vec!["Red".to_owned()]));
}

#[test]
fn an_illegal_move_gets_its_reason_and_changes_nothing() {
    let mut game = auction();
    let before = (game.step(), game.save());
    let refused = [
        (json!({ "action": ["Bid", [11]] }), "you cannot afford it"),
        (json!({ "action": ["Bid", [0]] }), "do not allow that as the amount"),
        (json!({ "action": ["Bid", ["lots"]] }), "cannot take that"),
        (json!({ "action": ["Bid", []] }), "takes 1 value"),
        (json!({ "action": ["Bod", [1]] }), "did you mean \"Bid\""),
        (json!({ "answer": 1 }), "an action is wanted"),
        (json!("pass"), "passing is not allowed"),
    ];
    for (written, reason) in refused {
        let error = game.choose(&choice(written)).unwrap_err();
        assert_eq!(error.code(), "illegal-move");
        assert!(error.to_string().contains(reason), "{error}");
        assert_eq!((game.step(), game.save()), before);
    }
}

#[test]
fn a_seat_sees_its_own_secrets_and_decision_only() {
    let view = auction().view(Some("Blue")).unwrap();
    assert_eq!(view["sides"][0]["fields"], json!({}));
    assert_eq!(view["sides"][1]["fields"], json!({ "purse": 10 }));
    assert_eq!(view["decision"], Value::Null);
    assert_eq!(auction().view(Some("Red")).unwrap()["decision"]["side"], "Red");
    assert_eq!(auction().view(Some("Green")).unwrap_err().code(), "unknown-name");
}

#[test]
fn a_record_cut_off_in_its_last_line_loses_only_that_line() {
    let mut game = auction();
    let (step, saved) = (game.step(), game.save());
    game.choose(&choice(json!({ "action": ["Bid", [1]] }))).unwrap();
    assert_eq!(Game::load(&game.save()[..saved.len() + 9]).unwrap().step(), step);
}

#[test]
fn during_set_up_a_side_names_the_seat_that_has_just_picked_it() {
    let swapped = edited(
        AUCTION,
        "side Red, Blue {",
        "seat North, South
        side Red played by North
        side Blue played by South
        setup { Red.player = South; Blue.player = North; Red acts }
        extend side {",
    );
    let game = Scenario::compile(&swapped).unwrap().start(1, &[]).unwrap();
    assert_eq!(
        game.view(Some("Blue")).unwrap()["sides"],
        game.view(Some("North")).unwrap()["sides"]
    );
    assert_eq!(game.view(Some("Red")).unwrap()["decision"]["side"], "Red");
}

#[test]
fn seats_that_act_at_once_can_choose_in_any_order() {
    let bids = Scenario::compile(&read("tests/language/bids.scn")).unwrap();
    let mut game = bids.start(1, &[]).unwrap();
    assert_eq!(game.waiting().len(), 2);
    game.choose_for("Blue", &choice(json!({ "answer": 7 }))).unwrap();
    assert_eq!(game.waiting(), [game.step()]);
    let again = game.choose_for("Blue", &choice(json!({ "answer": 1 })));
    assert_eq!(again.unwrap_err().code(), "illegal-move");
    game.choose(&choice(json!({ "answer": 4 }))).unwrap();
    assert!(matches!(game.step(), Step::Over { winners, .. } if winners == ["Blue"]));
    assert_eq!(game.waiting(), []);
}

#[test]
fn a_bot_takes_over_a_seat_from_where_the_game_is() {
    let mut game = auction();
    assert_eq!(game.give_to_bot("Red", "genius").unwrap_err().code(), "unknown-name");
    game.give_to_bot("Red", "random").unwrap();
    assert!(matches!(game.step(), Step::Decision { seat, .. } if seat == "Blue"));
    game.give_to_bot("Blue", "random").unwrap();
    assert!(matches!(game.step(), Step::Over { ending, .. } if ending == "Sold"));
}
