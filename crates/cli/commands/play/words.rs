//! Values as people type them.

use scn_engine::{Candidate, Coordinate, PlaceView, ShapeView, View};
use serde_json::{Value, json};

/// Spaces part words, except beside a comma that is between numbers.
pub fn split(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        let is_number = word.trim_start_matches(['#', ',']).starts_with(|c: char| c.is_numeric());
        match words.last_mut() {
            Some(last) if word.starts_with(',') || (last.ends_with(',') && is_number) => {
                *last += word
            }
            _ => words.push(word.to_owned()),
        }
    }
    words
}

/// The form in which names are compared.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', " ")
}

/// A value of this type that is spelt out, not named. The umpire judges whether it is legal.
pub fn value(ty: &str, word: &str, view: &View) -> Option<Value> {
    let is_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    match ty {
        "int" => word.parse::<i64>().ok().map(Value::from),
        "fraction" if is_number => Some(word.into()),
        "target" if is_number => Some(format!("{}+", word.trim_end_matches('+')).into()),
        "length" if is_number && word.ends_with(char::is_alphabetic) => Some(word.into()),
        "length" if is_number => Some(format!("{}in", word.trim_end_matches('"')).into()),
        "unit" => word.strip_prefix('#')?.parse::<u32>().ok().map(Value::from),
        "list of unit" => group(word, view),
        "place" => cell(word, view).map(|place| place.name.as_str().into()),
        "point" => point(word, view),
        _ => None,
    }
}

/// `#3,5-9`. A range holds the units that there are.
fn group(word: &str, view: &View) -> Option<Value> {
    let number = |text: &str| text.trim_start_matches('#').parse::<u32>().ok();
    let mut handles = Vec::new();
    for part in word.strip_prefix('#')?.split(',') {
        match part.split_once('-') {
            Some((first, last)) => {
                let range = number(first)?..=number(last)?;
                handles
                    .extend(view.units.iter().map(|it| it.handle).filter(|it| range.contains(it)));
            }
            None => handles.push(number(part)?),
        }
    }
    Some(json!(handles))
}

/// The place in a cell such as `C4` or `0304`, which may go by a name.
pub fn cell<'a>(word: &str, view: &'a View) -> Option<&'a PlaceView> {
    let map = view.map.as_ref().filter(|map| map.links.is_none())?;
    let (column, row) = map.notation().position(Coordinate::parse(&word.to_ascii_uppercase())?)?;
    let cell = (column.into(), row.into());
    map.places.iter().find(|place| place.cells == [cell])
}

/// `12,4.5`, with a third number for the level; or `#3` for where that unit stands.
fn point(word: &str, view: &View) -> Option<Value> {
    if let Some(handle) = value("unit", word, view) {
        let base = view.units.iter().find(|unit| handle == unit.handle)?.base.as_ref()?;
        return Some(spot(base.centre, base.level));
    }
    let parts: Vec<&str> = word.trim_matches(['(', ')']).split(',').collect();
    let inches = |index: usize| {
        parts.get(index)?.trim_end_matches("in").trim_end_matches(['"', '”']).parse::<f64>().ok()
    };
    let level = parts.get(2).map_or(Some(0), |level| level.parse().ok())?;
    (parts.len() <= 3).then_some(spot((inches(0)?, inches(1)?), level))
}

fn spot((x, y): (f64, f64), level: u8) -> Value {
    if level == 0 { json!([x, y]) } else { json!([x, y, level]) }
}

/// What is on the map under a name, as values of this type.
pub fn landmarks(ty: &str, view: &View) -> Vec<Candidate> {
    let places = view.map.iter().flat_map(|map| &map.places).filter(|place| place.is_named);
    let places = places.filter_map(|place| {
        let value: Value = match ty {
            "place" => place.name.as_str().into(),
            "point" => place.piece.as_ref().map(|it| spot(middle(&it.shape), it.level))?,
            _ => return None,
        };
        Some(Candidate::new(&place.title, value))
    });
    let units = view.units.iter().filter_map(|unit| {
        let value: Value = match ty {
            "unit" => unit.handle.into(),
            "point" => unit.base.as_ref().map(|base| spot(base.centre, base.level))?,
            _ => return None,
        };
        Some(Candidate::new(&unit.name, value))
    });
    places.chain(units).collect()
}

fn middle(shape: &ShapeView) -> (f64, f64) {
    match shape {
        ShapeView::Circle { centre, .. } => *centre,
        ShapeView::Polygon(corners) | ShapeView::Line(corners) => {
            let count = corners.len() as f64;
            corners.iter().fold((0.0, 0.0), |(x, y), at| (x + at.0 / count, y + at.1 / count))
        }
    }
}
