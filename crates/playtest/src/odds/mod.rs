//! Exact odds. A roll is followed down every branch a whole throw at a time, and branches that
//! have reached the same state are merged.

mod assumptions;
mod cards;
mod pool;
mod work;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer as _;
use num_rational::BigRational;
use num_traits::ToPrimitive as _;
use rustc_hash::FxHashMap;
use scn_diagnostic::{Code, Diagnostic, join_and};
use scn_engine::{Evaluation, Fault, Game, Inspector, Journal, Progress, Rules, Runtime};
use scn_ir::{Effects, FunctionId, Pool};

use self::pool::Weights;
use self::work::{MAX_WORK, Work, too_long, too_much, words};
use crate::{Lineup, Match};

/// What following one branch costs, in the same units.
const BRANCH_WORK: u64 = 200;

/// What one step of the rules costs.
const STEP_WORK: u64 = 4;

/// The most machine words in the branches of one throw, and what a result takes besides its text.
const MAX_SIZE: u64 = 5_000_000;
const RESULT_SIZE: u64 = 16;

const MAX_THROWS: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    /// In rising order. Their chances add up to 1.
    pub outcomes: Vec<Outcome>,
    /// If the results are numbers; true counts as 1, and a length in inches.
    pub mean: Option<BigRational>,
    /// Whether a die explodes, so that the limit on that bears on the result.
    pub explodes: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub value: String,
    pub chance: BigRational,
}

impl Odds {
    /// Whether the results are several numbers, so that a mean and "or more" say something.
    pub fn has_order(&self) -> bool {
        let is_truth = |outcome: &Outcome| ["true", "false"].contains(&outcome.value.as_str());
        self.mean.is_some() && self.outcomes.len() > 1 && !self.outcomes.iter().all(is_truth)
    }
}

/// Never rounds what can happen to 0%.
pub fn percent(chance: f64) -> String {
    if chance < 0.00005 { "<0.01%".to_owned() } else { format!("{:.2}%", 100.0 * chance) }
}

/// A result as a number if it is one, its rank, and its words: the order to list results in.
type Value = (Option<BigRational>, i64, String);

/// The odds of a function that takes no values, in a game that has not been set up.
pub fn of(rules: Arc<Rules>, function: FunctionId) -> Result<Odds, Fault> {
    let mut game = Runtime::new(rules);
    let start = Evaluation::start(&mut game, function)?;
    follow(&mut game, start, Work(0), None)
}

/// The seed of the game whose set-up [`after_setup`] uses.
pub const SETUP_SEED: u64 = 1;

/// The odds of a function that takes no values, as the game stands when set-up ends. With them
/// comes each thing that they rest on which may be otherwise when the roll is really made.
pub fn after_setup(rules: Arc<Rules>, function: FunctionId) -> Result<(Odds, Vec<String>), Fault> {
    let reads_the_game = rules.analysis.of_function(function).intersects(Effects::READS);
    let mut game = Game::new(rules.clone(), Journal::off());
    if reads_the_game && !rules.program.turn.is_empty() {
        let mut table = Match::new(&Lineup::standard(rules)?, Journal::full());
        let hint = format!(
            "this happens during the set-up with `--seed {SETUP_SEED}`, which these odds depend on"
        );
        let position = table.position_after(SETUP_SEED, 0).map_err(|fault| fault.hint(hint))?;
        game = position.unwrap_or(table.game);
    }
    if let Some(odds) = cards::over_all_deals(&game, function)? {
        return Ok((odds, Vec::new()));
    }
    let assumed = assumptions::of(&game, function);
    let start = Evaluation::start(&mut game, function)?;
    // All branches share one world, so the units that a question makes must be the same in each.
    if start.0.is_in_handler() {
        let message = "in this scenario, making a unit can throw dice";
        let hint = "ask about a unit that set-up has made, as in `the KIND`";
        return Err(Diagnostic::error(Code::NotPure, message).hint(hint).into());
    }
    Ok((follow(&mut game, start, Work(0), None)?, assumed))
}

/// What [`after_setup`] has assumed, as a sentence.
pub fn assuming(assumed: &[String]) -> Option<String> {
    let list = (!assumed.is_empty()).then(|| join_and(assumed))?;
    Some(format!("This assumes {list}, as when set-up ends with seed {SETUP_SEED}."))
}

/// The odds of a roll that has begun, unless they would keep a player waiting. The inspector
/// is shown every branch.
pub fn at_a_glance(
    game: &mut Runtime,
    start: (Evaluation, Progress),
    inspector: &mut (dyn Inspector + 'static),
) -> Result<Odds, Fault> {
    follow(game, start, Work(MAX_WORK - MAX_WORK / 50), Some(inspector))
}

/// The chance of each total of one throw, unless they would keep a player waiting. What they take
/// is added to `work`, in instructions of the rules.
pub(crate) fn totals(
    pool: &Pool,
    count: usize,
    threshold: i64,
    work: &mut u64,
) -> Option<Vec<(i64, f64)>> {
    let start = MAX_WORK - MAX_WORK / 200;
    let mut spent = Work(start);
    let weights = Weights::of_throw(pool, count, threshold, &mut spent).ok()?;
    *work += (spent.0 - start) / STEP_WORK;
    let chance = |weight: &BigUint| ratio(weight.clone(), weights.total.clone()).to_f64();
    weights.of.iter().map(|(&total, weight)| Some((total, chance(weight)?))).collect()
}

fn follow(
    game: &mut Runtime,
    start: (Evaluation, Progress),
    mut work: Work,
    mut inspector: Option<&mut (dyn Inspector + 'static)>,
) -> Result<Odds, Fault> {
    let mut throws = Throws::default();
    let mut results: BTreeMap<Value, BigRational> = BTreeMap::new();

    // All branches have made the same number of throws, and their weights are out of `total`.
    let (mut branches, mut total) = (Branches::default(), BigUint::from(1_u8));
    branches.add(start, total.clone())?;
    for _ in 0..MAX_THROWS {
        for ((number, rank, text), weight) in std::mem::take(&mut branches.finished) {
            work.spend(20 * words(&total) * words(&total))?;
            let number = number.map(|(numerator, denominator)| ratio(numerator, denominator));
            *results.entry((number, rank, text)).or_default() += ratio(weight, total.clone());
        }
        if branches.open.is_empty() {
            return Ok(summarise(results, throws.explodes));
        }
        let mut waiting = Vec::new();
        branches.size = 0;
        for (evaluation, (progress, weight)) in branches.open.drain() {
            waiting.push((evaluation, throws.weights(progress, &mut work)?, weight));
        }
        let common = waiting
            .iter()
            .fold(BigUint::from(1_u8), |common, (_, next, _)| common.lcm(&next.total));
        total *= &common;
        for (evaluation, next, weight) in waiting {
            let weight = weight * (&common / &next.total);
            work.spend(next.of.len() as u64 * (BRANCH_WORK + words(&weight) * words(&next.total)))?;
            for (&outcome, share) in &next.of {
                let mut steps = 0;
                let branch =
                    evaluation.after(game, outcome, &mut steps, inspector.as_deref_mut())?;
                work.spend(steps * STEP_WORK + branch.0.size())?;
                branches.add(branch, &weight * share)?;
            }
        }
    }
    Err(too_much("this roll can go on throwing dice without end"))
}

#[derive(Default)]
struct Branches {
    open: FxHashMap<Evaluation, (Progress, BigUint)>,
    finished: FxHashMap<Finished, BigUint>,
    /// About how many machine words both take.
    size: u64,
}

/// A [`Value`] whose number is still a numerator and a denominator.
type Finished = (Option<(i64, i64)>, i64, String);

impl Branches {
    fn add(
        &mut self,
        (evaluation, progress): (Evaluation, Progress),
        weight: BigUint,
    ) -> Result<(), Fault> {
        let (size, so_far) = match progress {
            Progress::Done { text, number, rank } => {
                let size = RESULT_SIZE + text.len() as u64 / 8;
                (size, self.finished.entry((number, rank, text)).or_default())
            }
            _ => {
                let size = evaluation.size();
                (size, &mut self.open.entry(evaluation).or_insert((progress, BigUint::ZERO)).1)
            }
        };
        if *so_far == BigUint::ZERO {
            self.size += size + words(&weight);
        }
        *so_far += weight;
        if self.size > MAX_SIZE { Err(too_long()) } else { Ok(()) }
    }
}

/// The throws worked out so far.
#[derive(Default)]
struct Throws {
    known: FxHashMap<(Pool, usize, i64), Rc<Weights>>,
    explodes: bool,
}

impl Throws {
    fn weights(&mut self, progress: Progress, work: &mut Work) -> Result<Rc<Weights>, Fault> {
        let key = match progress {
            Progress::Throw { pool, count, threshold } => (pool, count, threshold),
            Progress::Lot(count) => return Ok(Rc::new(Weights::even(count))),
            Progress::Done { .. } => return Ok(Rc::new(Weights::even(1))),
        };
        if let Some(weights) = self.known.get(&key) {
            return Ok(weights.clone());
        }
        self.explodes |= key.0.explodes;
        let weights = Rc::new(Weights::of_throw(&key.0, key.1, key.2, work)?);
        self.known.insert(key, weights.clone());
        Ok(weights)
    }
}

fn summarise(results: BTreeMap<Value, BigRational>, explodes: bool) -> Odds {
    let mean = results.iter().map(|((number, ..), chance)| Some(number.as_ref()? * chance)).sum();
    let outcomes =
        results.into_iter().map(|((.., value), chance)| Outcome { value, chance }).collect();
    Odds { outcomes, mean, explodes }
}

fn ratio(numerator: impl Into<BigInt>, denominator: impl Into<BigInt>) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}
