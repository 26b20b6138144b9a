use std::sync::Arc;

use scn_diagnostic::Code;
use scn_engine::{Decision, Fault, Header, Journal, Reader, Record, Rules};
use scn_ir::{SideId, SideRole};
use scn_learn::Budget;
use scn_umpire::{SeatPlanner, Seating, Umpire};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::compiling::{compile_stored, rules_with};
use crate::error::{Error, error_about, error_in};
use crate::machine::teacher;

/// A game in progress. It is always waiting for a decision, or over.
///
/// Where a method takes a seat's name, `None` means the referee, who sees everything.
#[derive(Debug)]
pub struct Game {
    umpire: Umpire,
    /// As `--bot` takes them.
    bots: Vec<String>,
    divergence: Option<Error>,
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

impl Choice {
    /// An action with a value for each of its picks, written as a view writes values. This is how
    /// an open pick gets a value that is not among the options.
    pub fn action(name: &str, picks: impl IntoIterator<Item = serde_json::Value>) -> Self {
        Self(scn_engine::Choice::Action(name.to_owned(), picks.into_iter().collect()))
    }
}

impl Game {
    pub(crate) fn start(rules: Arc<Rules>, seed: u64) -> Result<Self, Error> {
        let umpire = Umpire::start(seating(&rules, &[])?, seed);
        Self::around(umpire.map_err(|fault| error_in(&rules.program.sources, [*fault]))?)
    }

    fn around(umpire: Umpire) -> Result<Self, Error> {
        let mut game = Self { umpire, bots: Vec::new(), divergence: None };
        game.play_on()?;
        Ok(game)
    }

    /// Lets a bot make a seat's decisions from now on. `kind` is as `--bot` takes it, such as
    /// `learned`, `doctrine` or `random`. A side with no doctrine learns unless it is to play at
    /// random, which takes a few seconds the first time and is then kept in the user's cache. A
    /// saved game keeps what was learned, but not which seats the bots had.
    pub fn give_to_bot(&mut self, seat: &str, kind: &str) -> Result<(), Error> {
        let bots = [&self.bots[..], &[format!("{seat}={kind}")]].concat();
        let rules = self.umpire.game().rules();
        let seating = seating(rules, &bots)?.taught(|rules| {
            let taught = pollster::block_on(teacher(0)?.attach(rules, Budget::GAME));
            taught.map_err(|fault| error_in(&rules.program.sources, [*fault]))
        })?;
        (self.umpire, self.bots) = (resume(seating, &self.umpire.record())?.0, bots);
        self.play_on()
    }

    /// What happens next. If several seats must decide at once, this is for one of them.
    pub fn step(&self) -> Step {
        let game = self.umpire.game();
        if let (Some(seat), Some(decision)) = (self.next_seat(), game.decision()) {
            return self.step_of(seat, decision);
        }
        let summary = game.summary(0).map(|summary| (summary.ending, summary.winners));
        let (ending, winners) = summary.unwrap_or_default();
        Step::Over { ending, winners }
    }

    /// A [`Step::Decision`] for each seat that must decide now. There are several only while
    /// sides act simultaneously, and [`Game::choose_for`] takes them in any order.
    pub fn waiting(&self) -> Vec<Step> {
        let step = |who| match self.umpire.reader(who) {
            reader @ Reader::Seat(seat) => {
                Some(self.step_of(seat, self.umpire.game().view(reader).decision?))
            }
            _ => None,
        };
        self.umpire.asked_people().filter_map(step).collect()
    }

    /// Makes the decision that [`Game::step`] gives, and plays on to the next. An illegal move is
    /// refused with the reason, and changes nothing.
    pub fn choose(&mut self, choice: &Choice) -> Result<(), Error> {
        let seat = self.next_seat().ok_or_else(|| illegal("no decision is waiting"))?;
        self.choose_as(Reader::Seat(seat), choice)
    }

    /// As [`Game::choose`], for any seat that is waiting.
    pub fn choose_for(&mut self, seat: &str, choice: &Choice) -> Result<(), Error> {
        self.choose_as(self.reader(Some(seat))?, choice)
    }

    /// The map, units, values, rules and briefs that a seat may know, as JSON.
    pub fn view(&self, seat: Option<&str>) -> Result<serde_json::Value, Error> {
        let (game, reader) = (self.umpire.game(), self.reader(seat)?);
        let mut view = json!(game.view(reader));
        view["rulebook"] = json!(*self.umpire.rulebook_of(reader));
        Ok(view)
    }

    /// What has happened so far, in the words that a seat may read.
    pub fn log(&self, seat: Option<&str>) -> Result<Vec<&str>, Error> {
        let game = self.umpire.game();
        let name = game.seat_name(self.reader(seat)?);
        Ok(game.journal().entries().filter_map(|entry| entry.text_for(name)).collect())
    }

    /// The position as a seat sees it, as an SVG picture.
    pub fn draw(&self, seat: Option<&str>) -> Result<String, Error> {
        let game = self.umpire.game();
        Ok(scn_render::svg::draw(&game.view(self.reader(seat)?), &game.rules().program.title))
    }

    /// What `scn run --json` prints, once the game is over.
    pub fn result(&self) -> Option<serde_json::Value> {
        let record = self.umpire.is_over().then(|| self.umpire.record())?;
        record.summary().map(|summary| json!(summary))
    }

    /// Another game in the same position, with the same bots and the same dice to come. It takes
    /// as long as playing the game so far again.
    pub fn fork(&self) -> Result<Self, Error> {
        let umpire = resume(self.umpire.seating().clone(), &self.umpire.record())?.0;
        Ok(Self { umpire, bots: self.bots.clone(), divergence: None })
    }

    /// The game's record. It holds the scenario and every secret, so keep it from the players.
    pub fn save(&self) -> String {
        self.umpire.record().to_text()
    }

    /// Opens a record, and goes on exactly as if the game had never been saved.
    ///
    /// If its moves no longer lead to its positions, because a later release has corrected a
    /// rule of sight or movement, the game goes on from the last move of its last turn that fits,
    /// and [`Game::divergence`] says so.
    pub fn load(record: &str) -> Result<Self, Error> {
        let record = Record::parse(record).map_err(|fault| error_in(&[], [*fault]))?;
        let (umpire, divergence) = resume(seating(&rules_of(&record)?, &[])?, &record)?;
        let divergence = divergence.map(|fault| error_in(&[], [*fault]));
        Ok(Self { divergence, ..Self::around(umpire)? })
    }

    /// Where the record that this game was loaded from parted from its replay, if it did. The
    /// record was then edited, or played under a rule that has since been corrected. Tell the
    /// players, since moves of its last turn may have been left out.
    pub fn divergence(&self) -> Option<&Error> {
        self.divergence.as_ref()
    }

    fn next_seat(&self) -> Option<SideId> {
        self.umpire.game().waiting().next().filter(|_| !self.umpire.is_over()).map(|(seat, _)| seat)
    }

    fn step_of(&self, seat: SideId, decision: Decision) -> Step {
        let options = (decision.options.into_iter())
            .map(|offer| Offer { label: offer.label, choice: Choice(offer.choice) });
        let seat = self.umpire.game().rules().program.side_name(seat).to_owned();
        Step::Decision { seat, prompt: decision.prompt, options: options.collect() }
    }

    fn choose_as(&mut self, reader: Reader, choice: &Choice) -> Result<(), Error> {
        let who = self.umpire.asked_people().find(|&who| self.umpire.reader(who) == reader);
        let who = who.ok_or_else(|| illegal("that seat has no decision to make"))?;
        self.umpire.choose(who, &choice.0).map_err(|refusal| illegal(&refusal.reason))?;
        self.play_on()
    }

    fn play_on(&mut self) -> Result<(), Error> {
        // Looking for a bot's move changes which of several decisions comes first.
        if !self.bots.is_empty() {
            self.umpire.play_bots();
        }
        stopped(&self.umpire)
    }

    fn reader(&self, seat: Option<&str>) -> Result<Reader, Error> {
        seat.map_or(Ok(Reader::Referee), |name| self.umpire.game().reader_named(name))
            .map_err(|fault| error_in(&[], [*fault]))
    }
}

fn illegal(reason: &str) -> Error {
    error_about(Code::IllegalMove, reason.to_owned())
}

/// The caller has every seat that no bot has, also those that do not play to win.
fn seating(rules: &Arc<Rules>, bots: &[String]) -> Result<Seating, Error> {
    let planner = SeatPlanner::new(rules);
    let seating = planner.named(bots).and_then(|named| {
        let is_left = |&seat: &SideId| {
            rules.program[seat].role == SideRole::Unplayed && named.iter().all(|bot| bot.0 != seat)
        };
        let people = planner.people(bots)?.into_iter().chain(rules.seats().filter(is_left));
        Ok(Seating { lineup: planner.lineup(bots)?, people: people.collect(), real_dice: false })
    });
    seating.map_err(|fault| error_in(&[], [*fault]))
}

/// As [`Umpire::resume`], with an error that can show its source.
pub fn resume(seating: Seating, record: &Record) -> Result<(Umpire, Option<Fault>), Error> {
    Umpire::resume(seating, record).map_err(|fault| error_in(&record.header.sources, [*fault]))
}

/// An error if a mistake in the rules has stopped the game.
pub fn stopped(umpire: &Umpire) -> Result<(), Error> {
    let sources = &umpire.game().rules().program.sources;
    umpire.fault().map_or(Ok(()), |fault| Err(error_in(sources, [(**fault).clone()])))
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
    let Header { sources, edition, options, .. } = &record.header;
    let (program, _) = compile_stored(sources, *edition, None)?;
    rules_with(
        Arc::new(program),
        options.iter().map(|(name, value)| (name.as_str(), value.as_str())),
    )
}
