//! A chart as lines of text.

use super::Chart;

/// What a rule sets off is lined up after labels that are no longer than this.
const MAX_LABEL: usize = 44;

impl Chart {
    /// Each line, and whether it is a heading.
    pub fn outline(&self) -> Vec<(bool, String)> {
        let mut lines = vec![(true, self.title.clone())];
        let leading = self.cards().flat_map(|card| &card.rows).filter(|row| !row.leads.is_empty());
        let widest = leading.map(|row| row.label().chars().count() + 2).max().unwrap_or(0);
        for card in self.cards() {
            lines.push((false, String::new()));
            for (index, row) in card.rows.iter().enumerate() {
                let label = format!("{}{}", if index == 0 { "" } else { "  " }, row.label());
                let width = if row.name.is_empty() { 0 } else { widest.min(MAX_LABEL) + 2 };
                let gap = if row.name.is_empty() { "" } else { " " };
                lines.push((index == 0, format!("{label:<width$}{gap}{}", row.sequel())));
            }
        }
        lines
    }
}
