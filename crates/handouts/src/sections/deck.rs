//! The cards and chits to cut out, and what the rules say of their piles.

use maud::{Markup, html};
use scn_engine::CardFace;
use scn_ir::*;

use crate::layout::{paragraphs, picture_stock, plate, section, table};
use crate::sheet::Sheet;
use crate::words::{capitalised, listed, possessive};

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
fn stocks(sheet: Sheet<'_>) -> Vec<(String, Vec<(KindId, i64)>)> {
    let (program, mut stocks) = (sheet.program, Vec::new());
    for (id, pile) in program.piles() {
        let players = sheet.parties().filter(|&side| program[side].role != SideRole::Seat);
        let sides: Vec<_> = match program[id].owner {
            Owner::Side => players.map(Some).collect(),
            _ => vec![None],
        };
        for side in sides {
            let owner = side.map(|side| possessive(&program[side].title) + " ").unwrap_or_default();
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
                (paragraphs(&face.text))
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

/// The piles, and a list of all the cards.
pub fn rules(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let faces = CardFace::all(program).filter(|(id, _)| sheet.could_show(program[*id].rule));
    let rows = faces.map(|(_, face)| {
        html! {
            td { b { (capitalised(&face.title)) } small { (in_a_line(&face)) } }
            td { (paragraphs(&face.text)) }
            td.figure { (face.copies) }
        }
    });
    let piles = program.piles().filter(|(id, _)| sheet.could_show(program[*id].rule));
    let is_chits = program.cards.iter().all(|card| card.is_chit);
    let body = html! {
        @for (id, pile) in piles {
            (sheet.entry(program[id].rule, &capitalised(&pile.title), &how_kept(sheet, id, pile), &html! {}))
        }
        (table(&[if is_chits { "Chit" } else { "Card" }, "", "Copies"], rows))
    };
    section(if is_chits { "The chits" } else { "The cards" }, body)
}

fn how_kept(sheet: Sheet<'_>, id: FieldId, pile: &Pile) -> String {
    let program = sheet.program;
    let owners: Option<Vec<SideId>> = pile.of.iter().map(|(side, _)| *side).collect();
    let whose = match (program[id].owner, owners) {
        (Owner::Side, Some(sides)) => {
            format!("One each for {}", listed(sheet.titles(&sides), "and"))
        }
        (Owner::Side, None) => "One for each side".to_owned(),
        _ => "Shared".to_owned(),
    };
    let face = match (pile.sort, pile.face) {
        (PileSort::Bag, _) => "drawn from blind",
        (PileSort::Deck, _) => "shuffled and face down",
        (_, PileFace::Up) => "face up",
        (_, PileFace::Down) => "face down",
        (_, PileFace::ToOwner) => "seen only by its owner",
    };
    let refill = pile.refill.and_then(|it| program[it].pile.as_ref());
    let refill = refill.map(|it| format!(" When it runs out, shuffle in the {}.", it.title));
    format!("{whose}, {face}.{}", refill.unwrap_or_default())
}
