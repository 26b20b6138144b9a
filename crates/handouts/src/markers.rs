//! Markers for the states that units and places can be in, and for the tracks.

use maud::{Markup, html};
use scn_ir::*;

use crate::layout::section;
use crate::measure;
use crate::sheet::Sheet;
use crate::strip::{Cut, strips};
use crate::values::{changing, start_of};

/// In millimetres, and then the room for words inside its border, in points.
const SIZE: f64 = 15.5;
const ROOM: f64 = 36.0;
/// So many fill two strips.
const MOST_OF_A_SORT: usize = 22;
/// A side may come to hold much of the map.
const MOST_OF_A_SIDE: usize = 66;
const TO_A_STRIP: usize = 11;
/// A type with more values than this is written down instead.
const MOST_VALUES: usize = 6;
/// Each sort of marker takes the next of so many borders.
const BORDERS: usize = 6;

/// A field whose values can be shown by markers: it is open to all, and has only a few.
pub fn is_marked(sheet: Sheet<'_>, field: &Field) -> bool {
    let program = sheet.program;
    field.secret_to.is_none()
        && program[field.rule].secret.is_none()
        && match field.ty {
            Type::Bool => true,
            Type::Side => field.owner == Owner::Place && sheet.sides().count() <= MOST_VALUES,
            Type::Enum(id) => program[id].variants.len() <= MOST_VALUES,
            _ => false,
        }
}

/// The fields that have markers, and how many of each value.
pub fn marked<'a>(sheet: Sheet<'a>) -> impl Iterator<Item = (FieldId, usize)> {
    let fields = changing(sheet, Owner::Unit).chain(changing(sheet, Owner::Place));
    let fields = fields.filter(move |(_, field)| is_marked(sheet, field));
    fields.map(move |(id, _)| (id, holders(sheet, id))).filter(|(_, count)| *count > 0)
}

/// The words of each sort of marker, and how many there are.
fn sorts(sheet: Sheet<'_>) -> Vec<(String, usize)> {
    let (program, mut sorts) = (sheet.program, vec![("Turn".to_owned(), 1)]);
    let tracks = changing(sheet, Owner::Game).map(|(_, field)| field);
    let tracks = tracks.filter(|field| field.track.is_some() && field.secret_to.is_none());
    sorts.extend(tracks.map(|field| (program.title_of(field.rule).to_owned(), 1)));
    for (id, count) in marked(sheet) {
        let field = &program[id];
        let title = program.title_of(field.rule);
        if field.ty == Type::Side {
            let words = sheet.sides().map(|side| format!("{title}: {}", program[side].title));
            sorts.extend(words.map(|words| (words, count.min(MOST_OF_A_SIDE))));
            continue;
        }
        let Type::Enum(values) = field.ty else {
            sorts.push((title.to_owned(), count.min(MOST_OF_A_SORT)));
            continue;
        };
        let usual = usual_value(sheet, id);
        for value in (0..program[values].variants.len() as i64).filter(|&it| Some(it) != usual) {
            let words = format!("{title}: {}", program.in_words(&field.ty, value));
            sorts.push((words, count.min(TO_A_STRIP)));
        }
    }
    sorts
}

/// What all that have a field start with, which then needs no marker.
fn usual_value(sheet: Sheet<'_>, field: FieldId) -> Option<i64> {
    let kinds = sheet.live.kinds.iter().map(|&id| &sheet.program[id].values);
    let places = sheet.maps().flat_map(|(_, map)| &map.legend).map(|entry| &entry.values);
    let starts = kinds.chain(places).filter_map(|values| start_of(values, field));
    let mut starts = starts.map(|start| sheet.folder().value(start));
    let first = starts.next()?;
    first.filter(|_| starts.all(|start| start == first))
}

/// How many units or places could need a marker at once. A counter that is turned over needs none.
fn holders(sheet: Sheet<'_>, field: FieldId) -> usize {
    let program = sheet.program;
    let has_it = |kind: KindId| sheet.has_field(kind, field) && sheet.varies(kind, field);
    if program[field].owner == Owner::Place {
        let on = |map: &Map| match map.grid() {
            Some(grid) => {
                let entries = grid
                    .cells
                    .iter()
                    .map(|it| it.entry)
                    .chain(grid.hexsides.iter().map(|it| it.entry));
                entries
                    .filter(|&entry| sheet.changes_at(&map.legend[entry as usize], field))
                    .count()
            }
            None => map.legend.iter().filter(|entry| sheet.changes_at(entry, field)).count(),
        };
        return sheet.maps().map(|(_, map)| on(map)).max().unwrap_or(0);
    }
    // Units whose number is a secret get a whole strip.
    let unseen = if sheet.uncounted_kinds().into_iter().any(has_it) { TO_A_STRIP } else { 0 };
    let open = sheet.known_pieces().iter().filter(|piece| has_it(piece.kind));
    if sheet.turns_counters_over(field) { 0 } else { unseen + open.count() }
}

pub fn markers(sheet: Sheet<'_>) -> Markup {
    let mut cuts = Vec::new();
    for (sort, (words, count)) in sorts(sheet).iter().enumerate() {
        let size = measure::largest_size(words, &[8.0, 7.0, 6.0, 5.0, 4.0], (ROOM, ROOM), 1.1);
        let front = html! {
            div class={ "marker border-" (sort % BORDERS) } style={ "font-size:" (size) "pt" } { (words) }
        };
        cuts.extend((0..*count).map(|_| Cut { size: SIZE, front: front.clone(), back: None }));
    }
    let body = html! {
        p.note { "Put a marker on its track, or beside the unit or place that is in that state." }
        (strips(cuts))
    };
    section("Markers", body)
}
