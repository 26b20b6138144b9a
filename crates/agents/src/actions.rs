//! Which number each option of a decision has.
//!
//! The numbers are those of the catalogue, then the spare ones, then one that turns the page. A choice
//! in the catalogue always has its own number. The others take the spare ones in the order of the
//! list, a page at a time, so every option can be reached however many there are.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use scn_engine::{Game, Reader, Step};

use crate::survey::{Survey, options};

/// Beside a catalogue, and at most without one.
const SPARE: [usize; 2] = [8, 4096];

const MOST_REMEMBERED: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The index of one.
    Option(usize),
    NextPage,
}

pub struct Numbering {
    /// Each choice as a record writes it.
    pub catalogue: Vec<String>,
    numbers: FxHashMap<String, usize>,
    spare: usize,
    /// The number of each option that has been met, by how it looks to its seat.
    remembered: Mutex<FxHashMap<Option<u64>, Option<usize>>>,
}

impl Numbering {
    pub fn new(survey: &Survey) -> Self {
        let catalogue = survey.choices.clone().unwrap_or_default();
        let without = survey.most_options.next_power_of_two().clamp(SPARE[0], SPARE[1]);
        let spare = if survey.choices.is_some() { SPARE[0] } else { without };
        let numbers = catalogue.iter().cloned().zip(0..).collect();
        Self { catalogue, numbers, spare, remembered: Mutex::default() }
    }

    pub fn count(&self) -> usize {
        self.catalogue.len() + self.spare + 1
    }

    /// The legal actions on one page of the waiting decision, by rising number.
    pub fn legal(&self, game: &Game, page: usize) -> Vec<(usize, Meaning)> {
        let (mut own, mut others) = (Vec::new(), Vec::new());
        let mut is_taken = vec![false; self.catalogue.len()];
        for (index, number) in self.look_up(game).into_iter().enumerate() {
            // Two options can be written alike, as two copies of a card are.
            match number.filter(|&number| !std::mem::replace(&mut is_taken[number], true)) {
                Some(number) => own.push((number, Meaning::Option(index))),
                None => others.push(Meaning::Option(index)),
            }
        }
        // No page leads back, so that a game's tree stays finite.
        own.retain(|_| page == 0);
        own.sort_by_key(|&(number, _)| number);
        let rest = others.get(page * self.spare..).unwrap_or_default();
        own.extend((self.catalogue.len()..).zip(rest.iter().copied().take(self.spare)));
        own.extend((rest.len() > self.spare).then_some((self.count() - 1, Meaning::NextPage)));
        own
    }

    /// By option: its number in the catalogue.
    fn look_up(&self, game: &Game) -> Vec<Option<usize>> {
        let Step::Decision { seat, options: count, .. } = game.step() else { return Vec::new() };
        if self.catalogue.is_empty() {
            return vec![None; count];
        }
        let looks = || (0..count).map(|index| game.appearance(Reader::Seat(seat), index));
        let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(all) = looks().map(|look| remembered.get(&look).copied()).collect() {
            return all;
        }
        let number = |(choice, _): (String, String)| self.numbers.get(&choice).copied();
        let all: Vec<Option<usize>> = options(game).into_iter().map(number).collect();
        if remembered.len() > MOST_REMEMBERED {
            remembered.clear();
        }
        remembered.extend(looks().zip(all.iter().copied()).filter(|(look, _)| look.is_some()));
        all
    }
}
