//! Counters to cut out.

use maud::{Markup, PreEscaped, html};
use scn_engine::{UnitView, View};
use scn_render::svg;

use crate::layout::picture_stock;
use crate::sheet::{Audience, Sheet};
use crate::survey::Piece;

/// Side by side. A secret sheet has only those that the common one lacks.
pub fn counters(sheet: Sheet<'_>) -> Markup {
    let mut pieces: Vec<&Piece> = sheet.pieces.iter().collect();
    if sheet.audience != Audience::Everyone {
        for common in sheet.common().pieces {
            pieces.iter().position(|it| *it == common).map(|index| pieces.remove(index));
        }
    }
    let mut keys: Vec<&str> = Vec::new();
    for counter in pieces.iter().filter_map(|piece| piece.front.counter.as_ref()) {
        if counter.key != counter.factors && !keys.contains(&&*counter.key) {
            keys.push(&counter.key);
        }
    }
    let bare = &sheet.facts.bare_view;
    let title = |piece: &Piece| {
        let side = bare.sides.iter().find(|side| Some(&side.name) == piece.front.side.as_ref());
        side.map_or("No side", |side| &side.title)
    };
    html! {
        @if !pieces.is_empty() {
            (picture_stock(pieces.iter().flat_map(|piece| &piece.front.picture)))
            p.note {
                "Each is three quarters of an inch wide. "
                @if pieces.iter().any(|piece| piece.back.is_some()) {
                    "Cut out each pair in one piece, fold it and glue it: the side with the pale band is the reduced one. "
                }
                @if !keys.is_empty() { "The factors are " (keys.join("; or ")) "." }
            }
            @for force in pieces.chunk_by(|one, other| one.front.side == other.front.side) {
                h3.force { (title(force[0])) }
                div.counters {
                    @for piece in force {
                        "\n" span { (face(bare, &piece.front)) @if let Some(back) = &piece.back { (face(bare, back)) } }
                    }
                }
            }
        }
    }
}

fn face(bare: &View, unit: &UnitView) -> Markup {
    let faces = svg::board(&View { units: vec![unit.clone()], ..bare.clone() }).faces;
    html! {
        svg.picture viewBox="-10.2 -10.2 20.4 20.4" role="img" aria-label=(unit.name) {
            (PreEscaped(faces.concat()))
        }
    }
}
