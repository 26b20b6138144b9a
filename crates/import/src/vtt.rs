//! A Universal VTT map as an open table, on which a square of its grid is an inch.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use scn_compile::{MAX_BINARY_SIZE, examine_picture};
use scn_diagnostic::{Code, plural};
use scn_ir::INCH;
use scn_space::table::{MAX_CORNERS, MAX_SIDE};
use serde::Deserialize;

use crate::names::{Names, quoted};
use crate::walls::{self, Door, Point, Wall};
use crate::{Imported, Refusal, Request};

/// Before they are thinned. Each door is tried against every one.
const MAX_POINTS: usize = 50_000;
const MAX_DOORS: usize = 1_000;
/// How far a wall and the outline of an object may be moved to save corners, in inches. Later
/// pairs are for a map that would otherwise have too many.
const TOLERANCES: [(f64, f64); 4] = [(0.001, 0.05), (0.02, 0.1), (0.05, 0.2), (0.1, 0.4)];

const TERRAIN: &str = "default terrain Wall \"wall\" { drawn as wall }\n\
                       default terrain Door \"door\" { drawn as door, open: bool }\n";
const OBSTACLE: &str = "/// The outline of something that cannot be seen through, such as a pillar.\n\
                        default terrain Obstacle \"obstacle\": Wall\n";

#[derive(Deserialize)]
struct File {
    resolution: Resolution,
    line_of_sight: Option<Vec<Vec<Point>>>,
    objects_line_of_sight: Option<Vec<Vec<Point>>>,
    portals: Option<Vec<Portal>>,
    image: Option<String>,
}

#[derive(Deserialize)]
struct Resolution {
    map_origin: Option<Point>,
    map_size: Point,
}

#[derive(Deserialize)]
struct Portal {
    bounds: [Point; 2],
    closed: Option<bool>,
}

/// All that is on the table, measured from its north-west corner.
struct Plan {
    size: Point,
    walls: Vec<Wall>,
    obstacles: Vec<Vec<Point>>,
    loose_doors: Vec<Door>,
}

pub fn import(request: &Request<'_>, text: &str) -> Result<Imported, Refusal> {
    let mut file: File = serde_json::from_str(text).map_err(Refusal::damaged)?;
    let image = file.image.take().filter(|image| request.with_picture && !image.is_empty());
    let mut notes = Vec::new();
    let plan = Plan::of(file)?.within_limits(&mut notes)?;
    let picture =
        image.and_then(|image| picture(&image, request.stem).map_err(|why| notes.push(why)).ok());

    let mut names = Names::default();
    for terrain in ["Wall", "Door", "Obstacle"] {
        names.claim(terrain, "");
    }
    let size = format!("{}in by {}in", number(plan.size.x), number(plan.size.y));
    let mut source = format!("{TERRAIN}{}", if plan.obstacles.is_empty() { "" } else { OBSTACLE });
    source += &format!("\nmap {} of {size} {{\n", names.claim(request.stem, "Map"));
    source.extend(picture.iter().map(|(file, _)| format!("drawn as {}\n", quoted(file))));
    source += &(plan.pieces() + "}\n");
    let doors = plan.loose_doors.len() + plan.walls.iter().map(|it| it.doors.len()).sum::<usize>();
    let summary = format!(
        "a table of {size}, with {} and {}",
        plural(plan.walls.len(), "wall"),
        plural(doors, "door")
    );
    Ok(Imported { source, summary, picture, notes })
}

impl Plan {
    fn of(file: File) -> Result<Self, Refusal> {
        let Resolution { map_origin, map_size: size } = file.resolution;
        let longest = (MAX_SIDE / INCH) as f64;
        if size.x.min(size.y) < 1.0 || size.x.max(size.y) > longest {
            return Err(Refusal {
                code: Code::BadMap,
                why: format!(
                    "it is {} by {} squares, and a table is from 1 to {longest} inches a side",
                    size.x, size.y
                ),
                hint: "export it again, at a size within that",
            });
        }
        let [walls, obstacles] =
            [file.line_of_sight, file.objects_line_of_sight].map(Option::unwrap_or_default);
        let portals = file.portals.unwrap_or_default();
        if walls.iter().chain(&obstacles).map(Vec::len).sum::<usize>() > MAX_POINTS
            || portals.len() > MAX_DOORS
        {
            return Err(Refusal::too_big(format!(
                "it has more than {MAX_POINTS} corners or {MAX_DOORS} doors"
            )));
        }
        let origin = map_origin.unwrap_or(Point { x: 0.0, y: 0.0 });
        let on_table = |lines: Vec<Vec<Point>>| {
            let moved = |it: Point| Point { x: it.x - origin.x, y: it.y - origin.y };
            walls::clipped(
                lines.into_iter().map(|line| line.into_iter().map(moved).collect()).collect(),
                size,
            )
        };
        let door = |portal: Portal| {
            let ends = on_table(vec![portal.bounds.into()]).pop()?.try_into().ok()?;
            Some(Door { ends, is_open: portal.closed == Some(false) })
        };
        let doors: Vec<Door> = portals.into_iter().filter_map(door).collect();
        let (walls, loose_doors) = walls::with_doors(on_table(walls), &doors);
        Ok(Self { size, walls, obstacles: on_table(obstacles), loose_doors })
    }

    /// With no more corners than a table can have.
    fn within_limits(self, notes: &mut Vec<String>) -> Result<Self, Refusal> {
        for (attempt, (for_walls, for_obstacles)) in TOLERANCES.into_iter().enumerate() {
            let thin = |it: &Wall| Wall {
                corners: walls::thinned(&it.corners, for_walls),
                doors: it.doors.clone(),
            };
            let walls: Vec<Wall> = self.walls.iter().map(thin).collect();
            let obstacles: Vec<_> =
                self.obstacles.iter().map(|it| walls::thinned(it, for_obstacles)).collect();
            // An opening has two ends, and gives its wall two more.
            let corners = walls.iter().map(|it| it.corners.len() + 4 * it.doors.len());
            let corners = corners.chain(obstacles.iter().map(Vec::len)).sum::<usize>();
            if corners + 2 * self.loose_doors.len() <= MAX_CORNERS {
                notes.extend((attempt > 0).then(|| {
                    format!("Straightened the walls by up to {for_walls}in, since a table has at most {MAX_CORNERS} corners.")
                }));
                return Ok(Self { walls, obstacles, ..self });
            }
        }
        Err(Refusal::too_big(format!(
            "its walls have more than the {MAX_CORNERS} corners that a table can have"
        )))
    }

    fn pieces(&self) -> String {
        // A door's state is always written, so that it holds whichever way `Door` starts.
        let state = |door: &Door| if door.is_open { "{ open }" } else { "{ open false }" };
        let opening = |door: &Door| {
            let [one, other] = door.ends;
            let (middle, width) = (spot(one.towards(other, 0.5)), number(one.distance(other)));
            format!("Door at {middle} width {width} {}", state(door))
        };
        let wall = |wall: &Wall| {
            let doors: Vec<String> = wall.doors.iter().map(opening).collect();
            let with = if doors.is_empty() { "" } else { "\nwith " };
            format!("Wall {}{with}{}\n", line(&wall.corners), doors.join(",\n"))
        };
        (self.walls.iter().map(wall))
            .chain(
                self.loose_doors
                    .iter()
                    .map(|it| format!("Door {} {}\n", line(&it.ends), state(it))),
            )
            .chain(self.obstacles.iter().map(|it| format!("Obstacle {}\n", line(it))))
            .collect()
    }
}

/// The file for a map's picture, or a note on why it has none.
fn picture(image: &str, stem: &str) -> Result<(String, Vec<u8>), String> {
    // Some tools write a whole `data:` address.
    let encoded =
        image.rsplit(',').next().unwrap_or_default().split_whitespace().collect::<String>();
    let bytes = BASE64_STANDARD.decode(encoded).unwrap_or_default();
    if bytes.len() > MAX_BINARY_SIZE {
        let (size, most) = (bytes.len().div_ceil(1 << 20), MAX_BINARY_SIZE >> 20);
        return Err(format!(
            "Left out its picture of {size} MB, since a scenario's pictures can take {most} MB."
        ));
    }
    let (format, ..) =
        examine_picture(&bytes).map_err(|why| format!("Left out its picture: {why}."))?;
    Ok((format!("{stem}.{}", format.ending()), bytes))
}

fn line(corners: &[Point]) -> String {
    const IN_A_ROW: usize = 5;
    let row = |row: &[Point]| row.iter().map(|&corner| spot(corner)).collect::<Vec<_>>().join(" ");
    format!("line {}", corners.chunks(IN_A_ROW).map(row).collect::<Vec<_>>().join("\n"))
}

fn spot(point: Point) -> String {
    format!("({}, {})", number(point.x), number(point.y))
}

/// To a thousandth of an inch.
fn number(inches: f64) -> String {
    // Adding zero turns -0 into 0.
    ((inches * 1000.0).round() / 1000.0 + 0.0).to_string()
}
