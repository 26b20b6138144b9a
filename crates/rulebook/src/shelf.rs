//! The rulebook of each reader of a game in progress.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use schemars::JsonSchema;
use scn_engine::{CardFace, Game, PictureView, Reader};
use scn_ir::*;
use serde::Serialize;
use serde_json::{Map as Fields, Value};
use ts_rs::TS;

use crate::book::Book;
use crate::reading::Reading;
use crate::survey::Survey;

/// The words and tables of the scenario that one reader may know.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Rulebook {
    pub title: String,
    pub story: String,
    pub briefs: Vec<String>,
    #[serde(flatten)]
    pub book: Book,
    /// By the names that the scenario has for them. People should be shown the chapters.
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
}

impl Rulebook {
    pub fn pictures(&self) -> impl Iterator<Item = &PictureView> {
        let of_cards = self.cards.iter().flat_map(|card| &card.picture);
        self.kinds.iter().flat_map(|kind| &kind.picture).chain(of_cards)
    }
}

/// What a reader has been let in on, and the kinds that start hidden which they have met.
type Key = (Clearance, Vec<KindId>);

/// Keeps the rulebooks of one game. Each is made again only when its reader learns something.
#[derive(Default)]
pub struct Shelf {
    survey: OnceLock<Survey>,
    kept: Mutex<VecDeque<(Key, Arc<Rulebook>)>>,
}

impl std::fmt::Debug for Shelf {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Shelf").finish_non_exhaustive()
    }
}

impl Shelf {
    pub fn rulebook(&self, game: &Game, reader: Reader) -> Arc<Rulebook> {
        let (state, rules) = (game.known_state(reader), game.rules());
        let hidden = (0..rules.program.kinds.len()).map(KindId::new);
        let met = hidden.filter(|&id| rules.program[id].starts_hidden && state.has_met(id));
        let key = (state.program().clearance().clone(), met.collect());
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().position(|(known, _)| *known == key).and_then(|at| kept.remove(at));
        let rulebook = found.map_or_else(|| Arc::new(self.make(game, reader, &key)), |it| it.1);
        kept.push_front((key, rulebook.clone()));
        // Enough for every seat, the spectators and the referee.
        kept.truncate(rules.program.sides.len() + 2);
        rulebook
    }

    fn make(&self, game: &Game, reader: Reader, (clearance, met): &Key) -> Rulebook {
        let survey = self.survey.get_or_init(|| Survey::of(game.rules()));
        let mut clearance = clearance.clone();
        clearance.point_rows.extend(survey.rows_told_to(&clearance));
        let program = &survey.known_to(clearance);
        let reading = Reading { program, facts: &survey.facts };
        let has_card = |&id: &KindId| {
            let kind = &program[id];
            let is_heir = kind.lineage.len() > 1 && program.is_profile(id);
            (kind.class == KindClass::Unit || is_heir)
                && program.knows(kind.rule)
                && (!kind.starts_hidden || program.clearance().is_referee || met.contains(&id))
        };
        let kinds = (0..program.kinds.len()).map(KindId::new).filter(has_card);
        Rulebook {
            title: program.title.clone(),
            story: program.story.clone(),
            briefs: program.briefs.iter().map(|brief| brief.text.clone()).collect(),
            book: Book::of(survey, program),
            rules: by_name(reading),
            kinds: kinds.map(|id| card(game, reader, program, &program[id])).collect(),
            cards: CardFace::all(program).map(|(_, face)| face).collect(),
        }
    }
}

/// What has no words of its own is listed only if it bears on what a player does or scores.
fn by_name(reading: Reading<'_>) -> Vec<RuleView> {
    use RuleClass::*;
    let program = reading.program;
    let matters = |&id: &RuleId| match program[id].class {
        Action | Ending | Grades | Points | PointsRow => reading.shows(id),
        Definition | Roll | Table | Row | Event | Trigger | Modifier | Movement | Phase => {
            reading.shows(id) && reading.has_words(id)
        }
        // What is said of a card is on its face.
        Kind if program.cards.iter().any(|card| program[card.kind].rule == id) => false,
        Section => false,
        _ => reading.may_show(id) && reading.has_words(id),
    };
    let mut rules: Vec<&Rule> = reading.rules().filter(matters).map(|id| &program[id]).collect();
    rules.sort_by_key(|rule| rule.span);
    let view = |it: &Rule| RuleView { class: it.class, name: it.name.clone(), doc: it.doc.clone() };
    rules.into_iter().map(view).collect()
}

fn card(game: &Game, reader: Reader, program: &KnownProgram, kind: &Kind) -> KindCard {
    let state = game.known_state(reader);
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
