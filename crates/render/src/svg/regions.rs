//! The named regions of a map: each has a tint, a border and its title.

use std::collections::HashSet;

use scn_engine::{MapView, PlaceView, RegionView};

use super::lattice::{Lattice, Tiling};
use super::style::{PAPER, shortened, text_width};
use super::xml::{Element, circle, group, line, shape, text};
use crate::geometry::{Outline, Xy, xy};

/// Unlike the colours of the first sides, since a region need not be anyone's.
const COLOURS: [&str; 5] = ["#8a4d12", "#6a3d8f", "#0f6b66", "#9c2f5f", "#4f6112"];

/// The tints and borders, which go under rivers and roads.
pub fn areas(lattice: &Lattice, map: &MapView) -> Element {
    let weight = (lattice.pitch / 45.0).max(1.5);
    group().rows(coloured(map).map(|(_, places, colour)| {
        let tint = places.iter().map(|place| shape(&lattice.cell(place)));
        let border = group().fill("none").stroke(colour, weight).dashed(2.5 * weight, 2.5 * weight);
        group().children([
            group().fill(colour).number("fill-opacity", 0.09).children(tint),
            border.children(edges(lattice, &places, 3.5 * weight)),
        ])
    }))
}

pub fn titles(lattice: &Lattice, map: &MapView) -> Element {
    group().rows(
        coloured(map)
            .map(|(region, places, colour)| title(lattice, &places, &region.title).fill(colour)),
    )
}

fn coloured(map: &MapView) -> impl Iterator<Item = (&RegionView, Vec<&PlaceView>, &'static str)> {
    map.regions.iter().zip(COLOURS.into_iter().cycle()).map(|(region, colour)| {
        let places = region.places.iter().filter_map(|&place| map.places.get(place as usize));
        (region, places.collect(), colour)
    })
}

/// The border runs `inset` inside the region, clear of a river or of the next region's border.
fn edges(lattice: &Lattice, places: &[&PlaceView], inset: f64) -> Vec<Element> {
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
        let corners = outline.edge();
        let sides = corners.len() - 1;
        let outward =
            |side: usize| corners[side % sides].midway(corners[side % sides + 1]) - centre;
        let is_border = |side: usize| {
            !inside.iter().any(|&next| (next - centre - outward(side) * 2.0).length() < 1.0)
        };
        // Set in, a side is shorter where the border turns round this cell, and on hexes it is
        // longer where the border goes on round the next.
        let (convex, concave) = if sides == 6 { (0.577, -0.577) } else { (1.0, 0.0) };
        let trim = |neighbour: usize| inset * if is_border(neighbour) { convex } else { concave };
        for side in (0..sides).filter(|&side| is_border(side)) {
            let (start, end) = (corners[side], corners[side + 1]);
            let (back, along) = (outward(side).with_length(inset), (end - start).with_length(1.0));
            let start = start - back + along * trim(side + sides - 1);
            border.push(line(&[start, end - back - along * trim(side + 1)]));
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
        _ => lattice.pitch * 0.4,
    };
    let (at, half) = (lattice.middle(host), text_width(&words, size) / 2.0);
    let at = xy(at.x.min(lattice.size().x - half).max(half), at.y + drop);
    text(at, size, &words).centred().bold().stroke(PAPER, 3.0).set("paint-order", "stroke")
}
