//! Keeps some worlds that look to a seat as the true game does, each with a weight.
//!
//! The sampler is given the seat's observations and the rules, and never the true game, so its
//! worlds cannot depend on a true secret. Each is a game of its own, played from the start. At a
//! step that the seat witnessed it takes the same one, and at any other it guesses. Where it stops
//! looking right, the difference says what to do: guess again, steered by it; or put what came to
//! light in place beforehand; or, at a cost in weight, mend the world and go on.

mod explain;
mod guess;
mod history;
mod walk;
mod weights;

use scn_engine::{Observations, State, Stream};
use scn_ir::SideId;

pub(crate) use self::guess::{draw, fraction};
use self::history::{History, Limits, Progress};
use self::walk::Walker;
use crate::Lineup;

#[derive(Debug)]
pub struct Sampler {
    walker: Walker,
    count: usize,
    histories: Vec<History>,
}

/// A game that the seat cannot tell from the true one.
#[derive(Clone, Copy, Debug)]
pub struct Possibility<'a> {
    pub state: &'a State,
    /// The seed that says which doctrine each side follows in it.
    pub plans: u64,
    /// Those of one update add up to 1.
    pub weight: f64,
    /// Whether the rules led to how it looks now from the step before, with nothing to mend.
    pub is_explained: bool,
}

impl Sampler {
    /// It keeps `count` worlds, in which the others mostly play as the doctrines of `expected`
    /// would.
    pub fn new(expected: &Lineup, seat: SideId, count: usize) -> Self {
        Self { walker: Walker::new(expected, seat), count, histories: Vec::new() }
    }

    pub fn seat(&self) -> SideId {
        self.walker.seat
    }

    /// Gives the worlds that it can bring up to date within the budget, and the work that it took.
    /// That is more than the budget only by the step that it was explaining when it ran out. The
    /// others go on from where they are the next time.
    pub fn update(
        &mut self,
        observed: &Observations<'_>,
        stream: &mut Stream,
        budget: u64,
    ) -> (Vec<Possibility<'_>>, u64) {
        let start = self.walker.work;
        let abreast = self.catch_up(observed, stream, start + budget);
        self.improve(abreast, observed, stream, start + budget);

        let histories = &self.histories[..abreast];
        let credences: Vec<_> = histories.iter().map(|it| it.head.credence).collect();
        let worlds = histories.iter().zip(weights::weights(&credences));
        let worlds = worlds.map(|(History { head, plans, .. }, weight)| Possibility {
            state: &head.state,
            plans: *plans,
            weight,
            is_explained: head.mended_at != Some(observed.steps.len()),
        });
        (worlds.collect(), self.walker.work - start)
    }

    /// Puts the histories that are abreast of the game first, and gives how many they are.
    fn catch_up(&mut self, observed: &Observations<'_>, stream: &mut Stream, limit: u64) -> usize {
        let Self { walker, count, histories } = self;
        // Moves may have been taken back.
        histories.retain(|history| history.head.steps <= observed.steps.len());
        histories.extend((histories.len()..*count).filter_map(|_| History::begin(walker, stream)));
        // The nearest go first, so that some arrive however small the budget is.
        histories.reverse();
        histories.sort_by_key(|history| history.head.steps);
        let (mut abreast, mut behind, mut lost) = (Vec::new(), Vec::new(), 0);
        while let Some(mut history) = histories.pop() {
            let share = limit.saturating_sub(walker.work) / (histories.len() as u64 + 1);
            let limits = Limits { for_remedies: walker.work + 2 * share, for_all: limit };
            match history.catch_up(walker, observed, stream, limits) {
                Progress::Abreast => abreast.push(history),
                Progress::Behind => behind.push(history),
                Progress::Lost if abreast.is_empty() => {
                    histories.insert(0, history.before_some_guess(history.head.steps, stream));
                }
                Progress::Lost => lost += 1,
            }
        }
        for _ in 0..lost {
            abreast.push(abreast[stream.below(abreast.len())].clone());
        }
        let count = abreast.len();
        *histories = [abreast, behind].concat();
        count
    }

    /// Spends what is left on playing the worst histories again, now that it knows what they
    /// missed.
    fn improve(
        &mut self,
        abreast: usize,
        observed: &Observations<'_>,
        stream: &mut Stream,
        limit: u64,
    ) {
        let Self { walker, histories, .. } = self;
        let merit = |history: &History| history.head.credence.merit();
        while walker.work < limit {
            let doubtful = histories[..abreast].iter_mut().filter(|history| history.retries > 0);
            let Some(worst) = doubtful.min_by(|a, b| merit(a).total_cmp(&merit(b))) else { break };
            worst.retries -= 1;
            let Some(mut other) = worst.before_mistake(stream) else { continue };
            let limits = Limits { for_remedies: limit, for_all: limit };
            if other.catch_up(walker, observed, stream, limits) == Progress::Abreast
                && merit(&other) > merit(worst)
            {
                other.retries = other.retries.min(worst.retries);
                *worst = other;
            }
        }
    }
}
