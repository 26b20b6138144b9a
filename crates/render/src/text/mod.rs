//! A map and its units as lines of text.

mod areas;
mod canvas;
mod grid;
mod regions;
mod table;
mod wrap;

use std::collections::BTreeMap;

use scn_engine::View;
use scn_ir::capitalised;

pub use self::regions::extents;
use self::wrap::wrapped;
use crate::forces::{forces, is_on_map};

/// The map with a mark where there are units, its key, and each side's units. Empty with no map.
pub fn draw(view: &View) -> Vec<String> {
    let Some(map) = &view.map else { return Vec::new() };
    let forces = forces(view);
    let picture = match (map.table, &map.links) {
        (Some(inches), _) => table::draw(map, inches.into(), &forces),
        (None, Some(links)) => areas::draw(map, links),
        (None, None) => grid::draw(map, &forces),
    };
    let list_units = |force| match map.table {
        Some(_) => table::list_units(force),
        None => grid::list_units(map, force),
    };
    let mut lines = vec![map.title.clone()];
    lines.extend(picture);
    lines.extend(regions::list(map));
    for force in &forces {
        let heading = format!("[{}] {}: ", force.letter, force.title());
        lines.extend(wrapped(&heading, list_units(force)));
    }
    lines.extend(states(view));
    let name =
        |handle: u32| view.units.iter().find(|unit| unit.handle == handle).map(|it| &it.name);
    let orders = view.routes.iter().filter_map(|route| {
        Some(format!("{} {} {}", name(route.unit)?, route.title.as_ref()?, route.words))
    });
    lines.extend(wrapped("Orders: ", orders.collect()));
    lines
}

/// For each state such as "wanted", the units on the map that are in it.
fn states(view: &View) -> Vec<String> {
    let mut states: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for unit in view.units.iter().filter(|unit| is_on_map(unit)) {
        unit.states.iter().for_each(|it| states.entry(it).or_default().push(unit.name.clone()));
    }
    let list = |(state, names)| wrapped(&format!("{}: ", capitalised(state)), names);
    states.into_iter().flat_map(list).collect()
}
