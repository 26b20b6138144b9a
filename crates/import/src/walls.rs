//! Lines on a table, in inches: clipping them, fitting doors into them, and thinning their corners.

/// Ends that are this close meet.
const TOUCH: f64 = 0.02;
/// Doors that are closer than this, such as the leaves of a double door, stand by themselves.
const DOOR_GAP: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share }
    }

    pub fn distance(self, other: Self) -> f64 {
        let (across, down) = (other.x - self.x, other.y - self.y);
        (across * across + down * down).sqrt()
    }

    /// The share of the way from `start` to `end` at which that line passes this point.
    fn along(self, start: Self, end: Self) -> f64 {
        let (across, down) = (end.x - start.x, end.y - start.y);
        let length = (across * across + down * down).max(f64::MIN_POSITIVE);
        ((self.x - start.x) * across + (self.y - start.y) * down) / length
    }

    fn distance_to_segment(self, start: Self, end: Self) -> f64 {
        self.distance(start.towards(end, self.along(start, end).clamp(0.0, 1.0)))
    }
}

#[derive(Clone, Copy)]
pub struct Door {
    pub ends: [Point; 2],
    pub is_open: bool,
}

pub struct Wall {
    pub corners: Vec<Point>,
    /// Each lies along it.
    pub doors: Vec<Door>,
}

/// What is left of some lines when each segment keeps only the stretches that `keep` gives, as
/// shares of its length.
fn trimmed(
    lines: Vec<Vec<Point>>,
    keep: impl Fn(Point, Point) -> Vec<(f64, f64)>,
) -> Vec<Vec<Point>> {
    let mut kept: Vec<Vec<Point>> = Vec::new();
    for line in lines {
        let mut is_joined = false;
        for &[start, end] in line.array_windows().filter(|[start, end]| start != end) {
            let stretches = keep(start, end);
            is_joined &= !stretches.is_empty();
            for (from, to) in stretches {
                match kept.last_mut().filter(|_| is_joined && from == 0.0) {
                    Some(last) => last.push(start.towards(end, to)),
                    None => kept.push(vec![start.towards(end, from), start.towards(end, to)]),
                }
                is_joined = to == 1.0;
            }
        }
    }
    kept.retain(|line| line.iter().any(|corner| corner.distance(line[0]) > TOUCH));
    kept
}

/// The parts of some lines that are on a table of this size.
pub fn clipped(lines: Vec<Vec<Point>>, size: Point) -> Vec<Vec<Point>> {
    trimmed(lines, |start, end| {
        let (mut from, mut to) = (0.0_f64, 1.0_f64);
        for (first, last, limit) in [(start.x, end.x, size.x), (start.y, end.y, size.y)] {
            if first != last {
                let [low, high] = [0.0, limit].map(|edge| (edge - first) / (last - first));
                (from, to) = (from.max(low.min(high)), to.min(low.max(high)));
            } else if !(-TOUCH..=limit + TOUCH).contains(&first) {
                return Vec::new();
            }
        }
        if from < to { vec![(from, to)] } else { Vec::new() }
    })
}

/// Some tools leave a gap in a wall for each door, and others lay the door over it. Either way the
/// door becomes an opening in one wall. Those that cannot are given back.
pub fn with_doors(mut lines: Vec<Vec<Point>>, doors: &[Door]) -> (Vec<Wall>, Vec<Door>) {
    for door in doors {
        lines = trimmed(lines, |start, end| beside(door, start, end));
    }
    let mut walls: Vec<Wall> =
        lines.into_iter().map(|corners| Wall { corners, doors: Vec::new() }).collect();
    let mut loose = Vec::new();
    for (index, door) in doors.iter().enumerate() {
        let is_near = |other: &Door| {
            let near = |one: &Door, to: &Door| {
                one.ends
                    .iter()
                    .any(|end| end.distance_to_segment(to.ends[0], to.ends[1]) < DOOR_GAP)
            };
            near(door, other) || near(other, door)
        };
        let is_crowded = doors[..index].iter().chain(&doors[index + 1..]).any(is_near);
        if is_crowded || !hang(door, &mut walls) {
            loose.push(*door);
        }
    }
    (walls, loose)
}

/// The stretches of a segment that a door does not lie along.
fn beside(door: &Door, start: Point, end: Point) -> Vec<(f64, f64)> {
    let [one, other] = door.ends.map(|it| it.along(start, end));
    let is_in_line = door.ends[0].distance(start.towards(end, one)) <= TOUCH
        && door.ends[1].distance(start.towards(end, other)) <= TOUCH;
    let (from, to, slack) = (one.min(other), one.max(other), TOUCH / start.distance(end));
    if !is_in_line || to <= slack || from >= 1.0 - slack {
        return vec![(0.0, 1.0)];
    }
    [(0.0, from), (to, 1.0)].into_iter().filter(|(from, to)| to - from > slack).collect()
}

/// Joins a door to the walls that end at its two sides. False if none does.
fn hang(door: &Door, walls: &mut Vec<Wall>) -> bool {
    // Each is taken out, and turned to end at the door.
    let mut ending_at = |post: Point| {
        let meets = |end: Option<&Point>| end.is_some_and(|end| end.distance(post) <= TOUCH);
        let index =
            walls.iter().position(|it| meets(it.corners.last()) || meets(it.corners.first()))?;
        let mut wall = walls.remove(index);
        if !meets(wall.corners.last()) {
            wall.corners.reverse();
        }
        Some((index, wall))
    };
    let [before, after] = door.ends.map(&mut ending_at);
    let Some(first) = before.iter().chain(&after).map(|(index, _)| *index).min() else {
        return false;
    };
    let [mut whole, rest] = [(before, door.ends[0]), (after, door.ends[1])].map(|(wall, post)| {
        wall.map_or(Wall { corners: vec![post], doors: Vec::new() }, |(_, wall)| wall)
    });
    whole.corners.extend(rest.corners.into_iter().rev());
    whole.doors.extend([*door].into_iter().chain(rest.doors));
    walls.insert(first.min(walls.len()), whole);
    true
}

/// A line without the corners that are within `tolerance` of what is left.
pub fn thinned(line: &[Point], tolerance: f64) -> Vec<Point> {
    let mut is_kept = vec![false; line.len()];
    let mut spans = vec![(0, line.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        (is_kept[first], is_kept[last]) = (true, true);
        let gaps =
            (first + 1..last).map(|it| (line[it].distance_to_segment(line[first], line[last]), it));
        // A closed line would otherwise shrink to a point.
        let least = if line[first].distance(line[last]) <= TOUCH { 0.0 } else { tolerance };
        if let Some((_, farthest)) =
            gaps.filter(|it| it.0 > least).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            spans.extend([(first, farthest), (farthest, last)]);
        }
    }
    line.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(corner, _)| *corner).collect()
}
