//! Winding a game back past dice and secrets, which undo does not. The referee may always, and a
//! player once a mistake in the rules has stopped the game.

use scn_engine::{Instruction, Line, Record};

use crate::refusal::{Refusal, refusal};
use crate::{Umpire, Who};

impl Umpire {
    /// The place in the journal of the step that `who` could go back to before: the last ruling or
    /// person's move.
    pub(crate) fn wind_back_point(&self, who: Who) -> Option<usize> {
        let is_allowed = match who {
            Who::Referee => true,
            Who::Player(party) => self.fault.is_some() && self.seating.people.contains(&party),
            Who::Spectator => false,
        };
        let lines = if is_allowed { self.game.journal().lines() } else { &[] };
        let is_person = |side: &str| {
            self.seating.people.iter().any(|&party| self.game.plays(self.seat_of(party), side))
        };
        lines.iter().enumerate().rposition(|(index, line)| match line {
            // A standing answer would only be given again.
            Line::Choice { side, .. } => {
                is_person(side) && !self.instructions.steps.contains(&index)
            }
            line => matches!(line, Line::Ruling(_)),
        })
    }

    pub(crate) fn wind_back(&mut self, who: Who) -> Result<(), Refusal> {
        let kept = (self.wind_back_point(who))
            .ok_or_else(|| refusal("there is no move or ruling to take back"))?;
        self.go_back_to(who, kept)?;
        self.end_delegations();
        Ok(())
    }

    /// Plays the game again up to a line, so that the dice and the bots' memories go back too.
    pub(crate) fn go_back_to(&mut self, who: Who, kept: usize) -> Result<(), Refusal> {
        let (before, after) = self.game.journal().lines().split_at(kept);
        let lines = before.iter().chain(after.iter().filter(|line| line.is_aside())).cloned();
        let header = self.game.header(self.seed);
        let record = Record { header, lines: lines.collect(), undone_by: Vec::new() };
        let (mut earlier, _) = Self::resume(self.seating.clone(), &record)?;

        let reader = self.reader(who);
        self.note_undo(self.game.seat_name(reader).unwrap_or("referee").to_owned(), kept);
        self.count_move(reader);
        self.history.rewinds.push(kept);
        earlier.unsaved.text.insert_str(0, &self.unsaved.text);
        std::mem::swap(&mut earlier.history.rewinds, &mut self.history.rewinds);
        std::mem::swap(&mut earlier.tickets, &mut self.tickets);
        *self = earlier;
        Ok(())
    }

    /// A doctrine that has been handed the turn would only play into the same fault again.
    fn end_delegations(&mut self) {
        for seat in self.game.rules().seats() {
            let seat = self.name_of(seat).to_owned();
            if self.instructions.delegates_from(&seat, self.game.turn()) {
                self.post(Line::Instruction(Instruction::Reclaim { seat }));
            }
        }
    }
}
