//! Makes pages to print from the rules themselves.
//!
//! Internal to `scn`: nothing here is a stable API.

mod layout;
mod maps;
mod pages;
mod seats;
mod sections;
mod sheet;
mod survey;
mod words;

use std::sync::Arc;

use scn_engine::{Fault, Rules};

pub use crate::layout::SIGNATURE;
pub use crate::pages::Page;
use crate::survey::Survey;

/// The host's index comes first. The same rules always give the same pages.
pub fn pages(rules: &Arc<Rules>) -> Result<Vec<Page>, Fault> {
    pages::all(&Survey::of(rules))
}
