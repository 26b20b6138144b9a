//! Tables with two axes.

use serde::{Deserialize, Serialize};

use crate::*;

/// A column is found and shifted, and then a row is found. The result is where they meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    /// In the order in which they are tried, which for odds is from the highest down.
    pub columns: Table<Column>,
    /// How many columns to move to the right. A shift stops at the first or the last.
    pub shift: Option<Expr>,
    /// Each has a result for each column, from the left.
    pub rows: Table<Vec<Expr>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// From 0 on the left.
    pub position: u16,
    /// The odds at its head, such as `3:2`, if it has them in place of values.
    pub odds: Option<String>,
}

impl Matrix {
    /// From the left.
    pub fn columns_as_written(&self) -> Vec<&Row<Column>> {
        let mut columns: Vec<_> = self.columns.rows.iter().collect();
        columns.sort_by_key(|column| column.result.position);
        columns
    }
}
