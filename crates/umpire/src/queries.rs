//! What the people at the table can ask. None of it changes the game.

use num_traits::ToPrimitive as _;
use schemars::JsonSchema;
use scn_engine::{Choice, Draw, Game, Journal, NextPick, Rehearsal, Shift, View, Walk};
use scn_playtest::odds;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::log::LogLine;
use crate::refusal::{Refusal, refusal};
use crate::{Umpire, Who};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Query {
    NextPick {
        action: String,
        #[serde(default)]
        picks: Vec<Value>,
    },
    Preview {
        choice: Choice,
    },
    Sees {
        from: Value,
        to: Vec<Value>,
    },
    /// `through` is a seat's name, "referee" or "spectator"; with none it is the one who asks.
    #[schemars(skip)]
    Log {
        through: Option<String>,
    },
    #[schemars(skip)]
    Moment {
        through: Option<String>,
        lines: usize,
        /// Whose log those lines are of, if not that of `through`.
        counted_by: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Answer {
    NextPick(NextPick),
    Preview(Preview),
    Sees(Vec<bool>),
    #[schemars(skip)]
    Log(Vec<LogLine>),
    #[schemars(skip)]
    Moment(Box<Moment>),
}

/// What an order would do up to its first roll, as far as its seat can tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct Preview {
    pub walks: Vec<Walk>,
    pub shifts: Vec<Shift>,
    pub roll: Option<RollPreview>,
    /// Why the order could not be taken back, if that can be told beforehand.
    pub irreversible: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct RollPreview {
    pub name: String,
    pub doc: String,
    /// Empty if the odds rest on a secret.
    pub outcomes: Vec<Chance>,
    /// What the odds rest on that the seat does not know.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub secrets: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Chance {
    pub value: String,
    /// Exact, such as "5/12".
    pub p: String,
    pub percent: f64,
}

/// The game as it once was.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moment {
    pub view: View,
    /// How many lines the reader's log had then.
    pub lines: usize,
}

impl Umpire {
    pub fn query(&mut self, who: Who, query: &Query) -> Result<Answer, Refusal> {
        let named = |this: &Self, name: &Option<String>| {
            name.as_ref().map_or(Ok(who), |name| this.who_named(name))
        };
        Ok(match query {
            Query::NextPick { action, picks } => {
                Answer::NextPick(self.next_pick(who, action, picks)?)
            }
            Query::Preview { choice } => Answer::Preview(self.preview(who, choice)?),
            Query::Sees { from, to } => Answer::Sees(self.sees(who, from, to)?),
            Query::Log { through } => Answer::Log(self.log(who, named(self, through)?)?),
            Query::Moment { through, lines, counted_by } => {
                let through = named(self, through)?;
                let counter = counted_by.as_ref().map_or(Ok(through), |it| self.who_named(it))?;
                Answer::Moment(Box::new(self.moment(who, through, (counter, *lines))?))
            }
        })
    }

    pub fn next_pick(
        &mut self,
        who: Who,
        action: &str,
        picks: &[Value],
    ) -> Result<NextPick, Refusal> {
        self.attend(who)?;
        Ok(self.game.next_pick(action, picks)?)
    }

    /// An illegal choice is refused, with the reason.
    pub fn preview(&mut self, who: Who, choice: &Choice) -> Result<Preview, Refusal> {
        self.attend(who)?;
        let (seat, rules) = (self.person(who)?, self.game.rules().clone());
        // A value of an open pick becomes an option, which must not stay one.
        let (state, progress) = (self.game.state().clone(), self.game.journal().progress());
        let option = self.game.resolve(choice)?;
        let mut rehearsal = self.rehearsal.take().unwrap_or_else(|| Rehearsal::new(rules));
        let foresight = rehearsal.of(&self.game, option);
        let irreversible = self.foresee_barrier(seat, option).map(|it| it.in_advance().to_owned());
        self.game.rewind(&state, &progress);
        let roll = foresight.roll.and_then(|roll| {
            let odds = odds::at_a_glance(&mut rehearsal.game, roll.start, &mut rehearsal.unknowns);
            let secrets = Some(rehearsal.unknowns.names().to_vec()).filter(|it| !it.is_empty());
            let outcomes = if secrets.is_none() { odds.ok()?.outcomes } else { Vec::new() };
            let chance = |outcome: odds::Outcome| Chance {
                value: match outcome.value.as_str() {
                    "true" => "yes".to_owned(),
                    "false" => "no".to_owned(),
                    value => value.replace('_', " "),
                },
                p: outcome.chance.to_string(),
                percent: 100.0 * outcome.chance.to_f64().unwrap_or(0.0),
            };
            let outcomes = outcomes.into_iter().map(chance).collect();
            Some(RollPreview { name: roll.name, doc: roll.doc, outcomes, secrets })
        });
        let roll = roll.or(foresight.draw.map(|draw| drawn(draw, rehearsal.unknowns.names())));
        self.rehearsal = Some(rehearsal);
        Ok(Preview { walks: foresight.walks, shifts: foresight.shifts, roll, irreversible })
    }

    /// Whether each of some cells, points on a table or units is in sight from one.
    pub fn sees(&self, who: Who, from: &Value, to: &[Value]) -> Result<Vec<bool>, Refusal> {
        Ok(self.game.sees(self.reader(who), from, to)?)
    }

    /// The whole log of `through`. Before the end, only the referee can read another's.
    pub fn log(&self, who: Who, through: Who) -> Result<Vec<LogLine>, Refusal> {
        self.may_look(who, through)?;
        Ok(self.log_from(self.reader(through), 0).map(|(_, line)| line).collect())
    }

    /// The game as `through` saw it once the log of `counter` had so many lines. Time is counted in lines
    /// because the number of steps can be a secret.
    pub fn moment(
        &self,
        who: Who,
        through: Who,
        (counter, lines): (Who, usize),
    ) -> Result<Moment, Refusal> {
        self.may_look(who, counter)?;
        self.may_look(who, through)?;
        let (reader, journal) = (self.reader(through), self.game.journal().lines());
        let places = |reader| self.log_from(reader, 0).map(|(index, _)| index);
        let last = lines.checked_sub(1).map(|last| places(self.reader(counter)).nth(last));
        let wanted = last.map_or(0, |place| place.unwrap_or(usize::MAX));
        // Between dice the game is in the middle of a rule, where no live view is ever taken.
        let is_pause = |index: &usize| journal[*index].is_step() && !journal[*index].is_chance();
        let end = (wanted..journal.len()).find(is_pause).unwrap_or(journal.len());
        let mut then = Game::new(self.game.rules().clone(), Journal::off());
        then.resume(&journal[..end])?;
        let view = View { decision: None, ..then.view(reader) };
        Ok(Moment { view, lines: places(reader).take_while(|&index| index < end).count() })
    }

    fn may_look(&self, who: Who, through: Who) -> Result<(), Refusal> {
        let is_open = who == Who::Referee || who == through || self.game.outcome().is_some();
        is_open.then_some(()).ok_or_else(|| refusal("other views open when the game is over"))
    }
}

/// A draw is previewed as a roll is, unless it rests on some secrets.
fn drawn(Draw { pile, odds }: Draw, secrets: &[String]) -> RollPreview {
    let chance = |(value, chance): (String, scn_ir::Fraction)| {
        let (numerator, denominator) = chance.parts();
        Chance {
            value,
            p: chance.to_string(),
            percent: 100.0 * numerator as f64 / denominator as f64,
        }
    };
    RollPreview {
        name: format!("a draw from {pile}"),
        doc: "They go by the cards that you have seen.".to_owned(),
        outcomes: odds.into_iter().filter(|_| secrets.is_empty()).map(chance).collect(),
        secrets: Some(secrets.to_vec()).filter(|it| !it.is_empty()),
    }
}
