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

/// Red and Blue take turns, and Blue can hide in plain view.
fn with_hiding(more: &str) -> String {
    let open = edited(AMBUSH, "bool = true", "bool = false");
    format!("{open}action \"Duck\" by Blue {{ hide Shape }}\n{more}")
}

#[test]
fn a_move_stands_only_once_something_has_gone_out_of_sight() {
    let (walk, pass) = (("Red", order("Walk", json!(["B1"]))), |name| (name, Choice::Pass));
    assert!(can_undo(&with_hiding(""), std::slice::from_ref(&walk)));
    let duck = ("Blue", order("Duck", json!([])));
    assert!(!can_undo(&with_hiding(""), &[pass("Red"), duck, pass("Blue"), walk.clone()]));

    // Red cannot tell whether the die has brought a lurker.
    let newcomer =
        "on turn_start { secretly { if d6 > N { hide create Lurker for Blue at none } } }";
    for never_or_always in ["6", "0"] {
        let source = with_hiding(&newcomer.replace('N', never_or_always));
        assert!(!can_undo(&source, std::slice::from_ref(&walk)));
    }
}

#[test]
fn a_hidden_kind_counts_only_where_it_could_be_met() {
    let walk = [("Red", order("Walk", json!(["B1"])))];
    let mines = |laid: bool, stops: bool| {
        with_hiding(&format!(
            "unit Mine {{ hidden }}\nsetup {{ if {laid} {{ create Mine for Blue at C1 }} }}\n\
             extend movement walking(unit, from, to) {{ stop when {stops} and any(Mine at to) }}"
        ))
    };
    assert!(!can_undo(&mines(true, true), &walk));
    assert!(can_undo(&mines(false, true), &walk));
    assert!(can_undo(&mines(true, false), &walk));
}

#[test]
fn the_reason_is_given_before_and_after_and_tells_no_secret() {
    let reasons = |source: &str, choice: Choice| {
        let mut umpire = start(source, 1);
        let red = who(&umpire, "Red");
        assert_eq!(umpire.scene(red).undo_refusal.unwrap(), "you have made no move yet");
        let before = umpire.preview(red, &choice).unwrap().irreversible;
        choose(&mut umpire, "Red", choice).unwrap();
        before
            .zip(umpire.scene(red).undo_refusal)
            .map(|(before, after)| format!("{before}; {after}"))
    };
    let unseen = "it could meet something unseen; your last move could have met something unseen";
    for place in ["at none", "at B1"] {
        let source = edited(AMBUSH, "Blue at none", &format!("Blue {place}"));
        assert_eq!(reasons(&source, order("Walk", json!(["C1"]))).unwrap(), unseen);
    }
    assert!(reasons(AMBUSH, order("Pray", json!([]))).unwrap().starts_with("it leads to dice"));
    assert_eq!(reasons(AMBUSH, order("Buy", json!([1]))), None);
}

#[test]
fn a_secret_that_the_waiting_rules_hold_does_not_show_in_the_warning() {
    let warning = |bid: i64| {
        let body = format!(
            "{{\nlet bid = 0\nsecretly {{ bid = d1 * {bid} }}\narmy may act\nif bid > 3 {{ omen = d6 }}\narmy may act\n}}"
        );
        let source =
            edited(AMBUSH, "{ army may act repeatedly }", &body.replace("d1", "min(d6, 1)"));
        let mut umpire = start(&source, 1);
        umpire.preview(who(&umpire, "Red"), &order("Buy", json!([1]))).unwrap()
    };
    assert_eq!(warning(1), warning(6));
}

/// The first person's first short move against bots that is not the last of their turn.
fn plain_move(name: &str, action: &str) -> (Umpire, Who, Choice) {
    let mut seats = seating(scenario(name));
    seats.people.truncate(1);
    let mut umpire = Umpire::start(seats, 1).unwrap();
    loop {
        umpire.play_bots();
        let who = umpire.asked_people().next().unwrap();
        let scene = umpire.scene(who);
        let decision = scene.view.decision.unwrap();
        if scene.forms.iter().any(|form| form.action == action && form.refusal.is_none()) {
            let unit = scene.view.units.iter().find(|it| Some(it.handle) == decision.unit).unwrap();
            let (x, y) = unit.base.as_ref().unwrap().centre;
            let group = (action == "Move").then(|| json!([unit.handle]));
            let picks = group.into_iter().chain([json!([x + 1.0, y])]).collect();
            let choice = Choice::Action(action.to_owned(), picks);
            let warning = umpire.preview(who, &choice).unwrap().irreversible;
            if !warning.is_some_and(|it| it.contains("passes on") || it.contains("dice")) {
                return (umpire, who, choice);
            }
            umpire.choose(who, &choice).unwrap();
            continue;
        }
        let is_pass = |offer: &&scn_engine::Offer| offer.choice == Choice::Pass;
        let pass = decision.options.iter().find(is_pass).filter(|_| decision.interrupt.is_some());
        umpire.choose(who, &pass.unwrap_or(&decision.options[0]).choice).unwrap();
    }
}

#[test]
fn a_plain_move_can_be_taken_back_in_the_bundled_scenarios() {
    let moves = [("troy", "Move"), ("blow-the-bridge", "Walk"), ("divided-loyalties", "Move")];
    for (name, action) in moves {
        let (mut umpire, who, choice) = plain_move(name, action);
        let view = umpire.scene(who).view;
        assert_eq!(umpire.preview(who, &choice).unwrap().irreversible, None, "{name}");
        umpire.choose(who, &choice).unwrap();
        umpire.play_bots();
        let scene = umpire.scene(who);
        assert_eq!(scene.undo_refusal, None, "{name}");
        umpire.command(who, &Command::Undo { ticket: scene.ticket }).unwrap();
        assert_eq!(umpire.scene(who).view, view, "{name}");
        let file = umpire.take_unsaved();
        assert!(reopened(&umpire, &file).game().state() == umpire.game().state(), "{name}");
    }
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
