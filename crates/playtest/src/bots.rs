//! The bots of one game. A bot gets the options and what its seat knows, and has its own random
//! numbers, so nothing that it does can change the game's dice.

use scn_engine::{DoctrinePlayer, Fault, Game, Luck, Step, Stream, derive_seed};
use scn_ir::SideId;

use crate::lineup::{Lineup, side_seed};
use crate::search::{Prior, Searcher};

#[derive(Debug)]
pub struct Bots {
    lineup: Lineup,
    /// By side.
    streams: Vec<Stream>,
    /// By side.
    players: Vec<Option<DoctrinePlayer>>,
    /// The sides that do nothing but take an option at random, as bits.
    guessers: u32,
    /// By side.
    searchers: Vec<Option<Box<Searcher>>>,
}

impl Bots {
    pub fn new(lineup: Lineup, seed: u64) -> Self {
        let sides = lineup.searches.len();
        let (streams, players) = (vec![Stream::new(0); sides], vec![None; sides]);
        let guesses = |&side: &usize| {
            lineup.doctrines(SideId::new(side)).is_empty()
                && lineup.searches[side].is_none()
                && lineup.forbidden().is_empty()
        };
        let guessers = (0..sides).filter(guesses).fold(0, |bits, side| bits | 1 << side);
        let searchers = lineup.searches.iter().map(|_| None).collect();
        let mut bots = Self { streams, players, guessers, searchers, lineup };
        bots.reset(seed);
        bots
    }

    /// Makes ready for a new game.
    pub fn reset(&mut self, seed: u64) {
        self.reseed(seed);
        for (index, player) in self.players.iter_mut().enumerate() {
            let side = SideId::new(index);
            if let Some(effort) = self.lineup.searches[index] {
                let seed = derive_seed(side_seed(seed, side), u64::MAX - 1);
                self.searchers[index] =
                    Some(Box::new(Searcher::new(self.lineup.expected(), effort, seed)));
            }
            if let Some(doctrine) = self.lineup.doctrine(side, seed) {
                player
                    .get_or_insert_with(|| {
                        DoctrinePlayer::new(self.lineup.rules().clone(), doctrine)
                    })
                    .reset(doctrine);
            }
        }
    }

    /// New random numbers, and the same doctrines with the same memories.
    pub(crate) fn reseed(&mut self, seed: u64) {
        for (index, stream) in self.streams.iter_mut().enumerate() {
            *stream = Stream::new(side_seed(seed, SideId::new(index)));
        }
    }

    pub(crate) fn set_player(&mut self, side: SideId, player: DoctrinePlayer) {
        self.players[side.index()] = Some(player);
        self.guessers &= !(1 << side.0);
    }

    /// Lets a game throw these dice and take the random bots' options for itself.
    #[inline]
    pub fn luck<'a>(&'a mut self, dice: &'a mut Stream) -> Luck<'a> {
        Luck { dice: Some(dice), streams: &mut self.streams, guessers: self.guessers }
    }

    pub(crate) fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// What a side's doctrine thought of the options of its last decision.
    pub(crate) fn weights(&self, side: SideId) -> Option<&[i64]> {
        self.players[side.index()].as_ref().map(DoctrinePlayer::weights)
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
        let Step::Decision { seat, side, options } = game.step() else { return Ok(0) };
        if options == 0 {
            return Err(game.dead_end());
        }
        let (stream, player) = (&mut self.streams[side.index()], &mut self.players[side.index()]);
        let mut choice = match player {
            Some(player) => player.decide(game, stream)?,
            None => stream.below(options),
        };
        if !self.lineup.forbidden().is_empty() {
            let mut allowed = self.lineup.allowed(game);
            if !allowed.contains(&choice) {
                let weight =
                    |option: &usize| player.as_ref().map(|player| player.weights()[*option]);
                let heaviest = allowed.iter().map(weight).max();
                allowed.retain(|option| Some(weight(option)) == heaviest);
                choice = allowed[stream.below(allowed.len())];
            }
        }
        let Some(searcher) = &mut self.searchers[side.index()] else { return Ok(choice) };
        // The order of a side's units seldom repays the thought.
        if options == 1 || (player.is_some() && game.is_choosing_order()) {
            return Ok(choice);
        }
        let prior = player.as_ref().map(|player| Prior { choice, player: player.portable(game) });
        Ok(searcher
            .decide(game.observations(seat), &self.lineup.allowed(game), prior, plays_out)
            .unwrap_or(choice))
    }
}
