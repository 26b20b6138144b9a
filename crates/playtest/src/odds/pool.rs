//! The distribution of one throw, worked out without listing its faces one by one.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use scn_engine::Fault;
use scn_ir::{MAX_EXPLOSIONS, Pool};

use super::work::{Work, words};

/// What adding one weight into a table costs beyond its arithmetic.
const ENTRY_WORK: u64 = 20;

/// Each total with its weight, out of `total`.
#[derive(Clone, Debug)]
pub struct Weights {
    pub of: BTreeMap<i64, BigUint>,
    pub total: BigUint,
}

impl Weights {
    /// `0..count`, all alike.
    pub fn even(count: usize) -> Self {
        Self::new((0..count as i64).map(|value| (value, 1_u8.into())))
    }

    fn new(weights: impl IntoIterator<Item = (i64, BigUint)>) -> Self {
        let mut of = BTreeMap::<i64, BigUint>::new();
        for (value, weight) in weights.into_iter().filter(|(_, weight)| *weight != BigUint::ZERO) {
            *of.entry(value).or_default() += weight;
        }
        Self { total: of.values().sum(), of }
    }

    pub(super) fn of_throw(
        pool: &Pool,
        count: usize,
        threshold: i64,
        work: &mut Work,
    ) -> Result<Self, Fault> {
        let die = one_die(pool, threshold);
        match pool.keep.map(|keep| keep.of(count)) {
            Some((0, _)) => Ok(Self::even(1)),
            Some((kept, highest)) if kept < count => die.keeping(count, kept, highest, work),
            _ => die.summed(count, work),
        }
    }

    fn summed(&self, count: usize, work: &mut Work) -> Result<Self, Fault> {
        let size = words(&self.total.pow(count as u32));
        let mut sum = Self::even(1);
        for _ in 0..count {
            work.spend((sum.of.len() * self.of.len()) as u64 * (ENTRY_WORK + size))?;
            sum = Self::new(
                sum.of.iter().flat_map(|(a, x)| self.of.iter().map(move |(b, y)| (a + b, x * y))),
            );
        }
        Ok(sum)
    }

    /// Goes through the faces from the best down, deciding how many dice show each. Once `kept`
    /// dice are settled, the others need only be no better.
    fn keeping(
        &self,
        count: usize,
        kept: usize,
        highest: bool,
        work: &mut Work,
    ) -> Result<Self, Fault> {
        let mut faces: Vec<(&i64, &BigUint)> = self.of.iter().collect();
        if highest {
            faces.reverse();
        }
        let size = ENTRY_WORK + words(&self.total.pow(count as u32)).pow(2);
        // By the number of dice settled: the weights of their sum.
        let mut settled: Vec<BTreeMap<i64, BigUint>> = vec![BTreeMap::new(); kept];
        settled[0].insert(0, 1_u8.into());
        let (mut results, mut worse) = (BTreeMap::<i64, BigUint>::new(), self.total.clone());
        for (&face, weight) in faces {
            let no_better = worse.clone();
            worse -= weight;
            // From the most settled down, so that a face is not used twice.
            for done in (0..kept).rev() {
                let (left, wanted) = (count - done, kept - done);
                let sums = settled[done].clone();
                work.spend((sums.len() as u64 + 10) * wanted as u64 * size)?;
                let (mut ways, mut enough) = (BigUint::from(1_u8), no_better.pow(left as u32));
                for showing in 0..wanted {
                    enough -= &ways * worse.pow((left - showing) as u32);
                    for (sum, so_far) in sums.iter().filter(|_| showing > 0) {
                        *settled[done + showing].entry(sum + face * showing as i64).or_default() +=
                            so_far * &ways;
                    }
                    ways = ways * weight * (left - showing) / (showing + 1);
                }
                for (sum, so_far) in &sums {
                    *results.entry(sum + face * wanted as i64).or_default() += so_far * &enough;
                }
            }
        }
        Ok(Self::new(results))
    }
}

/// What one die is worth after its rerolls and explosions.
fn one_die(pool: &Pool, threshold: i64) -> Weights {
    let faces = Weights::new(pool.ways().map(|(face, ways)| (face, ways.into())));
    let worth = |face: i64| pool.worth(face, threshold);
    let mut die =
        Weights::new(faces.of.iter().map(|(&face, weight)| (worth(face), weight.clone())));
    let highest = pool.die.highest();
    for _ in (0..MAX_EXPLOSIONS).filter(|_| pool.explodes) {
        let longer = faces.of.iter().flat_map(|(&face, weight)| -> Vec<(i64, BigUint)> {
            if face == highest {
                die.of.iter().map(|(more, rest)| (worth(face) + more, weight * rest)).collect()
            } else {
                vec![(worth(face), weight * &die.total)]
            }
        });
        die = Weights::new(longer);
    }
    die
}
