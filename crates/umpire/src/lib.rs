//! Runs a game for people: it throws the dice, plays the bots, keeps the record, and tells each
//! seat only what that seat may know. Every front end is built on this.
//!
//! Internal to `scn`: nothing here is a stable API.

mod chat;
mod commands;
mod deputies;
mod history;
mod instructions;
mod log;
mod preview;
mod queries;
mod record;
mod refusal;
mod scene;
mod seating;
mod secrets;
mod standing;
mod tickets;
mod undo;
mod unsaved;
mod wind_back;

pub use chat::{MessageCursor, MessageUpdate};
pub use commands::Command;
pub use log::{LogCursor, LogLine, LogUpdate};
pub use preview::{Chance, Preview, RollPreview};
pub use queries::{Answer, Moment, Query};
pub use refusal::Refusal;
pub use scene::{DieWanted, GameResult, Scene, WaitingQuestion};
pub use seating::{SeatPlanner, Seating, Who};
pub use secrets::has_secrets;
pub use standing::{StandingAnswer, StandingPass, Until};

use scn_engine::{
    Choice, Fault, Game, Journal, Line, Reader, Rehearsal, Seed, Step, Stream, Summary,
};
use scn_ir::SideId;
use scn_playtest::{Bots, Lineup, dice_stream};

use crate::chat::Chat;
use crate::history::{Barrier, History};
use crate::instructions::Instructions;
use crate::tickets::Tickets;
use crate::unsaved::Unsaved;

/// What makes a decision.
#[derive(PartialEq)]
enum Decider {
    Person,
    Bot,
    /// The doctrine that a person has handed the turn to.
    Deputy,
    /// What the person has said to do whenever this comes up.
    Standing(Choice),
}

#[derive(Debug)]
pub struct Umpire {
    game: Game,
    seed: Seed,
    dice: Stream,
    seating: Seating,
    bots: Bots,
    /// The bots that people can hand a turn to.
    deputies: Bots,
    instructions: Instructions,
    history: History,
    tickets: Tickets,
    chat: Chat,
    /// Once the game is over and someone has asked.
    result: Option<Summary>,
    unsaved: Unsaved,
    shelf: scn_rulebook::Shelf,
    rehearsal: Option<Rehearsal>,
    fault: Option<Fault>,
}

impl Umpire {
    /// Sets up a new game, as far as its first decision.
    pub fn start(seating: Seating, seed: impl Into<Seed>) -> Result<Self, Fault> {
        let seed = seed.into();
        let mut umpire = Self::new(seating, seed)?;
        umpire.unsaved.text = umpire.game.header(seed).to_text();
        let started = umpire.game.start();
        umpire.go_on(started);
        Ok(umpire)
    }

    fn new(seating: Seating, seed: Seed) -> Result<Self, Fault> {
        let rules = seating.lineup.rules().clone();
        Ok(Self {
            seed,
            dice: dice_stream(seed, 0),
            bots: Bots::new(seating.lineup.clone(), seed.0),
            deputies: Bots::new(Lineup::standard(rules.clone())?, seed.0),
            game: Game::new(rules, seating.lineup.journal(Journal::full())),
            seating,
            instructions: Instructions::default(),
            history: History::default(),
            tickets: Tickets::default(),
            chat: Chat::default(),
            result: None,
            unsaved: Unsaved::default(),
            shelf: Default::default(),
            rehearsal: None,
            fault: None,
        })
    }

    /// It holds every secret.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn seating(&self) -> &Seating {
        &self.seating
    }

    /// Gives this game tickets of its own, so that a command meant for the one before is refused.
    pub fn set_game_number(&mut self, number: u64) {
        self.tickets.game_number = number;
    }

    /// The mistake in the rules that has stopped the game. It shows the source, and so is not for
    /// a player.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    /// Whether it has ended, or been stopped by a fault.
    pub fn is_over(&self) -> bool {
        self.fault.is_some() || self.game.step() == Step::Over
    }

    /// A seat or a side; or else "referee" or "spectator".
    pub fn who_named(&self, name: &str) -> Result<Who, Fault> {
        match self.game.rules().party_named(name) {
            Err(_) if name.eq_ignore_ascii_case("referee") => Ok(Who::Referee),
            Err(_) if name.eq_ignore_ascii_case("spectator") => Ok(Who::Spectator),
            party => party.map(Who::Player),
        }
    }

    pub fn reader(&self, who: Who) -> Reader {
        match who {
            Who::Referee => Reader::Referee,
            Who::Spectator => Reader::Spectator,
            Who::Player(party) => Reader::Seat(self.seat_of(party)),
        }
    }

    fn seat_of(&self, party: SideId) -> SideId {
        let is_seat = self.game.rules().seats().any(|seat| seat == party);
        if is_seat { party } else { self.game.seat_of(party) }
    }

    /// The people who have a decision to make. Even that can be a secret from the others.
    pub fn asked_people(&self) -> impl Iterator<Item = Who> {
        let people = self.seating.people.iter().map(|&party| Who::Player(party));
        people.filter(|&who| self.asked_side(who).is_some())
    }

    /// The side that someone must decide for now.
    fn asked_side(&self, who: Who) -> Option<SideId> {
        let Who::Player(party) = who else { return None };
        let (seat, is_person) = (self.seat_of(party), self.seating.people.contains(&party));
        let mut waiting = self.game.waiting().filter(|_| is_person && self.fault.is_none());
        // One who stands for a side leaves what is asked of the bare seat to a bot.
        let is_theirs = |&(asked, side): &(SideId, SideId)| {
            asked == seat && (party == seat || side != seat || self.game.turn() > 0)
        };
        waiting.find(is_theirs).map(|(_, side)| side)
    }

    /// Makes all the decisions that are not a person's, until one is or the game is over.
    pub fn play_bots(&mut self) {
        while self.play_bot() {}
    }

    /// Makes one decision that is not a person's, and gives whether there was one.
    pub fn play_bot(&mut self) -> bool {
        if self.give_standing_answers() {
            return true;
        }
        let waiting: Vec<_> = self.game.waiting().filter(|_| self.fault.is_none()).collect();
        for (seat, side) in waiting {
            self.game.attend(side);
            let choice = match self.decider(seat, side) {
                Decider::Person | Decider::Standing(_) => continue,
                Decider::Bot => self.bots.decide(&mut self.game),
                Decider::Deputy => self.deputies.decide(&mut self.game),
            };
            self.count_move(Reader::Seat(seat));
            let taken = choice.and_then(|index| self.advance_unasked(index));
            self.go_on(taken);
            self.give_standing_answers();
            return true;
        }
        false
    }

    /// For the decision that is the game's step.
    fn decider(&self, seat: SideId, side: SideId) -> Decider {
        let (name, turn) = (self.name_of(seat), self.game.turn());
        if !self.asked_people().any(|who| self.asked_side(who) == Some(side)) {
            Decider::Bot
        } else if self.instructions.delegates(name, turn) {
            Decider::Deputy
        } else if let Some(reply) = self.standing_reply(seat).filter(|reply| !reply.is_held) {
            Decider::Standing(reply.choice)
        } else {
            Decider::Person
        }
    }

    fn name_of(&self, seat: SideId) -> &str {
        self.game.rules().program.side_name(seat)
    }

    /// Takes note of a message or an instruction.
    fn heed(&mut self, line: &Line) {
        match line {
            Line::Message(message) => self.chat.add(message.clone()),
            Line::Instruction(instruction) => self.instructions.add(instruction),
            _ => {}
        }
    }

    /// Heeds a message or an instruction, and puts it in the record.
    fn post(&mut self, aside: Line) {
        self.heed(&aside);
        self.game.post(aside);
    }

    fn count_move(&mut self, mover: Reader) {
        self.tickets.count_move(self.game.seat_name(mover));
    }

    /// Throws dice until someone is needed, or notes the fault.
    fn go_on(&mut self, mut result: Result<(), Fault>) {
        while let (Ok(()), Step::Chance { outcomes }) = (&result, self.game.step()) {
            self.history.stop(Barrier::Chance);
            if self.wants_real_die() {
                break;
            }
            result = self.game.advance(self.dice.below(outcomes));
        }
        if let Err(fault) = result {
            self.history.stop(Barrier::Other);
            self.fault = Some(fault);
        }
    }

    fn wants_real_die(&self) -> bool {
        let sees = |&party| self.game.appearance(self.reader(Who::Player(party)), 0).is_some();
        self.seating.real_dice
            && self.game.waiting_die().is_some()
            && self.seating.people.iter().all(sees)
    }
}
