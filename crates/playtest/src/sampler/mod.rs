//! Keeps some worlds that agree with everything a seat has observed.
//!
//! The sampler is given the seat's observations and the rules, and never the true game, so its
//! worlds cannot depend on a true secret. Each world is a game of its own, played from the start.
//! At a step that the seat witnessed it takes an option that looks the same; at any other it
//! guesses. When a world stops looking like the game, an earlier guess or two are changed, and the
//! rest kept. Every world is reached by legal play, so frames, timers and queued events all fit its
//! secrets.

mod history;
mod repair;

use std::sync::Arc;

use scn_engine::{Game, Observations, Rules, State, Stream};
use scn_ir::SideId;

use self::history::{History, HistoryBuilder};
use crate::Lineup;

/// How many changes are tried to make a copy of a world differ from it.
const VARIATIONS: usize = 4;

#[derive(Debug)]
pub struct Sampler {
    builder: HistoryBuilder,
    histories: Vec<History>,
    /// How many updates in a row have found no world, and how many more are not to try.
    failures: u32,
    resting: u32,
}

/// One game that the seat cannot tell from the one observed, with every guess as likely as another;
/// or none if `max_steps` game steps were not enough to find one.
pub fn sample(
    rules: &Arc<Rules>,
    observed: Observations<'_>,
    stream: &mut Stream,
    max_steps: u64,
) -> Option<Game> {
    let mut builder = HistoryBuilder::new(rules, observed.seat, None);
    builder.steps_left = max_steps;
    let mut history = builder.begin(stream)?;
    builder.catch_up(&mut history, observed, stream).then(|| builder.into_game(&history))
}

impl Sampler {
    /// Unseen choices are guessed mostly as the doctrines of `priors` would make them.
    pub fn new(priors: &Lineup, seat: SideId) -> Self {
        let builder = HistoryBuilder::new(priors.rules(), seat, Some(priors.clone()));
        Self { builder, histories: Vec::new(), failures: 0, resting: 0 }
    }

    /// Brings its worlds up to date, in at most `max_steps` game steps, and gives up to `count` of
    /// them. The observations must go on from those of the last call.
    pub fn update(
        &mut self,
        observed: Observations<'_>,
        count: usize,
        stream: &mut Stream,
        max_steps: u64,
    ) -> Vec<&State> {
        if let Some(left) = self.resting.checked_sub(1) {
            self.resting = left;
            return Vec::new();
        }
        let Self { builder, histories, .. } = self;
        builder.steps_left = max_steps;
        if histories.is_empty() {
            histories.extend((0..count).filter_map(|_| builder.begin(stream)));
        }
        // Worlds that need no mending come first, since they cost the least.
        let (mut fitting, mut lagging) = (Vec::new(), Vec::new());
        for mut history in histories.drain(..) {
            let fits = builder.extend(&mut history, observed, stream);
            if fits { &mut fitting } else { &mut lagging }.push(history);
        }
        lagging.sort_by_key(History::progress);
        while let Some(mut history) = lagging.pop() {
            // With no world yet, all the steps go to the one that is nearest.
            let shares = if fitting.is_empty() { 1 } else { 2 + lagging.len() as u64 };
            let spare = builder.steps_left - builder.steps_left / shares;
            builder.steps_left -= spare;
            let fits = builder.catch_up(&mut history, observed, stream);
            builder.steps_left += spare;
            if fits {
                fitting.push(history);
            } else if fitting.is_empty() {
                histories.push(history);
                (self.resting, self.failures) =
                    ((1 << self.failures.min(6)) - 1, self.failures + 1);
                return Vec::new();
            }
        }
        for original in (0..fitting.len()).cycle().take(count.saturating_sub(fitting.len())) {
            let mut copy = fitting[original].clone();
            (0..VARIATIONS).for_each(|_| builder.vary(&mut copy, observed, stream));
            fitting.push(copy);
        }
        (self.histories, self.failures) = (fitting, 0);
        self.histories.iter().map(History::state).collect()
    }
}
