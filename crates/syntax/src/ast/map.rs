use scn_diagnostic::Span;

use super::{Expr, Member, Name};

#[derive(Clone, Debug)]
pub struct Map {
    pub name: Name,
    pub title: Option<Name>,
    pub ground: Ground,
    pub backdrop: Option<Box<Backdrop>>,
    /// On an open table, an entry for each piece, set of walls and opening.
    pub legend: Vec<LegendEntry>,
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub doc: super::Doc,
    pub name: Name,
    pub title: Option<Name>,
    pub extents: Vec<Extent>,
}

/// Each name is a coordinate, or that of a place.
#[derive(Clone, Debug)]
pub enum Extent {
    Cell(Name),
    /// The columns and rows from one corner to the other.
    Block(Name, Name),
    Around {
        reach: i64,
        centre: Name,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cells {
    Squares,
    /// Pointed, with the second row set in however they are drawn.
    Hexes,
    PointedHexes,
    FlatHexes,
}

impl Cells {
    /// Whether the drawing says which rows or columns are shifted.
    pub fn has_stagger_as_drawn(self) -> bool {
        matches!(self, Self::PointedHexes | Self::FlatHexes)
    }
}

#[derive(Clone, Debug)]
pub enum Ground {
    Grid(Grid),
    Areas(Areas),
    Table(OpenTable),
}

/// Each `usize` indexes the map's legend.
#[derive(Clone, Debug, Default)]
pub struct Areas {
    pub areas: Vec<(usize, Spot)>,
    pub links: Vec<Link>,
}

/// `drawn as "FILE"`
#[derive(Clone, Debug)]
pub struct Backdrop {
    pub path: Name,
    /// The corners after `box`.
    pub part: Option<[Spot; 2]>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub from: Name,
    pub to: Vec<Name>,
    /// The terrain on it, if any.
    pub entry: Option<usize>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub cells: Cells,
    pub with_hexsides: bool,
    /// If the cells are numbered, the number of the top left one.
    pub first_number: Option<Name>,
    /// The rows of the drawing, without the `|` before each.
    pub drawing: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct LegendEntry {
    pub symbol: Name,
    pub terrain: Name,
    pub name: Option<Name>,
    pub title: Option<Name>,
    /// A kind of unit that starts here, and its side.
    pub unit: Option<(Name, Name)>,
    pub members: Vec<Member>,
    /// All of the entry, area, link, piece, `walled by` or opening, without its doc comment.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct OpenTable {
    pub width: Expr,
    pub depth: Expr,
    pub pieces: Vec<Piece>,
}

/// `entry` and `walls` index the map's legend.
#[derive(Clone, Debug)]
pub struct Piece {
    pub entry: usize,
    pub shape: Shape,
    /// From `box`, `circle`, `polygon` or `line` to its last spot or its radius.
    pub shape_span: Span,
    pub level: i64,
    pub is_stairs: bool,
    pub storeys: i64,
    pub walls: Option<usize>,
    pub openings: Vec<Opening>,
}

#[derive(Clone, Debug)]
pub struct Opening {
    pub entry: usize,
    pub at: Spot,
    pub width: Option<Expr>,
}

/// How far east and how far south.
pub type Spot = [Expr; 2];

#[derive(Clone, Debug)]
pub enum Shape {
    Box(Spot, Spot),
    Circle(Spot, Expr),
    Polygon(Vec<Spot>),
    Line(Vec<Spot>),
}
