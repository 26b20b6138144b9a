//! Painting cells and hexsides.

use std::collections::HashSet;

use scn_diagnostic::Span;
use scn_ir::{GridLayout, LegendEntry};
use scn_syntax::{Node, Rule};

use crate::canvas::{Canvas, Spot};
use crate::palette::brush_of;
use crate::text::{child, line_after_span};
use crate::{Edit, Refusal, Sheet};

/// Tried after a terrain's own letters.
const SPARE_SYMBOLS: &str =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789*+=#%&@^";

fn layout<'s, 'a>(sheet: &'s Sheet<'a>) -> Result<(Node<'s>, &'a GridLayout), Refusal> {
    Ok((sheet.map_node()?, sheet.map().grid().ok_or("This map is an open table.")?))
}

fn canvas<'s>(map: Node<'s>, grid: &GridLayout) -> Result<Canvas<'s>, Refusal> {
    if grid.links.is_some() {
        return Err("Areas and their links are changed in the text.".to_owned());
    }
    let symbols: HashSet<_> = grid.spans.cells.iter().chain(&grid.spans.hexsides).collect();
    Ok(Canvas::new(map, |span| symbols.contains(&span)))
}

fn symbol_of(entry: &LegendEntry) -> char {
    entry.symbol.chars().next().unwrap_or(' ')
}

/// A brush's symbol, and the edit that puts it in the legend if it is not there.
fn symbol_for(
    sheet: &Sheet<'_>,
    brush: &str,
    favourites: &str,
) -> Result<(char, Option<Edit>), Refusal> {
    let legend = &sheet.map().legend;
    let is_it = |entry: &&LegendEntry| brush_of(sheet.program, entry).as_deref() == Some(brush);
    if let Some(entry) = legend.iter().find(is_it) {
        return Ok((symbol_of(entry), None));
    }
    let initial = brush.chars().take(1).flat_map(|it| it.to_lowercase().chain(it.to_uppercase()));
    let mut symbols = favourites
        .chars()
        .chain(initial)
        .chain(brush.chars().filter(char::is_ascii_lowercase))
        .chain(SPARE_SYMBOLS.chars());
    let symbol = symbols.find(|&symbol| legend.iter().all(|entry| symbol_of(entry) != symbol));
    let (symbol, last) = symbol.zip(legend.last()).ok_or("The legend has no symbol left.")?;
    let line = format!("\"{symbol}\": {brush}");
    Ok((symbol, Some(line_after_span(sheet.map_node()?, last.span, &line))))
}

pub fn paint(sheet: &Sheet<'_>, cells: &[usize], brush: &str) -> Result<Vec<Edit>, Refusal> {
    let (map, grid) = layout(sheet)?;
    let terrain = brush.split([' ', '{']).next().unwrap_or(brush);
    let (mut edits, mut plain) = (Vec::new(), Vec::new());
    let cells: HashSet<usize> = cells.iter().copied().collect();
    for (index, cell) in grid.cells.iter().enumerate().filter(|(index, _)| cells.contains(index)) {
        let entry = &sheet.map().legend[cell.entry as usize];
        // The rules may speak of a place that has a name, so it keeps that.
        let named = [Rule::legend_entry, Rule::area].into_iter().filter(|_| entry.name.is_some());
        match named
            .filter_map(|rule| child(sheet.node_around(rule, entry.span)?, Rule::name))
            .next()
        {
            Some(old) => {
                edits.extend((old.text() != terrain).then(|| Edit::new(old.span(), terrain)))
            }
            None => plain.push(grid.spans.cells[index]),
        }
    }
    if !plain.is_empty() {
        let (mut canvas, (symbol, entry)) = (canvas(map, grid)?, symbol_for(sheet, brush, "")?);
        plain.into_iter().for_each(|span| canvas.set(canvas.spot_of(span), symbol));
        edits.extend(canvas.edits().into_iter().chain(entry));
    }
    Ok(edits)
}

pub fn paint_hexsides(
    sheet: &Sheet<'_>,
    between: &[[usize; 2]],
    brush: Option<&str>,
) -> Result<Vec<Edit>, Refusal> {
    let (map, grid) = layout(sheet)?;
    let (mut canvas, neighbours) = (canvas(map, grid)?, grid.grid());
    let is_squares = child(map, Rule::k_squares).is_some();
    let touch = |&&[one, other]: &&[usize; 2]| {
        let Some((a, b)) = grid.cells.get(one).zip(grid.cells.get(other)) else { return false };
        neighbours.direction(one as u32, other as u32).is_some()
            && (!is_squares || a.column == b.column || a.row == b.row)
    };
    let spot = |cell: usize| canvas.spot_of(grid.spans.cells[cell]);
    let mut ends: Vec<[Spot; 2]> = between.iter().filter(touch).map(|it| it.map(spot)).collect();
    let mut edits = Vec::new();
    let has_room = child(map, Rule::k_hexsides).is_some();
    if ends.is_empty() || (!has_room && brush.is_none()) {
        return Ok(edits);
    }
    if !has_room {
        let moved = canvas.spread(if is_squares { 1 } else { 2 });
        ends.iter_mut().for_each(|ends| *ends = ends.map(&moved));
        let word = child(map, Rule::k_hexes).or(child(map, Rule::k_squares)).map(Node::span);
        edits.extend(word.map(|word: Span| Edit::after(word, " with hexsides")));
    }
    let (symbol, entry) = brush.map_or(Ok((' ', None)), |it| symbol_for(sheet, it, "~+#="))?;
    for [one, other] in ends {
        canvas.set(((one.0 + other.0) / 2, (one.1 + other.1) / 2), symbol);
    }
    edits.extend(canvas.edits().into_iter().chain(entry));
    Ok(edits)
}

/// Adds a column or a row of the commonest terrain, beside each cell of the last.
pub fn grow(sheet: &Sheet<'_>, (east, south): (usize, usize)) -> Result<Vec<Edit>, Refusal> {
    let (map, grid) = layout(sheet)?;
    let mut canvas = canvas(map, grid)?;
    let commonest =
        commonest(sheet).ok_or("Every cell here has a name, so add one in the text.")?;
    let room = if child(map, Rule::k_hexsides).is_some() { 2 } else { 1 };
    let is_flat = child(map, Rule::k_flat).is_some();
    let (across, down) = match child(map, Rule::k_squares) {
        Some(_) => (2, room),
        None => (2 * room, if is_flat { 2 * room } else { room }),
    };
    let along = |cell: &scn_ir::Cell| usize::from(if east > 0 { cell.column } else { cell.row });
    let last = grid.cells.iter().map(along).max().unwrap_or(0);
    // Where every second line is set in, a new one stands as the last but one does.
    let is_staggered = child(map, Rule::k_hexes).is_some() && is_flat == (east > 0);
    let steps = if is_staggered { 2 } else { 1 };
    let model =
        (last + 1).checked_sub(steps).ok_or("Draw the second line of hexes in the text.")?;
    let models = grid.cells.iter().zip(&grid.spans.cells).filter(|(cell, _)| along(cell) == model);
    let mut closed = HashSet::new();
    for (column, line) in models.map(|(_, &span)| canvas.spot_of(span)).collect::<Vec<_>>() {
        let spot = (column + steps * east * across, line + steps * south * down);
        canvas.set(spot, symbol_of(commonest));
        closed.extend((canvas.is_closed(line) && !canvas.is_closed(spot.1)).then_some(spot.1));
    }
    closed.into_iter().for_each(|line| canvas.close(line));
    Ok(canvas.edits())
}

/// Of the entries that are nothing but a terrain.
pub fn commonest<'a>(sheet: &Sheet<'a>) -> Option<&'a LegendEntry> {
    let cells = &sheet.map().grid()?.cells;
    let entries = (0..).zip(&sheet.map().legend);
    let plain = entries.filter(|(_, entry)| entry.name.is_none() && entry.unit.is_none());
    let count = |index| cells.iter().filter(|cell| cell.entry == index).count();
    plain.max_by_key(|&(index, _)| count(index)).map(|(_, entry)| entry)
}
