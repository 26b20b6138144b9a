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
