//! What has been done with cards, in words, as one reader sees it.

use scn_ir::*;
use scn_machine::CardMove;
use scn_machine::state::Card;

use crate::gate::KnownState;

pub fn narrate(state: &KnownState<'_>, moving: CardMove, cards: &[Card]) -> Option<String> {
    let (namer, CardMove { verb, from, to, end }) = (state.namer(), moving);
    let what =
        state.cards_in_words(cards, from.or(to)?, verb != CardVerb::Shuffle || cards.len() == 1);
    let (is, goes) = if cards.len() == 1 { ("is", "goes") } else { ("are", "go") };
    let (source, target) = (from.map(|it| namer.pile(it)), to.map(|it| namer.pile(it)));
    // A side draws to its hand and plays from it, unless something else is said.
    let holder = |pile: Option<usize>| match state.pile_owner(pile?) {
        (Some(side), PileSort::Hand) => Some(namer.show(&Type::Side, side.0.into())),
        _ => None,
    };
    let is_usual = to.is_none_or(|to| state.pile_owner(to).1 == PileSort::Discards);
    let onward =
        target.as_ref().filter(|_| !is_usual).map_or(String::new(), |it| format!(" to {it}"));
    Some(match (verb, source, target) {
        (CardVerb::Reveal, Some(pile), _) => format!("{what} {is} revealed in {pile}"),
        (CardVerb::Draw, Some(pile), _) => match holder(to) {
            Some(side) => format!("{side} draws {what} from {pile}"),
            None => format!("{what} {is} drawn from {pile}{onward}"),
        },
        (CardVerb::Play, Some(pile), _) => match holder(from) {
            Some(side) => format!("{side} plays {what}{onward}"),
            None => format!("{what} {is} played from {pile}{onward}"),
        },
        (CardVerb::Discard, Some(pile), _) => match holder(from) {
            Some(side) => format!("{side} discards {what}{onward}"),
            None => format!("{what} {is} discarded from {pile}{onward}"),
        },
        (CardVerb::Shuffle, None, Some(pile)) if cards.is_empty() => {
            format!("there is a shuffle of {pile}")
        }
        (_, Some(pile), None) => format!("{what} {is} taken out of the game from {pile}"),
        (_, source, target) => {
            let source = source.map_or(String::new(), |pile| format!(" from {pile}"));
            match (verb, end) {
                (CardVerb::Shuffle, _) => format!("{what}{source} {is} shuffled into {}", target?),
                (_, PileEnd::Top) => format!("{what} {goes}{source} onto {}", target?),
                (_, PileEnd::Bottom) => {
                    format!("{what} {goes}{source} to the bottom of {}", target?)
                }
                (_, PileEnd::Mixed) => format!("{what} {goes}{source} into {}", target?),
            }
        }
    })
}
