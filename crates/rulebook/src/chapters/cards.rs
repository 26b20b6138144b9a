//! The piles, and each card or chit.

use scn_diagnostic::plural;
use scn_engine::CardFace;
use scn_ir::*;

use crate::book::{Chapter, Entry, Paragraph, Subject};
use crate::reading::Reading;

pub fn chapter(reading: Reading<'_>) -> Chapter {
    let program = reading.program;
    let piles = program.piles().filter(|(id, _)| reading.may_show(program[*id].rule));
    let mut entries: Vec<Entry> = piles.map(|(id, it)| pile(reading, id, it)).collect();
    for (kind, face) in CardFace::all(program).filter(|(id, _)| reading.may_show(program[*id].rule))
    {
        let values =
            face.values.iter().map(|(name, value)| format!("{name} {value}").trim().to_owned());
        let copies = plural(face.copies as usize, if face.is_chit { "chit" } else { "card" });
        entries.push(reading.entry(program[kind].rule, [copies].into_iter().chain(values)));
    }
    let title = if program.cards.iter().all(|card| card.is_chit) { "Chits" } else { "Cards" };
    Chapter::new(Subject::Cards, title, entries)
}

fn pile(reading: Reading<'_>, id: FieldId, pile: &Pile) -> Entry {
    let program = reading.program;
    let owners: Option<Vec<SideId>> = pile.of.iter().map(|(side, _)| *side).collect();
    let whose = match (program[id].owner, owners) {
        (Owner::Side, Some(sides)) => format!("one each for {}", reading.names(&sides)),
        (Owner::Side, None) => "one for each side".to_owned(),
        _ => "shared".to_owned(),
    };
    let face = match (pile.sort, pile.face) {
        (PileSort::Bag, _) => "drawn from blind",
        (PileSort::Deck, _) => "shuffled and face down",
        (_, PileFace::Up) => "face up",
        (_, PileFace::Down) => "face down",
        (_, PileFace::ToOwner) => "seen only by its owner",
    };
    let mut entry = reading.entry(program[id].rule, [whose, face.to_owned()]);
    let refill = pile.refill.and_then(|it| program[it].pile.as_ref());
    entry.text.extend(
        refill
            .map(|it| Paragraph::plain(format!("When it runs out, shuffle in the {}.", it.title))),
    );
    entry
}
