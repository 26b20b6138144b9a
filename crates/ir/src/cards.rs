//! Cards and chits, the piles that hold them, and the ways in which they move.
//!
//! A card in play is only its kind. Two copies cannot be told apart, so nobody can follow one
//! through a hand or a deck.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::*;

/// The most cards in a game.
pub const MAX_CARDS: usize = 2000;

/// What is declared with `card` or `chit`, beyond what any kind has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardKind {
    pub kind: KindId,
    /// A constant.
    pub copies: Expr,
    pub is_chit: bool,
    /// The fields whose values its words give.
    pub worded: Vec<FieldId>,
}

/// What makes a variable, or a field of each side, a pile of cards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pile {
    pub sort: PileSort,
    pub title: String,
    pub face: PileFace,
    /// What all its cards inherit from. A card that is not seen reads as this.
    pub family: KindId,
    /// The cards that it is declared `of`, each with the side whose pile that is, if not every one's.
    pub of: Vec<(Option<SideId>, KindId)>,
    /// The pile that is shuffled into it when a card is wanted and it has none.
    pub refill: Option<FieldId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum PileSort {
    Deck,
    Bag,
    Hand,
    Discards,
    Pile,
}

impl PileSort {
    /// Whether it starts with every copy of its cards, and what is put in it is shuffled in.
    pub fn is_stock(self) -> bool {
        matches!(self, Self::Deck | Self::Bag)
    }

    /// Whether a card that is put in it goes to no known position.
    pub fn is_mixed(self) -> bool {
        self.is_stock() || !self.has_order()
    }

    /// Whether it has a top and a bottom.
    pub fn has_order(self) -> bool {
        !matches!(self, Self::Bag | Self::Hand)
    }
}

/// Who sees the cards of a pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PileFace {
    Up,
    Down,
    ToOwner,
}

/// Something that is done with cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CardAct {
    pub verb: CardVerb,
    pub which: WhichCards,
    /// With none, the cards are new to the game.
    pub from: Option<FieldId>,
    /// With none, they leave it.
    pub to: Option<FieldId>,
    pub end: PileEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CardVerb {
    Draw,
    /// Everyone sees the card, wherever it goes.
    Play,
    Discard,
    Put,
    /// The pile that they go to is shuffled.
    Shuffle,
    /// They stay where they are, and are shown to a list of sides.
    Reveal,
}

/// The cards that a transfer takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhichCards {
    /// A number of them, from the top or else at random.
    Next,
    /// Those of a list.
    Named,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PileEnd {
    Top,
    Bottom,
    /// In no known position, and nor is any other card after it.
    Mixed,
}

impl Program {
    pub fn card(&self, kind: i64) -> Option<&CardKind> {
        self.cards.iter().find(|card| i64::from(card.kind.0) == kind)
    }

    /// Whether it is a record that is read as a profile, as a weapon is and a card is not.
    pub fn is_profile(&self, kind: KindId) -> bool {
        self[kind].class == KindClass::Record && self.card(kind.0.into()).is_none()
    }

    pub fn piles(&self) -> impl Iterator<Item = (FieldId, &Pile)> {
        (0..).map(FieldId).zip(&self.fields).filter_map(|(id, it)| Some((id, it.pile.as_ref()?)))
    }

    /// "card" or "chit", as the kind is declared.
    pub fn card_word(&self, kind: KindId) -> &'static str {
        if self.card(kind.0.into()).is_some_and(|card| card.is_chit) { "chit" } else { "card" }
    }

    /// Each card that a pile starts with, and how many copies of it.
    pub fn stock<'a>(
        &'a self,
        pile: &'a Pile,
        side: Option<SideId>,
        options: &'a [i64],
    ) -> impl Iterator<Item = (KindId, i64)> {
        let is_in = move |card: &&CardKind| {
            let mut families =
                pile.of.iter().filter(|(owner, _)| owner.is_none() || *owner == side);
            pile.sort.is_stock() && families.any(|(_, family)| self.is_a(card.kind, *family))
        };
        let copies = |card: &CardKind| Some((card.kind, self.constant(&card.copies, options)?));
        self.cards.iter().filter(is_in).filter_map(copies).filter(|(_, copies)| *copies > 0)
    }
}
