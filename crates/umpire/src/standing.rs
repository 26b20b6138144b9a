//! Answers that a person gives once for a question or an interrupt that recurs.
//!
//! The others notice whether the game waits. So an answer is given at once only if that tells them
//! nothing, and is otherwise **held**: the question is put as usual, with the answer ready.

use schemars::JsonSchema;
use scn_engine::{Choice, Fault, Game, Instruction, Line, Reader};
use scn_ir::{Node, Op, QuestionId, SideId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::refusal::{Refusal, refusal};
use crate::{Decider, Umpire, Who};

/// Rules that ask again until they are told no would otherwise never stop.
const MAX_IN_A_ROW: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    TurnEnd,
    GameEnd,
}

impl Until {
    fn last_turn(self, now: i64) -> Option<i64> {
        (self == Self::TurnEnd).then_some(now)
    }

    pub(crate) fn of(last_turn: Option<i64>) -> Self {
        last_turn.map_or(Self::GameEnd, |_| Self::TurnEnd)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct StandingPass {
    pub action: String,
    pub until: Until,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct StandingAnswer {
    pub question: String,
    /// With none, it is whichever answer is listed first.
    pub choice: Option<Choice>,
    pub label: String,
    pub until: Until,
}

/// What a seat's instructions make of the decision that is the game's step.
pub(crate) struct Reply {
    pub choice: Choice,
    pub is_held: bool,
}

impl Umpire {
    pub(crate) fn stand(
        &mut self,
        who: Who,
        action: &str,
        until: Option<Until>,
    ) -> Result<(), Refusal> {
        let seat = self.name_of(self.person(who)?).to_owned();
        let is_asked = self.attend(who).is_ok() && self.game.interrupt() == Some(action);
        if !is_asked && !self.instructions.mentions(&seat, action) {
            return Err(refusal("a standing pass is given when its interrupt is offered"));
        }
        let (action, now) = (action.to_owned(), self.game.turn());
        self.post(Line::Instruction(match until {
            Some(until) => Instruction::Pass { seat, action, last_turn: until.last_turn(now) },
            None => Instruction::Ask { seat, action },
        }));
        Ok(())
    }

    pub(crate) fn answer_always(
        &mut self,
        who: Who,
        question: &str,
        choice: Option<&Choice>,
        until: Option<Until>,
    ) -> Result<(), Refusal> {
        let (seat, now) = (self.name_of(self.person(who)?).to_owned(), self.game.turn());
        let question = question.to_owned();
        let Some(until) = until else {
            if !self.instructions.answers(&seat, now).any(|it| it.question == question) {
                return Err(refusal(format!("you have no standing answer to \"{question}\"")));
            }
            self.post(Line::Instruction(Instruction::Withdraw { seat, question }));
            return Ok(());
        };
        if self.attend(who).is_err() || wording(&self.game) != Some(&question) {
            return Err(refusal("a standing answer is given when its question is asked"));
        }
        let index = choice.map(|choice| self.game.resolve(choice)).transpose()?;
        let offer = index.and_then(|index| self.game.decision()?.options.into_iter().nth(index));
        let (choice, label) = offer.map(|offer| (offer.choice, offer.label)).unzip();
        let label = label.unwrap_or_else(|| "the first on the list".to_owned());
        let last_turn = until.last_turn(now);
        let answer = Instruction::Answer { seat, question, choice, label, last_turn };
        self.post(Line::Instruction(answer));
        Ok(())
    }

    pub(crate) fn standing_reply(&self, seat: SideId) -> Option<Reply> {
        let (game, name) = (&self.game, self.name_of(seat));
        if let Some(action) = game.interrupt() {
            let mut passes = self.instructions.passes(name, game.turn());
            let pass = Reply { choice: Choice::Pass, is_held: false };
            return passes.any(|pass| pass.action == action).then_some(pass);
        }
        let (id, question) = (game.asked()?.question.asked?, wording(game)?);
        let wanted =
            self.instructions.answers(name, game.turn()).find(|it| it.question == question);
        let wanted = wanted?.choice;
        let mut offers = game.decision()?.options.into_iter().map(|it| it.choice).enumerate();
        let (index, choice) = offers.find(|(_, it)| wanted.as_ref().is_none_or(|own| own == it))?;
        // The rules may wait in other cases only so that waiting here gives nothing away. And if an
        // answer is not always on offer, waiting only when it is not would give that away.
        let could_learn = |other| {
            game.appearance(Reader::Seat(other), index).is_none()
                || (wanted.is_some() && answers_may_be_secret(game, id))
        };
        let others = self.seating.people.iter().map(|&party| self.seat_of(party));
        Some(Reply { choice, is_held: others.filter(|&other| other != seat).any(could_learn) })
    }

    /// Gives every standing answer that is due, and whether there was one. They belong to the step
    /// that led to them, so that no front end can show the game in between.
    pub(crate) fn give_standing_answers(&mut self) -> bool {
        self.instructions.forget_steps_from(self.game.journal().lines().len());
        let mut given = 0;
        while self.fault.is_none() && self.instructions.has_standing() {
            let waiting: Vec<_> = self.game.waiting().collect();
            let due = waiting.into_iter().find_map(|(seat, side)| {
                self.game.attend(side);
                match self.decider(seat, side) {
                    Decider::Standing(choice) => Some((seat, choice)),
                    _ => None,
                }
            });
            let Some((seat, choice)) = due else { break };
            if given == MAX_IN_A_ROW {
                if let Some(question) = wording(&self.game).map(String::from) {
                    let seat = self.name_of(seat).to_owned();
                    self.post(Line::Instruction(Instruction::Withdraw { seat, question }));
                }
                break;
            }
            given += 1;
            let taken = self.make_standing_move(seat, &choice);
            self.go_on(taken);
        }
        given > 0
    }

    /// Undo passes over it, to the last move that the person made.
    pub(crate) fn make_standing_move(
        &mut self,
        seat: SideId,
        choice: &Choice,
    ) -> Result<(), Fault> {
        let start = self.game.journal().lines().len();
        let taken = if *choice == Choice::Pass {
            self.count_move(Reader::Seat(seat));
            self.game.resolve(choice).and_then(|index| self.advance_unasked(index))
        } else {
            let taken = self.make_move(seat, choice).and_then(|taken| taken);
            self.history.moves.pop();
            taken
        };
        let step = self.game.journal().lines().iter().skip(start).position(Line::is_step);
        self.instructions.steps.extend(step.map(|step| start + step));
        taken
    }
}

/// The question that is the game's step, as its author wrote it.
pub(crate) fn wording(game: &Game) -> Option<&str> {
    Some(&game.rules().program[game.asked()?.question.asked?].prompt)
}

/// Whether the list of a question's answers could differ with something that a seat does not know.
fn answers_may_be_secret(game: &Game, id: QuestionId) -> bool {
    let (rules, mut is_fixed) = (game.rules(), false);
    rules.program.walk(&mut |node| {
        if let Node::Expr(expr) = node
            && let Op::Choose(choose) = &expr.op
            && choose.question == id
        {
            is_fixed = rules.program.constant_list(&choose.from, &rules.options).is_some();
        }
    });
    !is_fixed && !rules.analysis.reads_alike_for_all()
}
