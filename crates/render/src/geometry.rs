//! Plane geometry for drawings. x runs east and y south.

use std::ops::{Add, Mul, Sub};

use scn_engine::ShapeView;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Xy {
    pub x: f64,
    pub y: f64,
}

pub const fn xy(x: f64, y: f64) -> Xy {
    Xy { x, y }
}

impl Xy {
    /// One step on a bearing, in degrees clockwise from north.
    pub fn heading(degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        xy(sin, -cos)
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn with_length(self, length: f64) -> Self {
        self * (length / self.length().max(f64::EPSILON))
    }

    /// Turned a quarter anticlockwise.
    pub fn across(self) -> Self {
        xy(self.y, -self.x)
    }

    pub fn midway(self, other: Self) -> Self {
        (self + other) * 0.5
    }
}

impl From<(f64, f64)> for Xy {
    fn from((x, y): (f64, f64)) -> Self {
        xy(x, y)
    }
}

impl Add for Xy {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        xy(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Xy {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        xy(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Xy {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        xy(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub low: Xy,
    pub high: Xy,
}

impl Rect {
    pub fn of_size(size: Xy) -> Self {
        Self { low: Xy::default(), high: size }
    }

    pub fn around(centre: Xy, size: Xy) -> Self {
        Self { low: centre - size * 0.5, high: centre + size * 0.5 }
    }

    pub fn size(self) -> Xy {
        self.high - self.low
    }

    pub fn area(self) -> f64 {
        self.size().x * self.size().y
    }

    pub fn centre(self) -> Xy {
        self.low.midway(self.high)
    }

    /// Clockwise from the north-west.
    pub fn corners(self) -> [Xy; 4] {
        [self.low, xy(self.high.x, self.low.y), self.high, xy(self.low.x, self.high.y)]
    }

    pub fn nearest_to(self, point: Xy) -> Xy {
        xy(point.x.max(self.low.x).min(self.high.x), point.y.max(self.low.y).min(self.high.y))
    }

    pub fn contains(self, point: Xy) -> bool {
        self.nearest_to(point) == point
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low.x < other.high.x
            && other.low.x < self.high.x
            && self.low.y < other.high.y
            && other.low.y < self.high.y
    }
}

#[derive(Clone, Debug)]
pub enum Outline {
    Polygon(Vec<Xy>),
    Line(Vec<Xy>),
    Circle(Xy, f64),
}

impl Outline {
    pub fn scaled(shape: &ShapeView, scale: f64) -> Self {
        let all = |spots: &[(f64, f64)]| spots.iter().map(|&spot| Xy::from(spot) * scale).collect();
        match shape {
            ShapeView::Polygon(corners) => Self::Polygon(all(corners)),
            ShapeView::Line(corners) => Self::Line(all(corners)),
            ShapeView::Circle { centre, radius } => {
                Self::Circle(Xy::from(*centre) * scale, radius * scale)
            }
        }
    }

    pub fn is_line(&self) -> bool {
        matches!(self, Self::Line(_))
    }

    /// The line itself, or the way once round an area.
    pub fn edge(&self) -> Vec<Xy> {
        match self {
            Self::Line(corners) => corners.clone(),
            Self::Polygon(corners) => corners.iter().chain(corners.first()).copied().collect(),
            Self::Circle(centre, radius) => (0..=24)
                .map(|step| *centre + Xy::heading(15.0 * f64::from(step)) * *radius)
                .collect(),
        }
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Circle(centre, radius) => Rect::around(*centre, xy(2.0, 2.0) * *radius),
            Self::Polygon(corners) | Self::Line(corners) => {
                let first = corners.first().copied().unwrap_or_default();
                corners.iter().fold(Rect { low: first, high: first }, |Rect { low, high }, at| {
                    Rect {
                        low: xy(low.x.min(at.x), low.y.min(at.y)),
                        high: xy(high.x.max(at.x), high.y.max(at.y)),
                    }
                })
            }
        }
    }

    /// A point that stands for the whole: on a line, and if possible in an area.
    pub fn middle(&self) -> Xy {
        let centre = self.bounds().centre();
        let on_edge = match self {
            Self::Line(corners) => corners,
            Self::Polygon(corners) if !self.contains(centre) => corners,
            _ => return centre,
        };
        (on_edge.windows(2).map(|ends| ends[0].midway(ends[1])))
            .min_by(|a, b| (*a - centre).length().total_cmp(&(*b - centre).length()))
            .unwrap_or(centre)
    }

    pub fn contains(&self, point: Xy) -> bool {
        match self {
            Self::Line(_) => false,
            Self::Circle(centre, radius) => (point - *centre).length() <= *radius,
            Self::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let crossed = edges.filter(|(a, b)| {
                    (a.y > point.y) != (b.y > point.y)
                        && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
                });
                crossed.count() % 2 == 1
            }
        }
    }
}

/// Points about `spacing` apart along a line, none of them on a corner.
pub fn spread_along(corners: &[Xy], spacing: f64) -> impl Iterator<Item = Xy> {
    // A line may run far off a small table, so its length is no bound on the work.
    const MOST_PER_STRETCH: f64 = 1000.0;
    corners.windows(2).flat_map(move |ends| {
        let (start, stretch) = (ends[0], ends[1] - ends[0]);
        let count = (stretch.length() / spacing).round().clamp(1.0, MOST_PER_STRETCH);
        (0..count as u32).map(move |index| start + stretch * ((f64::from(index) + 0.5) / count))
    })
}

/// A round number of inches that goes at most sixteen times into the table's longer side.
pub fn ruler_step(inches: Xy) -> f64 {
    let longer = inches.x.max(inches.y);
    let steps = [1.0, 2.0, 3.0, 6.0, 12.0, 24.0, 60.0, 120.0];
    steps.into_iter().find(|step| longer / step <= 16.0).unwrap_or((longer / 1600.0).ceil() * 100.0)
}
