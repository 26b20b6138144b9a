//! The picture of a map of hexes, squares or linked areas.

use std::collections::BTreeSet;

use scn_engine::{MapView, PlaceView};

use super::labels::{Labeller, Lettering};
use super::lattice::{Lattice, ROOMY_CELL, Tiling};
use super::pictures;
use super::stacks::figures;
use super::style::{FAINT_INK, INK};
use super::terrain::{Brush, houses};
use super::token::{self, Figure};
use super::xml::{Drawing, Element, group, line, shape};
use super::{coordinates, hexsides, regions};
use crate::forces::{Force, is_unique, tally};
use crate::geometry::{Outline, Rect, xy};
use crate::look::{Look, Paint};

type Painted<'a> = (&'a PlaceView, Paint);

pub fn draw(map: &MapView, paints: &[Paint], forces: &[Force<'_>], brush: &mut Brush) -> Drawing {
    let lattice = Lattice::of(map);
    let places = map.places.iter().zip(paints.iter().copied());
    let (cells, mut hexsides): (Vec<Painted<'_>>, Vec<_>) =
        places.partition(|(place, _)| place.cells.len() == 1);

    hexsides.retain(|(_, paint)| paint.is_drawn_on(map));
    let drawn = || cells.iter().filter(|(_, paint)| paint.is_drawn_on(map));
    let backdrop =
        (map.backdrop.iter()).map(|it| pictures::backdrop(it, lattice.extent(), lattice.size()));
    let ground = drawn().map(|&(place, paint)| brush.paint(paint, &lattice.cell(place), 0.0));
    let ground = group().rows(ground);
    let borders = cells.iter().map(|(place, _)| shape(&lattice.cell(place)));
    let towns = (drawn().filter(|(_, paint)| paint.look == Look::Town))
        .map(|(place, _)| houses(lattice.middle(place), lattice.pitch / 110.0));
    let picture = group().rows(backdrop).rows([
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
            // A counter bears its own name.
            let units = allies.iter().map(|figure| figure.unit).filter(|it| it.counter.is_none());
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
    let layer = |is_square: bool| {
        let alike = figures.iter().filter(|it| it.token.counter.is_some() == is_square);
        token::layer(alike.map(Figure::draw))
    };
    // The name of a place goes under counters, whose print it would spoil.
    let counters = figures.iter().any(|it| it.token.counter.is_some()).then(|| layer(true));
    group().rows([layer(false), labeller.finish()]).rows(counters)
}
