//! `scn play`, with its keys typed in advance.

use std::io::{Read as _, Write as _};
use std::process::Stdio;

use scn_engine::{Line, Record};
use serde_json::{Value, json};

use crate::support::*;

const AMBUSH: &str = include_str!("../../crates/umpire/tests/umpire/ambush.scn");
const MARKET: &str = include_str!("../browser/market.scn");

const DRILL: &str = r#"
scenario "Drill"
side Red
unit Man "man"
map Yard of 24in by 12in {}
setup { for x in 1..4 { create Man for Red at point(x * 2in, 2in) } }
turn { drill }
phase drill { Red may act repeatedly }
action "Form up" {
  pick men: list of Man where count(men) >= 2 suggest [Man]
  pick goal: point suggest [point(9in, 9in)]
  pick gap: length where gap <= 3in suggest [1in]
  pick ranks: int where ranks is in 1..3 suggest [1]
}
action "Shout" { pick words: text suggest ["Halt"] }
action "Save" { say "Saved by the bell." }
victory { ending "Dismissed" after 1 turns }
"#;

/// Runs a command with this as all of its input.
pub fn typed(folder: &Folder, command: &str, input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    std::io::Seek::rewind(&mut file).unwrap();
    let words: Vec<&str> = command.split(' ').collect();
    folder.command(&words).stdin(file).output().unwrap().into()
}

fn choices(folder: &Folder, file: &str) -> Vec<Value> {
    let lines = Record::parse(&folder.read(file)).unwrap().lines;
    let choice = |line: &Line| match line {
        Line::Choice { choice, .. } => Some(json!(choice)),
        _ => None,
    };
    lines.iter().filter_map(choice).collect()
}

fn ambush(keys: &str) -> (String, Vec<Value>) {
    let folder = Folder::new().with("a.scn", AMBUSH);
    let run = typed(&folder, "play a.scn --as Red --seed 1 --save a.game", keys).succeeds();
    (run.stdout, choices(&folder, "a.game"))
}

#[track_caller]
fn has_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not next in:\n{text}")).1
    });
}

#[test]
fn two_people_with_no_secrets_play_to_the_end_without_a_pause() {
    let run = typed(&Folder::new(), "play classics/tic-tac-toe", "a1\na1\na2\nb1\nb2\nc1\n");
    let screen = run.succeeds().stdout;
    has_in_order(&screen, &["not allowed", "Game over", "won"]);
    assert!(!screen.contains("Pass to"));
}

#[test]
fn an_order_is_the_same_by_menu_by_name_and_on_one_line() {
    for keys in ["1\n1\n", "walk\nb1\n", "WA B1\n", "walk z9\nwalk b1 c1\nbuy\nback\n1 1\n"] {
        assert_eq!(ambush(keys).1, [json!({ "action": ["Walk", ["B1"]] })], "{keys}");
    }
}

#[test]
fn a_standing_answer_is_given_listed_and_withdrawn() {
    let folder = Folder::new().with("m.scn", MARKET.replace("\"Toll\" by Blue", "\"Toll\" by Red"));
    let keys = "horde\nknock\npay\nknock\nalways ref\nknock\nalways\nalways off 1\nknock\npay\n\
                sneak\nalways turn no\n\nsneak\n\n";
    let command = "play m.scn --as Red --save m.game";
    let screen = typed(&folder, command, keys).succeeds().stdout;
    has_in_order(
        &screen,
        &["`always` before", "1  \"Toll\": refuse, for this game", "asked again"],
    );
    has_in_order(
        &screen,
        &["1  horde  gold 9 → 6\n        The horde is many and feeble.\n        levy ×3\n"],
    );
    let answers: Vec<Value> =
        choices(&folder, "m.game").iter().filter_map(|it| it.get("answer").cloned()).collect();
    assert_eq!(json!(answers), json!(["horde", "pay", "refuse", "refuse", "pay", false, false]));
}

#[test]
fn groups_points_lengths_numbers_and_texts_can_be_typed() {
    let folder = Folder::new().with("d.scn", DRILL);
    let keys = "form #1,3-4 (12, 4.5) 2 3\nform #1\nform all #2 2cm\n\nshout\nsave us?\n\
                save\n/save\n";
    let screen = typed(&folder, "play d.scn --save d.game", keys).succeeds().stdout;
    has_in_order(
        &screen,
        &["do not allow that as the men", "Saved by the bell.", "is saved in d.game"],
    );
    let picks: Vec<Value> =
        choices(&folder, "d.game").iter().map(|it| it["action"][1].clone()).collect();
    let expected = json!([
        [[1, 3, 4], [12.0, 4.5], "2in", 3],
        [[1, 2, 3, 4], [4.0, 2.0], "2cm", 1],
        ["save us?"],
        []
    ]);
    assert_eq!(json!(picks), expected);
}

#[test]
fn reasons_odds_and_costs_come_before_a_move_and_declining_makes_none() {
    let (screen, choices) = ambush("strike #2\nn\npray?\nn\nbuy 2?\n\nbuy\n");
    has_in_order(
        &screen,
        &["not know: shape #2's armour", "cannot be taken back", "8.3%  Omen goes"],
    );
    has_in_order(&screen, &["from 5 to 1", "Buy: Red has only 1"]);
    assert_eq!(choices, [json!({ "action": ["Buy", [2]] })]);
}

#[test]
fn looking_round_shows_only_what_the_seat_knows() {
    let (screen, choices) =
        ambush("help\nmap\nunits\nunit 2\nrules\nrules lands\nscore\nlog all\n");
    let parts = ["undo", "Moor", "Blue: shape #2 at E1", "Orders", "A blow lands", "purse 5"];
    has_in_order(&screen, &parts);
    assert!(!screen.contains("knight") && !screen.contains("lurker"), "{screen}");
    assert!(choices.is_empty());
}

#[test]
fn a_move_can_be_undone_but_not_a_roll() {
    let (screen, choices) = ambush("buy 1\nundo\npray\n\nundo\n");
    has_in_order(&screen, &["Taken back.", "nothing to undo"]);
    assert_eq!(choices, [json!({ "action": ["Pray", []] })]);
}

#[test]
fn people_with_secrets_are_shown_them_only_between_pauses() {
    let folder = Folder::new().with("a.scn", AMBUSH);
    let keys = "\ndraw\n\n\nskip game\n\n\nunits\ndraw\npass\n\n\nunits\nquit\nn\n";
    let screen = typed(&folder, "play a.scn --seed 1", keys).succeeds().stdout;
    let turns: Vec<&str> = screen.split("Pass to ").collect();
    assert_eq!(turns.len(), 5, "{screen}");
    for turn in turns {
        assert_eq!(turn.contains("knight"), turn.starts_with("Blue"), "{turn}");
    }
}

#[test]
fn real_dice_are_asked_for_and_checked() {
    let folder = Folder::new().with("a.scn", AMBUSH);
    let command = "play a.scn --as Red --dice manual";
    let screen = typed(&folder, command, "pray\n\n7\nsix\n6\n5\nscore\n").succeeds().stdout;
    has_in_order(&screen, &["Throw a d6", "cannot show 7", "Type the number", "omen 1"]);
}

#[test]
fn every_bundled_scenario_can_be_left_to_its_doctrine_for_a_while() {
    for (name, _) in scenarios() {
        let command = format!("play {name} --bot doctrine --seed 1");
        let run = typed(&Folder::new(), &command, "more\nunits\nrules all\nscore\nauto\nauto\n");
        has_in_order(&run.succeeds().stdout, &["A bot plays this turn."]);
    }
}

#[test]
fn a_side_that_is_picked_during_set_up_gets_only_its_own_brief() {
    for (flags, seed) in [("--as Empire", 1), ("--as Empire", 2), ("--bot Thief=doctrine", 3)] {
        let command = format!("play thief {flags} --seed {seed}");
        let screen = typed(&Folder::new(), &command, "auto\n".repeat(30)).succeeds().stdout;
        has_in_order(&screen, &["Four strangers", "Game over"]);
        assert!(!screen.contains("one pair of hands") && !screen.contains("Pass to"));
        assert_eq!(screen.matches("wins the roll").count(), 1);
    }
}

#[test]
fn a_unit_and_its_order_can_share_a_line() {
    let keys = "1\n".repeat(6) + "duellist move a2\n";
    let run = typed(&Folder::new(), "play thief --as Thief --seed 3", keys).succeeds();
    has_in_order(&run.stdout, &["Next unit", "the Duellist at A2"]);
}

#[test]
fn a_game_that_is_cut_off_is_saved_and_goes_on_even_from_a_torn_line() {
    let folder = Folder::new().with("a.scn", AMBUSH).with("a.game", "mine");
    let screen = typed(&folder, "play a.scn --as Red", "buy 1\n").succeeds().stdout;
    assert!(screen.ends_with("scn play a-2.game --as Red\n"), "{screen}");
    let torn = folder.read("a-2.game") + "{\"choi";
    let folder = folder.with("a-2.game", torn);
    typed(&folder, "play a-2.game --as Red", "walk b1\n").succeeds();
    typed(&folder, "play a.scn --as Red --save a-2.game", "buy 1\n").succeeds();
    assert_eq!((choices(&folder, "a-2.game").len(), &*folder.read("a.game")), (3, "mine"));
    folder.run("replay a-2.game").succeeds();
}

#[test]
fn a_file_that_holds_something_else_is_left_alone() {
    let folder = Folder::new().with("notes", "mine");
    typed(&folder, "play classics/pig --seed 1 --save pig.game", "").succeeds();
    let saved = folder.read("pig.game");
    for (command, reason) in [
        ("play thief --save notes", "other than a game record"),
        ("play thief --save new.scn", "source file"),
        ("play thief --save pig.game", "holds a game of Pig"),
        ("play pig.game --seed 2", "not started with `--seed 2`"),
        ("play pig.game --set target=7", "not started with `--set target=7`"),
    ] {
        has_in_order(&typed(&folder, command, "auto\n").exits(1).stderr, &[reason]);
    }
    assert_eq!((folder.read("pig.game"), &*folder.read("notes")), (saved, "mine"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_game() {
    let folder = Folder::new().with("a.scn", AMBUSH);
    let mut command = folder.command(&["play", "a.scn", "--as", "Red"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keys = child.stdin.take().unwrap();
    keys.write_all(b"buy 1\n").unwrap();
    let (mut screen, mut byte) = (Vec::new(), [0]);
    while !screen.ends_with(b"purse 3") {
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        screen.extend(byte);
    }
    let kill = format!("kill -INT {}", child.id());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    Run::from(child.wait_with_output().unwrap()).succeeds();
    assert_eq!(choices(&folder, "a.game").len(), 1);
}

#[test]
fn a_scenario_cannot_drive_the_terminal() {
    let source = edited(AMBUSH, "\"Walk\"", "\"Walk\u{1b}[2J\"");
    let run = typed(&Folder::new().with("a.scn", source), "play a.scn --as Red", "1\n1\nrules\n");
    assert!(run.stdout.contains("Walk") || run.stderr.contains("Walk"));
    assert!(!(run.stdout + &run.stderr).contains('\u{1b}'));
}

#[test]
fn a_game_that_a_fault_has_stopped_can_be_wound_back() {
    let source = r#"scenario "Shares"
        side Red
        turn { sharing }
        phase sharing { Red acts }
        action "Hoard" { say "{12 / (turn - 1)}" }
        action "Share" { nothing }
        victory { ending "Dusk" after 1 turns }"#;
    let folder = Folder::new().with("s.scn", source);
    let run = typed(&folder, "play s.scn --save s.game", "hoard\nundo\nshare\n").succeeds();
    assert!(run.stdout.contains("has stopped the game"));
    assert_eq!(choices(&folder, "s.game"), [json!({ "action": ["Share", []] })]);
    assert!(typed(&folder, "play s.scn", "hoard\n\n").stderr.contains("divides by zero"));
}

#[test]
fn an_open_pick_with_no_legal_suggestion_can_be_typed() {
    let source = r#"scenario "Root"
        side Red
        turn { guessing }
        phase guessing { Red acts }
        action "Guess" { pick n: int where n * n == 15241383936 suggest [1] }
        victory { ending "Dusk" after 1 turns }"#;
    let folder = Folder::new().with("s.scn", source);
    typed(&folder, "play s.scn --save s.game", "guess\n123456\n").succeeds();
    assert_eq!(choices(&folder, "s.game"), [json!({ "action": ["Guess", [123_456]] })]);
}
