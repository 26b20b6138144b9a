//! A map of areas as a list, since only its links matter to play.

use scn_engine::{MapView, PlaceView};

use super::wrap::wrapped;

/// Each area, with those that it is linked to.
pub fn draw(map: &MapView, links: &[[u32; 2]]) -> Vec<String> {
    let area = |index: u32| map.places.get(index as usize);
    let ways: Vec<(&PlaceView, &PlaceView)> = (links.iter())
        .flat_map(|&[one, other]| [(one, other), (other, one)])
        .filter_map(|(from, to)| area(from).zip(area(to)))
        .collect();
    let describe = |area: &PlaceView| {
        let from_here = ways.iter().filter(|(from, _)| from.name == area.name);
        let mut onward: Vec<String> = from_here.map(|(_, to)| way(map, area, to)).collect();
        if onward.is_empty() {
            onward.push("nowhere".to_owned());
        }
        wrapped(&format!("  {} ({}) leads to ", area.title, area.terrain), onward)
    };
    map.places.iter().filter(|place| place.cells.len() == 1).flat_map(describe).collect()
}

fn way(map: &MapView, from: &PlaceView, to: &PlaceView) -> String {
    let is_between = |place: &&PlaceView| {
        from.cells.iter().chain(&to.cells).all(|cell| place.cells.contains(cell))
    };
    match map.places.iter().find(is_between) {
        Some(link) => format!("{} by {}", to.title, link.terrain),
        None => to.title.clone(),
    }
}
