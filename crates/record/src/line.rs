//! The lines of a record.

use std::collections::BTreeMap;

use scn_knowledge::decision::Choice;
use scn_knowledge::narration::Tone;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::checkpoint::Checkpoint;
use crate::seed::Seed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    Choice {
        side: String,
        choice: Choice,
    },
    /// The face that came up.
    Die(i64),
    /// The position drawn, from 0, in a draw or a step of a shuffle.
    Lot(usize),
    Ruling(Ruling),
    /// Takes back so many of the lines before it. With no seat, they no longer fit the rules.
    Undo {
        seat: Option<String>,
        lines: usize,
    },
    Log(Entry),
    Message(Message),
    Instruction(Instruction),
    /// The world just before a turn.
    Checkpoint(Box<Checkpoint>),
    Result(Summary),
}

/// One thing that happened, in the words that each reader got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub tone: Tone,
    /// What the referee reads.
    pub text: String,
    /// It opens with a small letter of the author's own, which must not become a capital.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_case: bool,
    /// The seats that read the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen_by: Vec<String>,
    /// The seats that read something else.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seen_as: BTreeMap<String, String>,
}

/// A unit is given by the referee's number for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Ruling {
    /// To a place or a point, or with null off the map.
    Move {
        unit: u32,
        to: Value,
    },
    Remove {
        unit: u32,
    },
    Reveal {
        unit: u32,
    },
    /// The points are an exact number, such as "2" or "-1/2".
    Award {
        side: String,
        points: String,
    },
    /// With no `card` it is the one that would be drawn next. With no `from` it is new to the game, and
    /// with no `to` it leaves.
    Card {
        card: Option<String>,
        from: Option<PileName>,
        to: Option<PileName>,
    },
}

/// A pile of cards. One that is shared has no side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PileName {
    pub name: String,
    pub side: Option<String>,
}

/// Words between the people at the table. No seat means the referee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Message {
    pub from: Option<String>,
    /// With no seats, it is for everyone.
    pub to: Vec<String>,
    pub text: String,
}

/// What a seat has told the umpire to decide for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Instruction {
    /// Its doctrine plays the rest of this turn.
    Delegate { seat: String, turn: i64 },
    /// It takes back a turn that it had handed to its doctrine.
    Reclaim { seat: String },
    /// It passes at an interrupt without being asked, up to a turn or else to the end.
    Pass { seat: String, action: String, last_turn: Option<i64> },
    /// It is asked about that interrupt again.
    Ask { seat: String, action: String },
    /// It gives one answer to a question without being asked, or with no choice the first that is
    /// listed, up to a turn or else to the end.
    Answer {
        seat: String,
        question: String,
        choice: Option<Choice>,
        label: String,
        last_turn: Option<i64>,
    },
    /// It is asked that question again.
    Withdraw { seat: String, question: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub seed: Seed,
    pub turns: i64,
    pub ending: String,
    pub winners: Vec<String>,
    /// By player, as exact numbers in strings.
    pub scores: Map<String, Value>,
    /// By player, where the scenario grades results.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub grades: Map<String, Value>,
    /// Of every choice and die, and of the result.
    pub digest: String,
}

impl Line {
    pub fn entry(&self) -> Option<&Entry> {
        if let Line::Log(entry) = self { Some(entry) } else { None }
    }

    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        if let Line::Checkpoint(checkpoint) = self { Some(checkpoint) } else { None }
    }

    pub fn is_chance(&self) -> bool {
        matches!(self, Line::Die(_) | Line::Lot(_))
    }

    pub fn is_step(&self) -> bool {
        self.is_chance() || matches!(self, Line::Choice { .. } | Line::Ruling(_))
    }

    /// Whether it is said beside the game. It changes nothing there, and outlasts an undo.
    pub fn is_aside(&self) -> bool {
        matches!(self, Line::Message(_) | Line::Instruction(_))
    }

    /// As it stands in a file, with its line end.
    pub fn to_text(&self) -> String {
        json_line(self)
    }
}

impl Entry {
    /// What the seat of this name reads, or with none the referee.
    pub fn text_for(&self, seat: Option<&str>) -> Option<&str> {
        match seat {
            Some(seat) if !self.seen_by.iter().any(|name| name == seat) => {
                self.seen_as.get(seat).map(String::as_str)
            }
            _ => Some(&self.text),
        }
    }
}

pub(crate) fn json_line(value: &impl Serialize) -> String {
    // Only maps with keys other than strings can fail, and a record has none.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}
