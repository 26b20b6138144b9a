//! One game between the pupils and the bots of the other sides.

use scn_engine::{Fault, Game, Luck, Seed, Step};
use scn_ir::SideId;
use scn_playtest::Match;

use crate::work::{self, Work};

/// Some rules let a side go on for ever, and a pupil may try it. Such a game is left unfinished.
const MOST_DECISIONS: u32 = 20_000;

/// What a bot that follows a written doctrine spends on an option, and one that searches on a decision.
const WEIGHING: Work = 150.0;
const SEARCHING: Work = 0.1 * work::SECOND;

pub trait Pupils {
    /// Is shown the game at each decision, whoever has it.
    fn look(&mut self, game: &Game);

    /// The option that a side takes and the work of choosing it, or none if the side is no pupil.
    fn decide(&mut self, game: &mut Game, side: SideId) -> Result<Option<(usize, Work)>, Fault>;
}

/// Gives the work done, even if the game has a fault.
pub fn play(table: &mut Match, seed: u64, pupils: &mut impl Pupils) -> (Work, Result<(), Fault>) {
    let mut work = 0.0;
    let played =
        table.start(Seed::from_random(seed)).and_then(|()| play_on(table, pupils, &mut work));
    (work, played)
}

fn play_on(table: &mut Match, pupils: &mut impl Pupils, work: &mut Work) -> Result<(), Fault> {
    let Match { game, dice, bots } = table;
    let (is_on_table, mut spots) = (game.rules.program.is_on_table(), Vec::new());
    while game.state.world.decisions < MOST_DECISIONS {
        let choice = match game.step() {
            Step::Over => break,
            Step::Chance { outcomes } => dice.below(outcomes),
            Step::Decision { options: 0, .. } => return Err(game.dead_end()),
            Step::Decision { side, options, .. } => {
                let units = &game.state.world.units;
                spots.resize(units.len(), 0);
                let moves = spots.iter_mut().zip(units);
                let moves = moves.map(|(spot, unit)| std::mem::replace(spot, unit.at) != unit.at);
                let moves = moves.filter(|&has_moved| has_moved).count();
                *work += work::of_step(is_on_table, options, units.len(), moves);
                pupils.look(game);
                let (choice, thought) = match pupils.decide(game, side)? {
                    Some(decided) => decided,
                    None if bots.searches(side) => (bots.decide(game)?, SEARCHING),
                    None => (bots.decide(game)?, WEIGHING * options as Work),
                };
                *work += thought;
                choice
            }
        };
        game.advance_with(choice, Luck { dice: Some(dice), ..Luck::default() })?;
    }
    Ok(())
}
