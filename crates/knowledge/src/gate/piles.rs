//! The piles of cards as one reader knows them.

use std::collections::BTreeSet;

use scn_diagnostic::{join_and, plural};
use scn_ir::*;
use scn_machine::state::Card;

use super::state::KnownState;

pub struct KnownPile<'a> {
    pub name: &'a str,
    pub pile: &'a Pile,
    pub side: Option<SideId>,
    /// From the top down, with none for a card that is not seen.
    pub cards: Vec<Option<KindId>>,
    /// For a deck or a bag, the chance of each card being drawn next.
    pub odds: Vec<(KindId, Fraction)>,
}

impl<'a> KnownState<'a> {
    /// The shared piles, and those of the sides that have them.
    pub fn piles(&self) -> impl Iterator<Item = KnownPile<'a>> {
        let is_in_use = |known: &KnownPile<'_>| {
            let Some(side) = known.side else { return true };
            let is_theirs =
                known.pile.of.iter().any(|(owner, _)| owner.is_none_or(|it| it == side));
            (is_theirs || !known.cards.is_empty()) && self.rules.sides().any(|it| it == side)
        };
        (0..self.rules.layout.piles.len()).filter_map(|index| self.pile(index)).filter(is_in_use)
    }

    fn pile(&self, index: usize) -> Option<KnownPile<'a>> {
        let (rules, placed) = (self.rules, self.rules.layout.piles.get(index)?);
        let field = &rules.program[placed.field];
        let odds = placed.sort.is_stock().then(|| self.known_odds(index));
        Some(KnownPile {
            name: rules.program.name(field.rule),
            pile: field.pile.as_ref()?,
            side: placed.side,
            cards: self.world.piles.stacks[index].seen(self.viewpoint.mask).collect(),
            odds: odds.unwrap_or_default(),
        })
    }

    /// Cards from secrets that the reader does not know count together, as the plain card of the family.
    fn known_odds(&self, pile: usize) -> Vec<(KindId, Fraction)> {
        let mut odds = self.world.draw_odds(self.rules, self.viewpoint, pile);
        let family = self.rules.layout.piles[pile].family;
        let unknown =
            odds.extract_if(.., |(card, _)| *card == family || self.is_secret_card(*card));
        let sum = unknown
            .map(|(_, chance)| chance.pack())
            .reduce(|a, b| Math::AddFractions.apply(a, b).unwrap_or(a));
        odds.splice(0..0, sum.map(|sum| (family, Fraction::unpack(sum))));
        odds
    }

    fn is_secret_card(&self, card: KindId) -> bool {
        let program = &self.rules.program;
        program[program[card].rule].secret.is_some_and(|secret| !self.knows_secret(secret))
    }

    /// Whoever sees a card can read it, even if it is declared in a secret.
    pub(super) fn seen_secret_cards(&self) -> BTreeSet<KindId> {
        let program = &self.rules.program;
        if program.secrets.is_empty() {
            return BTreeSet::new();
        }
        let seen =
            self.world.piles.stacks.iter().flat_map(|it| it.seen(self.viewpoint.mask)).flatten();
        let lineages = seen.flat_map(|card| program[card].lineage.iter().copied());
        lineages.filter(|&card| self.is_secret_card(card)).collect()
    }

    /// The title of each card that could be drawn next from a pile, and its chance.
    pub fn draw_odds(&self, pile: usize) -> Vec<(String, Fraction)> {
        let odds = self.known_odds(pile).into_iter();
        odds.map(|(card, chance)| (self.rules.program[card].title.clone(), chance)).collect()
    }

    /// The side whose pile it is, and what sort it is.
    pub fn pile_owner(&self, index: usize) -> (Option<SideId>, PileSort) {
        let placed = &self.rules.layout.piles[index];
        (placed.side, placed.sort)
    }

    /// For a card that the reader sees, or knows of.
    pub fn card_name(&self, card: KindId) -> &'a str {
        self.rules.program.name(self.rules.program[card].rule)
    }

    /// Those of some cards that the reader sees by their titles, and the others by their number.
    /// With `by_title` false, all by their number. `pile` says whether they are cards or chits.
    pub fn cards_in_words(&self, cards: &[Card], pile: usize, by_title: bool) -> String {
        let program = &self.rules.program;
        let is_seen = |card: &&Card| by_title && card.shown & self.viewpoint.mask != 0;
        let titles = cards.iter().filter(is_seen).map(|card| program[card.kind].title.clone());
        let mut words: Vec<String> = titles.collect();
        let noun = program.card_word(self.rules.layout.piles[pile].family);
        match cards.len() - words.len() {
            0 => {}
            1 => words.push(format!("a {noun}")),
            unseen => words.push(plural(unseen, noun)),
        }
        join_and(words)
    }
}
