//! The terrain of an open table, and of a map of areas.

use scn_diagnostic::Span;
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
        while let Some(pair) = parts.next() {
            let (span, mut parts) = self.undocumented(pair);
            let parts = &mut parts;
            let entry = if parts.has(Rule::k_link) {
                let (from, to) = (self.name(parts), self.names(parts.skip()));
                let entry = parts.has(Rule::k_by).then(|| self.piece_entry(parts, span, legend));
                areas.links.push(Link { from, to, entry, span });
                entry
            } else {
                let entry = self.piece_entry(parts, span, legend);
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

    /// The place and the parts of something, past its doc comment.
    fn undocumented(&self, pair: Pair<'a>) -> (Span, Parts<'a>) {
        let whole = self.span(&pair);
        let mut parts = Parts::of(pair);
        Self::doc(&mut parts);
        let start = parts.0.peek().map_or(whole.start, |first| self.span(first).start);
        (Span { start, ..whole }, parts)
    }

    /// Adds the terrain and names that start a piece or an opening to the legend.
    fn piece_entry(
        &mut self,
        parts: &mut Parts<'a>,
        span: Span,
        legend: &mut Vec<LegendEntry>,
    ) -> usize {
        legend.push(LegendEntry {
            symbol: Name::default(),
            terrain: self.name(parts),
            name: self.optional_name(parts, Rule::name),
            title: self.optional_name(parts, Rule::plain_text),
            unit: None,
            members: Vec::new(),
            span,
        });
        legend.len() - 1
    }

    fn piece(&mut self, pair: Pair<'a>, legend: &mut Vec<LegendEntry>) -> Piece {
        let outline = |part: &Pair<'a>| {
            matches!(
                part.as_rule(),
                Rule::k_box
                    | Rule::k_circle
                    | Rule::k_polygon
                    | Rule::k_line
                    | Rule::spot
                    | Rule::value
            )
        };
        let outline = pair.clone().into_inner().filter(outline).map(|part| self.span(&part));
        let shape_span = outline.reduce(Span::to).unwrap_or_default();
        let (span, mut parts) = self.undocumented(pair);
        let parts = &mut parts;
        let entry = self.piece_entry(parts, span, legend);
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
        let walls = parts.take(Rule::k_walled).map(|keyword| {
            let walls = self.piece_entry(parts.skip(), self.span(&keyword), legend);
            legend[walls].span = legend[walls].span.to(legend[walls].terrain.span);
            walls
        });
        parts.has(Rule::k_with);
        let openings = parts.all(Rule::opening).into_iter().map(|pair| {
            let span = self.span(&pair);
            let parts = &mut Parts::of(pair);
            let entry = self.piece_entry(parts, span, legend);
            let (at, width) = (self.spot(parts.skip()), self.after(parts, Rule::k_width));
            legend[entry].members = self.members(parts);
            Opening { entry, at, width }
        });
        Piece {
            entry,
            shape,
            shape_span,
            level,
            is_stairs,
            storeys,
            walls,
            openings: openings.collect(),
        }
    }

    fn spot(&mut self, parts: &mut Parts<'a>) -> Spot {
        let mut values = parts.next().map(Parts::of);
        [(); 2].map(|()| self.expr(values.as_mut().unwrap_or(parts)))
    }
}
