//! Cards and their piles, as one reader is shown them.

use schemars::JsonSchema;
use scn_ir::*;
use serde::Serialize;
use ts_rs::TS;

use crate::gate::{KnownPile, KnownState, PictureView};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct PileView {
    pub name: String,
    pub title: String,
    pub sort: PileSort,
    /// None for a pile that is shared.
    pub side: Option<String>,
    /// The name of each card from the top down, with null for one that the reader does not see.
    pub cards: Vec<Option<String>>,
    /// For a deck or a bag: what the next draw may be, as far as the reader can tell.
    pub odds: Vec<CardChance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct CardChance {
    pub card: String,
    /// Exact, such as "5/12".
    pub p: String,
    pub percent: f64,
}

/// What is printed on a card or a chit.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct CardFace {
    pub name: String,
    pub title: String,
    /// The title of the card that it inherits from, if any.
    pub sort: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub picture: Option<PictureView>,
    pub text: String,
    /// The names and values of the fields that say something which the text does not. A field that
    /// is simply true has an empty value.
    pub values: Vec<(String, String)>,
    /// How many of it a deck starts with.
    pub copies: u32,
    pub is_chit: bool,
}

pub fn piles(state: &KnownState<'_>) -> Vec<PileView> {
    let name = |card: KindId| state.card_name(card).to_owned();
    let chance = |(card, chance): (KindId, Fraction)| {
        let (numerator, denominator) = chance.parts();
        let percent = 100.0 * numerator as f64 / denominator as f64;
        CardChance { card: name(card), p: chance.to_string(), percent }
    };
    let view = |known: KnownPile<'_>| PileView {
        name: known.name.to_owned(),
        title: known.pile.title.clone(),
        sort: known.pile.sort,
        side: known.side.map(|side| state.side_name(side).to_owned()),
        cards: known.cards.iter().map(|card| card.map(name)).collect(),
        odds: known.odds.into_iter().map(chance).collect(),
    };
    state.piles().map(view).collect()
}

impl CardFace {
    /// Of each card that has copies, or that no other inherits from.
    pub fn all(program: &KnownProgram) -> impl Iterator<Item = (KindId, Self)> {
        let known = program.cards.iter().filter(|card| program.knows(program[card.kind].rule));
        let faces = known.map(|card| (card.kind, Self::of(program, card)));
        let is_leaf =
            |id| program.cards.iter().all(|it| it.kind == id || !program.is_a(it.kind, id));
        faces.filter(move |(id, face)| face.copies > 0 || is_leaf(*id))
    }

    fn of(program: &KnownProgram, card: &CardKind) -> Self {
        let (kind, options) = (&program[card.kind], program.option_values());
        let mut values = Vec::new();
        for (field, value) in &kind.values {
            let rule = &program[program[*field].rule];
            if rule.is_listed && !card.worded.contains(field) && !is_blank(program, value) {
                let settled = program.settler().settle(value, &Vec::new());
                let settled = settled.filter(|_| value.ty != Type::Bool);
                let words = settled.map(|it| program.settled_in_words(&value.ty, &it));
                values.push((rule.term(), words.unwrap_or_default()));
            }
        }
        let parent =
            kind.lineage.iter().rev().skip(1).find(|it| program.card(it.0.into()).is_some());
        Self {
            name: program.name(kind.rule).to_owned(),
            title: kind.title.clone(),
            sort: parent.map(|&parent| program[parent].title.clone()),
            picture: kind.picture.map(|picture| (&program[picture]).into()),
            text: program[kind.rule].doc.clone(),
            values,
            copies: program.constant(&card.copies, options).unwrap_or(0).max(0) as u32,
            is_chit: card.is_chit,
        }
    }
}

fn is_blank(program: &KnownProgram, value: &Expr) -> bool {
    let options = program.option_values();
    program.constant(value, options) == Some(program.blank(&value.ty))
        || program.constant_list(value, options).is_some_and(|items| items.is_empty())
}
