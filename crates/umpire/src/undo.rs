//! Taking moves back. It stops at a roll, at another seat's choice, and at any step that could have
//! met something hidden.

use scn_engine::Reader;
use scn_ir::SideId;

use crate::Umpire;
use crate::history::BeforeMove;
use crate::refusal::{Refusal, refusal};

impl Umpire {
    pub(crate) fn before_move(&self, seat: SideId) -> BeforeMove {
        BeforeMove {
            seat,
            state: self.game.state().clone(),
            progress: self.game.journal().progress(),
        }
    }

    pub(crate) fn undo(&mut self, seat: SideId) -> Result<(), Refusal> {
        let Some(BeforeMove { state, progress, .. }) =
            self.history.moves.pop_if(|last| last.seat == seat)
        else {
            return Err(refusal(
                "there is nothing to undo: a move stands after a roll, after another player's \
                 choice, and if it could have met something hidden",
            ));
        };
        let name = self.game.seat_name(Reader::Seat(seat)).unwrap_or_default().to_owned();
        self.note_undo(name, progress.lines);
        self.game.rewind(&state, &progress);
        self.unsaved.lines = self.game.journal().lines().len();
        self.count_move(Reader::Seat(seat));
        self.history.rewinds.push(progress.lines);
        Ok(())
    }
}
