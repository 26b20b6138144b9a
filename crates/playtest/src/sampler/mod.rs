//! Keeps some worlds that agree with everything a seat has observed.
//!
//! The sampler is given the seat's observations and the rules, and never the true game, so its
//! worlds cannot depend on a true secret. Each world is a game of its own, played from the start.
//! At a step that the seat witnessed it takes an option that looks the same; at any other it
//! guesses. When a world stops looking like the game, an earlier guess or two are changed, and the
//! rest kept. Every world is reached by legal play, so frames, timers and queued events all fit its
//! secrets.

mod repair;
mod story;

use std::sync::Arc;

use scn_engine::{Game, Observations, Rules, State, Stream};
use scn_ir::SideId;

use self::story::{Story, Teller};
use crate::Lineup;

/// How many changes are tried to make a copy of a world differ from it.
const VARIATIONS: usize = 4;

#[derive(Debug)]
pub struct Sampler {
    teller: Teller,
    stories: Vec<Story>,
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
    let mut teller = Teller::new(rules, observed.seat, None);
    teller.steps_left = max_steps;
    let mut story = teller.begin(stream)?;
    teller.catch_up(&mut story, observed, stream).then(|| teller.into_game(&story))
}

impl Sampler {
    /// Unseen choices are guessed mostly as the doctrines of `habits` would make them.
    pub fn new(habits: &Lineup, seat: SideId) -> Self {
        let teller = Teller::new(habits.rules(), seat, Some(habits.clone()));
        Self { teller, stories: Vec::new(), failures: 0, resting: 0 }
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
        let Self { teller, stories, .. } = self;
        teller.steps_left = max_steps;
        if stories.is_empty() {
            stories.extend((0..count).filter_map(|_| teller.begin(stream)));
        }
        // Worlds that need no mending come first, since they cost the least.
        let (mut fitting, mut lagging) = (Vec::new(), Vec::new());
        for mut story in stories.drain(..) {
            let fits = teller.extend(&mut story, observed, stream);
            if fits { &mut fitting } else { &mut lagging }.push(story);
        }
        lagging.sort_by_key(Story::progress);
        while let Some(mut story) = lagging.pop() {
            // With no world yet, all the steps go to the one that is nearest.
            let shares = if fitting.is_empty() { 1 } else { 2 + lagging.len() as u64 };
            let spare = teller.steps_left - teller.steps_left / shares;
            teller.steps_left -= spare;
            let fits = teller.catch_up(&mut story, observed, stream);
            teller.steps_left += spare;
            if fits {
                fitting.push(story);
            } else if fitting.is_empty() {
                stories.push(story);
                (self.resting, self.failures) =
                    ((1 << self.failures.min(6)) - 1, self.failures + 1);
                return Vec::new();
            }
        }
        for original in (0..fitting.len()).cycle().take(count.saturating_sub(fitting.len())) {
            let mut copy = fitting[original].clone();
            (0..VARIATIONS).for_each(|_| teller.vary(&mut copy, observed, stream));
            fitting.push(copy);
        }
        (self.stories, self.failures) = (fitting, 0);
        self.stories.iter().map(Story::state).collect()
    }
}
