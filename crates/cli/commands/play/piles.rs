//! Hands, decks and the other piles of cards, in words.

use scn_engine::{CardFace, PileView, View};
use scn_ir::PileSort;

use super::show::{WIDTH, flowed};
use super::words::plain;
use crate::cli::output::{Output, Style};

/// The hands of a side card by card, and the size of every other pile.
pub fn at_a_glance(out: &mut Output, faces: &[CardFace], view: &View, side: &str) {
    let is_held =
        |pile: &&PileView| pile.sort == PileSort::Hand && pile.side.as_deref() == Some(side);
    let sizes = view.piles.iter().filter(|pile| !is_held(pile));
    let sizes = sizes.map(|pile| format!("{} {}", title(view, pile), pile.cards.len()));
    flowed("  ", sizes.collect()).iter().for_each(|line| out.line(line));
    view.piles.iter().filter(is_held).for_each(|pile| in_full(out, faces, view, pile));
}

/// Each pile that has the word in its title, or else each such card.
pub fn look_up(
    out: &mut Output,
    faces: &[CardFace],
    view: &View,
    word: &str,
) -> Result<(), String> {
    let has_word = |title: &str| plain(title).contains(&plain(word));
    let piles: Vec<_> = view.piles.iter().filter(|pile| has_word(&title(view, pile))).collect();
    let cards: Vec<_> =
        faces.iter().filter(|face| piles.is_empty() && has_word(&face.title)).collect();
    piles.iter().for_each(|pile| in_full(out, faces, view, pile));
    cards.iter().for_each(|face| card(out, face, face.copies as usize));
    match piles.len() + cards.len() {
        0 if faces.is_empty() => Err("this game has no cards".to_owned()),
        0 => Err(format!("no pile or card is called `{word}`")),
        _ => Ok(()),
    }
}

fn title(view: &View, pile: &PileView) -> String {
    let owner = view.sides.iter().find(|side| Some(&side.name) == pile.side.as_ref());
    owner.map_or(pile.title.clone(), |side| format!("{}'s {}", side.title, pile.title))
}

fn in_full(out: &mut Output, faces: &[CardFace], view: &View, pile: &PileView) {
    let face = |name: &String| faces.iter().find(|face| face.name == *name);
    let size = match (pile.cards.len(), pile.cards.iter().filter(|it| it.is_none()).count()) {
        (0, _) => "empty".to_owned(),
        (count, 0) => count.to_string(),
        (count, unseen) if unseen == count => format!("{count}, face down"),
        (count, unseen) => format!("{count}, of which {unseen} face down"),
    };
    out.styled(Style::Bold, format!("  {} ({size})", title(view, pile)));
    for copies in pile.cards.chunk_by(Option::eq) {
        copies[0]
            .as_ref()
            .and_then(face)
            .into_iter()
            .for_each(|face| card(out, face, copies.len()));
    }
    let odds =
        pile.odds.iter().filter_map(|it| Some(format!("{} {}", face(&it.card)?.title, it.p)));
    let lines = flowed("    The next draw, by what you have seen: ", odds.collect());
    lines.iter().for_each(|line| out.line(line));
}

fn card(out: &mut Output, face: &CardFace, copies: usize) {
    let copies = if copies == 1 { String::new() } else { format!(" ×{copies}") };
    let values =
        face.values.iter().map(|(name, value)| format!("{name} {value}").trim().to_owned());
    let values = values.reduce(|all, value| format!("{all}, {value}")).map(|it| format!(" ({it})"));
    let colon = if face.text.is_empty() { "" } else { ":" };
    let mut line = format!("    {}{copies}{}{colon}", face.title, values.unwrap_or_default());
    for word in face.text.replace('`', "").split_whitespace() {
        if line.chars().count() + word.chars().count() >= WIDTH {
            out.line(std::mem::replace(&mut line, " ".repeat(5)));
        }
        line = format!("{line} {word}");
    }
    out.line(line);
}
