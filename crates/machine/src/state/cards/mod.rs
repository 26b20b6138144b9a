//! Where the cards are, and what each seat can tell of that.

mod dealing;
mod stack;
mod tally;
#[cfg(test)]
mod tests;

use scn_bytecode::PileLayout;
use scn_bytecode::sides::{Mask, REFEREE, SPECTATOR};
use scn_ir::{Fraction, KindId, PileEnd};
use serde::{Deserialize, Serialize};

pub use self::dealing::SeenPiles;
pub use self::stack::{Card, Stack};
use self::tally::Part;
pub use self::tally::{Guess, Tally};

/// Its methods take `sight`, which gives by seat the sides whose secrets the seat knows.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piles {
    /// In the order of the layout's piles. One more at the end has the cards that are on their way
    /// from one pile to another, each shown to those who saw it go.
    pub stacks: Vec<Stack>,
    /// By seat, and then the spectator's.
    pub tallies: Vec<Tally>,
}

clone_in_place!(Piles { stacks, tallies });

/// What each tally's reader knows.
fn readers(sight: &[Mask]) -> impl Iterator<Item = Mask> {
    sight.iter().copied().chain([SPECTATOR])
}

impl Piles {
    /// Everyone knows what each deck starts with.
    pub fn new(layout: &[PileLayout], seats: usize) -> Self {
        if layout.is_empty() {
            return Self::default();
        }
        let stack = |pile: &PileLayout| Stack {
            cards: pile.stock.iter().map(|&kind| Card { kind, shown: 0 }).collect(),
            loose: 0..pile.stock.len(),
            watchers: pile.watchers,
        };
        let stacks: Vec<Stack> = layout.iter().map(stack).chain([Stack::default()]).collect();
        let known = |stack: &Stack| stack.cards.iter().map(|card| Guess::Is(card.kind)).collect();
        let tally = Tally { heaps: stacks.iter().map(known).collect() };
        Self { stacks, tallies: vec![tally; seats + 1] }
    }

    fn transit(&self) -> usize {
        self.stacks.len() - 1
    }

    /// The cards that have been taken and not yet put down, the first taken first.
    pub fn taken(&self) -> &[Card] {
        self.stacks.last().map_or(&[], |stack| &stack.cards)
    }

    pub fn count(&self) -> usize {
        self.stacks.iter().map(|stack| stack.cards.len()).sum()
    }

    fn tally_index(sight: &[Mask], mask: Mask) -> usize {
        sight.iter().position(|&seat| seat == mask).unwrap_or(sight.len())
    }

    /// Takes the card at a position in front of some sides. Gives it as it lay.
    pub fn take(&mut self, sight: &[Mask], pile: usize, index: usize, mut seers: Mask) -> Card {
        let (transit, stack) = (self.transit(), &mut self.stacks[pile]);
        let part = Part { heap: pile, range: stack.part_at(index) };
        seers |= stack.watchers | if part.range.len() == 1 { stack.cards[index].shown } else { 0 };
        let card = stack.remove(index, seers);
        for (tally, mask) in self.tallies.iter_mut().zip(readers(sight)) {
            let guess = if seers & mask == 0 {
                tally.take_unseen(&part, transit + 1)
            } else {
                tally.take_seen(&part, card.kind);
                Guess::Is(card.kind)
            };
            tally.heaps[transit].push(guess);
        }
        self.stacks[transit].cards.push(Card { shown: seers, ..card });
        card
    }

    /// Takes a card that is new to the game, in front of everyone.
    pub fn take_new(&mut self, kind: KindId) {
        let transit = self.transit();
        self.stacks[transit].cards.push(Card { kind, shown: Mask::MAX });
        self.tallies.iter_mut().for_each(|tally| tally.heaps[transit].push(Guess::Is(kind)));
    }

    /// Puts down the card with this index among those taken. With no pile it leaves the game, and
    /// everyone must have seen it.
    pub fn put(&mut self, taken: usize, pile: Option<usize>, end: PileEnd) {
        let transit = self.transit();
        let card = self.stacks[transit].cards.remove(taken);
        if let Some(pile) = pile.filter(|_| end == PileEnd::Mixed) {
            self.loosen(pile);
        }
        let place = pile.map(|pile| (pile, self.stacks[pile].add(card, end)));
        for tally in &mut self.tallies {
            let guess = tally.heaps[transit].remove(taken);
            let Some((pile, index)) = place else { continue };
            tally.heaps[pile].insert(index, guess);
            tally.sort(&Part { heap: pile, range: self.stacks[pile].part_at(index) });
        }
    }

    /// Shuffles a pile if any card in it has a known position.
    pub fn loosen(&mut self, pile: usize) {
        if self.stacks[pile].loose.len() < self.stacks[pile].cards.len() {
            self.shuffle(pile);
        }
    }

    pub fn shuffle(&mut self, pile: usize) {
        self.stacks[pile].shuffle();
        self.tallies.iter_mut().for_each(|tally| tally.sort(&tally.whole(pile)));
    }

    /// Call after a card of a pile has been shown, or a seat has come to see the pile.
    pub fn look(&mut self, sight: &[Mask], pile: usize) {
        for (tally, mask) in self.tallies.iter_mut().zip(readers(sight)) {
            look(tally, &self.stacks[pile], pile, mask);
        }
    }

    /// Call after a side has changed hands.
    pub fn look_again(&mut self, sight: &[Mask]) {
        (0..self.stacks.len()).for_each(|pile| self.look(sight, pile));
    }

    /// The chance of each kind of card being the next that is drawn, as far as a reader can tell.
    pub fn odds(&self, sight: &[Mask], mask: Mask, pile: usize) -> Vec<(KindId, Fraction)> {
        self.odds_among(sight, mask, &Part { heap: pile, range: self.stacks[pile].top() })
    }

    /// The same, were the pile shuffled first.
    pub fn odds_if_shuffled(
        &self,
        sight: &[Mask],
        mask: Mask,
        pile: usize,
    ) -> Vec<(KindId, Fraction)> {
        self.odds_among(sight, mask, &Part { heap: pile, range: 0..self.stacks[pile].cards.len() })
    }

    fn odds_among(&self, sight: &[Mask], mask: Mask, part: &Part) -> Vec<(KindId, Fraction)> {
        let tally = &self.tallies[Self::tally_index(sight, mask)];
        if mask & REFEREE == 0 {
            return tally.odds(tally.guesses(part));
        }
        let cards = &self.stacks[part.heap].cards[part.range.clone()];
        tally.odds(&Vec::from_iter(cards.iter().map(|card| Guess::Is(card.kind))))
    }

    /// Whether it holds together. One from a file is checked before use.
    pub fn is_sound(&self) -> bool {
        let sizes: Vec<usize> = self.stacks.iter().map(|stack| stack.cards.len()).collect();
        let fits = |stack: &Stack| stack.cards.get(stack.loose.clone()).is_some();
        self.count() <= scn_ir::MAX_CARDS
            && self.stacks.iter().all(fits)
            && self.tallies.iter().all(|tally| tally.is_sound(&sizes))
    }
}

/// Brings a tally into line with the cards of a pile that its reader sees.
fn look(tally: &mut Tally, stack: &Stack, pile: usize, mask: Mask) {
    for range in stack.parts() {
        let seen: Vec<KindId> = stack.seen_in(range.clone(), mask).collect();
        if !seen.is_empty() {
            tally.learn(&Part { heap: pile, range }, &seen);
        }
    }
}
