//! What the people at the table can ask. None of it changes the game.

use schemars::JsonSchema;
use scn_engine::{Choice, Game, Journal, NextPick, View};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::log::LogLine;
use crate::preview::Preview;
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
    /// Whether each of `values` is allowed as the pick that follows `picks`.
    Allowed {
        action: String,
        #[serde(default)]
        picks: Vec<Value>,
        values: Vec<Value>,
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
    Preview(Box<Preview>),
    /// For `allowed` and `sees`.
    YesOrNo(Vec<bool>),
    #[schemars(skip)]
    Log(Vec<LogLine>),
    #[schemars(skip)]
    Moment(Box<Moment>),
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
            Query::Preview { choice } => Answer::Preview(Box::new(self.preview(who, choice)?)),
            Query::Allowed { action, picks, values } => {
                self.attend(who)?;
                Answer::YesOrNo(self.game.allowed(action, picks, values)?)
            }
            Query::Sees { from, to } => Answer::YesOrNo(self.sees(who, from, to)?),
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
