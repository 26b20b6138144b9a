//! The time of a turn on an open table, with some figures and with ten times as many.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod rounds;

use std::error::Error;
use std::time::Instant;

use scn::Scenario;
use scn::internal::{error_in, program_of, rules_with};
use scn_playtest::Lineup;
use scn_playtest::sim::Batch;

const ROUNDS: usize = 9;

/// The squares, of 40 figures each, that are played out in one batch.
const SQUARES_PER_BATCH: u64 = 400;

/// Each 24in square of the table holds two lines of 20 figures, which charge the nearest foe.
const BATTLE: &str = r#"scenario "Pitched battle"
use skirmish
option in_groups: bool = true
side North, South
unit Soldier "soldier": Figure {}

setup {
  for column in 1..round(table_width / 12in) {
    for row in 1..round(table_depth / 24in) {
      muster(Soldier, 10, North, point(column * 12in - 6in, row * 24in - 20in))
      muster(Soldier, 10, South, point(column * 12in - 6in, row * 24in - 4in))
    }
  }
}
turn { orders(North), orders(South) }
override define together(a: Figure, b: Figure) = in_groups
victory { ending "Dusk" after 6 turns drawn }
doctrine Charge: Kill for North, South {}
"#;

fn main() -> Result<(), Box<dyn Error>> {
    println!("Milliseconds a turn: the median of {ROUNDS} batches.");
    println!(
        "{:<12}{:<16}{:>12}{:>13}{:>7}",
        "orders", "larger table", "40 figures", "400 figures", "ratio"
    );
    for (orders, in_groups) in [("in groups", "true"), ("one by one", "false")] {
        for (columns, rows) in [(10, 1), (5, 2)] {
            let (small, large) = (battle(1, 1, in_groups)?, battle(columns, rows, in_groups)?);
            let runner = scn::internal::batch_runner(1)?;
            let time = |lineup, squares: u64| {
                let start = Instant::now();
                let tally = runner.play(Batch::new(lineup, 1, SQUARES_PER_BATCH / squares));
                1000.0 * start.elapsed().as_secs_f64()
                    / (tally.turns.mean() * tally.finished() as f64)
            };
            let rounds = [(); ROUNDS].map(|()| [time(&small, 1), time(&large, columns * rows)]);
            let [few, many, ratio] = rounds::medians(rounds);
            let table = format!("{}ft by {}ft", 2 * columns, 2 * rows);
            println!("{orders:<12}{table:<16}{few:>12.2}{many:>13.2}{ratio:>7.1}");
        }
    }
    Ok(())
}

fn battle(columns: u64, rows: u64, in_groups: &str) -> Result<Lineup, scn::Error> {
    let text = format!("{BATTLE}map Field of {}in by {}in {{}}\n", 24 * columns, 24 * rows);
    let rules = rules_with(program_of(Scenario::compile(&text)?), [("in_groups", in_groups)])?;
    Lineup::standard(rules.clone()).map_err(|fault| error_in(&rules.program.sources, [*fault]))
}
