//! A decision in words, and its options by name.

pub mod about;

use schemars::JsonSchema;
use scn_diagnostic::plural;
use scn_ir::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use scn_machine::state::with_values;

use self::about::About;
use crate::codec::type_word;
use crate::gate::{KnownDecision, KnownOption, Order};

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
    /// Only for an answer, and only in the scene of the player who is asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub about: Option<About>,
}

/// The option with this index, as its own seat would give it.
pub fn choice(decision: &KnownDecision<'_>, index: usize) -> Choice {
    decision.option(index).map_or(Choice::Pass, |option| choice_of(decision, &option))
}

fn choice_of(decision: &KnownDecision<'_>, option: &KnownOption<'_>) -> Choice {
    let mut values = option.values.iter().map(|&(ty, value)| decision.state.encode(ty, value));
    match option.order {
        Order::Pass => Choice::Pass,
        Order::Action(name, _) => Choice::Action(name.to_owned(), values.collect()),
        Order::Answer(_) => Choice::Answer(values.next().unwrap_or_default()),
    }
}

/// "Red, Archer #3: Shoot (Spearman #7)", if the reader is told of it.
pub fn narrate(decision: &KnownDecision<'_>, index: usize) -> Option<String> {
    let option = decision.option(index).filter(|option| option.is_narrated)?;
    let order = match (&option.order, label(decision, &option)) {
        (Order::Answer(prompt), answer) => with_values(prompt, [answer].into_iter()),
        (_, order) => order,
    };
    Some(format!("{}: {order}", who(decision)))
}

fn who(decision: &KnownDecision<'_>) -> String {
    let namer = decision.state.namer();
    let side = namer.show(&Type::Side, decision.side().0.into());
    let subject = decision.subject().map(|(ty, subject)| namer.show(ty, subject));
    subject.map_or(side.clone(), |subject| format!("{side}, {subject}"))
}

fn label(decision: &KnownDecision<'_>, option: &KnownOption<'_>) -> String {
    let (namer, values) = (decision.state.namer(), option.values.iter().copied());
    let (action, picks) = match &option.order {
        Order::Pass => return "Pass".to_owned(),
        Order::Answer(_) => return values.map(|(ty, value)| namer.show(ty, value)).collect(),
        Order::Action(action, picks) => (action, picks),
    };
    let (mut words, mut followers) = (Vec::new(), 0);
    for (pick, (ty, value)) in picks.iter().zip(values) {
        let group = (ty.element() == Some(&Type::Unit)).then(|| decision.state.list(value));
        match group.zip(decision.subject()) {
            // A group that the subject leads is told by its size.
            Some((group, (_, leader))) if group.contains(&leader) => followers += group.len() - 1,
            // A name says what it is, but a number or a yes does not.
            _ if ty.is_optional() || ty.is_list() => words.push(namer.show(ty, value)),
            _ => words.push(format!("{} {}", pick.replace('_', " "), namer.show(ty, value))),
        }
    }
    let order = with_values(action, words.into_iter());
    if followers == 0 { order } else { format!("{order}, with {}", plural(followers, "other")) }
}

pub fn describe(decision: &KnownDecision<'_>) -> Decision {
    let (state, namer) = (&decision.state, decision.state.namer());
    let what = match (decision.question(), decision.interrupt()) {
        (Some(question), _) => question.prompt.clone(),
        (None, Some((_, event, values))) => {
            let values = values.map(|(ty, value)| namer.show(ty, value));
            format!("You may interrupt: {}", with_values(&event.replace('_', " "), values))
        }
        (None, None) => "Your move".to_owned(),
    };
    let offer =
        |it| Offer { label: label(decision, &it), choice: choice_of(decision, &it), about: None };
    let unit = decision.subject().filter(|(ty, _)| **ty == Type::Unit);
    Decision {
        unit: unit.and_then(|(_, unit)| state.unit(unit)).map(|unit| unit.handle),
        answer: decision.question().map(|question| type_word(&question.answer)),
        interrupt: decision.interrupt().map(|(action, ..)| action.to_owned()),
        side: state.side_name(decision.side()).to_owned(),
        prompt: format!("{}: {what}", who(decision)),
        options: decision.options().map(offer).collect(),
    }
}
