//! The terminal and `scn pipe` say how a game stands and how it came out.

use std::io::Write as _;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

fn heist() -> Folder {
    Folder::new().with("heist.scn", include_str!("../browser/heist.scn"))
}

fn fed(arguments: &[&str], input: &str) -> String {
    let folder = heist();
    let mut command = folder.command(arguments);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[track_caller]
fn has_all(screen: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(screen.contains(piece), "no {piece:?} in:\n{screen}"));
}

#[test]
fn the_terminal_shows_how_the_game_stands() {
    let screen = fed(&["play", "heist.scn", "--bot", "Watch=random"], "1\n\nscore\nunits\n");
    let pieces = [
        "Turn 1 of 2",
        "Alarm: 0 of 3, Robbers' points: 0 of 3",
        "At 3 or more (quota) when the game ends, it is won by Robbers.",
        "captain #4 at (6, 14) (rendezvous (20, 10))",
        "with captain #4",
    ];
    has_all(&screen, &pieces);
}

#[test]
fn a_game_that_is_told_ends_with_its_reasons_and_its_points_by_source() {
    let screen = fed(&["run", "heist.scn", "--bot", "random", "--seed", "1"], "");
    let pieces =
        ["Turn 2 was the last.", "needing 3 or more (quota).", "  Silver  ", "Wanted: robber #5"];
    has_all(&screen, &pieces);
}

#[test]
fn a_program_can_ask_where_a_figure_may_be_put() {
    let values = json!([[12, 14], [12, 4], "nowhere"]);
    let query =
        json!({ "seat": "Robbers", "ask": "allowed", "action": "Deploy", "values": values });
    let written = fed(&["pipe", "heist.scn", "--bot", "Watch=random"], &format!("{query}\n"));
    let lines: Vec<Value> =
        written.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[1]["scene"]["view"]["progress"]["turn_limit"], 2);
    assert_eq!(lines[2]["answer"], json!([true, false, false]));
}

fn story_of(source: &str) -> String {
    let folder = Folder::new().with("game.scn", cases::framed(source));
    folder.run("run game.scn --bot random --seed 1").succeeds().stdout
}

#[test]
fn dice_that_change_a_value_are_told_without_that_value() {
    let story = story_of(
        "unit Man { wounds: int = 7, damage: dice = d[3, 3] }\n\
        procedure hit(m: Man) { m.wounds -= m.damage; m.wounds = max(0, m.wounds - d[2, 2]) }\n\
        setup { hit(create Man for Red) }",
    );
    has_all(&story, &["Hit (damage): d[3, 3] rolls 3\n", "Hit: d[2, 2] rolls 2\n"]);
}

#[test]
fn a_figure_that_stops_short_of_its_point_is_told_where() {
    let story = story_of(
        "unit Man\nmap Yard of 24in by 24in { }\nmovement walking(unit, ground) { cost 1 }\n\
        setup { create Man for Red at point(2in, 12in) }\nphase only { Red acts with the Man }\n\
        action \"Move\" with m: Man {\npick goal from [point(12in, 12in)]\n\
        move m to goal by walking up to 6in\n}",
    );
    has_all(&story, &["moves from (2, 12) to (8, 12)"]);
    assert!(!story.contains("to (12, 12)"), "{story}");
}

#[test]
fn a_place_has_one_title_in_the_key_and_the_roster() {
    let story = story_of(
        "unit Foot\nterrain Town\nmap Vale of squares {\n| B\n\"B\": Town Burgau \"The Burg\"\n}\n\
        setup { create Foot for Red at Burgau }",
    );
    has_all(&story, &["B The Burg (A1)", "Foot #1 at The Burg"]);
}
