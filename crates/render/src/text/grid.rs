//! A map of hexes or squares in characters, laid out as its scenario draws it.

use std::collections::BTreeMap;

use scn_engine::{MapView, UnitView};

use super::canvas::Canvas;
use super::wrap::wrapped;
use crate::forces::Force;

/// Columns from one cell to the next: three for the cell, and one for a hexside.
const PITCH: usize = 4;
const MARGIN: usize = 4;

/// The map and its key.
pub fn draw(map: &MapView, forces: &[Force<'_>]) -> Vec<String> {
    let down = if map.places.iter().any(|place| place.cells.len() > 1) { 2 } else { 1 };
    let (tiling, notation) = (map.tiling(), map.notation());
    let centre = |&cell: &(i32, i32)| {
        let (along, (column, row)) =
            (tiling.centre(cell).0 as usize, (cell.0 as usize, cell.1 as usize));
        let (x, y) = match (map.hexes, map.flat_topped) {
            (true, true) => (column * PITCH, along),
            (true, false) => (along * PITCH / 2, row),
            (false, _) => (column * PITCH, row),
        };
        (MARGIN + 1 + x, 1 + y * down)
    };
    let holders = holders(forces);
    let mut canvas = Canvas::default();
    for place in &map.places {
        let centres: Vec<_> = place.cells.iter().map(centre).collect();
        let (x, y) = centres.iter().fold((0, 0), |(x, y), centre| (x + centre.0, y + centre.1));
        let (x, y) = (x / centres.len().max(1), y / centres.len().max(1));
        match holders.get(&place.name) {
            Some(letter) if place.is_named && place.symbol.chars().count() == 1 => {
                canvas.put(x - 1, y, &format!("{letter}@{}", place.symbol))
            }
            Some(letter) => canvas.put(x - 1, y, &format!("[{letter}]")),
            None => canvas.put(x, y, &place.symbol),
        }
        if let [(column, row)] = place.cells[..] {
            canvas.put(centre(&(column, 0)).0, 0, &notation.column(column));
            canvas.put(0, centre(&(0, row)).1, &format!("{:>3}", notation.row(row)));
        }
    }
    [canvas.into_lines(), wrapped("", key(map))].concat()
}

pub fn list_units(map: &MapView, force: &Force<'_>) -> Vec<String> {
    let title = |name: &String| {
        map.places.iter().find(|place| place.name == *name).map_or(name, |it| &it.title).clone()
    };
    let whereabouts = |unit: &&UnitView| match &unit.place {
        Some(place) => format!("{} at {}", with_factors(unit), title(place)),
        None => format!("{} off the map", with_factors(unit)),
    };
    force.units.iter().map(whereabouts).collect()
}

/// A unit's name, and what its counter says of its strength.
fn with_factors(unit: &UnitView) -> String {
    match unit.counter.as_ref().filter(|counter| !counter.factors.is_empty()) {
        Some(it) if it.is_reduced => format!("{} ({} reduced)", unit.name, it.factors),
        Some(it) => format!("{} ({})", unit.name, it.factors),
        None => unit.name.clone(),
    }
}

/// By place: the letter of the side that has units there, or `*` if several have.
fn holders<'a>(forces: &[Force<'a>]) -> BTreeMap<&'a String, char> {
    let mut holders = BTreeMap::new();
    for force in forces {
        for place in force.units.iter().filter_map(|unit| unit.place.as_ref()) {
            let holder = holders.entry(place).or_insert(force.letter);
            if *holder != force.letter {
                *holder = '*';
            }
        }
    }
    holders
}

fn key(map: &MapView) -> Vec<String> {
    let mut key = Vec::new();
    for named in [false, true] {
        for place in map.places.iter().filter(|place| place.is_named == named) {
            let entry = match place.cells[..] {
                [cell] if named => {
                    format!("{} {} ({})", place.symbol, place.title, map.notation().name(cell))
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
