//! What a command must quote, so that one which is late or sent twice is refused.

use std::collections::HashMap;

use xxhash_rust::xxh64::xxh64;

#[derive(Debug, Default)]
pub struct Tickets {
    /// Tells this game from the others that the same people have played.
    pub game_number: u64,
    /// How many moves each seat has made or taken back. No seat means the referee.
    moves: HashMap<Option<String>, u64>,
}

impl Tickets {
    pub fn count_move(&mut self, seat: Option<&str>) {
        *self.moves.entry(seat.map(String::from)).or_default() += 1;
    }

    /// It changes with each of the seat's own moves and each line of its log, and with no secret.
    pub fn ticket(&self, seat: Option<&str>, log_digest: u64) -> String {
        let moves = self.moves.get(&seat.map(String::from)).copied().unwrap_or(0);
        let counts = format!("{} {moves}", self.game_number);
        format!("{:016x}", xxh64(counts.as_bytes(), log_digest))
    }
}
