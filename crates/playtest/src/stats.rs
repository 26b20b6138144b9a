//! Means and intervals.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::ToPrimitive as _;
use scn_ir::Fraction;
use serde::{Deserialize, Serialize};

/// How many standard errors make 95%.
pub const Z: f64 = 1.959_963_984_540_054;

/// An exact sum, so that the order of adding cannot change it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sum {
    wholes: i128,
    /// By denominator: the sum of the numerators.
    fractions: BTreeMap<i64, i128>,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, value: Fraction) {
        match value.parts() {
            (whole, 1) => self.wholes += i128::from(whole),
            (numerator, denominator) => {
                *self.fractions.entry(denominator).or_default() += i128::from(numerator)
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.wholes += other.wholes;
        for (&denominator, numerator) in &other.fractions {
            *self.fractions.entry(denominator).or_default() += numerator;
        }
    }

    /// Zero where there is nothing to divide by.
    pub fn mean(&self, count: u64) -> f64 {
        let parts = self.fractions.iter().map(|(&denominator, &numerator)| {
            BigRational::new(numerator.into(), denominator.into())
        });
        let total =
            parts.fold(BigRational::from_integer(self.wholes.into()), |sum, part| sum + part);
        (total / BigRational::from_integer(count.max(1).into())).to_f64().unwrap_or(0.0)
    }
}

/// How often each value came up, in at most [`Spread::BINS`] bins. Their width depends on the values
/// alone, so the order of adding cannot change it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spread {
    sum: Sum,
    /// A bin is 2 to this power steps wide.
    doublings: u32,
    /// In rising order.
    bins: Vec<(i64, u64)>,
}

impl Spread {
    const BINS: usize = 512;
    /// The steps in 1, which keep the fractions of shared points exact.
    const STEPS: i64 = 120;

    #[inline]
    pub fn add(&mut self, value: Fraction) {
        self.sum.add(value);
        let steps = match value.parts() {
            (whole, 1) => whole * Self::STEPS,
            (numerator, denominator) => (numerator * Self::STEPS).div_euclid(denominator),
        };
        self.put(steps, 0, 1);
    }

    pub fn merge(&mut self, other: &Self) {
        self.sum.merge(&other.sum);
        self.widen_to(other.doublings);
        other.bins.iter().for_each(|&(bin, count)| self.put(bin, other.doublings, count));
    }

    #[inline]
    fn put(&mut self, bin: i64, doublings: u32, count: u64) {
        let bin = bin >> (self.doublings - doublings);
        match self.bins.binary_search_by_key(&bin, |&(bin, _)| bin) {
            Ok(index) => self.bins[index].1 += count,
            Err(index) => self.bins.insert(index, (bin, count)),
        }
        while self.bins.len() > Self::BINS {
            self.widen_to(self.doublings + 1);
        }
    }

    fn widen_to(&mut self, doublings: u32) {
        let Some(more) = doublings.checked_sub(self.doublings) else { return };
        let alike = self.bins.chunk_by(|one, other| one.0 >> more == other.0 >> more);
        self.bins =
            alike.map(|bins| (bins[0].0 >> more, bins.iter().map(|bin| bin.1).sum())).collect();
        self.doublings = doublings;
    }

    pub fn count(&self) -> u64 {
        self.bins.iter().map(|&(_, count)| count).sum()
    }

    pub fn mean(&self) -> f64 {
        self.sum.mean(self.count())
    }

    /// The lowest value of each bin, and its count.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = (f64, u64)> {
        let value = |bin: i64| (bin << self.doublings) as f64 / Self::STEPS as f64;
        self.bins.iter().map(move |&(bin, count)| (value(bin), count))
    }

    /// The least value that this share of all are at or below.
    pub fn quantile(&self, share: f64) -> f64 {
        let (wanted, mut so_far) = (share * self.count() as f64, 0);
        let mut values = self.values();
        let found = values.find(|&(_, count)| {
            so_far += count;
            so_far as f64 >= wanted
        });
        found.map_or(0.0, |(value, _)| value)
    }

    pub fn estimate(&self) -> Estimate {
        let (mean, count) = (self.mean(), self.count().max(2) as f64);
        let squares: f64 = self.values().map(|(value, n)| n as f64 * (value - mean).powi(2)).sum();
        Estimate::around(mean, (squares / (count - 1.0) / count).sqrt())
    }
}

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    fn around(value: f64, error: f64) -> Self {
        Self { value, low: value - Z * error, high: value + Z * error }
    }

    pub fn rate(successes: u64, trials: u64) -> Self {
        let (low, high) = wilson_interval(successes, trials);
        Self { value: successes as f64 / trials.max(1) as f64, low, high }
    }

    /// The change in a rate over pairs of trials, of which some were gained and some lost. Half a
    /// pair is added to each of the four kinds, which keeps the interval honest when few differ.
    pub fn paired_change(gained: u64, lost: u64, pairs: u64) -> Self {
        let value = (gained as f64 - lost as f64) / pairs.max(1) as f64;
        let (gained, lost, pairs) = (gained as f64 + 0.5, lost as f64 + 0.5, pairs as f64 + 2.0);
        let error = (gained + lost - (gained - lost).powi(2) / pairs).sqrt() / pairs;
        Self { value, ..Self::around((gained - lost) / pairs, error) }
    }

    pub fn covers(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Whether it is higher than another, by more than chance would explain.
    pub fn is_above(self, other: Self) -> bool {
        let doubt = ((self.value - self.low).powi(2) + (other.high - other.value).powi(2)).sqrt();
        self.value - other.value > doubt
    }
}

/// The 95% Wilson score interval of a rate, which holds up near 0 and 1 and in small batches.
pub fn wilson_interval(successes: u64, trials: u64) -> (f64, f64) {
    if trials == 0 {
        return (0.0, 1.0);
    }
    let (k, n) = (successes as f64, trials as f64);
    let centre = (k + Z * Z / 2.0) / (n + Z * Z);
    let half_width = Z / (n + Z * Z) * (k * (n - k) / n + Z * Z / 4.0).sqrt();
    ((centre - half_width).max(0.0), (centre + half_width).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_stays_small_and_is_the_same_in_any_order() {
        let spread = |numbers: &mut dyn Iterator<Item = i64>| {
            let mut spread = Spread::default();
            numbers.for_each(|n| spread.add(Fraction::new(n * n - 9000, 7).unwrap()));
            spread
        };
        let whole = spread(&mut (0..5000));
        let mut joined = spread(&mut (0..40));
        joined.merge(&spread(&mut (40..5000).rev()));
        assert_eq!(joined, whole);
        assert!(whole.bins.len() <= Spread::BINS && whole.count() == 5000);
        assert!((whole.quantile(0.5) / (2499.0 * 2499.0 / 7.0) - 1.0).abs() < 0.02);
    }

    #[test]
    fn the_interval_has_the_textbook_values() {
        let rounded = |(low, high): (f64, f64)| ((low * 1e4).round(), (high * 1e4).round());
        assert_eq!(rounded(wilson_interval(50, 100)), (4038.0, 5962.0));
        assert_eq!(rounded(wilson_interval(0, 10)), (0.0, 2775.0));
    }
}
