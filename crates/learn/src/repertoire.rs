//! How gambits have done. The more promising one looks, the oftener it is tried (Thompson sampling).

use std::collections::BTreeMap;

use scn_engine::Stream;
use serde::{Deserialize, Serialize};

use crate::algebra::add_scaled;
use crate::gambits::Gambit;
use crate::weighing::uniform;

/// Before it is tried, a gambit is thought to gain or lose about this share of the games' own spread.
const PROMISE: f32 = 0.5;
/// The share of trials that go to any gambit, however it has done.
const FAIR_HEARING: f32 = 0.2;
/// To be adopted, a gambit must gain by so many standard errors, in so many games.
const PROOF: f32 = 2.2;
const FEWEST_GAMES: f32 = 8.0;
/// What a gambit must gain if it gives something up, which another rival may leave it in need of.
const PRICE_OF_GIVING_UP: f32 = 0.2;

/// For each gambit, and for playing without one: the games, the sum of their gains, and the wins.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trials(BTreeMap<Option<Gambit>, [f32; 3]>);

impl Trials {
    pub fn note(&mut self, gambit: Option<Gambit>, games: f32, gain: f32, wins: f32) {
        add_scaled(self.0.entry(gambit).or_default(), games, &[1.0, gain, wins]);
    }

    pub fn merge(&mut self, other: &Self) {
        for (gambit, sums) in &other.0 {
            add_scaled(self.0.entry(*gambit).or_default(), 1.0, sums);
        }
    }

    pub fn fade(&mut self, kept: f32) {
        self.0.values_mut().flatten().for_each(|sum| *sum *= kept);
    }

    /// `variance` is that of one game's gain.
    fn prospect(&self, gambit: Gambit, variance: f32) -> Prospect {
        let sums = |gambit| self.0.get(&gambit).copied().unwrap_or_default();
        let ([games, gains, wins], [plain_games, plain_gains, plain_wins]) =
            (sums(Some(gambit)), sums(None));
        let lead = gains / games.max(1e-6) - plain_gains / plain_games.max(1e-6);
        // Giving up at once loses by little, but is no plan while there are games to be won.
        let gives_up = games >= FEWEST_GAMES && wins / games < plain_wins / plain_games.max(1e-6);
        let lead = if gives_up { lead.min(0.0) } else { lead };
        let weight = games * plain_games / (games + plain_games).max(1e-6);
        let certainty = weight + 1.0 / (PROMISE * PROMISE);
        Prospect {
            gambit,
            games,
            gain: lead * weight / certainty,
            error: (variance / certainty).sqrt(),
        }
    }
}

/// What a gambit is thought to gain over playing without one.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub gambit: Gambit,
    games: f32,
    pub gain: f32,
    error: f32,
}

/// One school's gambits, and how they have done.
#[derive(Clone, Default)]
pub struct Repertoire {
    trials: Trials,
    prospects: Vec<Prospect>,
}

impl Repertoire {
    /// `kept` is how much the games before still count.
    pub fn learn(&mut self, trials: &Trials, kept: f32) {
        self.trials.fade(kept);
        self.trials.merge(trials);
    }

    pub fn offer(&mut self, gambits: Vec<Gambit>, variance: f32) {
        let prospect = |gambit| self.trials.prospect(gambit, variance.max(1e-6));
        self.prospects = gambits.into_iter().map(prospect).collect();
    }

    /// The best gambit, if it has shown its worth. Those that beat the old plan must then be tried
    /// afresh beside the new one.
    pub fn take_proven(&mut self) -> Option<Prospect> {
        let is_worth_it = |it: &&Prospect| {
            !matches!(it.gambit, Gambit::Vow(_) | Gambit::Stand) || it.gain >= PRICE_OF_GIVING_UP
        };
        let best =
            *self.prospects.iter().filter(is_worth_it).max_by(|a, b| a.gain.total_cmp(&b.gain))?;
        if best.games < FEWEST_GAMES || best.gain < PROOF * best.error {
            return None;
        }
        for stale in self.prospects.iter().filter(|it| it.gain > 0.0) {
            self.trials.0.remove(&Some(stale.gambit));
        }
        self.trials.0.remove(&None);
        self.trials.fade(0.5);
        Some(best)
    }

    /// Each is as likely as it is to be the best.
    pub fn promising(&self, stream: &mut Stream) -> Option<Prospect> {
        if uniform(stream) < FAIR_HEARING {
            return self.any(stream);
        }
        let mut hope = |it: &Prospect| {
            let normal = 2.0 * (uniform(stream) + uniform(stream) + uniform(stream) - 1.5);
            it.gain + normal * it.error
        };
        let hopes = self.prospects.iter().map(|it| (hope(it), *it));
        hopes.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    pub fn any(&self, stream: &mut Stream) -> Option<Prospect> {
        self.prospects.get(stream.below(self.prospects.len().max(1))).copied()
    }
}
