//! What a batch counts.

use scn_playtest::sim::{Batch, BatchRunner, ThisThread};
use scn_testing::*;

#[test]
fn the_interval_covers_the_exact_win_rate_in_about_95_of_100_batches() {
    let (runner, lineup) =
        (BatchRunner::new(ThisThread), lineup(scenario("classics/pig"), "random"));
    let covers = |seed: &u64| {
        runner.play(Batch::new(&lineup, *seed, 200)).seats[0].win_rate().covers(0.512_658)
    };
    let covering = (0..200).filter(covers).count();
    // Three standard deviations either side of 190.
    assert!((181..=199).contains(&covering), "{covering}");
}
