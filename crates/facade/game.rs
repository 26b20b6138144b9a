use std::sync::Arc;

use scn_engine::{Fault, Journal, Reader, Record, Rules, Stream};
use scn_playtest::dice_stream;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, error_in};
use crate::scenario::{playable, rules_with};

/// A game in progress. It is always waiting for a decision, or over.
///
/// Where a method takes a seat's name, `None` means the referee, who sees everything.
#[derive(Debug)]
pub struct Game {
    game: scn_engine::Game,
    seed: u64,
    dice: Stream,
}

/// What a game is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A seat must choose. Show this to that seat alone: even being asked can be a secret.
    #[non_exhaustive]
    Decision {
        /// The seat's name.
        seat: String,
        /// The question, in words.
        prompt: String,
        /// Never empty.
        options: Vec<Offer>,
    },
    /// The game has ended.
    #[non_exhaustive]
    Over {
        /// The name of the ending. It is empty if a fault in the rules stopped the game.
        ending: String,
        /// The players who won, by the sides that they played. Empty in a draw.
        winners: Vec<String>,
    },
}

/// One option of a decision.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// The option in words.
    pub label: String,
    /// What to give [`Game::choose`] to take it.
    pub choice: Choice,
}

/// A move, by name and value. It serializes as a game record writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Choice(scn_engine::Choice);

impl Game {
    pub(crate) fn start(rules: Arc<Rules>, seed: u64) -> Result<Self, Error> {
        let mut game = Self {
            game: scn_engine::Game::new(rules, Journal::full()),
            seed,
            dice: dice_stream(seed, 0),
        };
        game.run(scn_engine::Game::start)?;
        Ok(game)
    }

    /// What happens next.
    pub fn step(&self) -> Step {
        if let (scn_engine::Step::Decision { seat, .. }, Some(decision)) =
            (self.game.step(), self.game.decision())
        {
            let options = decision
                .options
                .into_iter()
                .map(|offer| Offer { label: offer.label, choice: Choice(offer.choice) });
            let seat = self.game.rules().program.side_name(seat).to_owned();
            return Step::Decision { seat, prompt: decision.prompt, options: options.collect() };
        }
        let (ending, winners) = self
            .game
            .summary(self.seed)
            .map(|summary| (summary.ending, summary.winners))
            .unwrap_or_default();
        Step::Over { ending, winners }
    }

    /// Makes the waiting decision, and plays on to the next. An illegal move is refused with the
    /// reason, and changes nothing.
    pub fn choose(&mut self, choice: &Choice) -> Result<(), Error> {
        self.run(|game| game.resolve(&choice.0).and_then(|index| game.advance(index)))
    }

    /// The map, units, values, rules and briefs that a seat may know, as JSON.
    pub fn view(&self, seat: Option<&str>) -> Result<serde_json::Value, Error> {
        let reader = self.reader(seat)?;
        let mut view = json!(self.game.view(reader));
        view["rulebook"] = json!(self.game.rulebook(reader));
        Ok(view)
    }

    /// What has happened so far, in the words that a seat may read.
    pub fn log(&self, seat: Option<&str>) -> Result<Vec<&str>, Error> {
        let name = self.game.seat_name(self.reader(seat)?);
        Ok(self.game.journal().entries().filter_map(|entry| entry.text_for(name)).collect())
    }

    /// The game's record. It holds the scenario and every secret, so keep it from the players.
    pub fn save(&self) -> String {
        self.game.record(self.seed).to_text()
    }

    /// Opens a record, and goes on exactly as if the game had never been saved.
    ///
    /// If its moves no longer lead to its positions, because a later release has corrected a
    /// rule of sight or movement, the game goes on from the last move of its last turn that fits.
    pub fn load(record: &str) -> Result<Self, Error> {
        let record = Record::parse(record).map_err(|fault| error_in(&[], [*fault]))?;
        let (game, _) = reopen(&record)?;
        let (seed, thrown) = (
            record.header.seed,
            game.journal().lines().iter().filter(|line| line.is_chance()).count(),
        );
        let mut game = Self { game, seed, dice: dice_stream(seed, thrown) };
        game.run(|_| Ok(()))?;
        Ok(game)
    }

    /// Does `first`, then throws dice until a decision is needed.
    fn run(
        &mut self,
        first: impl FnOnce(&mut scn_engine::Game) -> Result<(), Fault>,
    ) -> Result<(), Error> {
        let mut result = first(&mut self.game);
        while let (Ok(()), scn_engine::Step::Chance { outcomes }) = (&result, self.game.step()) {
            result = self.game.advance(self.dice.below(outcomes));
        }
        result.map_err(|fault| error_in(&self.game.rules().program.sources, [*fault]))
    }

    fn reader(&self, seat: Option<&str>) -> Result<Reader, Error> {
        seat.map_or(Ok(Reader::Referee), |name| self.game.reader_named(name))
            .map_err(|fault| error_in(&[], [*fault]))
    }
}

/// The game that a record holds. If its replay diverges, the game is at its last checkpoint, and
/// the second value says where the two parted.
pub fn reopen(record: &Record) -> Result<(scn_engine::Game, Option<Fault>), Error> {
    let mut game = scn_engine::Game::new(rules_of(record)?, Journal::full());
    let Err(divergence) = game.replay(record) else { return Ok((game, None)) };
    match game.resume(&record.lines) {
        Ok(_) => Ok((game, Some(divergence))),
        Err(fault) => Err(error_in(&record.header.sources, [*divergence, *fault])),
    }
}

/// The rules that a record was played under.
pub fn rules_of(record: &Record) -> Result<Arc<Rules>, Error> {
    let (sources, options) = (&record.header.sources, &record.header.options);
    let program = playable(sources.first().map_or("", |source| &source.name), sources)?;
    rules_with(
        Arc::new(program),
        options.iter().map(|(name, value)| (name.as_str(), value.as_str())),
    )
}
