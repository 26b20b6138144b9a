//! The piles of cards, as the rules name them.

use scn_bytecode::Rules;
use scn_bytecode::fault::{Fault, nothing_there};
use scn_ir::*;

use super::unit::Viewpoint;
use super::world::World;

impl World {
    /// The index of a shared pile, or of a side's.
    pub fn pile(&self, rules: &Rules, field: FieldId, side: i64) -> Result<usize, Fault> {
        let piles = &rules.layout.piles;
        let first = piles.iter().position(|pile| pile.field == field);
        let first = first.ok_or_else(|| nothing_there("a pile"))?;
        Ok(if piles[first].side.is_some() { first + self.side(side)? } else { first })
    }

    /// Its cards from the top down. One that is not seen reads as the plain card of its family.
    pub fn read_pile(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        pile: usize,
    ) -> impl Iterator<Item = i64> {
        let family = rules.layout.piles[pile].family;
        self.piles.stacks[pile].seen(viewpoint.mask).map(move |it| it.unwrap_or(family).0.into())
    }

    /// The pile that would be shuffled into this one, if a card were drawn now.
    pub fn refill(&self, rules: &Rules, pile: usize) -> Option<usize> {
        let placed = &rules.layout.piles[pile];
        let refill = rules.program[placed.field].pile.as_ref()?.refill?;
        let refill = self.pile(rules, refill, placed.side.map_or(NONE, |it| it.0.into())).ok()?;
        let is_empty = |pile: usize| self.piles.stacks[pile].cards.is_empty();
        (is_empty(pile) && !is_empty(refill)).then_some(refill)
    }

    /// The chance of each card being the next that is drawn, as far as a reader can tell.
    pub fn draw_odds(
        &self,
        rules: &Rules,
        viewpoint: Viewpoint,
        pile: usize,
    ) -> Vec<(KindId, Fraction)> {
        match self.refill(rules, pile) {
            Some(refill) => self.piles.odds_if_shuffled(&self.sight, viewpoint.mask, refill),
            None => self.piles.odds(&self.sight, viewpoint.mask, pile),
        }
    }
}
