//! Where the waypoints go. They depend only on the table and the base's size.

use super::price::SLACK;
use super::waypoint::{Purpose, Waypoint};
use crate::table::angle::{TURN, heading};
use crate::table::segment::{Segment, double_area};
use crate::table::vector::Vector;
use crate::table::{Feature, INCH, Length, MAX_LEVEL, Point, Role, Shape, Table, distance};

/// The length of a vector that stands for a direction.
const UNIT: i64 = 1 << 28;

/// Every waypoint that a base of `radius` could need, whichever features are in its way.
pub(super) fn lay_out(table: &Table, radius: i64) -> Vec<(Waypoint, Purpose)> {
    let is_raised = |feature: &&Feature| feature.role != Role::Plain;
    let floors: Vec<&Feature> = table.features.iter().filter(is_raised).collect();
    let has_floor = |point: Point| {
        let carries = |floor: &&Feature| floor.level == point.level && floor.shape.contains(point);
        table.contains(point) && (point.level == 0 || floors.iter().any(carries))
    };
    let open = |point| (Waypoint::open(point), Purpose::default());
    let mut all = Vec::new();
    for (index, feature) in table.features.iter().enumerate() {
        match feature.role {
            Role::Plain => {
                let round = round_shape(&feature.shape, radius);
                for level in (0..=MAX_LEVEL).filter(|level| feature.levels() >> level & 1 == 1) {
                    all.extend(round.iter().map(|&(waypoint, beyond)| {
                        (waypoint.on(level), Purpose { corner_of: Some(index), beyond })
                    }));
                }
            }
            Role::Stairs => {
                for at in landings(&feature.shape) {
                    all.extend([0, feature.level].map(|level| open(at.on(level))));
                }
            }
            Role::Deck => {}
        }
    }
    for (joint, level) in joints(&floors) {
        let inside = inside_bend(joint, radius / 2, |spot| has_floor(spot.on(level)));
        all.extend(inside.map(|at| open(at.on(level))));
    }
    all.retain(|(waypoint, _)| has_floor(waypoint.point));
    // The search numbers waypoints in 16 bits. No layout that anyone would play on comes near.
    all.truncate(u16::MAX.into());
    all
}

/// The corners of a polygon that encloses the shape with `radius` to spare, each with its
/// [`Purpose::beyond`].
fn round_shape(shape: &Shape, radius: i64) -> Vec<(Waypoint, Option<Vector>)> {
    let mut edges: Vec<Segment> = shape.edges().collect();
    let backward: Vec<Segment> =
        edges.iter().rev().map(|edge| Segment::new(edge.end, edge.start)).collect();
    // The edges are made to run clockwise, so that the outside is on their left.
    match *shape {
        Shape::Circle { centre, radius: size } => {
            return round_circle(centre.into(), size + radius)
                .map(|corner| (corner, None))
                .collect();
        }
        Shape::Line(_) => edges.extend(backward),
        Shape::Polygon(_) if double_area(shape.edges()) < 0 => edges = backward,
        Shape::Polygon(_) => {}
    }
    let mut round = Vec::new();
    for (edge, next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        let (turn, onward) = (edge.way().cross(next.way()), edge.way().dot(next.way()));
        let (before, after) = (edge.way().resized(UNIT), next.way().resized(UNIT));
        if turn > 0 && onward >= -turn / 8 {
            round.push((mitre(edge.end, before, after, radius), None));
        } else if turn >= 0 && onward < 0 {
            // One waypoint would lie far out from a sharp corner, so cut the corner off with two.
            let across = -(before - after).left().resized(UNIT);
            let beyond = (turn == 0).then(|| edge.end + before.resized(radius));
            let pair = [(before, across), (across, after)];
            round.extend(pair.map(|(a, b)| (mitre(edge.end, a, b, radius), beyond)));
        }
    }
    round
}

/// Where two lines meet that run `radius` to the left of the sides of a corner.
fn mitre(corner: Vector, before: Vector, after: Vector, radius: i64) -> Waypoint {
    let offset = (before + after).left().scaled(radius, UNIT + before.dot(after) / UNIT);
    Waypoint::turning(corner + offset, before, after, 2 * radius)
}

fn round_circle(centre: Vector, radius: i64) -> impl Iterator<Item = Waypoint> {
    let sides = if radius <= 4 * INCH { 8 } else { 18 };
    let half_side = TURN / sides / 2;
    let reach = (radius + SLACK) * UNIT / -heading(half_side, UNIT).y;
    let nook = heading(half_side, reach).x * 2;
    let corner = move |angle| {
        let along = |side| heading(side + TURN / 4, UNIT);
        let at = centre + heading(angle, reach);
        Waypoint::turning(at, along(angle - half_side), along(angle + half_side), nook)
    };
    (0..sides).map(move |side| corner(side * 2 * half_side))
}

/// The spots at which routes climb a flight of stairs: its middle, and more if it is large.
fn landings(stairs: &Shape) -> Vec<Point> {
    let (low, high) = stairs.bounds();
    let mut spots = Vec::new();
    stairs.spots(Length((distance(low, high).0 / 4).max(INCH)), &mut spots);
    if !spots.contains(&stairs.centre()) {
        spots.push(stairs.centre());
    }
    spots
}

/// Where the outline of a level's floors may bend: at corners, and where two outlines cross.
fn joints(floors: &[&Feature]) -> Vec<(Vector, u8)> {
    let mut edges = Vec::new();
    for floor in floors {
        edges.extend(floor.shape.straightened().edges().map(|edge| (edge, floor.level)));
    }
    let mut joints = Vec::new();
    for (index, &(edge, level)) in edges.iter().enumerate() {
        joints.push((edge.start, level));
        for &(other, _) in edges[..index].iter().filter(|other| other.1 == level) {
            if edge.crosses(other) {
                joints
                    .push((edge.at(other.side(edge.start), edge.way().cross(other.way())), level));
            }
        }
    }
    joints.sort_unstable();
    joints.dedup();
    joints
}

/// A spot `inset` from the joint, if the floor wraps round a drop there.
fn inside_bend(joint: Vector, inset: i64, has_floor: impl Fn(Vector) -> bool) -> Option<Vector> {
    const PROBES: i64 = 24;
    let probes = (0..PROBES).map(|probe| heading(probe * TURN / PROBES, inset));
    let drops = probes.filter(|&probe| !has_floor(joint + probe));
    let (count, toward_drop) = drops.fold((0, Vector::ZERO), |(n, sum), drop| (n + 1, sum + drop));
    (1..=PROBES / 2).contains(&count).then(|| joint - toward_drop.resized(inset))
}
