//! Rivers, roads and whatever else lies between two cells.

use scn_engine::PlaceView;

use super::lattice::Lattice;
use super::terrain::network;
use super::xml::{Element, group, line};
use crate::geometry::Xy;
use crate::look::{Look, Paint};

const STONE: &str = "#453f38";

pub fn draw(lattice: &Lattice, hexsides: &[(&PlaceView, Paint)]) -> Element {
    let (roads, barriers): (Vec<&(&PlaceView, Paint)>, Vec<_>) =
        hexsides.iter().partition(|(_, paint)| paint.look == Look::Road);
    let mut stretches: Vec<_> =
        barriers.iter().map(|&&(place, paint)| (paint, lattice.edge(place))).collect();

    // A hexside has one terrain, so a road leaves a gap in a river. It is drawn as a bridge.
    let water_at = |corner: Xy| {
        let touches = |ends: &[Xy; 2]| ends.iter().any(|&end| (end - corner).length() < 1.0);
        stretches.iter().find(|(paint, ends)| paint.look == Look::Water && touches(ends))
    };
    let bridged: Vec<_> = (roads.iter().map(|(place, _)| lattice.edge(place)))
        .filter_map(|ends| Some((water_at(ends[0]).and(water_at(ends[1]))?.0, ends)))
        .collect();
    let weight = (lattice.pitch / 22.0).max(2.5);
    let parapets: Vec<_> = bridged.iter().flat_map(|&(_, ends)| parapets(ends, weight)).collect();
    stretches.extend(bridged);
    stretches.extend(roads.iter().map(|&&(place, paint)| (paint, lattice.link(place))));

    let network = network(&stretches, weight);
    match parapets.is_empty() {
        true => network,
        false => network.rows([group().stroke(STONE, weight / 2.0).children(parapets)]),
    }
}

/// A wall on each side of the road that crosses this stretch of river, with its ends turned out.
fn parapets([one, other]: [Xy; 2], weight: f64) -> [Element; 2] {
    let (middle, along) = (one.midway(other), (other - one).across().with_length(2.2 * weight));
    [one, other].map(|bank| {
        let aside = (bank - middle).with_length(weight);
        let (wall, wing) = (middle + aside * 1.3, middle + aside * 2.3);
        line(&[wing - along * 1.4, wall - along, wall + along, wing + along * 1.4])
    })
}
