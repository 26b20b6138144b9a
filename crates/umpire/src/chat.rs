//! Messages between the people at the table, kept apart from the log so that finding the new ones
//! costs the same however long the game is.

use std::collections::HashMap;

use scn_engine::Message;
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Default)]
pub struct Chat {
    messages: Vec<Message>,
    /// By sender.
    counts: HashMap<Option<String>, usize>,
}

/// How many of one game's messages someone has been given. A new one has been given nothing.
#[derive(Clone, Debug, Default)]
pub struct MessageCursor {
    /// The name that they were read under, once any have been.
    reader: Option<Option<String>>,
    scanned: usize,
    given: usize,
}

/// Keep so many of the messages given before, and add these.
#[derive(Debug, Serialize, TS)]
pub struct MessageUpdate<'a> {
    #[serde(rename = "messages_kept")]
    pub keep: usize,
    pub messages: Vec<&'a Message>,
}

impl Chat {
    pub fn add(&mut self, message: Message) {
        *self.counts.entry(message.from.clone()).or_default() += 1;
        self.messages.push(message);
    }

    pub fn sent_by(&self, sender: &Option<String>) -> usize {
        self.counts.get(sender).copied().unwrap_or(0)
    }

    /// Those from the `first` on that a seat has sent or may read. No seat means the referee.
    pub fn read(&self, seat: Option<&str>, first: usize) -> impl Iterator<Item = &Message> {
        self.messages.iter().skip(first).filter(move |message| {
            let mut seats = message.to.iter().chain(&message.from);
            message.to.is_empty() || seat.is_none_or(|name| seats.any(|other| other == name))
        })
    }

    /// None if there is nothing new. Someone whose seat has changed starts again.
    pub fn since(
        &self,
        seat: Option<&str>,
        cursor: &mut MessageCursor,
    ) -> Option<MessageUpdate<'_>> {
        let reader = Some(seat.map(String::from));
        let is_new = cursor.reader != reader;
        let (first, keep) = if is_new { (0, 0) } else { (cursor.scanned, cursor.given) };
        let messages: Vec<_> = self.read(seat, first).collect();
        *cursor =
            MessageCursor { reader, scanned: self.messages.len(), given: keep + messages.len() };
        (is_new || !messages.is_empty()).then_some(MessageUpdate { keep, messages })
    }
}
