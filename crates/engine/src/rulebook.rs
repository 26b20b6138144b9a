//! The scenario's own words, as far as one reader may know them.

use scn_ir::*;
use serde::Serialize;
use serde_json::{Map as Fields, Value};

use crate::game::Game;
use crate::state::{Eyes, Reader, mask_of, start_list};
use crate::values::Codec;

/// The words of the scenario that one reader may know.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rulebook {
    pub title: String,
    pub story: String,
    pub briefs: Vec<String>,
    pub rules: Vec<RuleView>,
    pub kinds: Vec<KindCard>,
}

/// A kind of unit, with the values that one starts with.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct KindCard {
    pub name: String,
    pub title: String,
    pub look: Option<String>,
    pub doc: String,
    pub fields: Fields<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RuleView {
    pub class: RuleClass,
    pub name: String,
    pub doc: String,
}

impl Game {
    pub fn unknown_secrets(&self, reader: Reader) -> impl Iterator<Item = SecretId> {
        let (world, mask) = (&self.state.world, self.state.world.eyes(reader).mask);
        (0..world.knowers.len())
            .filter(move |&index| world.knowers[index] & mask == 0)
            .map(SecretId::new)
    }

    pub fn rulebook(&self, reader: Reader) -> Rulebook {
        let (program, world) = (&self.rules.program, &self.state.world);
        let eyes = world.eyes(reader);
        let is_for_reader = |brief: &&Brief| {
            let addressed = brief
                .to
                .as_ref()
                .is_none_or(|to| reader == Reader::Referee || mask_of(to) & eyes.mask != 0);
            addressed
                && brief.secret.is_none_or(|secret| world.knowers[secret.index()] & eyes.mask != 0)
        };
        let secret_rows = secret_rows(program);
        let known = (0..program.rules.len()).map(RuleId::new).filter(|&id| {
            self.knows_rule(eyes, id)
                && (reader == Reader::Referee || world.is_over || !secret_rows.contains(&id))
        });
        // What has no words of its own is listed only if it bears on what a player does or scores.
        let matters = |rule: &&Rule| {
            !rule.doc.is_empty()
                || matches!(
                    rule.class,
                    RuleClass::Action
                        | RuleClass::Ending
                        | RuleClass::Grades
                        | RuleClass::Points
                        | RuleClass::PointsRow
                )
        };
        let mut rules: Vec<&Rule> = known.map(|id| &program[id]).filter(matters).collect();
        rules.sort_by_key(|rule| rule.span);
        Rulebook {
            title: program.title.clone(),
            story: program.story.clone(),
            briefs: program
                .briefs
                .iter()
                .filter(is_for_reader)
                .map(|brief| self.with_options(&brief.text))
                .collect(),
            rules: rules
                .into_iter()
                .map(|rule| RuleView {
                    class: rule.class,
                    name: rule.name.clone(),
                    doc: rule.doc.clone(),
                })
                .collect(),
            kinds: self.cards(eyes),
        }
    }

    /// Fills in each `{name}` that is an option's.
    fn with_options(&self, text: &str) -> String {
        self.rules.settings().fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("{{{name}}}"), &value.replace('_', " "))
        })
    }

    fn cards(&self, eyes: Eyes) -> Vec<KindCard> {
        let (rules, world) = (&*self.rules, &self.state.world);
        let (program, codec) = (&*rules.program, Codec { rules, eyes: Some(eyes) });
        // What starts out of sight may be meant as a surprise.
        let has_met = |kind: usize| {
            eyes == Eyes::default()
                || world.units.iter().any(|unit| eyes.knows(unit) && unit.kind.index() == kind)
        };
        let card = |(index, kind): (usize, &Kind)| {
            let entry = |field: &FieldId| {
                let start = rules.layout.kind_value(index as i64, *field);
                let value = match program[*field].ty.element() {
                    Some(element) => {
                        let items = start_list(&rules.layout, start).iter().copied();
                        codec.encode_list(world, element, items)
                    }
                    None => codec.encode(world, &program[*field].ty, start),
                };
                (program.name(program[*field].rule).to_owned(), value)
            };
            let fields = kind.values.iter().map(|(field, _)| field);
            KindCard {
                name: program.name(kind.rule).to_owned(),
                title: kind.title.clone(),
                look: kind.look.clone(),
                doc: program[kind.rule].doc.clone(),
                fields: (fields.filter(|&&field| self.knows_rule(eyes, program[field].rule)))
                    .map(entry)
                    .collect(),
            }
        };
        (program.kinds.iter().enumerate())
            .filter(|(_, kind)| kind.class == KindClass::Unit && self.knows_rule(eyes, kind.rule))
            .filter(|(index, kind)| !kind.starts_hidden || has_met(*index))
            .map(card)
            .collect()
    }
}

/// The rows of points that are marked secret, and the tables that have no others.
fn secret_rows(program: &Program) -> Vec<RuleId> {
    let mut secret = Vec::new();
    for handler in &program.handlers {
        if let Reaction::Points { table, .. } = &handler.reaction {
            let is_secret = |row: &&Row<Prize>| row.result.secret_to.is_some();
            secret.extend(table.rows.iter().filter(is_secret).map(|row| row.rule));
            secret.extend(table.rows.iter().all(|row| is_secret(&row)).then_some(handler.rule));
        }
    }
    secret
}
