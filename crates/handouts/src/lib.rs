//! Makes pages to print from the rules themselves.
//!
//! Internal to `scn`: nothing here is a stable API.

mod answers;
mod dead;
mod fold;
mod forces;
mod layout;
mod live;
mod maps;
mod pages;
mod seats;
mod sections;
mod sheet;
mod source;
mod words;

use std::sync::Arc;

use scn_engine::{Fault, Rules};

use crate::answers::Answers;
use crate::fold::Folder;
use crate::forces::Openings;
pub use crate::layout::SIGNATURE;
use crate::live::Live;
use crate::sheet::Book;

/// A file of HTML that needs no other.
pub struct Page {
    /// Lower-case ASCII letters, digits and hyphens, then `.html`. No two are alike.
    pub file: String,
    pub html: String,
}

/// The host's index comes first. The same rules always give the same pages.
pub fn pages(rules: &Arc<Rules>) -> Result<Vec<Page>, Fault> {
    let live = Live::of(rules);
    pages::all(&Book {
        rules,
        program: &rules.program,
        live: &live,
        folder: Folder::new(rules, &live),
        answers: Answers::of(rules, &live),
        openings: Openings::of(rules),
    })
}
