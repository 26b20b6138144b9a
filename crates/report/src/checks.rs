//! The measurements that a verdict rests on, beside the batch itself. Sides go by their indexes.

use scn_playtest::sim::Tally;
use scn_playtest::stats::Estimate;
use serde::{Deserialize, Serialize};

/// A share of the wins this near to a half is called even.
const EVEN: f64 = 0.05;

/// With this share of the games drawn, the few that are won say little.
const DRAWN: f64 = 0.8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checks {
    /// For each player who has choices to make.
    pub edges: Vec<Edge>,
    pub skill: Option<Skill>,
    pub answers: Vec<Answer>,
}

/// A player's bot and random play, each in the same seat against the same opponents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub player: u32,
    /// If not, the opponents are the batch's bots.
    pub against_random: bool,
    pub bot: Wins,
    pub random: Wins,
}

/// The result with random play, with the bots from early in their lesson, and from its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    pub random: Wins,
    pub early: Wins,
    pub late: Wins,
}

/// What a player gained by learning against bots that stayed as they were.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub player: u32,
    /// Whether the learner had all the budget that it could use, or that a verdict is given.
    pub is_thorough: bool,
    pub before: Wins,
    pub after: Wins,
}

/// Who won some games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wins {
    pub games: u64,
    pub draws: u64,
    /// Each player's side, wins and games.
    pub players: Vec<(u32, u64, u64)>,
}

/// What some games say of the balance, between the most and the least successful players.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lean {
    /// There is one player, or none.
    Solo,
    Drawn,
    Even,
    /// The games are too few to tell.
    Unclear,
    Slight,
    Clear,
}

impl Edge {
    pub fn rates(&self) -> [Estimate; 2] {
        [&self.bot, &self.random].map(|wins| wins.rate(self.player))
    }

    pub fn beats_random(&self) -> bool {
        let [bot, random] = self.rates();
        bot.is_above(random)
    }
}

impl Wins {
    pub fn of(tally: &Tally) -> Self {
        let players = tally.players().map(|(side, seat)| (side.0, seat.wins, seat.games));
        Self { games: tally.finished(), draws: tally.draws, players: players.collect() }
    }

    pub fn rate(&self, player: u32) -> Estimate {
        let found = self.players.iter().find(|&&(side, ..)| side == player);
        found.map_or(Estimate::rate(0, 0), |&(_, wins, games)| Estimate::rate(wins, games))
    }

    /// The most and the least successful players, each with its wins.
    pub fn extremes(&self) -> Option<[(u32, u64); 2]> {
        let players = || self.players.iter().map(|&(side, wins, _)| (side, wins));
        Some([players().max_by_key(|it| it.1)?, players().min_by_key(|it| it.1)?])
    }

    pub fn lean(&self) -> Lean {
        let Some([(_, most), (_, fewest)]) = self.extremes().filter(|_| self.players.len() > 1)
        else {
            return Lean::Solo;
        };
        let share = Estimate::rate(most, most + fewest);
        // Among several players, the best and the worst stand further apart by chance alone.
        let doubt = (share.value - share.low) * if self.players.len() > 2 { 1.35 } else { 1.0 };
        match () {
            _ if self.draws as f64 >= DRAWN * self.games as f64 => Lean::Drawn,
            _ if share.high <= 0.5 + EVEN => Lean::Even,
            _ if share.value - doubt <= 0.5 && share.high <= 0.5 + 2.0 * EVEN => Lean::Even,
            _ if share.value - doubt <= 0.5 => Lean::Unclear,
            _ if share.value < 0.5 + 2.0 * EVEN => Lean::Slight,
            _ => Lean::Clear,
        }
    }

    /// The players whose better play could change the lean: the one behind, and unless that one is
    /// far behind, the one ahead.
    pub fn challengers(&self) -> Vec<u32> {
        let Some([(ahead, _), (behind, _)]) = self.extremes() else { return Vec::new() };
        let is_one = ahead == behind || self.lean() == Lean::Clear;
        if is_one { vec![behind] } else { vec![behind, ahead] }
    }
}
