//! Changes an imagined world until it looks like a seat's picture of the true one.
//!
//! It changes as little as it can, and keeps what the rules dealt out: a unit that turns up is
//! taken from among those in hiding, and a value that is shown changes places with one that is not.
//! Only the picture comes from the true game.

pub mod cards;
mod clue;
mod planting;
mod units;
mod values;

use scn_bytecode::Rules;
use scn_bytecode::sides::{EVERYONE, Reader};
use scn_ir::*;
use scn_machine::Stream;
use scn_machine::state::{Credit, Observer, World};

pub use self::clue::{Clue, Mention, mentions};
pub use self::planting::plant;
use crate::picture::Picture;

/// What becomes of a unit that came out of hiding in an imagined world, and not in the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surplus {
    HidesElsewhere,
    NeverWas,
}

/// What was wrong with a world.
#[derive(Debug, Default)]
pub struct Mends {
    pub count: usize,
    pub clues: Vec<Clue>,
}

pub struct Mender<'a> {
    pub rules: &'a Rules,
    pub reader: Reader,
    pub world: &'a mut World,
    /// The same world when it last looked right.
    pub before: &'a World,
    pub surplus: Surplus,
    pub stream: &'a mut Stream,
    pub mends: Mends,
}

impl Mender<'_> {
    pub fn mend(mut self, picture: &Picture) -> Mends {
        self.mend_setting(picture);
        let cast = units::mend(&mut self, &picture.units);
        values::mend(&mut self, picture, &cast);
        self.mend_piles(picture);
        self.mend_scores(picture);
        self.mends
    }

    fn seen(&self) -> Observer<'_> {
        let viewpoint = self.world.viewpoint(self.reader);
        Observer { rules: self.rules, world: self.world, viewpoint }
    }

    fn seen_before(&self) -> Observer<'_> {
        let viewpoint = self.before.viewpoint(self.reader);
        Observer { rules: self.rules, world: self.before, viewpoint }
    }

    /// One of these at random.
    fn any<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.stream.below(items.len())).copied()
    }

    fn mend_setting(&mut self, picture: &Picture) {
        let Self { rules, world, mends, .. } = self;
        if world.map != picture.map && world.lay_out(rules, picture.map).is_ok() {
            mends.count += 1;
        }
        if world.players != picture.players {
            world.players.clone_from(&picture.players);
            world.update_sight();
            world.follow_sides(rules);
            mends.count += 1;
        }
        let mask = world.viewpoint(self.reader).mask;
        for (knowers, &is_known) in world.knowers.iter_mut().zip(&picture.secrets) {
            if (*knowers & mask != 0) != is_known {
                *knowers = if is_known { *knowers | mask } else { *knowers & !mask };
                mends.count += 1;
            }
        }
    }

    fn mend_piles(&mut self, picture: &Picture) {
        let mask = self.seen().viewpoint.mask;
        let World { piles, sight, .. } = &mut *self.world;
        if piles.seen_by(sight, mask) != picture.piles {
            piles.deal((&self.rules.layout.piles, sight, mask), &picture.piles, &[], self.stream);
            self.mends.count += 1;
        }
    }

    /// The difference is entered as a referee's award would be.
    fn mend_scores(&mut self, picture: &Picture) {
        let mask = self.seen().viewpoint.mask;
        for (side, &score) in self.rules.parties().zip(&picture.scores) {
            let had = self.world.score(side.index(), mask).filter(|&had| had != score);
            let owed = had.map(Fraction::parts).and_then(|(numerator, denominator)| {
                score.checked_add(Fraction::new(-numerator, denominator)?)
            });
            let rule = self.rules.program[side].rule;
            let credit = Credit { side, rule, audience: EVERYONE, kept_by: None };
            if owed.is_some_and(|owed| self.world.credit(credit, owed).is_ok()) {
                self.mends.count += 1;
            }
        }
    }
}
