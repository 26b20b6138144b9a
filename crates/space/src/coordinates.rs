//! What the cells of a grid are called: `C4`, or `0304` as on the map of a board game.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The greatest column or row that two digits can number.
pub const MAX_NUMBER: u8 = 99;

/// The name of a cell. Which cell that is depends on a map's [`Notation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coordinate {
    /// The column and the row count from 0, so `A1` has both 0.
    Lettered { column: u8, row: u8 },
    /// The column and the row are as written.
    Numbered { column: u8, row: u8 },
}

impl Coordinate {
    pub fn parse(name: &str) -> Option<Self> {
        if name.len() == 4 && name.bytes().all(|byte| byte.is_ascii_digit()) {
            let (column, row) = name.split_at(2);
            return Some(Self::Numbered { column: column.parse().ok()?, row: row.parse().ok()? });
        }
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
        if !(1..=2).contains(&letters.len()) || !digits.starts_with(|c| ('1'..='9').contains(&c)) {
            return None;
        }
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter - b'A') + 1);
        let (column, row) = ((column - 1).try_into().ok()?, digits.parse::<u8>().ok()? - 1);
        Some(Self::Lettered { column, row })
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (notation, column, row) = match *self {
            Self::Lettered { column, row } => (Notation::Letters, column, row),
            Self::Numbered { column, row } => (Notation::Numbers { first: (0, 0) }, column, row),
        };
        f.write_str(&notation.name((column.into(), row.into())))
    }
}

/// How one map names its cells. A position is a column and a row, from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notation {
    #[default]
    Letters,
    /// `first` is the number of the first column, and that of the first row.
    Numbers { first: (u8, u8) },
}

impl Notation {
    pub fn column(self, column: i32) -> String {
        let letter = |index: i32| char::from(b'A' + (index % 26) as u8);
        match (self, column) {
            (Self::Numbers { first }, _) => format!("{:02}", column + i32::from(first.0)),
            (Self::Letters, ..26) => letter(column).to_string(),
            (Self::Letters, _) => format!("{}{}", letter(column / 26 - 1), letter(column)),
        }
    }

    pub fn row(self, row: i32) -> String {
        match self {
            Self::Numbers { first } => format!("{:02}", row + i32::from(first.1)),
            Self::Letters => (row + 1).to_string(),
        }
    }

    pub fn name(self, (column, row): (i32, i32)) -> String {
        self.column(column) + &self.row(row)
    }

    /// None if this notation never gives that name. The position may be beyond the map's edge.
    pub fn position(self, coordinate: Coordinate) -> Option<(u8, u8)> {
        match (self, coordinate) {
            (Self::Letters, Coordinate::Lettered { column, row }) => Some((column, row)),
            (Self::Numbers { first }, Coordinate::Numbered { column, row }) => {
                column.checked_sub(first.0).zip(row.checked_sub(first.1))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back() {
        let numbers = Notation::Numbers { first: (10, 1) };
        for (notation, (column, row), name) in [
            (Notation::Letters, (0, 0), "A1"),
            (Notation::Letters, (25, 8), "Z9"),
            (Notation::Letters, (26, 9), "AA10"),
            (Notation::Letters, (199, 199), "GR200"),
            (numbers, (0, 0), "1001"),
            (numbers, (89, 11), "9912"),
        ] {
            assert_eq!(notation.name((column.into(), row.into())), name);
            let coordinate = Coordinate::parse(name).unwrap();
            assert_eq!(coordinate.to_string(), name);
            assert_eq!(notation.position(coordinate), Some((column, row)));
        }
    }

    #[test]
    fn other_words_name_no_cell() {
        for name in ["", "A", "7", "A0", "A01", "a1", "AAA1", "ZZ1", "A999", "A1x", "712", "+712"] {
            assert_eq!(Coordinate::parse(name), None, "{name}");
        }
        let position = |notation: Notation, name| notation.position(Coordinate::parse(name)?);
        assert_eq!(position(Notation::Letters, "0101"), None);
        assert_eq!(position(Notation::Numbers { first: (1, 1) }, "A1"), None);
        assert_eq!(position(Notation::Numbers { first: (1, 1) }, "0100"), None);
    }
}
