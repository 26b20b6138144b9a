//! Information-set Monte Carlo tree search, which needs no code for any scenario.
//!
//! It is given a seat's observations and its doctrine's opinion, and never the game. It shares its
//! playouts among some options by successive halving, each option with the same worlds and dice,
//! and leaves its doctrine's choice only for one that does clearly better.

mod evaluation;
mod playout;
mod tree;

use scn_engine::{DoctrinePlayer, Observations, State, Stream};
use scn_ir::SideId;

use self::playout::Lookahead;
use crate::lineup::{Effort, Lineup};
use crate::sampler::Sampler;

/// The game steps of a decision's playouts, unless their number is given.
const STEPS: u64 = 50_000;

/// The most game steps spent on finding worlds for one decision.
const SAMPLING_STEPS: u64 = 20_000;

const WORLDS: usize = 24;

/// By how many standard errors an option must beat the doctrine's.
const CONFIDENCE: f64 = 1.3;

/// What a side's doctrine would do.
pub struct Prior {
    pub choice: usize,
    /// Portable, and with the weights of the options.
    pub player: DoctrinePlayer,
}

/// One side's search in one game.
#[derive(Debug)]
pub struct Searcher {
    effort: Effort,
    stream: Stream,
    /// The doctrines that it expects of every side.
    expected: Lineup,
    /// For the seat that plays the side.
    sampler: Option<(SideId, Sampler)>,
    lookahead: Lookahead,
}

/// An option, and what each of its playouts was worth.
struct Arm {
    option: usize,
    results: Vec<f64>,
}

impl Searcher {
    pub fn new(expected: Lineup, effort: Effort, seed: u64) -> Self {
        let lookahead = Lookahead::new(&expected);
        Self { effort, stream: Stream::new(seed), expected, sampler: None, lookahead }
    }

    /// One of these options, or none if no world was found that fits what the seat has seen.
    /// Playouts leave nothing behind, so unless it `plays_out` it stops before them.
    pub fn decide(
        &mut self,
        observed: Observations<'_>,
        options: &[usize],
        prior: Option<Prior>,
        plays_out: bool,
    ) -> Option<usize> {
        let Self { sampler, lookahead, stream, expected, effort } = self;
        sampler.take_if(|(seat, _)| *seat != observed.seat);
        let (_, sampler) =
            sampler.get_or_insert_with(|| (observed.seat, Sampler::new(expected, observed.seat)));
        let worlds = sampler.update(observed, WORLDS, stream, SAMPLING_STEPS);
        let usual = prior.as_ref().map(|prior| prior.choice);
        let ranked = ranked(options, prior.as_ref(), stream);
        let (seed, player) = (stream.seed(), prior.map(|prior| prior.player));
        let world = worlds.first().filter(|_| plays_out)?;
        let length = lookahead.begin(observed.seat, player, world, ranked[0], seed);
        let playouts = match *effort {
            Effort::Standard => (STEPS / length.max(10)).max(16) as usize,
            Effort::Playouts(count) => count as usize,
        };
        let width =
            if usual.is_some() { (playouts / 30).clamp(2, 12) } else { (playouts / 4).max(2) };
        let mut halving = SuccessiveHalving { lookahead, worlds: &worlds, seed, usual };
        Some(halving.run(&ranked[..width.min(ranked.len())], playouts))
    }
}

/// The options in the order in which they deserve a look: the doctrine's own, and then by turns the
/// next heaviest and one at random.
fn ranked(options: &[usize], prior: Option<&Prior>, stream: &mut Stream) -> Vec<usize> {
    let mut left: Vec<(u64, usize)> =
        options.iter().map(|&option| (stream.seed(), option)).collect();
    left.sort_unstable();
    let mut left: Vec<usize> = left.into_iter().map(|(_, option)| option).collect();
    let Some(Prior { choice, player }) = prior else { return left };
    left.sort_by_key(|option| (option == choice, player.weights().get(*option)));
    let next = |rank: usize| {
        let is_wild = rank > 0 && rank.is_multiple_of(2);
        left.remove(if is_wild { stream.below(left.len()) } else { left.len() - 1 })
    };
    (0..options.len().min(64)).map(next).collect()
}

struct SuccessiveHalving<'a> {
    lookahead: &'a mut Lookahead,
    worlds: &'a [&'a State],
    seed: u64,
    usual: Option<usize>,
}

impl SuccessiveHalving<'_> {
    fn run(&mut self, options: &[usize], playouts: usize) -> usize {
        let mut arms: Vec<_> =
            options.iter().map(|&option| Arm { option, results: Vec::new() }).collect();
        let rounds = options.len().next_power_of_two().ilog2().max(1) as usize;
        for _ in 0..rounds {
            let each = (playouts / rounds / arms.len()).max(1);
            for Arm { option, results } in &mut arms {
                for number in results.len()..results.len() + each {
                    let world = self.worlds[number % self.worlds.len()];
                    let seed = scn_engine::derive_seed(self.seed, number as u64);
                    results.push(self.lookahead.play(world, *option, seed));
                }
            }
            arms.sort_by(|one, other| other.mean().total_cmp(&one.mean()));
            let usual = arms.iter().position(|arm| Some(arm.option) == self.usual);
            if usual.is_some_and(|usual| !arms.iter().any(|it| it.may_beat(&arms[usual]))) {
                break;
            }
            let kept = arms.len().div_ceil(2).max(2);
            if let Some(usual) = usual.filter(|&usual| usual >= kept) {
                arms.swap(kept - 1, usual);
            }
            arms.truncate(kept);
        }
        match arms.iter().find(|arm| Some(arm.option) == self.usual) {
            Some(usual) if arms[0].lead_over(usual, -CONFIDENCE) <= 0.0 => usual.option,
            _ => arms[0].option,
        }
    }
}

impl Arm {
    fn mean(&self) -> f64 {
        self.results.iter().sum::<f64>() / self.results.len() as f64
    }

    fn may_beat(&self, other: &Self) -> bool {
        self.lead_over(other, 1.0) > 0.0
    }

    /// The mean of the differences between paired playouts, plus so many standard errors.
    fn lead_over(&self, other: &Self, errors: f64) -> f64 {
        let (lead, count) = (self.mean() - other.mean(), self.results.len() as f64);
        let pairs = self.results.iter().zip(&other.results);
        let squares: f64 = pairs.map(|(own, other)| (own - other - lead).powi(2)).sum();
        lead + errors * (squares / (count - 1.0).max(1.0) / count).sqrt()
    }
}
