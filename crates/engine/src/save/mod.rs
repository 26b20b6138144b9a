//! The game record, which is both the save and the replay.
//!
//! It is JSON Lines and only ever grows: a header with the sources, then a line for each choice,
//! die, log entry and checkpoint, and at last the result.

mod checkpoint;
mod replay;

pub use checkpoint::Checkpoint;

use scn_diagnostic::{Code, Source};
use scn_ir::Edition;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use xxhash_rust::xxh64::xxh64;

use crate::decision::Choice;
use crate::fault::{Fault, fault};
use crate::game::Game;
use crate::journal::Entry;
use crate::ruling::Ruling;

const FORMAT: &str = "scn-record";
pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub header: Header,
    /// Without those that were taken back.
    pub lines: Vec<Line>,
    /// The seat of each undo.
    pub undone_by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub seed: u64,
    /// Each option's name and value.
    pub options: Vec<(String, String)>,
    #[serde(default = "Edition::first")]
    pub edition: Edition,
    /// The scenario first, then every file that it uses.
    pub sources: Vec<Source>,
}

#[derive(Serialize, Deserialize)]
struct FirstLine<H> {
    format: String,
    version: u32,
    #[serde(flatten)]
    header: H,
}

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
    /// The world just before a turn.
    Checkpoint(Box<Checkpoint>),
    Result(Summary),
}

/// Words between the people at the table. No seat means the referee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub from: Option<String>,
    /// With no seats, it is for everyone.
    pub to: Vec<String>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub seed: u64,
    pub turns: i64,
    pub ending: String,
    pub winners: Vec<String>,
    /// By player, as exact numbers in strings.
    pub scores: Map<String, serde_json::Value>,
    /// By player, where the scenario grades results.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub grades: Map<String, serde_json::Value>,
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

    /// As it stands in a file, with its line end.
    pub fn to_text(&self) -> String {
        json_line(self)
    }
}

impl Game {
    /// The record so far. The game must have a full journal.
    pub fn record(&self, seed: u64) -> Record {
        let lines =
            self.journal.lines().iter().cloned().chain(self.summary(seed).map(Line::Result));
        Record { header: self.header(seed), lines: lines.collect(), undone_by: Vec::new() }
    }

    pub fn header(&self, seed: u64) -> Header {
        let options = self.rules.settings().map(|(name, value)| (name.to_owned(), value)).collect();
        let program = &self.rules.program;
        Header { seed, options, edition: program.edition, sources: program.sources.clone() }
    }

    /// Puts a message in the record. It has no bearing on the game.
    pub fn post(&mut self, message: Message) {
        self.journal.keep(Line::Message(message));
    }

    /// The result, if the game is over. The game must have a full journal.
    pub fn summary(&self, seed: u64) -> Option<Summary> {
        let outcome = self.outcome()?;
        let mut summary = Summary {
            seed: 0,
            turns: outcome.turns(),
            ending: outcome.ending_name().to_owned(),
            winners: outcome
                .standings()
                .filter(|standing| standing.won)
                .map(|standing| standing.name.to_owned())
                .collect(),
            scores: outcome
                .standings()
                .map(|standing| (standing.name.to_owned(), standing.score.to_string().into()))
                .collect(),
            grades: outcome
                .standings()
                .filter_map(|standing| Some((standing.name.to_owned(), standing.grade?.into())))
                .collect(),
            digest: String::new(),
        };
        let course = self
            .journal
            .lines()
            .iter()
            .filter(|line| line.is_step())
            .map(json_line)
            .chain([json_line(&summary)]);
        summary.digest =
            format!("{:016x}", course.fold(0, |digest, line| xxh64(line.as_bytes(), digest)));
        Some(Summary { seed, ..summary })
    }
}

impl Header {
    /// A record's first line.
    pub fn to_text(&self) -> String {
        json_line(&FirstLine { format: FORMAT.to_owned(), version: FORMAT_VERSION, header: self })
    }
}

impl Record {
    pub fn to_text(&self) -> String {
        [self.header.to_text()].into_iter().chain(self.lines.iter().map(json_line)).collect()
    }

    /// A last line that was cut off as it was written is left out.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Anything {}

        let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
        let first = lines.next().unwrap_or("");
        let version = serde_json::from_str::<FirstLine<Anything>>(first)
            .ok()
            .filter(|line| line.format == FORMAT)
            .map(|line| line.version);
        match version {
            Some(1..=FORMAT_VERSION) => {}
            Some(other) => {
                let message = format!(
                    "this record has format version {other}, and this scn reads up to version {FORMAT_VERSION}"
                );
                return Err(fault(Code::DamagedFile, message, "update scn"));
            }
            None => {
                return Err(fault(
                    Code::DamagedFile,
                    "this is not a game record",
                    "make one with `scn run SCENARIO --save FILE`",
                ));
            }
        }
        let header = serde_json::from_str::<FirstLine<Header>>(first)
            .map_err(|_| damaged(1, "it cannot be read"))?
            .header;
        if header.edition > Edition::CURRENT {
            let message = "this record was made by a later release";
            return Err(fault(Code::DamagedFile, message, "update scn"));
        }
        let mut record = Self { header, lines: Vec::new(), undone_by: Vec::new() };
        for (index, line) in lines.enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            match serde_json::from_str(line) {
                Ok(Line::Undo { seat, lines }) => {
                    let kept = record.lines.len().checked_sub(lines);
                    let kept = kept.ok_or_else(|| damaged(index + 2, "it takes back too much"))?;
                    let later = record.lines.split_off(kept).into_iter();
                    record.lines.extend(later.filter(|line| matches!(line, Line::Message(_))));
                    record.undone_by.extend(seat);
                }
                Ok(line) => record.lines.push(line),
                Err(_) if !line.ends_with('\n') => break,
                Err(_) => return Err(damaged(index + 2, "it cannot be read")),
            }
        }
        Ok(record)
    }

    pub fn summary(&self) -> Option<&Summary> {
        let last = self.lines.iter().rfind(|line| !matches!(line, Line::Message(_)));
        if let Some(Line::Result(summary)) = last { Some(summary) } else { None }
    }
}

fn damaged(line: usize, why: &str) -> Fault {
    fault(Code::DamagedFile, format!("this record is damaged at line {line}: {why}"), "")
}

fn json_line(value: &impl Serialize) -> String {
    // Only maps with keys other than strings can fail, and a record has none.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}
