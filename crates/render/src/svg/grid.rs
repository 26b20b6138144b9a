//! The picture of a map of hexes, squares or linked areas.

use std::collections::{BTreeMap, BTreeSet};

use scn_engine::{MapView, PlaceView, UnitView};

use super::labels::{Labeller, Lettering};
use super::lattice::{Lattice, ROOMY_CELL, Tiling};
use super::style::{FAINT_INK, INK};
use super::terrain::{Brush, houses};
use super::token::{self, Figure, Token};
use super::xml::{Drawing, Element, group, line, shape};
use super::{coordinates, hexsides, regions};
use crate::forces::{Force, is_unique, tally};
use crate::geometry::{Outline, Rect, Xy, xy};
use crate::look::{Look, Paint};

type Painted<'a> = (&'a PlaceView, Paint);
type Stack<'a> = Vec<(Token<'a>, &'a UnitView)>;

pub fn draw(map: &MapView, paints: &[Paint], forces: &[Force<'_>], brush: &mut Brush) -> Drawing {
    let lattice = Lattice::of(map);
    let places = map.places.iter().zip(paints.iter().copied());
    let (cells, hexsides): (Vec<Painted<'_>>, Vec<_>) =
        places.partition(|(place, _)| place.cells.len() == 1);

    let ground = cells.iter().map(|&(place, paint)| brush.paint(paint, &lattice.cell(place), 0.0));
    let ground = group().rows(ground);
    let borders = cells.iter().map(|(place, _)| shape(&lattice.cell(place)));
    let towns = (cells.iter().filter(|(_, paint)| paint.look == Look::Town))
        .map(|(place, _)| houses(lattice.middle(place), lattice.pitch / 110.0));
    let picture = group().rows([
        draw_links(&lattice, map),
        ground,
        group().fill("none").stroke("#8d8a70", 1.0).children(borders),
        regions::areas(&lattice, map),
        hexsides::draw(&lattice, &hexsides),
        group().children(towns),
        regions::titles(&lattice, map),
        coordinates::draw(&lattice, map, &cells),
        units_and_labels(&lattice, map, forces),
    ]);
    Drawing { picture, size: lattice.size() + xy(0.0, 8.0) }
}

/// The lines between linked areas. On a grid there are none.
fn draw_links(lattice: &Lattice, map: &MapView) -> Element {
    let centre = |area: u32| map.places.get(area as usize).map(|area| lattice.middle(area));
    let links = map.links.iter().flatten();
    let lines = links.filter_map(|&[one, other]| Some(line(&[centre(one)?, centre(other)?])));
    group().stroke(FAINT_INK, 2.0).children(lines)
}

/// Place by place. No token's radius is over `largest`, which is a share of a cell's width.
pub fn figures<'a>(map: &MapView, forces: &'a [Force<'a>], largest: f64) -> Vec<Figure<'a>> {
    let lattice = Lattice::of(map);
    let mut stacks: BTreeMap<&String, Stack<'_>> = BTreeMap::new();
    for (index, force) in forces.iter().enumerate() {
        for &unit in &force.units {
            let Some(place) = &unit.place else { continue };
            let token = Token::of_force(index, force).for_unit(unit);
            stacks.entry(place).or_default().push((token, unit));
        }
    }
    let mut figures = Vec::new();
    for place in &map.places {
        let Some(stack) = stacks.get(&place.name) else { continue };
        let (spots, radius) = fan(stack.len(), lattice.pitch * 0.72, lattice.pitch * largest);
        for (&(token, unit), spot) in stack.iter().zip(spots) {
            figures.push(Figure { unit, token, centre: lattice.middle(place) + spot, radius });
        }
    }
    figures
}

fn units_and_labels(lattice: &Lattice, map: &MapView, forces: &[Force<'_>]) -> Element {
    let placed = forces.iter().flat_map(|force| &force.units).filter(|unit| unit.place.is_some());
    let kinds: BTreeSet<_> = placed.map(|unit| &unit.kind).collect();
    // With one kind of unit, as in draughts, captions would say nothing.
    let is_captioned = kinds.len() > 1 && lattice.pitch >= ROOMY_CELL;
    let largest = if is_captioned || lattice.tiling != Tiling::Squares { 0.15 } else { 0.36 };
    let figures = figures(map, forces, largest);
    let mut stacks = figures.chunk_by(|one, other| one.unit.place == other.unit.place).peekable();

    let mut labeller = Labeller::new(Rect::of_size(lattice.size()));
    let mut captions = Vec::new();
    for place in &map.places {
        let middle = lattice.middle(place);
        let Some(stack) = stacks.next_if(|stack| stack[0].unit.place.as_ref() == Some(&place.name))
        else {
            if place.is_named {
                labeller.keep_clear(middle, lattice.pitch * 0.14);
            }
            continue;
        };
        stack.iter().for_each(|figure| labeller.keep_clear(figure.centre, figure.radius));
        let spots = Outline::Line(stack.iter().map(|figure| figure.centre).collect());
        let subject = Rect::around(middle, spots.bounds().size() + xy(2.0, 2.0) * stack[0].radius);
        for allies in stack.chunk_by(|one, other| one.unit.side == other.unit.side) {
            let units = allies.iter().map(|figure| figure.unit);
            let units: Vec<_> = units.filter(|unit| is_captioned || is_unique(unit)).collect();
            let lettering = Lettering::unit(allies[0].token.colour);
            captions.extend(tally(&units).into_iter().map(|words| (words, lettering, subject)));
        }
    }
    for place in map.places.iter().filter(|place| place.is_named) {
        let lettering = Lettering::place((lattice.pitch / 8.0).clamp(10.0, 14.0), INK);
        labeller.name_at(&place.title, lettering, lattice.name_spot(place));
    }
    for (words, lettering, subject) in captions {
        labeller.name_beside(&words, lettering, subject);
    }
    group().rows([token::layer(figures.iter().map(Figure::draw)), labeller.finish()])
}

/// The offsets and radius of so many tokens, in centred rows that fit a square `room` wide.
fn fan(count: usize, room: f64, largest: f64) -> (Vec<Xy>, f64) {
    let across = (count as f64).sqrt().ceil() as usize;
    let step = (room / across as f64).min(largest * 2.2);
    let centred = |index: usize, of: usize| index as f64 - (of as f64 - 1.0) / 2.0;
    let spot = |index: usize| {
        let (row, column) = (index / across, index % across);
        let in_row = across.min(count - row * across);
        xy(centred(column, in_row), centred(row, count.div_ceil(across))) * step
    };
    ((0..count).map(spot).collect(), step / 2.2)
}
