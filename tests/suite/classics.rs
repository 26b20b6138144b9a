//! The classic games against figures computed independently, with OpenSpiel 2.0.2.

use std::collections::HashSet;

use scn_engine::{Reader, Step};
use serde_json::{Value, json};

use crate::support::*;

fn tree(game: &str, flags: &str) -> Value {
    Folder::new().run(&format!("tree classics/{game} {flags} --json")).succeeds().json()
}

fn uniform_play(game: &str, games: u32) -> Value {
    let command = format!("sim classics/{game} --games {games} --bot random --seed 1 --json");
    Folder::new().run(&command).succeeds().json()
}

/// Within four standard errors.
#[track_caller]
fn assert_first_wins(report: &Value, rate: f64) {
    let error = (rate * (1.0 - rate) / report["games"].as_f64().unwrap()).sqrt();
    let found = report["seats"]["First"]["win_rate"].as_f64().unwrap();
    assert!((found - rate).abs() < 4.0 * error, "{found} is far from {rate}");
}

#[test]
fn tic_tac_toe() {
    let tree = tree("tic-tac-toe", "");
    assert_eq!(tree["nodes"], json!([9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]));
    assert_eq!(tree["terminals"], 255168);
    assert_eq!(tree["wins"], json!({ "First": "737/1260", "Second": "121/420" }));
    assert_eq!(tree["expected"], json!({ "First": "187/630", "Second": "-187/630" }));
    assert_first_wins(&uniform_play("tic-tac-toe", 10_000), 737.0 / 1260.0);
}

#[test]
fn connect_four() {
    let nodes = json!([7, 49, 343, 2401, 16807, 117649, 823536]);
    assert_eq!(tree("connect-four", "--depth 7")["nodes"], nodes);
    assert_first_wins(&uniform_play("connect-four", 5000), 0.555);
}

#[test]
fn breakthrough() {
    assert_eq!(tree("breakthrough", "--depth 4")["nodes"], json!([22, 484, 11132, 256036]));
}

#[test]
fn othello() {
    assert_eq!(tree("othello", "--depth 7")["nodes"], json!([4, 12, 56, 244, 1396, 8200, 55092]));
}

/// In 20,000 games of OpenSpiel's the moves had a mean of 109.3 and a standard deviation of 24.8.
#[test]
fn gomoku() {
    assert_eq!(tree("gomoku", "--depth 2")["nodes"], json!([225, 225 * 224]));
    let moves = uniform_play("gomoku", 2000)["mean_decisions"].as_f64().unwrap();
    assert!((moves - 109.3).abs() < 2.4, "{moves}");
}

#[test]
fn leduc_poker() {
    let tree = tree("leduc-poker", "");
    assert_eq!(tree["terminals"], 5520);
    assert_eq!(tree["wins"], json!({ "First": "95/192", "Second": "41/96" }));
    assert_eq!(tree["expected"], json!({ "First": "-5/64", "Second": "5/64" }));
}

#[test]
fn pig() {
    let report = uniform_play("pig", 10_000);
    assert_first_wins(&report, 0.512658);
    let decisions = report["mean_decisions"].as_f64().unwrap();
    assert!((decisions - 120.90).abs() < 1.5, "{decisions}");
}

#[test]
fn kuhn_poker() {
    let tree = tree("kuhn-poker", "");
    assert_eq!(tree["terminals"], 30);
    assert_eq!(tree["expected"], json!({ "First": "1/8", "Second": "-1/8" }));
}

#[test]
fn kuhn_poker_has_twelve_views_at_decisions() {
    let (mut open, mut views) = (vec![Vec::new()], HashSet::new());
    while let Some(course) = open.pop() {
        let game = after(scenario("classics/kuhn-poker"), &course);
        if let Step::Decision { seat, .. } = game.step() {
            views.insert(json!(game.view(Reader::Seat(seat))).to_string());
        }
        open.extend((0..game.step().branches()).map(|index| [&course[..], &[index]].concat()));
    }
    assert_eq!(views.len(), 12);
}

#[test]
fn a_tree_that_is_too_big_is_refused_without_being_walked() {
    for game in ["connect-four", "connect-four --depth 11", "breakthrough", "pig"] {
        let run = Folder::new().run(&format!("tree classics/{game}")).exits(1);
        assert!(run.stderr.contains("too big to count"), "{}", run.stderr);
    }
}
