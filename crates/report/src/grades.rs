//! Thresholds that would make a table's grades about equally likely.

use scn_playtest::stats::Spread;

use crate::Results;
use crate::words::number;

#[derive(Clone, Debug, PartialEq)]
pub struct Thresholds {
    pub table: String,
    /// From the lowest values to the highest.
    pub bands: Vec<Band>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// As a row would start: "..3", or for the last "else".
    pub row: String,
    /// None where the values seen are too few to tell all the grades apart.
    pub grade: Option<String>,
    pub share: f64,
}

impl Results {
    pub fn thresholds(&self) -> Vec<Thresholds> {
        let tables = self.study.grades.iter().zip(&self.tally.marks);
        let tables = tables.filter(|(_, marks)| marks.values().count() > 1);
        let thresholds = tables.map(|(table, marks)| {
            let cuts = cuts(marks, table.titles.len());
            let rises = table.rises.filter(|_| cuts.len() == table.titles.len());
            let band = |(index, &(top, count)): (usize, &(f64, u64))| Band {
                row: if index + 1 < cuts.len() {
                    format!("..{}", number(top))
                } else {
                    "else".to_owned()
                },
                grade: rises.map(|rises| {
                    table.titles[if rises { index } else { cuts.len() - 1 - index }].clone()
                }),
                share: count as f64 / marks.count() as f64,
            };
            Thresholds {
                table: table.name.clone(),
                bands: cuts.iter().enumerate().map(band).collect(),
            }
        });
        thresholds.collect()
    }
}

/// The highest value and the count of each of at most so many bands, as even as the values allow.
fn cuts(marks: &Spread, bands: usize) -> Vec<(f64, u64)> {
    let values: Vec<(f64, u64)> = marks.values().collect();
    let (mut cuts, mut left, mut held) = (Vec::new(), marks.count(), 0);
    for (index, &(value, count)) in values.iter().enumerate() {
        held += count;
        let (to_fill, later) = (bands.saturating_sub(cuts.len()).max(1), &values[index + 1..]);
        let is_full =
            later.first().is_some_and(|&(_, next)| (2 * held + next) * to_fill as u64 >= 2 * left);
        if later.is_empty() || (to_fill > 1 && (is_full || later.len() < to_fill)) {
            cuts.push((value, held));
            (left, held) = (left - held, 0);
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use scn_ir::Fraction;

    use super::*;

    fn cut(values: impl IntoIterator<Item = i64>, bands: usize) -> Vec<(f64, u64)> {
        let mut marks = Spread::default();
        values.into_iter().for_each(|value| marks.add(Fraction::new(value, 1).unwrap()));
        cuts(&marks, bands)
    }

    #[test]
    fn bands_are_as_even_as_the_values_allow() {
        assert_eq!(cut(1..=12, 3), [(4.0, 4), (8.0, 4), (12.0, 4)]);
        assert_eq!(cut([0, 0, 0, 0, 0, 0, 1, 2, 3, 4], 3), [(0.0, 6), (2.0, 2), (4.0, 2)]);
        assert_eq!(cut([1, 2, 3, 3, 3, 3, 3, 3], 3), [(1.0, 1), (2.0, 1), (3.0, 6)]);
        assert_eq!(cut([5, 9], 4), [(5.0, 1), (9.0, 1)]);
    }
}
