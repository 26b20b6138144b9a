//! Where units go, and where they leave play.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use scn_engine::{Fault, Game, Seed, Spot};
use scn_ir::SideId;
use serde::{Deserialize, Serialize};

use crate::Match;

/// The side of the squares that a table is counted in.
pub const SQUARE_INCHES: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Trace {
    pub map: u32,
    /// Otherwise a unit has ended a turn here, after moving.
    pub is_loss: bool,
    pub side: u32,
    /// A place's index and 0, or on a table the column and row of a square.
    pub at: (u32, u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    /// By map: the tracked games that ended on it.
    pub games: BTreeMap<u32, u64>,
    /// In order.
    pub counts: Vec<(Trace, u64)>,
}

impl Heat {
    pub(super) fn merge(&mut self, other: &Self) {
        other.games.iter().for_each(|(&map, games)| *self.games.entry(map).or_default() += games);
        let mut counts: BTreeMap<Trace, u64> = self.counts.drain(..).collect();
        other.counts.iter().for_each(|&(trace, count)| *counts.entry(trace).or_default() += count);
        self.counts.extend(counts);
    }
}

#[derive(Default)]
pub(super) struct Tracker {
    games: BTreeMap<u32, u64>,
    counts: FxHashMap<Trace, u64>,
    /// By unit: where it was last seen, and whether it had been removed.
    last: Vec<(Option<(SideId, Spot)>, bool)>,
}

impl Tracker {
    /// Plays a game, and looks at it once a turn.
    pub fn follow(&mut self, table: &mut Match, seed: Seed) -> Result<(), Fault> {
        self.last.clear();
        let mut turn = 0;
        table.play_watched(seed, |game| {
            if std::mem::replace(&mut turn, game.turn()) != turn {
                self.look(game);
            }
        })?;
        self.look(&table.game);
        if let Some(map) = table.game.map_in_use() {
            *self.games.entry(map.0).or_default() += 1;
        }
        Ok(())
    }

    fn look(&mut self, game: &Game) {
        let Some(map) = game.map_in_use() else { return };
        for (unit, now @ (whereabouts, is_loss)) in game.census().enumerate() {
            if unit == self.last.len() {
                self.last.push((None, false));
            }
            if let Some((side, spot)) = whereabouts
                && std::mem::replace(&mut self.last[unit], now) != now
            {
                let at = match spot {
                    Spot::Cell(place) => (place, 0),
                    Spot::Inches(x, y) => (x / SQUARE_INCHES, y / SQUARE_INCHES),
                };
                *self.counts.entry(Trace { map: map.0, is_loss, side: side.0, at }).or_default() +=
                    1;
            }
        }
    }

    /// Its counts are in order only once it has been merged into another.
    pub fn finish(self) -> Heat {
        Heat { games: self.games, counts: self.counts.into_iter().collect() }
    }
}
