//! Random numbers that are the same on every machine and in every release.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng as _};
use serde::{Deserialize, Serialize};

/// One stream of random numbers. Only the generator comes from `rand`: its ways of seeding and
/// of drawing from a range may change between versions, so those are fixed here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    #[inline]
    pub fn new(seed: u64) -> Self {
        let mut bytes = [0; 32];
        for (index, word) in bytes.chunks_exact_mut(8).enumerate() {
            word.copy_from_slice(&derive_seed(seed, index as u64).to_le_bytes());
        }
        Self(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// One of `0..count`, from exactly one draw. The bias is below `count` in 2^64.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// One of `0..count`, as it comes out if each in turn replaces the choice so far by a draw.
    pub fn break_ties(&mut self, count: usize) -> usize {
        // A copy stays in the processor's registers.
        let (mut stream, mut chosen) = (self.clone(), 0);
        for index in 1..count {
            chosen = std::hint::select_unpredictable(stream.below(index + 1) == 0, index, chosen);
        }
        *self = stream;
        chosen
    }

    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }
}

/// Random numbers that running code may draw for itself, which spares it stopping at each step.
#[derive(Debug, Default)]
pub struct Luck<'a> {
    pub dice: Option<&'a mut Stream>,
    /// By side.
    pub streams: &'a mut [Stream],
    /// The sides that take their options at random, as bits.
    pub guessers: u32,
    /// Whether it runs out when a turn begins, so that the game stops at that turn's first step.
    pub ends_with_turn: bool,
}

impl Luck<'_> {
    #[inline]
    pub(crate) fn stream_of(&mut self, side: u8) -> Option<&mut Stream> {
        let guesses = self.guessers.wrapping_shr(side.into()) & 1 == 1;
        self.streams.get_mut(usize::from(side)).filter(|_| guesses)
    }

    #[inline]
    pub(crate) fn reborrow(&mut self) -> Luck<'_> {
        Luck { dice: self.dice.as_deref_mut(), streams: self.streams, ..*self }
    }
}

/// The `index`th of a family of unrelated seeds, by SplitMix64.
#[inline]
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    let mix = |mut z: u64| {
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    };
    mix(mix(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}
