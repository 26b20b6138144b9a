//! Maps: grids, open tables and graphs of areas.

use scn_diagnostic::Span;
use scn_grammar::Rule;

use super::{Builder, Parts};
use crate::ast::*;
use crate::tree::Node;

pub fn map(values: &mut Builder, parts: &mut Parts<'_>) -> Map {
    let (name, title) = (parts.name(), parts.optional_name(Rule::plain_text));
    let mut builder =
        MapBuilder { values, backdrop: None, legend: Vec::new(), regions: Vec::new() };
    let ground = match parts.skip().peek() {
        Some(Rule::value) => Ground::Table(builder.open_table(parts)),
        Some(Rule::k_areas) => Ground::Areas(builder.areas(parts.skip())),
        _ => Ground::Grid(builder.grid(parts)),
    };
    Map {
        name,
        title,
        ground,
        backdrop: builder.backdrop,
        legend: builder.legend,
        regions: builder.regions,
    }
}

struct MapBuilder<'b> {
    values: &'b mut Builder,
    backdrop: Option<Box<Backdrop>>,
    legend: Vec<LegendEntry>,
    regions: Vec<Region>,
}

impl MapBuilder<'_> {
    fn grid(&mut self, parts: &mut Parts<'_>) -> Grid {
        let cells = match parts.next().map(Node::rule) {
            Some(Rule::k_flat) => Cells::FlatHexes,
            Some(Rule::k_pointed) => Cells::PointedHexes,
            Some(Rule::k_hexes) => Cells::Hexes,
            _ => Cells::Squares,
        };
        parts.has(Rule::k_hexes);
        let mut grid = Grid {
            cells,
            with_hexsides: parts.has(Rule::k_with) && parts.has(Rule::k_hexsides),
            first_number: parts.take(Rule::k_numbered).map(|word| match parts.has(Rule::k_from) {
                true => parts.name(),
                false => Name { text: "0101".to_owned(), span: word.span() },
            }),
            drawing: Vec::new(),
        };
        self.backdrop(parts);
        while let Some(node) = parts.next() {
            if node.rule() == Rule::region {
                self.region(node);
                continue;
            }
            if node.rule() == Rule::drawing_row {
                let (text, start) = (node.text()[1..].trim_end(), node.range().start + 1);
                let span = node.tree().span(start..start + text.len());
                grid.drawing.push(Name { text: text.to_owned(), span });
                continue;
            }
            let span = node.span();
            let parts = &mut Parts::of(node);
            self.legend.push(LegendEntry {
                span,
                symbol: parts.name(),
                terrain: parts.skip().name(),
                name: parts.optional_name(Rule::name),
                title: parts.optional_name(Rule::plain_text),
                unit: parts.has(Rule::k_with).then(|| (parts.name(), parts.skip().name())),
                members: self.values.members(parts),
            });
        }
        grid
    }

    fn region(&mut self, node: Node<'_>) {
        let parts = &mut Parts::of(node);
        let (doc, name) = (super::doc::comment(parts), parts.skip().name());
        let title = parts.optional_name(Rule::plain_text);
        let extent = |mut parts: Parts<'_>| {
            if parts.has(Rule::k_within) {
                let reach = self.values.whole(&mut parts);
                return Extent::Around { reach, centre: parts.skip().name() };
            }
            match (parts.name(), parts.has(Rule::k_to)) {
                (corner, true) => Extent::Block(corner, parts.name()),
                (cell, false) => Extent::Cell(cell),
            }
        };
        let extents = parts.skip().all(Rule::extent).into_iter().map(Parts::of).map(extent);
        let region = Region { doc, name, title, extents: extents.collect() };
        self.regions.push(region);
    }

    fn backdrop(&mut self, parts: &mut Parts<'_>) {
        let Some(node) = parts.take(Rule::backdrop) else { return };
        let parts = &mut Parts::of(node);
        let path = parts.skip().skip().name();
        let part = parts.has(Rule::k_box).then(|| [self.spot(parts), self.spot(parts.skip())]);
        self.values.carried.push(path.clone());
        self.backdrop = Some(Box::new(Backdrop { path, part }));
    }

    /// `parts` starts at the table's width.
    fn open_table(&mut self, parts: &mut Parts<'_>) -> OpenTable {
        let (width, depth) = (self.values.expr(parts), self.values.expr(parts.skip()));
        self.backdrop(parts);
        let pieces = parts.all(Rule::piece).into_iter().map(|node| self.piece(node));
        OpenTable { width, depth, pieces: pieces.collect() }
    }

    fn areas(&mut self, parts: &mut Parts<'_>) -> Areas {
        let mut areas = Areas::default();
        self.backdrop(parts);
        while let Some(node) = parts.next() {
            if node.rule() == Rule::region {
                self.region(node);
                continue;
            }
            let (span, mut parts) = undocumented(node);
            let parts = &mut parts;
            let entry = if parts.has(Rule::k_link) {
                let (from, to) = (parts.name(), parts.skip().names());
                let entry = parts.has(Rule::k_by).then(|| self.add_entry(parts, span));
                areas.links.push(Link { from, to, entry, span });
                entry
            } else {
                let entry = self.add_entry(parts, span);
                areas.areas.push((entry, self.spot(parts.skip())));
                Some(entry)
            };
            if let Some(entry) = entry.and_then(|entry| self.legend.get_mut(entry)) {
                entry.symbol.text =
                    entry.name.as_ref().unwrap_or(&entry.terrain).text.chars().take(1).collect();
                entry.members = self.values.members(parts);
            }
        }
        areas
    }

    fn piece(&mut self, node: Node<'_>) -> Piece {
        let outline = |part: &Node<'_>| {
            matches!(
                part.rule(),
                Rule::k_box
                    | Rule::k_circle
                    | Rule::k_polygon
                    | Rule::k_line
                    | Rule::spot
                    | Rule::value
            )
        };
        let outline = node.children().filter(outline).map(|part| part.span());
        let shape_span = outline.reduce(Span::to).unwrap_or_default();
        let (span, mut parts) = undocumented(node);
        let parts = &mut parts;
        let entry = self.add_entry(parts, span);
        let shape = match parts.next().map(|keyword| keyword.rule()) {
            Some(Rule::k_box) => Shape::Box(self.spot(parts), self.spot(parts.skip())),
            Some(Rule::k_circle) => Shape::Circle(self.spot(parts), self.values.expr(parts.skip())),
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
        let level =
            if is_stairs || parts.has(Rule::k_at) { self.values.whole(parts.skip()) } else { 0 };
        let storeys = if parts.has(Rule::k_storeys) { self.values.whole(parts) } else { 1 };
        self.legend[entry].members = self.values.members(parts);
        let walls = parts.take(Rule::k_walled).map(|keyword| {
            let walls = self.add_entry(parts.skip(), keyword.span());
            self.legend[walls].span = self.legend[walls].span.to(self.legend[walls].terrain.span);
            walls
        });
        parts.has(Rule::k_with);
        let openings = parts.all(Rule::opening).into_iter().map(|node| {
            let span = node.span();
            let parts = &mut Parts::of(node);
            let entry = self.add_entry(parts, span);
            let (at, width) = (self.spot(parts.skip()), self.values.after(parts, Rule::k_width));
            self.legend[entry].members = self.values.members(parts);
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

    /// Adds the terrain and names that start an area, a piece or an opening to the legend.
    fn add_entry(&mut self, parts: &mut Parts<'_>, span: Span) -> usize {
        self.legend.push(LegendEntry {
            symbol: Name::default(),
            terrain: parts.name(),
            name: parts.optional_name(Rule::name),
            title: parts.optional_name(Rule::plain_text),
            unit: None,
            members: Vec::new(),
            span,
        });
        self.legend.len() - 1
    }

    fn spot(&mut self, parts: &mut Parts<'_>) -> Spot {
        let mut values = parts.next().map(Parts::of);
        [(); 2].map(|()| self.values.expr(values.as_mut().unwrap_or(parts)))
    }
}

/// The place and the parts of something, past its doc comment.
fn undocumented(node: Node<'_>) -> (Span, Parts<'_>) {
    let mut parts = Parts::of(node);
    parts.take(Rule::doc);
    (parts.peek_node().unwrap_or(node).span().to(node.span()), parts)
}
