//! The face of a unit that has no `counter` block: its name, its token and its values.

use maud::{Markup, PreEscaped, html};
use scn_ir::*;
use scn_render::svg::Face;

use crate::measure;
use crate::sheet::Sheet;
use crate::values::{self, Stat};

/// In millimetres. It fits a wooden block of 24mm.
pub const SIZE: f64 = 21.0;

// These are in points, and agree with `style/pieces.css`.
const ROOM: f64 = 52.0;
const SMALLEST_TOKEN: f64 = 10.0;
const NAME_SIZES: [f64; 3] = [7.0, 6.0, 5.0];
const VALUE_SIZE: f64 = 5.0;
const LINE: f64 = 1.08;

/// It says that there are more values on the unit's card.
const ELLIPSIS: &str = "\u{a0}…";

/// `kind` gives it values.
pub fn label(sheet: Sheet<'_>, name: &str, token: Option<&Face>, kind: Option<KindId>) -> Markup {
    let size = measure::largest_size(name, &NAME_SIZES, (ROOM, 2.0 * NAME_SIZES[0] * LINE), LINE);
    let name_height = measure::lines(&[(name, true)], ROOM / size) as f64 * size * LINE;
    let lines = ((ROOM - SMALLEST_TOKEN - name_height) / (VALUE_SIZE * LINE)) as usize;
    let (stats, is_cut) = kind.map(|kind| stats(sheet, kind, lines)).unwrap_or_default();
    html! {
        div.label style=[token.map(|token| format!("--side:{}", token.colour))] {
            b style={ "font-size:" (size) "pt" } { (name) }
            @if let Some(token) = token {
                svg.picture viewBox="-15 -15 30 30" aria-hidden="true" { (PreEscaped(&token.markup)) }
            }
            @if !stats.is_empty() {
                small { @for (index, stat) in stats.iter().enumerate() {
                    @if index > 0 { ", " }
                    (stat.title) @if let Some(value) = &stat.value { "\u{a0}" b { (value) } }
                } @if is_cut { (ELLIPSIS) } }
            }
        }
    }
}

/// As many of a kind's fixed values as fit, and whether any did not. Numbers that tell it from
/// other kinds have first claim.
fn stats(sheet: Sheet<'_>, kind: KindId, lines: usize) -> (Vec<Stat>, bool) {
    let program = sheet.program;
    let mut claims = values::of_unit(sheet, kind);
    claims.retain(|it| {
        !sheet.varies(kind, it.field)
            && program.base_field() != Some(it.field)
            && program[it.field].ty != Type::Side
    });
    let is_alike_in_all = |field: FieldId| {
        let kinds = sheet.live.kinds.iter().filter(|&&id| sheet.shows_kind(id));
        let starts = kinds.filter_map(|&id| values::start_of(&program[id].values, field));
        let starts: Vec<_> = starts.map(|it| sheet.folder().value(it)).collect();
        starts.windows(2).all(|pair| pair[0] == pair[1])
    };
    claims.sort_by_cached_key(|stat| {
        let is_wordy = stat.value.as_ref().is_none_or(|value| value.chars().count() > 5);
        (is_wordy, is_alike_in_all(stat.field))
    });
    let (mut shown, count): (Vec<Stat>, _) = (Vec::new(), claims.len());
    for stat in claims {
        let position = shown.partition_point(|it| it.field < stat.field);
        shown.insert(position, stat);
        let words = values::in_a_line(&shown) + ELLIPSIS;
        if measure::lines(&[(&words, false)], ROOM / VALUE_SIZE) > lines {
            shown.remove(position);
        }
    }
    let is_cut = shown.len() < count;
    (shown, is_cut)
}
