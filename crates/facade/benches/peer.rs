//! Random playouts of seven classic games on one thread, beside OpenSpiel's hand-written C++.
//!
//! It needs `python3`, and on its first run installs OpenSpiel from PyPI under `target/`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod rounds;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const OPEN_SPIEL: &str = "open_spiel==2.0.2";

const ROUNDS: usize = 7;

/// Each game, with the playouts that take either about half a second.
const GAMES: [(&str, u32); 7] = [
    ("tic-tac-toe", 400_000),
    ("connect-four", 60_000),
    ("breakthrough", 10_000),
    ("pig", 40_000),
    ("leduc-poker", 600_000),
    ("gomoku", 5000),
    ("othello", 1500),
];

/// Takes a game, a number of playouts and a seed, and prints the seconds. The evaluator's
/// playouts never come back to Python, and neither its start nor the import is timed. Its search
/// cannot start at a chance node, so it is spared a first deal.
const TIMER: &str = "
import sys, timeit, pyspiel
game, playouts, seed = pyspiel.load_game(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
evaluator = pyspiel.RandomRolloutEvaluator(playouts, seed)
bot = pyspiel.MCTSBot(game, evaluator, uct_c=2, max_simulations=1, max_memory_mb=100,
                      solve=False, seed=seed, verbose=False)
start = game.new_initial_state()
while start.is_chance_node():
    start.apply_action(start.legal_actions()[0])
print(timeit.timeit(lambda: bot.mcts_search(start), number=1))
";

fn main() -> Result<(), Box<dyn Error>> {
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join(OPEN_SPIEL);
    if !library.exists() {
        let install = ["-m", "pip", "install", "--no-deps", OPEN_SPIEL, "--target"];
        output(Command::new("python3").args(install).arg(&library))?;
    }
    println!("| playouts a second | `scn` | OpenSpiel | ratio |");
    println!("| --- | --- | --- | --- |");
    let mut product = 1.0;
    for (name, playouts) in GAMES {
        let mut rounds = [[0.0; 2]; ROUNDS];
        for (seed, round) in rounds.iter_mut().enumerate() {
            let (games, seed) = (playouts.to_string(), seed.to_string());
            let (mut own, start) = (Command::new(env!("CARGO_BIN_EXE_scn")), Instant::now());
            own.args(["sim", &format!("classics/{name}"), "--games", &games, "--seed", &seed]);
            output(own.args(["--bot", "random", "--threads", "1", "--json"]))?;
            let own = start.elapsed().as_secs_f64();
            let mut peer = Command::new("python3");
            peer.args(["-c", TIMER, &name.replace('-', "_"), &games, &seed]);
            let peer: f64 = output(peer.env("PYTHONPATH", &library))?.trim().parse()?;
            *round = [peer, own].map(|seconds| f64::from(playouts) / seconds);
        }
        let [peer, own, ratio] = rounds::medians(rounds);
        println!("| `{name}` | {own:.0} | {peer:.0} | {ratio:.2} |");
        product *= ratio;
    }
    println!("| geometric mean | | | {:.2} |", product.powf(1.0 / GAMES.len() as f64));
    Ok(())
}

fn output(command: &mut Command) -> Result<String, Box<dyn Error>> {
    let done = command.output()?;
    if !done.status.success() {
        let program = command.get_program().display();
        return Err(format!("{program} failed: {}", String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(String::from_utf8(done.stdout)?)
}
