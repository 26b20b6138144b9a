//! Shares playouts among some options by successive halving, each with the same worlds and dice.

/// By how many standard errors an option must beat the doctrine's.
const CONFIDENCE: f64 = 1.3;

/// An option, and what each of its playouts was worth.
struct Arm {
    index: usize,
    results: Vec<f64>,
}

/// The index of the best of `width` options. If the first `is_usual`, another must be clearly
/// better. `play` gives the worth of an option in the playout with some number, or none if there is
/// no work left for it. Gives none if that happens before the options can be compared.
pub fn best(
    width: usize,
    is_usual: bool,
    playouts: usize,
    mut play: impl FnMut(usize, usize) -> Option<f64>,
) -> Option<usize> {
    let mut arms: Vec<_> = (0..width).map(|index| Arm { index, results: Vec::new() }).collect();
    let usual = |arms: &[Arm]| arms.iter().position(|arm| is_usual && arm.index == 0);
    let rounds = width.next_power_of_two().ilog2().max(1) as usize;
    for _ in 0..rounds {
        let (done, each) = (arms[0].results.len(), (playouts / rounds / arms.len()).max(1));
        for number in done..done + each {
            let row: Option<Vec<f64>> = arms.iter().map(|arm| play(arm.index, number)).collect();
            let Some(row) = row else { break };
            arms.iter_mut().zip(row).for_each(|(arm, result)| arm.results.push(result));
        }
        arms[0].results.first()?;
        arms.sort_by(|one, other| other.mean().total_cmp(&one.mean()));
        let usual = usual(&arms);
        if usual.is_some_and(|usual| !arms.iter().any(|it| it.may_beat(&arms[usual]))) {
            break;
        }
        let kept = arms.len().div_ceil(2).max(2);
        if let Some(usual) = usual.filter(|&usual| usual >= kept) {
            arms.swap(kept - 1, usual);
        }
        arms.truncate(kept);
    }
    Some(match usual(&arms) {
        Some(usual) if arms[0].lead_over(&arms[usual], -CONFIDENCE) <= 0.0 => 0,
        _ => arms[0].index,
    })
}

impl Arm {
    fn mean(&self) -> f64 {
        self.results.iter().sum::<f64>() / self.results.len() as f64
    }

    fn may_beat(&self, other: &Self) -> bool {
        self.lead_over(other, 1.0) > 0.0
    }

    /// The mean of the differences between paired playouts, plus so many standard errors.
    fn lead_over(&self, other: &Self, errors: f64) -> f64 {
        let (lead, count) = (self.mean() - other.mean(), self.results.len() as f64);
        let pairs = self.results.iter().zip(&other.results);
        let squares: f64 = pairs.map(|(own, other)| (own - other - lead).powi(2)).sum();
        lead + errors * (squares / (count - 1.0).max(1.0) / count).sqrt()
    }
}
