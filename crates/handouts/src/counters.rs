//! Counters and block labels to cut out, in strips that fold to give them both sides.

use maud::{Markup, PreEscaped, html};
use scn_engine::{UnitView, View};
use scn_ir::*;
use scn_render::svg;
use scn_space::table::INCH;

use crate::label::{self, label};
use crate::layout::{picture_stock, section};
use crate::records::rosters;
use crate::sheet::{Audience, Sheet};
use crate::strip::{Cut, strips};
use crate::supply::{Basis, Piece};
use crate::values;

// These are in millimetres.
const COUNTER: f64 = 19.05;
const WIDEST_BASE: f64 = 76.2;

pub fn counters(sheet: Sheet<'_>) -> Markup {
    let pieces = sheet.pieces();
    let forces = pieces.chunk_by(|one, other| one.side == other.side);
    let body = html! {
        @if !pieces.is_empty() {
            (picture_stock(pieces.iter().flat_map(|it| [&it.front].into_iter().chain(&it.mask)).flat_map(|it| &it.picture)))
            p.note { (instructions(&pieces)) }
        }
        @for force in forces { h3.force { (sheet.side_title(force[0].side)) } (strips(cuts(sheet, force))) }
        @if sheet.audience == Audience::Everyone { (specimens(sheet)) }
    };
    section("Counters", body)
}

fn instructions(pieces: &[&Piece]) -> String {
    let any = |test: fn(&Piece) -> bool| pieces.iter().any(|piece| test(piece));
    let mut keys: Vec<&str> = Vec::new();
    for counter in pieces.iter().filter_map(|piece| piece.front.counter.as_ref()) {
        if counter.key != counter.factors && !keys.contains(&&*counter.key) {
            keys.push(&counter.key);
        }
    }
    let factors = format!("The factors are {}.", keys.join("; or "));
    let estimate = "Some numbers are estimates: print this page again if you run short.";
    let sentences = [
        (true, "Cut between the marks."),
        (
            any(|it| it.reduced.is_some() || it.mask.is_some()),
            "Fold a double strip along its dashed line and glue it before you cut it up.",
        ),
        (any(|it| it.reduced.is_some()), "The side with the pale band is the reduced one."),
        (
            any(|it| it.mask.is_some()),
            "The plain side is all that the enemy sees. Stand it up unglued, or stick the two \
             sides on a wooden block.",
        ),
        (any(|it| it.is_hidden), "A hidden unit stays off the table until it is revealed."),
        (!keys.is_empty(), &factors),
        (any(|it| it.basis == Basis::Limit), "There are enough for any force that can be chosen."),
        (any(|it| it.basis == Basis::Estimate), estimate),
    ];
    sentences.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(" ")
}

/// A masked unit that also has a reduced side gets a cover to lay on it.
fn cuts(sheet: Sheet<'_>, force: &[&Piece]) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for piece in force {
        let size = size(sheet, piece);
        let is_numbered = !sheet.program[piece.kind].unique && rosters::lists(sheet, piece);
        let number = is_numbered.then_some(piece.number);
        let full = |unit: &UnitView| face(sheet, unit, number, Some(piece.kind));
        let mask = piece.mask.as_ref().map(|mask| face(sheet, mask, None, None));
        let (back, cover) = match &piece.reduced {
            Some(reduced) => (Some(full(reduced)), mask),
            None => (mask, None),
        };
        cuts.push(Cut { size, front: full(&piece.front), back });
        cuts.extend(cover.map(|front| Cut { size, front, back: None }));
    }
    cuts
}

/// On an open table a counter is as wide as the unit's base. Blocks must all be of one size.
fn size(sheet: Sheet<'_>, piece: &Piece) -> f64 {
    let (program, kind) = (sheet.program, &sheet.program[piece.kind]);
    let least = if piece.front.counter.is_some() { COUNTER } else { label::SIZE };
    let seen_as = kind.mask.filter(|_| piece.mask.is_some()).map_or(kind, |mask| &program[mask]);
    let base = program.base_field().and_then(|field| values::start_of(&seen_as.values, field));
    let base = base.and_then(|it| sheet.folder().value(it)).unwrap_or(0);
    (base as f64 / INCH as f64 * 25.4).clamp(least, WIDEST_BASE)
}

fn face(sheet: Sheet<'_>, unit: &UnitView, number: Option<usize>, kind: Option<KindId>) -> Markup {
    let mut drawn = unit.clone();
    if let Some(number) = number {
        (drawn.handle, drawn.name) = (number as u32, format!("{}\u{a0}{number}", unit.name));
    }
    let name = capitalised(&drawn.name);
    let view = View { units: vec![drawn], ..sheet.bare_view().clone() };
    match svg::faces(&view).pop() {
        Some(face) if unit.counter.is_some() => html! {
            svg.picture.counter viewBox="-10 -10 20 20" role="img" aria-label=(name) {
                rect x="-10" y="-10" width="20" height="20" fill=(face.colour) {}
                (PreEscaped(face.markup))
            }
        },
        token => label(sheet, &name, token.as_ref(), kind),
    }
}

/// One of each kind that everyone knows of, but whose counters are on a secret sheet.
fn specimens(sheet: Sheet<'_>) -> Markup {
    let spare = |id: KindId| {
        let front = label(sheet, &capitalised(&sheet.program[id].title), None, Some(id));
        Cut { size: label::SIZE, front, back: None }
    };
    let cuts: Vec<Cut> = sheet.uncounted_kinds().into_iter().map(spare).collect();
    html! {
        @if !cuts.is_empty() {
            h3.force { "Spare labels" }
            p.note {
                "How many of these there are is a secret. Their counters and block labels are at "
                "the end of their owner’s secret sheet, or of the referee’s."
            }
            (strips(cuts))
        }
    }
}
