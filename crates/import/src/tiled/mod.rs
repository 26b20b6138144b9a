//! A Tiled map as a grid.

mod element;
mod geometry;
mod layers;
mod loading;
mod terrain;

use std::collections::{BTreeMap, BTreeSet};

use scn_diagnostic::{Code, plural};
use scn_ir::MAX_GRID_SPAN;
use scn_space::coordinates::Notation;

pub use self::element::Element;
use self::geometry::{Lattice, Outline, Pixel};
use self::layers::Layers;
use self::terrain::{Ground, Terrains, in_braces};
use crate::drawing::{Frame, Spot};
use crate::names::{Names, Symbols, one_line, quoted};
use crate::{Imported, ReadFile, Refusal, Request};

/// Of all objects that have names. Each is tried against every cell.
const MAX_CORNERS: usize = 4000;

struct Cell<'t> {
    centre: Pixel,
    ground: &'t Ground,
    /// Its name and title, as a legend writes them, if an object names it.
    label: Option<String>,
}

type Cells<'t> = BTreeMap<Spot, Cell<'t>>;

pub fn import(
    request: &Request<'_>,
    root: Element,
    read: ReadFile<'_>,
) -> Result<Imported, Refusal> {
    let map = loading::load(request.map, root, read)?;
    let (lattice, layers) = (Lattice::of(&map), Layers::of(&map));
    let frame = frame(&lattice, &layers)?;
    let mut names = Names::default();
    let tiles = Vec::from_iter(BTreeSet::from_iter(layers.tiles.values().copied()));
    let terrains = Terrains::of(&map, &tiles, &mut names);
    let cell = |(&(x, y), tile)| {
        let (centre, ground) = (lattice.centre(x, y), &terrains.of_tile[tile]);
        (lattice.spot(x, y), Cell { centre, ground, label: None })
    };
    let mut cells: Cells<'_> = layers.tiles.iter().map(cell).collect();

    let (mut notes, mut regions) = (layers.notes(), String::new());
    for (title, outline) in &layers.objects {
        let spots = covered(&cells, &lattice, outline);
        let mut label = || format!("{} {}", names.claim(title, "Place"), quoted(title));
        let only = spots.first().filter(|_| spots.len() == 1).and_then(|spot| cells.get_mut(spot));
        match only {
            Some(Cell { label: free @ None, .. }) => *free = Some(label()),
            _ if spots.is_empty() => {
                notes.push(format!("Left out `{}`, which is on no tile.", one_line(title)))
            }
            _ => regions += &format!("  region {}: {}\n", label(), cell_list(&frame, &spots)),
        }
    }
    if lattice.is_turned() {
        notes.push("Turned the diamonds upright: what was north-east is north.".to_owned());
    }

    let (symbols, legend) = legend(&cells, &terrains)?;
    let declarations: String = terrains.all.iter().map(|terrain| terrain.declaration()).collect();
    let (name, tiling) = (names.claim(request.stem, "Map"), lattice.tiling().words());
    let (rows, (across, down)) = (frame.rows(&symbols), frame.size());
    Ok(Imported {
        source: format!("{declarations}\nmap {name} of {tiling} {{\n{rows}{legend}{regions}}}\n"),
        summary: format!(
            "{across} by {down} {tiling}, with {}",
            plural(terrains.all.len(), "terrain")
        ),
        picture: None,
        notes,
    })
}

/// The part of the map that has tiles, if it is within the limits.
fn frame(lattice: &Lattice, layers: &Layers) -> Result<Frame, Refusal> {
    let spots = layers.tiles.keys().map(|&(x, y)| lattice.spot(x, y));
    let frame = Frame::around(lattice.tiling(), spots).ok_or(Refusal {
        code: Code::BadMap,
        why: "it has no tiles in any layer that is shown".to_owned(),
        hint: "paint the ground on a tile layer; each cell that is left empty is a hole in the map",
    })?;
    let (across, down) = frame.size();
    if across.max(down) as usize > MAX_GRID_SPAN {
        return Err(Refusal::too_big(format!(
            "it is {across} by {down} cells, and a map has at most {MAX_GRID_SPAN} columns and rows"
        )));
    }
    if layers.objects.iter().map(|(_, outline)| outline.corner_count()).sum::<usize>() > MAX_CORNERS
    {
        return Err(Refusal::too_big(format!(
            "its named objects have more than {MAX_CORNERS} corners"
        )));
    }
    Ok(frame)
}

/// The cells whose centres are in an outline, or else the one that its middle is in.
fn covered(cells: &Cells<'_>, lattice: &Lattice, outline: &Outline) -> Vec<Spot> {
    let inside = cells.iter().filter(|(_, cell)| outline.contains(cell.centre));
    let inside: Vec<Spot> = inside.map(|(spot, _)| *spot).collect();
    if !inside.is_empty() {
        return inside;
    }
    let middle = outline.middle();
    let gaps = cells.iter().map(|(spot, cell)| (lattice.cells_apart(middle, cell.centre), *spot));
    let nearest = gaps.filter(|(gap, _)| *gap <= 0.5).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|(_, spot)| spot).into_iter().collect()
}

/// As in `B2 to B5, C3`: each run of cells down a column is named by its ends.
fn cell_list(frame: &Frame, spots: &[Spot]) -> String {
    let cells = Vec::from_iter(BTreeSet::from_iter(spots.iter().map(|&spot| frame.cell(spot))));
    let name = |cell| Notation::Letters.name(cell);
    let runs = cells.chunk_by(|above, below| *below == (above.0, above.1 + 1));
    let runs = runs.map(|run| match run {
        [first, .., last] => format!("{} to {}", name(*first), name(*last)),
        _ => name(run[0]),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// The symbol of each cell, and the lines of the legend: the commonest first, and named places last.
fn legend(
    cells: &Cells<'_>,
    terrains: &Terrains,
) -> Result<(BTreeMap<Spot, char>, String), Refusal> {
    let mut entries: BTreeMap<(&Option<String>, &Ground), Vec<Spot>> = BTreeMap::new();
    for (spot, cell) in cells {
        entries.entry((&cell.label, cell.ground)).or_default().push(*spot);
    }
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|(_, spots)| std::cmp::Reverse(spots.len()));
    entries.sort_by_key(|((label, _), _)| label.is_some());
    let has_open_ground = terrains.all.iter().any(|terrain| terrain.look == Some("open"));
    let (mut free, mut symbols, mut lines) = (Symbols::default(), BTreeMap::new(), String::new());
    for ((label, ground), spots) in entries {
        let terrain = &terrains.all[ground.terrain];
        let sign = match terrain.look {
            Some("open") => Some('.'),
            Some("water") => Some('~'),
            Some("wall") => Some('#'),
            Some("rock") => Some('^'),
            Some("road") => Some('='),
            None if !has_open_ground => Some('.'),
            _ => None,
        };
        let wishes: String = match label {
            Some(label) => label.chars().filter(char::is_ascii_uppercase).collect(),
            None => {
                let digit = terrain.name.chars().next_back().filter(char::is_ascii_digit);
                sign.into_iter().chain(digit).chain(terrain.name.to_lowercase().chars()).collect()
            }
        };
        let symbol = free.claim(wishes.chars()).ok_or(Refusal {
            code: Code::TooBig,
            why: "it has more sorts of cell than a drawing has symbols".to_owned(),
            hint: "in Tiled, give one class to all the tiles that are one terrain",
        })?;
        symbols.extend(spots.into_iter().map(|spot| (spot, symbol)));
        let label = label.as_ref().map(|label| format!(" {label}")).unwrap_or_default();
        lines +=
            &format!("  \"{symbol}\": {}{label}{}\n", terrain.name, in_braces(&ground.settings));
    }
    Ok((symbols, lines))
}
