//! The cells of spreadsheets. A workbook's sheets become CSV text, and CSV text becomes a [`Grid`].
//! Nothing here knows what a cell means.
//!
//! Internal to `scn`: nothing here is a stable API.

mod grid;
mod limits;
mod ods_survey;
#[cfg(test)]
mod tests;
mod workbook;

pub use grid::{Cell, Grid, Row, column_letters};
pub use workbook::{DATE, NO_RESULT, Sheet, WorkbookFormat};
