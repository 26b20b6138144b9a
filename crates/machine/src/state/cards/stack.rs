//! The cards of one pile.

use std::ops::Range;

use scn_bytecode::sides::Mask;
use scn_ir::{KindId, PileEnd};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Card {
    pub kind: KindId,
    /// The sides that see it, besides those that see the whole pile.
    pub shown: Mask,
}

/// A shuffle settles nothing. The cards that it mixes are `loose`, and each is found by lot when
/// it is drawn, so there is no order to keep secret or to guess at.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stack {
    /// From the bottom up. Loose cards are in the order of their kinds, and of loose copies a side
    /// is always shown the first few, so that it cannot tell which copy has gone.
    pub cards: Vec<Card>,
    pub loose: Range<usize>,
    /// The sides that see every card in it.
    pub watchers: Mask,
}

clone_in_place!(Stack { cards, loose, watchers });

impl Stack {
    /// The cards that could be at a position.
    pub fn part_at(&self, index: usize) -> Range<usize> {
        if self.loose.contains(&index) { self.loose.clone() } else { index..index + 1 }
    }

    /// Those of which the next is drawn.
    pub fn top(&self) -> Range<usize> {
        self.cards.len().checked_sub(1).map_or(0..0, |last| self.part_at(last))
    }

    /// From the top down.
    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        let below = |part: &Range<usize>| Some(self.part_at(part.start.checked_sub(1)?));
        std::iter::successors(Some(self.top()).filter(|top| !top.is_empty()), below)
    }

    pub fn is_seen(&self, card: &Card, mask: Mask) -> bool {
        (self.watchers | card.shown) & mask != 0
    }

    pub fn is_all_seen(&self, mask: Mask) -> bool {
        self.cards.iter().all(|card| self.is_seen(card, mask))
    }

    /// The cards of a part that a reader sees.
    pub fn seen_in(&self, part: Range<usize>, mask: Mask) -> impl Iterator<Item = KindId> {
        self.cards[part].iter().filter(move |card| self.is_seen(card, mask)).map(|card| card.kind)
    }

    /// Every card from the top down, with none for one that the reader does not see. Among loose
    /// cards those come last, wherever they lie.
    pub fn seen(&self, mask: Mask) -> impl Iterator<Item = Option<KindId>> {
        self.parts().flat_map(move |part| {
            let size = part.len();
            self.seen_in(part, mask).map(Some).chain(std::iter::repeat(None)).take(size)
        })
    }

    /// The position of the uppermost card of a kind.
    pub fn find(&self, kind: KindId) -> Option<usize> {
        self.cards.iter().rposition(|card| card.kind == kind)
    }

    /// Those who do not see which loose card goes no longer see any that stay.
    pub(super) fn remove(&mut self, index: usize, seers: Mask) -> Card {
        let (part, kind) = (self.part_at(index), self.cards[index].kind);
        let first_copy = part.clone().find(|&at| self.cards[at].kind == kind).unwrap_or(index);
        let card = self.cards.remove(first_copy);
        if self.loose.contains(&index) {
            self.loose.end -= 1;
            self.cards[self.loose.clone()].iter_mut().for_each(|card| card.shown &= seers);
        } else if index < self.loose.start {
            self.loose = self.loose.start - 1..self.loose.end - 1;
        }
        card
    }

    /// Gives the card's position. To be mixed in, the others must be loose already.
    pub(super) fn add(&mut self, card: Card, end: PileEnd) -> usize {
        let (index, shown) = match end {
            PileEnd::Top => (self.cards.len(), card.shown),
            PileEnd::Bottom => {
                self.loose = self.loose.start + 1..self.loose.end + 1;
                (0, card.shown)
            }
            PileEnd::Mixed => {
                self.loose = 0..self.cards.len() + 1;
                (self.cards.partition_point(|other| other.kind <= card.kind), 0)
            }
        };
        self.cards.insert(index, Card { shown, ..card });
        index
    }

    pub(super) fn shuffle(&mut self) {
        self.cards.iter_mut().for_each(|card| card.shown = 0);
        self.cards.sort_unstable_by_key(|card| card.kind);
        self.loose = 0..self.cards.len();
    }
}
