//! The little linear algebra that fitting needs. Every sum runs in a fixed order.

use serde::{Deserialize, Serialize};

/// A symmetric matrix, of which the lower triangle is kept, row by row.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Symmetric {
    size: usize,
    cells: Vec<f32>,
}

fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl Symmetric {
    pub fn zero(size: usize) -> Self {
        Self { size, cells: vec![0.0; row_start(size)] }
    }

    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.cells[row_start(row.max(column)) + row.min(column)]
    }

    /// Adds `weight` times the vector times its transpose.
    pub fn add_square(&mut self, weight: f32, vector: &[f32]) {
        for (row, &value) in vector.iter().enumerate().filter(|(_, value)| **value != 0.0) {
            add_scaled(&mut self.cells[row_start(row)..][..=row], weight * value, vector);
        }
    }

    /// Becomes `kept` times itself, plus `other`, which may be larger.
    pub fn blend(&mut self, kept: f32, other: &Self) {
        self.size = other.size;
        self.cells.resize(other.cells.len(), 0.0);
        blend(&mut self.cells, kept, &other.cells);
    }

    /// Without one row and its column.
    pub fn remove(&mut self, gone: usize) {
        if gone < self.size {
            let rows = (0..self.size).flat_map(|row| (0..=row).map(move |column| (row, column)));
            let mut kept = rows.map(|(row, column)| row != gone && column != gone);
            self.cells.retain(|_| kept.next() == Some(true));
            self.size -= 1;
        }
    }

    /// The vector's transpose, times this, times the vector.
    pub fn measure(&self, vector: &[f32]) -> f32 {
        let of_row = |row: usize| {
            let before = dot(&self.cells[row_start(row)..][..row], &vector[..row]);
            vector[row] * (2.0 * before + self.at(row, row) * vector[row])
        };
        (0..self.size).map(of_row).sum()
    }
}

/// Solves equations with one positive definite matrix, by Cholesky's factor.
pub struct Solver(Symmetric);

impl Solver {
    pub fn new(size: usize, cell: impl Fn(usize, usize) -> f32) -> Self {
        let mut factor = Symmetric::zero(size);
        for row in 0..size {
            for column in 0..=row {
                let before = |row: usize| &factor.cells[row_start(row)..][..column];
                let rest = cell(row, column) - dot(before(row), before(column));
                factor.cells[row_start(row) + column] = match row == column {
                    // Rounding can leave a little less than nothing.
                    true => rest.max(1e-3 * cell(row, row)).max(1e-20).sqrt(),
                    false => rest / factor.at(column, column),
                };
            }
        }
        Self(factor)
    }

    pub fn solve(&self, wanted: &[f32]) -> Vec<f32> {
        let (Symmetric { size, cells }, mut found) = (&self.0, wanted.to_vec());
        for row in 0..*size {
            found[row] = (found[row] - dot(&cells[row_start(row)..][..row], &found[..row]))
                / self.0.at(row, row);
        }
        for row in (0..*size).rev() {
            found[row] /= self.0.at(row, row);
            let value = found[row];
            add_scaled(&mut found[..row], -value, &cells[row_start(row)..]);
        }
        found
    }
}

/// In eight lanes, so that the processor can do them side by side.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub fn add_scaled(total: &mut [f32], weight: f32, more: &[f32]) {
    total.iter_mut().zip(more).for_each(|(total, more)| *total += weight * more);
}

pub fn blend(total: &mut [f32], kept: f32, more: &[f32]) {
    total.iter_mut().zip(more).for_each(|(total, more)| *total = kept * *total + more);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matrix() -> Symmetric {
        let mut matrix = Symmetric::zero(3);
        for vector in [[1.0, 2.0, 0.0], [0.0, 1.0, 3.0], [2.0, 0.0, 1.0]] {
            matrix.add_square(1.0, &vector);
        }
        matrix
    }

    #[test]
    fn equations_are_solved() {
        let matrix = matrix();
        let found = Solver::new(3, |row, column| matrix.at(row, column)).solve(&[7.0, 1.0, 26.0]);
        for (found, wanted) in found.into_iter().zip([1.0, -2.0, 3.0]) {
            assert!((found - wanted).abs() < 1e-4, "{found} for {wanted}");
        }
        assert_eq!(matrix.measure(&[1.0, -2.0, 3.0]), 83.0);
    }

    #[test]
    fn a_row_goes_with_its_column() {
        let mut matrix = matrix();
        matrix.remove(1);
        assert_eq!([matrix.at(0, 0), matrix.at(0, 1), matrix.at(1, 1)], [5.0, 2.0, 10.0]);
    }
}
