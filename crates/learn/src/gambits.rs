//! Bold changes to a policy, tried one at a time for a whole game, and adopted whole if they pay.
//!
//! Small steps cannot find them: a side that half means to carry a thing home does worse than one that
//! never starts. The more promising a gambit looks, the oftener it is tried (Thompson sampling).

use std::collections::BTreeMap;

use scn_engine::Stream;
use scn_ir::Topic;
use serde::{Deserialize, Serialize};

use crate::algebra::add_scaled;
use crate::policy::Policy;
use crate::probe::Book;
use crate::weighing::uniform;

/// The least that a gambit changes a weight by. It is more where that would not change what is done.
const BOLD: f32 = 6.0;
/// The logarithm of the odds that it aims for.
const SURE: f32 = 3.0;
/// An aim that a full move toward weighs more than this is part of the plan.
const DRAWN: f32 = 2.5;
/// Before it is tried, a gambit is thought to gain or lose about this share of the games' own spread.
const PROMISE: f32 = 0.5;
/// The share of trials that go to any gambit, however it has done.
const FAIR_HEARING: f32 = 0.2;
/// To be adopted, a gambit must gain by so many standard errors, in so many games.
const PROOF: f32 = 2.2;
const FEWEST_GAMES: f32 = 8.0;
/// What a gambit must gain if it gives something up, which another rival may leave it in need of.
const PRICE_OF_GIVING_UP: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gambit {
    /// Going all out for an aim, and giving one up.
    Quest(usize),
    Abandon(usize),
    /// Doing without a topic, and taking every chance of one.
    Vow(usize),
    Zeal(usize),
    /// Making no move.
    Stand,
}

/// How one side uses a topic in a game.
#[derive(Clone, Copy)]
pub struct Usage {
    pub chances: f32,
    pub taken: f32,
    /// The logarithm of its usual odds of being taken.
    pub odds: f32,
}

/// The lines that draw a move to an aim whatever the case, each as a topic and an index, with the aim.
pub fn journeys(book: &Book, policy: &Policy) -> Vec<(usize, usize, usize)> {
    let mut found = Vec::new();
    for (topic, block) in policy.blocks.iter().enumerate() {
        for (index, line) in block.lines.iter().enumerate() {
            let term = &book.terms[block.slots[line.slot].term].it;
            let is_journey = term.stride.is_some() && line.condition.is_none();
            found.extend(term.aim.filter(|_| is_journey).map(|aim| (topic, index, aim)));
        }
    }
    found
}

/// By aim: the most that a full move toward it weighs.
fn pulls(book: &Book, policy: &Policy) -> BTreeMap<usize, f32> {
    let mut pulls = BTreeMap::new();
    for (topic, index, aim) in journeys(book, policy) {
        let (block, pull) = (&policy.blocks[topic], pulls.entry(aim).or_insert(f32::MIN));
        *pull = pull.max(block.lines[index].weight * block.slots[block.lines[index].slot].scale);
    }
    pulls
}

impl Gambit {
    /// Those that would change how a policy plays. `usage` is by topic.
    pub fn all(book: &Book, policy: &Policy, usage: &[Usage], may_stand: bool) -> Vec<Self> {
        let mut gambits = Vec::new();
        for (aim, pull) in pulls(book, policy) {
            gambits.extend((pull < 2.0 * BOLD).then_some(Self::Quest(aim)));
            gambits.extend((pull > DRAWN).then_some(Self::Abandon(aim)));
        }
        gambits.extend((!gambits.is_empty() && may_stand).then_some(Self::Stand));
        for (topic, (block, usage)) in policy.blocks.iter().zip(usage).enumerate() {
            let Some(bias) = block.slots.first() else { continue };
            let (is_used, is_missed) = (usage.taken > 0.15, usage.taken < 0.6 * usage.chances);
            if matches!(book.terms[bias.term].it.topic, Topic::Action(_)) {
                gambits
                    .extend((is_used && usage.taken < usage.chances).then_some(Self::Vow(topic)));
                gambits.extend((is_missed && usage.chances > 0.15).then_some(Self::Zeal(topic)));
            }
        }
        gambits
    }

    /// Each line that it changes, as a topic and an index, with what it adds to the weight.
    fn changes(self, book: &Book, policy: &Policy, usage: &[Usage]) -> Vec<(usize, usize, f32)> {
        let line = |topic: usize, index: usize| policy.blocks[topic].lines[index];
        let journeys = journeys(book, policy).into_iter();
        let zeal = |topic: usize| (SURE - usage[topic].odds).max(BOLD);
        let vow = |topic: usize| (topic, 0, -(SURE + usage[topic].odds).max(BOLD));
        match self {
            Self::Quest(aim) => {
                let rivals = pulls(book, policy).into_iter().filter(|it| it.0 != aim);
                let own = || journeys.clone().filter(|it| it.2 == aim);
                let pull = BOLD + 0.6 * rivals.map(|it| it.1).fold(0.0, f32::max);
                let pull = pull.max(own().map(|it| zeal(it.0)).fold(f32::MAX, f32::min));
                let stride =
                    |topic: usize, index| policy.blocks[topic].slots[line(topic, index).slot].scale;
                own().map(|(topic, index, _)| (topic, index, pull / stride(topic, index))).collect()
            }
            Self::Abandon(aim) => {
                let own = journeys.filter(|it| it.2 == aim);
                own.map(|(topic, index, _)| (topic, index, -line(topic, index).weight)).collect()
            }
            Self::Vow(topic) => vec![vow(topic)],
            Self::Zeal(topic) => vec![(topic, 0, zeal(topic))],
            Self::Stand => {
                let mut moves = Vec::from_iter(journeys.map(|(topic, ..)| vow(topic)));
                moves.dedup();
                moves
            }
        }
    }

    pub fn apply(self, book: &Book, policy: &mut Policy, usage: &[Usage]) {
        for (topic, index, change) in self.changes(book, policy, usage) {
            let Some(line) = policy.blocks[topic].lines.get_mut(index) else { continue };
            line.shift(change);
            if matches!(self, Self::Abandon(_)) {
                line.hunch = 0.0;
            }
        }
    }
}

/// For each gambit, and for playing without one: the games, the sum of their gains, and the wins.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trials(BTreeMap<Option<Gambit>, [f32; 3]>);

impl Trials {
    pub fn note(&mut self, gambit: Option<Gambit>, games: f32, gain: f32, has_won: bool) {
        add_scaled(self.0.entry(gambit).or_default(), games, &[1.0, gain, has_won.into()]);
    }

    pub fn merge(&mut self, other: &Self) {
        for (gambit, sums) in &other.0 {
            add_scaled(self.0.entry(*gambit).or_default(), 1.0, sums);
        }
    }

    pub fn fade(&mut self, kept: f32) {
        self.0.values_mut().flatten().for_each(|sum| *sum *= kept);
    }

    /// `variance` is that of one game's gain.
    fn prospect(&self, gambit: Gambit, variance: f32) -> Prospect {
        let sums = |gambit| self.0.get(&gambit).copied().unwrap_or_default();
        let ([games, gains, wins], [plain_games, plain_gains, plain_wins]) =
            (sums(Some(gambit)), sums(None));
        let lead = gains / games.max(1e-6) - plain_gains / plain_games.max(1e-6);
        // Giving up at once loses by little, but is no plan while there are games to be won.
        let gives_up = games >= FEWEST_GAMES && wins / games < plain_wins / plain_games.max(1e-6);
        let lead = if gives_up { lead.min(0.0) } else { lead };
        let weight = games * plain_games / (games + plain_games).max(1e-6);
        let certainty = weight + 1.0 / (PROMISE * PROMISE);
        Prospect {
            gambit,
            games,
            gain: lead * weight / certainty,
            error: (variance / certainty).sqrt(),
        }
    }
}

/// What a gambit is thought to gain over playing without one.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub gambit: Gambit,
    games: f32,
    pub gain: f32,
    error: f32,
}

/// One school's gambits, and how they have done.
#[derive(Clone, Default)]
pub struct Repertoire {
    trials: Trials,
    prospects: Vec<Prospect>,
}

impl Repertoire {
    /// `kept` is how much the games before still count.
    pub fn learn(&mut self, trials: &Trials, kept: f32) {
        self.trials.fade(kept);
        self.trials.merge(trials);
    }

    pub fn offer(&mut self, gambits: Vec<Gambit>, variance: f32) {
        let prospect = |gambit| self.trials.prospect(gambit, variance.max(1e-6));
        self.prospects = gambits.into_iter().map(prospect).collect();
    }

    /// The best gambit, if it has shown its worth. Those that beat the old plan must then be tried
    /// afresh beside the new one.
    pub fn take_proven(&mut self) -> Option<Prospect> {
        let is_worth_it = |it: &&Prospect| {
            !matches!(it.gambit, Gambit::Vow(_) | Gambit::Stand) || it.gain >= PRICE_OF_GIVING_UP
        };
        let best =
            *self.prospects.iter().filter(is_worth_it).max_by(|a, b| a.gain.total_cmp(&b.gain))?;
        if best.games < FEWEST_GAMES || best.gain < PROOF * best.error {
            return None;
        }
        for stale in self.prospects.iter().filter(|it| it.gain > 0.0) {
            self.trials.0.remove(&Some(stale.gambit));
        }
        self.trials.0.remove(&None);
        self.trials.fade(0.5);
        Some(best)
    }

    /// Each is as likely as it is to be the best.
    pub fn promising(&self, stream: &mut Stream) -> Option<Prospect> {
        if uniform(stream) < FAIR_HEARING {
            return self.any(stream);
        }
        let mut hope = |it: &Prospect| {
            let normal = 2.0 * (uniform(stream) + uniform(stream) + uniform(stream) - 1.5);
            it.gain + normal * it.error
        };
        let hopes = self.prospects.iter().map(|it| (hope(it), *it));
        hopes.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    pub fn any(&self, stream: &mut Stream) -> Option<Prospect> {
        self.prospects.get(stream.below(self.prospects.len().max(1))).copied()
    }
}
