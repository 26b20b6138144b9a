//! Changes one school's policy by the evidence of each round: moves its weights, adds lines where
//! what is left unexplained calls for them, and drops those that earn least.

use std::collections::BTreeMap;

use crate::algebra::{Solver, Symmetric, add_scaled, blend, dot};
use crate::evidence::{TopicEvidence, WhimEvidence};
use crate::gambits::{Gambit, Leave, Usage};
use crate::policy::{Block, Condition, Line, Policy};
use crate::probe::Book;
use crate::repertoire::{Prospect, Repertoire, Trials};
use crate::survey::Seen;
use crate::trial::Start;
use crate::weighing::Failure;
use crate::whims::{FREQUENT, Whims};

/// What is kept with each round of what is known of the noise, and of other things.
const NOISE_KEPT: f32 = 0.7;
const KEPT: f32 = 0.92;
const OPEN_MIND: f32 = 0.9;
const PAIRS_KEPT: f32 = 0.96;
/// The most that one round may change a topic's choices, as twice their divergence in nats.
const LONGEST_STEP: f32 = 0.25;
/// Keeps a step short where a line has hardly been tried.
const DAMPING: f32 = 0.02;
/// The evidence that a weight needs in each round to stay where it is, in standard errors.
const DRAG: f32 = 0.15;
/// The standard errors that a term needs to get a line, and a line to get one with a condition.
const NEW_TERM: f32 = 3.4;
const NEW_CONDITION: f32 = 3.6;
/// A new line is not dropped for so many rounds.
const GRACE: u32 = 8;
/// A topic with fewer decisions than this has not shown what its lines are worth.
const FEW_DECISIONS: f32 = 40.0;
/// The share of its chances below which an action is seldom taken.
const SELDOM: f32 = 0.1;
/// A topic's many lines mostly say the same, so one with so many better ones counts for half.
const CROWDED: f32 = 6.0;
/// Of one topic.
const MOST_IDLE: f32 = 30.0;
const MOST_LINES: usize = 48;

pub struct Coach<'a> {
    pub book: &'a Book,
    pub policy: Policy,
    /// Those that new lines may be given.
    pub conditions: Vec<Condition>,
    pub whims: Whims,
    pub repertoire: Repertoire,
    /// By topic.
    pub usage: Vec<Usage>,
    /// Each is a topic and the index of an answer. See [`Seen::gateways`].
    pub gateways: Vec<(usize, usize)>,
    /// By topic: whether most games leave out its faint terms, to save work.
    pub is_lightened: Vec<bool>,
    /// Topics whose every term is worked out in every game, however often they come up.
    pub studied: Vec<usize>,
    /// By topic.
    pub records: Vec<Record>,
    /// By term: as [`TopicEvidence::pairs`] has them for each condition.
    pairs: BTreeMap<usize, Vec<[f32; 2]>>,
    games: f32,
    gain_variance: f32,
}

/// What the rounds so far have shown of one topic. The sums fade.
#[derive(Clone, Default)]
pub struct Record {
    pub all_decisions: f32,
    pub decisions: f32,
    pub taken: f32,
    /// As [`TopicEvidence::odds`], and of how many decisions. They fade fast.
    odds: [f32; 2],
    /// Above zero if the games speak for taking it oftener.
    keenness: f32,
    rounds: f32,
    credit_squared: f32,
    noise: Symmetric,
    lines: Vec<LineRecord>,
}

#[derive(Clone, Copy, Default)]
struct LineRecord {
    count: f32,
    sum: f32,
    squares: f32,
    /// Its weight in the round before.
    last_weight: Option<f32>,
    grace: u32,
    /// The sum of its weights over the closing rounds.
    closing: f32,
}

impl LineRecord {
    fn mean(&self) -> f32 {
        self.sum / self.count.max(1e-6)
    }

    fn spread(&self) -> f32 {
        (self.squares / self.count.max(1e-6) - self.mean() * self.mean()).max(0.0).sqrt()
    }
}

/// What a round's games say of the steps before them.
#[derive(Clone, Copy, Default)]
pub struct Review {
    /// What the last step has gained a side in each game.
    pub gain: f32,
    /// The variance of that figure.
    pub doubt: f32,
}

impl<'a> Coach<'a> {
    pub fn new(book: &'a Book, Start { policy, conditions }: Start, seen: &[Seen]) -> Self {
        let record = |block: &Block| Record {
            lines: vec![LineRecord::default(); block.lines.len()],
            ..Record::default()
        };
        let records = policy.blocks.iter().map(record).collect();
        let gateways = |(topic, seen): (usize, &Seen)| {
            seen.gateways().into_iter().map(move |answer| (topic, answer))
        };
        Self {
            book,
            repertoire: Repertoire::default(),
            usage: Vec::new(),
            gateways: seen.iter().enumerate().flat_map(gateways).collect(),
            policy,
            conditions,
            whims: Whims::default(),
            is_lightened: Vec::new(),
            studied: Vec::new(),
            records,
            pairs: BTreeMap::new(),
            games: 0.0,
            gain_variance: 0.0,
        }
    }

    /// How often one side meets a topic in a game.
    pub fn frequency(&self, topic: usize) -> f32 {
        self.records[topic].decisions / (self.games * self.book.sides.len() as f32).max(1.0)
    }

    /// `pace` is about how far a weight moves for each standard error of evidence.
    pub fn step(&mut self, topics: &[Option<TopicEvidence>], games: f32, pace: f32) -> Review {
        let (mut gain, mut doubt) = (0.0, 0.0);
        let sides = games * self.book.sides.len() as f32;
        self.games = KEPT * self.games + games;
        for ((block, record), evidence) in
            self.policy.blocks.iter_mut().zip(&mut self.records).zip(topics)
        {
            record.decisions *= KEPT;
            record.taken *= KEPT;
            let Some(evidence) = evidence else { continue };
            let weights: Vec<f32> = block.lines.iter().map(|line| line.weight).collect();
            let moved = |(line, &weight): (&mut LineRecord, &f32)| {
                line.last_weight.replace(weight).map_or(0.0, |last| weight - last)
            };
            let last_step = Vec::from_iter(record.lines.iter_mut().zip(&weights).map(moved));
            gain += dot(&last_step, &evidence.gradient);
            doubt += evidence.noise.measure(&last_step);
            record.note(evidence);
            // A frequent topic is moved by its whims too.
            record.step(
                block,
                evidence,
                if evidence.decisions > FREQUENT * sides { 0.85 * pace } else { pace },
            );
            let size = block.slots.len();
            for (index, slot) in block.slots.iter().enumerate() {
                let pairs = self
                    .pairs
                    .entry(slot.term)
                    .or_insert_with(|| vec![[0.0; 2]; self.conditions.len() + 1]);
                for (pair, row) in pairs.iter_mut().zip(evidence.pairs.chunks_exact(2 * size)) {
                    *pair = [
                        PAIRS_KEPT * pair[0] + row[index],
                        PAIRS_KEPT * PAIRS_KEPT * pair[1] + row[size + index],
                    ];
                }
            }
        }
        Review { gain: gain / sides, doubt: doubt / (sides * sides) }
    }

    pub fn follow_whims(&mut self, evidence: &WhimEvidence, pace: f32, drag: f32) {
        let variance = evidence.variance();
        self.gain_variance = if self.gain_variance == 0.0 {
            variance
        } else {
            0.7 * self.gain_variance + 0.3 * variance
        };
        let errors =
            |(gains, squares): (f32, f32)| gains / (squares * self.gain_variance).max(1e-9).sqrt();
        let errors: Vec<f32> = evidence.slopes().map(errors).collect();
        self.whims.follow(&mut self.policy, &errors, pace, drag);
    }

    /// Call before each round, once its lines are settled.
    pub fn choose_whims(&mut self) {
        let topics = 0..self.records.len();
        let is_frequent = Vec::from_iter(topics.clone().map(|it| self.frequency(it) > FREQUENT));
        self.whims = Whims::of(self.book, &self.policy, &is_frequent);
        self.is_lightened =
            topics.map(|it| is_frequent[it] && !self.studied.contains(&it)).collect();
    }

    /// Adopts a gambit that has shown its worth, and gives what that gains. `kept` is how much earlier
    /// trials still count.
    pub fn weigh_gambits(&mut self, trials: &Trials, kept: f32, leave: Leave) -> f32 {
        self.repertoire.learn(trials, kept);
        self.offer_gambits(leave);
        let Some(Prospect { gambit, gain, .. }) = self.repertoire.take_proven() else { return 0.0 };
        gambit.apply(self.book, &mut self.policy, &self.usage);
        for (block, record) in self.policy.blocks.iter().zip(&mut self.records) {
            record
                .lines
                .resize(block.lines.len(), LineRecord { grace: GRACE, ..Default::default() });
        }
        let is_undone = |&(topic, line): &(usize, usize)| {
            let line = &self.policy.blocks[topic].lines[line];
            line.weight == 0.0 && self.book.aim_of_dash(line).is_some()
        };
        self.remove(self.lines().filter(is_undone).collect());
        self.offer_gambits(leave);
        // Small steps are all that the next review should judge.
        self.records.iter_mut().flat_map(|it| &mut it.lines).for_each(|it| it.last_weight = None);
        gain
    }

    fn offer_gambits(&mut self, leave: Leave) {
        let usage = |(topic, record): (usize, &Record)| {
            let chances = self.frequency(topic);
            let taken = chances * (record.taken / record.decisions.max(1e-6));
            Usage { chances, taken, odds: record.odds[0] / record.odds[1].max(1e-6) }
        };
        self.usage = Vec::from_iter(self.records.iter().enumerate().map(usage));
        // In a game of a few decisions, lots try everything, and a gambit would only mislead the rival.
        let is_long = self.usage.iter().any(|it| it.chances > FREQUENT);
        let gambits =
            if is_long { Gambit::all(self.book, &self.policy, &self.usage, leave) } else { vec![] };
        self.repertoire.offer(gambits, self.gain_variance);
    }

    /// Makes all the weights larger. An action that is let go by many times before it is taken would
    /// then never be, so it keeps its odds if the games speak for it.
    pub fn make_surer(&mut self, factor: f32) {
        self.policy.scale(factor);
        for (block, record) in self.policy.blocks.iter_mut().zip(&self.records) {
            let share = record.taken / record.decisions;
            if record.keenness > 0.0 && share > 0.0 && share < SELDOM {
                let kept = (1.0 - factor) * libm::logf(share);
                block.lines.iter_mut().take(1).for_each(|line| line.shift(kept));
            }
        }
    }

    /// Lets it soon forget what it thinks of a question with a gateway, while what lies beyond is learned.
    pub fn keep_an_open_mind(&mut self) {
        for &(topic, _) in &self.gateways {
            self.policy.blocks[topic].lines.iter_mut().for_each(|line| line.weight *= OPEN_MIND);
        }
    }

    /// Gives a topic a line with a condition, if the evidence for one stands out from the thousands
    /// that are tried. Does so for the few topics with the best.
    pub fn grow(&mut self, most: usize) {
        let mut found: Vec<_> = (0..self.records.len())
            .filter_map(|topic| Some((topic, self.best_pair(topic)?)))
            .collect();
        found.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        for (topic, (_, line)) in found.into_iter().take(most) {
            let block = &mut self.policy.blocks[topic];
            block.lines.push(line);
            self.records[topic].lines.push(LineRecord { grace: GRACE, ..LineRecord::default() });
            // The new line will explain some of what spoke for its like.
            self.pairs.remove(&block.slots[line.slot].term);
        }
    }

    /// By how many standard errors it stands out, and the line.
    fn best_pair(&self, topic: usize) -> Option<(f32, Line)> {
        let (block, mut best) = (&self.policy.blocks[topic], None::<(f32, Line)>);
        for (slot, it) in block.slots.iter().enumerate().filter(|_| block.lines.len() < MOST_LINES)
        {
            let Some(([all, all_noise], pairs)) =
                self.pairs.get(&it.term).and_then(|pairs| pairs.split_last())
            else {
                continue;
            };
            let excess = (all / all_noise.max(1e-12).sqrt()).abs() - NEW_TERM
                + 0.2 * self.book.terms[it.term].it.priority.min(4.0);
            let has_line =
                block.lines.iter().any(|line| line.slot == slot && line.condition.is_none());
            if !has_line && excess > best.map_or(0.0, |it| it.0) {
                best = Some((excess, Line::new(slot, None, 0.5 * all.signum() / it.scale)));
            }
            let weighs = |line: &Line| line.slot == slot && line.weight.abs() * it.scale > 0.5;
            let needed =
                NEW_CONDITION + if slot == 0 || block.lines.iter().any(weighs) { 0.0 } else { 0.8 };
            for (&condition, &[sum, noise]) in self.conditions.iter().zip(pairs) {
                let share = noise / all_noise.max(1e-12);
                let errors = (sum - share * all) / (noise * (1.0 - share)).max(1e-12).sqrt();
                let is_alike = |line: &Line| {
                    line.slot == slot
                        && line.condition.is_some_and(|it| {
                            (it.gauge, it.limit) == (condition.gauge, condition.limit)
                        })
                };
                let excess = errors.abs() - needed;
                if (0.01..0.99).contains(&share)
                    && excess > best.map_or(0.0, |it| it.0)
                    && self.policy.gauges.contains(&condition.gauge)
                    && !block.lines.iter().any(is_alike)
                {
                    // The line is written for the rarer case.
                    let is_above = share < 0.5;
                    let weight = if (errors > 0.0) == is_above { 0.5 } else { -0.5 } / it.scale;
                    best = Some((
                        excess,
                        Line::new(slot, Some(Condition { is_above, ..condition }), weight),
                    ));
                }
            }
        }
        best
    }

    /// By how much a line sways its topic, with more for a topic that comes up often.
    pub fn earnings(&self, topic: usize, line: usize) -> f32 {
        let sway = self.policy.blocks[topic].lines[line].weight.abs()
            * self.records[topic].lines[line].spread();
        sway * self.frequency(topic).sqrt().sqrt()
    }

    /// All but the first of each topic, as a topic and an index.
    pub fn lines(&self) -> impl Iterator<Item = (usize, usize)> {
        let blocks = self.policy.blocks.iter().enumerate();
        blocks.flat_map(|(topic, block)| (1..block.lines.len()).map(move |line| (topic, line)))
    }

    /// Keeps so many lines, besides any that have not had their chance yet unless `is_final`.
    pub fn prune(&mut self, most: usize, is_final: bool) {
        let is_tried = |&(topic, line): &(usize, usize)| {
            let record = &self.records[topic];
            is_final || record.all_decisions >= FEW_DECISIONS && record.lines[line].grace == 0
        };
        let earning = |(topic, line)| (self.earnings(topic, line), topic, line);
        let (mut lines, mut dropped): (Vec<_>, Vec<_>) =
            self.lines().filter(is_tried).map(earning).partition(|it| !is_final || it.0 > 0.08);
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut better_lines = vec![0.0; self.records.len()];
        for (earnings, topic, _) in &mut lines {
            let crowding = better_lines[*topic] / CROWDED;
            *earnings /= 1.0 + crowding * crowding;
            better_lines[*topic] += 1.0;
        }
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        dropped.extend(lines.into_iter().skip(most));
        self.remove(dropped.into_iter().map(|(_, topic, line)| (topic, line)).collect());
    }

    /// Drops what could often not be worked out.
    pub fn forget(&mut self, failures: &BTreeMap<Failure, f32>, topics: &[Option<TopicEvidence>]) {
        let often = 0.05 * topics.iter().flatten().map(|it| it.decisions).fold(0.0, f32::max);
        let failed = |what: Failure| failures.get(&what).is_some_and(|&times| times > often);
        // A plan that fails leaves the aims after it unfound.
        let lost =
            |aim: Option<usize>| aim.is_some_and(|aim| failures.contains_key(&Failure::Aim(aim)));
        let is_lost =
            |gauge: usize| failed(Failure::Gauge(gauge)) || lost(self.book.gauges[gauge].it.aim);
        let is_broken = |&(topic, line): &(usize, usize)| {
            let block = &self.policy.blocks[topic];
            let (term, condition) =
                (block.slots[block.lines[line].slot].term, block.lines[line].condition);
            let is_often =
                |times: &f32| topics[topic].as_ref().is_some_and(|it| *times > 0.05 * it.decisions);
            failures.get(&Failure::Term(term)).is_some_and(is_often)
                || lost(self.book.terms[term].it.aim)
                || condition.is_some_and(|it| is_lost(it.gauge))
        };
        let broken = self.lines().filter(is_broken).collect();
        self.policy.gauges.retain(|&gauge| !is_lost(gauge));
        self.policy.proposals.retain(|&id| !failed(Failure::Proposal(id)));
        self.remove(broken);
        for block in &mut self.policy.blocks {
            for slot in (1..block.slots.len()).rev() {
                let term = block.slots[slot].term;
                if block.is_idle(slot)
                    && (failures.contains_key(&Failure::Term(term))
                        || lost(self.book.terms[term].it.aim))
                {
                    block.remove_slot(slot);
                }
            }
        }
    }

    /// Stops working out the terms without a line that least has been said for, but for a share of them.
    pub fn narrow(&mut self, share: f32) {
        for (block, record) in self.policy.blocks.iter_mut().zip(&self.records) {
            let promise = |slot: usize| {
                let term = block.slots[slot].term;
                let all = self
                    .pairs
                    .get(&term)
                    .and_then(|pairs| pairs.last())
                    .copied()
                    .unwrap_or_default();
                all[0].abs() / all[1].max(1e-12).sqrt() + 0.4 * self.book.terms[term].it.priority
            };
            let mut idle: Vec<usize> =
                (0..block.slots.len()).filter(|&slot| block.is_idle(slot)).collect();
            idle.sort_by(|&a, &b| promise(b).total_cmp(&promise(a)));
            let share =
                if record.all_decisions < FEW_DECISIONS && share > 0.0 { 1.0 } else { share };
            let mut gone = idle.split_off(idle.len().min((share * MOST_IDLE).ceil() as usize));
            gone.sort_unstable();
            gone.into_iter().rev().for_each(|slot| block.remove_slot(slot));
        }
    }

    fn remove(&mut self, mut lines: Vec<(usize, usize)>) {
        lines.sort_unstable();
        for (topic, line) in lines.into_iter().rev() {
            let (block, record) = (&mut self.policy.blocks[topic], &mut self.records[topic]);
            // The topic as a whole stays as likely as it was.
            block.lines[0].weight += block.lines[line].weight * record.lines.remove(line).mean();
            block.lines.remove(line);
            record.noise.remove(line);
        }
    }

    /// Counts the weights as they are toward those that [`Coach::settle`] gives.
    pub fn count_closing(&mut self) {
        for (block, record) in self.policy.blocks.iter().zip(&mut self.records) {
            block
                .lines
                .iter()
                .zip(&mut record.lines)
                .for_each(|(line, it)| it.closing += line.weight);
        }
    }

    /// Takes the mean of the closing rounds' weights. Where plans chase each other, that mixes them.
    pub fn settle(&mut self, rounds: u32) {
        for (block, record) in
            self.policy.blocks.iter_mut().zip(&self.records).filter(|_| rounds > 0)
        {
            block
                .lines
                .iter_mut()
                .zip(&record.lines)
                .for_each(|(line, it)| line.weight = it.closing / rounds as f32);
        }
    }

    /// Makes it the doctrine that will be written, of at most so many lines.
    pub fn conclude(&mut self, lines: usize) {
        self.prune(lines, true);
        self.narrow(0.0);
        self.policy.tidy(self.book, false);
        self.policy.commit(self.book);
    }

    /// A copy to prune and write out, while this one goes on learning.
    pub fn copy(&self) -> Self {
        let (policy, records) = (self.policy.clone(), self.records.clone());
        Self {
            policy,
            records,
            repertoire: Repertoire::default(),
            usage: Vec::new(),
            gateways: Vec::new(),
            whims: Whims::default(),
            is_lightened: Vec::new(),
            studied: Vec::new(),
            conditions: Vec::new(),
            pairs: BTreeMap::new(),
            ..*self
        }
    }
}

impl Record {
    fn note(&mut self, evidence: &TopicEvidence) {
        self.all_decisions += evidence.decisions;
        self.decisions += evidence.decisions;
        self.taken += evidence.taken;
        blend(&mut self.odds, NOISE_KEPT, &[evidence.odds, evidence.decisions]);
        self.keenness = KEPT * self.keenness + evidence.gradient.first().unwrap_or(&0.0);
        self.rounds = NOISE_KEPT * self.rounds + 1.0;
        self.credit_squared = NOISE_KEPT * self.credit_squared + evidence.credit_squared;
        self.noise.blend(NOISE_KEPT, &evidence.noise);
        for (index, line) in self.lines.iter_mut().enumerate() {
            let mut sums = [line.count, line.sum, line.squares];
            blend(
                &mut sums,
                KEPT,
                &[evidence.samples, evidence.sums[index], evidence.squares[index]],
            );
            [line.count, line.sum, line.squares] = sums;
            line.grace = line.grace.saturating_sub(1);
        }
    }

    /// A step along the natural gradient, scaled by its own noise, so that a choice made once a game
    /// learns as surely as one made a hundred times. Each weight is then drawn toward zero, where it
    /// stays unless the games keep speaking for it.
    fn step(&self, block: &mut Block, evidence: &TopicEvidence, pace: f32) {
        let credit = self.credit_squared / self.rounds;
        if credit < 1e-9 {
            return;
        }
        let noise = |row, column| self.noise.at(row, column) / self.credit_squared;
        let scale = |line: usize| block.slots[block.lines[line].slot].scale;
        let damped = |line: usize| 1.1 * noise(line, line) + DAMPING * scale(line) * scale(line);
        let solver = Solver::new(block.lines.len(), |row, column| {
            if row == column { damped(row) } else { noise(row, column) }
        });
        let mut step = vec![0.0; block.lines.len()];
        add_scaled(&mut step, pace / credit.sqrt(), &solver.solve(&evidence.gradient));
        let length = self.noise.measure(&step) / self.credit_squared;
        let widest = (0..step.len()).map(|line| step[line].abs() * scale(line)).fold(0.0, f32::max);
        let shortened = (LONGEST_STEP / length.max(1e-12)).sqrt().min(1.0 / widest.max(1.0));
        let drags: Vec<f32> = (0..step.len())
            .map(|it| if it == 0 { 0.0 } else { DRAG * pace * noise(it, it).sqrt() / damped(it) })
            .collect();
        for (index, line) in block.lines.iter_mut().enumerate() {
            let moved = line.weight + shortened * step[index];
            let weight = moved.signum() * (moved.abs() - drags[index]).max(0.0);
            if weight.is_finite() {
                line.weight = weight;
            }
        }
    }
}
