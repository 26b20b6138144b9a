//! How long `scn serve --save` takes to answer a move, with 20 clients connected.
//!
//! People play every seat at random. The time runs from connecting to reading the acknowledgement,
//! which comes after the move is on disk and every client's event is made.
//! `cargo bench --bench serve -- troy` measures only the games whose names contain `troy`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[allow(dead_code)]
#[path = "../suite/server/client.rs"]
mod client;

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use scn::internal::bundled;
use scn_engine::Stream;
use serde_json::Value;

use crate::client::{Link, Served, choosing};

const CLIENTS: usize = 20;
const MOVES: usize = 300;
/// The most seats that any bundled game has, and so the most views to work out for a move.
const FULLEST: &str = "troy --set players=12";

fn main() {
    let filter = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let games = bundled("scenario").map(|(name, _)| name).filter(|name| !name.contains('/'));
    println!(
        "{:<24}{:>7}{:>7}{:>11}{:>9}{:>12}",
        "", "units", "moves", "median ms", "99% ms", "slowest ms"
    );
    for game in games.chain([FULLEST]).filter(|game| game.contains(&filter)) {
        let (mut times, units) = measure(game);
        times.sort();
        let [median, most, all] = [50, 99, 100]
            .map(|share| 1000.0 * times[(times.len() - 1) * share / 100].as_secs_f64());
        println!("{game:<24}{units:>7}{:>7}{median:>11.1}{most:>9.1}{all:>12.1}", times.len());
    }
}

/// The time of each move, and the most units that were in play.
fn measure(game: &str) -> (Vec<Duration>, usize) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_scn"));
    command.current_dir(&folder).arg("serve").args(game.split(' '));
    command.args(["--seed", "1", "--save", "bench.game"]);
    let server = Served::start(command);
    for name in server.seats().into_iter().chain(["referee", "spectator"]).cycle().take(CLIENTS) {
        let (mut events, _) = server.link(name).follow().unwrap();
        thread::spawn(move || while events.next_line().is_some() {});
    }

    let seats: Vec<Link> = server.seats().into_iter().map(|seat| server.link(seat)).collect();
    let (mut times, mut units, mut stream) = (Vec::new(), 0, Stream::new(1));
    while times.len() < MOVES {
        let whole = server.link("referee").state();
        if whole["result"] != Value::Null || whole["stopped"] == true {
            break;
        }
        units = units.max(whole["units"].as_array().unwrap().len());
        times.extend(seats.iter().find_map(|link| time_a_move(link, &mut stream)));
    }
    (times, units)
}

fn time_a_move(link: &Link, stream: &mut Stream) -> Option<Duration> {
    let state = link.state();
    let options = state["decision"]["options"].as_array()?;
    let command = choosing(&state, &options[stream.below(options.len())]["choice"]);
    let start = Instant::now();
    // While sides act at once, a bot may have made the ticket stale.
    (link.post("/command", command).status == 200).then(|| start.elapsed())
}
