//! What can be wrong with a layout.

use std::fmt;

use super::{INCH, MAX_LEVEL};

/// Bounds the memory and time that routing can take. A circle counts as eight.
pub const MAX_CORNERS: usize = 4000;

/// Why a table, a feature or an opening was refused. It displays as a sentence for the author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutError {
    /// The index of the feature or opening at fault, if it is a single one.
    pub index: Option<usize>,
    /// What is wrong.
    pub flaw: Flaw,
}

/// The cause of a [`LayoutError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages below describe them")]
pub enum Flaw {
    TableSize,
    TooIntricate,
    NoArea,
    NoLength,
    NoRadius,
    CrossesItself,
    OffTable,
    TooFarOut,
    TooHigh,
    RaisedLine,
    RaisedOnGround,
    OpeningWithoutWidth,
    OpeningTooWide,
    OpeningsOverlap,
}

impl Flaw {
    pub(super) fn at(self, index: usize) -> LayoutError {
        LayoutError { index: Some(index), flaw: self }
    }
}

impl From<Flaw> for LayoutError {
    fn from(flaw: Flaw) -> Self {
        Self { index: None, flaw }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::TableSize => {
                let feet = super::MAX_SIDE / (12 * INCH);
                return write!(out, "each side of a table must be over 0 and at most {feet}ft");
            }
            Self::TooIntricate => {
                return write!(out, "the terrain has more than {MAX_CORNERS} corners in all");
            }
            Self::TooHigh => return write!(out, "nothing can stand above level {MAX_LEVEL}"),
            Self::NoArea => "an area needs at least three corners that are not in one line",
            Self::NoLength => "a line needs at least two different points",
            Self::NoRadius => "a circle needs a radius of more than 0",
            Self::CrossesItself => "the outline crosses itself: list its corners in order round it",
            Self::OffTable => "this terrain lies wholly off the table",
            Self::TooFarOut => "this terrain reaches too far beyond the table's edge",
            Self::RaisedLine => "stairs and raised places must be areas that a figure can stand in",
            Self::RaisedOnGround => "stairs and raised places need a level of 1 or more",
            Self::OpeningWithoutWidth => "an opening needs a width of more than 0",
            Self::OpeningTooWide => "this opening is too wide for its wall",
            Self::OpeningsOverlap => "this opening overlaps another in the same wall",
        })
    }
}

impl fmt::Display for LayoutError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.flaw.fmt(out)
    }
}

impl std::error::Error for LayoutError {}
