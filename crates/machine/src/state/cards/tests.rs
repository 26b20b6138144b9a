use scn_bytecode::sides::EVERYONE;
use scn_ir::{FieldId, PileSort, SideId};

use super::*;
use crate::Stream;

const SIGHT: [Mask; 3] = [1, 2, 4];
const DECK: usize = 0;
const DISCARDS: usize = 1;
const HANDS: [usize; 3] = [2, 3, 4];

/// A deck, face-up discards, three hands and a face-down pile.
fn layout(stock: &[u32]) -> Vec<PileLayout> {
    let pile = |sort, side: Option<u32>, watchers, stock: &[u32]| PileLayout {
        field: FieldId(0),
        side: side.map(SideId),
        sort,
        family: KindId(0),
        watchers: watchers | REFEREE,
        stock: stock.iter().copied().map(KindId).collect(),
    };
    let hands = (0..3).map(|side| pile(PileSort::Hand, Some(side), 1 << side, &[]));
    let shared =
        [pile(PileSort::Deck, None, 0, stock), pile(PileSort::Discards, None, EVERYONE, &[])];
    shared.into_iter().chain(hands).chain([pile(PileSort::Pile, None, 0, &[])]).collect()
}

fn pass(piles: &mut Piles, card: u32, from: usize, to: usize) {
    let index = piles.stacks[from].find(KindId(card)).unwrap();
    piles.take(&SIGHT, from, index, piles.stacks[to].watchers);
    piles.put(0, Some(to), if to == DISCARDS { PileEnd::Top } else { PileEnd::Mixed });
}

fn odds(piles: &Piles, seat: usize, pile: usize) -> String {
    let odds = piles.odds(&SIGHT, SIGHT[seat], pile);
    Vec::from_iter(odds.iter().map(|(card, chance)| format!("{}: {chance}", card.0))).join(", ")
}

#[test]
fn a_seat_counts_the_cards_in_other_hands_as_if_they_were_still_in_the_deck() {
    let mut piles = Piles::new(&layout(&[1, 1, 2, 3]), 3);
    pass(&mut piles, 1, DECK, HANDS[0]);
    pass(&mut piles, 2, DECK, HANDS[1]);
    assert_eq!(odds(&piles, 0, DECK), "1: 1/3, 2: 1/3, 3: 1/3");
    assert_eq!(odds(&piles, 1, DECK), "1: 2/3, 3: 1/3");
    assert_eq!(odds(&piles, 2, DECK), "1: 1/2, 2: 1/4, 3: 1/4");
}

#[test]
fn a_card_that_is_shuffled_back_cannot_be_in_a_hand_that_was_dealt_before() {
    let mut piles = Piles::new(&layout(&[1, 2, 3, 4]), 3);
    pass(&mut piles, 1, DECK, HANDS[1]);
    pass(&mut piles, 4, DECK, DISCARDS);
    pass(&mut piles, 4, DISCARDS, DECK);
    assert_eq!(odds(&piles, 0, DECK), "1: 2/9, 2: 2/9, 3: 2/9, 4: 1/3");
    pass(&mut piles, 2, DECK, HANDS[2]);
    assert_eq!(odds(&piles, 0, DECK), "1: 2/9, 2: 2/9, 3: 2/9, 4: 1/3");
    assert_eq!(odds(&piles, 0, HANDS[1]), "1: 1/3, 2: 1/3, 3: 1/3");
}

#[test]
fn a_copy_that_was_shown_cannot_be_told_from_one_that_was_not() {
    let play = |index| {
        let mut piles = Piles::new(&layout(&[1, 1, 2]), 3);
        [1, 1, 2].into_iter().for_each(|card| pass(&mut piles, card, DECK, HANDS[0]));
        piles.stacks[HANDS[0]].cards[0].shown = SIGHT[1];
        piles.take(&SIGHT, HANDS[0], index, EVERYONE);
        piles.seen_by(&SIGHT, SIGHT[1])
    };
    assert_eq!(play(0), play(1));
}

fn kinds(piles: &Piles) -> Vec<KindId> {
    let mut kinds: Vec<_> =
        piles.stacks.iter().flat_map(|it| &it.cards).map(|it| it.kind).collect();
    kinds.sort_unstable();
    kinds
}

/// Whether dealing each card to where it is uses up the tally.
fn is_possible(piles: &Piles, seat: usize) -> bool {
    let mut tally = piles.tallies[seat].clone();
    piles.stacks.iter().enumerate().all(|(heap, stack)| {
        stack.parts().all(|range| {
            stack.cards[range.clone()].iter().enumerate().all(|(taken, card)| {
                let part = Part { heap, range: range.start..range.end - taken };
                let fits = tally.could_hold(tally.guesses(&part), card.kind);
                tally.take_seen(&part, card.kind);
                fits
            })
        })
    })
}

#[test]
fn whatever_is_done_no_tally_rules_out_the_truth_and_each_deals_a_game_that_looks_alike() {
    let layout = layout(&[1, 1, 1, 2, 2, 3, 3, 4, 5, 6]);
    for seed in 0..40 {
        let (mut piles, stream) = (Piles::new(&layout, 3), &mut Stream::new(seed));
        for _ in 0..60 {
            let [from, to] = [(); 2].map(|()| stream.below(layout.len()));
            let top = piles.stacks[from].top();
            if top.is_empty() {
                continue;
            }
            let end = [PileEnd::Mixed, PileEnd::Top, PileEnd::Bottom][stream.below(3)];
            piles.take(&SIGHT, from, top.start + stream.below(top.len()), layout[to].watchers);
            piles.put(0, Some(to), if layout[to].sort.has_order() { end } else { PileEnd::Mixed });
            if stream.below(8) == 0 {
                let to_whom = SIGHT[stream.below(3)];
                piles.stacks[to].cards.iter_mut().for_each(|card| card.shown |= to_whom);
                piles.look(&SIGHT, to);
            }
            assert!(piles.is_sound() && (0..4).all(|seat| is_possible(&piles, seat)), "{seed}");

            let (seen, mut dealt) = (piles.seen_by(&SIGHT, SIGHT[0]), piles.clone());
            dealt.deal((&layout, &SIGHT, SIGHT[0]), &seen, &[(HANDS[1], KindId(6))], stream);
            assert_eq!(dealt.seen_by(&SIGHT, SIGHT[0]), seen, "{seed}");
            assert!(dealt.is_sound() && kinds(&dealt) == kinds(&piles), "{seed}");
        }
    }
}
