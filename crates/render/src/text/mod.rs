//! A map and its units as lines of text.

mod areas;
mod canvas;
mod grid;
mod regions;
mod table;
mod wrap;

use scn_engine::View;

pub use self::regions::extents;
use self::wrap::wrapped;
use crate::forces::{Force, forces};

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
    lines.extend(regions::list(map));
    for force in &forces {
        let heading = format!("[{}] {}: ", force.letter, force.title());
        lines.extend(wrapped(&heading, list_units(force)));
    }
    lines
}
