//! The bots of one game. A bot gets the options and what its seat knows, and has its own random
//! numbers, so nothing that it does can change the game's dice.

use scn_engine::{Fault, Game, Look, Luck, Reader, Step, Stream, derive_seed};
use scn_ir::SideId;
use serde::{Deserialize, Serialize};

use crate::doctrine_bots::DoctrineBots;
use crate::lineup::{Lineup, side_seed};
use crate::search::{Finding, Prior, Searcher};

#[derive(Debug)]
pub struct Bots {
    doctrines: DoctrineBots,
    /// By side. Each starts from its doctrine's choice.
    searchers: Vec<Option<Box<Searcher>>>,
    /// By seat. Empty if nobody searches.
    searched: Vec<Searched>,
}

/// How many decisions were put to search, and how many of them it made. A doctrine made the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Searched {
    pub asked: u64,
    pub made: u64,
    /// For all of them, in the units of its budget.
    pub work: u64,
}

impl Searched {
    /// None if nothing was put to search.
    pub fn share(self) -> Option<f64> {
        (self.asked > 0).then(|| self.made as f64 / self.asked as f64)
    }

    pub fn merge(&mut self, other: Self) {
        self.asked += other.asked;
        self.made += other.made;
        self.work += other.work;
    }
}

impl Bots {
    pub fn new(lineup: Lineup, seed: u64) -> Self {
        let searchers = lineup.searches.iter().map(|_| None).collect();
        let seats = lineup.searches.iter().filter(|_| lineup.searches.iter().any(Option::is_some));
        let searched = seats.map(|_| Searched::default()).collect();
        let mut bots = Self { doctrines: DoctrineBots::new(lineup, seed), searchers, searched };
        bots.reset(seed);
        bots
    }

    /// The same bots with the same plans and lots to come, but that none of them searches.
    #[must_use]
    pub fn without_search(&self) -> Self {
        let searchers = self.searchers.iter().map(|_| None).collect();
        Self { doctrines: self.doctrines.clone(), searchers, searched: Vec::new() }
    }

    /// Makes ready for a new game.
    pub fn reset(&mut self, seed: u64) {
        self.doctrines.reset(seed);
        self.searched.iter_mut().for_each(|seat| *seat = Searched::default());
        let lineup = self.doctrines.lineup();
        for (index, searcher) in self.searchers.iter_mut().enumerate() {
            if let Some(effort) = lineup.searches[index] {
                let side = SideId::new(index);
                let seed = derive_seed(side_seed(seed, side), u64::MAX - 1);
                *searcher = Some(Box::new(Searcher::new(lineup.expected(), side, effort, seed)));
            }
        }
    }

    /// Each seat that has put a decision to search in this game.
    pub fn searched(&self) -> impl Iterator<Item = (SideId, Searched)> {
        (0..).map(SideId).zip(self.searched.iter().copied()).filter(|(_, seat)| seat.asked > 0)
    }

    pub fn searches(&self, side: SideId) -> bool {
        self.searchers[side.index()].is_some()
    }

    /// Lets a game throw these dice and take the random bots' options for itself.
    #[inline]
    pub fn luck<'a>(&'a mut self, dice: &'a mut Stream) -> Luck<'a> {
        self.doctrines.luck(dice)
    }

    /// The option that the deciding side's bot takes; 0 if no decision is waiting. The game's
    /// journal must have come through [`Lineup::journal`].
    #[inline]
    pub fn decide(&mut self, game: &mut Game) -> Result<usize, Fault> {
        self.think(game, true)
    }

    /// Goes over a decision whose outcome is already known. The bot's memory and random numbers are
    /// left as [`Bots::decide`] would leave them, without the cost of any playouts.
    pub fn recall(&mut self, game: &mut Game) {
        // A bot that did not make this decision may not have been able to.
        self.think(game, false).ok();
    }

    #[inline]
    fn think(&mut self, game: &mut Game, plays_out: bool) -> Result<usize, Fault> {
        let Step::Decision { seat, side, .. } = game.step() else { return Ok(0) };
        let (choice, player) = (self.doctrines.decide(game)?, self.doctrines.player(side));
        let Some(searcher) = &mut self.searchers[side.index()] else { return Ok(choice) };
        let allowed = self.doctrines.lineup().allowed(game);
        // The order of a side's units seldom repays the thought.
        if allowed.len() == 1 || (player.is_some() && game.is_choosing_order()) {
            return Ok(choice);
        }
        let prior = player.map(|player| Prior { choice, player: player.portable(game) });
        let look = |option| Look::of(game, Reader::Seat(seat), option);
        let Finding { choice: found, work } =
            searcher.decide(&game.observations(seat), &allowed, look, prior, plays_out);
        if plays_out {
            self.searched[seat.index()].merge(Searched {
                asked: 1,
                made: found.is_some().into(),
                work,
            });
        }
        Ok(found.unwrap_or(choice))
    }
}
