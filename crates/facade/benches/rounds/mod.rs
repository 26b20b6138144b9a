//! Two things measured by turns, so that a slow spell of the machine falls on both.

/// The medians of the first figures, of the second, and of the second over the first.
pub fn medians<const N: usize>(rounds: [[f64; 2]; N]) -> [f64; 3] {
    let figures = rounds.map(|[first, second]| [first, second, second / first]);
    std::array::from_fn(|which| {
        let mut all = figures.map(|round| round[which]);
        all.sort_by(f64::total_cmp);
        all[N / 2]
    })
}
