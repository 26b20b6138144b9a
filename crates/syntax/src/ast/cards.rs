//! Piles of cards, and the statements that move cards between them.

use scn_diagnostic::Span;

use super::{Expr, Name};

#[derive(Clone, Debug)]
pub struct Pile {
    pub sort: PileSort,
    /// If none is written, the keyword.
    pub name: Name,
    pub title: Option<Name>,
    pub of: Name,
    /// None for a pile that is shared, and an empty list for `for each side`.
    pub owners: Option<Vec<Expr>>,
    /// True for `face up`, and where that word stands.
    pub is_face_up: Option<(bool, Span)>,
    pub refill: Option<Name>,
}

impl Pile {
    /// Whether there is one for the game, and not one for each side.
    pub fn is_shared(&self) -> bool {
        self.owners.is_none() && self.sort != PileSort::Hand
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PileSort {
    Deck,
    Bag,
    Hand,
    Discards,
    Pile,
}

#[derive(Clone, Debug)]
pub struct Transfer {
    pub verb: Verb,
    /// The cards are added to the game.
    pub is_new: bool,
    /// A number, a card, a list of cards or a whole pile.
    pub cards: Option<Expr>,
    pub selector: Option<Box<Selector>>,
    pub from: Option<Expr>,
    /// A pile, or after `reveal` some sides.
    pub to: Vec<Expr>,
}

/// How a number of cards is settled on.
#[derive(Clone, Debug)]
pub enum Selector {
    AtRandom(Span),
    ChosenBy(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Draw,
    Play,
    Discard,
    PutIn,
    PutOnTop,
    PutUnder,
    Remove,
    Shuffle,
    Reveal,
}
