//! Counts a game's tree. Every option and every outcome of chance is a branch.

use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use rustc_hash::FxHashMap;
use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Game, Journal, Rules, State, Step, Stream};
use scn_ir::SideId;

/// About the most positions that are played out. The last level of a count to a depth is only
/// counted.
const MAX_VISITS: f64 = 25e6;

/// How many positions of each level are played out to estimate the size of a tree.
const SAMPLE: usize = 400;

/// A game with a line this long has far too many lines to finish counting.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// By depth, from 1.
    pub nodes: Vec<u64>,
    pub terminals: u64,
    /// Each player's chance of winning and expected score when every branch is as likely. Only
    /// of use if the whole tree was counted.
    pub players: Vec<(SideId, BigRational, BigRational)>,
}

/// A position whose branches are being visited.
#[derive(Default)]
struct Level {
    state: State,
    branches: usize,
    next: usize,
    /// One over the chance of each branch.
    odds: BigInt,
}

pub fn count(rules: Arc<Rules>, limit: Option<usize>) -> Result<Tree, Fault> {
    let (mut game, no_log) = (Game::new(rules, Journal::off()), Journal::off());
    game.start()?;
    if is_too_big(&mut game, limit)? {
        return Err(too_big());
    }
    let mut tree = Tree::default();
    // How often each result has been met, by its odds, player, score and whether it is a win.
    let mut results: FxHashMap<(BigInt, SideId, (i64, i64), bool), u64> = FxHashMap::default();
    let mut levels: Vec<Level> = Vec::new();
    let mut depth = 0_usize;
    // A tree is counted to its end even if the estimate was well short.
    for _ in 0..4 * MAX_VISITS as u64 {
        let odds =
            depth.checked_sub(1).map_or(BigInt::from(1), |above: usize| levels[above].odds.clone());
        match game.step() {
            Step::Over => {
                tree.terminals += 1;
                for standing in game.outcome().into_iter().flat_map(|outcome| outcome.standings()) {
                    *results
                        .entry((odds.clone(), standing.side, standing.score.parts(), standing.won))
                        .or_default() += 1;
                }
            }
            _ if depth == MAX_DEPTH => break,
            Step::Decision { options: branches, .. } | Step::Chance { outcomes: branches } => {
                tree.nodes.resize(tree.nodes.len().max(depth + 1), 0);
                tree.nodes[depth] += branches as u64;
                if limit != Some(depth + 1) {
                    levels.resize_with(levels.len().max(depth + 1), Level::default);
                    let level = &mut levels[depth];
                    level.state.clone_from(game.state());
                    (level.branches, level.next, level.odds) = (branches, 0, odds * branches);
                    depth += 1;
                }
            }
        }
        let Some(open) = levels[..depth].iter().rposition(|level| level.next < level.branches)
        else {
            tree.players = expectations(results);
            return Ok(tree);
        };
        depth = open + 1;
        game.restore(&levels[open].state, &no_log);
        game.advance(levels[open].next)?;
        levels[open].next += 1;
    }
    Err(too_big())
}

/// Goes down a level at a time with a sample of the positions, each standing for as many others
/// (stochastic enumeration). It leaves the game as it found it.
fn is_too_big(game: &mut Game, limit: Option<usize>) -> Result<bool, Fault> {
    let (start, no_log, mut stream) = (game.state().clone(), Journal::off(), Stream::new(0));
    let mut sample = vec![(start.clone(), game.step().branches())];
    let (mut visits, mut weight) = (1.0, 1.0);
    for depth in 1..limit.unwrap_or(usize::MAX) {
        // Each branch of the level is numbered, and `ends` says where each position's numbers stop.
        let ends = sample.iter().scan(0, |end, (_, branches)| {
            *end += branches;
            Some(*end)
        });
        let ends: Vec<usize> = ends.collect();
        let all = ends.last().copied().unwrap_or(0);
        if all == 0 {
            break;
        }
        visits += weight * all as f64;
        if visits > MAX_VISITS || depth > MAX_DEPTH {
            return Ok(true);
        }
        let taken = all.min(SAMPLE);
        weight *= all as f64 / taken as f64;
        let mut next = Vec::new();
        for share in 0..taken {
            let (first, end) = (share * all / taken, (share + 1) * all / taken);
            let branch = first + stream.below(end - first);
            let parent = ends.partition_point(|&end| end <= branch);
            let (state, branches) = &sample[parent];
            game.restore(state, &no_log);
            game.advance(branch + branches - ends[parent])?;
            next.push((game.state().clone(), game.step().branches()));
        }
        sample = next;
    }
    game.restore(&start, &no_log);
    Ok(false)
}

fn too_big() -> Fault {
    Diagnostic::error(Code::TooBig, "this game's tree is too big to count so far")
        .hint("count its first few levels with a small `--depth`, or play it with `scn sim`")
        .into()
}

fn expectations(
    results: FxHashMap<(BigInt, SideId, (i64, i64), bool), u64>,
) -> Vec<(SideId, BigRational, BigRational)> {
    let mut players = std::collections::BTreeMap::<SideId, (BigRational, BigRational)>::new();
    for ((odds, side, (numerator, denominator), won), times) in results {
        let chance = BigRational::new(times.into(), odds);
        let (wins, score) = players.entry(side).or_default();
        *score += &chance * BigRational::new(numerator.into(), denominator.into());
        if won {
            *wins += chance;
        }
    }
    players.into_iter().map(|(side, (wins, score))| (side, wins, score)).collect()
}
