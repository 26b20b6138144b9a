//! Reads a grid from its drawing.

use std::collections::{HashMap, HashSet};

use scn_diagnostic::Code;
use scn_ir::{Cell, GridLayout, Hexside, MAX_GRID_SPAN};
use scn_space::coordinates::{Coordinate, MAX_NUMBER, Notation};
use scn_space::grid::Tiling;
use scn_syntax::ast::{self, Cells};

use super::drawing::{Drawing, Glyph};
use crate::errors::{Checked, Errors, Reported};

/// A column and a line of the drawing.
type Spot = (usize, usize);

/// How far apart the cells are drawn. With hexsides there is room for a symbol between any two.
#[derive(Clone, Copy)]
struct Spacing {
    /// From one column of the map to the next, and from one row to the next.
    across: usize,
    down: usize,
    tiling: Tiling,
}

impl Spacing {
    fn of(map: &ast::Grid) -> Self {
        let room = if map.with_hexsides { 2 } else { 1 };
        let hexes = |is_flat| Tiling::Hexes { is_flat, shifts_first: false };
        let (across, down, tiling) = match map.cells {
            Cells::Squares => (2, room, Tiling::Squares),
            Cells::Hexes | Cells::PointedHexes => (2 * room, room, hexes(false)),
            Cells::FlatHexes => (2 * room, 2 * room, hexes(true)),
        };
        Self { across, down, tiling }
    }

    /// With the stagger that has a cell at this spot, if either has.
    fn fitted_to(self, spot: Spot) -> Self {
        let tiling = Tiling::Hexes { is_flat: self.tiling.is_flat(), shifts_first: true };
        if self.cell(spot).is_some() { self } else { Self { tiling, ..self } }
    }

    /// How far apart the cells on one line of the drawing are.
    fn period(self) -> usize {
        if self.tiling.is_flat() { 2 * self.across } else { self.across }
    }

    /// How far every second line of cells is set in.
    fn stagger(self) -> usize {
        if self.tiling == Tiling::Squares { 0 } else { self.period() / 2 }
    }

    /// The column and row of the cell drawn at this spot, if it is the spot for one.
    fn cell(self, (x, y): Spot) -> Option<(usize, usize)> {
        let shift = |line: usize, step: usize| {
            (line + usize::from(self.tiling.shifts_first())) % 2 * step / 2
        };
        let (x, y) = match self.tiling {
            Tiling::Squares => (x, y),
            flat if flat.is_flat() => (x, y.checked_sub(shift(x / self.across, self.down))?),
            _ => (x.checked_sub(shift(y / self.down, self.across))?, y),
        };
        (x.is_multiple_of(self.across) && y.is_multiple_of(self.down))
            .then_some((x / self.across, y / self.down))
    }

    /// Pairs of spots that a hexside drawn here could lie between.
    fn ends(self, (x, y): Spot) -> impl Iterator<Item = [Spot; 2]> {
        let halves: &[(isize, isize)] = match self.tiling {
            Tiling::Squares => &[(1, 0), (0, 1)],
            flat if flat.is_flat() => &[(0, 2), (2, 1), (2, -1)],
            _ => &[(2, 0), (1, 1), (-1, 1)],
        };
        let moved = move |east, south| (x.wrapping_add_signed(east), y.wrapping_add_signed(south));
        halves.iter().map(move |&(east, south)| [moved(-east, -south), moved(east, south)])
    }
}

pub fn notation(errors: &Errors, drawn: &ast::Grid) -> Notation {
    let Some(first) = &drawn.first_number else { return Notation::Letters };
    let Some(Coordinate::Numbered { column, row }) = Coordinate::parse(&first.text) else {
        let hint = "write two digits for the first column and two for the first row, as in `0101`";
        errors.error(Code::BadMap, first.span, "this is not the number of a cell", hint);
        return Notation::Numbers { first: (1, 1) };
    };
    Notation::Numbers { first: (column, row) }
}

/// Why a map can have no cell here, and what to do about it.
fn excess(notation: Notation, column: usize, row: usize) -> Option<(String, &'static str)> {
    match notation {
        Notation::Numbers { first } => {
            let number = (column + usize::from(first.0)).max(row + usize::from(first.1));
            let message = || format!("numbered columns and rows go up to {MAX_NUMBER}");
            (number > MAX_NUMBER.into()).then(|| (message(), "leave out `numbered` to use letters"))
        }
        Notation::Letters => {
            let message = || format!("a map has at most {MAX_GRID_SPAN} columns and rows");
            (column.max(row) >= MAX_GRID_SPAN).then(|| (message(), "draw it at a larger scale"))
        }
    }
}

pub fn read_grid(
    errors: &Errors,
    map: &ast::Map,
    drawn: &ast::Grid,
    notation: Notation,
) -> Checked<GridLayout> {
    let (legend, mut spacing) = (read_legend(errors, map)?, Spacing::of(drawn));
    let drawing = Drawing::read(drawn, legend.contains_key(&'|'), spacing.period());
    let drawing = drawing.map_err(|error| errors.report(*error))?;
    let glyphs = &drawing.glyphs;
    if glyphs.is_empty() {
        let hint = "draw each row on a line that starts with `|`";
        return errors.refuse(Code::BadMap, map.name.span, "this map has no drawing", hint);
    }
    if drawn.cells.has_stagger_as_drawn() {
        spacing = spacing.fitted_to((glyphs[0].x, glyphs[0].y));
    }
    let mut grid = GridLayout { tiling: spacing.tiling, notation, ..GridLayout::default() };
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
        match spacing.cell((glyph.x, glyph.y)) {
            Some((column, row)) if let Some((message, hint)) = excess(notation, column, row) => {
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
        let cells = |[a, b]: [Spot; 2]| Some([*cell_at.get(&a)?, *cell_at.get(&b)?]);
        let mut ends = spacing.ends((glyph.x, glyph.y)).filter(|_| drawn.with_hexsides);
        let Some(between) = ends.find_map(cells) else {
            let message = "this symbol is out of line";
            return errors.refuse(Code::BadMap, glyph.span, message, &advice(drawn, spacing));
        };
        grid.hexsides.push(Hexside { between, entry });
        grid.spans.hexsides.push(glyph.span);
    }
    let is_cell = |glyph: &Glyph| cell_at.contains_key(&(glyph.x, glyph.y));
    match drawing.ragged_row(is_cell, spacing.stagger()) {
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

fn advice(map: &ast::Grid, spacing: Spacing) -> String {
    let Spacing { across, down, .. } = spacing;
    let mut advice = match map.cells {
        Cells::Squares => format!("cells stand {across} columns apart"),
        Cells::Hexes | Cells::PointedHexes => format!(
            "cells stand {across} columns apart, and every second row of them is set in by {}",
            spacing.stagger()
        ),
        Cells::FlatHexes => format!(
            "the hexes of a column stand {down} lines apart, and the next column is {across} to the \
             right and {} up or down",
            down / 2
        ),
    };
    if map.with_hexsides {
        advice += "; a hexside stands halfway between two cells";
    }
    advice
}
