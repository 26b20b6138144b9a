//! How likely each way on from a step is, and which to take where the seat did not see.

use scn_engine::mending::{Clue, Mention, mentions};
use scn_engine::{DoctrinePlayer, Game, Reader, Step, Stream};
use scn_ir::SideId;

use crate::Lineup;

/// How often a side is expected to take its doctrine's choice, the next best, and anything at all.
const AS_DOCTRINE: f64 = 0.87;
const SECOND_BEST: f64 = 0.08;
const ANYTHING: f64 = 0.05;

/// How much more often an option is tried if it explains a clue, and how much less if it is blamed.
const FAVOUR: f64 = 1000.0;
const BLAME: f64 = 0.01;

/// A clue, and where it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lead {
    pub clue: Clue,
    /// How many observed steps came before.
    pub step: usize,
    /// That of the observation before, when the world still looked right.
    pub turn: i64,
}

impl Lead {
    /// Whether a choice in this turn could be its cause.
    pub fn reaches(&self, turn: i64) -> bool {
        self.clue.is_news || turn >= self.turn || turn == 0
    }
}

/// What a seat expects of the others.
#[derive(Debug)]
pub struct Priors {
    lineup: Lineup,
    seat: SideId,
    player: Option<DoctrinePlayer>,
}

impl Priors {
    pub fn new(lineup: Lineup, seat: SideId) -> Self {
        Self { lineup, seat, player: None }
    }

    /// By option or outcome. `plans` is the seed that says which doctrine each side follows. The
    /// doctrine remembers nothing, and may add options to the decision.
    pub fn chances(&mut self, game: &mut Game, plans: u64, stream: &mut Stream) -> Vec<f64> {
        let doctrine = match game.step() {
            Step::Decision { seat, side, .. } if seat != self.seat => {
                self.lineup.doctrine(side, plans)
            }
            _ => None,
        };
        let player = doctrine.and_then(|doctrine| {
            let rules = self.lineup.rules();
            let player =
                self.player.get_or_insert_with(|| DoctrinePlayer::new(rules.clone(), doctrine));
            player.reset(doctrine);
            player.decide(game, stream).ok().map(|_| &*player)
        });
        let count = game.step().branches();
        let Some(player) = player.filter(|player| player.weights().len() == count) else {
            return vec![1.0 / count as f64; count];
        };
        let (weights, shares) = (player.weights(), Vec::from_iter(player.shares()));
        let second =
            weights.iter().zip(&shares).filter(|(_, share)| **share == 0).map(|it| it.0).max();
        let seconds = weights.iter().filter(|&weight| Some(weight) == second).count();
        let total = shares.iter().sum::<u64>() as f64;
        let chance = |(weight, &share): (&i64, &u64)| {
            let as_second = if Some(weight) == second { SECOND_BEST / seconds as f64 } else { 0.0 };
            AS_DOCTRINE * share as f64 / total + as_second + ANYTHING / count as f64
        };
        weights.iter().zip(&shares).map(chance).collect()
    }
}

/// An unseen option or outcome that was taken.
pub struct Guess {
    pub index: usize,
    /// How likely it is to be taken in play, over how likely it was to be guessed.
    pub weight: f64,
    pub mentions: Vec<Mention>,
}

/// One of `ways`, by its chance and by the leads. Those that it explains are used up.
pub fn guess(
    game: &Game,
    reader: Reader,
    ways: &[usize],
    chances: &[f64],
    leads: &mut Vec<Lead>,
    stream: &mut Stream,
) -> Guess {
    let mut odds: Vec<f64> = ways.iter().map(|&way| chances[way]).collect();
    let is_relevant = |lead: &Lead| is_about_decider(game, &lead.clue) && lead.reaches(game.turn());
    if ways.len() > 1 && leads.iter().any(is_relevant) {
        let named: Vec<_> = ways.iter().map(|&way| mentions(game, reader, way)).collect();
        let mut factors = vec![1.0; ways.len()];
        for lead in leads.iter().filter(|lead| is_relevant(lead)) {
            steer(game, &lead.clue, (ways, &named, &odds), &mut factors);
        }
        odds.iter_mut().zip(factors).for_each(|(odds, factor)| *odds *= factor);
    }
    let drawn = draw(&odds, fraction(stream));
    let (index, mentions) = (ways[drawn], mentions(game, reader, ways[drawn]));
    leads.retain(|lead| !(is_relevant(lead) && names(&mentions, &lead.clue, &lead.clue.seen)));
    Guess { index, weight: chances[index] * odds.iter().sum::<f64>() / odds[drawn], mentions }
}

fn is_about_decider(game: &Game, clue: &Clue) -> bool {
    let Step::Decision { seat, .. } = game.step() else { return false };
    clue.side.is_none_or(|side| u32::from(game.state.world.players[side.index()]) == seat.0)
}

/// Whether an order names this value of a clue, and the unit that the clue is about.
pub fn names(mentions: &[Mention], clue: &Clue, value: &Option<Mention>) -> bool {
    value.as_ref().is_some_and(|value| value.is_among(mentions))
        && clue.unit.as_ref().is_none_or(|unit| unit.is_among(mentions))
}

/// Several actions may name the same place, as a march and a patrol do. The clue is put down to the
/// one that the side likes best.
fn steer(
    game: &Game,
    clue: &Clue,
    (ways, named, odds): (&[usize], &[Vec<Mention>], &[f64]),
    factors: &mut [f64],
) {
    let action = |at: usize| game.action_of(ways[at]);
    let explains = |at: usize| names(&named[at], clue, &clue.seen);
    let is_blamed = |at: usize| names(&named[at], clue, &clue.imagined);
    let mut suspects: Vec<_> =
        (0..ways.len()).filter(|&at| explains(at) || is_blamed(at)).map(action).collect();
    suspects.dedup();
    let likeliest = (0..ways.len()).filter(|&at| suspects.contains(&action(at)));
    let Some(cause) = likeliest.max_by(|&a, &b| odds[a].total_cmp(&odds[b])).map(action) else {
        return;
    };
    for at in (0..ways.len()).filter(|&at| action(at) == cause) {
        if explains(at) {
            factors[at] = FAVOUR;
        } else if factors[at] < FAVOUR && (is_blamed(at) || names(&named[at], clue, &clue.unit)) {
            factors[at] = BLAME;
        }
    }
}

/// From 0 to below 1.
pub fn fraction(stream: &mut Stream) -> f64 {
    (stream.seed() >> 11) as f64 / (1_u64 << 53) as f64
}

/// The index that lies this fraction of the way through some odds.
pub fn draw(odds: &[f64], fraction: f64) -> usize {
    let mut left = fraction * odds.iter().sum::<f64>();
    let is_drawn = |share: &f64| {
        left -= share;
        left < 0.0
    };
    odds.iter().position(is_drawn).unwrap_or(odds.len().saturating_sub(1))
}
