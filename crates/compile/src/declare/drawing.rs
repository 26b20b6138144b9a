//! The symbols of a grid's drawing, and the slips that would make it another map.

use std::collections::{BTreeMap, HashSet};

use scn_diagnostic::{Code, Diagnostic, Span, plural};
use scn_syntax::ast::{self, Name};
use scn_syntax::normalised;

/// A symbol of the drawing, counted from the top left one.
pub struct Glyph {
    pub x: usize,
    pub y: usize,
    pub symbol: char,
    pub span: Span,
}

pub struct Drawing {
    /// In reading order.
    pub glyphs: Vec<Glyph>,
    /// The lines that end in a `|`, to say that they are meant to end where they do.
    closed: HashSet<usize>,
    /// How many columns apart the cells are.
    across: usize,
}

impl Drawing {
    pub fn read(
        map: &ast::Grid,
        bar_is_symbol: bool,
        across: usize,
    ) -> Result<Self, Box<Diagnostic>> {
        check_tabs(&map.drawing)?;
        let (mut glyphs, mut closed) = (Vec::new(), HashSet::new());
        for (y, row) in map.drawing.iter().enumerate() {
            let mut symbols = symbols(row, y);
            // No hexside can be last on a line of cells.
            let can_close = !bar_is_symbol || (map.with_hexsides && y % 2 == 0);
            if symbols.pop_if(|last| last.symbol == '|' && can_close).is_some() {
                closed.insert(y);
            }
            glyphs.extend(symbols.into_iter().filter(|glyph| !glyph.symbol.is_whitespace()));
        }
        // The first symbol is a cell, so it fixes where the columns are, whatever the margin.
        let leftmost = glyphs.iter().map(|glyph| glyph.x).min().unwrap_or(0);
        let offset = glyphs.first().map_or(0, |first| (first.x - leftmost) % across);
        let padding = if map.cells.has_stagger_as_drawn() { 0 } else { (across - offset) % across };
        for glyph in &mut glyphs {
            glyph.x = glyph.x - leftmost + padding;
        }
        Ok(Self { glyphs, closed, across })
    }

    /// The first open row that does not end where most do. `stagger` is how far every second row
    /// is set in; those may end that much sooner or later, but all alike.
    pub fn ragged_row(
        &self,
        is_cell: impl Fn(&Glyph) -> bool,
        stagger: usize,
    ) -> Option<Diagnostic> {
        let lines = self.glyphs.chunk_by(|a, b| a.y == b.y);
        let ends = lines.filter_map(|line| line.iter().rfind(|glyph| is_cell(glyph)));
        let ends: Vec<&Glyph> = ends.filter(|end| !self.closed.contains(&end.y)).collect();
        let usual = commonest(ends.iter().map(|end| end.x))?;
        let set_in = ends.iter().map(|end| end.x).filter(|x| x.abs_diff(usual) == stagger);
        let usual_set_in = commonest(set_in).unwrap_or(usual + stagger);
        let end = ends.into_iter().find(|end| end.x != usual && end.x != usual_set_in)?;

        let wanted = if end.x % self.across == usual % self.across { usual } else { usual_set_in };
        let cells = plural(end.x.abs_diff(wanted) / self.across, "cell");
        let how = if end.x < wanted { "sooner" } else { "later" };
        let message = format!("this row ends {cells} {how} than the others");
        let error = Diagnostic::error(Code::BadMap, message)
            .at(end.span)
            .hint("add or remove cells; or if it is meant to end here, put a `|` after it");
        Some(error.fix(Span { start: end.span.end, ..end.span }, " |"))
    }
}

/// Of those that are equally common, the greatest.
fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::<usize, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|&(value, count)| (count, value)).map(|(value, _)| value)
}

/// One for each column, spaces included. An accent stands in the column of its letter.
fn symbols(row: &Name, y: usize) -> Vec<Glyph> {
    let mut glyphs: Vec<Glyph> = Vec::new();
    for (offset, symbol) in row.text.char_indices() {
        let start = row.span.start as usize + offset;
        let span = Span::new(row.span.file, start, start + symbol.len_utf8());
        if let Some(last) = glyphs.last_mut().filter(|_| !symbol.is_ascii())
            && let Ok(joined) = normalised(&String::from_iter([last.symbol, symbol])).parse()
        {
            (last.symbol, last.span) = (joined, last.span.to(span));
        } else {
            glyphs.push(Glyph { x: glyphs.len(), y, symbol, span });
        }
    }
    glyphs
}

/// A tab is as wide as each editor likes, so it can only be in a margin that all rows share.
fn check_tabs(rows: &[Name]) -> Result<(), Box<Diagnostic>> {
    let margin = |row: &'_ Name| -> String {
        let blank = row.text.len() - row.text.trim_start().len();
        row.text[..row.text[..blank].rfind('\t').map_or(0, |tab| tab + 1)].to_owned()
    };
    let mut drawn = rows.iter().filter(|row| !row.text.is_empty());
    let first = drawn.next().map(margin).unwrap_or_default();
    let shared = if drawn.all(|row| row.text.starts_with(&first)) { first.len() } else { 0 };
    for row in rows.iter().filter(|row| !row.text.is_empty()) {
        if let Some(tab) = row.text[shared..].find('\t') {
            let start = row.span.start as usize + shared + tab;
            let error = Diagnostic::error(Code::BadMap, "this drawing has a tab in it")
                .at(Span::new(row.span.file, start, start + 1))
                .hint("editors show tabs at different widths, so line the cells up with spaces");
            return Err(error.into());
        }
    }
    Ok(())
}
