//! Works out a policy's terms for the waiting decision, and picks an option as its doctrine would.

use scn_bytecode::instr::topic_index;
use scn_engine::{Fault, Game, Rules, Stream};
use scn_ir::{INCH, NONE, Owner};
use scn_machine::Appraisal;
use scn_machine::state::{Store, Thread};
use serde::{Deserialize, Serialize};

use crate::algebra::dot;
use crate::policy::Policy;
use crate::probe::Book;
use crate::work::Work;

/// A larger value stands for something that is not there, such as the way to a unit off the table.
const LARGEST: f32 = 5000.0;

/// Something in a book that could not be worked out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Failure {
    Aim(usize),
    Proposal(usize),
    Gauge(usize),
    Term(usize),
}

pub struct Choice {
    pub topic: usize,
    /// Where its values start.
    start: usize,
    pub chance: f32,
}

pub struct Scales {
    /// It has the doctrine's memory.
    pub thread: Thread,
    /// The unit that acts, or none.
    pub unit: i64,
    /// By gauge. One that has not been read is not a number.
    pub gauges: Vec<f32>,
    pub options: Vec<Choice>,
    /// Those that the options have, each once.
    pub topics: Vec<usize>,
    pub failures: Vec<Failure>,
    values: Vec<f32>,
    weights: Vec<f32>,
}

impl Scales {
    pub fn new(rules: &Rules) -> Self {
        let mut thread = Thread::default();
        thread.context.memory = Store::sized(rules.layout.memory_size);
        thread
            .context
            .memory
            .fill_row(&rules.layout, Owner::Doctrine, 0, 0, |_, field| field.default);
        let (gauges, options, topics, failures, values, weights) = Default::default();
        Self { thread, unit: NONE, gauges, options, topics, failures, values, weights }
    }

    /// It leaves no options if the policy has nothing to say of them.
    pub fn read(
        &mut self,
        game: &mut Game,
        stream: &mut Stream,
        book: &Book,
        policy: &Policy,
    ) -> Result<Work, Fault> {
        let program = game.rules.program.clone();
        let (mut appraisal, mut work) = (Appraisal::new(game, &mut self.thread, stream)?, 0.0);
        let block_of = |topic| topic_index(&program, topic);
        self.unit = appraisal.unit();
        self.options.clear();
        self.topics.clear();
        self.values.clear();
        if appraisal.question().is_some()
            && policy.blocks[block_of(appraisal.topic(0))].slots.len() < 2
        {
            return Ok(work);
        }
        let has_unit = self.unit != NONE;
        for &id in policy.aims.iter().filter(|_| has_unit) {
            work += book.aims[id].work;
            self.failures
                .extend(appraisal.plan(book.aims[id].routine).err().map(|_| Failure::Aim(id)));
        }
        for &id in &policy.proposals {
            let (before, proposed) =
                (appraisal.options(), appraisal.propose(book.proposals[id].routine));
            work += if appraisal.options() > before {
                book.proposals[id].work
            } else {
                crate::work::CALL
            };
            self.failures.extend(proposed.err().map(|_| Failure::Proposal(id)));
        }
        if appraisal.options() == 1 {
            return Ok(work);
        }

        self.gauges.clear();
        self.gauges.resize(book.gauges.len(), f32::NAN);
        for &id in policy.gauges.iter().filter(|&&id| has_unit || !book.gauges[id].it.needs_subject)
        {
            work += book.gauges[id].work;
            match appraisal.ask(book.gauges[id].routine) {
                Ok(value) => self.gauges[id] = in_inches(value),
                Err(_) => self.failures.push(Failure::Gauge(id)),
            }
        }
        for option in 0..appraisal.options() {
            let topic = block_of(appraisal.topic(option));
            self.options.push(Choice { topic, start: self.values.len(), chance: 0.0 });
            if !self.topics.contains(&topic) {
                self.topics.push(topic);
            }
            let Some((_, slots)) = policy.blocks[topic].slots.split_first() else { continue };
            self.values.push(1.0);
            for slot in slots {
                if slot.is_resting {
                    self.values.push(0.0);
                    continue;
                }
                let term = &book.terms[slot.term];
                let value = appraisal.weigh(term.routine, option).ok().map(in_inches);
                let value = value.filter(|value| value.abs() < LARGEST);
                self.failures.extend(value.is_none().then_some(Failure::Term(slot.term)));
                self.values.push(value.map_or(0.0, |value| value - slot.centre));
                work += term.work;
            }
        }
        Ok(work)
    }

    /// By slot.
    pub fn values(&self, option: usize) -> &[f32] {
        let end = self.options.get(option + 1).map_or(self.values.len(), |next| next.start);
        &self.values[self.options[option].start..end]
    }

    /// Gives each option its chance.
    pub fn weigh(&mut self, policy: &Policy) {
        for &topic in &self.topics {
            let block = &policy.blocks[topic];
            self.weights.clear();
            self.weights.resize(block.slots.len(), 0.0);
            for line in block.lines.iter().filter(|line| line.applies(&self.gauges)) {
                self.weights[line.slot] += line.weight;
            }
            for option in 0..self.options.len() {
                if self.options[option].topic == topic {
                    self.options[option].chance = dot(&self.weights, self.values(option));
                }
            }
        }
        let heaviest = self.options.iter().map(|it| it.chance).fold(f32::MIN, f32::max);
        self.options.iter_mut().for_each(|it| it.chance = libm::expf(it.chance - heaviest));
        let total: f32 = self.options.iter().map(|it| it.chance).sum();
        self.options.iter_mut().for_each(|it| it.chance /= total);
    }

    /// Gives a share of the chances to those of some options that this decision has, each a topic
    /// and an index.
    pub fn favour(&mut self, options: &[(usize, usize)], share: f32) {
        let is_here = |&&(topic, index): &&(usize, usize)| {
            self.options.get(index).is_some_and(|it| it.topic == topic)
        };
        let here = Vec::from_iter(options.iter().filter(is_here).map(|it| it.1));
        for (index, option) in self.options.iter_mut().enumerate().filter(|_| !here.is_empty()) {
            let favour = f32::from(here.contains(&index)) / here.len() as f32;
            option.chance += share * (favour - option.chance);
        }
    }

    pub fn draw(&self, game: &Game, stream: &mut Stream) -> usize {
        if self.options.is_empty() {
            return stream.below(game.step().branches());
        }
        let mut lot = uniform(stream);
        let is_drawn = |option: &Choice| {
            lot -= option.chance;
            lot < 0.0
        };
        self.options.iter().position(is_drawn).unwrap_or(0)
    }
}

pub fn in_inches(weight: i64) -> f32 {
    (weight as f64 / INCH as f64) as f32
}

/// From 0 to below 1.
pub fn uniform(stream: &mut Stream) -> f32 {
    const STEPS: usize = 1 << 24;
    stream.below(STEPS) as f32 / STEPS as f32
}
