//! The cards and chits to cut out.

use maud::{Markup, html};
use scn_engine::CardFace;
use scn_ir::*;

use crate::layout::{picture_stock, plate, prose};
use crate::sheet::Sheet;

/// Playing cards of 63 by 88 mm fit three by three on A4, and just on Letter.
const CARDS_TO_A_PAGE: usize = 9;

/// A card with more letters than this is set in smaller type.
const ROOMY_TEXT: usize = 260;

/// One copy of a card, with the title of the deck that it starts in if there are several.
struct Printed<'a> {
    face: &'a CardFace,
    deck: Option<String>,
}

/// Each deck or bag: its title, and its cards with their copies.
pub fn stocks(sheet: Sheet<'_>) -> Vec<(String, Vec<(KindId, i64)>)> {
    let (program, mut stocks) = (sheet.program, Vec::new());
    for (id, pile) in program.piles() {
        let sides: Vec<_> = match program[id].owner {
            Owner::Side => sheet.sides().map(Some).collect(),
            _ => vec![None],
        };
        for side in sides {
            let owner = side.map(|side| format!("{}: ", program[side].title)).unwrap_or_default();
            let cards: Vec<_> = program.stock(pile, side, program.option_values()).collect();
            stocks
                .extend((!cards.is_empty()).then(|| (capitalised(&(owner + &pile.title)), cards)));
        }
    }
    stocks
}

/// Every copy, deck by deck. Cards that start in none come last.
pub fn to_cut_out(sheet: Sheet<'_>) -> Markup {
    let (faces, stocks): (Vec<_>, _) = (CardFace::all(sheet.program).collect(), stocks(sheet));
    let mut copies = Vec::new();
    for (title, cards) in &stocks {
        for (id, face) in &faces {
            let count = cards.iter().find(|(card, _)| card == id).map_or(0, |(_, count)| *count);
            copies.extend(
                (0..count)
                    .map(|_| Printed { face, deck: (stocks.len() > 1).then(|| title.clone()) }),
            );
        }
    }
    let is_spare = |id: &KindId| stocks.iter().flat_map(|it| &it.1).all(|(card, _)| card != id);
    for (_, face) in faces.iter().filter(|(id, _)| is_spare(id)) {
        copies.extend(
            (0..face.copies).map(|_| Printed { face, deck: Some("Kept aside".to_owned()) }),
        );
    }
    let (chits, cards): (Vec<_>, Vec<_>) = copies.iter().partition(|copy| copy.face.is_chit);
    html! {
        (picture_stock(copies.iter().flat_map(|copy| &copy.face.picture)))
        @for page in cards.chunks(CARDS_TO_A_PAGE) {
            "\n" div.playing-cards { @for copy in page { "\n" (card(copy)) } }
        }
        @if !chits.is_empty() { div.chits { @for copy in chits { "\n" (chit(copy.face)) } } }
    }
}

fn card(Printed { face, deck }: &Printed<'_>) -> Markup {
    html! {
        div.playing-card.wordy[face.text.chars().count() > ROOMY_TEXT] {
            h3 { (capitalised(&face.title)) }
            div.text {
                (plate(face.picture.as_ref()))
                dl { @for (name, value) in &face.values { div { dt { (name) } dd { (value) } } } }
                (prose(&face.text))
            }
            p.note { (face.sort.iter().chain(deck).map(|it| capitalised(it)).collect::<Vec<_>>().join(" · ")) }
        }
    }
}

/// It has no room for its text, which is in the rules.
fn chit(face: &CardFace) -> Markup {
    html! { div.chit { (plate(face.picture.as_ref())) b { (capitalised(&face.title)) } small { (in_a_line(face)) } } }
}

fn in_a_line(face: &CardFace) -> String {
    let words = face.values.iter().map(|(name, value)| format!("{name} {value}").trim().to_owned());
    words.collect::<Vec<_>>().join(", ")
}
