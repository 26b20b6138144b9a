//! The steps of a game, kept so that it can be played again without its bots.

use scn_engine::{Fault, Game, Look, Reader};

pub struct Move {
    index: usize,
    /// Of an option that a bot added, which a game without that bot does not list.
    added: Option<Look>,
}

impl Move {
    /// `listed` is how many options the game had before a bot looked at them.
    pub fn new(game: &Game, index: usize, listed: usize) -> Self {
        Self {
            index,
            added: (index >= listed).then(|| Look::of(game, Reader::Referee, index)).flatten(),
        }
    }

    /// Its index in a game that has taken the same steps so far. It is added there if it must be.
    pub fn index_in(&self, game: &mut Game) -> usize {
        let found = self.added.as_ref().and_then(|it| it.find(game, Reader::Referee).pop());
        found.unwrap_or(self.index)
    }

    pub fn is_added(&self) -> bool {
        self.added.is_some()
    }

    pub fn make(&self, game: &mut Game) -> Result<(), Fault> {
        let index = self.index_in(game);
        game.advance(index)
    }
}
