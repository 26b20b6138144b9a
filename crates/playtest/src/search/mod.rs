//! Information-set Monte Carlo tree search, which needs no code for any scenario.
//!
//! It is given a seat's observations and its doctrine's opinion, and never the game. It shares its
//! playouts among some options by successive halving, each option with the same worlds and dice,
//! and leaves its doctrine's choice only for one that does clearly better.

mod budget;
mod evaluation;
mod halving;
mod playout;
mod tree;

use scn_engine::{DoctrinePlayer, Look, Observations, Stream, derive_seed};
use scn_ir::SideId;

pub use self::budget::MOST_WORK;
use self::playout::Lookahead;
use crate::lineup::{Effort, Lineup};
use crate::sampler::{Sampler, draw, fraction};

/// The most worlds, and the fewest however few the playouts are.
const WORLDS: usize = 24;
const FEW_WORLDS: usize = 8;

/// Where playouts cost next to nothing, more than this would tell no more.
const MAX_PLAYOUTS: u64 = 4000;

/// Finding worlds may take one part in so many of a decision's work.
const SAMPLING_PARTS: u64 = 4;

/// Steps of this size through the weights meet each world about as often as it deserves.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// What a side's doctrine would do.
pub struct Prior {
    pub choice: usize,
    /// Portable, and with the weights of the options.
    pub player: DoctrinePlayer,
}

/// One side's search in one game.
#[derive(Debug)]
pub struct Searcher {
    side: SideId,
    effort: Effort,
    stream: Stream,
    /// The doctrines that it expects of every side.
    expected: Lineup,
    /// The work for each decision, once it has had one.
    budget: Option<u64>,
    /// For the seat that plays the side.
    sampler: Option<Sampler>,
    lookahead: Lookahead,
}

/// What came of a decision that was put to search.
pub struct Finding {
    /// None if there was no world to try the options in, or no work left to.
    pub choice: Option<usize>,
    pub work: u64,
}

impl Searcher {
    pub fn new(expected: Lineup, side: SideId, effort: Effort, seed: u64) -> Self {
        let (stream, lookahead) = (Stream::new(seed), Lookahead::new(&expected));
        Self { side, effort, stream, expected, budget: None, sampler: None, lookahead }
    }

    /// Chooses among these options, which it knows only by their `look`. Playouts leave nothing
    /// behind, so unless it `plays_out` it stops before them.
    pub fn decide(
        &mut self,
        observed: &Observations<'_>,
        options: &[usize],
        look: impl Fn(usize) -> Option<Look>,
        prior: Option<Prior>,
        plays_out: bool,
    ) -> Finding {
        let Self { side, effort, stream, expected, budget, sampler, lookahead } = self;
        let (each, counting) = match *budget {
            Some(each) => (each, 0),
            None => budget::per_decision(expected, *side, stream.seed()),
        };
        *budget = Some(each);
        let (count, limit) = match *effort {
            Effort::Standard => (WORLDS, each),
            Effort::Playouts(count) => ((count as usize).clamp(FEW_WORLDS, WORLDS), u64::MAX),
        };
        sampler.take_if(|sampler| sampler.seat() != observed.seat);
        let sampler = sampler.get_or_insert_with(|| Sampler::new(expected, observed.seat, count));
        let (worlds, sampling) = sampler.update(observed, stream, each / SAMPLING_PARTS);
        let ranked = ranked(options, prior.as_ref(), stream);
        let (seed, offset, spent) = (stream.seed(), fraction(stream), counting + sampling);
        if !plays_out {
            return Finding { choice: None, work: spent };
        }

        let (is_usual, left) = (prior.is_some(), limit.saturating_sub(spent));
        let looks: Vec<Look> = ranked.iter().map_while(|&option| look(option)).collect();
        lookahead.begin(observed.seat, prior.map(|prior| prior.player), left);
        let mut compare = || {
            let first = worlds.iter().find_map(|world| lookahead.prepare(world, &looks[..1]))?;
            let length = lookahead.find_horizon(&first, seed);
            let playouts = match *effort {
                Effort::Standard => (left / length.max(1)).min(MAX_PLAYOUTS) as usize,
                Effort::Playouts(count) => count as usize,
            };
            let width = if is_usual { (playouts / 30).clamp(2, 12) } else { (playouts / 4).max(2) };
            let looks = &looks[..width.min(looks.len())];
            let prepare = |world| Some((lookahead.prepare(world, looks)?, world.weight));
            let (starts, weights): (Vec<_>, Vec<_>) = worlds.iter().filter_map(prepare).unzip();
            halving::best(looks.len(), is_usual, playouts, |arm, number| {
                let world = draw(&weights, (offset + number as f64 * GOLDEN_STEP).fract());
                lookahead.play(starts.get(world)?, arm, derive_seed(seed, number as u64))
            })
        };
        Finding { choice: compare().map(|arm| ranked[arm]), work: spent + lookahead.work() }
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
