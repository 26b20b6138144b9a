//! A game between people, as every front end runs it.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod aids;
mod bundled;
mod choices;
mod forecasts;
mod resuming;
mod standing;
mod table;
mod undo;
mod winding_back;

use std::sync::Arc;

use scn_engine::{Choice, Record, Rules};
use scn_playtest::Lineup;
use scn_umpire::{Command, Refusal, Seating, Umpire, Who};
use serde_json::Value;

use scn_testing::*;

/// A person in every seat that plays to win.
fn seating(rules: &Arc<Rules>) -> Seating {
    let lineup = Lineup::standard(rules.clone()).unwrap();
    Seating { lineup, people: rules.players().collect(), real_dice: false }
}

fn start(source: &str, seed: u64) -> Umpire {
    Umpire::start(seating(&compile(source)), seed).unwrap()
}

fn who(umpire: &Umpire, name: &str) -> Who {
    umpire.who_named(name).unwrap()
}

fn order(action: &str, picks: Value) -> Choice {
    Choice::Action(action.to_owned(), picks.as_array().unwrap().clone())
}

fn choose(umpire: &mut Umpire, name: &str, choice: Choice) -> Result<(), Refusal> {
    let who = who(umpire, name);
    let ticket = umpire.scene(who).ticket;
    umpire.command(who, &Command::Choose { ticket, choice })
}

fn undo(umpire: &mut Umpire, name: &str) -> Result<(), Refusal> {
    let who = who(umpire, name);
    let ticket = umpire.scene(who).ticket;
    umpire.command(who, &Command::Undo { ticket })
}

fn log(umpire: &Umpire, name: &str) -> String {
    let who = who(umpire, name);
    umpire.log(who, who).unwrap().iter().map(|line| format!("{}\n", line.text)).collect()
}

fn reopened(umpire: &Umpire, file: &str) -> Umpire {
    let (reopened, divergence) =
        Umpire::resume(umpire.seating().clone(), &Record::parse(file).unwrap()).unwrap();
    assert_eq!(divergence, None);
    reopened
}
