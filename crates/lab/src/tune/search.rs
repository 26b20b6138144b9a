//! The search starts from a coarse grid. Each round doubles the games of the settings that could still be
//! the best, and adds the neighbours of the leaders. Its pick has been lucky as well as good, so the
//! verdict rests on fresh seeds alone.

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_engine::{Fault, Seed, derive_seed};
use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, Tally};
use scn_playtest::stats::Estimate;
use scn_playtest::sweep::{Axis, OptionSpace, Setting};

use super::Target;
use crate::Crew;
use crate::adapter::Adapter;

const MAX_GRID: usize = 40;
const FIRST_GAMES: u64 = 60;

/// The share of all the games that is kept to confirm the pick.
const CONFIRMING_SHARE: u64 = 5;

#[derive(Debug)]
pub struct Trial {
    pub setting: Setting,
    pub lineup: Lineup,
    pub tally: Tally,
}

#[derive(Debug)]
pub struct Tuning {
    /// The nearest to the targets first.
    pub trials: Vec<Trial>,
    /// Of the first trial's setting, on seeds that the search never used.
    pub confirmation: Tally,
    pub confirming_seed: Seed,
    /// The settings that were passed over, and why.
    pub unsound: Vec<(Setting, Fault)>,
}

pub struct Tuner<'a> {
    pub crew: &'a Crew,
    pub space: &'a OptionSpace,
    pub targets: &'a [Target],
    /// A setting's bots before their lesson, or why it cannot be played. Such a setting is passed over.
    pub novices: &'a dyn Fn(&[usize]) -> Result<Lineup, Fault>,
    pub seed: Seed,
    /// At most, in all.
    pub games: u64,
}

impl Tuner<'_> {
    pub async fn run(&self, adapter: &mut Adapter<'_>) -> Result<Tuning, Fault> {
        let confirming = (self.games / CONFIRMING_SHARE).max(1);
        let (mut left, mut trials) = (self.games - confirming, Vec::new());
        let (mut fresh, mut strides) = self.coarse_grid((left / FIRST_GAMES / 2).max(2) as usize);
        let (mut games_each, mut unsound) = (FIRST_GAMES, Vec::new());
        loop {
            let taught = adapter.teach(fresh.iter().map(|it| (self.novices)(it)).collect()).await;
            for (setting, lineup) in fresh.drain(..).zip(taught) {
                match lineup {
                    Ok(lineup) => {
                        trials.push(Trial { tally: Tally::new(lineup.rules()), setting, lineup })
                    }
                    // A stop in the middle of a lesson says nothing against the setting.
                    Err(fault) if self.crew.is_stopped() && trials.is_empty() => {
                        return Err(fault);
                    }
                    Err(_) if self.crew.is_stopped() => break,
                    Err(fault) => unsound.push((setting, fault)),
                }
            }
            if let ([], [(_, fault), ..]) = (&trials[..], &unsound[..]) {
                return Err(fault
                    .clone()
                    .hint("no setting that was tried is sound; try other ranges")
                    .into());
            }
            self.play_round(&mut trials, games_each, &mut left).await;
            self.require_players(&trials)?;
            strides.iter_mut().for_each(|stride| *stride = stride.div_ceil(2));
            fresh = self.neighbours(&trials, &strides);
            fresh.retain(|setting| unsound.iter().all(|(other, _)| other != setting));
            let best = self.miss(&trials[0].tally);
            let is_alone = trials.iter().skip(1).all(|other| !self.may_be_best(other, best));
            let is_refined = fresh.is_empty() && strides.iter().all(|&stride| stride == 1);
            let is_settled = best.high <= 0.6 || (is_refined && is_alone);
            if is_settled || left == 0 || games_each > self.games || self.crew.is_stopped() {
                break;
            }
            games_each =
                games_each.saturating_add(if is_refined { games_each } else { games_each / 2 });
        }
        let confirming_seed = Seed(derive_seed(self.seed.0, u64::MAX) % 1_000_000_000);
        let confirmation =
            self.crew.play(Batch::new(&trials[0].lineup, confirming_seed, confirming)).await;
        Ok(Tuning { trials, confirmation, confirming_seed, unsound })
    }

    /// Brings each setting that may be the best up to so many games, the most promising first.
    async fn play_round(&self, trials: &mut [Trial], games: u64, left: &mut u64) {
        let mut best = self.miss(&trials[0].tally);
        for trial in trials.iter_mut() {
            while trial.tally.games < games
                && *left > 0
                && self.may_be_best(trial, best)
                && !self.crew.is_stopped()
            {
                let first = trial.tally.games;
                let end = games.min((2 * first).max(FIRST_GAMES)).min(first + *left);
                let more = self
                    .crew
                    .play(Batch { first, ..Batch::new(&trial.lineup, self.seed, end) })
                    .await;
                *left -= more.games;
                trial.tally = std::mem::take(&mut trial.tally).merged(&more);
            }
            let own = self.miss(&trial.tally);
            best = if own.high < best.high { own } else { best };
        }
        // A setting is ranked by how bad it may be, so that a lucky few games do not put it first.
        let rank = |trial: &Trial| self.miss(&trial.tally).value + self.miss(&trial.tally).high;
        trials.sort_by(|one, other| rank(one).total_cmp(&rank(other)));
    }

    fn may_be_best(&self, trial: &Trial, best: Estimate) -> bool {
        trial.tally.games == 0
            || (trial.tally.errors == 0 && self.miss(&trial.tally).low <= best.value)
    }

    /// The worst of its misses.
    fn miss(&self, tally: &Tally) -> Estimate {
        if tally.games == 0 || tally.errors > 0 {
            return Estimate { value: f64::INFINITY, low: 0.0, high: f64::INFINITY };
        }
        let misses = self.targets.iter().map(|target| target.miss(tally));
        misses.fold(Estimate::default(), |worst, miss| Estimate {
            value: worst.value.max(miss.value),
            low: worst.low.max(miss.low),
            high: worst.high.max(miss.high),
        })
    }

    fn require_players(&self, trials: &[Trial]) -> Result<(), Fault> {
        let played =
            || trials.iter().map(|trial| &trial.tally).filter(|tally| tally.finished() > 0);
        for target in self.targets {
            if let (Some(side), Some(tally)) = (target.player(), played().next())
                && played().all(|tally| tally.seats[side.index()].games == 0)
            {
                let names =
                    tally.players().map(|(side, _)| self.space.base.program.side_name(side));
                let message = format!("no player goes by the name `{}`", target.name);
                let hint = format!("results are kept for {}", join_or(names));
                return Err(Diagnostic::error(Code::UnknownName, message).hint(hint).into());
            }
        }
        Ok(())
    }

    /// At most `most` settings where that can be, and how far apart they are on each axis.
    fn coarse_grid(&self, most: usize) -> (Vec<Setting>, Vec<usize>) {
        let indexes = |axis: &Axis, count: usize| -> Vec<usize> {
            let (all, count) = (axis.values.len(), count.min(axis.values.len()));
            (0..count).map(|step| (2 * step + 1) * all / (2 * count)).collect()
        };
        let size = |count: usize| {
            let counts = self.space.axes.iter().map(|axis| axis.values.len().min(count));
            counts.fold(1, usize::saturating_mul)
        };
        let count = (1..=MAX_GRID).rfind(|&count| size(count) <= most.min(MAX_GRID)).unwrap_or(1);
        let strides = self.space.axes.iter().map(|axis| axis.values.len().div_ceil(count));
        (self.space.grid(|axis| indexes(axis, count)), strides.collect())
    }

    /// The untried settings one stride from the two leaders.
    fn neighbours(&self, trials: &[Trial], strides: &[usize]) -> Vec<Setting> {
        let mut found: Vec<Setting> = Vec::new();
        for leader in trials.iter().take(2) {
            for (index, (axis, &stride)) in self.space.axes.iter().zip(strides).enumerate() {
                let at = leader.setting[index];
                for value in [at.saturating_sub(stride), (at + stride).min(axis.values.len() - 1)] {
                    let mut setting = leader.setting.clone();
                    setting[index] = value;
                    if !found.contains(&setting) && trials.iter().all(|it| it.setting != setting) {
                        found.push(setting);
                    }
                }
            }
        }
        found
    }
}
