//! Brings a game to where a record left it.

use scn_diagnostic::Code;

use super::{Checkpoint, Line, Record};
use crate::fault::{Fault, fault, illegal};
use crate::game::{Game, Step};
use crate::journal::Journal;

impl Game {
    /// Plays a record's choices and dice again, and checks that they lead to the same positions
    /// and the same result. The game must have a full journal.
    pub fn replay(&mut self, record: &Record) -> Result<(), Fault> {
        self.start()?;
        let mut checked = 0;
        for (index, line) in record.lines.iter().enumerate() {
            self.replay_line(line, record.header.seed, &mut checked).map_err(|cause| {
                let message = format!(
                    "the replay parts from the record at line {}: {}",
                    index + 2,
                    cause.message
                );
                fault(
                    Code::DamagedFile,
                    message,
                    "the record was edited, or a correction to scn has changed this game",
                )
            })?;
        }
        Ok(())
    }

    /// `checked` is how far the journal's checkpoints have been compared.
    fn replay_line(&mut self, line: &Line, seed: u64, checked: &mut usize) -> Result<(), Fault> {
        let index = match line {
            Line::Log(_) => return Ok(()),
            Line::Result(summary) if self.summary(seed).as_ref() == Some(summary) => return Ok(()),
            Line::Result(_) => return Err(illegal("the result differs")),
            Line::Checkpoint(_) => {
                let lines = &self.journal.lines()[*checked..];
                let next = lines.iter().position(|line| matches!(line, Line::Checkpoint(_)));
                let same = next
                    .filter(|&next| lines[next] == *line)
                    .ok_or_else(|| illegal("the position differs"))?;
                *checked += same + 1;
                return Ok(());
            }
            Line::Choice { side, choice } => {
                let party = self.rules.party_named(side)?;
                self.attend(party);
                if self.asked().is_none_or(|asked| asked.side_name() != side) {
                    return Err(illegal(format!("{side} has no decision to make")));
                }
                self.resolve(choice)?
            }
            Line::Die(face) => self
                .die_showing(*face)
                .and_then(|(_, side)| side)
                .ok_or_else(|| illegal("no such die is thrown"))?,
            Line::Lot(index)
                if matches!(self.step(), Step::Chance { .. }) && self.die_showing(0).is_none() =>
            {
                *index
            }
            Line::Lot(_) => return Err(illegal("no lot is drawn")),
        };
        self.advance(index)
    }

    /// The position at a checkpoint, to look at, if the checkpoint fits these rules.
    pub fn at(&self, checkpoint: &Checkpoint) -> Option<Game> {
        let mut then = Game::new(self.rules.clone(), Journal::off());
        then.state.world = checkpoint.restore(&self.rules)?;
        Some(then)
    }

    /// Takes up a game from a record's last checkpoint, for when [`Game::replay`] fails. What
    /// came before it is kept as it was written.
    pub fn resume(&mut self, record: &Record) -> Result<(), Fault> {
        let last = record
            .lines
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, line)| Some((index, line.checkpoint()?)));
        let (index, checkpoint) = last.ok_or_else(|| {
            fault(Code::DamagedFile, "this record has no checkpoint to go on from", "")
        })?;
        let world = checkpoint
            .restore(&self.rules)
            .ok_or_else(|| super::damaged(index + 2, "the position does not fit the scenario"))?;
        self.state.world = world;
        self.journal.clear();
        record.lines[..index].iter().for_each(|line| self.journal.keep(line.clone()));
        self.run_from(self.rules.code.entries.turns, &[])
    }
}
