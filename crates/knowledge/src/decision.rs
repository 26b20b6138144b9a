//! A waiting decision: its options by name, and who sees it made.

use schemars::JsonSchema;
use scn_diagnostic::plural;
use scn_ir::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use scn_bytecode::sides::REFEREE;
use scn_machine::state::{Asked, Namer, Viewpoint, with_values};

use crate::codec::{Codec, type_word};

/// An option by name and value. A unit is given by the deciding seat's handle for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Pass,
    /// The action's name, and a value for each of its picks.
    Action(String, Vec<Value>),
    Answer(Value),
}

/// A decision as the seat that makes it is shown it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct Decision {
    pub side: String,
    pub prompt: String,
    /// The unit that acts, or that the question is about.
    pub unit: Option<u32>,
    /// For a question, the type of its answers.
    pub answer: Option<String>,
    /// For an interrupt, its action's name.
    pub interrupt: Option<String>,
    /// An open pick also takes values that are not listed.
    pub options: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct Offer {
    pub label: String,
    pub choice: Choice,
}

/// Whether a reader would see this option being taken. Nobody else sees a pass, a secret
/// action, or an order that names a unit which they cannot see.
pub fn is_witnessed(asked: Asked<'_>, index: usize, viewpoint: Viewpoint) -> bool {
    if viewpoint.mask & (REFEREE | 1 << asked.question.side) != 0 {
        return true;
    }
    let program = &asked.rules.program;
    let audience = match asked.topic(index) {
        Topic::Pass => 0,
        Topic::Action(action) if program[action].is_secret => 0,
        Topic::Action(action) => program[program[action].rule]
            .secret
            .map_or(!0, |secret| asked.world.knowers[secret.index()]),
        Topic::Answer(_) => !0,
    };
    let sees = |unit: &i64| *unit == NONE || asked.world.handle(viewpoint, *unit).is_some();
    let is_seen = |(ty, value): (&Type, i64)| match ty {
        Type::Unit => sees(&value),
        Type::List(element) if **element == Type::Unit => {
            asked.context.options.lists.get(value).iter().all(sees)
        }
        _ => true,
    };
    viewpoint.mask & audience & asked.context.manner.audience != 0
        && asked.values(index).chain(asked.subject()).all(is_seen)
}

pub fn is_narrated(asked: Asked<'_>, index: usize) -> bool {
    match asked.topic(index) {
        Topic::Pass => false,
        Topic::Action(action) => !asked.rules.program[action].is_quiet,
        Topic::Answer(question) => !asked.rules.program[question].quiet,
    }
}

/// "Red, Archer #3: Shoot (Spearman #7)".
pub fn narrate(asked: Asked<'_>, index: usize, namer: &Namer<'_>) -> String {
    let order = match asked.topic(index) {
        Topic::Answer(question) => with_values(
            &asked.rules.program[question].prompt,
            [label(asked, index, namer)].into_iter(),
        ),
        _ => label(asked, index, namer),
    };
    format!("{}: {order}", who(asked, namer))
}

fn who(asked: Asked<'_>, namer: &Namer<'_>) -> String {
    let side = namer.show(&Type::Side, asked.question.side.into());
    asked
        .subject()
        .map_or(side.clone(), |(ty, subject)| format!("{side}, {}", namer.show(ty, subject)))
}

fn label(asked: Asked<'_>, index: usize, namer: &Namer<'_>) -> String {
    let action = match asked.topic(index) {
        Topic::Pass => return "Pass".to_owned(),
        Topic::Answer(_) => {
            return asked.values(index).map(|(ty, value)| namer.show(ty, value)).collect();
        }
        Topic::Action(action) => &asked.rules.program[action],
    };
    let (mut words, mut followers) = (Vec::new(), 0);
    for (pick, (ty, value)) in action.picks().zip(asked.values(index)) {
        let group = (ty.element() == Some(&Type::Unit)).then(|| namer.lists.get(value));
        match group {
            // A group that the subject leads is told by its size.
            Some(group) if group.contains(&asked.question.subject) => followers += group.len() - 1,
            // A name says what it is, but a number or a yes does not.
            _ if ty.is_optional() || ty.is_list() => words.push(namer.show(ty, value)),
            _ => words.push(format!(
                "{} {}",
                pick.parameter.name.replace('_', " "),
                namer.show(ty, value)
            )),
        }
    }
    let order = with_values(asked.rules.program.name(action.rule), words.into_iter());
    if followers == 0 { order } else { format!("{order}, with {}", plural(followers, "other")) }
}

pub fn encoded<'a>(
    asked: Asked<'a>,
    index: usize,
    codec: Codec<'a>,
) -> impl Iterator<Item = Value> {
    asked.values(index).map(move |(ty, value)| match ty.element() {
        Some(element) => codec.encode_list(
            asked.world,
            element,
            asked.context.options.lists.get(value).iter().copied(),
        ),
        None => codec.encode(asked.world, ty, value),
    })
}

pub fn choice(asked: Asked<'_>, index: usize) -> Choice {
    let (program, codec) =
        (&asked.rules.program, Codec { rules: asked.rules, viewpoint: Some(asked.viewpoint()) });
    let mut values = encoded(asked, index, codec);
    match asked.topic(index) {
        Topic::Pass => Choice::Pass,
        Topic::Action(action) => {
            Choice::Action(program.name(program[action].rule).to_owned(), values.collect())
        }
        Topic::Answer(_) => Choice::Answer(values.next().unwrap_or_default()),
    }
}

/// The event that an interrupt is offered at, in words.
fn occasion(asked: Asked<'_>, namer: &Namer<'_>) -> Option<String> {
    let (program, options) = (&asked.rules.program, &asked.context.options);
    let event = &program[program[options.interrupt?].interrupts?];
    let values = event.parameters.iter().zip(&options.occasion);
    let words = values.map(|(parameter, &value)| namer.show(&parameter.ty, value));
    Some(with_values(&program.name(event.rule).replace('_', " "), words))
}

pub fn describe(asked: Asked<'_>) -> Decision {
    let namer =
        Namer::new(asked.rules, asked.world, asked.viewpoint(), &asked.context.options.lists);
    let what = match (asked.question.asked, occasion(asked, &namer)) {
        (Some(question), _) => asked.rules.program[question].prompt.clone(),
        (None, Some(occasion)) => format!("You may interrupt: {occasion}"),
        (None, None) => "Your move".to_owned(),
    };
    let options = (0..asked.context.options.entries.len())
        .map(|index| Offer { label: label(asked, index, &namer), choice: choice(asked, index) });
    let program = &asked.rules.program;
    let unit = asked.subject().filter(|(ty, _)| **ty == Type::Unit);
    Decision {
        unit: unit.and_then(|(_, unit)| asked.world.handle(asked.viewpoint(), unit)),
        answer: asked.question.asked.map(|question| type_word(&program[question].answer)),
        interrupt: (asked.context.options.interrupt)
            .map(|action| program.name(program[action].rule).to_owned()),
        side: asked.side_name().to_owned(),
        prompt: format!("{}: {what}", who(asked, &namer)),
        options: options.collect(),
    }
}
