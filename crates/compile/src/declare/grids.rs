//! Reads a grid from its drawing.

use std::collections::{HashMap, HashSet};

use scn_diagnostic::Code;
use scn_ir::{Cell, GridLayout, Hexside, MAX_GRID_SPAN};
use scn_syntax::ast;

use super::drawing::{Drawing, Glyph};
use crate::errors::{Checked, Errors, Reported};

/// How far apart the cells are drawn. With hexsides there is room for a symbol between any two.
struct Spacing {
    across: usize,
    down: usize,
    /// How far every second row is set in.
    stagger: usize,
}

impl Spacing {
    fn of(map: &ast::Grid) -> Self {
        let down = if map.with_hexsides { 2 } else { 1 };
        let across = if map.hexes { 2 * down } else { 2 };
        Self { across, down, stagger: if map.hexes { across / 2 } else { 0 } }
    }

    /// The column and row of the cell drawn at this spot, if it is the spot for one.
    fn cell(&self, x: usize, y: usize) -> Option<(usize, usize)> {
        let row = y / self.down;
        let x = x.checked_sub(self.stagger * (row % 2))?;
        (y.is_multiple_of(self.down) && x.is_multiple_of(self.across))
            .then_some((x / self.across, row))
    }

    /// Pairs of spots that a hexside drawn here could lie between.
    fn ends(&self, x: usize, y: usize) -> Vec<[(usize, usize); 2]> {
        let (left, right) = (x.wrapping_sub(1), x + 1);
        match (y % 2, self.stagger) {
            (0, _) => vec![[(x.wrapping_sub(self.across / 2), y), (x + self.across / 2, y)]],
            (_, 0) => vec![[(x, y - 1), (x, y + 1)]],
            _ => vec![[(left, y - 1), (right, y + 1)], [(right, y - 1), (left, y + 1)]],
        }
    }
}

pub fn read_grid(errors: &Errors, map: &ast::Map, drawn: &ast::Grid) -> Checked<GridLayout> {
    let (legend, spacing) = (read_legend(errors, map)?, Spacing::of(drawn));
    let drawing = Drawing::read(drawn, legend.contains_key(&'|'), spacing.across);
    let drawing = drawing.map_err(|error| errors.report(*error))?;
    let glyphs = &drawing.glyphs;
    if glyphs.is_empty() {
        let hint = "draw each row on a line that starts with `|`";
        return errors.refuse(Code::BadMap, map.name.span, "this map has no drawing", hint);
    }
    let mut grid = GridLayout { hexes: drawn.hexes, ..GridLayout::default() };
    grid.spans.rows = drawn.drawing.iter().map(|row| row.span).collect();
    let mut cell_at = HashMap::new();
    let mut between = Vec::new();
    let (mut unknown, mut named) = (HashSet::new(), HashSet::new());
    for glyph in glyphs {
        let Some(&entry) = legend.get(&glyph.symbol) else {
            if unknown.insert(glyph.symbol) {
                let hint = format!("add a line such as: \"{}\": Forest", glyph.symbol);
                let message = format!("`{}` is not in this map's legend", glyph.symbol);
                errors.error(Code::BadMap, glyph.span, &message, &hint);
            }
            continue;
        };
        if let Some(name) = &map.legend[entry as usize].name
            && !named.insert(&name.text)
        {
            let message = format!("`{}` is drawn twice", name.text);
            let hint = "a name belongs to one place; give this one another symbol";
            return errors.refuse(Code::BadMap, glyph.span, &message, hint);
        }
        match spacing.cell(glyph.x, glyph.y) {
            Some((column, row)) if column.max(row) >= MAX_GRID_SPAN => {
                let message = format!("a map has at most {MAX_GRID_SPAN} columns and rows");
                let hint = "draw it at a larger scale";
                return errors.refuse(Code::TooBig, glyph.span, &message, hint);
            }
            Some((column, row)) => {
                cell_at.insert((glyph.x, glyph.y), grid.cells.len() as u32);
                grid.cells.push(Cell { column: column as u8, row: row as u8, entry });
                grid.spans.cells.push(glyph.span);
            }
            None => between.push((glyph, entry)),
        }
    }
    if !unknown.is_empty() {
        return Err(Reported);
    }
    for (glyph, entry) in between {
        let cells = |[a, b]: [(usize, usize); 2]| Some([*cell_at.get(&a)?, *cell_at.get(&b)?]);
        let ends = if drawn.with_hexsides { spacing.ends(glyph.x, glyph.y) } else { Vec::new() };
        let Some(between) = ends.into_iter().find_map(cells) else {
            let message = "this symbol is out of line";
            return errors.refuse(Code::BadMap, glyph.span, message, &advice(drawn, &spacing));
        };
        grid.hexsides.push(Hexside { between, entry });
        grid.spans.hexsides.push(glyph.span);
    }
    let is_cell = |glyph: &Glyph| cell_at.contains_key(&(glyph.x, glyph.y));
    match drawing.ragged_row(is_cell, spacing.stagger) {
        Some(error) => Err(errors.report(error)),
        None => Ok(grid),
    }
}

fn read_legend(errors: &Errors, map: &ast::Map) -> Checked<HashMap<char, u32>> {
    let mut symbols = HashMap::new();
    for (index, entry) in map.legend.iter().enumerate() {
        let (span, mut chars) = (entry.symbol.span, entry.symbol.text.chars());
        let (Some(symbol), None) = (chars.next().filter(|c| !c.is_whitespace()), chars.next())
        else {
            let hint = "a space in the drawing means that nothing is there";
            return errors.refuse(Code::BadMap, span, "a symbol is one visible character", hint);
        };
        if symbols.insert(symbol, index as u32).is_some() {
            let message = format!("`{symbol}` is in the legend twice");
            return errors.refuse(Code::BadMap, span, &message, "give one of them another symbol");
        }
    }
    Ok(symbols)
}

fn advice(map: &ast::Grid, spacing: &Spacing) -> String {
    let mut advice = format!("cells stand {} columns apart", spacing.across);
    if map.hexes {
        advice += &format!(", and every second row of them is set in by {}", spacing.stagger);
    }
    if map.with_hexsides {
        advice += "; a hexside stands halfway between two cells";
    }
    advice
}
