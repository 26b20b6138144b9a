//! The moves that can still be taken back, and why the others cannot.

use std::collections::BTreeMap;

use scn_engine::{Exposure, JournalProgress, State};
use scn_ir::SideId;

const MAX_UNDOS: usize = 100;

#[derive(Debug, Default)]
pub struct History {
    /// All of one seat, the latest last.
    pub moves: Vec<BeforeMove>,
    /// How many lines of the journal each undo since the game was opened has left standing.
    pub rewinds: Vec<usize>,
    /// By seat: the first thing that made its latest lasting move stand. Later things may be secret.
    barriers: BTreeMap<SideId, Barrier>,
}

#[derive(Debug)]
pub struct BeforeMove {
    pub seat: SideId,
    pub state: State,
    pub progress: JournalProgress,
    /// Whether an interrupt has been let pass since, which a bot would remember.
    pub is_followed: bool,
}

/// What undo does not go back past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    Chance,
    Choice,
    Exposure(Exposure),
    Ruling,
    /// A mistake in the rules, a record that no longer fits them, or the limit on undos.
    Other,
}

impl Barrier {
    /// Why a move that has been made stands.
    pub fn in_hindsight(self) -> &'static str {
        match self {
            Self::Chance => "dice have been thrown or lots drawn since your last move",
            Self::Choice => "play has gone on since your last move",
            Self::Exposure(Exposure::Unseen) => "your last move could have met something unseen",
            Self::Exposure(Exposure::Reveal) => "your last move brought a secret to light",
            Self::Exposure(Exposure::Cards) => "cards have been moved since your last move",
            Self::Exposure(Exposure::Ending) => "the game is over",
            Self::Ruling => "the referee has made a ruling since your last move",
            Self::Other => "the game cannot go back any further",
        }
    }

    /// Why an order would stand.
    pub fn in_advance(self) -> &'static str {
        match self {
            Self::Chance => "it leads to dice or a draw",
            Self::Choice => "play passes on at once",
            Self::Exposure(Exposure::Unseen) => "it could meet something unseen",
            Self::Exposure(Exposure::Reveal) => "it brings a secret to light",
            Self::Exposure(Exposure::Cards) => "cards are moved",
            Self::Exposure(Exposure::Ending) => "it ends the game",
            Self::Ruling | Self::Other => "the game cannot go back past it",
        }
    }
}

impl History {
    /// Nothing before this can be taken back.
    pub fn stop(&mut self, barrier: Barrier) {
        self.barriers.extend(self.mover().map(|seat| (seat, barrier)));
        self.moves.clear();
    }

    pub fn keep(&mut self, before: BeforeMove) {
        if self.mover() != Some(before.seat) {
            self.stop(Barrier::Choice);
        }
        if self.moves.len() == MAX_UNDOS {
            self.moves.remove(0);
            self.barriers.insert(before.seat, Barrier::Other);
        }
        self.moves.push(before);
    }

    /// The seat that can take a move back.
    pub fn mover(&self) -> Option<SideId> {
        self.moves.last().map(|last| last.seat)
    }

    /// Why a seat cannot take a move back, if it cannot.
    pub fn refusal(&self, seat: SideId) -> Option<&'static str> {
        let barrier = self.barriers.get(&seat);
        let reason = barrier.map_or("you have made no move yet", |it| it.in_hindsight());
        (self.mover() != Some(seat)).then_some(reason)
    }
}
