//! The game's record as a file that only grows, and taking a game up from one.

use scn_engine::{Fault, Game, Journal, Line, Reader, Record, Replay, Seed};
use scn_ir::SideId;
use scn_playtest::dice_stream;

use crate::history::Barrier;
use crate::{Decider, Seating, Umpire};

impl Umpire {
    /// Takes up a game under the rules of its record. If its moves no longer lead to its positions,
    /// it goes on from the last move of its last turn that fits, and the fault says where they part.
    pub fn resume(seating: Seating, record: &Record) -> Result<(Self, Option<Fault>), Fault> {
        let mut umpire = Self::new(seating, record.header.seed)?;
        let divergence = umpire.replay(record).err();
        if divergence.is_some() {
            umpire.history.stop(Barrier::Other);
            (umpire.chat, umpire.instructions) = Default::default();
            record.lines.iter().for_each(|line| umpire.heed(line));
        }
        let (game, unsaved) = (&mut umpire.game, &mut umpire.unsaved);
        let fitting =
            if divergence.is_some() { game.resume(&record.lines)? } else { record.lines.len() };
        let (kept, dropped) = record.lines.split_at(fitting);
        if !dropped.is_empty() {
            unsaved.text = Line::Undo { seat: None, lines: dropped.len() }.to_text();
        }

        // The record may have been cut off before all that followed from its last step.
        let is_cause = |line: &Line| line.is_step() || line.is_aside();
        let effects = |lines: &[Line]| {
            let since = lines.iter().rev().take_while(|line| !is_cause(line));
            since.filter(|line| !matches!(line, Line::Result(_))).count()
        };
        let lines = game.journal().lines();
        let missing = effects(lines).saturating_sub(effects(kept));
        unsaved.has_result = kept.iter().any(|line| matches!(line, Line::Result(_)));
        umpire.dice =
            dice_stream(umpire.seed, lines.iter().filter(|line| line.is_chance()).count());
        unsaved.lines = lines.len() - missing;
        umpire.write_out();
        for aside in dropped.iter().filter(|line| line.is_aside()) {
            umpire.game.post(aside.clone());
            umpire.unsaved.lines += 1;
        }
        // Each undo and the move that it took back.
        for seat in record.undone_by.iter().flat_map(|seat| [seat; 2]) {
            umpire.tickets.count_move(Some(seat));
        }
        umpire.go_on(Ok(()));
        Ok((umpire, divergence))
    }

    /// Takes up a game that was played under other rules, as far as its moves still fit these. Gives
    /// how many of the steps that is.
    pub fn refit(seating: Seating, seed: Seed, steps: &[Line]) -> Result<(Self, usize), Fault> {
        let mut game = Game::new(seating.lineup.rules().clone(), Journal::full());
        let fitting = game.refit(steps, &dice_stream(seed, steps.len()))?;
        Ok((Self::resume(seating, &game.record(seed))?.0, fitting))
    }

    /// Goes through the game as it was played, so that the bots remember what they did and the
    /// last moves can still be taken back.
    fn replay(&mut self, record: &Record) -> Result<(), Fault> {
        let mut replay = Replay::start(&mut self.game, record)?;
        while let Some(line) = replay.next_line() {
            self.heed(line);
            if let Line::Choice { side, choice } = line
                && let Some((seat, decider)) = self.recall_decision(side)
            {
                let taken = match decider {
                    Decider::Person => self.make_move(seat, choice).and_then(|taken| taken),
                    Decider::Standing(_) => self.make_standing_move(seat, choice),
                    _ => self.game.resolve(choice).and_then(|index| self.advance_unasked(index)),
                };
                replay.pass_line(taken)?;
                continue;
            }
            if let Line::Ruling(_) = line {
                self.count_move(Reader::Referee);
                self.history.stop(Barrier::Ruling);
            } else if line.is_step() {
                self.history.stop(Barrier::Chance);
            }
            replay.play_line(&mut self.game)?;
        }
        Ok(())
    }

    /// Lets a bot go over the decision of a side, if it is a bot's. Gives who made it.
    fn recall_decision(&mut self, side: &str) -> Option<(SideId, Decider)> {
        let (seat, side) = self.game.waiting().find(|&(_, asked)| self.name_of(asked) == side)?;
        self.game.attend(side);
        let decider = self.decider(seat, side);
        match decider {
            Decider::Person | Decider::Standing(_) => return Some((seat, decider)),
            Decider::Bot => self.bots.recall(&mut self.game),
            Decider::Deputy => self.deputies.recall(&mut self.game),
        }
        self.count_move(Reader::Seat(seat));
        Some((seat, decider))
    }

    /// The whole record, without what was undone. It holds the scenario and every secret.
    pub fn record(&self) -> Record {
        self.game.record(self.seed)
    }

    /// What must be added to the record's file since this was last asked: for a new game, starting
    /// with its first line.
    pub fn take_unsaved(&mut self) -> String {
        self.write_out();
        std::mem::take(&mut self.unsaved.text)
    }

    pub(crate) fn write_out(&mut self) {
        let (lines, unsaved) = (self.game.journal().lines(), &mut self.unsaved);
        unsaved.text.extend(lines.iter().skip(unsaved.lines).map(Line::to_text));
        unsaved.lines = lines.len();
        if !unsaved.has_result
            && let Some(summary) = self.game.summary(self.seed)
        {
            unsaved.text += &Line::Result(summary).to_text();
            unsaved.has_result = true;
        }
    }

    /// Call before the journal is cut back to `kept` lines.
    pub(crate) fn note_undo(&mut self, seat: String, kept: usize) {
        self.write_out();
        let seat = Some(seat);
        let lines = self.unsaved.lines - kept + usize::from(self.unsaved.has_result);
        self.unsaved.text += &Line::Undo { seat, lines }.to_text();
    }
}
