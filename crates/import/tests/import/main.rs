//! Small maps, imported and then compiled, and checked for the game that they give.

#![allow(clippy::unwrap_used, clippy::panic)]

mod tiled;
mod vtt;

use std::path::Path;

use scn_engine::{Game, Journal, MapView, Reader};
use scn_import::{Imported, Request};
use scn_testing::cases::framed;

/// The first file is the map. The error is its message.
fn try_import(files: &[(&str, &str)]) -> Result<Imported, String> {
    let read =
        |path: &Path| Ok(files.iter().find(|it| Path::new(it.0) == path).map(|it| it.1.to_owned()));
    let request = Request { map: Path::new(files[0].0), stem: "test", with_picture: true };
    scn_import::import(&request, &read).map_err(|error| error.message)
}

fn import(map: &str) -> Imported {
    try_import(&[("map", map)]).unwrap()
}

/// A game on an imported map, with some more rules.
fn game(imported: &Imported, rules: &str) -> Game {
    let rules = scn_testing::compile(&framed(&format!("{}\n{rules}", imported.source)));
    let mut game = Game::new(rules, Journal::off());
    game.start().unwrap();
    game
}

fn map_of(imported: &Imported) -> MapView {
    game(imported, "").view(Reader::Referee).map.unwrap()
}

/// What a condition comes to on an imported map.
fn holds(imported: &Imported, rules: &str, condition: &str) -> bool {
    let rules = format!("{rules}\nvar answer: bool\nsetup {{ answer = {condition} }}");
    game(imported, &rules).view(Reader::Referee).variables["answer"] == true
}
