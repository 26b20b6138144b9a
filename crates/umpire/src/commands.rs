//! What the people at the table can do.

use schemars::JsonSchema;
use scn_engine::{Choice, Instruction, Line, Message, Reader, Ruling};
use scn_ir::SideId;
use serde::{Deserialize, Serialize};

use crate::history::Barrier;
use crate::refusal::{Refusal, refusal};
use crate::{Umpire, Until, Who};

const MAX_MESSAGE: usize = 1000;
const MAX_MESSAGES: usize = 10_000;

/// A `ticket` is the one in the scene that the command answers, so that a command which is late or
/// sent twice is refused.
// The schema is the pipe's, and leaves out what only other front ends send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Choose {
        ticket: String,
        choice: Choice,
    },
    Undo {
        ticket: String,
    },
    /// Lets the seat's doctrine play the rest of this turn.
    Delegate {
        ticket: String,
    },
    /// Passes at an interrupt without being asked. With no `until`, it is asked again.
    Stand {
        action: String,
        until: Option<Until>,
    },
    /// Answers the waiting question, now and whenever it comes again. With no `choice`, the answer
    /// is whichever is listed first. With no `until`, it is asked again.
    Always {
        question: String,
        choice: Option<Choice>,
        until: Option<Until>,
    },
    /// Gives the face of a real die.
    #[schemars(skip)]
    Throw {
        face: i64,
    },
    /// Only for the referee.
    #[schemars(skip)]
    Rule {
        ticket: String,
        ruling: Ruling,
    },
    /// To some seats, or with none to everyone. The referee reads all.
    #[schemars(skip)]
    Message {
        #[serde(default)]
        to: Vec<String>,
        text: String,
    },
}

impl Umpire {
    /// A command that is refused changes nothing. After one that is not, bots may have to play.
    pub fn command(&mut self, who: Who, command: &Command) -> Result<(), Refusal> {
        let winds_back = matches!(command, Command::Undo { .. })
            && (who == Who::Referee || self.fault.is_some());
        match command {
            Command::Message { to, text } => return self.send(who, to, text),
            _ if self.is_over() && !winds_back => return Err(refusal("the game is over")),
            Command::Choose { ticket, .. }
            | Command::Undo { ticket }
            | Command::Delegate { ticket }
            | Command::Rule { ticket, .. }
                if *ticket != self.ticket(who) =>
            {
                return Err(refusal("the game has moved on since then, or this was sent twice"));
            }
            _ => {}
        }
        match command {
            Command::Choose { choice, .. } => self.choose(who, choice),
            Command::Undo { .. } if winds_back => self.wind_back(who),
            Command::Undo { .. } => self.undo(who, self.person(who)?),
            Command::Delegate { .. } => {
                self.attend(who)?;
                let (seat, turn) = (self.name_of(self.person(who)?).to_owned(), self.game.turn());
                self.post(Line::Instruction(Instruction::Delegate { seat, turn }));
                Ok(())
            }
            Command::Stand { action, until } => self.stand(who, action, *until),
            Command::Always { question, choice, until } => {
                self.answer_always(who, question, choice.as_ref(), *until)
            }
            Command::Throw { face } => self.throw(who, *face),
            Command::Rule { ruling, .. } if who == Who::Referee => self.rule(ruling),
            _ => Err(refusal("only the referee can do that")),
        }?;
        self.give_standing_answers();
        Ok(())
    }

    pub(crate) fn ticket(&self, who: Who) -> String {
        let (game, reader) = (&self.game, self.reader(who));
        self.tickets.ticket(game.seat_name(reader), game.journal().digest(reader))
    }

    pub(crate) fn person(&self, who: Who) -> Result<SideId, Refusal> {
        match who {
            Who::Player(party) if self.seating.people.contains(&party) => Ok(self.seat_of(party)),
            _ => Err(refusal("only a player can do that")),
        }
    }

    /// Makes this person's decision the game's step.
    pub(crate) fn attend(&mut self, who: Who) -> Result<(), Refusal> {
        self.person(who)?;
        let side = self.asked_side(who).ok_or_else(|| refusal("it is not your move"))?;
        self.game.attend(side);
        Ok(())
    }

    /// As [`Command::Choose`], for a caller that cannot be late and so needs no ticket.
    pub fn choose(&mut self, who: Who, choice: &Choice) -> Result<(), Refusal> {
        self.attend(who)?;
        let seat = self.person(who)?;
        let taken = self.make_move(seat, choice)?;
        self.go_on(taken);
        Ok(())
    }

    fn throw(&mut self, who: Who, face: i64) -> Result<(), Refusal> {
        self.person(who)?;
        let die = self.game.die_showing(face).ok_or_else(|| refusal("no die is to be thrown"))?;
        let (_, Some(index)) = die else {
            return Err(refusal(format!("a {} cannot show {face}", die.0)));
        };
        // The stream keeps pace, so that a game goes on alike after it is saved.
        self.dice.seed();
        let thrown = self.game.advance(index);
        self.go_on(thrown);
        Ok(())
    }

    fn rule(&mut self, ruling: &Ruling) -> Result<(), Refusal> {
        let (state, progress) = (self.game.state().clone(), self.game.journal().progress());
        self.game.rule(ruling).inspect_err(|_| self.game.rewind(&state, &progress))?;
        self.history.stop(Barrier::Ruling);
        self.count_move(Reader::Referee);
        self.go_on(Ok(()));
        Ok(())
    }

    fn send(&mut self, who: Who, to: &[String], text: &str) -> Result<(), Refusal> {
        if who != Who::Referee {
            self.person(who)?;
        }
        let text = text.trim();
        if !(1..=MAX_MESSAGE).contains(&text.chars().count()) {
            return Err(refusal(format!("a message has from 1 to {MAX_MESSAGE} characters")));
        }
        let from = self.game.seat_name(self.reader(who)).map(String::from);
        if self.chat.sent_by(&from) >= MAX_MESSAGES {
            return Err(refusal(format!("nobody can send more than {MAX_MESSAGES} messages")));
        }
        let mut seats: Vec<String> = Vec::new();
        for name in to {
            let reader = self.reader(Who::Player(self.game.rules().party_named(name)?));
            let seat = self.game.seat_name(reader).unwrap_or_default().to_owned();
            if !seats.contains(&seat) {
                seats.push(seat);
            }
        }
        self.post(Line::Message(Message { from, to: seats, text: text.to_owned() }));
        Ok(())
    }
}
