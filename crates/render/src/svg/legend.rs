//! What is written under a map: the forces, and a key to the marks that the map uses.

use std::collections::BTreeSet;

use scn_engine::{CounterView, MapView, ShapeView, UnitView, Visibility};
use scn_ir::UNIT_LOOKS;

use super::counter::Counter;
use super::style::{BOLD_WIDTH, FAINT_INK, RULE, shortened, text_width};
use super::terrain::{Brush, houses};
use super::token::{self, Token};
use super::xml::{Drawing, Element, element, group, line, text};
use crate::forces::{Force, is_on_map, is_unique};
use crate::geometry::{Outline, Rect, Xy, xy};
use crate::look::{Look, Paint, pieces};

const SIZE: f64 = 12.0;
const TITLE_SIZE: f64 = 13.0;
const LEADING: f64 = 16.0;
const NARROWEST_COLUMN: f64 = 280.0;
const GUTTER: f64 = 20.0;
/// The room for a force's token, to the left of its words.
const INDENT: f64 = 28.0;
const SWATCH: Xy = xy(36.0, 22.0);

/// Each side that has units or points. Nothing if none has.
pub fn forces(forces: &[Force<'_>], width: f64) -> Option<Drawing> {
    let shown: Vec<_> = (forces.iter())
        .filter(|force| !force.units.is_empty() || points(force).is_some())
        .collect();
    let columns = ((width / NARROWEST_COLUMN) as usize).min(shown.len()).max(1);
    let room = (width + GUTTER) / columns as f64 - GUTTER;
    let entries = shown.into_iter().map(|force| force_entry(force, room));
    section("FORCES", entries.collect(), width)
}

/// Each terrain, and each look and state of a unit, that is on the map.
pub fn key(
    map: &MapView,
    paints: &[Paint],
    units: &[UnitView],
    width: f64,
    brush: &mut Brush,
) -> Option<Drawing> {
    let entries = meanings(map, paints, units, brush).into_iter();
    section("KEY", entries.map(|(swatch, words)| key_entry(swatch, &words)).collect(), width)
}

/// The swatch and the words of each entry in the key.
pub fn meanings(
    map: &MapView,
    paints: &[Paint],
    units: &[UnitView],
    brush: &mut Brush,
) -> Vec<(Element, String)> {
    let mut entries = terrain_entries(map, paints, brush);
    for (words, token) in token_meanings(map, units) {
        let token = Token { facing: map.table.map(|_| 0), ..token };
        entries.push((token::layer([token.draw(SWATCH * 0.5, 8.5)]), words));
    }
    entries.extend(counter_entries(units));
    entries
}

/// A heading, and under it the entries, as many to a row as fit.
fn section(heading: &str, entries: Vec<Drawing>, width: f64) -> Option<Drawing> {
    if entries.is_empty() {
        return None;
    }
    let mut parts = vec![
        text(xy(0.0, 10.0), 10.0, heading).bold().fill(FAINT_INK).number("letter-spacing", 1.5),
        line(&[xy(0.0, 16.0), xy(width, 16.0)]).stroke(RULE, 1.0),
    ];
    let (mut at, mut bottom) = (xy(0.0, 26.0), 0.0_f64);
    for Drawing { picture, size } in entries {
        if at.x > 0.0 && at.x + size.x > width + 0.5 {
            at = xy(0.0, bottom + 8.0);
        }
        parts.push(picture.moved(at));
        bottom = bottom.max(at.y + size.y);
        at.x += size.x + GUTTER;
    }
    Some(Drawing { picture: group().rows(parts), size: xy(width, bottom + 12.0) })
}

fn points(force: &Force<'_>) -> Option<String> {
    match force.side?.score.as_str() {
        "0" => None,
        "1" => Some("1 point".to_owned()),
        score => Some(format!("{score} points")),
    }
}

fn force_entry(force: &Force<'_>, width: f64) -> Drawing {
    let room = width - INDENT;
    let count = match force.units.len() {
        0 => None,
        1 => Some("1 unit".to_owned()),
        count => Some(format!("{count} units")),
    };
    let totals = count.into_iter().chain(points(force)).collect::<Vec<_>>().join(", ");
    let title = shortened(force.title(), TITLE_SIZE * BOLD_WIDTH, room);
    let is_one_line =
        text_width(&title, TITLE_SIZE * BOLD_WIDTH) + text_width(&totals, SIZE) + 8.0 <= room;
    let totals = element("tspan").number("font-size", SIZE).fill(FAINT_INK).words(&totals);
    let (totals, top) = match is_one_line {
        true => (totals.number("dx", 8.0), 0.0),
        false => (totals.number("x", INDENT).number("dy", LEADING), LEADING),
    };
    let heading = text(xy(INDENT, 14.5), TITLE_SIZE, "")
        .children([element("tspan").bold().words(&title), totals]);

    let (present, mut absent) = force.roll_call();
    if let Some(first) = absent.first_mut() {
        first.insert_str(0, "With others or off the map: ");
    }
    let lines = [wrapped(&present, room), wrapped(&absent, room)].concat();
    let height = top + 20.0 + LEADING * lines.len() as f64;
    let lines = (lines.iter().enumerate())
        .map(|(row, words)| text(xy(INDENT, top + 32.0 + LEADING * row as f64), SIZE, words));
    let badge = token::layer([Token::of_force(force).draw(xy(10.0, 10.0), 11.0)]);
    Drawing { picture: group().children([badge, heading]).children(lines), size: xy(width, height) }
}

fn wrapped(items: &[String], room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let item = shortened(item, SIZE, room) + if index + 1 < items.len() { "," } else { "" };
        match lines.last_mut() {
            Some(last) if text_width(&format!("{last} {item}"), SIZE) <= room => {
                *last += &format!(" {item}");
            }
            _ => lines.push(item),
        }
    }
    lines
}

fn key_entry(swatch: Element, words: &str) -> Drawing {
    let words = shortened(words, SIZE, NARROWEST_COLUMN);
    let start = xy(SWATCH.x + 6.0, SWATCH.y / 2.0 + 4.0);
    let size = xy(start.x + text_width(&words, SIZE), SWATCH.y);
    Drawing { picture: group().children([swatch, text(start, SIZE, &words)]), size }
}

fn terrain_entries(map: &MapView, paints: &[Paint], brush: &mut Brush) -> Vec<(Element, String)> {
    let mut kinds = Vec::new();
    for (place, &paint) in map.places.iter().zip(paints) {
        let is_line = place.cells.len() > 1
            || place.piece.as_ref().is_some_and(|piece| matches!(piece.shape, ShapeView::Line(_)));
        let kind = (is_line, &place.terrain, paint);
        if paint.is_drawn_on(map) && !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    kinds.sort_by_key(|&(is_line, _, paint)| (is_line, paint.look as u8));
    let entry = |(is_line, terrain, paint): (bool, &String, Paint)| {
        let outline = match is_line {
            true => Outline::Line(vec![xy(4.0, 13.0), xy(SWATCH.x - 4.0, 13.0)]),
            false => Outline::Polygon(Rect::of_size(SWATCH).corners().into()),
        };
        let is_town_cell = paint.look == Look::Town && map.table.is_none() && !is_line;
        let swatch = group()
            .child(brush.paint(paint, &outline, 4.5))
            .children(is_town_cell.then(|| houses(xy(18.0, 14.5), 0.5)));
        (swatch, format!("{terrain}{}", paint.state()))
    };
    kinds.into_iter().map(entry).collect()
}

fn token_meanings(map: &MapView, units: &[UnitView]) -> Vec<(String, Token<'static>)> {
    let plain = Token::PLAIN;
    let units: Vec<&UnitView> = units
        .iter()
        .filter(|unit| is_on_map(unit) && unit.counter.is_none() && unit.picture.is_none())
        .collect();
    let shown: Vec<Token<'_>> = units.iter().map(|unit| plain.for_unit(unit)).collect();
    let mut meanings = Vec::new();
    if shown.iter().any(|token| token.look != plain.look) {
        for look in UNIT_LOOKS {
            let alike = units.iter().copied().filter(|unit| plain.for_unit(unit).look == look);
            meanings
                .extend(kinds_in_brief(alike, look).map(|words| (words, Token { look, ..plain })));
        }
    }
    for (words, visibility) in [("masked", Visibility::Masked), ("hidden", Visibility::Hidden)] {
        if shown.iter().any(|token| token.visibility == visibility) {
            meanings.push((words.to_owned(), Token { visibility, ..plain }));
        }
    }
    if shown.iter().any(|token| token.is_raised) {
        meanings.push(("above ground".to_owned(), Token { is_raised: true, ..plain }));
    }
    let (pieces, mut bases) =
        (pieces(map, 1.0), units.iter().filter_map(|unit| unit.base.as_ref()));
    if bases.any(|base| pieces.iter().any(|piece| piece.covers(base, 1.0))) {
        meanings.push(("underneath".to_owned(), Token { is_covered: true, ..plain }));
    }
    meanings
}

/// What the factors of the counters on the map stand for, and what their states look like.
fn counter_entries(units: &[UnitView]) -> Vec<(Element, String)> {
    let mut entries: Vec<(Element, String)> = Vec::new();
    let shown = units.iter().filter(|unit| is_on_map(unit));
    let shown: Vec<_> = shown.filter_map(|unit| Some((unit, unit.counter.as_ref()?))).collect();
    let mut add = |words: &str, unit: &UnitView, print: &CounterView, visibility| {
        if entries.iter().all(|(_, said)| said != words) {
            let print = &CounterView { name: None, ..print.clone() };
            let counter =
                Some(Counter { print, title: "", number: None, picture: unit.picture.as_ref() });
            let look = unit.look.as_deref().unwrap_or_default();
            let token = Token { look, counter, visibility, ..Token::PLAIN };
            entries.push((token::layer([token.draw(SWATCH * 0.5, 10.0)]), words.to_owned()));
        }
    };
    for (unit, print) in shown.iter().filter(|(_, it)| it.key != it.factors && !it.is_reduced) {
        add(&print.key, unit, print, Visibility::Public);
    }
    for (unit, print) in shown {
        match unit.visibility {
            Visibility::Masked => add("masked", unit, print, unit.visibility),
            Visibility::Hidden => add("hidden", unit, print, unit.visibility),
            Visibility::Public if print.is_reduced => add("reduced", unit, print, unit.visibility),
            Visibility::Public => {}
        }
    }
    entries
}

/// What the units with one look are, if that is soon said, and otherwise the look's own name.
fn kinds_in_brief<'a>(units: impl Iterator<Item = &'a UnitView>, look: &'a str) -> Option<String> {
    let kind = |unit: &'a UnitView| unit.title.as_deref().filter(|_| !is_unique(unit));
    let kinds: BTreeSet<Option<&str>> = units.map(kind).collect();
    let titles: Option<Vec<&str>> = kinds.into_iter().collect();
    match titles {
        Some(titles) if titles.is_empty() => None,
        Some(titles) if titles.len() <= 3 => Some(titles.join(", ")),
        _ => Some(look.to_owned()),
    }
}
