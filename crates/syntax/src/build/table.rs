//! The terrain of an open table, and of a map of areas.

use scn_grammar::Rule;

use super::{Builder, Pair, Parts};
use crate::ast::*;

impl<'a> Builder<'a> {
    /// `parts` starts at the table's width.
    pub(super) fn open_table(
        &mut self,
        parts: &mut Parts<'a>,
        legend: &mut Vec<LegendEntry>,
    ) -> OpenTable {
        let (width, depth) = (self.expr(parts), self.expr(parts.skip()));
        let pieces = parts.all(Rule::piece).into_iter().map(|pair| self.piece(pair, legend));
        OpenTable { width, depth, pieces: pieces.collect() }
    }

    pub(super) fn areas(&mut self, parts: &mut Parts<'a>, legend: &mut Vec<LegendEntry>) -> Areas {
        let mut areas = Areas::default();
        while let Some(parts) = parts.next().map(Parts::of).as_mut() {
            Self::doc(parts);
            let entry = if parts.has(Rule::k_link) {
                let (from, to) = (self.name(parts), self.names(parts.skip()));
                let entry = parts.has(Rule::k_by).then(|| self.piece_entry(parts, legend));
                areas.links.push(Link { from, to, entry });
                entry
            } else {
                let entry = self.piece_entry(parts, legend);
                areas.areas.push((entry, self.spot(parts.skip())));
                Some(entry)
            };
            if let Some(entry) = entry.and_then(|entry| legend.get_mut(entry)) {
                entry.symbol.text =
                    entry.name.as_ref().unwrap_or(&entry.terrain).text.chars().take(1).collect();
                entry.members = self.members(parts);
            }
        }
        areas
    }

    /// Adds the terrain and names that start a piece or an opening to the legend.
    fn piece_entry(&mut self, parts: &mut Parts<'a>, legend: &mut Vec<LegendEntry>) -> usize {
        legend.push(LegendEntry {
            symbol: Name::default(),
            terrain: self.name(parts),
            name: self.optional_name(parts, Rule::name),
            title: self.optional_name(parts, Rule::plain_text),
            unit: None,
            members: Vec::new(),
        });
        legend.len() - 1
    }

    fn piece(&mut self, pair: Pair<'a>, legend: &mut Vec<LegendEntry>) -> Piece {
        let parts = &mut Parts::of(pair);
        Self::doc(parts);
        let entry = self.piece_entry(parts, legend);
        let shape = match parts.next().map(|keyword| keyword.as_rule()) {
            Some(Rule::k_box) => Shape::Box(self.spot(parts), self.spot(parts.skip())),
            Some(Rule::k_circle) => Shape::Circle(self.spot(parts), self.expr(parts.skip())),
            keyword => {
                let spots = std::iter::from_fn(|| {
                    (parts.peek() == Some(Rule::spot)).then(|| self.spot(parts))
                })
                .collect();
                if keyword == Some(Rule::k_line) {
                    Shape::Line(spots)
                } else {
                    Shape::Polygon(spots)
                }
            }
        };
        let is_stairs = parts.has(Rule::k_up) && parts.has(Rule::k_to);
        let level = if is_stairs || parts.has(Rule::k_at) { self.whole(parts.skip()) } else { 0 };
        let storeys = if parts.has(Rule::k_storeys) { self.whole(parts) } else { 1 };
        legend[entry].members = self.members(parts);
        let walls = parts.has(Rule::k_walled).then(|| self.piece_entry(parts.skip(), legend));
        parts.has(Rule::k_with);
        let openings = parts.all(Rule::opening).into_iter().map(|pair| {
            let parts = &mut Parts::of(pair);
            let entry = self.piece_entry(parts, legend);
            let (at, width) = (self.spot(parts.skip()), self.after(parts, Rule::k_width));
            legend[entry].members = self.members(parts);
            Opening { entry, at, width }
        });
        Piece { entry, shape, level, is_stairs, storeys, walls, openings: openings.collect() }
    }

    fn spot(&mut self, parts: &mut Parts<'a>) -> Spot {
        let mut values = parts.next().map(Parts::of);
        [(); 2].map(|()| self.expr(values.as_mut().unwrap_or(parts)))
    }
}
