//! The moves that can still be taken back.

use scn_engine::{JournalProgress, State};
use scn_ir::SideId;

const MAX_UNDOS: usize = 100;

#[derive(Debug, Default)]
pub struct History {
    /// All of one seat, the latest last.
    pub moves: Vec<BeforeMove>,
    /// How many lines of the journal each undo since the game was opened has left standing.
    pub rewinds: Vec<usize>,
}

#[derive(Debug)]
pub struct BeforeMove {
    pub seat: SideId,
    pub state: State,
    pub progress: JournalProgress,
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
