//! Taking moves back. It stops at a roll, at another seat's choice, and at any step that could have
//! met something hidden.

use scn_engine::{Mark, Reader, State};
use scn_ir::SideId;

use crate::Umpire;
use crate::commands::{Refusal, refusal};

const MAX_UNDOS: usize = 100;

#[derive(Debug, Default)]
pub struct History {
    /// All of one seat, the latest last.
    moves: Vec<BeforeMove>,
    /// The seat of each undo so far.
    pub undone_by: Vec<String>,
    /// How many lines of the journal each undo since the game was opened has left standing.
    pub rewinds: Vec<usize>,
}

#[derive(Debug)]
pub struct BeforeMove {
    seat: SideId,
    state: State,
    mark: Mark,
}

impl History {
    /// Nothing before this can be taken back.
    pub fn stop(&mut self) {
        self.moves.clear();
    }

    pub fn keep(&mut self, before: BeforeMove) {
        self.moves.retain(|earlier| earlier.seat == before.seat);
        if self.moves.len() == MAX_UNDOS {
            self.moves.remove(0);
        }
        self.moves.push(before);
    }

    pub fn allows(&self, seat: SideId) -> bool {
        self.moves.last().is_some_and(|last| last.seat == seat)
    }
}

impl Umpire {
    pub(crate) fn before_move(&self, seat: SideId) -> BeforeMove {
        BeforeMove { seat, state: self.game.state().clone(), mark: self.game.journal().mark() }
    }

    pub(crate) fn undo(&mut self, seat: SideId) -> Result<(), Refusal> {
        let Some(BeforeMove { state, mark, .. }) =
            self.history.moves.pop_if(|last| last.seat == seat)
        else {
            return Err(refusal(
                "there is nothing to undo: a move stands after a roll, after another player's \
                 choice, and if it could have met something hidden",
            ));
        };
        let name = self.game.seat_name(Reader::Seat(seat)).unwrap_or_default().to_owned();
        self.note_undo(name.clone(), mark.lines);
        self.game.rewind(&state, &mark);
        self.unsaved.lines = self.game.journal().lines().len();
        self.history.undone_by.push(name);
        self.history.rewinds.push(mark.lines);
        Ok(())
    }
}
