//! What has happened and what has been said, in the words that one reader got.

use schemars::JsonSchema;
use scn_engine::{Message, Reader, Tone};
use serde::Serialize;
use ts_rs::TS;

use crate::chat::{MessageCursor, MessageUpdate};
use crate::{Umpire, Who};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct LogLine {
    pub tone: Tone,
    pub text: String,
    /// As in the record's entry. It is for the terminal, and is not sent.
    #[serde(skip)]
    pub keeps_case: bool,
}

/// Keep so many of the lines given before, which after an undo is not all, and add these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct LogUpdate {
    pub keep: usize,
    pub lines: Vec<LogLine>,
}

/// How much of one game's log someone has been given. A new one has been given nothing.
#[derive(Clone, Debug, Default)]
pub struct LogCursor {
    reader: Option<Reader>,
    /// The place in the journal of each line given.
    given: Vec<usize>,
    scanned: usize,
    rewinds: usize,
}

impl Umpire {
    /// What is new in someone's log, if anything is.
    pub fn log_since(&self, who: Who, cursor: &mut LogCursor) -> Option<LogUpdate> {
        let (reader, before) = (self.reader(who), cursor.given.len());
        let rewound = self.history.rewinds.iter().skip(cursor.rewinds).copied();
        let is_same = cursor.reader.replace(reader) == Some(reader);
        let from = rewound.fold(if is_same { cursor.scanned } else { 0 }, usize::min);
        cursor.given.truncate(cursor.given.partition_point(|&index| index < from));
        let keep = cursor.given.len();
        let (places, lines): (Vec<_>, Vec<_>) = self.log_from(reader, from).unzip();
        cursor.given.extend(places);
        cursor.scanned = self.game.journal().lines().len();
        cursor.rewinds = self.history.rewinds.len();
        (keep < before || !lines.is_empty()).then_some(LogUpdate { keep, lines })
    }

    /// The messages that someone has sent or may read.
    pub fn messages(&self, who: Who) -> impl Iterator<Item = &Message> {
        self.chat.read(self.game.seat_name(self.reader(who)), 0)
    }

    /// What is new among someone's messages, if anything is.
    pub fn messages_since(
        &self,
        who: Who,
        cursor: &mut MessageCursor,
    ) -> Option<MessageUpdate<'_>> {
        self.chat.since(self.game.seat_name(self.reader(who)), cursor)
    }

    /// Each line with its place in the journal.
    pub(crate) fn log_from(
        &self,
        reader: Reader,
        from: usize,
    ) -> impl Iterator<Item = (usize, LogLine)> {
        let name = self.game.seat_name(reader);
        self.game.journal().lines().iter().enumerate().skip(from).filter_map(
            move |(index, line)| {
                let entry = line.entry()?;
                let text = entry.text_for(name)?.to_owned();
                Some((index, LogLine { tone: entry.tone, text, keeps_case: entry.keeps_case }))
            },
        )
    }
}
