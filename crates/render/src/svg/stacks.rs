//! Where the units that share a cell are drawn.

use std::collections::BTreeMap;

use scn_engine::{MapView, UnitView};

use super::counter::STRIP;
use super::lattice::{Lattice, Tiling};
use super::token::{Figure, Token};
use crate::forces::Force;
use crate::geometry::{Xy, xy};

/// How far to the side each counter of a pile lies from the one under it, as a share of its width.
const SKEW: f64 = 0.05;
/// From one pile to the next, in the widths of a counter.
const PILE_STEP: f64 = 1.1;

/// Where one unit of a stack goes, from the middle of its cell.
struct Berth {
    offset: Xy,
    radius: f64,
    is_overlapped: bool,
}

/// Place by place, from the bottom of each stack. No round token's radius is over `largest`, which
/// is a share of a cell's width.
pub fn figures<'a>(map: &MapView, forces: &'a [Force<'a>], largest: f64) -> Vec<Figure<'a>> {
    let lattice = Lattice::of(map);
    let mut stacks: BTreeMap<&String, Vec<(Token<'a>, &UnitView)>> = BTreeMap::new();
    for force in forces {
        for &unit in &force.units {
            let Some(place) = &unit.place else { continue };
            stacks.entry(place).or_default().push((Token::of_force(force).for_unit(unit), unit));
        }
    }
    let (room, widest) = match lattice.tiling {
        Tiling::Squares => (xy(0.9, 0.9), 0.76),
        _ => (xy(0.8, 0.8), 0.62),
    };
    let mut figures = Vec::new();
    for place in &map.places {
        let Some(stack) = stacks.get(&place.name) else { continue };
        let berths = match stack.iter().filter(|(token, _)| token.counter.is_some()).count() {
            0 => fan(stack.len(), 0.72, largest),
            counters if counters == stack.len() => piles(counters, room, widest, STRIP),
            // A round token has no strip that could stand for it, so nothing overlaps.
            _ => piles(stack.len(), room, widest, PILE_STEP),
        };
        for (&(token, unit), berth) in stack.iter().zip(berths) {
            figures.push(Figure {
                unit,
                token,
                centre: lattice.middle(place) + berth.offset * lattice.pitch,
                radius: berth.radius * lattice.pitch,
                is_overlapped: berth.is_overlapped,
            });
        }
    }
    figures
}

fn centred(index: usize, of: usize) -> f64 {
    index as f64 - (of as f64 - 1.0) / 2.0
}

/// Round tokens, in centred rows that fit a square `room` wide.
fn fan(count: usize, room: f64, largest: f64) -> Vec<Berth> {
    let across = (count as f64).sqrt().ceil() as usize;
    let step = (room / across as f64).min(largest * 2.2);
    let berth = |index: usize| {
        let (row, column) = (index / across, index % across);
        let in_row = across.min(count - row * across);
        let offset = xy(centred(column, in_row), centred(row, count.div_ceil(across))) * step;
        Berth { offset, radius: step / 2.2, is_overlapped: false }
    };
    (0..count).map(berth).collect()
}

/// Counters in as many piles as leaves them largest. Each lies higher than the one under it by
/// `rise`, a share of its height, so that the factors of all can be read.
fn piles(count: usize, room: Xy, widest: f64, rise: f64) -> Vec<Berth> {
    let width_with = |piles: usize| {
        let across = 1.0 + PILE_STEP * (piles - 1) as f64;
        let down = 1.0 + rise * (count.div_ceil(piles) - 1) as f64;
        (room.x / across).min(room.y / down).min(widest)
    };
    let best = (1..=count).rev().max_by(|&a, &b| width_with(a).total_cmp(&width_with(b)));
    let (width, depth) = best.map_or((widest, 1), |it| (width_with(it), count.div_ceil(it)));
    let piles = count.div_ceil(depth);
    let skew = if piles == 1 && rise < 1.0 { SKEW } else { 0.0 };
    let berth = |index: usize| {
        let (pile, level) = (index / depth, index % depth);
        let height = depth.min(count - pile * depth);
        let up = centred(level, height);
        Berth {
            offset: xy(centred(pile, piles) * PILE_STEP - up * skew, -up * rise) * width,
            radius: width / 2.0,
            is_overlapped: rise < 1.0 && level + 1 < height,
        }
    };
    (0..count).map(berth).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    #[test]
    fn no_counter_of_a_stack_covers_the_factors_of_another_or_leaves_its_cell() {
        for count in 1..40 {
            let berths = piles(count, xy(0.8, 0.8), 0.62, STRIP);
            let square = |it: &Berth| Rect::around(it.offset, xy(1.999, 1.999) * it.radius);
            for (index, under) in berths.iter().enumerate() {
                let Rect { low, high } = square(under);
                assert!(low.x.min(low.y) > -0.41 && high.x.max(high.y) < 0.41, "{count}");
                let strip = Rect { low: xy(low.x, high.y - 1.99 * STRIP * under.radius), high };
                let over = || berths[index + 1..].iter().map(square);
                assert!(!over().any(|it| it.overlaps(strip)), "{count}");
                assert_eq!(under.is_overlapped, over().any(|it| it.overlaps(square(under))));
            }
        }
    }
}
