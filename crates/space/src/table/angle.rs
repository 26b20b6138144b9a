//! Bearings and arcs, from a sine table that is computed in integers.

use super::vector::{FAR, Vector};
use super::{Degrees, Length, Point};

/// The direction from `a` to `b`, to the nearest degree: 0 is north, 90 east, and so on to 359.
///
/// It is 0 if both are at the same spot.
pub fn bearing(a: Point, b: Point) -> Degrees {
    let way = Vector::from(b) - a.into();
    let (across, along) = (way.x.abs(), way.y.abs());
    // The nearest whole degree is the number of odd half-degrees that the direction has passed.
    let has_passed = |degrees: i64| {
        let (sin, cos) = sin_cos(2 * degrees + 1);
        across * cos > along * sin
    };
    let slant = (across * SLANTS as i64).checked_div(across + along).unwrap_or(0);
    let at_least = i64::from(LEAST_DEGREES[slant as usize]);
    let acute = at_least + i64::from(at_least < 90 && has_passed(at_least));
    let eastern = if way.y > 0 { 180 - acute } else { acute };
    Degrees(if way.x < 0 { (360 - eastern) % 360 } else { eastern })
}

/// The point `length` from `a` on a bearing in degrees, on `a`'s level.
///
/// A negative length leads backward. Rounding never makes it farther than `length` from `a`.
pub fn ahead(a: Point, Degrees(bearing): Degrees, Length(length): Length) -> Point {
    (Vector::from(a) + heading(2 * (bearing % 360), length.clamp(-FAR, FAR))).on(a.level)
}

/// Whether `target` lies in the arc that spreads `width / 2` to each side of `facing`.
///
/// The arc's edges, and `from` itself, are inside it. Levels are ignored.
pub fn in_arc(
    from: Point,
    Degrees(facing): Degrees,
    Degrees(width): Degrees,
    target: Point,
) -> bool {
    /// Keeps a point that was rounded onto an edge inside the arc.
    const TOLERANCE: i64 = 4;
    if !(0..360).contains(&width) {
        return width > 0;
    }
    let way = turned(Vector::from(target) - from.into(), -2 * (facing % 360));
    let (across, along) = (way.x.abs(), -way.y);
    let (sin, cos) = sin_cos(width);
    across * cos <= along * sin + TOLERANCE * ONE && (width > 0 || along >= 0)
}

/// A full turn in half-degrees, the unit of angles inside this module.
pub(super) const TURN: i64 = 720;

/// A displacement of `length`, `angle` half-degrees clockwise from north.
#[inline]
pub(super) fn heading(angle: i64, length: i64) -> Vector {
    turned(Vector::new(0, -length), angle)
}

/// Turns clockwise by `angle` half-degrees.
#[inline]
pub(super) fn turned(vector: Vector, angle: i64) -> Vector {
    let (sin, cos) = sin_cos(angle);
    Vector::new((vector.x * cos - vector.y * sin) / ONE, (vector.x * sin + vector.y * cos) / ONE)
}

pub(super) const ONE: i64 = 1 << 30;
const QUARTER: usize = TURN as usize / 4;

/// In units of 1/[`ONE`].
#[inline]
pub(super) const fn sin_cos(angle: i64) -> (i64, i64) {
    let [sin, cos] = CIRCLE[angle.rem_euclid(TURN) as usize];
    (sin as i64, cos as i64)
}

/// The sine and cosine of each angle.
static CIRCLE: [[i32; 2]; TURN as usize] = {
    let mut circle = [[0; 2]; TURN as usize];
    let mut angle = 0;
    while angle < circle.len() {
        let (sin, cos) = (SINES[angle % QUARTER] as i32, SINES[QUARTER - angle % QUARTER] as i32);
        circle[angle] = [[sin, cos], [cos, -sin], [-sin, -cos], [-cos, sin]][angle / QUARTER];
        angle += 1;
    }
    circle
};

/// A quarter turn is cut into so many slants that each is narrower than a degree.
const SLANTS: usize = 256;

/// By slant: the nearest whole degree to the direction where it begins.
static LEAST_DEGREES: [u8; SLANTS + 1] = {
    let mut least = [0; SLANTS + 1];
    let (mut slant, mut degrees) = (0, 0);
    while slant <= SLANTS {
        let (sin, cos) = sin_cos(2 * degrees + 1);
        if degrees < 90 && slant as i64 * cos > (SLANTS - slant) as i64 * sin {
            degrees += 1;
        } else {
            least[slant] = degrees as u8;
            slant += 1;
        }
    }
    least
};

/// Sines of a quarter turn in units of 1/[`ONE`], rounded down, by Taylor's series.
static SINES: [i64; QUARTER + 1] = {
    const PI: i128 = 0x3243_F6A8_885A_308D; // With 60 binary places, as is all below.
    const SERIES_ERROR: i128 = 64; // Added so that 1/2 and 1 come out exactly.
    let mut sines = [0; QUARTER + 1];
    let mut angle = 0;
    while angle <= QUARTER {
        let radians = PI * angle as i128 / 360;
        let (mut sum, mut term, mut power) = (SERIES_ERROR, radians, 1);
        while term != 0 {
            sum += term;
            term = -((((term * radians) >> 60) * radians) >> 60) / ((power + 1) * (power + 2));
            power += 2;
        }
        sines[angle] = (sum >> 30) as i64;
        angle += 1;
    }
    sines
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bearing_is_the_number_of_odd_half_degrees_passed() {
        for (across, along) in (0..700).flat_map(|across| [0, 1, 97, 699].map(|it| (across, it))) {
            let passed = (0..90).map(|degrees| sin_cos(2 * degrees + 1));
            let passed = passed.filter(|(sin, cos)| across * cos > along * sin).count();
            let found = bearing(Point::new(0, along), Point::new(across, 0));
            assert_eq!(found, Degrees(passed as i64), "{across} east, {along} north");
        }
    }
}
