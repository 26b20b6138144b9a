//! A view as one self-contained SVG picture: a heading, the map, the forces and a key.
//!
//! It has no scripts, style sheets or links, so it can be shown anywhere or put inside a web page.

mod board;
mod coordinates;
mod counter;
mod faces;
mod grid;
mod hexsides;
mod labels;
mod lattice;
mod legend;
mod pictures;
mod regions;
mod stacks;
mod style;
mod symbols;
mod table;
mod terrain;
mod textures;
mod token;
mod xml;

use scn_engine::View;

pub use self::board::{
    Board, BoardToken, Ground, KeyEntry, PlaceShape, SideStyle, board, board_without_ground,
};
pub use self::faces::{Face, faces};
pub use self::pictures::picture_definitions;
use self::style::{FAINT_INK, INK, PAPER, SANS, SERIF, shortened};
use self::terrain::Brush;
use self::xml::{Drawing, element, group, rectangle, text};
use crate::forces::forces;
use crate::geometry::{Rect, xy};
use crate::look;

const MARGIN: f64 = 36.0;
const NARROWEST: f64 = 520.0;

/// The same view and title always give the same text. With no map, there are only the forces.
pub fn draw(view: &View, title: &str) -> String {
    let (forces, mut brush) = (forces(view), Brush::default());
    let painted = view.map.as_ref().map(|map| (map, look::paints(map)));
    let map = painted.as_ref().map(|(map, paints)| match map.table {
        Some(inches) => table::draw(map, inches.into(), &forces, &mut brush),
        None => grid::draw(map, paints, &forces, &mut brush),
    });
    let width = map.as_ref().map_or(0.0, |map| map.size.x).max(NARROWEST);
    let key =
        painted.and_then(|(map, paints)| legend::key(map, &paints, &view.units, width, &mut brush));
    let parts = [Some(heading(view, title, width)), map, legend::forces(&forces, width), key];

    let mut top = MARGIN / 2.0;
    let mut placed = Vec::new();
    for Drawing { picture, size } in parts.into_iter().flatten() {
        placed.push(picture.moved(xy(MARGIN + (width - size.x) / 2.0, top)));
        top += size.y + 6.0;
    }
    let page = xy((width + 2.0 * MARGIN).ceil(), (top + 6.0).ceil());
    let svg = element("svg")
        .set("xmlns", "http://www.w3.org/2000/svg")
        .sized(page)
        .set("viewBox", &format!("0 0 {page}"))
        .set("role", "img")
        .set("font-family", SANS)
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .fill(INK)
        .rows([element("title").words(title), brush.definitions()])
        .rows(pictures::definitions(view.pictures()))
        .rows([rectangle(Rect::of_size(page)).fill(PAPER)])
        .rows(placed);
    format!("{svg}\n")
}

/// Its height leaves room for the coordinates above the map.
fn heading(view: &View, title: &str, width: f64) -> Drawing {
    let moment = match (view.turn, &view.phase) {
        (0, None) => "Set-up".to_owned(),
        (0, Some(phase)) => format!("Set-up: {phase}"),
        (turn, None) => format!("Turn {turn}"),
        (turn, Some(phase)) => format!("Turn {turn}: {phase}"),
    };
    let subtitle = match view.map.as_ref().filter(|map| map.title != title) {
        Some(map) => format!("{} · {moment}", map.title),
        None => moment,
    };
    let picture = group().rows([
        text(xy(0.0, 26.0), 26.0, &shortened(title, 27.0, width)).set("font-family", SERIF),
        text(xy(0.0, 47.0), 14.0, &shortened(&subtitle, 14.0, width)).fill(FAINT_INK),
    ]);
    Drawing { picture, size: xy(width, 74.0) }
}
