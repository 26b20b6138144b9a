//! Tries a whole vocabulary in a few games, and keeps what works, says something and is affordable.

use std::collections::{BTreeMap, BTreeSet};

use scn_engine::{Fault, Game, Journal, Stream, derive_seed};
use scn_ir::{NONE, SideId, Topic};
use scn_playtest::{Lineup, Match};

use crate::playing::{Pupils, play};
use crate::policy::{Block, Condition, Policy, Slot};
use crate::probe::{Book, Entry, Probe};
use crate::survey::{Seen, Survey};
use crate::vocabulary::Reading;
use crate::weighing::{Failure, Scales};
use crate::work::Work;

const FEWEST_GAMES: u64 = 2;
const MOST_GAMES: u64 = 300;

const MOST_AIMS: usize = 12;
const MOST_TERMS: usize = 30;
const MOST_CONDITIONS: usize = 80;
/// What a decision may spend on aims, and on gauges, unless decisions are few.
const AIMS_WORK: Work = 6000.0;
const GAUGES_WORK: Work = 3000.0;
/// What a decision may spend on the options of one topic: at least, and at most.
const TOPIC_WORK: [Work; 2] = [7000.0, 100_000.0];
/// What a game may always spend on one topic.
const GAME_WORK: Work = 200_000.0;
/// How much more than that a trial looks at.
const AMPLE: f32 = 2.5;

/// Where a school starts from.
pub struct Start {
    pub policy: Policy,
    /// Those that its lines may be given.
    pub conditions: Vec<Condition>,
}

/// By school.
pub fn run(
    probe: &Probe,
    lineup: &Lineup,
    survey: &Survey,
    seed: u64,
    most: Work,
) -> (Vec<Start>, Work) {
    let judges = probe.books.iter().map(|book| Judge::new(probe, book, survey)).collect();
    let mut trial = Trial { judges, scales: Scales::new(&probe.rules), stream: Stream::new(seed) };
    let (mut table, mut work) = (Match::new(lineup, Journal::off()), 0.0);
    for number in 0..MOST_GAMES {
        if number >= FEWEST_GAMES && work > most {
            break;
        }
        work += play(&mut table, derive_seed(seed, number), &mut trial).0;
    }
    (trial.judges.iter().map(Judge::verdict).collect(), work)
}

struct Trial<'a> {
    judges: Vec<Judge<'a>>,
    scales: Scales,
    stream: Stream,
}

impl Pupils for Trial<'_> {
    fn look(&mut self, _: &Game) {}

    fn decide(&mut self, game: &mut Game, side: SideId) -> Result<Option<(usize, Work)>, Fault> {
        let Self { judges, scales, stream } = self;
        let Some(judge) = judges.iter_mut().find(|it| it.book.sides.contains(&side)) else {
            return Ok(None);
        };
        let work = scales.read(game, stream, judge.book, &judge.policy)?;
        judge.note(scales);
        scales.weigh(&judge.policy);
        Ok(Some((scales.draw(game, stream), work)))
    }
}

/// The values that something has had.
#[derive(Clone, Default)]
struct Values {
    count: f32,
    sum: f64,
    squares: f64,
    digest: u64,
    /// Some of them.
    samples: Vec<f32>,
    /// Whether it has told two options of one decision apart.
    parts_options: bool,
}

impl Values {
    fn note(&mut self, value: f32) {
        self.count += 1.0;
        self.sum += f64::from(value);
        self.squares += f64::from(value) * f64::from(value);
        self.digest = derive_seed(self.digest, value.to_bits().into());
    }

    fn mean(&self) -> f32 {
        (self.sum / f64::from(self.count.max(1.0))) as f32
    }

    fn spread(&self) -> f32 {
        let count = f64::from(self.count.max(1.0));
        let spread =
            (self.squares / count - (self.sum / count) * (self.sum / count)).max(0.0).sqrt() as f32;
        if spread < 1e-3 { 0.0 } else { spread }
    }
}

/// Tries one school's book.
struct Judge<'a> {
    probe: &'a Probe,
    book: &'a Book,
    survey: &'a Survey,
    seen: Vec<Seen>,
    policy: Policy,
    aims: Vec<Values>,
    gauges: Vec<Values>,
    terms: Vec<Values>,
    failures: BTreeMap<Failure, f32>,
}

/// The first of some entries that stay within a limit of work, but for those that alone take much of it.
fn affordable<T>(
    entries: &[Entry<T>],
    ids: impl Iterator<Item = usize>,
    limit: Work,
) -> Vec<usize> {
    let mut left = limit;
    let fits = |&id: &usize| {
        let Entry { is_sound, work, .. } = entries[id];
        let fits = is_sound && work <= left && work <= (0.45 * limit).max(200.0);
        left -= if fits { work } else { 0.0 };
        fits
    };
    ids.filter(fits).collect()
}

impl<'a> Judge<'a> {
    fn new(probe: &'a Probe, book: &'a Book, survey: &'a Survey) -> Self {
        let blank = |count| vec![Values::default(); count];
        let mut judge = Self {
            probe,
            book,
            survey,
            seen: survey.seen_by(&book.sides),
            policy: Policy::default(),
            aims: blank(book.aims.len()),
            gauges: blank(book.gauges.len()),
            terms: blank(book.terms.len()),
            failures: BTreeMap::new(),
        };
        judge.policy = judge.select(AMPLE);
        judge
    }

    fn note(&mut self, scales: &mut Scales) {
        scales
            .failures
            .drain(..)
            .for_each(|failure| *self.failures.entry(failure).or_default() += 1.0);
        if scales.options.is_empty() {
            return;
        }
        for &id in self.policy.gauges.iter().filter(|&&id| !scales.gauges[id].is_nan()) {
            let (values, value) = (&mut self.gauges[id], scales.gauges[id]);
            values.note(value);
            values.samples.extend((values.samples.len() < 4000).then_some(value));
            // An aim is known by how far off it is.
            if let Some(aim) = self.book.gauges[id].it.aim.filter(|_| scales.unit != NONE) {
                self.aims[aim].note(value);
            }
        }
        for (option, choice) in scales.options.iter().enumerate() {
            let first = scales
                .options
                .iter()
                .position(|other| other.topic == choice.topic)
                .unwrap_or(option);
            let pairs = scales.values(option).iter().zip(scales.values(first));
            for (slot, (&value, &other)) in self.policy.blocks[choice.topic].slots.iter().zip(pairs)
            {
                self.terms[slot.term].note(value);
                self.terms[slot.term].parts_options |= value != other;
            }
        }
    }

    fn fails(&self, what: Failure, values: &Values) -> bool {
        self.failures.get(&what).is_some_and(|&times| times > 0.02 * values.count)
    }

    /// Leaves out whatever has failed, or has always been the same as something before it.
    fn select(&self, share: f32) -> Policy {
        let book = self.book;
        let decisions = self.survey.decisions.max(1.0);
        let leisure = share * (300.0 / decisions).clamp(1.0, 4.0);
        let mut digests = BTreeSet::new();
        let is_useful = |&id: &usize| {
            let values = &self.aims[id];
            let is_nowhere = values.count > 0.0 && values.spread() == 0.0;
            !self.failures.contains_key(&Failure::Aim(id))
                && (values.count == 0.0 || is_nowhere || digests.insert(values.digest))
        };
        // One that has never been there may be what the game comes to be about, but others go first.
        let mut aims: Vec<usize> = (0..book.aims.len()).filter(is_useful).collect();
        let rank = |id: &usize| {
            book.aims[*id].it.priority * if self.aims[*id].spread() == 0.0 { 0.7 } else { 1.0 }
        };
        aims.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let mut aims = affordable(&book.aims, aims.into_iter(), leisure * AIMS_WORK);
        aims.truncate((share * MOST_AIMS as f32) as usize);
        let has_aim = |aim: Option<usize>| aim.is_none_or(|aim| aims.contains(&aim));

        let mut digests = BTreeSet::new();
        let is_useful = |&id: &usize| {
            let (Entry { it, work, .. }, values) = (&book.gauges[id], &self.gauges[id]);
            let is_constant = values.count > 0.0 && values.spread() == 0.0;
            has_aim(it.aim)
                && !it.is_time_to_spare
                && !self.fails(Failure::Gauge(id), values)
                && if is_constant {
                    *work < 100.0 && it.priority > 2.5
                } else {
                    values.count == 0.0 || digests.insert(values.digest)
                }
        };
        let gauges = affordable(
            &book.gauges,
            (0..book.gauges.len()).filter(is_useful),
            leisure * GAUGES_WORK,
        );
        let is_useful = |&id: &usize| {
            let proposal = &book.proposals[id];
            proposal.is_sound
                && has_aim(proposal.it.aim)
                && !self.failures.contains_key(&Failure::Proposal(id))
        };
        let proposals: Vec<usize> = (0..book.proposals.len()).filter(is_useful).collect();
        let block = |(topic, seen): (Topic, &Seen)| {
            let proposed = proposals
                .iter()
                .filter(|&&id| Topic::Action(book.proposals[id].it.action) == topic);
            self.block(topic, seen, seen.mean_options() + proposed.count() as f32, share, &has_aim)
        };
        let blocks =
            crate::topics::all(&self.probe.rules.program).zip(&self.seen).map(block).collect();
        Policy { aims, proposals, gauges, blocks }
    }

    fn block(
        &self,
        topic: Topic,
        seen: &Seen,
        options: f32,
        share: f32,
        has_aim: &dyn Fn(Option<usize>) -> bool,
    ) -> Block {
        let (book, mut block, mut digests) = (self.book, Block::default(), BTreeSet::new());
        let mut ids = (0..book.terms.len()).filter(|&id| book.terms[id].it.topic == topic);
        let Some(bias) = ids.next().filter(|&id| book.terms[id].is_sound) else { return block };
        // A topic is no likelier for having many options.
        let is_question = matches!(topic, Topic::Answer(_));
        let weight = book.terms[bias].it.hunch.unwrap_or(0.0) - libm::logf(options);
        block.add(Slot::new(bias, 0.0, 1.0), Some(if is_question { 0.0 } else { weight }));

        let is_useful = |&id: &usize| {
            let (Entry { it, work, .. }, values) = (&book.terms[id], &self.terms[id]);
            let is_idle = values.spread() == 0.0 || is_question && !values.parts_options;
            let may_wake =
                values.count < 30.0 || values.mean() == 0.0 && *work < 150.0 && it.priority > 2.4;
            has_aim(it.aim)
                && !self.fails(Failure::Term(id), values)
                && if is_idle {
                    may_wake
                } else {
                    values.count < 30.0 || digests.insert(values.digest)
                }
        };
        let per_game = (seen.decisions as f32 / self.survey.games).max(1.0);
        let limit = ((0.5 * self.survey.work / self.survey.games).max(GAME_WORK) / per_game)
            .clamp(TOPIC_WORK[0], TOPIC_WORK[1]);
        let limit = (share * limit / options).max(share * 700.0);
        for term in affordable(&book.terms, ids.filter(is_useful), limit)
            .into_iter()
            .take((share * MOST_TERMS as f32) as usize)
        {
            let (it, values) = (&book.terms[term].it, &self.terms[term]);
            let usual = if it.is_length { 6.0 } else { 1.0 };
            let (mean, spread) = (values.mean(), values.spread());
            let (centre, scale) = match (&it.amount, it.stride) {
                (None, _) => (0.0, 1.0),
                (_, Some(stride)) => (0.0, stride),
                _ if spread == 0.0 => (0.0, usual),
                _ => (
                    if mean.abs() > 0.7 * spread { mean.round() } else { 0.0 },
                    (2.0 * spread).max(0.7 * usual),
                ),
            };
            block.add(Slot::new(term, centre, scale), it.hunch.map(|weight| weight / scale));
        }
        block
    }

    fn verdict(&self) -> Start {
        let mut policy = self.select(1.0);
        let mut conditions = Vec::new();
        for &gauge in &policy.gauges {
            let (it, mut samples) =
                (&self.book.gauges[gauge].it, self.gauges[gauge].samples.clone());
            samples.sort_by(f32::total_cmp);
            let shares: &[usize] = if it.aim.is_some() { &[] } else { &[20, 50, 80] };
            let quantiles =
                shares.iter().filter_map(|share| samples.get(samples.len() * share / 100));
            let mut limits: Vec<f32> = match it.reading {
                Reading::Flag { .. } => vec![0.5],
                Reading::Number { .. } => {
                    quantiles.map(|it| it.floor()).chain(it.limits.iter().copied()).collect()
                }
            };
            limits.retain(|limit| limit.abs() < 1000.0);
            limits.dedup();
            if conditions.len() + limits.len() <= MOST_CONDITIONS {
                conditions.extend(limits.into_iter().map(|limit| Condition {
                    gauge,
                    limit,
                    is_above: true,
                }));
            }
        }
        policy.gauges.retain(|&gauge| conditions.iter().any(|it| it.gauge == gauge));
        policy.tidy(self.book, true);
        Start { policy, conditions }
    }
}
