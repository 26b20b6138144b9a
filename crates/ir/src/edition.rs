//! Which release's reading of the language a program was written under.

use serde::{Deserialize, Serialize};

/// Records and compiled files carry their sources and must open for ever. So each says which
/// edition it was stored in, and a construct that a later edition refuses, or reads differently,
/// keeps its old meaning there. A source file is always read in the current edition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Edition(u32);

impl Edition {
    /// That of release 0.1.
    pub const FIRST: Self = Self(1);
    /// The first whose log leaves out what it has just told in other words.
    pub const CONCISE_LOG: Self = Self(3);
    /// The first in which a move that would end on another base stops against it.
    pub const CLOSE_STOPS: Self = Self(4);
    pub const CURRENT: Self = Self::CLOSE_STOPS;

    /// For files of format version 1, which name no edition.
    pub fn first() -> Self {
        Self::FIRST
    }
}

impl Default for Edition {
    fn default() -> Self {
        Self::CURRENT
    }
}
