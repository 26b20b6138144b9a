//! An open table as a coarse map in characters.
//!
//! Terrain is punctuation, a named place a small letter, and a unit its side's capital or digit.

use scn_engine::{MapView, PlaceView, UnitView};

use super::canvas::Canvas;
use super::wrap::wrapped;
use crate::forces::{Force, is_on_map, is_unique, tally};
use crate::geometry::{Outline, Rect, Xy, ruler_step, spread_along, xy};
use crate::look::{Look, Paint, Piece, pieces};

/// The most columns and rows inside the frame.
const ROOM: Xy = xy(90.0, 36.0);
/// A character is about twice as tall as it is wide.
const TALLNESS: f64 = 2.0;
/// The columns for the numbers down the west edge.
const MARGIN: usize = 4;
const GROUND: char = ' ';
const SEVERAL_SIDES: char = '*';

/// The map and its key.
pub fn draw(map: &MapView, inches: Xy, forces: &[Force<'_>]) -> Vec<String> {
    let mut sheet = Sheet::covering(inches);
    let pieces = pieces(map, 1.0);
    let mut terrain_key = Vec::new();
    for piece in &pieces {
        let Some(symbol) = symbol(piece.paint) else { continue };
        sheet.paint(&piece.outline, symbol);
        let entry = format!("{symbol} {}{}", piece.place.terrain, piece.paint.state());
        if symbol != GROUND && !terrain_key.contains(&entry) {
            terrain_key.push(entry);
        }
    }
    sheet.mark_units(forces);
    if sheet.cells.contains(&SEVERAL_SIDES) {
        terrain_key.push(format!("{SEVERAL_SIDES} several sides"));
    }
    let place_key = mark_places(&mut sheet, map, &pieces);
    [sheet.framed(), wrapped("", terrain_key), wrapped("", place_key)].concat()
}

/// Unique units with where they stand, and the rest by kind.
pub fn list_units(force: &Force<'_>) -> Vec<String> {
    let (on, off): (Vec<&UnitView>, Vec<_>) = force.units.iter().partition(|unit| is_on_map(unit));
    let (unique, common): (Vec<_>, Vec<_>) = on.into_iter().partition(|unit| is_unique(unit));
    let placed = unique.iter().filter_map(|unit| Some(located(&unit.name, spot_of(unit)?)));
    let absent = tally(&off).into_iter().map(|units| units + " off the table");
    placed.chain(tally(&common)).chain(absent).collect()
}

fn spot_of(unit: &UnitView) -> Option<Xy> {
    unit.base.as_ref().map(|base| base.centre.into())
}

fn located(name: &str, spot: Xy) -> String {
    format!("{name} ({:.0}, {:.0})", spot.x, spot.y)
}

/// None for a zone, which would hide the ground under it.
fn symbol(paint: Paint) -> Option<char> {
    Some(match paint.look {
        Look::Zone => return None,
        Look::Open => GROUND,
        Look::Crops => '"',
        Look::Wood => '&',
        Look::Rough => ';',
        Look::Marsh => ',',
        Look::Water => '~',
        Look::Sand => '`',
        Look::Road => ':',
        Look::Hill => '^',
        Look::Rock => '@',
        Look::Town => '\'',
        Look::Building => '.',
        Look::Wall => '#',
        Look::Hedge => '%',
        Look::Door if paint.is_solid => '+',
        Look::Door => '/',
        Look::Platform => '_',
        Look::Stairs => '=',
        Look::Object => '$',
        Look::Unstated => ['!', '<', '>', '(', ')', '{', '}', '\\'][paint.shade % 8],
    })
}

/// Letters the named areas while letters last. The key gives a spot for every other named place.
fn mark_places(sheet: &mut Sheet, map: &MapView, pieces: &[Piece<'_>]) -> Vec<String> {
    let piece_of = |place: &PlaceView| pieces.iter().find(|piece| std::ptr::eq(piece.place, place));
    let mut letters = ('a'..='z').peekable();
    let (mut lettered, mut others, mut seen) = (Vec::new(), Vec::new(), Vec::new());
    for piece in map.places.iter().filter(|place| place.is_named).filter_map(piece_of) {
        // Openings cut a line into stretches that share its name.
        if seen.contains(&&piece.place.name) && piece.outline.is_line() {
            continue;
        }
        seen.push(&piece.place.name);
        match letters.peek().copied().zip(sheet.free_cell_in(&piece.outline)) {
            Some((letter, cell)) => {
                sheet.cells[cell] = letter;
                letters.next();
                lettered.push(format!("{letter} {}", piece.name()));
            }
            None => others.push(located(&piece.name(), piece.outline.middle())),
        }
    }
    [lettered, others].concat()
}

struct Sheet {
    inches: Xy,
    columns: usize,
    rows: usize,
    /// Row by row.
    cells: Vec<char>,
}

impl Sheet {
    fn covering(inches: Xy) -> Self {
        let per_inch = (ROOM.x / inches.x).min(ROOM.y * TALLNESS / inches.y);
        let count = |length: f64| ((length * per_inch).round() as usize).max(1);
        let (columns, rows) = (count(inches.x), count(inches.y / TALLNESS));
        Self { inches, columns, rows, cells: vec![GROUND; columns * rows] }
    }

    fn cell_size(&self) -> Xy {
        xy(self.inches.x / self.columns as f64, self.inches.y / self.rows as f64)
    }

    fn column_and_row(&self, spot: Xy) -> (usize, usize) {
        let size = self.cell_size();
        let (column, row) = ((spot.x / size.x) as usize, (spot.y / size.y) as usize);
        (column.min(self.columns - 1), row.min(self.rows - 1))
    }

    fn cell_at(&self, spot: Xy) -> usize {
        let (column, row) = self.column_and_row(spot);
        row * self.columns + column
    }

    fn centre(&self, cell: usize) -> Xy {
        let (column, row) = ((cell % self.columns) as f64, (cell / self.columns) as f64);
        xy((column + 0.5) * self.cell_size().x, (row + 0.5) * self.cell_size().y)
    }

    fn cells_in<'a>(&'a self, area: &'a Outline) -> impl Iterator<Item = usize> + 'a {
        (0..self.cells.len()).filter(|&cell| area.contains(self.centre(cell)))
    }

    fn paint(&mut self, outline: &Outline, symbol: char) {
        let cells: Vec<usize> = match outline {
            Outline::Line(corners) => spread_along(corners, self.cell_size().x / 4.0)
                .filter(|&spot| Rect::of_size(self.inches).contains(spot))
                .map(|spot| self.cell_at(spot))
                .collect(),
            // Even an area too small to cover a cell's centre leaves a mark.
            _ => self.cells_in(outline).chain([self.cell_at(outline.middle())]).collect(),
        };
        for cell in cells {
            self.cells[cell] = symbol;
        }
    }

    fn mark_units(&mut self, forces: &[Force<'_>]) {
        // What belongs to no side gives way to what does.
        for force in forces.iter().rev() {
            for spot in force.units.iter().filter_map(|unit| spot_of(unit)) {
                let cell = self.cell_at(spot);
                let mark = self.cells[cell];
                let is_shared =
                    mark == SEVERAL_SIDES || (mark.is_alphanumeric() && mark != force.letter);
                self.cells[cell] = if is_shared { SEVERAL_SIDES } else { force.letter };
            }
        }
    }

    /// The cell nearest to an area's middle that shows no unit, letter, wall or door.
    fn free_cell_in(&self, area: &Outline) -> Option<usize> {
        let is_free = |mark: char| !mark.is_alphanumeric() && !"*?#+/".contains(mark);
        let middle = area.middle();
        let remoteness = |cell: usize| (self.centre(cell) - middle).length();
        (self.cells_in(area).filter(|&cell| is_free(self.cells[cell])))
            .min_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b)))
    }

    /// With inches along the north and west edges.
    fn framed(&self) -> Vec<String> {
        let mut canvas = Canvas::default();
        let edge = format!("+{}+", "-".repeat(self.columns));
        canvas.put(MARGIN, 1, &edge);
        for (row, cells) in self.cells.chunks(self.columns).enumerate() {
            canvas.put(MARGIN, 2 + row, &format!("|{}|", String::from_iter(cells)));
        }
        canvas.put(MARGIN, 2 + self.rows, &edge);
        let step = ruler_step(self.inches);
        let marks =
            |length: f64| (0..).map(|n| f64::from(n) * step).take_while(move |&at| at < length);
        for mark in marks(self.inches.x) {
            canvas.put(MARGIN + 1 + self.column_and_row(xy(mark, 0.0)).0, 0, &mark.to_string());
        }
        for mark in marks(self.inches.y) {
            canvas.put(0, 2 + self.column_and_row(xy(0.0, mark)).1, &format!("{mark:>3}"));
        }
        canvas.into_lines()
    }
}
