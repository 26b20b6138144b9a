//! A map and its units as lines of text.

use std::collections::BTreeMap;

use scn_engine::{MapView, UnitView, View};
use scn_space::grid::coordinate;

/// Columns from one cell to the next: three for the cell, and one for a hexside.
const PITCH: usize = 4;
const MARGIN: usize = 4;
const WIDTH: usize = 96;

/// The map with a mark where there are units, its key, and each side's units. Empty with no map.
pub fn draw(view: &View) -> Vec<String> {
    let Some(map) = &view.map else { return Vec::new() };
    let letters = side_letters(view);
    let mut lines = vec![map.title.clone()];
    lines.extend(grid(map, view, &letters));
    lines.extend(wrapped("", key(map)));
    for side in view.sides.iter().map(Some).chain([None]) {
        let name = side.map(|side| &side.name);
        let units = view.units.iter().filter(|unit| unit.side.as_ref() == name);
        let heading = side.map_or("[?] No side: ".to_owned(), |side| {
            format!("[{}] {}: ", letters[&side.name], side.title)
        });
        lines.extend(wrapped(&heading, units.map(whereabouts).collect()));
    }
    lines
}

fn whereabouts(unit: &UnitView) -> String {
    match &unit.place {
        Some(place) => format!("{} at {place}", unit.name),
        None => format!("{} off the map", unit.name),
    }
}

/// A letter for each side: the first of its name that no earlier side with units has taken.
fn side_letters(view: &View) -> BTreeMap<&String, char> {
    let mut letters = BTreeMap::new();
    let has_units = |name: &String| view.units.iter().any(|unit| unit.side.as_ref() == Some(name));
    let (armed, others): (Vec<_>, Vec<_>) =
        view.sides.iter().map(|side| &side.name).partition(|name| has_units(name));
    for name in armed.into_iter().chain(others) {
        let mut candidates =
            name.chars().flat_map(char::to_uppercase).chain('A'..='Z').chain('0'..='9');
        let letter = candidates.find(|letter| !letters.values().any(|taken| taken == letter));
        letters.insert(name, letter.unwrap_or('?'));
    }
    letters
}

fn grid(map: &MapView, view: &View, letters: &BTreeMap<&String, char>) -> Vec<String> {
    let down = if map.places.iter().any(|place| place.cells.len() > 1) { 2 } else { 1 };
    let centre = |&(column, row): &(i32, i32)| {
        let stagger = if map.hexes && row % 2 == 1 { PITCH / 2 } else { 0 };
        (MARGIN + 1 + column as usize * PITCH + stagger, 1 + row as usize * down)
    };
    let mut canvas = Canvas::default();
    for place in &map.places {
        let centres: Vec<_> = place.cells.iter().map(centre).collect();
        let (x, y) = centres.iter().fold((0, 0), |(x, y), centre| (x + centre.0, y + centre.1));
        let (x, y) = (x / centres.len().max(1), y / centres.len().max(1));
        let mut here = view.units.iter().filter(|unit| unit.place.as_ref() == Some(&place.name));
        let letter = |unit: &UnitView| {
            unit.side.as_ref().and_then(|side| letters.get(side)).copied().unwrap_or('?')
        };
        match here.next().map(letter) {
            Some(first) if here.all(|unit| letter(unit) == first) => {
                canvas.put(x - 1, y, &format!("[{first}]"))
            }
            Some(_) => canvas.put(x - 1, y, "[*]"),
            None => canvas.put(x, y, &place.symbol),
        }
        if let [(column, row)] = place.cells[..] {
            canvas.put(centre(&(column, 0)).0, 0, coordinate(column, 0).trim_end_matches('1'));
            canvas.put(0, y, &format!("{:>3}", row + 1));
        }
    }
    canvas.0.into_iter().map(String::from_iter).collect()
}

fn key(map: &MapView) -> Vec<String> {
    let mut key = Vec::new();
    for named in [false, true] {
        for place in map.places.iter().filter(|place| place.is_named == named) {
            let entry = match place.cells[..] {
                [(column, row)] if named => {
                    format!("{} {} ({})", place.symbol, place.name, coordinate(column, row))
                }
                _ => format!("{} {}", place.symbol, place.terrain),
            };
            if !key.contains(&entry) {
                key.push(entry);
            }
        }
    }
    key
}

/// The items after a heading, as many to a line as fit. No lines if there are no items.
fn wrapped(heading: &str, items: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            None => lines.push(format!("{heading}{item}")),
            Some(line) if line.chars().count() + item.chars().count() + 2 < WIDTH => {
                *line += &format!(", {item}")
            }
            Some(line) => {
                line.push(',');
                lines.push(format!("{}{item}", if heading.is_empty() { "" } else { "    " }));
            }
        }
    }
    lines
}

#[derive(Default)]
struct Canvas(Vec<Vec<char>>);

impl Canvas {
    fn put(&mut self, x: usize, y: usize, text: &str) {
        self.0.resize(self.0.len().max(y + 1), Vec::new());
        let row = &mut self.0[y];
        for (offset, c) in text.chars().enumerate() {
            row.resize(row.len().max(x + offset + 1), ' ');
            row[x + offset] = c;
        }
    }
}
