//! Undo stops at a roll, a reveal, another seat's choice, and whatever could have met a secret.

use serde_json::json;

use super::*;

const AMBUSH: &str = include_str!("ambush.scn");

fn can_undo(source: &str, moves: &[(&str, Choice)]) -> bool {
    let mut umpire = start(source, 1);
    moves.iter().for_each(|(name, choice)| choose(&mut umpire, name, choice.clone()).unwrap());
    undo(&mut umpire, moves[moves.len() - 1].0).is_ok()
}

#[test]
fn it_restores_the_game_and_fires_nothing() {
    let mut umpire = start(&edited(AMBUSH, "by Blue on drawn", "by Blue on game_end"), 1);
    let (before, told) = (umpire.game().state().clone(), log(&umpire, "referee"));
    for _ in 0..2 {
        choose(&mut umpire, "Red", order("Draw", json!([]))).unwrap();
    }
    assert!(choose(&mut umpire, "Red", order("Draw", json!([]))).is_err(), "the deck is empty");
    undo(&mut umpire, "Red").unwrap();
    undo(&mut umpire, "Red").unwrap();
    assert!(undo(&mut umpire, "Red").is_err());
    assert!(*umpire.game().state() == before);
    assert_eq!(log(&umpire, "referee"), told);
    let file = umpire.take_unsaved();
    assert_eq!(file.matches("Draw\",[]").count(), 2, "the file only grows");
    assert!(*reopened(&umpire, &file).game().state() == before);
}

#[test]
fn it_stops_at_a_roll_and_at_a_reveal() {
    let blue = |action| [("Red", Choice::Pass), ("Blue", order(action, json!([])))];
    assert!(can_undo(AMBUSH, &blue("Whistle")));
    assert!(!can_undo(AMBUSH, &blue("Pray")));
    assert!(!can_undo(AMBUSH, &blue("Unmask")));
}

#[test]
fn it_stops_at_the_choice_of_another_seat() {
    let mut umpire = start(AMBUSH, 1);
    choose(&mut umpire, "Red", Choice::Pass).unwrap();
    assert!(umpire.scene(who(&umpire, "Red")).can_undo);
    assert!(undo(&mut umpire, "Blue").is_err());
    choose(&mut umpire, "Blue", order("Whistle", json!([]))).unwrap();
    assert!(undo(&mut umpire, "Red").is_err());
}

#[test]
fn it_stops_where_something_could_be_hidden_whether_or_not_it_is() {
    let walk = [("Red", order("Walk", json!(["B1"])))];
    assert!(!can_undo(AMBUSH, &walk));
    assert!(can_undo(AMBUSH, &[("Red", order("Buy", json!([1])))]));
    let open = edited(AMBUSH, "bool = true", "bool = false");
    assert!(can_undo(&open, &walk));

    let trap = "secret trap to Blue { on moved when to == C1 { Red.purse = 0 } }";
    assert!(!can_undo(&format!("{open}{trap}"), &walk));
    let peek = "on moved when (first(Shape)).armour > 3 { omen = 1 }";
    assert!(!can_undo(&format!("{open}{peek}"), &walk));
}

#[test]
fn it_stops_at_a_score_that_could_hold_secret_points() {
    let source = |award: &str| {
        format!(
            r#"scenario "Peek"
            side Red, Blue
            setup {{ {award} }}
            turn {{ spying }}
            phase spying {{ repeat 2 times {{ Red acts }} }}
            action "Spy" {{ say "Blue has {{score(Blue)}}." }}
            victory {{ ending "Dusk" after 1 turns }}"#
        )
    };
    let (award, spy) = ("award 3 to Blue for \"Loot\"", [("Red", order("Spy", json!([])))]);
    assert!(can_undo(&source(award), &spy));
    assert!(!can_undo(&source(&format!("secretly to Blue {{ {award} }}")), &spy));
}
