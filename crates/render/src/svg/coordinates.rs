//! The names of a grid's columns, rows and cells.

use scn_engine::{MapView, PlaceView};

use super::lattice::{Lattice, ROOMY_CELL, Tiling};
use super::style::{FAINT_INK, INK};
use super::textures::surface;
use super::xml::{Element, group, text};
use crate::geometry::xy;
use crate::look::Paint;

pub fn draw(lattice: &Lattice, map: &MapView, cells: &[(&PlaceView, Paint)]) -> Element {
    if matches!(lattice.tiling, Tiling::Areas { .. }) {
        return group();
    }
    let (notation, mut marks) = (map.notation(), Vec::new());
    for column in 0..lattice.columns {
        marks.push(text(xy(lattice.centre((column, 0)).x, -7.0), 12.0, &notation.column(column)));
    }
    for row in 0..lattice.rows {
        marks.push(text(xy(-14.0, lattice.centre((0, row)).y + 4.0), 12.0, &notation.row(row)));
    }
    // Hexes zigzag, and are hard to follow from the margin.
    let is_numbered = map.numbered_from.is_some();
    if (lattice.tiling == Tiling::Hexes || is_numbered) && lattice.pitch >= ROOMY_CELL {
        let size = if is_numbered { (lattice.pitch / 8.5).max(9.0) } else { 9.0 };
        let height = match lattice.tiling {
            Tiling::Hexes if !lattice.is_flat => lattice.side() * 0.66,
            _ => lattice.pitch / 2.0 - 1.1 * size,
        };
        for &(place, paint) in cells {
            let [cell] = place.cells[..] else { continue };
            let mark = text(lattice.centre(cell) - xy(0.0, height), size, &notation.name(cell));
            marks.push(match surface(paint) {
                (fill, _, Some(_)) => mark.fill(INK).stroke(fill, 5.0).set("paint-order", "stroke"),
                _ => mark,
            });
        }
    }
    group().fill(FAINT_INK).centred().children(marks)
}
