//! The picture of an open table.

use scn_engine::MapView;

use super::labels::{Labeller, Lettering};
use super::pictures;
use super::style::{FAINT_INK, INK, PAPER};
use super::terrain::Brush;
use super::textures::{GRASS, GROUND};
use super::token::{self, Figure, Token};
use super::xml::{Drawing, Element, compact, element, group, line, rectangle, text};
use crate::forces::{Force, is_unique};
use crate::geometry::{Rect, Xy, ruler_step, xy};
use crate::look::{Look, Piece, pieces};

/// The most pixels that the table takes each way.
const ROOM: Xy = xy(1200.0, 1200.0);
/// The radius in pixels below which a token cannot be made out.
const SMALLEST_TOKEN: f64 = 5.0;
/// The radius in inches of the token for something that takes no room.
const BASELESS_RADIUS: f64 = 0.38;
const SCALE_BAR_HEIGHT: f64 = 36.0;

/// The pixels in an inch.
pub fn scale(inches: Xy) -> f64 {
    (ROOM.x / inches.x).min(ROOM.y / inches.y)
}

pub fn draw(map: &MapView, inches: Xy, forces: &[Force<'_>], brush: &mut Brush) -> Drawing {
    let scale = scale(inches);
    let top = Rect::of_size(inches * scale);
    let pieces = pieces(map, scale);
    let figures = figures(forces, &pieces, scale);

    let weight = (scale * 0.26).clamp(3.0, 6.0);
    let cloth = match &map.backdrop {
        Some(backdrop) => pictures::backdrop(backdrop, top, top.size()),
        None => rectangle(top).fill(&brush.texture(&GRASS)),
    };
    let cloth = [rectangle(top).fill(GROUND), cloth];
    let drawn = pieces.iter().filter(|piece| piece.paint.is_drawn_on(map));
    let painted = drawn.map(|piece| brush.paint(piece.paint, &piece.outline, weight));
    // An inner `svg` clips the terrain that hangs over the table's edge.
    let terrain = element("svg").sized(top.size()).rows(cloth).rows(painted);
    let picture = group().rows([
        terrain,
        rectangle(top).fill("none").stroke(INK, 1.5),
        rulers(inches, scale),
        token::layer(figures.iter().map(Figure::draw)),
        labels(top, &pieces, &figures),
        scale_bar(inches, scale).moved(xy(0.0, top.high.y + 12.0)),
    ]);
    Drawing { picture, size: top.size() + xy(0.0, SCALE_BAR_HEIGHT) }
}

/// In the order of painting: the living over the dead, figures over markers, and small things over large.
pub fn figures<'a>(forces: &'a [Force<'a>], pieces: &[Piece<'_>], scale: f64) -> Vec<Figure<'a>> {
    let mut figures = Vec::new();
    for force in forces {
        for &unit in &force.units {
            let Some(base) = &unit.base else { continue };
            let radius = if base.radius > 0.0 { base.radius } else { BASELESS_RADIUS };
            let is_covered = pieces.iter().any(|piece| piece.covers(base, scale));
            figures.push(Figure {
                unit,
                token: Token { is_covered, ..Token::of_force(force).for_unit(unit) },
                centre: Xy::from(base.centre) * scale,
                radius: (radius * scale).max(SMALLEST_TOKEN),
                is_overlapped: false,
            });
        }
    }
    let takes_room =
        |figure: &Figure<'_>| figure.unit.base.as_ref().is_some_and(|it| it.radius > 0.0);
    let standing: Vec<_> =
        figures.iter().filter(|it| takes_room(it)).map(|it| (it.centre, it.radius)).collect();
    for marker in figures.iter_mut().filter(|it| !takes_room(it) && it.token.look != "body") {
        let is_over =
            |(centre, radius): &&(Xy, f64)| (marker.centre - *centre).length() < radius * 0.6;
        // One that a figure would hide is drawn at the edge of that figure's base.
        if let Some(&(centre, radius)) = standing.iter().find(is_over) {
            marker.centre = centre + xy(-0.75, 0.75) * radius;
        }
    }
    figures.sort_by_key(|figure @ Figure { token, radius, .. }| {
        (
            token.is_raised,
            token.look != "body",
            takes_room(figure),
            token.look == "leader",
            -radius as i64,
        )
    });
    figures
}

fn labels(top: Rect, pieces: &[Piece<'_>], figures: &[Figure<'_>]) -> Element {
    let mut labeller = Labeller::new(top);
    for figure in figures {
        labeller.keep_clear(figure.centre, figure.radius * 1.1);
    }
    for piece in pieces {
        // A name that straddled an edge would seem to belong to both sides of it.
        if !matches!(piece.paint.look, Look::Zone | Look::Road | Look::Open) {
            labeller.avoid_line(&piece.outline.edge());
        }
    }
    for figure in figures.iter().filter(|it| is_unique(it.unit) && it.token.counter.is_none()) {
        let subject = Rect::around(figure.centre, xy(2.2, 2.2) * figure.radius);
        labeller.name_beside(&figure.unit.name, Lettering::unit(figure.token.colour), subject);
    }

    // A door or a small area has the least choice of spots, so it chooses first.
    let mut named: Vec<&Piece<'_>> = pieces.iter().filter(|piece| piece.place.is_named).collect();
    named.sort_by_key(|piece| {
        let size = piece.outline.bounds().area() as i64;
        let look = piece.paint.look;
        (look == Look::Zone, look != Look::Door, piece.outline.is_line(), size)
    });
    let mut lines_named = Vec::new();
    for piece @ Piece { place, paint, outline } in named {
        // Openings cut a line into stretches that share its name.
        if outline.is_line() {
            if lines_named.contains(&&place.title) {
                continue;
            }
            lines_named.push(&place.title);
        }
        let lettering = match paint.look {
            Look::Zone => Lettering::place(11.5, "#5f5685"),
            Look::Water => Lettering::place(13.0, "#24587f"),
            _ if outline.is_line() => Lettering::place(10.5, INK),
            _ => Lettering::place(12.0, INK),
        };
        labeller.name_place(&piece.name(), lettering, outline);
    }
    labeller.finish()
}

/// Inches along the north and west edges, by which a spot can be found on a real table.
fn rulers(inches: Xy, scale: f64) -> Element {
    let step = ruler_step(inches);
    let marks = |length: f64| (0..=(length / step) as u32).map(|count| f64::from(count) * step);
    let mut parts = Vec::new();
    for mark in marks(inches.x) {
        let at = xy(mark * scale, 0.0);
        parts.push(line(&[at, at - xy(0.0, 5.0)]).stroke(INK, 1.0));
        parts.push(text(at - xy(0.0, 9.0), 10.0, &compact(mark)).centred());
    }
    for mark in marks(inches.y) {
        let at = xy(0.0, mark * scale);
        parts.push(line(&[at, at - xy(5.0, 0.0)]).stroke(INK, 1.0));
        parts.push(text(at + xy(-8.0, 3.5), 10.0, &compact(mark)).set("text-anchor", "end"));
    }
    group().fill(FAINT_INK).children(parts)
}

fn scale_bar(inches: Xy, scale: f64) -> Element {
    const STRIPES: u32 = 6;
    let length = 2.0 * ruler_step(inches);
    let stripe = xy(length * scale / f64::from(STRIPES), 6.0);
    let stripes = (0..STRIPES).map(|index| {
        let low = xy(stripe.x * f64::from(index), 0.0);
        let colour = if index % 2 == 0 { INK } else { PAPER };
        rectangle(Rect { low, high: low + stripe }).fill(colour).stroke(INK, 0.8)
    });
    let [length_in, width_in, depth_in] = [length, inches.x, inches.y].map(compact);
    let words =
        format!("{length_in} inches. The table is {width_in}in by {depth_in}in; north is up.");
    group().children(stripes).child(text(xy(length * scale + 8.0, 7.0), 11.0, &words))
}
