//! Deals the cards of an imagined game, in a way that one seat could not rule out.

use std::ops::Range;

use scn_bytecode::PileLayout;
use scn_bytecode::sides::Mask;
use scn_ir::KindId;

use super::{Card, Guess, Piles, Stack, Tally, look, readers};
use crate::Stream;

/// All that one seat knows of the cards.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct SeenPiles {
    /// By pile: its cards as [`Stack::seen`] gives them, and those that are loose.
    stacks: Vec<(Vec<Option<KindId>>, Range<usize>)>,
    tally: Tally,
}

impl SeenPiles {
    /// About how many values it holds.
    pub fn size(&self) -> usize {
        self.tally.heaps.iter().map(Vec::len).sum()
    }
}

/// A part of a pile that is being dealt.
struct Opening {
    pile: usize,
    range: Range<usize>,
    /// The heap of the tally that has a guess for each card still to be dealt to it.
    heap: usize,
    dealt: Vec<Card>,
}

impl Opening {
    fn deal(&mut self, tally: &mut Tally, card: Card) -> bool {
        let fits = tally.could_hold(&tally.heaps[self.heap], card.kind);
        if fits {
            tally.take_seen(&tally.whole(self.heap), card.kind);
            self.dealt.push(card);
        }
        fits
    }
}

impl Piles {
    pub fn seen_by(&self, sight: &[Mask], mask: Mask) -> SeenPiles {
        let seen = |stack: &Stack| (stack.seen(mask).collect(), stack.loose.clone());
        SeenPiles {
            stacks: self.stacks.iter().map(seen).collect(),
            tally: self.tallies.get(Self::tally_index(sight, mask)).cloned().unwrap_or_default(),
        }
    }

    /// Puts the family's plain card in place of each that a reader does not see.
    pub fn turn_down(&mut self, layout: &[PileLayout], mask: Mask) {
        for (stack, pile) in self.stacks.iter_mut().zip(layout) {
            let card = |seen: Option<KindId>| match seen {
                Some(kind) => Card { kind, shown: mask },
                None => Card { kind: pile.family, shown: 0 },
            };
            stack.cards = stack.seen(mask).map(card).collect();
            stack.cards.reverse();
            stack.cards[stack.loose.clone()].sort_by_key(|card| card.kind);
        }
    }

    /// Makes the piles look to a seat as `seen` does. As far as its tally allows, each of `wanted`
    /// is then in the pile named, out of its sight, and the other cards stay where they were.
    pub fn deal(
        &mut self,
        (layout, sight, mask): (&[PileLayout], &[Mask], Mask),
        seen: &SeenPiles,
        wanted: &[(usize, KindId)],
        stream: &mut Stream,
    ) {
        let mut tally = seen.tally.clone();
        let (mut stacks, mut openings) = open(&self.stacks, seen, &mut tally, mask);
        for &(pile, kind) in wanted {
            let mut parts = openings.iter_mut().filter(|it| it.pile == pile);
            parts.any(|opening| opening.deal(&mut tally, Card { kind, shown: 0 }));
        }
        // A hand says more of how the game has gone than a deck does, so it keeps its cards first.
        openings.sort_by_key(|opening| opening.range.len());
        for opening in &mut openings {
            let before = self.stacks[opening.pile].cards.get(opening.range.clone());
            let mut before = before.unwrap_or_default().to_vec();
            for card in &opening.dealt {
                if let Some(same) = before.iter().position(|it| it.kind == card.kind) {
                    before.remove(same);
                }
            }
            while !before.is_empty() {
                let card = before.swap_remove(stream.below(before.len()));
                opening.deal(&mut tally, Card { shown: card.shown & !mask, ..card });
            }
        }
        for mut opening in openings {
            while !tally.heaps[opening.heap].is_empty() {
                let kind = tally.any_card(&tally.heaps[opening.heap], &mut |it| stream.below(it));
                opening.deal(&mut tally, Card { kind, shown: 0 });
            }
            opening.dealt.sort_by_key(|card| (card.kind, card.shown & mask == 0));
            stacks[opening.pile].cards.splice(opening.range, opening.dealt);
        }
        self.stacks = stacks;
        let own = Self::tally_index(sight, mask);
        let tally_of = |(index, mask)| match index == own {
            true => seen.tally.clone(),
            false => with_no_memory(&self.stacks, layout, mask),
        };
        self.tallies = readers(sight).enumerate().map(tally_of).collect();
    }
}

/// Piles of the shapes that were seen, and their parts with the cards that were seen in them.
fn open(
    before: &[Stack],
    seen: &SeenPiles,
    tally: &mut Tally,
    mask: Mask,
) -> (Vec<Stack>, Vec<Opening>) {
    let (mut stacks, mut openings) = (Vec::new(), Vec::new());
    for (pile, (old, (cards, loose))) in before.iter().zip(&seen.stacks).enumerate() {
        let blank = Card { kind: KindId(0), shown: 0 };
        let stack =
            Stack { cards: vec![blank; cards.len()], loose: loose.clone(), watchers: old.watchers };
        for range in stack.parts() {
            let guesses = tally.heaps[pile].split_off(range.start);
            tally.heaps.push(guesses);
            let faces = &cards[cards.len() - range.end..][..range.len()];
            let mut opening =
                Opening { pile, range, heap: tally.heaps.len() - 1, dealt: Vec::new() };
            for &kind in faces.iter().flatten() {
                opening.deal(tally, Card { kind, shown: mask });
            }
            openings.push(opening);
        }
        stacks.push(stack);
    }
    (stacks, openings)
}

/// The tally of a reader who has counted nothing. Cards that it does not see could be in any pile
/// of their family, or where each side has a deck, in any of that side's.
fn with_no_memory(stacks: &[Stack], layout: &[PileLayout], mask: Mask) -> Tally {
    let circle = |pile: &PileLayout| {
        let is_shared =
            |it: &PileLayout| it.family == pile.family && it.side.is_none() && it.sort.is_stock();
        (pile.family, pile.side.filter(|_| !layout.iter().any(is_shared)))
    };
    let mut tally = Tally { heaps: vec![Vec::new(); 2 * stacks.len()] };
    for (index, stack) in stacks.iter().enumerate() {
        let first_alike = |pile| layout.iter().position(|other| circle(other) == circle(pile));
        let pool = stacks.len() + layout.get(index).and_then(first_alike).unwrap_or(index);
        tally.heaps[index] = vec![Guess::Among(pool as u32); stack.cards.len()];
        tally.heaps[pool].extend(stack.cards.iter().map(|card| Guess::Is(card.kind)));
    }
    stacks.iter().enumerate().for_each(|(pile, stack)| look(&mut tally, stack, pile, mask));
    tally
}
