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
    assert_eq!(against_knight["roll"]["outcomes"], json!([]));
    assert_eq!(against_knight["roll"]["secrets"], json!(["shape #2's armour"]));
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
fn the_odds_of_dice_that_are_taken_from_a_value_are_those_of_the_dice() {
    let source = edited(AMBUSH, "if 2d6 >= 11 { omen += 1 }", "omen -= d3");
    let roll = &preview(&source, "Pray", json!([]))["roll"];
    assert_eq!((&roll["name"], &roll["outcomes"][0]["value"]), (&json!("d3"), &json!("1")));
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
    let umpire = start(AMBUSH, 1);
    let cells = [json!("C1"), json!("E1")];
    assert_eq!(umpire.sees(Who::Spectator, &json!("A1"), &cells).unwrap(), [true, false]);
    assert!(umpire.sees(Who::Spectator, &json!("Z9"), &cells).is_err());
}

#[test]
fn a_secret_that_only_some_throws_lead_to_still_keeps_the_odds_back() {
    let roll = "var luck: int secret to Blue\nroll blessed() = d6 == 6 and luck == 0\n\
                action \"Hope\" { if blessed() { omen += 1 } }";
    let roll = &preview(&format!("{AMBUSH}{roll}"), "Hope", json!([]))["roll"];
    assert_eq!((&roll["outcomes"], &roll["secrets"]), (&json!([]), &json!(["luck"])));
}

#[test]
fn a_preview_cannot_look_through_the_eyes_of_another_side() {
    let peek = |value: i64| {
        let rules = format!(
            "var luck: int secret to Blue\nsetup {{ luck = {value} }}\n\
             action \"Peek\" {{ if (as Blue: luck) > 3 {{ move the Scout to B1 }} }}"
        );
        preview(&format!("{AMBUSH}{rules}"), "Peek", json!([]))
    };
    assert_eq!(peek(1), peek(6));
}

#[test]
fn the_odds_of_a_mutiny_are_said_to_rest_on_the_rival_offer() {
    let mut umpire = Umpire::start(seating(scenario("divided-loyalties")), 1).unwrap();
    choose(&mut umpire, "Godric", Choice::Answer(json!(40))).unwrap();
    choose(&mut umpire, "Ranulf", Choice::Answer(json!(90))).unwrap();
    let (godric, call) = (who(&umpire, "Godric"), order("Call the codeword", json!([])));
    let roll = loop {
        umpire.play_bots();
        if let Ok(preview) = umpire.preview(godric, &call) {
            break preview.roll.unwrap();
        }
        let asked = umpire.asked_people().next().unwrap();
        let options = umpire.scene(asked).view.decision.unwrap().options;
        umpire.choose(asked, &options.last().unwrap().choice).unwrap();
    };
    assert_eq!((roll.name.as_str(), roll.outcomes.len()), ("allegiance", 0));
    assert!(
        matches!(roll.secrets.as_deref(), Some([offer]) if offer.contains("Ranulf")),
        "{:?}",
        roll.secrets
    );
}

#[test]
fn the_ruler_goes_by_what_a_sentry_sees() {
    let mut sources = scenario("blow-the-bridge").program.sources.clone();
    let posts = "setup {\n\
        (create Watchman for Defender at point(18in, 26in)).facing = 90\n\
        create Watchman for Defender at point(22in, 26in)\n\
        if choose \"Ready?\" by Defender { nothing }\n}\nsetup ";
    sources[0].text = sources[0].text.replacen("setup ", posts, 1);
    let request = scn_compile::Request { entry: Some(&sources[0].name), ..Default::default() };
    let program = Arc::new(scn_compile::compile(request, &sources).program.unwrap());
    let rules = Rules::new(program.clone(), program.default_options()).unwrap();
    let umpire = Umpire::start(seating(&rules), 1).unwrap();
    let units = umpire.game().units(scn_engine::Reader::Spectator);
    let [sentry, beyond] =
        [units.len() - 2, units.len() - 1].map(|index| json!(units[index].handle));

    let (ahead, behind, over_the_hedge) = (json!([20, 26]), json!([16, 26]), json!([21, 26]));
    let spots = [ahead, behind, over_the_hedge, beyond];
    assert_eq!(umpire.sees(Who::Spectator, &sentry, &spots).unwrap(), [true, false, false, false]);
    assert_eq!(umpire.sees(Who::Spectator, &json!([18, 26]), &spots).unwrap(), [true; 4]);
}

#[test]
fn secret_rules_of_sight_and_movement_do_not_show_in_what_a_seat_is_offered() {
    let rules = "secret fog to Blue {\nsight(place) blocked when place == B1\n\
                 extend movement walking(unit, from, to) { blocked when to == C1 }\n}";
    let mut umpire = start(&format!("{AMBUSH}{rules}"), 1);
    let sees = |name| umpire.sees(who(&umpire, name), &json!("A1"), &[json!("C1")]).unwrap();
    assert_eq!([sees("Red"), sees("Blue")], [[true], [false]]);
    choose(&mut umpire, "Red", order("Walk", json!(["C1"]))).unwrap();
    assert!(log(&umpire, "Red").contains("moves from A1 to B1"));
}
