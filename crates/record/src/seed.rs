//! The number from which a game's dice and its bots' choices follow.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use scn_knowledge::codec::MAX_JSON_INTEGER;
use serde::{Deserialize, Serialize};

/// In JSON it is a number if JavaScript would read that exactly, and otherwise a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct Seed(pub u64);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Number(u64),
    Text(String),
}

impl Seed {
    /// Keeps as many of these bits as a JSON number holds, which are far too many to guess.
    pub fn from_random(bits: u64) -> Self {
        Self(bits >> MAX_JSON_INTEGER.leading_zeros())
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<Seed> for Written {
    fn from(Seed(number): Seed) -> Self {
        if number <= MAX_JSON_INTEGER {
            Self::Number(number)
        } else {
            Self::Text(number.to_string())
        }
    }
}

impl TryFrom<Written> for Seed {
    type Error = ParseIntError;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Number(number) => Ok(Self(number)),
            Written::Text(text) => text.parse(),
        }
    }
}

impl FromStr for Seed {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
