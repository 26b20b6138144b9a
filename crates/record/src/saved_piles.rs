//! The cards of a checkpoint, by their names.

use scn_bytecode::sides::Mask;
use scn_bytecode::{Rules, parse_plain};
use scn_ir::{KindId, Type};
use scn_machine::state::{Card, Guess, Piles, Tally};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedPiles {
    /// In the order of their declarations, and for each in that of the sides.
    piles: Vec<SavedPile>,
    /// What each seat has counted, and then a spectator: a list for each pile, and for each pool.
    tallies: Vec<Vec<Vec<SavedGuess>>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedPile {
    /// From the bottom up, each with a bit for each side that it is shown to.
    cards: Vec<(String, Mask)>,
    /// The first card that has no settled position, and the one after the last.
    loose: (usize, usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum SavedGuess {
    Card(String),
    Pool(u32),
}

impl SavedPiles {
    pub fn is_empty(&self) -> bool {
        self.piles.is_empty()
    }

    pub fn take(rules: &Rules, piles: &Piles) -> Self {
        let name = |kind: KindId| rules.program.name(rules.program[kind].rule).to_owned();
        let guess = |guess: &Guess| match *guess {
            Guess::Is(card) => SavedGuess::Card(name(card)),
            Guess::Among(pool) => SavedGuess::Pool(pool),
        };
        let heaps =
            |tally: &Tally| tally.heaps.iter().map(|it| it.iter().map(guess).collect()).collect();
        let saved = piles.stacks.iter().map(|stack| SavedPile {
            cards: stack.cards.iter().map(|card| (name(card.kind), card.shown)).collect(),
            loose: (stack.loose.start, stack.loose.end),
        });
        Self { piles: saved.collect(), tallies: piles.tallies.iter().map(heaps).collect() }
    }

    /// Fills in the piles of a new world. None if anything does not fit these rules.
    pub fn restore(&self, rules: &Rules, piles: &mut Piles) -> Option<()> {
        let program = &rules.program;
        let kind = |name: &str| Some(program.card(parse_plain(program, &Type::Kind, name)?)?.kind);
        let guess = |guess: &SavedGuess| match guess {
            SavedGuess::Card(name) => kind(name).map(Guess::Is),
            SavedGuess::Pool(pool) => Some(Guess::Among(*pool)),
        };
        let card = |(name, shown): &(String, Mask)| Some(Card { kind: kind(name)?, shown: *shown });
        for (stack, saved) in piles.stacks.iter_mut().zip(&self.piles) {
            stack.cards = saved.cards.iter().map(card).collect::<Option<_>>()?;
            stack.loose = saved.loose.0..saved.loose.1;
        }
        for (tally, saved) in piles.tallies.iter_mut().zip(&self.tallies) {
            tally.heaps =
                saved.iter().map(|it| it.iter().map(guess).collect()).collect::<Option<_>>()?;
        }
        let fits =
            (self.piles.len(), self.tallies.len()) == (piles.stacks.len(), piles.tallies.len());
        (fits && piles.is_sound()).then_some(())
    }
}
