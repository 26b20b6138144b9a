//! The parts of a picture, for a page that puts them together and moves them about.

use scn_engine::{MapView, View};
use serde::Serialize;
use ts_rs::TS;

use super::counter::STRIP;
use super::lattice::Lattice;
use super::terrain::Brush;
use super::token::{self, Figure, Token};
use super::xml::{Element, group, shape};
use super::{grid, legend, stacks, table};
use crate::forces::{Force, forces, is_on_map};
use crate::geometry::{Outline, Xy};
use crate::look::{self, Paint};

/// Lengths are in the picture's pixels. Markup is SVG, and all text in it is escaped.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Board {
    /// It does not depend on the units, and so seldom changes.
    pub ground: Option<Ground>,
    /// In the order of painting.
    pub tokens: Vec<BoardToken>,
    /// The markup of the tokens, each centred on the origin and with a radius of 10.
    pub faces: Vec<String>,
    /// The handle and the face of each counter and each picture that is off the map.
    pub spares: Vec<(u32, usize)>,
    /// One for each of the view's sides.
    pub liveries: Vec<SideStyle>,
    pub key: Vec<KeyEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Ground {
    /// Coordinates are written just outside this.
    pub size: (f64, f64),
    /// The pixels in an inch of a table, or in the width of a cell.
    pub scale: f64,
    /// The terrain and the names of places, with the textures that the key uses too.
    pub markup: String,
    /// One for each of the map's places.
    pub sites: Vec<PlaceShape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PlaceShape {
    pub middle: (f64, f64),
    pub is_line: bool,
    /// The markup of its bare shape.
    pub outline: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BoardToken {
    pub handle: u32,
    pub at: (f64, f64),
    pub radius: f64,
    /// Its place in [`Board::faces`].
    pub face: usize,
    /// For a square counter: the share of its height that shows, from the bottom up.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub showing: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SideStyle {
    pub side: String,
    pub colour: &'static str,
    /// Markup like that of [`Board::faces`].
    pub face: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct KeyEntry {
    pub words: String,
    /// Markup 36 wide and 22 high.
    pub swatch: String,
}

/// A token's radius as a share of its cell's width. Hexes and areas leave room for their names.
const TOKEN_SHARE: f64 = 0.23;
const TOKEN_SHARE_OF_SQUARE: f64 = 0.34;

pub fn board(view: &View) -> Board {
    parts(view, true)
}

/// For one who already has the ground of the same map, which takes longest to draw.
pub fn board_without_ground(view: &View) -> Board {
    parts(view, false)
}

fn parts(view: &View, with_ground: bool) -> Board {
    let forces = forces(view);
    let liveries = forces.iter().filter_map(|force| {
        let token = Token::of_force(force);
        Some(SideStyle { side: force.side?.name.clone(), colour: token.colour, face: face(token) })
    });
    let mut board = Board {
        ground: None,
        tokens: Vec::new(),
        faces: Vec::new(),
        spares: Vec::new(),
        liveries: liveries.collect(),
        key: Vec::new(),
    };
    for force in &forces {
        for unit in force
            .units
            .iter()
            .filter(|unit| !is_on_map(unit) && (unit.counter.is_some() || unit.picture.is_some()))
        {
            let face = board.number_face(Token::of_force(force).for_unit(unit));
            board.spares.push((unit.handle, face));
        }
    }
    let Some(map) = &view.map else { return board };
    let (paints, mut brush) = (look::paints(map), Brush::default());
    board.key = (legend::meanings(map, &paints, &view.units, &mut brush).into_iter())
        .map(|(swatch, words)| KeyEntry { words, swatch: swatch.to_string() })
        .collect();
    board.ground = with_ground.then(|| ground(map, &paints, brush));
    for Figure { unit, token, centre, radius, is_overlapped } in figures(map, &forces) {
        let (at, radius, face) = (pair(centre), tenths(radius), board.number_face(token));
        let showing = token.counter.map(|_| if is_overlapped { STRIP } else { 1.0 });
        board.tokens.push(BoardToken { handle: unit.handle, at, radius, face, showing });
    }
    board
}

impl Board {
    /// The place of a token's face in `faces`, to which it is added if it is new.
    fn number_face(&mut self, token: Token<'_>) -> usize {
        let markup = face(token);
        self.faces.iter().position(|known| *known == markup).unwrap_or_else(|| {
            self.faces.push(markup);
            self.faces.len() - 1
        })
    }
}

fn ground(map: &MapView, paints: &[Paint], mut brush: Brush) -> Ground {
    let dressed = |picture: Element, brush: &Brush| {
        group().children([brush.definitions(), picture]).to_string()
    };
    let Some(inches) = map.table.map(Xy::from) else {
        let lattice = Lattice::of(map);
        let outlines = map.places.iter().map(|place| match place.cells.len() {
            1 => lattice.cell(place),
            _ => Outline::Line(lattice.edge(place).into()),
        });
        return Ground {
            size: pair(lattice.size()),
            scale: lattice.pitch,
            markup: dressed(grid::draw(map, paints, &[], &mut brush).picture, &brush),
            sites: outlines.map(site).collect(),
        };
    };
    let scale = table::scale(inches);
    let outlines = map.places.iter().map(|place| match &place.piece {
        Some(piece) => Outline::scaled(&piece.shape, scale),
        None => Outline::Circle(inches * (scale / 2.0), 0.0),
    });
    Ground {
        size: pair(inches * scale),
        scale,
        markup: dressed(table::draw(map, inches, &[], &mut brush).picture, &brush),
        sites: outlines.map(site).collect(),
    }
}

fn figures<'a>(map: &MapView, forces: &'a [Force<'a>]) -> Vec<Figure<'a>> {
    match map.table {
        Some(inches) => {
            let scale = table::scale(inches.into());
            table::figures(forces, &look::pieces(map, scale), scale)
        }
        None if map.hexes || map.links.is_some() => stacks::figures(map, forces, TOKEN_SHARE),
        None => stacks::figures(map, forces, TOKEN_SHARE_OF_SQUARE),
    }
}

fn site(outline: Outline) -> PlaceShape {
    let (middle, is_line) = (pair(outline.middle()), outline.is_line());
    PlaceShape { middle, is_line, outline: shape(&outline).to_string() }
}

fn face(token: Token<'_>) -> String {
    token::layer([token.draw(Xy::default(), token::RADIUS)]).to_string()
}

fn pair(at: Xy) -> (f64, f64) {
    (tenths(at.x), tenths(at.y))
}

fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}
