//! Where the cells of a map lie on the page.

use scn_engine::{MapView, PlaceView};

use crate::geometry::{Outline, Rect, Xy, xy};

const SQRT_3: f64 = 1.732_050_807_568_877_2;
/// The most pixels that a map takes each way, unless its cells would be too small.
const ROOM: f64 = 1200.0;
const SMALLEST_CELL: f64 = 32.0;
/// In smaller cells there is no room for a coordinate.
pub const ROOMY_CELL: f64 = 56.0;
/// The room round a map of areas for their names.
const AREA_MARGIN: Xy = xy(90.0, 70.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Tiling {
    Hexes,
    Squares,
    /// Discs with room between them for links. `step` is the pixels from one column to the next.
    Areas {
        step: f64,
    },
}

pub struct Lattice {
    pub tiling: Tiling,
    pub columns: i32,
    pub rows: i32,
    /// The width of a cell from side to side, in pixels.
    pub pitch: f64,
    /// The hexes have flat tops. They are laid out as pointed ones, with east and south exchanged.
    pub is_flat: bool,
    shifts_first: bool,
}

impl Lattice {
    pub fn of(map: &MapView) -> Self {
        let cells = || map.places.iter().flat_map(|place| &place.cells);
        let columns = cells().map(|cell| cell.0 + 1).max().unwrap_or(1);
        let rows = cells().map(|cell| cell.1 + 1).max().unwrap_or(1);
        let fitting = ROOM / f64::from(columns.max(rows));
        let smallest = if map.numbered_from.is_some() { ROOMY_CELL } else { SMALLEST_CELL };
        let (tiling, pitch) = match (&map.links, map.hexes) {
            (Some(_), _) => {
                let nearest = closest_pair(map);
                let step = fitting.clamp(2.0 * SMALLEST_CELL / nearest, 190.0 / nearest);
                (Tiling::Areas { step }, (0.6 * step * nearest).min(100.0))
            }
            (None, true) => (Tiling::Hexes, fitting.clamp(smallest, 124.0)),
            (None, false) => (Tiling::Squares, fitting.clamp(smallest, 84.0)),
        };
        let (is_flat, shifts_first) = (map.flat_topped, map.shifts_first);
        Self { tiling, columns, rows, pitch, is_flat, shifts_first }
    }

    /// From the page to the layout of pointed hexes, or back.
    fn turned(&self, at: Xy) -> Xy {
        if self.is_flat { xy(at.y, at.x) } else { at }
    }

    /// The length of a hexside.
    pub fn side(&self) -> f64 {
        match self.tiling {
            Tiling::Hexes => self.pitch / SQRT_3,
            Tiling::Squares => self.pitch,
            Tiling::Areas { .. } => self.pitch / 2.0,
        }
    }

    pub fn size(&self) -> Xy {
        let (columns, rows) = (f64::from(self.columns), f64::from(self.rows));
        match self.tiling {
            Tiling::Hexes => {
                let Xy { x: along, y: lines } = self.turned(xy(columns, rows));
                self.turned(xy((along + 0.5) * self.pitch, (1.5 * lines + 0.5) * self.side()))
            }
            Tiling::Squares => xy(columns, rows) * self.pitch,
            Tiling::Areas { step } => xy(columns - 1.0, rows - 1.0) * step + AREA_MARGIN * 2.0,
        }
    }

    /// The rectangle that just holds the cells. An area counts as a square one step wide.
    pub fn extent(&self) -> Rect {
        match self.tiling {
            Tiling::Areas { step } => {
                Rect::around(self.size() * 0.5, xy(self.columns.into(), self.rows.into()) * step)
            }
            _ => Rect::of_size(self.size()),
        }
    }

    pub fn centre(&self, (column, row): (i32, i32)) -> Xy {
        let (east, south) = (f64::from(column), f64::from(row));
        match self.tiling {
            Tiling::Hexes => {
                let Xy { x: along, y: line } = self.turned(xy(east, south));
                let shift = if (line % 2.0 == 0.0) == self.shifts_first { 0.5 } else { 0.0 };
                self.turned(xy(
                    (along + 0.5 + shift) * self.pitch,
                    (1.5 * line + 1.0) * self.side(),
                ))
            }
            Tiling::Squares => xy(east + 0.5, south + 0.5) * self.pitch,
            Tiling::Areas { step } => xy(east, south) * step + AREA_MARGIN,
        }
    }

    /// The centres of the two cells that a hexside parts, or that of a cell twice.
    pub fn link(&self, place: &PlaceView) -> [Xy; 2] {
        [place.cells.first(), place.cells.last()]
            .map(|cell| self.centre(cell.copied().unwrap_or_default()))
    }

    pub fn middle(&self, place: &PlaceView) -> Xy {
        let [one, other] = self.link(place);
        one.midway(other)
    }

    pub fn edge(&self, hexside: &PlaceView) -> [Xy; 2] {
        let [one, other] = self.link(hexside);
        let half = (other - one).across().with_length(self.side() / 2.0);
        [one.midway(other) - half, one.midway(other) + half]
    }

    pub fn cell(&self, place: &PlaceView) -> Outline {
        let centre = self.middle(place);
        let corner =
            |index| centre + self.turned(Xy::heading(60.0 * f64::from(index))) * self.side();
        match self.tiling {
            Tiling::Hexes => Outline::Polygon((0..6).map(corner).collect()),
            Tiling::Squares => {
                Outline::Polygon(Rect::around(centre, xy(self.pitch, self.pitch)).corners().into())
            }
            Tiling::Areas { .. } => Outline::Circle(centre, self.pitch / 2.0),
        }
    }

    /// Where a named place has its name: in the top of a cell, or over an area. The top of a flat
    /// hex is taken by its coordinate, so there it is in the foot.
    pub fn name_spot(&self, place: &PlaceView) -> Xy {
        let height = match self.tiling {
            Tiling::Areas { .. } => self.pitch / 2.0 + 9.0,
            _ if self.is_flat => self.pitch * -0.39,
            _ => self.pitch * 0.27,
        };
        self.middle(place) - xy(0.0, height)
    }
}

/// How far apart the nearest two areas are, in columns.
fn closest_pair(map: &MapView) -> f64 {
    let spots: Vec<Xy> = (map.places.iter())
        .filter_map(|place| match place.cells[..] {
            [(column, row)] => Some(xy(column.into(), row.into())),
            _ => None,
        })
        .collect();
    let gaps = (spots.iter().enumerate())
        .flat_map(|(index, &one)| spots[..index].iter().map(move |&other| (other - one).length()));
    gaps.reduce(f64::min).unwrap_or(1.0).max(1.0)
}
