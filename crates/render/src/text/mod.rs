//! A map and its units as lines of text.

mod areas;
mod canvas;
mod grid;
mod table;

use scn_engine::View;

use crate::forces::{Force, forces};

const WIDTH: usize = 96;

/// The map with a mark where there are units, its key, and each side's units. Empty with no map.
pub fn draw(view: &View) -> Vec<String> {
    let Some(map) = &view.map else { return Vec::new() };
    let forces = forces(view);
    let (picture, list_units): (_, fn(&Force<'_>) -> Vec<String>) = match (map.table, &map.links) {
        (Some(inches), _) => (table::draw(map, inches.into(), &forces), table::list_units),
        (None, Some(links)) => (areas::draw(map, links), grid::list_units),
        (None, None) => (grid::draw(map, &forces), grid::list_units),
    };
    let mut lines = vec![map.title.clone()];
    lines.extend(picture);
    for force in &forces {
        let heading = format!("[{}] {}: ", force.letter, force.title());
        lines.extend(wrapped(&heading, list_units(force)));
    }
    lines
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
