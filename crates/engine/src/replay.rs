//! Brings a game to where a record left it.

use scn_diagnostic::Code;

use scn_bytecode::fault::{Fault, fault, illegal};
use scn_machine::Step;
use scn_record::{Checkpoint, Journal, Line, Record, damaged};

use crate::Stream;
use crate::game::Game;

/// Plays a record's choices and dice again, a line at a time, and checks that they lead to the same
/// positions and the same result.
pub struct Replay<'a> {
    record: &'a Record,
    /// How many of its lines have been played.
    played: usize,
    /// How far the journal's checkpoints have been compared.
    checked: usize,
}

impl<'a> Replay<'a> {
    /// The game must have a full journal.
    pub fn start(game: &mut Game, record: &'a Record) -> Result<Self, Fault> {
        game.start().map(|()| Self { record, played: 0, checked: 0 })
    }

    pub fn next_line(&self) -> Option<&'a Line> {
        self.record.lines.get(self.played)
    }

    pub fn play_line(&mut self, game: &mut Game) -> Result<(), Fault> {
        let Some(line) = self.next_line() else { return Ok(()) };
        let played = self.check(game, line);
        self.pass_line(played)
    }

    /// For a caller that has played the next line itself, with this result.
    pub fn pass_line(&mut self, played: Result<(), Fault>) -> Result<(), Fault> {
        self.played += 1;
        played.map_err(|cause| {
            let (line, cause) = (self.played + 1, cause.message);
            fault(
                Code::DamagedFile,
                format!("the replay parts from the record at line {line}: {cause}"),
                "the record was edited, or a correction to scn has changed this game",
            )
        })
    }

    fn check(&mut self, game: &mut Game, line: &Line) -> Result<(), Fault> {
        match line {
            Line::Result(summary)
                if game.summary(self.record.header.seed).as_ref() == Some(summary) =>
            {
                Ok(())
            }
            Line::Result(_) => Err(illegal("the result differs")),
            Line::Checkpoint(_) => {
                let lines = &game.journal.lines()[self.checked..];
                let next = lines.iter().position(|line| matches!(line, Line::Checkpoint(_)));
                let same = next
                    .filter(|&next| lines[next] == *line)
                    .ok_or_else(|| illegal("the position differs"))?;
                self.checked += same + 1;
                Ok(())
            }
            _ => game.follow(line),
        }
    }
}

impl Game {
    /// A whole [`Replay`].
    pub fn replay(&mut self, record: &Record) -> Result<(), Fault> {
        let mut replay = Replay::start(self, record)?;
        record.lines.iter().try_for_each(|_| replay.play_line(self))
    }

    /// Takes the step that a line records, if it records one.
    fn follow(&mut self, line: &Line) -> Result<(), Fault> {
        let index = match line {
            Line::Log(_) | Line::Checkpoint(_) | Line::Result(_) | Line::Undo { .. } => {
                return Ok(());
            }
            Line::Message(_) | Line::Instruction(_) => {
                self.post(line.clone());
                return Ok(());
            }
            Line::Ruling(ruling) => return self.rule(ruling),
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

    /// Takes up a game from the last checkpoint among some lines of its record, or from its start,
    /// and follows the later lines as far as they fit. What came before the checkpoint is kept as
    /// it was written. Gives how many of the lines that makes.
    pub fn resume(&mut self, lines: &[Line]) -> Result<usize, Fault> {
        let last = lines.iter().rposition(|line| line.checkpoint().is_some());
        let mut fitting = lines.len();
        loop {
            self.restart_at(lines, last)?;
            let first = last.unwrap_or(0);
            // A line that does not fit may leave the game broken, so it is played again without.
            match (first..fitting).find(|&index| self.follow(&lines[index]).is_err()) {
                Some(misfit) => fitting = misfit,
                None => return Ok(fitting),
            }
        }
    }

    /// Plays the steps of a game that had other rules, as far as its moves still fit. A die that these
    /// rules do not throw is passed over, and one that is new comes from `dice`. Gives how many of the
    /// steps that makes.
    pub fn refit(&mut self, steps: &[Line], dice: &Stream) -> Result<usize, Fault> {
        let mut fitting = steps.len();
        loop {
            self.start()?;
            let mut dice = dice.clone();
            // A step that does not fit may leave the game broken, so it is played again without.
            match steps[..fitting].iter().position(|step| self.fit(step, &mut dice).is_err()) {
                Some(misfit) => fitting = misfit,
                None => return Ok(fitting),
            }
        }
    }

    fn fit(&mut self, step: &Line, dice: &mut Stream) -> Result<(), Fault> {
        while let Step::Chance { outcomes } = self.step() {
            let is_the_same = match step {
                Line::Die(face) => self.die_showing(*face).is_some_and(|(_, side)| side.is_some()),
                Line::Lot(index) => *index < outcomes && self.die_showing(0).is_none(),
                _ => false,
            };
            if is_the_same {
                return self.follow(step);
            }
            self.advance(dice.below(outcomes))?;
        }
        if step.is_chance() { Ok(()) } else { self.follow(step) }
    }

    fn restart_at(&mut self, lines: &[Line], checkpoint: Option<usize>) -> Result<(), Fault> {
        let Some((index, checkpoint)) =
            checkpoint.and_then(|index| Some((index, lines[index].checkpoint()?)))
        else {
            return self.start();
        };
        self.state.world = checkpoint
            .restore(&self.rules)
            .ok_or_else(|| damaged(index + 2, "the position does not fit the scenario"))?;
        self.journal.clear();
        if self.journal.keeps_lines() {
            lines[..index].iter().for_each(|line| self.journal.keep(line.clone()));
        }
        self.run_from(self.rules.code.entries.turns, &[])
    }
}
