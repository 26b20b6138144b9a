//! The named regions of a map: each has a tint, a border and its title.

use std::collections::HashSet;

use scn_engine::{MapView, PlaceView, RegionView};

use super::lattice::{Lattice, Tiling};
use super::style::{PAPER, shortened, text_width};
use super::xml::{Element, circle, group, line, shape, text};
use crate::geometry::{Outline, Xy, xy};

/// Unlike the colours of the first sides, since a region need not be anyone's.
const COLOURS: [&str; 5] = ["#8a4d12", "#6a3d8f", "#0f6b66", "#9c2f5f", "#4f6112"];

pub fn draw(lattice: &Lattice, map: &MapView) -> Element {
    let regions = map.regions.iter().enumerate();
    group().rows(regions.map(|(index, region)| draw_region(lattice, map, region, index)))
}

fn draw_region(lattice: &Lattice, map: &MapView, region: &RegionView, index: usize) -> Element {
    let places = region.places.iter().filter_map(|&place| map.places.get(place as usize));
    let places: Vec<&PlaceView> = places.collect();
    let colour = COLOURS[index % COLOURS.len()];
    let tint = places.iter().map(|place| shape(&lattice.cell(place)));
    let weight = (lattice.pitch / 40.0).max(1.5);
    group().children([
        group().fill(colour).number("fill-opacity", 0.09).children(tint),
        (group().fill("none").stroke(colour, weight).dashed(2.5 * weight, 2.5 * weight))
            .children(border(lattice, &places, 1.5 * weight)),
        title(lattice, &places, &region.title).fill(colour),
    ])
}

/// It runs `inset` inside the region, so that two regions that meet both show theirs.
fn border(lattice: &Lattice, places: &[&PlaceView], inset: f64) -> Vec<Element> {
    let cells: HashSet<(i32, i32)> = places.iter().flat_map(|place| place.cells.clone()).collect();
    let mut border = Vec::new();
    for place in places {
        let centre = lattice.middle(place);
        let outline = match lattice.cell(place) {
            Outline::Circle(_, radius) => {
                border.push(circle(centre, radius + inset));
                continue;
            }
            outline => outline,
        };
        let around = place.cells.iter().flat_map(|&(column, row)| {
            (-1..=1).flat_map(move |east| (-1..=1).map(move |south| (column + east, row + south)))
        });
        let inside: Vec<Xy> =
            around.filter(|cell| cells.contains(cell)).map(|cell| lattice.centre(cell)).collect();
        for ends in outline.edge().windows(2) {
            let outward = ends[0].midway(ends[1]) - centre;
            if !inside.iter().any(|&next| (next - centre - outward * 2.0).length() < 1.0) {
                let back = outward.with_length(inset);
                border.push(line(&[ends[0] - back, ends[1] - back]));
            }
        }
    }
    border
}

/// At the foot of the cell nearest the region's middle, where a unit leaves it in sight.
fn title(lattice: &Lattice, places: &[&PlaceView], title: &str) -> Element {
    let spots = places.iter().map(|place| lattice.middle(place));
    let middle = spots.fold(Xy::default(), |sum, spot| sum + spot) * (1.0 / places.len() as f64);
    let remoteness = |place: &PlaceView| {
        (lattice.middle(place) - middle).length() + if place.is_named { lattice.pitch } else { 0.0 }
    };
    let host = places.iter().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    let Some(host) = host else { return group() };
    let size = (lattice.pitch / 7.5).clamp(9.0, 15.0);
    let words = shortened(&title.to_uppercase(), size, lattice.size().x);
    let drop = match lattice.tiling {
        Tiling::Areas { .. } => lattice.pitch / 2.0 + 1.6 * size,
        _ => lattice.pitch * 0.45,
    };
    let (at, half) = (lattice.middle(host), text_width(&words, size) / 2.0);
    let at = xy(at.x.min(lattice.size().x - half).max(half), at.y + drop);
    text(at, size, &words).centred().bold().stroke(PAPER, 3.0).set("paint-order", "stroke")
}
