//! Means and intervals.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::ToPrimitive as _;
use scn_ir::Fraction;

/// An exact sum, so that the order of adding cannot change it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

/// The 95% Wilson score interval of a rate, which holds up near 0 and 1 and in small batches.
pub fn wilson_interval(successes: u64, trials: u64) -> (f64, f64) {
    const Z: f64 = 1.959_963_984_540_054;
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
    fn the_interval_has_the_textbook_values() {
        let rounded = |(low, high): (f64, f64)| ((low * 1e4).round(), (high * 1e4).round());
        assert_eq!(rounded(wilson_interval(50, 100)), (4038.0, 5962.0));
        assert_eq!(rounded(wilson_interval(0, 10)), (0.0, 2775.0));
    }
}
