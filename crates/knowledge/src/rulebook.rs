//! The scenario's own words, as far as one reader may know them.

use schemars::JsonSchema;
use scn_ir::*;
use serde::Serialize;
use serde_json::{Map as Fields, Value};
use ts_rs::TS;

use crate::cards::CardFace;
use crate::gate::{KnownState, PictureView};
use crate::tabulation::Tabulation;

/// The words of the scenario that one reader may know.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Rulebook {
    pub title: String,
    pub story: String,
    pub briefs: Vec<String>,
    pub rules: Vec<RuleView>,
    pub kinds: Vec<KindCard>,
    /// The playing cards and chits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub cards: Vec<CardFace>,
}

/// A kind of unit or a record, with the values that one starts with.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct KindCard {
    pub name: String,
    pub title: String,
    pub look: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub picture: Option<PictureView>,
    /// For a record, the first that it inherits from, such as `Weapon`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub family: Option<String>,
    pub doc: String,
    pub fields: Fields<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct RuleView {
    pub class: RuleClass,
    pub name: String,
    pub doc: String,
    /// For a table with two axes, or a schedule.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub table: Option<Tabulation>,
}

impl Rulebook {
    pub fn pictures(&self) -> impl Iterator<Item = &PictureView> {
        let of_cards = self.cards.iter().flat_map(|card| &card.picture);
        self.kinds.iter().flat_map(|kind| &kind.picture).chain(of_cards)
    }

    pub fn of(state: &KnownState<'_>) -> Self {
        let program = &*state.program();
        let known = (0..program.rules.len()).map(RuleId::new).filter(|&id| program.knows(id));
        let mut known: Vec<RuleId> = known.collect();
        // What is said of a card is on its face.
        known.retain(|&id| program.cards.iter().all(|card| program[card.kind].rule != id));
        known.sort_by_key(|&id| program[id].span);
        let view = |id: RuleId| {
            let (rule, table) = (&program[id], Tabulation::of(program, id));
            (matters(rule) || table.is_some()).then(|| RuleView {
                class: rule.class,
                name: rule.name.clone(),
                doc: rule.doc.clone(),
                table,
            })
        };
        let has_card = |&id: &KindId| {
            let kind = &program[id];
            // What starts out of sight may be meant as a surprise.
            let is_heir = kind.lineage.len() > 1 && program.is_profile(id);
            (kind.class == KindClass::Unit || is_heir)
                && program.knows(kind.rule)
                && (!kind.starts_hidden || state.is_referee() || state.has_met(id))
        };
        let kinds = (0..program.kinds.len()).map(KindId::new).filter(has_card);
        Self {
            title: program.title.clone(),
            story: program.story.clone(),
            briefs: program.briefs.iter().map(|it| it.text.clone()).collect(),
            rules: known.into_iter().filter_map(view).collect(),
            kinds: kinds.map(|id| card(state, program, &program[id])).collect(),
            cards: CardFace::all(program).map(|(_, face)| face).collect(),
        }
    }
}

/// What has no words of its own is listed only if it bears on what a player does or scores.
fn matters(rule: &Rule) -> bool {
    use RuleClass::{Action, Ending, Grades, Points, PointsRow};
    !rule.doc.is_empty() || matches!(rule.class, Action | Ending | Grades | Points | PointsRow)
}

fn card(state: &KnownState<'_>, program: &KnownProgram, kind: &Kind) -> KindCard {
    let entry = |(field, start): &(FieldId, Expr)| {
        let (field, options) = (&program[*field], program.option_values());
        let value = match field.ty.element() {
            Some(element) => {
                let items = program.constant_list(start, options)?;
                items.into_iter().map(|item| state.encode(element, item)).collect()
            }
            None => state.encode(&field.ty, program.constant(start, options)?),
        };
        Some((program.name(field.rule).to_owned(), value))
    };
    KindCard {
        name: program.name(kind.rule).to_owned(),
        title: kind.title.clone(),
        look: kind.look.clone(),
        picture: kind.picture.map(|picture| (&program[picture]).into()),
        family: (kind.lineage.first().filter(|_| kind.class == KindClass::Record))
            .map(|&family| program.name(program[family].rule).to_owned()),
        doc: program[kind.rule].doc.clone(),
        fields: kind.values.iter().filter_map(entry).collect(),
    }
}
