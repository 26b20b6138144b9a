//! Putting an order together one pick at a time, with the reason wherever it cannot go on.

use schemars::JsonSchema;
use scn_ir::*;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use scn_bytecode::fault::{Fault, illegal};
use scn_machine::Runtime;
use scn_machine::state::{Asked, Lists, Options};

use crate::codec::{Codec, type_word};
use crate::decision::about::About;
use crate::gate::{KnownDecision, KnownState};
use crate::order::{Verdict, action_named, decode_picks, pick_noun, verdict_on};

/// How many part orders are tried in one search for a way to finish. Past it they count as legal.
const MAX_TRIES: usize = 5000;

/// An action of the waiting decision.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Form {
    pub action: String,
    pub doc: String,
    pub picks: Vec<PickForm>,
    /// Why it cannot be taken now, whatever is picked.
    pub refusal: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct PickForm {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// It also takes values that are not suggested.
    pub open: bool,
}

/// What an order needs after the picks given so far.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum NextPick {
    /// Nothing: it is whole and legal.
    Ready,
    Refused(String),
    Pick {
        #[serde(flatten)]
        form: PickForm,
        /// The legal values or, for an open pick, the suggested ones.
        suggested: Vec<Candidate>,
        /// For an open pick of a unit, a place or a name, every other legal value. For one of a
        /// list of those, the items that it can hold.
        others: Vec<Candidate>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Candidate {
    pub label: String,
    pub value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub about: Option<About>,
}

impl Candidate {
    pub fn new(label: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { label: label.into(), value: value.into(), about: None }
    }
}

/// An order with its first few picks.
#[derive(Clone)]
struct Draft {
    action: ActionId,
    values: Vec<i64>,
    lists: Lists,
}

impl Draft {
    fn with(&self, ty: &Type, items: &[i64]) -> Result<Self, Fault> {
        let mut longer = self.clone();
        let value = match items {
            [one] if !ty.is_list() => *one,
            _ => longer.lists.add(items.iter().copied())?,
        };
        longer.values.push(value);
        Ok(longer)
    }
}

/// The actions that belong to the waiting decision, legal or not.
pub fn forms(game: &mut Runtime) -> Result<Vec<Form>, Fault> {
    let (rules, mut forms) = (game.rules.clone(), Vec::new());
    let Some(known) = game.asked().map(|asked| KnownDecision::own(asked).state.program()) else {
        return Ok(forms);
    };
    for (index, action) in rules.program.actions.iter().enumerate() {
        let draft =
            Draft { action: ActionId::new(index), values: Vec::new(), lists: Lists::default() };
        if rules.program.is_switched_off(action, &rules.options)
            || matches!(verdict_on(game, draft.action, &[], &draft.lists)?, Verdict::NotOffered)
        {
            continue;
        }
        forms.push(Form {
            action: known.name(action.rule).to_owned(),
            doc: known[action.rule].doc.clone(),
            picks: action.picks().map(pick_form).collect(),
            refusal: dead_end(game, &draft, &mut { MAX_TRIES })?,
        });
    }
    Ok(forms)
}

/// Changes nothing.
pub fn next_pick(game: &mut Runtime, action: &str, picks: &[Value]) -> Result<NextPick, Fault> {
    let (action, texts) = (action_named(game, action)?, game.state.world.texts.len());
    if picks.len() > game.rules.program[action].picks().count() {
        return Err(illegal("this order has more values than its action has picks"));
    }
    let next = (decode_picks(game, game.deciding_viewpoint(), action, picks))
        .and_then(|(values, lists)| after(game, &Draft { action, values, lists }));
    game.state.world.texts.truncate(texts);
    next
}

fn after(game: &mut Runtime, draft: &Draft) -> Result<NextPick, Fault> {
    if let Some(reason) = dead_end(game, draft, &mut { MAX_TRIES })? {
        return Ok(NextPick::Refused(reason));
    }
    let rules = game.rules.clone();
    let (Verdict::Unfinished(options), Some(pick)) = (
        verdict_on(game, draft.action, &draft.values, &draft.lists)?,
        rules.program[draft.action].picks().nth(draft.values.len()),
    ) else {
        return Ok(NextPick::Ready);
    };
    let (ty, tries) = (&pick.parameter.ty, &mut { MAX_TRIES });
    let mut suggested: Vec<Vec<i64>> = Vec::new();
    for items in candidates(&options, ty) {
        if !suggested.contains(&items) && dead_end(game, &draft.with(ty, &items)?, tries)?.is_none()
        {
            suggested.push(items);
        }
    }
    let element = ty.element().unwrap_or(ty);
    let mut others = Vec::new();
    for item in pick.valid.iter().flat_map(|_| nameable(game, element)).collect::<Vec<_>>() {
        if can_take(game, draft, ty, item, &suggested)? {
            others.push(candidate(game, element, &[item])?);
        }
    }
    let suggested = suggested.iter().map(|items| candidate(game, ty, items));
    Ok(NextPick::Pick {
        form: pick_form(pick),
        suggested: suggested.collect::<Result<_, _>>()?,
        others,
    })
}

/// Whether an open pick can be `item`, though that is not suggested; or for a list, hold it.
fn can_take(
    game: &mut Runtime,
    draft: &Draft,
    ty: &Type,
    item: i64,
    suggested: &[Vec<i64>],
) -> Result<bool, Fault> {
    if suggested.iter().any(|items| items.contains(&item)) {
        return Ok(ty.is_list());
    }
    let mut trials = vec![vec![item]];
    if ty.is_list() {
        let leader =
            game.asked().and_then(Asked::subject).filter(|(of, _)| ty.element() == Some(of));
        trials.extend(leader.map(|(_, leader)| vec![leader, item]));
        trials.extend(suggested.iter().take(1).map(|items| [items, &[item][..]].concat()));
    }
    for items in trials {
        // The rules may never have been meant to be asked about this value.
        if matches!(dead_end(game, &draft.with(ty, &items)?, &mut { MAX_TRIES }), Ok(None)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Why an order cannot be finished, if it cannot. An open pick is taken to have a legal value.
fn dead_end(game: &mut Runtime, draft: &Draft, tries: &mut usize) -> Result<Option<String>, Fault> {
    let Some(left) = tries.checked_sub(1) else { return Ok(None) };
    *tries = left;
    let options = match verdict_on(game, draft.action, &draft.values, &draft.lists)? {
        Verdict::Legal => return Ok(None),
        Verdict::NotOffered => return Ok(Some("it is not on offer now".to_owned())),
        Verdict::Refused(reason) => return Ok(Some(reason)),
        Verdict::Unfinished(options) => options,
    };
    let rules = game.rules.clone();
    let pick = rules.program[draft.action].picks().nth(draft.values.len());
    let Some(Pick { parameter, valid: None, .. }) = pick else { return Ok(None) };
    let mut first_reason = None;
    for items in candidates(&options, &parameter.ty) {
        match dead_end(game, &draft.with(&parameter.ty, &items)?, tries)? {
            None => return Ok(None),
            reason => first_reason = first_reason.or(reason),
        }
    }
    let nothing = || format!("there is no {} to choose now", pick_noun(parameter));
    Ok(Some(first_reason.unwrap_or_else(nothing)))
}

/// All the values of a type that the deciding seat could name, if they can be listed.
pub(crate) fn nameable(game: &Runtime, ty: &Type) -> Vec<i64> {
    let (program, world, viewpoint) =
        (&game.rules.program, &game.state.world, game.deciding_viewpoint());
    let count = match ty {
        Type::Unit => {
            return world.numbering(viewpoint).roster.iter().map(|&id| id.into()).collect();
        }
        Type::Side => return game.rules.parties().map(|side| side.0.into()).collect(),
        Type::Kind => {
            let kinds = (0..).zip(&program.kinds);
            return kinds
                .filter(|(_, kind)| game.state.world.knows_rule(&game.rules, viewpoint, kind.rule))
                .map(|(id, _)| id)
                .collect();
        }
        Type::Place => world.board(&game.rules).map_or(0, |board| board.place_count()),
        Type::Enum(id) => program[*id].variants.len(),
        Type::Bool => 2,
        _ => 0,
    };
    (0..count as i64).collect()
}

fn candidate(game: &Runtime, ty: &Type, items: &[i64]) -> Result<Candidate, Fault> {
    let (rules, world, viewpoint) = (&*game.rules, &game.state.world, game.deciding_viewpoint());
    let (codec, mut lists) = (Codec { rules, viewpoint: Some(viewpoint) }, Lists::default());
    let (raw, value) = match (ty.element(), items) {
        (None, &[one]) => (one, codec.encode(world, ty, one)),
        (element, _) => (
            lists.add(items.iter().copied())?,
            codec.encode_list(world, element.unwrap_or(ty), items.iter().copied()),
        ),
    };
    let state = KnownState::new(rules, world, viewpoint, &lists);
    Ok(Candidate { label: state.namer().show(ty, raw), value, about: About::of(&state, ty, raw) })
}

fn pick_form(pick: &Pick) -> PickForm {
    let name = pick_noun(&pick.parameter);
    PickForm { name, ty: type_word(&pick.parameter.ty), open: pick.valid.is_some() }
}

/// The last value of each option, as the items of a list or as one item.
pub(crate) fn candidates(options: &Options, ty: &Type) -> Vec<Vec<i64>> {
    let last = (0..options.entries.len()).filter_map(|index| options.get(index)?.1.last().copied());
    last.map(|value| if ty.is_list() { options.lists.get(value).to_vec() } else { vec![value] })
        .collect()
}
