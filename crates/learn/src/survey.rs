//! A few games at random, to see which decisions come up and what is on the table.

use std::collections::{BTreeMap, BTreeSet};

use scn_bytecode::instr::topic_index;
use scn_engine::{Fault, Game, Journal, Rules, Stream, derive_seed};
use scn_ir::*;
use scn_machine::state::Life;
use scn_playtest::{Lineup, Match};
use scn_space::table::{Point, distance};

use crate::playing::{Pupils, play};
use crate::topics;
use crate::work::Work;

const FEWEST_GAMES: u64 = 3;
const MOST_GAMES: u64 = 200;
/// Of one pick.
const MOST_VALUES: usize = 64;
/// A question with more answers has no gateways.
const FEW_ANSWERS: f32 = 8.0;

#[derive(Default)]
pub struct Survey {
    pub games: f32,
    pub work: Work,
    /// Means of a game.
    pub turns: f32,
    pub decisions: f32,
    pub units: f32,
    /// By side, then by topic.
    pub topics: Vec<Vec<Seen>>,
    /// By side, and last for nobody: the kinds of unit that it has had.
    pub kinds: Vec<BTreeSet<KindId>>,
    /// By rule: the share of games in which it fired.
    pub fired: Vec<f32>,
    /// What one player gains the others lose, so the points are the result.
    pub is_for_stakes: bool,
}

/// What was seen of one topic.
#[derive(Clone, Default)]
pub struct Seen {
    pub decisions: u32,
    pub options: u32,
    /// The decisions whose subject was a unit on the map.
    pub on_map: u32,
    /// Those before the first turn.
    pub in_set_up: u32,
    /// By pick: its values, or the kinds of its units. A list goes by its first item.
    pub values: Vec<BTreeSet<i64>>,
    /// The pick whose unit moved, where there is no subject.
    pub mover: Option<usize>,
    /// How far each move went.
    pub steps: Vec<i64>,
    /// Of a question of the set-up: each answer, by its index, with the topics that the side had next.
    sequels: BTreeSet<(usize, usize)>,
}

impl Seen {
    pub fn merge(mut self, other: &Self) -> Self {
        self.decisions += other.decisions;
        self.options += other.options;
        self.on_map += other.on_map;
        self.in_set_up += other.in_set_up;
        self.values.resize(self.values.len().max(other.values.len()), BTreeSet::new());
        self.values.iter_mut().zip(&other.values).for_each(|(own, more)| own.extend(more));
        self.mover = self.mover.or(other.mover);
        self.steps.extend(&other.steps);
        self.sequels.extend(&other.sequels);
        self
    }

    /// The answers that lead to decisions of their own, as "design an army" does beside ready-made
    /// ones. Such an answer looks bad until those decisions have been learned.
    pub fn gateways(&self) -> BTreeSet<usize> {
        let answers = |topic| self.sequels.iter().filter(move |it| it.1 == topic).count();
        let own = self.sequels.iter().filter(|it| answers(it.1) == 1).map(|it| it.0);
        own.filter(|_| self.mean_options() <= FEW_ANSWERS).collect()
    }

    pub fn mean_options(&self) -> f32 {
        if self.decisions == 0 { 2.0 } else { self.options as f32 / self.decisions as f32 }
    }
}

impl Survey {
    /// A fault is given only if every game has one.
    pub fn take(lineup: &Lineup, pupils: &[SideId], seed: u64, most: Work) -> Result<Self, Fault> {
        let rules = lineup.rules();
        let sides = rules.program.sides.len();
        let survey = Self {
            topics: vec![vec![Seen::default(); topics::count(&rules.program)]; sides],
            kinds: vec![BTreeSet::new(); sides + 1],
            fired: vec![0.0; rules.program.rules.len()],
            ..Self::default()
        };
        let mut surveyor = Surveyor {
            survey,
            pupils,
            stream: Stream::new(seed),
            order: None,
            answers: BTreeMap::new(),
        };
        let mut table = Match::new(lineup, Journal::off());
        let (mut fault, mut adds_to_zero, mut scores) = (None, true, false);
        for number in 0..MOST_GAMES {
            if number >= FEWEST_GAMES && surveyor.survey.work > most {
                break;
            }
            let before = table.game.fired().to_vec();
            surveyor.order = None;
            surveyor.answers.clear();
            let (work, played) = play(&mut table, derive_seed(seed, number), &mut surveyor);
            surveyor.survey.work += work;
            surveyor.survey.count_game(&table.game, &before);
            fault = played.err().filter(|_| number == 0 || fault.is_some());
            let standings = table.game.outcome().into_iter().flat_map(|it| it.standings());
            let points: Vec<f32> = standings.map(|it| number_of(it.score)).collect();
            adds_to_zero &= points.iter().sum::<f32>().abs() < 0.001;
            scores |= points.iter().any(|&points| points != 0.0);
        }
        let mut survey = surveyor.survey;
        survey.is_for_stakes = adds_to_zero && scores;
        survey.units /= survey.decisions.max(1.0);
        for total in [&mut survey.turns, &mut survey.decisions].into_iter().chain(&mut survey.fired)
        {
            *total /= survey.games;
        }
        fault.map_or(Ok(survey), Err)
    }

    fn count_game(&mut self, game: &Game, fired_before: &[u64]) {
        self.games += 1.0;
        self.turns += game.turn() as f32;
        for ((games, now), before) in self.fired.iter_mut().zip(game.fired()).zip(fired_before) {
            *games += f32::from(now > before);
        }
        let nobody = self.kinds.len() - 1;
        for unit in &game.state.world.units {
            self.kinds[usize::try_from(unit.side).unwrap_or(nobody)].insert(unit.kind);
        }
    }

    /// What some sides saw between them, by topic.
    pub fn seen_by(&self, sides: &[SideId]) -> Vec<Seen> {
        let of = |topic: usize| sides.iter().map(move |side| &self.topics[side.index()][topic]);
        (0..self.topics[0].len())
            .map(|topic| of(topic).fold(Seen::default(), Seen::merge))
            .collect()
    }
}

pub fn number_of(fraction: Fraction) -> f32 {
    let (numerator, denominator) = fraction.parts();
    numerator as f32 / denominator as f32
}

struct Surveyor<'a> {
    survey: Survey,
    pupils: &'a [SideId],
    stream: Stream,
    order: Option<Order>,
    /// For a side whose last decision was a question of the set-up: its topic and the answer.
    answers: BTreeMap<SideId, (usize, usize)>,
}

/// The last order, and where the unit that it could move stood.
struct Order {
    side: usize,
    topic: usize,
    pick: Option<usize>,
    unit: usize,
    from: i64,
}

impl Pupils for Surveyor<'_> {
    fn look(&mut self, game: &Game) {
        let units = &game.state.world.units;
        self.survey.decisions += 1.0;
        self.survey.units += units.iter().filter(|it| it.life != Life::Removed).count() as f32;
        let Some(Order { side, topic, pick, unit, from }) = self.order.take() else { return };
        if let Some(step) = step_between(game, from, units[unit].at).filter(|&step| step > 0) {
            let seen = &mut self.survey.topics[side][topic];
            seen.steps.push(step);
            seen.mover = pick;
        }
    }

    /// Takes each topic as often as another, however many options it has.
    fn decide(&mut self, game: &mut Game, side: SideId) -> Result<Option<(usize, Work)>, Fault> {
        let Some(asked) = game.asked().filter(|_| self.pupils.contains(&side)) else {
            return Ok(None);
        };
        let (program, units) = (&*game.rules.program, &game.state.world.units);
        let subject = asked.subject().filter(|(ty, _)| **ty == Type::Unit);
        let subject = subject.and_then(|(_, unit)| usize::try_from(unit).ok());
        let topic_of = |option| topic_index(program, asked.topic(option));
        let (options, seen) = (0..game.step().branches(), &mut self.survey.topics[side.index()]);
        let topics = Vec::from_iter(options.clone().map(topic_of).collect::<BTreeSet<_>>());
        for &topic in &topics {
            seen[topic].decisions += 1;
            seen[topic].in_set_up += u32::from(game.turn() == 0);
            seen[topic].on_map += u32::from(subject.is_some_and(|unit| units[unit].at != NONE));
        }
        for option in options.clone() {
            let seen = &mut seen[topic_of(option)];
            seen.options += 1;
            for (pick, (ty, value)) in asked.values(option).enumerate() {
                seen.values.resize(seen.values.len().max(pick + 1), BTreeSet::new());
                let (ty, value) = match ty.element() {
                    Some(item) => (item, asked.context.options.lists.get(value).first().copied()),
                    None => (ty, Some(value)),
                };
                let kind = |unit: i64| Some(units.get(unit as usize)?.kind.0.into());
                let value = if *ty == Type::Unit { value.and_then(kind) } else { value };
                if seen.values[pick].len() < MOST_VALUES {
                    seen.values[pick].extend(value);
                }
            }
        }

        let topic = topics[self.stream.below(topics.len())];
        let options: Vec<usize> = options.filter(|&option| topic_of(option) == topic).collect();
        let option = options[self.stream.below(options.len())];
        if let Some((question, answer)) = self.answers.remove(&side).filter(|_| game.turn() == 0) {
            seen[question].sequels.extend(topics.iter().map(|&topic| (answer, topic)));
        }
        if game.turn() == 0 && matches!(asked.topic(option), Topic::Answer(_)) {
            self.answers.insert(side, (topic, option));
        }
        let mut picks = asked.values(option).enumerate();
        let picked = picks.find(|(_, (ty, unit))| **ty == Type::Unit && *unit != NONE);
        let picked = picked.map(|(pick, (_, unit))| (Some(pick), unit as usize));
        self.order = subject.map(|unit| (None, unit)).or(picked).map(|(pick, unit)| Order {
            side: side.index(),
            topic,
            pick,
            unit,
            from: units[unit].at,
        });
        Ok(Some((option, 0.0)))
    }
}

/// In cells, or as a length. None if either end is off the map.
fn step_between(game: &Game, from: i64, to: i64) -> Option<i64> {
    let rules: &Rules = &game.rules;
    let board = game.state.world.board(rules).ok()?;
    match board.table {
        Some(_) => Some(distance(Point::unpack(from)?, Point::unpack(to)?).0),
        None => Some(board.grid.distance(board.cell(from)?, board.cell(to)?).into()),
    }
}
