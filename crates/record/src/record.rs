//! The game record, which is both the save and the replay.
//!
//! It is JSON Lines and only ever grows: a header with the sources, then a line for each choice,
//! die, log entry and checkpoint, and at last the result.

use scn_diagnostic::{Code, Source};
use scn_ir::Edition;
use serde::{Deserialize, Serialize};

use scn_bytecode::fault::{Fault, fault};

use crate::line::{Line, Summary, json_line};
use crate::seed::Seed;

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
    pub seed: Seed,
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
                    record.lines.extend(later.filter(Line::is_aside));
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
        let last = self.lines.iter().rfind(|line| !line.is_aside());
        if let Some(Line::Result(summary)) = last { Some(summary) } else { None }
    }
}

pub fn damaged(line: usize, why: &str) -> Fault {
    fault(Code::DamagedFile, format!("this record is damaged at line {line}: {why}"), "")
}
