//! The game as someone at the table finds it now.

use std::sync::Arc;

use schemars::JsonSchema;
use scn_engine::{Account, Choice, Form, Line, Reader, View};
use scn_ir::{SideId, SideRole};
use scn_rulebook::Rulebook;
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::standing::{StandingAnswer, StandingPass, wording};
use crate::{Umpire, Who};

/// It changes only when something changes that its reader may know.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Scene {
    /// The reader's seat, if it has one.
    pub seat: Option<String>,
    /// False while the players have still to pick sides, and for someone with no seat.
    pub knows_side: bool,
    pub ticket: String,
    /// A player's holds the decision that it must make, and the referee's whoever's is waiting.
    pub view: View,
    /// The actions of a player's decision, also those that are not allowed now.
    pub forms: Vec<Form>,
    pub can_undo: bool,
    /// Why a player cannot undo.
    pub undo_refusal: Option<String>,
    pub standing: Vec<StandingPass>,
    pub standing_answers: Vec<StandingAnswer>,
    /// If a player's decision is a question.
    pub question: Option<WaitingQuestion>,
    /// Only where people throw real dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    #[ts(optional)]
    pub die: Option<DieWanted>,
    pub result: Option<GameResult>,
    /// Whether a mistake in the rules has stopped the game.
    pub stopped: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct WaitingQuestion {
    /// What a standing answer calls it.
    pub text: String,
    /// The words of the rule that asks it.
    pub doc: String,
    /// The standing answer, if it waits to be sent: not waiting could tell another player a secret.
    pub held: Option<Choice>,
}

/// A real die that must be thrown.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct DieWanted {
    pub name: String,
    pub faces: Vec<i64>,
    /// What is on each face, if that is not a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub symbols: Option<Vec<String>>,
    /// The named roll that it is for.
    pub roll: Option<String>,
}

impl DieWanted {
    /// The face that a person means by a number, or by a symbol's name.
    pub fn face_typed(&self, typed: &str) -> Option<i64> {
        let Some(symbols) = &self.symbols else { return typed.parse().ok() };
        let typed = typed.replace('_', " ").to_lowercase();
        let position = symbols.iter().position(|symbol| symbol.to_lowercase() == typed)?;
        self.faces.get(position).copied()
    }
}

/// It leaves out the seed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct GameResult {
    pub ending: String,
    pub winners: Vec<String>,
    #[ts(type = "Record<string, string>")]
    pub scores: Map<String, Value>,
    #[ts(type = "Record<string, string>")]
    pub grades: Map<String, Value>,
    #[serde(flatten)]
    pub account: Account,
}

impl Umpire {
    pub fn scene(&mut self, who: Who) -> Scene {
        let (reader, is_asked) = (self.reader(who), self.attend(who).is_ok());
        self.result = self.result.take().or_else(|| self.game.summary(self.seed));
        let mut view = self.game.view(reader);
        view.decision.take_if(|_| !is_asked && (who != Who::Referee || self.is_over()));
        if is_asked && view.decision.as_ref().is_some_and(|decision| decision.answer.is_some()) {
            view.decision = self.game.described_decision(reader);
        }
        let seat = match reader {
            Reader::Seat(seat) => Some(seat),
            _ => None,
        };
        let undo_refusal = seat.and_then(|seat| self.history.refusal(seat));
        let can_undo =
            seat.is_some() && undo_refusal.is_none() || self.wind_back_point(who).is_some();
        let (name, turn) = (seat.map_or("", |seat| self.name_of(seat)), self.game.turn());
        let question = wording(&self.game).filter(|_| is_asked).map(|text| WaitingQuestion {
            text: text.to_owned(),
            doc: self.game.question_doc(reader).unwrap_or_default(),
            held: seat.and_then(|seat| self.standing_reply(seat)).map(|reply| reply.choice),
        });
        Scene {
            seat: seat.and(self.game.seat_name(reader)).map(String::from),
            ticket: self.ticket(who),
            view,
            knows_side: seat.is_some_and(|seat| !self.may_yet_change_sides(seat)),
            can_undo,
            undo_refusal: undo_refusal.filter(|_| !can_undo).map(String::from),
            standing: self.instructions.passes(name, turn).collect(),
            standing_answers: self.instructions.answers(name, turn).collect(),
            question,
            die: self.die_wanted().filter(|_| who != Who::Spectator),
            result: self.result.clone().map(|summary| GameResult {
                ending: summary.ending,
                winners: summary.winners,
                scores: summary.scores,
                grades: summary.grades,
                account: self.game.account(reader).unwrap_or_default(),
            }),
            stopped: self.fault.is_some(),
            // The options are listed whether or not the reasons can be worked out.
            forms: is_asked.then(|| self.game.forms().ok()).flatten().unwrap_or_default(),
        }
    }

    pub fn rulebook(&self, who: Who) -> Arc<Rulebook> {
        self.rulebook_of(match self.reader(who) {
            Reader::Seat(seat) if self.may_yet_change_sides(seat) => Reader::Spectator,
            reader => reader,
        })
    }

    /// It is the same one until its reader learns something.
    pub fn rulebook_of(&self, reader: Reader) -> Arc<Rulebook> {
        self.shelf.rulebook(&self.game, reader)
    }

    /// Where players pick sides during set-up, the side that a seat starts with may go to its
    /// opponent. So it reads no side's papers until it has been asked to decide for one.
    fn may_yet_change_sides(&self, seat: SideId) -> bool {
        let (game, program) = (&self.game, &self.game.rules().program);
        let is_for_a_side = |line: &Line| {
            matches!(line, Line::Choice { side, .. }
                if side != program.side_name(seat) && game.plays(seat, side))
        };
        game.turn() == 0
            && !self.is_over()
            && program[seat].role == SideRole::Seat
            && game.rules().parties().any(|side| side != seat && game.seat_of(side) == seat)
            && !game.waiting().any(|(asked, side)| asked == seat && side != seat)
            && !game.journal().lines().iter().any(is_for_a_side)
    }

    fn die_wanted(&self) -> Option<DieWanted> {
        let (die, roll) = self.game.waiting_die().filter(|_| !self.is_over())?;
        let roll = roll.map(|name| name.replace('_', " "));
        let mut faces: Vec<i64> = die.faces().collect();
        let symbols = die.has_symbols().then(|| {
            faces.sort_unstable();
            faces.dedup();
            faces.iter().map(|&face| die.show(face)).collect()
        });
        Some(DieWanted { name: die.to_string(), faces, symbols, roll })
    }
}
