//! A game with its dice and its bots.

use scn_engine::{Fault, Game, Journal, Line, Luck, Seed, Step, Stream, derive_seed};
use scn_ir::SideId;

use crate::{Bots, Lineup};

/// The dice of the game with this seed, after `thrown` chance steps.
pub fn dice_stream(seed: Seed, thrown: usize) -> Stream {
    let mut stream = Stream::new(derive_seed(seed.0, 0));
    for _ in 0..thrown {
        stream.seed();
    }
    stream
}

#[derive(Debug)]
pub struct Match {
    pub game: Game,
    pub dice: Stream,
    pub bots: Bots,
}

impl Match {
    /// Nothing runs until [`Match::start`].
    pub fn new(lineup: &Lineup, journal: Journal) -> Self {
        let game = Game::new(lineup.rules().clone(), lineup.journal(journal));
        Self { game, dice: dice_stream(Seed(0), 0), bots: Bots::new(lineup.clone(), 0) }
    }

    pub fn start(&mut self, seed: impl Into<Seed>) -> Result<(), Fault> {
        let seed = seed.into();
        self.reseed(seed);
        self.game.start()
    }

    fn reseed(&mut self, seed: Seed) {
        self.dice = dice_stream(seed, 0);
        self.bots.reset(seed.0);
    }

    /// The option or outcome to take next, or none if the game is over.
    #[inline]
    pub fn choose(&mut self) -> Result<Option<usize>, Fault> {
        match self.game.step() {
            Step::Decision { .. } => self.bots.decide(&mut self.game).map(Some),
            Step::Chance { outcomes } => Ok(Some(self.dice.below(outcomes))),
            Step::Over => Ok(None),
        }
    }

    #[inline]
    pub fn play_on(&mut self) -> Result<(), Fault> {
        while let Some(index) = self.choose()? {
            self.game.advance_with(index, self.bots.luck(&mut self.dice))?;
        }
        Ok(())
    }

    /// The position after the set-up and so many turns, or none if the game ends first. The
    /// journal must be full.
    pub fn position_after(
        &mut self,
        seed: impl Into<Seed>,
        turns: u32,
    ) -> Result<Option<Game>, Fault> {
        let mut played = self.start(seed);
        while played.is_ok() && self.game.turn() <= turns.into() {
            let Some(index) = self.choose()? else { break };
            played = self.game.advance(index);
        }
        // The game has run on to its next decision, but it left a checkpoint before each turn.
        let mut checkpoints = self.game.journal().lines().iter().filter_map(Line::checkpoint);
        match checkpoints.nth(turns as usize).and_then(|checkpoint| self.game.at(checkpoint)) {
            Some(position) => Ok(Some(position)),
            None => played.map(|()| None),
        }
    }

    /// Those of these sides that have something to decide in the game with this seed, by the end of
    /// the set-up and so many turns. It plays no further than it must to tell.
    pub fn deciders(&mut self, seed: Seed, turns: i64, sides: &[SideId]) -> Vec<SideId> {
        let (mut found, mut played) = (Vec::new(), self.start(seed));
        while played.is_ok() && self.game.turn() <= turns {
            if let Step::Decision { side, .. } = self.game.step()
                && sides.contains(&side)
                && !found.contains(&side)
            {
                found.push(side);
            }
            if found.len() == sides.len() {
                break;
            }
            let Ok(Some(index)) = self.choose() else { break };
            played = self.game.advance(index);
        }
        found
    }

    /// Plays a whole game. A fault names the seed that shows it again.
    pub fn play(&mut self, seed: impl Into<Seed>) -> Result<(), Fault> {
        let seed = seed.into();
        self.reseed(seed);
        let started = self.game.start_with(self.bots.luck(&mut self.dice));
        let played = started.and_then(|()| self.play_on());
        self.with_seed(played, seed)
    }

    /// Like [`Match::play`], and shows the game at the first step of each turn, and at some others.
    pub fn play_watched(
        &mut self,
        seed: impl Into<Seed>,
        mut watch: impl FnMut(&Game),
    ) -> Result<(), Fault> {
        let seed = seed.into();
        let mut played = self.start(seed);
        while played.is_ok() && self.game.step() != Step::Over {
            watch(&self.game);
            played = self.choose().and_then(|index| {
                let luck = Luck { ends_with_turn: true, ..self.bots.luck(&mut self.dice) };
                self.game.advance_with(index.unwrap_or(0), luck)
            });
        }
        self.with_seed(played, seed)
    }

    fn with_seed(&self, played: Result<(), Fault>, seed: Seed) -> Result<(), Fault> {
        played.map_err(|fault| {
            let when = match self.game.turn() {
                0 => "during set-up".to_owned(),
                turn => format!("in turn {turn}"),
            };
            fault.hint(format!("this happened {when} of the game with `--seed {seed}`")).into()
        })
    }
}
