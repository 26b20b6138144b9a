//! The named regions of a map, each with the cells that it holds.

use scn_engine::{MapView, PlaceView, RegionView};

use super::wrap::wrapped;

pub fn list(map: &MapView) -> Vec<String> {
    let lines = |region: &RegionView| wrapped(&format!("{}: ", region.title), extents(map, region));
    map.regions.iter().flat_map(lines).collect()
}

/// On a grid, the cells are gathered into blocks such as `0101 to 0304`.
pub fn extents(map: &MapView, region: &RegionView) -> Vec<String> {
    let places = region.places.iter().filter_map(|&place| map.places.get(place as usize));
    if map.links.is_some() {
        return places.map(|area: &PlaceView| area.title.clone()).collect();
    }
    let mut cells: Vec<(i32, i32)> = places.flat_map(|place| place.cells.clone()).collect();
    cells.sort_unstable();
    let mut blocks: Vec<[(i32, i32); 2]> = Vec::new();
    for run in cells.chunk_by(|a, b| (a.0, a.1 + 1) == *b) {
        let (top, bottom) = (run[0], run[run.len() - 1]);
        let is_beside = |[first, last]: &&mut [(i32, i32); 2]| {
            (first.1, *last) == (top.1, (bottom.0 - 1, bottom.1))
        };
        match blocks.iter_mut().find(is_beside) {
            Some(block) => block[1] = bottom,
            None => blocks.push([top, bottom]),
        }
    }
    let words = |block: [(i32, i32); 2]| match block.map(|cell| map.notation().name(cell)) {
        [first, last] if first == last => first,
        [first, last] => format!("{first} to {last}"),
    };
    blocks.into_iter().map(words).collect()
}
