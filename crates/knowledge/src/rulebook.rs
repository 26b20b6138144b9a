//! The scenario's own words, as far as one reader may know them.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use scn_bytecode::show_plain;
use scn_bytecode::sides::{Reader, sides_in};
use scn_ir::*;
use scn_machine::Runtime;
use serde::Serialize;
use serde_json::{Map as Fields, Value};
use ts_rs::TS;

use crate::codec::Codec;

/// The words of the scenario that one reader may know.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Rulebook {
    pub title: String,
    pub story: String,
    pub briefs: Vec<String>,
    pub rules: Vec<RuleView>,
    pub kinds: Vec<KindCard>,
}

/// A kind of unit, with the values that one starts with.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct KindCard {
    pub name: String,
    pub title: String,
    pub look: Option<String>,
    pub doc: String,
    pub fields: Fields<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct RuleView {
    pub class: RuleClass,
    pub name: String,
    pub doc: String,
}

pub fn unknown_secrets(game: &Runtime, reader: Reader) -> impl Iterator<Item = SecretId> {
    let (world, mask) = (&game.state.world, game.state.world.viewpoint(reader).mask);
    (0..world.knowers.len())
        .filter(move |&index| world.knowers[index] & mask == 0)
        .map(SecretId::new)
}

/// The kinds of a side's units, with those that have been removed.
pub fn kinds_of(game: &Runtime, side: SideId) -> impl Iterator<Item = KindId> {
    let units = game.state.world.units.iter();
    units.filter(move |unit| unit.side == side.0 as i32).map(|unit| unit.kind)
}

/// What a reader has been let in on so far.
pub fn clearance(game: &Runtime, reader: Reader) -> Clearance {
    if reader == Reader::Referee {
        return Clearance::referee();
    }
    let (program, world) = (&game.rules.program, &game.state.world);
    let mask = world.viewpoint(reader).mask;
    let sides = sides_in(mask).filter(|side| side.index() < program.sides.len());
    let sides: BTreeSet<SideId> = sides.collect();
    let secrets = (0..world.knowers.len()).filter(|&index| world.knowers[index] & mask != 0);
    let rules = (0..program.rules.len()).map(RuleId::new);
    Clearance {
        is_referee: false,
        secrets: secrets.map(SecretId::new).collect(),
        point_rows: rules.filter(|_| world.is_over).collect(),
        own_kinds: sides.iter().flat_map(|&side| kinds_of(game, side)).collect(),
        sides,
    }
}

pub fn rulebook(game: &Runtime, reader: Reader) -> Rulebook {
    let (rules, world) = (&*game.rules, &game.state.world);
    let (viewpoint, known) =
        (world.viewpoint(reader), rules.program.known_to(clearance(game, reader), &rules.options));
    // What starts out of sight may be meant as a surprise.
    let has_met = |kind: KindId| {
        reader == Reader::Referee
            || world.units.iter().any(|unit| viewpoint.knows(unit) && unit.kind == kind)
    };
    Rulebook::of(&known, has_met, |ty, value| {
        Codec { rules, viewpoint: Some(viewpoint) }.encode(world, ty, value)
    })
}

impl Rulebook {
    fn of(
        program: &KnownProgram,
        has_met: impl Fn(KindId) -> bool,
        encode: impl Fn(&Type, i64) -> Value,
    ) -> Self {
        let known = (0..program.rules.len()).map(RuleId::new).filter(|&id| program.knows(id));
        let mut rules: Vec<&Rule> = known.map(|id| &program[id]).filter(|it| matters(it)).collect();
        rules.sort_by_key(|rule| rule.span);
        let view = |rule: &Rule| RuleView {
            class: rule.class,
            name: rule.name.clone(),
            doc: rule.doc.clone(),
        };
        let has_card = |&id: &KindId| {
            let kind = &program[id];
            kind.class == KindClass::Unit
                && program.knows(kind.rule)
                && (!kind.starts_hidden || has_met(id))
        };
        let kinds = (0..program.kinds.len()).map(KindId::new).filter(has_card);
        Self {
            title: program.title.clone(),
            story: program.story.clone(),
            briefs: program.briefs.iter().map(|it| with_options(program, &it.text)).collect(),
            rules: rules.into_iter().map(view).collect(),
            kinds: kinds.map(|id| card(program, &program[id], &encode)).collect(),
        }
    }
}

/// What has no words of its own is listed only if it bears on what a player does or scores.
fn matters(rule: &Rule) -> bool {
    use RuleClass::{Action, Ending, Grades, Points, PointsRow};
    !rule.doc.is_empty() || matches!(rule.class, Action | Ending | Grades | Points | PointsRow)
}

/// Fills in each `{name}` that is an option's.
fn with_options(program: &KnownProgram, text: &str) -> String {
    let options = program.options.iter().zip(program.option_values());
    options.filter(|(it, _)| program.knows(it.rule)).fold(text.to_owned(), |text, (it, &value)| {
        let value = show_plain(program, &it.ty, value).replace('_', " ");
        text.replace(&format!("{{{}}}", program.name(it.rule)), &value)
    })
}

fn card(program: &KnownProgram, kind: &Kind, encode: &dyn Fn(&Type, i64) -> Value) -> KindCard {
    let entry = |(field, start): &(FieldId, Expr)| {
        let (field, options) = (&program[*field], program.option_values());
        let value = match field.ty.element() {
            Some(element) => {
                let items = program.constant_list(start, options)?;
                items.into_iter().map(|item| encode(element, item)).collect()
            }
            None => encode(&field.ty, program.constant(start, options)?),
        };
        Some((program.name(field.rule).to_owned(), value))
    };
    KindCard {
        name: program.name(kind.rule).to_owned(),
        title: kind.title.clone(),
        look: kind.look.clone(),
        doc: program[kind.rule].doc.clone(),
        fields: kind.values.iter().filter_map(entry).collect(),
    }
}
