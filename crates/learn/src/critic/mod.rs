//! Guesses how a game will end from how it stands. The change in that guess gives each decision its
//! credit long before the end, and takes most of the luck out of it.

mod features;

pub use features::{Features, Tracker};

use serde::{Deserialize, Serialize};

use crate::algebra::{Solver, Symmetric, add_scaled, dot};

/// Each is a fit that doubts what it has seen as if so many more games had shown nothing. The one that
/// has foretold new games best is used, since a policy would learn to please a fit of mere luck.
const DOUBTS: [f32; 3] = [8.0, 60.0, 500.0];
/// It is fitted again after so many games.
const GAMES_BETWEEN_FITS: f32 = 24.0;

/// A position, and by pupil what came of it.
#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub row: Vec<f32>,
    /// The guesses that followed, of which the last is the end.
    pub results: Vec<f32>,
    pub ends: Vec<f32>,
}

#[derive(Clone)]
struct Fit {
    constant: f32,
    weights: Vec<f32>,
    /// The sum of its squared errors on games that it had not seen.
    error: f32,
}

impl Fit {
    fn guess(&self, row: &[f32]) -> f32 {
        self.constant + dot(&self.weights, row)
    }
}

/// What it knows of one pupil.
#[derive(Clone)]
struct Judgement {
    /// By doubt.
    fits: Vec<Fit>,
    best: usize,
    /// The sum of the results, and of each feature times the result.
    total: f32,
    products: Vec<f32>,
}

/// Least squares, on games that count for less as they age.
pub struct Critic {
    pupils: Vec<Judgement>,
    /// By feature: how much of the doubt falls on it.
    doubts: Vec<f32>,
    /// Is taken from each row, to keep the sums small.
    origin: Vec<f32>,
    games: f32,
    unfitted: f32,
    samples: f32,
    sums: Vec<f32>,
    squares: Symmetric,
}

impl Critic {
    pub fn new(doubts: Vec<f32>, pupils: usize) -> Self {
        let (zeros, squares) = (vec![0.0; doubts.len()], Symmetric::zero(doubts.len()));
        let fits = vec![Fit { constant: 0.0, weights: zeros.clone(), error: 0.0 }; DOUBTS.len()];
        let pupils = vec![Judgement { fits, best: 1, total: 0.0, products: zeros.clone() }; pupils];
        let (origin, unfitted) = (Vec::new(), GAMES_BETWEEN_FITS);
        Self { pupils, doubts, origin, games: 0.0, unfitted, samples: 0.0, sums: zeros, squares }
    }

    /// By pupil.
    pub fn guesses(&self, row: &[f32]) -> impl Iterator<Item = f32> {
        self.pupils.iter().map(|pupil| pupil.fits[pupil.best].guess(row))
    }

    /// `kept` is how much the games before still count.
    pub fn learn(&mut self, games: f32, samples: &[Sample], kept: f32) {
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
        self.games = kept * self.games + games;
        self.samples = kept * self.samples + samples.len() as f32;
        for (index, Judgement { fits, total, products, .. }) in self.pupils.iter_mut().enumerate() {
            products.iter_mut().chain([total]).for_each(|sum| *sum *= kept);
            for fit in fits {
                let misses = samples.iter().map(|it| fit.guess(&it.row) - it.ends[index]);
                fit.error = kept * kept * fit.error + misses.map(|miss| miss * miss).sum::<f32>();
            }
        }
        self.sums.iter_mut().for_each(|sum| *sum *= kept);
        let (mut squares, mut row) = (Symmetric::zero(size), vec![0.0; size]);
        for sample in samples {
            row.copy_from_slice(&sample.row);
            add_scaled(&mut row, -1.0, &self.origin);
            add_scaled(&mut self.sums, 1.0, &row);
            squares.add_square(1.0, &row);
            for (pupil, &result) in self.pupils.iter_mut().zip(&sample.results) {
                pupil.total += result;
                add_scaled(&mut pupil.products, result, &row);
            }
        }
        self.squares.blend(kept, &squares);
        self.unfitted += games;
        if self.unfitted >= GAMES_BETWEEN_FITS {
            self.unfitted = 0.0;
            (0..DOUBTS.len()).for_each(|doubt| self.fit(doubt));
            for Judgement { fits, best, .. } in &mut self.pupils {
                *best = (0..fits.len())
                    .rev()
                    .min_by(|&a, &b| fits[a].error.total_cmp(&fits[b].error))
                    .unwrap_or(0);
            }
        }
    }

    fn fit(&mut self, index: usize) {
        let means: Vec<f32> = self.sums.iter().map(|sum| sum / self.samples).collect();
        let solver = Solver::new(means.len(), |row, column| {
            let covariance =
                self.squares.at(row, column) / self.samples - means[row] * means[column];
            let doubt = 0.003 + self.doubts[row] * DOUBTS[index] / self.games;
            if row == column {
                covariance.max(0.0) * (1.0 + doubt) + 0.05 * doubt
            } else {
                covariance
            }
        });
        for Judgement { fits, total, products, .. } in &mut self.pupils {
            let (mean, fit) = (*total / self.samples, &mut fits[index]);
            let wanted: Vec<f32> = products
                .iter()
                .zip(&means)
                .map(|(sum, own)| sum / self.samples - own * mean)
                .collect();
            fit.weights = solver.solve(&wanted);
            fit.constant = mean - dot(&fit.weights, &means) - dot(&fit.weights, &self.origin);
        }
    }
}
