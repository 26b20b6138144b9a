//! The chances of what an order does. Every branch is followed if that is cheap, and otherwise
//! the order is tried many times with the same dice. Work is counted and never timed, so the same
//! question always gets the same answer.

use rustc_hash::FxHashMap;
use scn_engine::{Branch, Forecast, Fork, Prospects, Rehearsal, Stream};
use scn_ir::Pool;

use crate::odds;

/// The work that a player's preview may take, in plain instructions.
pub const FULL_EFFORT: u64 = 5_000_000;

/// With so many, a chance is nearly always right to within two points.
const MAX_TRIALS: usize = 3000;
const SEED: u64 = 1;

/// A roll that is made again until it is decided never runs out of branches. This much of them
/// is beyond the digits that are shown.
const NEGLIGIBLE: f64 = 1e-12;

/// Of the order that the rehearsal has taken up.
pub fn of(rehearsal: &mut Rehearsal, effort: u64) -> Forecast {
    rehearsal.start_whole();
    let fork = rehearsal.run(None);
    if let Fork::End = fork {
        let mut prospects = Prospects::default();
        prospects.add(rehearsal, 1.0);
        return Forecast::of(rehearsal, &prospects, false);
    }
    let (root, limit) = (rehearsal.save(), rehearsal.work() + effort * 2 / 5);
    match every_branch(rehearsal, fork, limit) {
        Some(prospects) => Forecast::of(rehearsal, &prospects, false),
        None => {
            let prospects = trials(rehearsal, &root, effort);
            Forecast::of(rehearsal, &prospects, true)
        }
    }
}

/// Goes a whole throw at a time, and merges branches that have come to the same state. Gives
/// nothing if the work would pass the limit.
fn every_branch(rehearsal: &mut Rehearsal, fork: Fork, limit: u64) -> Option<Prospects> {
    let (mut prospects, mut throws) = (Prospects::default(), Throws::default());
    let mut open = vec![(rehearsal.save_to_merge(), fork, 1.0)];
    while open.iter().map(|(.., weight)| weight).sum::<f64>() > NEGLIGIBLE {
        let forks = open.iter().map(|(_, fork, _)| throws.outcomes(fork));
        let outcomes: Vec<Vec<(i64, f64)>> = forks.collect::<Option<_>>()?;
        let least =
            2 * rehearsal.branch_work() * outcomes.iter().map(Vec::len).sum::<usize>() as u64;
        if rehearsal.work() + throws.work + least > limit {
            return None;
        }
        let (mut next, mut alike) =
            (Vec::<(Branch, Fork, f64)>::new(), FxHashMap::<u64, Vec<usize>>::default());
        for ((branch, _, weight), outcomes) in open.into_iter().zip(outcomes) {
            for (outcome, chance) in outcomes {
                if rehearsal.work() > limit {
                    return None;
                }
                rehearsal.restore(&branch);
                rehearsal.take(outcome);
                let (fork, weight) = (rehearsal.run(None), weight * chance);
                if let Fork::End = fork {
                    prospects.add(rehearsal, weight);
                    continue;
                }
                let reached = rehearsal.save_to_merge();
                let others = alike.entry(reached.digest()).or_default();
                match others.iter().find(|&&index| next[index].0 == reached) {
                    Some(&index) => next[index].2 += weight,
                    None => {
                        others.push(next.len());
                        next.push((reached, fork, weight));
                    }
                }
            }
        }
        open = next;
    }
    Some(prospects).filter(|it| it.branches() > 0)
}

/// There is always one trial, unless it goes on for twice the effort.
fn trials(rehearsal: &mut Rehearsal, root: &Branch, effort: u64) -> Prospects {
    let (mut prospects, mut dice) = (Prospects::default(), Stream::new(SEED));
    while prospects.branches() == 0
        || prospects.branches() < MAX_TRIALS && rehearsal.work() < effort
    {
        rehearsal.restore(root);
        while let Fork::Among(outcomes) = rehearsal.run(Some(&mut dice)) {
            match pick(&outcomes, &mut dice).filter(|_| rehearsal.work() < 2 * effort) {
                Some(outcome) => rehearsal.take(outcome),
                None => {
                    rehearsal.give_up();
                    break;
                }
            }
        }
        prospects.add(rehearsal, 1.0);
    }
    prospects
}

fn pick(outcomes: &[(i64, f64)], dice: &mut Stream) -> Option<i64> {
    const STEPS: usize = 1 << 30;
    let mut left = dice.below(STEPS) as f64 / STEPS as f64;
    let found = outcomes.iter().find(|(_, chance)| {
        left -= chance;
        left < 0.0
    });
    found.or(outcomes.last()).map(|&(outcome, _)| outcome)
}

/// The throws worked out so far.
#[derive(Default)]
struct Throws {
    known: FxHashMap<(Pool, usize, i64), Vec<(i64, f64)>>,
    work: u64,
}

impl Throws {
    /// Nothing if a throw is too big to work out at a glance.
    fn outcomes(&mut self, fork: &Fork) -> Option<Vec<(i64, f64)>> {
        let key = match fork {
            Fork::Throw { pool, count, threshold } => (pool.clone(), *count, *threshold),
            Fork::Among(outcomes) => return Some(outcomes.clone()),
            Fork::Roll(_) | Fork::End => return None,
        };
        if !self.known.contains_key(&key) {
            let totals = odds::totals(&key.0, key.1, key.2, &mut self.work)?;
            self.known.insert(key.clone(), totals);
        }
        self.known.get(&key).cloned()
    }
}
