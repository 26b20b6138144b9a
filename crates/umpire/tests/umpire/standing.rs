//! Answers that are given once for a question that recurs.

use scn_umpire::Until;
use serde_json::json;

use super::*;

const TOLLS: &str = r#"
scenario "Tolls"
side Red { coins: int = 3 }
side Blue
type Reply: one of pay, refuse
var has_pass: bool secret to Red
turn { road }
phase road { Red may act repeatedly }
action "Knock" by Red {
  let reply = choose "Toll" by Blue from Reply
  say "Blue says {reply}."
}
action "Walk" by Red {
  let reply = choose "Toll" by Red from Reply
  say "Red says {reply}."
}
action "Sneak" by Red { secretly to Red { has_pass = choose "Forge a pass" by Red } }
action "Show" by Red {
  let reply = choose "Paper" by Red from 1..(if has_pass then 3 else 2)
  say "{reply}"
}
action "Count" by Red { while choose "Again" by Red { Red.coins += 1 } }
action "Spend" by Red { Red.coins -= choose "Coins" by Red from 0..Red.coins }
victory { ending "Dusk" after 3 turns drawn }
"#;

fn act(umpire: &mut Umpire, action: &str) {
    choose(umpire, "Red", order(action, json!([]))).unwrap();
}

fn always(
    umpire: &mut Umpire,
    name: &str,
    question: &str,
    answer: Option<Value>,
    until: Option<Until>,
) -> Result<(), Refusal> {
    let (question, choice) = (question.to_owned(), answer.map(Choice::Answer));
    umpire.command(who(umpire, name), &Command::Always { question, choice, until })
}

/// The question that a seat is asked, and the answer that is held for it.
fn asked(umpire: &mut Umpire, name: &str) -> Option<(String, Option<Choice>)> {
    umpire.scene(who(umpire, name)).question.map(|question| (question.text, question.held))
}

fn alone() -> Umpire {
    let mut seating = seating(&compile(TOLLS));
    seating.people.truncate(1);
    Umpire::start(seating, 1).unwrap()
}

#[test]
fn an_answer_stands_through_a_restart_until_it_is_withdrawn() {
    let mut umpire = start(TOLLS, 1);
    act(&mut umpire, "Knock");
    always(&mut umpire, "Blue", "Toll", Some(json!("refuse")), Some(Until::GameEnd)).unwrap();
    let file = umpire.take_unsaved();
    let mut umpire = reopened(&umpire, &file);
    act(&mut umpire, "Knock");
    assert_eq!(log(&umpire, "Red").matches("Blue says refuse.").count(), 2);
    let [red, blue] = ["Red", "Blue"].map(|name| umpire.scene(who(&umpire, name)).standing_answers);
    assert_eq!((red.len(), &*blue[0].question, &*blue[0].label), (0, "Toll", "refuse"));

    always(&mut umpire, "Blue", "Toll", None, None).unwrap();
    let file = file + &umpire.take_unsaved();
    let mut umpire = reopened(&umpire, &file);
    act(&mut umpire, "Knock");
    assert_eq!(asked(&mut umpire, "Blue"), Some(("Toll".to_owned(), None)));
}

#[test]
fn an_answer_for_the_turn_lapses_and_is_only_its_givers() {
    let mut umpire = start(TOLLS, 1);
    act(&mut umpire, "Walk");
    always(&mut umpire, "Red", "Toll", None, Some(Until::TurnEnd)).unwrap();
    assert!(log(&umpire, "Red").contains("Red says pay."));
    act(&mut umpire, "Knock");
    choose(&mut umpire, "Blue", Choice::Answer(json!("pay"))).unwrap();
    choose(&mut umpire, "Red", Choice::Pass).unwrap();
    act(&mut umpire, "Walk");
    assert!(asked(&mut umpire, "Red").is_some());
}

#[test]
fn only_an_answer_to_the_waiting_question_can_stand() {
    let mut umpire = start(TOLLS, 1);
    act(&mut umpire, "Knock");
    let mut refusal = |name, question, answer: &str, until| {
        always(&mut umpire, name, question, Some(json!(answer)), until).unwrap_err().reason
    };
    let game = Some(Until::GameEnd);
    assert!(refusal("Red", "Toll", "pay", game).contains("when its question is asked"));
    assert!(refusal("Blue", "Again", "pay", game).contains("when its question is asked"));
    assert!(refusal("Blue", "Toll", "haggle", game).contains("not an answer"));
    assert!(refusal("Blue", "Toll", "pay", None).contains("no standing answer"));
}

#[test]
fn the_game_still_waits_where_going_on_could_tell_another_player_a_secret() {
    for (action, question, answer) in
        [("Sneak", "Forge a pass", json!(false)), ("Show", "Paper", json!(2))]
    {
        for (mut umpire, is_watched) in [(start(TOLLS, 1), true), (alone(), false)] {
            act(&mut umpire, action);
            always(&mut umpire, "Red", question, Some(answer.clone()), Some(Until::GameEnd))
                .unwrap();
            let held = (question.to_owned(), Some(Choice::Answer(answer.clone())));
            assert_eq!(asked(&mut umpire, "Red"), is_watched.then_some(held));
        }
    }
}

#[test]
fn the_question_is_put_when_the_answer_is_not_on_offer() {
    let mut umpire = alone();
    act(&mut umpire, "Spend");
    always(&mut umpire, "Red", "Coins", Some(json!(2)), Some(Until::GameEnd)).unwrap();
    act(&mut umpire, "Spend");
    assert_eq!(asked(&mut umpire, "Red"), Some(("Coins".to_owned(), None)));
}

#[test]
fn undo_and_the_referee_go_back_past_a_standing_answer() {
    for name in ["Red", "referee"] {
        let mut umpire = start(TOLLS, 1);
        act(&mut umpire, "Walk");
        always(&mut umpire, "Red", "Toll", Some(json!("pay")), Some(Until::GameEnd)).unwrap();
        let before = log(&umpire, "Red");
        act(&mut umpire, "Walk");
        assert_ne!(log(&umpire, "Red"), before);
        let file = umpire.take_unsaved();
        let mut umpire = reopened(&umpire, &file);
        undo(&mut umpire, name).unwrap();
        assert_eq!((log(&umpire, "Red"), asked(&mut umpire, "Red")), (before, None));
    }
}

#[test]
fn an_answer_that_would_be_given_for_ever_is_withdrawn() {
    let mut umpire = start(TOLLS, 1);
    act(&mut umpire, "Count");
    always(&mut umpire, "Red", "Again", Some(json!(true)), Some(Until::GameEnd)).unwrap();
    assert_eq!(asked(&mut umpire, "Red"), Some(("Again".to_owned(), None)));
}
