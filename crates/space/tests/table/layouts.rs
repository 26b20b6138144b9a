//! Tables for the tests and the benchmark, written in inches.

use scn_space::table::{Feature, Going, INCH, Length, Point, Role, Shape, Table, walls_around};

/// The radius of a usual base.
pub const BASE: i64 = INCH / 2;

pub fn inches(length: f64) -> i64 {
    (length * INCH as f64).round() as i64
}

pub fn at(x: f64, y: f64) -> Point {
    Point::new(inches(x), inches(y))
}

pub fn line(points: &[(f64, f64)]) -> Shape {
    Shape::Line(points.iter().map(|&(x, y)| at(x, y)).collect())
}

pub fn polygon(points: &[(f64, f64)]) -> Shape {
    Shape::Polygon(points.iter().map(|&(x, y)| at(x, y)).collect())
}

pub fn rectangle(x: f64, y: f64, width: f64, depth: f64) -> Shape {
    polygon(&[(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)])
}

pub fn circle(x: f64, y: f64, radius: f64) -> Shape {
    Shape::Circle { centre: at(x, y), radius: inches(radius) }
}

/// Features with what they do to movement and sight.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub features: Vec<Feature>,
    pub goings: Vec<Going>,
    pub opaque: Vec<bool>,
    pub doors: Vec<usize>,
}

impl Layout {
    pub fn with(self, shape: Shape, going: Going) -> Self {
        self.with_feature(Feature::plain(shape), going)
    }

    pub fn with_raised(self, role: Role, level: u8, shape: Shape) -> Self {
        self.with_feature(Feature { shape, level, storeys: 0, role }, Going::Free)
    }

    /// Whatever hinders movement also blocks sight.
    pub fn with_feature(mut self, feature: Feature, going: Going) -> Self {
        self.features.push(feature);
        self.goings.push(going);
        self.opaque.push(going != Going::Free);
        self
    }

    /// A floor, walls, and open doors 1.5in wide.
    pub fn with_house(mut self, outline: Shape, doors: &[(f64, f64)]) -> Self {
        let openings: Vec<_> =
            doors.iter().map(|&(x, y)| (at(x, y), Length(inches(1.5)))).collect();
        let (walls, doors) = walls_around(&outline, &openings).unwrap();
        self = self.with(outline, Going::Free);
        for wall in walls {
            self = self.with(wall, Going::Blocked);
        }
        for door in doors {
            self.doors.push(self.features.len());
            self = self.with(door, Going::Free);
        }
        self
    }

    /// Shuts the doors whose bits are set, and opens the others.
    pub fn shut(&mut self, bits: u32) {
        for (bit, &door) in self.doors.iter().enumerate() {
            self.opaque[door] = bits >> bit & 1 == 1;
            self.goings[door] = if self.opaque[door] { Going::Shut } else { Going::Free };
        }
    }

    pub fn table(&self) -> Table {
        Table::new(Length::inches(72), Length::inches(48), self.features.clone()).unwrap()
    }
}

/// Sixteen houses with 24 doors, among walls, hedges, rocks and woods, with one roof to climb.
pub fn town() -> Layout {
    let mut town = Layout::default();
    for house in 0..16 {
        let (x, y) = (f64::from(house % 8) * 8.0 + 5.0, f64::from(house / 8) * 11.0 + 16.0);
        let skew = f64::from(house % 3) * 0.4;
        let corners = [(x, y), (x + 5.0, y + skew), (x + 5.0 - skew, y + 5.0), (x, y + 5.0)];
        let doors = [(x + 2.0, y), (x + 2.5, y + 5.0)];
        let doors = if house % 2 == 0 { &doors[..] } else { &doors[1..] };
        town = town.with_house(polygon(&corners), doors);
    }
    for plot in 0..12 {
        let (x, y) = (f64::from(plot % 6) * 11.0 + 3.0, f64::from(plot / 6) * 34.0 + 2.0);
        let wood = [
            (x, y + 1.0),
            (x + 3.0, y),
            (x + 5.0, y + 2.0),
            (x + 3.0, y + 2.5),
            (x + 2.0, y + 5.0),
        ];
        town = town
            .with(
                if plot % 3 == 0 { circle(x + 2.0, y + 2.0, 2.5) } else { polygon(&wood) },
                Going::Slow(200),
            )
            .with(line(&[(x, y + 8.0), (x + 6.0, y + 8.5), (x + 7.0, y + 6.0)]), Going::Blocked)
            .with(line(&[(x + 9.0, y), (x + 9.0, y + 7.0)]), Going::Toll(Length::inches(1)))
            .with(rectangle(x, y, 8.0, 7.0), Going::Free)
            .with(rectangle(x + 1.0, y + 9.0, 3.0, 2.0), Going::Free);
        town = match plot % 2 {
            0 => town.with(circle(x + 7.0, y + 2.0, 0.7), Going::Blocked),
            _ => town.with(rectangle(x + 6.0, y + 1.0, 1.0, 2.0), Going::Blocked),
        };
    }
    town.with_raised(Role::Deck, 1, rectangle(5.0, 16.0, 5.0, 5.0)).with_raised(
        Role::Stairs,
        1,
        rectangle(3.0, 17.0, 2.0, 2.0),
    )
}
