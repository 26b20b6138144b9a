//! Shapes on a table, and how their numbers are written.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Inches east and south.
pub type Xy = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "OutlineForm")]
pub enum Form {
    Box,
    Circle,
    Polygon,
    Line,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Outline {
    pub form: Form,
    /// Two opposite corners of a box, the centre of a circle, or all the corners of the others.
    pub spots: Vec<Xy>,
    /// Only of a circle.
    pub radius: f64,
}

pub fn distance(one: Xy, other: Xy) -> f64 {
    ((one[0] - other[0]).powi(2) + (one[1] - other[1]).powi(2)).sqrt()
}

fn between(from: Xy, to: Xy, share: f64) -> Xy {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

impl Outline {
    pub(crate) fn is_whole(&self) -> bool {
        let count = self.spots.len();
        self.spots.as_flattened().iter().all(|number| number.is_finite())
            && match self.form {
                Form::Box => count == 2,
                Form::Circle => count == 1,
                Form::Polygon => count >= 3,
                Form::Line => count >= 2,
            }
    }

    fn sides(&self) -> Vec<[Xy; 2]> {
        let corners = match (self.form, &self.spots[..]) {
            (Form::Box, &[a, b]) => vec![a, [b[0], a[1]], b, [a[0], b[1]], a],
            (Form::Polygon, [first, ..]) => [&self.spots[..], &[*first]].concat(),
            _ => self.spots.clone(),
        };
        corners.windows(2).map(|ends| [ends[0], ends[1]]).collect()
    }

    /// The side that is nearest to a spot, and how far along it the nearest point is.
    fn foot(&self, spot: Xy) -> Option<(usize, f64)> {
        let feet = self.sides().into_iter().enumerate().map(|(index, [from, to])| {
            let along: f64 = (0..2).map(|it| (spot[it] - from[it]) * (to[it] - from[it])).sum();
            let share = (along / distance(from, to).powi(2).max(1e-9)).clamp(0.0, 1.0);
            (distance(spot, between(from, to, share)), index, share)
        });
        feet.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, index, share)| (index, share))
    }

    /// The nearest point of its edge.
    pub(crate) fn nearest(&self, spot: Xy) -> Xy {
        match self.foot(spot).map(|(side, share)| (self.sides()[side], share)) {
            Some(([from, to], share)) => between(from, to, share),
            None => {
                between(self.spots[0], spot, self.radius / distance(self.spots[0], spot).max(1e-9))
            }
        }
    }

    /// Where a point of its edge goes when it takes another shape.
    pub(crate) fn carry(&self, spot: Xy, to: &Self) -> Xy {
        match self.foot(spot) {
            _ if self.spots.len() != to.spots.len() => to.nearest(spot),
            Some((side, share)) => between(to.sides()[side][0], to.sides()[side][1], share),
            None => to.nearest([0, 1].map(|it| spot[it] + to.spots[0][it] - self.spots[0][it])),
        }
    }
}

/// The unit of a table's bare numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    suffix: &'static str,
    inches: f64,
}

const INCH: Measure = Measure { suffix: "in", inches: 1.0 };
const METRIC: [Measure; 2] =
    [Measure { suffix: "cm", inches: 1.0 / 2.54 }, Measure { suffix: "mm", inches: 1.0 / 25.4 }];
const FOOT: Measure = Measure { suffix: "ft", inches: 12.0 };

impl Measure {
    pub fn of_width(width: &str) -> Self {
        METRIC.into_iter().find(|unit| width.ends_with(unit.suffix)).unwrap_or(INCH)
    }

    /// Half an inch, or a centimetre.
    pub fn step(self) -> f64 {
        if self == INCH { 0.5 } else { METRIC[0].inches }
    }

    /// In inches. None for one that is worked out.
    pub fn read(self, written: &str) -> Option<f64> {
        let mut units = METRIC.into_iter().chain([INCH, FOOT]);
        let with_unit = units.find_map(|unit| Some((written.strip_suffix(unit.suffix)?, unit)));
        let (number, unit) = with_unit.unwrap_or((written, self));
        let is_number = number.bytes().all(|byte| b"-.0123456789".contains(&byte));
        Some(number.parse::<f64>().ok().filter(|_| is_number)? * unit.inches)
    }

    pub fn number(self, inches: f64) -> String {
        // Adding nothing takes the sign off a zero.
        ((inches / self.inches * 100.0).round() / 100.0 + 0.0).to_string()
    }

    pub fn spot(self, [east, south]: Xy) -> String {
        format!("({}, {})", self.number(east), self.number(south))
    }

    /// As the rules take it, where a number must have its unit.
    pub fn point(self, [east, south]: Xy) -> String {
        format!(
            "point({}{unit}, {}{unit})",
            self.number(east),
            self.number(south),
            unit = self.suffix
        )
    }

    pub fn shape(self, Outline { form, spots, radius }: &Outline) -> String {
        let spots: Vec<String> = spots.iter().map(|&spot| self.spot(spot)).collect();
        match form {
            Form::Box => format!("box {}", spots.join(" to ")),
            Form::Circle => format!("circle {} radius {}", spots.concat(), self.number(*radius)),
            Form::Polygon => format!("polygon {}", spots.join(" ")),
            Form::Line => format!("line {}", spots.join(" ")),
        }
    }
}
