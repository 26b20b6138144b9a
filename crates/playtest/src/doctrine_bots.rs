//! The bots that do not look ahead: each follows its side's doctrine, or picks at random.

use scn_engine::{DoctrinePlayer, Fault, Game, Luck, Step, Stream};
use scn_ir::SideId;

use crate::lineup::{Lineup, side_seed};

#[derive(Clone, Debug)]
pub struct DoctrineBots {
    lineup: Lineup,
    /// By side.
    streams: Vec<Stream>,
    /// By side.
    players: Vec<Option<DoctrinePlayer>>,
    /// The sides that do nothing but take an option at random, as bits.
    guessers: u32,
}

impl DoctrineBots {
    pub fn new(lineup: Lineup, seed: u64) -> Self {
        let sides = lineup.searches.len();
        let (streams, players) = (vec![Stream::new(0); sides], vec![None; sides]);
        let guesses = |&side: &usize| {
            lineup.doctrines(SideId::new(side)).is_empty()
                && lineup.searches[side].is_none()
                && lineup.forbidden().is_empty()
        };
        let guessers = (0..sides).filter(guesses).fold(0, |bits, side| bits | 1 << side);

        let mut bots = Self { streams, players, guessers, lineup };
        bots.reset(seed);
        bots
    }

    /// Makes ready for a new game.
    pub fn reset(&mut self, seed: u64) {
        self.reseed(seed);
        for (index, player) in self.players.iter_mut().enumerate() {
            let side = SideId::new(index);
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
    pub fn reseed(&mut self, seed: u64) {
        for (index, stream) in self.streams.iter_mut().enumerate() {
            *stream = Stream::new(side_seed(seed, SideId::new(index)));
        }
    }

    pub fn set_player(&mut self, side: SideId, player: DoctrinePlayer) {
        self.players[side.index()] = Some(player);
        self.guessers &= !(1 << side.0);
    }

    /// Lets a game throw these dice and take the random bots' options for itself.
    #[inline]
    pub fn luck<'a>(&'a mut self, dice: &'a mut Stream) -> Luck<'a> {
        Luck {
            dice: Some(dice),
            streams: &mut self.streams,
            guessers: self.guessers,
            ends_with_turn: false,
        }
    }

    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// What a side's doctrine thought of the options of its last decision.
    pub fn weights(&self, side: SideId) -> Option<&[i64]> {
        self.players[side.index()].as_ref().map(DoctrinePlayer::weights)
    }

    pub fn player(&self, side: SideId) -> Option<&DoctrinePlayer> {
        self.players[side.index()].as_ref()
    }

    /// The option that the deciding side's bot takes; 0 if no decision is waiting.
    #[inline]
    pub fn decide(&mut self, game: &mut Game) -> Result<usize, Fault> {
        let Step::Decision { side, options, .. } = game.step() else { return Ok(0) };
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
        Ok(choice)
    }
}
