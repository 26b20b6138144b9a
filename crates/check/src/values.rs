//! The set of values that an expression may have.

use scn_ir::{Comparison, Math, NONE, Program, Type};
use smallvec::SmallVec;

/// The most pairs that an operation is tried on one by one.
const MAX_PAIRS: usize = 1300;

/// Its least and its greatest value.
type Run = (i64, i64);

/// Holds every value that can occur. For a list it is the set of its items, for a unit that of its
/// kinds, and for a place or a point it indexes the survey's spots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Values {
    /// Ascending and apart, with both ends included. The extremes of `i64` stand for no limit.
    runs: SmallVec<[Run; 2]>,
    /// Each of them does occur, as the faces of a die do.
    pub is_exact: bool,
}

impl Default for Values {
    fn default() -> Self {
        Self { runs: SmallVec::new(), is_exact: true }
    }
}

impl FromIterator<i64> for Values {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        Self::of_runs(values.into_iter().map(|value| (value, value)))
    }
}

impl Values {
    pub fn any() -> Self {
        Self::between(i64::MIN, i64::MAX).roughly()
    }

    pub fn one(value: i64) -> Self {
        Self::between(value, value)
    }

    pub fn between(low: i64, high: i64) -> Self {
        Self::of_runs([(low, high)])
    }

    pub fn truth(may_hold: bool, may_fail: bool) -> Self {
        Self::between((!may_fail).into(), may_hold.into())
    }

    /// All that a type allows.
    pub fn of_type(program: &Program, ty: &Type) -> Self {
        let count = match ty {
            Type::List(item) => return Self::of_type(program, item),
            Type::Bool => return Self::truth(true, true).roughly(),
            Type::Enum(id) => program[*id].variants.len(),
            Type::Side => program.sides.len(),
            Type::Unit | Type::Kind => program.kinds.len(),
            Type::Map => program.maps.len(),
            _ => return Self::any(),
        };
        Self::between(NONE, count as i64 - 1).roughly()
    }

    pub fn of_runs(runs: impl IntoIterator<Item = Run>) -> Self {
        let mut runs: SmallVec<[Run; 2]> =
            runs.into_iter().filter(|(low, high)| low <= high).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, last| {
            let touches = next.0 <= last.1.saturating_add(1);
            if touches {
                last.1 = last.1.max(next.1);
            }
            touches
        });
        Self { runs, is_exact: true }
    }

    #[must_use]
    pub fn roughly(self) -> Self {
        self.exact_if(false)
    }

    #[must_use]
    pub fn exact_if(self, is_exact: bool) -> Self {
        Self { is_exact: self.is_exact && is_exact, ..self }
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> + Clone {
        self.runs.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn limits(&self) -> Option<(i64, i64)> {
        Some((self.runs.first()?.0, self.runs.last()?.1))
    }

    pub fn single(&self) -> Option<i64> {
        self.limits().filter(|(low, high)| low == high).map(|(low, _)| low)
    }

    pub fn contains(&self, value: i64) -> bool {
        let after = self.runs.partition_point(|run| run.1 < value);
        self.runs.get(after).is_some_and(|run| run.0 <= value)
    }

    pub fn may_hold(&self) -> bool {
        self.contains(1)
    }

    pub fn may_fail(&self) -> bool {
        self.contains(0)
    }

    /// Each value, if there are no more than `most`.
    pub fn listed(&self, most: usize) -> Option<Vec<i64>> {
        let count: u128 = self.runs().map(|(low, high)| u128::from(high.abs_diff(low)) + 1).sum();
        (count <= most as u128).then(|| self.runs().flat_map(|(low, high)| low..=high).collect())
    }

    /// The values that index a table of this length.
    pub fn indexes(&self, length: usize) -> impl Iterator<Item = usize> {
        let last = length as i64 - 1;
        self.runs().flat_map(move |(low, high)| low.max(0)..=high.min(last)).map(|i| i as usize)
    }

    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self::of_runs(self.runs().chain(other.runs())).exact_if(self.is_exact && other.is_exact)
    }

    pub fn add(&mut self, other: &Self) {
        if self != other {
            *self = self.or(other);
        }
    }

    /// As exact as `self`.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        let shared = self.runs().flat_map(|(low, high)| {
            let from = other.runs.partition_point(|run| run.1 < low);
            let near = other.runs[from..].iter().take_while(move |run| run.0 <= high);
            near.map(move |run| (low.max(run.0), high.min(run.1)))
        });
        Self { runs: shared.collect(), is_exact: self.is_exact }
    }

    pub fn meets(&self, other: &Self) -> bool {
        !self.and(other).is_empty()
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let starts = other.runs().map(|(_, high)| high.checked_add(1));
        let ends = other.runs().map(|(low, _)| low.checked_sub(1));
        let gaps = [Some(i64::MIN)].into_iter().chain(starts).zip(ends.chain([Some(i64::MAX)]));
        self.and(&Self::of_runs(gaps.filter_map(|(low, high)| low.zip(high))))
    }

    /// Those that pass the comparison with at least one of `other`.
    #[must_use]
    pub fn that_are(&self, comparison: Comparison, other: &Self) -> Self {
        let Some((low, high)) = other.limits() else { return self.clone() };
        let passing = match comparison {
            Comparison::Equal => other.clone(),
            Comparison::NotEqual if low == high => return self.without(other),
            Comparison::NotEqual => return self.clone().roughly(),
            Comparison::Less => Self::between(i64::MIN, sum(high, -1)),
            Comparison::LessOrEqual => Self::between(i64::MIN, high),
            Comparison::Greater => Self::between(sum(low, 1), i64::MAX),
            Comparison::GreaterOrEqual => Self::between(low, i64::MAX),
        };
        self.and(&passing).exact_if(low == high)
    }

    pub fn compared(&self, comparison: Comparison, other: &Self) -> Self {
        let may = |comparison| self.is_empty() || !self.that_are(comparison, other).is_empty();
        Self::truth(may(comparison), may(comparison.negated()))
    }

    /// The results of an operation on any two, which is exact if they are independent.
    pub fn combined(&self, math: Math, other: &Self) -> Self {
        let results = match math {
            Math::Add => self.run_by_run(other, |a, b| (sum(a.0, b.0), sum(a.1, b.1))),
            Math::Subtract => {
                self.run_by_run(other, |a, b| (sum(a.0, negated(b.1)), sum(a.1, negated(b.0))))
            }
            Math::Min => self.run_by_run(other, |a, b| (a.0.min(b.0), a.1.min(b.1))),
            Math::Max => self.run_by_run(other, |a, b| (a.0.max(b.0), a.1.max(b.1))),
            _ => self.one_by_one(math, other),
        };
        results.unwrap_or_else(Self::any).exact_if(self.is_exact && other.is_exact)
    }

    fn run_by_run(&self, other: &Self, combine: fn(Run, Run) -> Run) -> Option<Self> {
        let pairs = self.runs().flat_map(|a| other.runs().map(move |b| combine(a, b)));
        (self.runs.len() * other.runs.len() <= MAX_PAIRS).then(|| Self::of_runs(pairs))
    }

    fn one_by_one(&self, math: Math, other: &Self) -> Option<Self> {
        let these = self.listed(MAX_PAIRS)?;
        let those = other.listed(MAX_PAIRS / these.len().max(1))?;
        these.iter().flat_map(|&a| those.iter().map(move |&b| math.apply(a, b))).collect()
    }
}

/// No limit stays no limit.
fn sum(a: i64, b: i64) -> i64 {
    let unlimited = [a, b].into_iter().find(|&end| end == i64::MIN || end == i64::MAX);
    unlimited.unwrap_or(a.saturating_add(b))
}

fn negated(end: i64) -> i64 {
    if end == i64::MAX { i64::MIN } else { end.saturating_neg() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn some() -> impl Strategy<Value = Vec<i64>> {
        prop::collection::vec(-9..9_i64, 1..7)
    }

    fn set(values: &[i64]) -> Values {
        values.iter().copied().collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn sets_agree_with_their_members(a in some(), b in some()) {
            let (x, y) = (set(&a), set(&b));
            let pairs = || a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b)));
            for math in [Math::Add, Math::Subtract, Math::Multiply, Math::Min, Math::Max] {
                let each: Values = pairs().map(|(a, b)| math.apply(a, b).unwrap()).collect();
                prop_assert_eq!(x.combined(math, &y), each);
            }
            for test in [Comparison::Less, Comparison::Equal, Comparison::Greater] {
                let each: Values = pairs().map(|(a, b)| test.holds(a, b).into()).collect();
                prop_assert_eq!(x.compared(test, &y), each);
            }
            prop_assert_eq!(x.and(&y), a.iter().copied().filter(|a| b.contains(a)).collect());
            prop_assert_eq!(x.without(&y), a.iter().copied().filter(|a| !b.contains(a)).collect());
        }
    }

    #[test]
    fn no_limit_survives_arithmetic() {
        let natural = Values::between(0, i64::MAX);
        assert_eq!(Values::one(3).combined(Math::Subtract, &natural).limits(), Some((i64::MIN, 3)));
        assert_eq!(Values::any().combined(Math::Add, &Values::one(5)), Values::any());
        assert!(Values::any().without(&Values::any()).is_empty());
    }
}
