//! How far each history is to be believed.

/// How much of its evidence still counts after each turn. Old guesses matter less to what is secret
/// now, and in a long game their noise would drown the rest.
const MEMORY: f64 = 0.75;

/// What it costs, as a logarithm, to have been mended at any time, and each time to be mended or to
/// have secrets planted.
const EVER_MENDED: f64 = 3.0;
const MENDING: f64 = 3.0;
const PLANTING: f64 = 1.0;

/// Each thing mended also stands for a choice that no doctrine would make. Otherwise a history that
/// explains a surprise would be less likely than one that only patches it over.
const SURPRISE: f64 = 7.0;
const MOST_SURPRISES: usize = 8;

/// The others may not follow any doctrine, so the likelihood is flattened until it leaves at least
/// this share of the worlds in effect.
const VARIETY: f64 = 0.4;

/// Both numbers are logarithms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Credence {
    /// Of its steps, given the dice and the doctrines, over how likely they were to be guessed.
    likelihood: f64,
    /// What it has lost by changes that no rule made.
    fit: f64,
    was_mended: bool,
}

impl Credence {
    pub fn age(&mut self, turns: i64) {
        let kept = libm::pow(MEMORY, turns.max(0) as f64);
        (self.likelihood, self.fit) = (self.likelihood * kept, self.fit * kept);
    }

    pub fn add(&mut self, likelihood: f64, misfit: usize, planted: usize) {
        let cost = |base: f64, count: usize| match count {
            0 => 0.0,
            _ => base + libm::log(count as f64),
        };
        self.likelihood += likelihood - SURPRISE * misfit.min(MOST_SURPRISES) as f64;
        self.fit -= cost(MENDING, misfit) + cost(PLANTING, planted);
        self.was_mended |= misfit > 0;
    }

    /// The logarithm of its weight, with the likelihood raised to this power.
    fn tempered(self, power: f64) -> f64 {
        power * self.likelihood + self.fit - if self.was_mended { EVER_MENDED } else { 0.0 }
    }

    /// For choosing between two histories, where fitting comes first.
    pub fn merit(self) -> f64 {
        self.tempered(0.25)
    }
}

/// They add up to 1.
pub fn weights(credences: &[Credence]) -> Vec<f64> {
    let at = |power: f64| {
        let logs = || credences.iter().map(|it| it.tempered(power));
        let greatest = logs().fold(f64::MIN, f64::max);
        let weights: Vec<f64> = logs().map(|log| libm::exp(log - greatest)).collect();
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect::<Vec<_>>()
    };
    let in_effect = |weights: &[f64]| 1.0 / weights.iter().map(|it| it * it).sum::<f64>();
    let flat = at(0.0);
    let mut tempered = (0..8).map(|halvings| at(1.0 / f64::from(1 << halvings)));
    tempered.find(|weights| in_effect(weights) >= VARIETY * in_effect(&flat)).unwrap_or(flat)
}
