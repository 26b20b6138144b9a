//! Guesses how a game will end from how it stands. The change in that guess gives each decision its
//! credit long before the end, and takes most of the luck out of it.

mod features;

pub use features::{Features, Tracker};

use crate::algebra::{Solver, Symmetric, add_scaled, dot};

/// What it keeps of its past with each round.
const KEPT: f32 = 0.9;
/// It doubts what it has seen as if so many more games had shown nothing.
const DOUBT: f32 = 25.0;

/// A position, and by pupil what came of it.
pub struct Sample {
    pub row: Vec<f32>,
    pub results: Vec<f32>,
}

/// A least-squares fit for each pupil.
pub struct Critic {
    /// By pupil: a constant, and a weight for each feature.
    fits: Vec<(f32, Vec<f32>)>,
    /// Is taken from each row, to keep the sums small.
    origin: Vec<f32>,
    games: f32,
    samples: f32,
    sums: Vec<f32>,
    squares: Symmetric,
    /// By pupil: the sum of the results, and of each feature times the result.
    products: Vec<(f32, Vec<f32>)>,
}

impl Critic {
    pub fn new(features: usize, pupils: usize) -> Self {
        let (zeros, squares) = (vec![0.0; features], Symmetric::zero(features));
        let fits = vec![(0.0, zeros.clone()); pupils];
        Self {
            products: fits.clone(),
            fits,
            origin: Vec::new(),
            games: 0.0,
            samples: 0.0,
            sums: zeros,
            squares,
        }
    }

    /// By pupil.
    pub fn guesses(&self, row: &[f32]) -> impl Iterator<Item = f32> {
        self.fits.iter().map(|(constant, weights)| constant + dot(weights, row))
    }

    pub fn learn(&mut self, games: f32, samples: &[Sample]) {
        let size = self.sums.len();
        if samples.is_empty() {
            return;
        }
        if self.origin.is_empty() {
            self.origin = vec![0.0; size];
            samples
                .iter()
                .for_each(|it| add_scaled(&mut self.origin, 1.0 / samples.len() as f32, &it.row));
        }
        self.games = KEPT * self.games + games;
        self.samples = KEPT * self.samples + samples.len() as f32;
        for (total, each) in &mut self.products {
            each.iter_mut().chain([total]).for_each(|sum| *sum *= KEPT);
        }
        self.sums.iter_mut().for_each(|sum| *sum *= KEPT);
        let (mut squares, mut row) = (Symmetric::zero(size), vec![0.0; size]);
        for sample in samples {
            row.copy_from_slice(&sample.row);
            add_scaled(&mut row, -1.0, &self.origin);
            add_scaled(&mut self.sums, 1.0, &row);
            squares.add_square(1.0, &row);
            for ((total, each), &result) in self.products.iter_mut().zip(&sample.results) {
                *total += result;
                add_scaled(each, result, &row);
            }
        }
        self.squares.blend(KEPT, &squares);
        self.fit();
    }

    fn fit(&mut self) {
        let means: Vec<f32> = self.sums.iter().map(|sum| sum / self.samples).collect();
        let doubt = 0.01 + DOUBT / self.games;
        let solver = Solver::new(means.len(), |row, column| {
            let covariance =
                self.squares.at(row, column) / self.samples - means[row] * means[column];
            if row == column {
                covariance.max(0.0) * (1.0 + doubt) + 0.05 * doubt
            } else {
                covariance
            }
        });
        for (fit, (total, each)) in self.fits.iter_mut().zip(&self.products) {
            let mean = total / self.samples;
            let wanted: Vec<f32> =
                each.iter().zip(&means).map(|(sum, own)| sum / self.samples - own * mean).collect();
            let weights = solver.solve(&wanted);
            *fit = (mean - dot(&weights, &means) - dot(&weights, &self.origin), weights);
        }
    }
}
