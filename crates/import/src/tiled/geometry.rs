//! Where Tiled's cells lie: in the text of a drawing, and in the pixels that its objects are placed by.

use tiled::{Object, ObjectShape, Orientation, StaggerAxis, StaggerIndex};

use crate::drawing::{Spot, Tiling};

pub type Pixel = (f64, f64);

pub struct Lattice {
    orientation: Orientation,
    /// Every second column is set down. Otherwise every second row is set in.
    is_by_columns: bool,
    /// 1 if the odd ones are those that are moved, and 0 if the even.
    parity: i32,
    tile: Pixel,
    hexside: f64,
}

impl Lattice {
    pub fn of(map: &tiled::Map) -> Self {
        let is_hexes = map.orientation == Orientation::Hexagonal;
        Self {
            orientation: map.orientation,
            is_by_columns: map.stagger_axis == StaggerAxis::X,
            parity: (map.stagger_index == StaggerIndex::Odd).into(),
            tile: (map.tile_width.into(), map.tile_height.into()),
            hexside: map.hex_side_length.filter(|_| is_hexes).unwrap_or(0).into(),
        }
    }

    pub fn tiling(&self) -> Tiling {
        match self.orientation {
            Orientation::Hexagonal if self.is_by_columns => Tiling::FlatHexes,
            Orientation::Hexagonal => Tiling::PointedHexes,
            _ => Tiling::Squares,
        }
    }

    /// Its cells are diamonds, which a drawing turns upright.
    pub fn is_turned(&self) -> bool {
        matches!(self.orientation, Orientation::Isometric | Orientation::Staggered)
    }

    /// A staggered cell's place, in half cells along the stagger and whole ones across it.
    fn doubled(&self, x: i32, y: i32) -> (i32, i32) {
        let shift = |index: i32| i32::from(index.rem_euclid(2) == self.parity);
        if self.is_by_columns { (x, 2 * y + shift(x)) } else { (2 * x + shift(y), y) }
    }

    pub fn spot(&self, x: i32, y: i32) -> Spot {
        let (across, down) = self.doubled(x, y);
        let (column, line) = match self.orientation {
            Orientation::Hexagonal if self.is_by_columns => (2 * across, down),
            Orientation::Hexagonal => (across, down),
            Orientation::Staggered => {
                (2 * (down + across).div_euclid(2), (down - across).div_euclid(2))
            }
            _ => (2 * x, y),
        };
        Spot { line, column }
    }

    pub fn centre(&self, x: i32, y: i32) -> Pixel {
        let ((width, height), (across, down)) = (self.tile, self.doubled(x, y));
        let (across, down, x, y) = (f64::from(across), f64::from(down), f64::from(x), f64::from(y));
        match self.orientation {
            Orientation::Hexagonal | Orientation::Staggered if self.is_by_columns => {
                ((across * (width + self.hexside) + width) / 2.0, (down + 1.0) * height / 2.0)
            }
            Orientation::Hexagonal | Orientation::Staggered => {
                ((across + 1.0) * width / 2.0, (down * (height + self.hexside) + height) / 2.0)
            }
            Orientation::Isometric => ((x + 0.5) * height, (y + 0.5) * height),
            _ => ((x + 0.5) * width, (y + 0.5) * height),
        }
    }

    /// How far a pixel is from a cell's centre, in cells.
    pub fn cells_apart(&self, (x, y): Pixel, centre: Pixel) -> f64 {
        let width =
            if self.orientation == Orientation::Isometric { self.tile.1 } else { self.tile.0 };
        let (across, down) = ((x - centre.0) / width, (y - centre.1) / self.tile.1);
        match self.orientation {
            Orientation::Hexagonal => (across * across + down * down).sqrt() * 0.86,
            Orientation::Staggered => across.abs() + down.abs(),
            _ => across.abs().max(down.abs()),
        }
    }
}

/// An object's outline, on the map.
pub struct Outline(Vec<Pixel>);

impl Outline {
    /// None for a line or a text, which mark no cells. `offset` is that of its layer.
    pub fn of(object: &Object<'_>, offset: Pixel) -> Option<Self> {
        const SIDES: u32 = 32;
        let corners: Vec<(f32, f32)> = match object.shape {
            // A tile stands on its spot, where a shape hangs from it.
            ObjectShape::Rect { width, height } if object.tile_data().is_some() => {
                vec![(width / 2.0, -height / 2.0)]
            }
            ObjectShape::Rect { width, height } | ObjectShape::Capsule { width, height } => {
                vec![(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
            }
            ObjectShape::Ellipse { width, height } => (0..SIDES)
                .map(|side| libm::sincosf(side as f32 * std::f32::consts::TAU / SIDES as f32))
                .map(|(sin, cos)| ((1.0 + cos) * width / 2.0, (1.0 + sin) * height / 2.0))
                .collect(),
            ObjectShape::Polygon { ref points } => points.clone(),
            ObjectShape::Point(..) => vec![(0.0, 0.0)],
            _ => return None,
        };
        let (sin, cos) = libm::sincos(f64::from(object.rotation).to_radians());
        let origin = (f64::from(object.x) + offset.0, f64::from(object.y) + offset.1);
        let placed = corners.into_iter().map(|(x, y)| (f64::from(x), f64::from(y)));
        Some(Self(
            placed
                .map(|(x, y)| (origin.0 + x * cos - y * sin, origin.1 + x * sin + y * cos))
                .collect(),
        ))
    }

    pub fn corner_count(&self) -> usize {
        self.0.len()
    }

    pub fn middle(&self) -> Pixel {
        let count = self.0.len() as f64;
        self.0
            .iter()
            .fold((0.0, 0.0), |sum, corner| (sum.0 + corner.0 / count, sum.1 + corner.1 / count))
    }

    pub fn contains(&self, (x, y): Pixel) -> bool {
        let sides = self.0.iter().zip(self.0.iter().cycle().skip(1));
        let crosses = |(a, b): &(&Pixel, &Pixel)| {
            (a.1 > y) != (b.1 > y) && x < a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0)
        };
        sides.filter(crosses).count() % 2 == 1
    }
}
