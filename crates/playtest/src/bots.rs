//! The bots of one game. A bot gets the options and what its seat knows, and has its own random
//! numbers, so nothing that it does can change the game's dice.

use scn_engine::{Fault, Game, Mind, Step, Stream, derive_seed};
use scn_ir::SideId;

use crate::lineup::{Lineup, side_seed};
use crate::search::{Habit, Searcher};

#[derive(Debug)]
pub struct Bots {
    lineup: Lineup,
    /// By side.
    bots: Vec<(Stream, Option<Mind>)>,
    /// By side.
    searchers: Vec<Option<Box<Searcher>>>,
}

impl Bots {
    pub fn new(lineup: Lineup, seed: u64) -> Self {
        let bots = vec![(Stream::new(0), None); lineup.searches.len()];
        let searchers = lineup.searches.iter().map(|_| None).collect();
        let mut bots = Self { bots, searchers, lineup };
        bots.reset(seed);
        bots
    }

    /// Makes ready for a new game.
    pub fn reset(&mut self, seed: u64) {
        for (index, (stream, mind)) in self.bots.iter_mut().enumerate() {
            let side = SideId::new(index);
            *stream = Stream::new(side_seed(seed, side));
            if let Some(effort) = self.lineup.searches[index] {
                let seed = derive_seed(side_seed(seed, side), u64::MAX - 1);
                self.searchers[index] =
                    Some(Box::new(Searcher::new(self.lineup.expected(), effort, seed)));
            }
            if let Some(doctrine) = self.lineup.doctrine(side, seed) {
                mind.get_or_insert_with(|| Mind::new(self.lineup.rules().clone(), doctrine))
                    .reset(doctrine);
            }
        }
    }

    /// New random numbers, and the same doctrines with the same memories.
    pub(crate) fn reseed(&mut self, seed: u64) {
        for (index, (stream, _)) in self.bots.iter_mut().enumerate() {
            *stream = Stream::new(side_seed(seed, SideId::new(index)));
        }
    }

    pub(crate) fn set_mind(&mut self, side: SideId, mind: Mind) {
        self.bots[side.index()].1 = Some(mind);
    }

    pub(crate) fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// What a side's doctrine thought of the options of its last decision.
    pub(crate) fn weights(&self, side: SideId) -> Option<&[i64]> {
        self.bots[side.index()].1.as_ref().map(Mind::weights)
    }

    /// The option that the deciding side's bot takes; 0 if no decision is waiting. The game's
    /// journal must have come through [`Lineup::journal`].
    #[inline]
    pub fn decide(&mut self, game: &mut Game) -> Result<usize, Fault> {
        let Step::Decision { seat, side, options } = game.step() else { return Ok(0) };
        let (stream, mind) = &mut self.bots[side.index()];
        let mut choice = match mind {
            Some(mind) => mind.decide(game, stream)?,
            None => stream.below(options),
        };
        if !self.lineup.forbidden().is_empty() {
            let mut allowed = self.lineup.allowed(game);
            if !allowed.contains(&choice) {
                let weight = |option: &usize| mind.as_ref().map(|mind| mind.weights()[*option]);
                let heaviest = allowed.iter().map(weight).max();
                allowed.retain(|option| Some(weight(option)) == heaviest);
                choice = allowed[stream.below(allowed.len())];
            }
        }
        let Some(searcher) = &mut self.searchers[side.index()] else { return Ok(choice) };
        // The order of a side's units seldom repays the thought.
        if options == 1 || (mind.is_some() && game.is_choosing_order()) {
            return Ok(choice);
        }
        let habit = mind.as_ref().map(|mind| Habit { choice, mind: mind.portable(game) });
        Ok(searcher
            .decide(game.observations(seat), &self.lineup.allowed(game), habit)
            .unwrap_or(choice))
    }
}
