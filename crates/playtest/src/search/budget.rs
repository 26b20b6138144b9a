//! How much work search may spend on a decision, in the units of [`crate::work`].

use scn_engine::{Game, Journal, Step, Stream};
use scn_ir::SideId;

use crate::Lineup;
use crate::doctrine_bots::DoctrineBots;
use crate::work::Tariff;

/// The most for one decision, and the least however many a game has.
pub const MOST_WORK: u64 = 2_000_000;
const LEAST: u64 = MOST_WORK / 16;

/// What a side shares among its decisions in one game.
const FOR_A_GAME: u64 = 80 * MOST_WORK;

/// A side's work for each decision, and the work that it took to tell. It counts the side's
/// decisions in a game of its own between the bots that it expects.
pub fn per_decision(expected: &Lineup, side: SideId, seed: u64) -> (u64, u64) {
    let mut game = Game::new(expected.rules().clone(), Journal::off());
    let (mut bots, mut dice) = (DoctrineBots::new(expected.clone(), seed), Stream::new(seed));
    let (tariff, mut work, mut decisions) = (Tariff::new(expected), 0, 1);
    let mut played = game.start();
    while played.is_ok() && work < MOST_WORK / 8 {
        let index = match game.step() {
            Step::Over => break,
            Step::Chance { outcomes } => Ok(dice.below(outcomes)),
            Step::Decision { side: asked, options, .. } => {
                let is_left_to_doctrine = bots.player(side).is_some() && game.is_choosing_order();
                decisions += u64::from(asked == side && options > 1 && !is_left_to_doctrine);
                bots.decide(&mut game)
            }
        };
        work += tariff.of(&game);
        played = index.and_then(|index| game.advance(index));
    }
    // A game that is too long to finish here is taken to be twice as long.
    let decisions = if game.step() == Step::Over { decisions } else { 2 * decisions };
    ((FOR_A_GAME / decisions).clamp(LEAST, MOST_WORK), work)
}
