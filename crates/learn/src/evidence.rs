//! What some games say of a policy's lines.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::algebra::{Symmetric, add_scaled};
use crate::critic::Sample;
use crate::policy::Block;
use crate::repertoire::Trials;
use crate::weighing::Failure;
use crate::work::Work;

#[derive(Default, Serialize, Deserialize)]
pub struct Evidence {
    pub games: f32,
    pub work: Work,
    pub steps: f32,
    /// Those that lasted until the deadline.
    pub late_games: f32,
    /// By school, then by topic.
    pub topics: Vec<Vec<Option<TopicEvidence>>>,
    /// By school.
    pub failures: Vec<BTreeMap<Failure, f32>>,
    /// By school.
    pub whims: Vec<WhimEvidence>,
    /// By school.
    pub gambits: Vec<Trials>,
    pub samples: Vec<Sample>,
    /// By milestone: the games that reached it.
    pub milestones: Vec<f32>,
    /// By margin: the sum of its values, and of their squares.
    pub margins: Vec<[f32; 2]>,
    /// Those in which no side went easy, and by side the wins among them.
    pub even_games: f32,
    pub wins: Vec<f32>,
    pub leads_squared: f32,
}

/// A side's *gain* in a game is by how much it went better than expected.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WhimEvidence {
    pub games: f32,
    gain: f32,
    gain_squared: f32,
    /// By way: the sums of the whim, of its square, and of the whim times the gain.
    ways: Vec<[f32; 3]>,
}

impl WhimEvidence {
    pub fn new(ways: usize) -> Self {
        Self { ways: vec![[0.0; 3]; ways], ..Self::default() }
    }

    pub fn note(&mut self, whims: &[f32], gain: f32) {
        self.games += 1.0;
        self.gain += gain;
        self.gain_squared += gain * gain;
        for (sums, whim) in self.ways.iter_mut().zip(whims) {
            add_scaled(sums, *whim, &[1.0, *whim, gain]);
        }
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.gain += other.gain;
        self.gain_squared += other.gain_squared;
        add_scaled(self.ways.as_flattened_mut(), 1.0, other.ways.as_flattened());
    }

    /// Of the gains.
    pub fn variance(&self) -> f32 {
        (self.gain_squared - self.gain * self.gain / self.games.max(1.0)).max(0.0)
            / (self.games - 1.0).max(1.0)
    }

    /// By way: the sum of the whim times the gain and of the whim's square, each taken from its mean.
    pub fn slopes(&self) -> impl Iterator<Item = (f32, f32)> {
        let games = self.games.max(1.0);
        self.ways.iter().map(move |[sum, squares, gains]| {
            (gains - sum * self.gain / games, squares - sum * sum / games)
        })
    }
}

/// A line's *pull* in a decision is by how much the option taken had more of it than the others, as
/// likely as they were. A decision's *credit* is by how much things then went better than expected.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TopicEvidence {
    pub decisions: f32,
    pub taken: f32,
    /// The sum of the logarithms of its odds of being taken.
    pub odds: f32,
    pub credit_squared: f32,
    /// By line: the sum of credit times pull.
    pub gradient: Vec<f32>,
    /// The sum of its squares and products.
    pub noise: Symmetric,
    /// By line: the sum of its values, and of their squares, for so many options drawn at random.
    pub samples: f32,
    pub sums: Vec<f32>,
    pub squares: Vec<f32>,
    /// For each condition that could be given, and last for none: by slot the sum of credit times
    /// pull, and then by slot that of its square.
    pub pairs: Vec<f32>,
}

impl TopicEvidence {
    pub fn new(block: &Block, conditions: usize) -> Self {
        let zeros = vec![0.0; block.lines.len()];
        let pairs =
            vec![0.0; if conditions == 0 { 0 } else { (conditions + 1) * 2 * block.slots.len() }];
        let noise = Symmetric::zero(zeros.len());
        Self {
            gradient: zeros.clone(),
            noise,
            sums: zeros.clone(),
            squares: zeros,
            pairs,
            ..Self::default()
        }
    }

    fn merge(&mut self, other: &Self) {
        self.decisions += other.decisions;
        self.taken += other.taken;
        self.odds += other.odds;
        self.samples += other.samples;
        self.credit_squared += other.credit_squared;
        self.noise.blend(1.0, &other.noise);
        add_scaled(&mut self.gradient, 1.0, &other.gradient);
        add_scaled(&mut self.sums, 1.0, &other.sums);
        add_scaled(&mut self.squares, 1.0, &other.squares);
        add_scaled(&mut self.pairs, 1.0, &other.pairs);
    }
}

impl Evidence {
    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        self.games += other.games;
        self.work += other.work;
        self.steps += other.steps;
        self.late_games += other.late_games;
        self.leads_squared += other.leads_squared;
        add_scaled(&mut self.milestones, 1.0, &other.milestones);
        add_scaled(&mut self.wins, 1.0, &other.wins);
        add_scaled(self.margins.as_flattened_mut(), 1.0, other.margins.as_flattened());
        self.even_games += other.even_games;
        self.whims.iter_mut().zip(other.whims).for_each(|(own, more)| own.merge(&more));
        self.gambits.iter_mut().zip(other.gambits).for_each(|(own, more)| own.merge(&more));
        self.samples.extend(other.samples);
        for (own, more) in self.topics.iter_mut().flatten().zip(other.topics.into_iter().flatten())
        {
            match (own, more) {
                (Some(own), Some(more)) => own.merge(&more),
                (own @ None, more) => *own = more,
                (Some(_), None) => {}
            }
        }
        for (own, more) in self.failures.iter_mut().zip(other.failures) {
            more.into_iter().for_each(|(failure, times)| *own.entry(failure).or_default() += times);
        }
        self
    }
}
