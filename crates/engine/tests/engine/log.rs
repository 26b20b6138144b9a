//! The log tells each thing once, and leaves nothing out that is news.

use scn_engine::{Game, Journal, Rules, Ruling};
use scn_ir::{Edition, Program};
use scn_testing::*;

const GRID: &str = r#"terrain Field
    map Strip of squares {
      | . . . .
      ".": Field
    }
    movement walking(unit, from, to) { stop when any(Snare at to) }
    setup { create Man for Red at A1; create Man for Blue at D1 }
    "#;

const TABLE: &str = r#"terrain Field
    map Green of 24in by 24in { Field box (0, 0) to (24, 24) }
    movement walking(unit, ground) { cost 1 }
    setup { create Man for Red at point(2in, 2in); create Man for Blue at point(20in, 2in) }
    "#;

fn scenario(ground: &str, rules: &str) -> String {
    format!(
        r#"scenario "Drill"
        side Red, Blue
        unit Man "man" {{ base: length = 1in }}
        unit Snare "snare" {{ hidden }}
        turn {{ drill }}
        phase drill {{ for m in Man of Red {{ Red acts with m }} }}
        victory {{ ending "Dusk" after 1 turns drawn }}
        {ground}{rules}"#
    )
}

/// What a seat reads of a game in which the first option is always taken, without the headings.
fn log_of(mut game: Game, seat: &str) -> Vec<String> {
    game.start().unwrap();
    while game.outcome().is_none() {
        game.advance(0).unwrap();
    }
    let lines = game.journal().entries().filter_map(|entry| entry.text_for(Some(seat)));
    let is_heading = |line: &&str| ["Turn 1", "Drill", "Dusk. Nobody wins."].contains(line);
    lines.filter(|line| !is_heading(line)).map(String::from).collect()
}

fn log(ground: &str, rules: &str, seat: &str) -> Vec<String> {
    log_of(Game::new(compile(&scenario(ground, rules)), Journal::full()), seat)
}

const MARCH: &str = r#"action "March" with m: Man { pick to from [C1]; move m to to by walking }"#;

#[test]
fn an_order_stands_for_the_move_that_it_names() {
    assert_eq!(log(GRID, MARCH, "Blue"), ["Red, man #1: March (C1)"]);
}

#[test]
fn a_move_that_ends_elsewhere_is_told() {
    let rules = format!("{MARCH}\nsetup {{ create Snare for Blue at B1 }}");
    assert_eq!(log(GRID, &rules, "Red"), ["Red, man #1: March (C1)", "man #1 moves from A1 to B1"]);
}

#[test]
fn whoever_does_not_hear_the_order_is_told_the_move() {
    let secret = MARCH.replace("Man {", "Man secretly {");
    assert_eq!(log(GRID, &secret, "Red"), ["Red, man #1: March (C1)"]);
    assert_eq!(log(GRID, &secret, "Blue"), ["man #1 moves from A1 to C1"]);
    let quiet = MARCH.replace("Man {", "Man quietly {");
    assert_eq!(log(GRID, &quiet, "Red"), ["man #1 moves from A1 to C1"]);
}

#[test]
fn on_a_table_an_order_stands_for_one_move_of_its_own_side() {
    let charge = r#"action "Charge" with m: Man {
        pick foe from Man of Blue
        move m to foe by walking up to 6in
        move foe to point(22in, 2in)
        move m to point(2in, 9in)
    }"#;
    let told = log(TABLE, charge, "Blue");
    assert_eq!(told.len(), 3, "{told:?}");
    assert!(told[1].starts_with("man #2 moves") && told[2].starts_with("man #1 moves from (8"));
}

#[test]
fn words_stand_for_a_removal_only_if_it_follows_in_their_block() {
    let fate = |lines: &str| {
        let rules = format!("action \"Rest\" with m: Man quietly {{ {lines} }}");
        log(GRID, &rules, "Blue")
    };
    assert_eq!(fate(r#"say "{m} deserts."; remove m"#), ["man #1 deserts."]);
    let both = ["man #1 is hit.", "man #1 is removed"];
    assert_eq!(fate(r#"say "{m} is hit."; if turn == 1 { remove m }"#), both);
    assert_eq!(fate(r#"say to Red "{m} deserts."; remove m"#), ["man #1 is removed"]);
    let retreat = ["man #1 retreats.", "man #1 moves from A1 to B1"];
    assert_eq!(fate(r#"say "{m} retreats."; move m to B1"#), retreat);
    assert_eq!(fate(r#"say "{m} flees to {B1}."; move m to B1"#), ["man #1 flees to B1."]);
}

/// Otherwise the missing line would tell that the one who was unseen is the one who came to light.
#[test]
fn words_about_an_unseen_unit_stand_for_nothing() {
    let rules = r#"action "Rest" with m: Man quietly {
        let snare = create Snare for Red at B1
        say "{snare} creaks."
        reveal snare
        remove snare
    }"#;
    assert!(log(GRID, rules, "Blue").last().unwrap().ends_with("is removed"));
    assert!(log(GRID, rules, "Red").last().unwrap().ends_with("is revealed"));
}

#[test]
fn a_secret_order_changes_nothing_of_what_others_read() {
    let rules = |lines: &str| {
        format!(
            r#"action "March" with m: Man {{ pick to from [C1]; {lines}; move m to to by walking }}"#
        )
    };
    let with_aside = rules(r#"secretly to Red { let sure = choose "Sure?" by Red }"#);
    assert_eq!(log(GRID, &with_aside, "Blue"), log(GRID, &rules("nothing"), "Blue"));
}

#[test]
fn set_up_tells_what_a_quiet_order_or_a_ruling_does() {
    let rules = r#"setup { play posting }
        phase posting { Blue acts }
        action "Post" in posting quietly { create Man for Blue at C1 }
        action "Rest" with m: Man quietly { nothing }"#;
    assert_eq!(log(GRID, rules, "Red"), ["Posting", "man #3 enters play for Blue at C1"]);

    let mut game = Game::new(compile(&scenario(GRID, rules)), Journal::full());
    game.start().unwrap();
    game.rule(&Ruling::Remove { unit: 1 }).unwrap();
    assert_eq!(game.journal().entries().last().unwrap().text, "man #1 is removed");
}

#[test]
fn a_stored_game_and_a_test_keep_every_line() {
    let source = scenario(GRID, MARCH);
    let program = Program { edition: Edition::FIRST, ..(*compile(&source).program).clone() };
    let stored = Rules::new(program.into(), Vec::new()).unwrap();
    for (rules, journal) in [(stored, Journal::full()), (compile(&source), Journal::unabridged())] {
        let whole = [
            "man #1 enters play for Red at A1",
            "man #2 enters play for Blue at D1",
            "Red, man #1: March (C1)",
            "man #1 moves from A1 to C1",
        ];
        assert_eq!(log_of(Game::new(rules, journal), "Blue"), whole);
    }
}
