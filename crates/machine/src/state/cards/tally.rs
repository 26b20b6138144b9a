//! What one reader can work out about where the cards are, by counting those that it has seen.
//!
//! A tally is changed only by what its reader sees, so nothing that is read from it can be a leak.
//! It never rules out a place where a card could be. Where a card could have come by two ways, it
//! stops telling the two apart.

use std::ops::Range;

use scn_ir::{Fraction, KindId, Math};
use serde::{Deserialize, Serialize};

/// How deeply pools may stand in pools. Beyond it they are joined into one.
const MAX_DEPTH: usize = 4;

/// What the reader knows of one card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Guess {
    Is(KindId),
    /// It is any one of the pool with this index. A pool is named as often as it has cards.
    Among(u32),
}

/// Some guesses that lie side by side in a heap, in no order.
#[derive(Clone, Debug)]
pub struct Part {
    pub heap: usize,
    pub range: Range<usize>,
}

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tally {
    /// A guess for each card of each pile. After the piles come the pools: cards that were mixed up
    /// out of sight, and have since gone to different places.
    pub heaps: Vec<Vec<Guess>>,
}

clone_in_place!(Tally { heaps });

impl Tally {
    pub fn whole(&self, heap: usize) -> Part {
        Part { heap, range: 0..self.heaps[heap].len() }
    }

    pub fn guesses(&self, part: &Part) -> &[Guess] {
        &self.heaps[part.heap][part.range.clone()]
    }

    /// Keeps a part in the one order that says nothing of how its cards came there.
    pub fn sort(&mut self, part: &Part) {
        self.heaps[part.heap][part.range.clone()].sort_unstable();
    }

    pub fn could_hold(&self, guesses: &[Guess], card: KindId) -> bool {
        guesses.chunk_by(Guess::eq).any(|alike| match alike[0] {
            Guess::Is(known) => known == card,
            Guess::Among(pool) => self.could_hold(&self.heaps[pool as usize], card),
        })
    }

    /// The chance of each kind, for one of these cards taken at random.
    pub fn odds(&self, guesses: &[Guess]) -> Vec<(KindId, Fraction)> {
        let mut odds: Vec<(KindId, Fraction)> = Vec::new();
        let mut add = |card: KindId, chance: Fraction| match odds.iter_mut().find(|it| it.0 == card)
        {
            Some((_, sum)) => *sum = sum.checked_add(chance).unwrap_or(*sum),
            None => odds.push((card, chance)),
        };
        for alike in guesses.chunk_by(Guess::eq) {
            let share = Fraction::new(alike.len() as i64, guesses.len() as i64);
            let share = share.unwrap_or(Fraction::ZERO);
            match alike[0] {
                Guess::Is(card) => add(card, share),
                Guess::Among(pool) => {
                    for (card, chance) in self.odds(&self.heaps[pool as usize]) {
                        let both = Math::MultiplyFractions.apply(share.pack(), chance.pack());
                        add(card, both.map_or(Fraction::ZERO, Fraction::unpack));
                    }
                }
            }
        }
        odds.sort_unstable_by_key(|(card, _)| *card);
        odds
    }

    /// A card that these could be, where `below` picks one of so many.
    pub fn any_card(&self, guesses: &[Guess], below: &mut impl FnMut(usize) -> usize) -> KindId {
        match guesses[below(guesses.len())] {
            Guess::Is(card) => card,
            Guess::Among(pool) => self.any_card(&self.heaps[pool as usize], below),
        }
    }

    /// Takes out of a part a card that the reader sees.
    pub fn take_seen(&mut self, part: &Part, card: KindId) {
        self.open_pools(part);
        let position = |this: &Self, guess| this.guesses(part).iter().position(|it| *it == guess);
        if let Some(index) = position(self, Guess::Is(card)) {
            self.heaps[part.heap].remove(part.range.start + index);
            return;
        }
        let mut sources = pools_in(self.guesses(part));
        sources.retain(|&pool| self.could_hold(&self.heaps[pool], card));
        let pool = match sources[..] {
            // Only a damaged record holds a tally that is at odds with the cards.
            [] => return self.take_seen(part, self.any_card(self.guesses(part), &mut |_| 0)),
            [only] => only,
            _ => self.join(sources),
        };
        self.sort(part);
        if let Some(index) = position(self, Guess::Among(pool as u32)) {
            self.heaps[part.heap].remove(part.range.start + index);
        }
        self.take_seen(&self.whole(pool), card);
    }

    /// Takes out of a part a card that the reader does not see, and gives what it could be. The
    /// first `piles` heaps are no pools.
    pub fn take_unseen(&mut self, part: &Part, piles: usize) -> Guess {
        self.open_pools(part);
        if self.guesses(part).windows(2).any(|pair| pair[0] != pair[1]) {
            let pool = self.new_pool(piles);
            self.heaps[pool] = self.guesses(part).to_vec();
            self.heaps[part.heap][part.range.clone()].fill(Guess::Among(pool as u32));
            if self.depth(pool) > MAX_DEPTH {
                self.join(vec![pool]);
            }
        }
        self.heaps[part.heap].remove(part.range.start)
    }

    /// The reader sees that these cards are among those of a part.
    pub fn learn(&mut self, part: &Part, cards: &[KindId]) {
        let Part { heap, range: Range { start, end } } = *part;
        for (taken, &card) in cards.iter().enumerate() {
            self.take_seen(&Part { heap, range: start..end - taken }, card);
        }
        self.heaps[heap].splice(start..start, cards.iter().copied().map(Guess::Is));
        self.sort(part);
    }

    fn new_pool(&mut self, piles: usize) -> usize {
        (piles..self.heaps.len()).find(|&pool| self.heaps[pool].is_empty()).unwrap_or_else(|| {
            self.heaps.push(Vec::new());
            self.heaps.len() - 1
        })
    }

    /// A pool that lies wholly in one part is no longer in doubt: its cards are there.
    fn open_pools(&mut self, part: &Part) {
        loop {
            self.sort(part);
            let mut start = part.range.start;
            let whole = self.guesses(part).chunk_by(Guess::eq).find_map(|alike| match alike[0] {
                Guess::Among(pool) if self.heaps[pool as usize].len() == alike.len() => Some(pool),
                _ => {
                    start += alike.len();
                    None
                }
            });
            let Some(pool) = whole else { return };
            let cards = std::mem::take(&mut self.heaps[pool as usize]);
            self.heaps[part.heap][start..][..cards.len()].copy_from_slice(&cards);
        }
    }

    /// Makes one pool of some pools and all that stand in them, and gives it.
    fn join(&mut self, mut pools: Vec<usize>) -> usize {
        let (mut cards, mut next) = (Vec::new(), 0);
        while let Some(&pool) = pools.get(next) {
            for guess in std::mem::take(&mut self.heaps[pool]) {
                match guess {
                    Guess::Is(_) => cards.push(guess),
                    Guess::Among(inner) if pools.contains(&(inner as usize)) => {}
                    Guess::Among(inner) => pools.push(inner as usize),
                }
            }
            next += 1;
        }
        for guess in self.heaps.iter_mut().flatten() {
            if matches!(*guess, Guess::Among(pool) if pools.contains(&(pool as usize))) {
                *guess = Guess::Among(pools[0] as u32);
            }
        }
        cards.sort_unstable();
        self.heaps[pools[0]] = cards;
        pools[0]
    }

    fn depth(&self, pool: usize) -> usize {
        1 + pools_in(&self.heaps[pool]).into_iter().map(|it| self.depth(it)).max().unwrap_or(0)
    }

    /// Whether it could be a tally of piles of these sizes. One from a file is checked before use.
    pub fn is_sound(&self, sizes: &[usize]) -> bool {
        let pools = sizes.len()..self.heaps.len();
        let mut named = vec![0; self.heaps.len()];
        for guess in self.heaps.iter().flatten() {
            match *guess {
                Guess::Among(pool) if !pools.contains(&(pool as usize)) => return false,
                Guess::Among(pool) => named[pool as usize] += 1,
                Guess::Is(_) => {}
            }
        }
        let mut deeper: Vec<usize> = pools.clone().collect();
        for _ in 0..MAX_DEPTH {
            deeper = deeper.iter().flat_map(|&pool| pools_in(&self.heaps[pool])).collect();
            deeper.sort_unstable();
            deeper.dedup();
        }
        deeper.is_empty()
            && self.heaps.iter().map(Vec::len).take(sizes.len()).eq(sizes.iter().copied())
            && pools.into_iter().all(|pool| named[pool] == self.heaps[pool].len())
    }
}

fn pools_in(guesses: &[Guess]) -> Vec<usize> {
    let pool = |guess: &Guess| if let Guess::Among(it) = guess { Some(*it as usize) } else { None };
    let mut pools: Vec<usize> = guesses.iter().filter_map(pool).collect();
    pools.sort_unstable();
    pools.dedup();
    pools
}
