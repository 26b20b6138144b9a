//! Reasons, previews and sight.

use serde_json::json;

use super::*;

const AMBUSH: &str = include_str!("ambush.scn");

fn preview(source: &str, action: &str, picks: Value) -> Value {
    let mut umpire = start(source, 1);
    json!(umpire.preview(who(&umpire, "Red"), &order(action, picks)).unwrap())
}

#[test]
fn an_action_that_is_not_allowed_says_why() {
    let mut umpire = start(AMBUSH, 1);
    choose(&mut umpire, "Red", order("Buy", json!([2]))).unwrap();
    let forms = umpire.scene(who(&umpire, "Red")).forms;
    let refusals: Vec<_> = forms.iter().map(|it| (&*it.action, it.refusal.as_deref())).collect();
    let buy = ("Buy", Some("Red has only 1"));
    assert_eq!((refusals.len(), &refusals[..2]), (6, &[("Walk", None), buy][..]));
}

#[test]
fn an_open_pick_takes_only_units_of_its_kind() {
    let mut umpire = start(AMBUSH, 1);
    let next = json!(umpire.next_pick(who(&umpire, "Red"), "Taunt", &[]).unwrap());
    assert_eq!(next["pick"]["others"], json!([{ "label": "shape #2", "value": 2 }]));
    assert!(choose(&mut umpire, "Red", order("Taunt", json!([[2, 1]]))).is_err());
    choose(&mut umpire, "Red", order("Taunt", json!([[2]]))).unwrap();
}

#[test]
fn the_odds_of_a_roll_rest_on_what_the_seat_knows() {
    let against_knight = preview(AMBUSH, "Strike", json!([2]));
    assert_eq!(against_knight["roll"]["name"], "lands");
    assert_eq!(against_knight["roll"]["outcomes"][1]["value"], "yes");
    assert_eq!(against_knight["roll"]["outcomes"][1]["p"], "2/3");
    let page = edited(AMBUSH, "create Knight", "create Page");
    assert_eq!(preview(&page, "Strike", json!([2])), against_knight);

    let revealed = edited(AMBUSH, "create Knight", "reveal create Knight");
    assert_eq!(preview(&revealed, "Strike", json!([2]))["roll"]["outcomes"][1]["p"], "1/6");
}

#[test]
fn dice_that_are_written_out_have_odds_unless_they_are_secret() {
    let roll = &preview(AMBUSH, "Pray", json!([]))["roll"];
    assert_eq!((&roll["name"], &roll["outcomes"][1]["p"]), (&json!("2d6 >= 11"), &json!("1/12")));
    let secret = edited(AMBUSH, "if 2d6 >= 11 { omen += 1 }", "secretly { omen = 2d6 }");
    assert_eq!(preview(&secret, "Pray", json!([]))["roll"], Value::Null);
}

#[test]
fn a_preview_shows_costs_and_moves_but_no_ambush() {
    let shift = json!([{ "name": "Red's purse", "from": "5", "to": "1" }]);
    assert_eq!(preview(AMBUSH, "Buy", json!([2]))["shifts"], shift);
    let ambush = edited(AMBUSH, "Blue at none", "Blue at B1");
    assert_eq!(
        preview(&ambush, "Walk", json!(["C1"]))["walks"],
        json!([{ "unit": 1, "to": "C1" }])
    );

    let mut umpire = start(&ambush, 1);
    choose(&mut umpire, "Red", order("Walk", json!(["C1"]))).unwrap();
    assert!(log(&umpire, "Red").contains("moves from A1 to B1"));
}

#[test]
fn a_secret_rule_does_not_show_in_a_preview() {
    let rule = "secret toll to Blue { on moved { Red.purse -= 1 } }";
    let walk = |source: &str| preview(source, "Walk", json!(["B1"]));
    assert_eq!(walk(&format!("{AMBUSH}{rule}")), walk(AMBUSH));
    assert_ne!(walk(&format!("{AMBUSH}{}", rule.replace("Blue", "Red"))), walk(AMBUSH));
}

#[test]
fn sight_follows_the_rules() {
    let mut umpire = start(AMBUSH, 1);
    let cells = [json!("C1"), json!("E1")];
    assert_eq!(umpire.sees(Who::Spectator, &json!("A1"), &cells).unwrap(), [true, false]);
    assert!(umpire.sees(Who::Spectator, &json!("Z9"), &cells).is_err());
}
