//! A lesson in mid-game, for a person who hands a turn to a side that has no doctrine.

use std::sync::Arc;

use scn_engine::Rules;
use scn_playtest::Lineup;

use crate::refusal::{Refusal, refusal};
use crate::{Command, Seating, Umpire, Who};

impl Umpire {
    /// Call before [`Umpire::command`]. `attach` gives some rules with their lesson attached, and
    /// is called only if the command needs that.
    pub fn prepare_deputy<E>(
        &mut self,
        who: Who,
        command: &Command,
        attach: impl FnOnce(&Arc<Rules>) -> Result<Arc<Rules>, E>,
    ) -> Result<(), Refusal> {
        let (Command::Delegate { ticket }, Who::Player(party)) = (command, who) else {
            return Ok(());
        };
        let (rules, seat) = (self.game.rules().clone(), self.seat_of(party));
        let is_due = *ticket == self.ticket(who) && self.asked_side(who).is_some();
        let deputies = Lineup::standard(rules.clone())?;
        let lineup = &self.seating.lineup;
        // Where bots are to play at random, so do deputies that have no doctrine.
        let needs_lesson = |side| self.seat_of(side) == seat && lineup.learns(side);
        if !is_due || !deputies.untaught().any(needs_lesson) {
            return Ok(());
        }
        // The cause may quote a secret rule, so the player is not told it.
        let failure = || refusal("no bot could learn to play this side");
        let lineup = lineup.after_lesson(attach(&rules).map_err(|_| failure())?);
        let seating = Seating { lineup, ..self.seating.clone() };
        let Ok((mut taught, None)) = Self::resume(seating, &self.record()) else {
            return Err(failure());
        };
        self.write_out();
        std::mem::swap(&mut taught.unsaved, &mut self.unsaved);
        std::mem::swap(&mut taught.history.rewinds, &mut self.history.rewinds);
        std::mem::swap(&mut taught.tickets, &mut self.tickets);
        *self = taught;
        Ok(())
    }
}
