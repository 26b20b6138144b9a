//! Changes made on a map, as small edits to its text. The text is the only model: nothing here keeps
//! a map of its own, and no edit touches a comment or the layout round it.
//!
//! Internal to `scn`: nothing here is a stable API.

mod canvas;
mod declarations;
mod grid;
mod outline;
mod palette;
mod pieces;
mod sheet;
mod text;
mod units;

pub use declarations::set_option;
pub use outline::{Form, Outline, Xy};
pub use palette::Palette;
pub use pieces::PieceMark;
pub use sheet::Sheet;
pub use text::Edit;
pub use units::Position;

use scn_diagnostic::Span;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a gesture cannot be made, in a sentence.
pub type Refusal = String;

/// A `place` is an index into the view's places, and a `unit` a handle. Lengths are in inches.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Gesture {
    /// A `brush` is the text of one of the palette's.
    Paint {
        cells: Vec<usize>,
        brush: String,
    },
    /// Each is given by the cells on its two sides. With no brush they are rubbed out.
    PaintHexsides {
        between: Vec<[usize; 2]>,
        brush: Option<String>,
    },
    AddColumn,
    AddRow,
    AddPiece {
        terrain: String,
        outline: Outline,
        walls: Option<String>,
    },
    /// Its openings keep their places along its sides.
    Reshape {
        place: usize,
        outline: Outline,
    },
    Cut {
        place: usize,
        at: Xy,
        terrain: String,
    },
    MoveOpening {
        place: usize,
        to: Xy,
    },
    /// A piece, or an opening in one.
    DeletePiece {
        place: usize,
    },
    PlaceUnit {
        kind: String,
        side: String,
        at: Position,
    },
    MoveUnit {
        unit: u32,
        to: Position,
    },
    DeleteUnit {
        unit: u32,
    },
    /// `look` is a word that `drawn as` takes.
    DeclareTerrain {
        title: String,
        look: String,
    },
}

/// Something that can be clicked.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    Place(usize),
    Unit(u32),
}

/// What can be done to a map.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Marks {
    /// Why the map itself cannot be changed, if it cannot.
    pub locked: Option<Refusal>,
    pub palette: Palette,
    pub pieces: Vec<PieceMark>,
    /// The units that have a line of the set-up to themselves, and so can be moved.
    pub loose_units: Vec<u32>,
    /// On a table: the inches that a spot is rounded to.
    pub step: f64,
}

impl Sheet<'_> {
    pub fn marks(&self) -> Marks {
        Marks {
            locked: self.map_node().err(),
            palette: Palette::of(self),
            pieces: pieces::marks(self),
            loose_units: units::loose(self),
            step: self.measure().step(),
        }
    }

    /// Where something is written.
    pub fn source_of(&self, thing: Thing) -> Option<Span> {
        match (thing, self.map().grid()) {
            (Thing::Unit(handle), _) => units::source_of(self, handle),
            (Thing::Place(place), Some(grid)) => {
                grid.spans.cells.iter().chain(&grid.spans.hexsides).nth(place).copied()
            }
            (Thing::Place(place), None) => Some(self.map().legend.get(place)?.span),
        }
    }

    /// No two of the edits overlap. It does not check that the rules allow the result.
    pub fn edits(&self, gesture: &Gesture) -> Result<Vec<Edit>, Refusal> {
        match gesture {
            Gesture::Paint { cells, brush } => grid::paint(self, cells, brush),
            Gesture::PaintHexsides { between, brush } => {
                grid::paint_hexsides(self, between, brush.as_deref())
            }
            Gesture::AddColumn => grid::grow(self, (1, 0)),
            Gesture::AddRow => grid::grow(self, (0, 1)),
            Gesture::AddPiece { terrain, outline, walls } => {
                pieces::add(self, terrain, outline, walls.as_deref())
            }
            Gesture::Reshape { place, outline } => pieces::reshape(self, *place, outline),
            Gesture::Cut { place, at, terrain } => pieces::cut(self, *place, *at, terrain),
            Gesture::MoveOpening { place, to } => pieces::move_opening(self, *place, *to),
            Gesture::DeletePiece { place } => pieces::delete(self, *place),
            Gesture::PlaceUnit { kind, side, at } => units::place(self, kind, side, *at),
            Gesture::MoveUnit { unit, to } => units::shift(self, *unit, Some(*to)),
            Gesture::DeleteUnit { unit } => units::shift(self, *unit, None),
            Gesture::DeclareTerrain { title, look } => declarations::terrain(self, title, look),
        }
    }
}
