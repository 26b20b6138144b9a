//! Checking an order that a person or a program has put together.

use scn_diagnostic::{closest, plural};
use scn_ir::*;
use serde_json::Value;

use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::instr::NOT_OFFERED;
use scn_machine::Runtime;
use scn_machine::state::{Context, Lists, Options, Thread, Viewpoint};

use crate::codec::{Codec, type_word};
use crate::decision::{self, Choice};
use crate::gate::{KnownDecision, KnownState};

/// What an action's offer makes of its first few picks.
pub enum Verdict {
    Legal,
    NotOffered,
    Refused(String),
    /// So far so good. Each option ends with a candidate for the next pick.
    Unfinished(Options),
}

/// Who a refusal is for. Only an author is shown code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Player,
    Author,
}

/// The index of the option that `choice` names. A legal value of an open pick becomes a new
/// option; an illegal choice gets the reason, and changes nothing.
pub fn resolve(game: &mut Runtime, choice: &Choice) -> Result<usize, Fault> {
    let asked = game.asked().ok_or_else(|| illegal("no decision is waiting"))?;
    let own = KnownDecision::own(asked);
    let is_meant = |&index: &usize| match (decision::choice(&own, index), choice) {
        (Choice::Answer(offered), Choice::Answer(given)) => is_same(&offered, given),
        (offered, given) => offered == *given,
    };
    if let Some(index) = (0..asked.context.options.entries.len()).find(is_meant) {
        return Ok(index);
    }
    match (choice, asked.question.asked) {
        (Choice::Action(name, values), None) => {
            let texts = game.state.world.texts.len();
            resolve_action(game, name, values)
                .inspect_err(|_| game.state.world.texts.truncate(texts))
        }
        (Choice::Pass, None) => Err(illegal("passing is not allowed here")),
        (_, None) => Err(illegal("an action is wanted here, not an answer")),
        (_, Some(question)) => Err(illegal(format!(
            "that is not an answer to \"{}\"",
            game.rules.program[question].prompt
        ))),
    }
}

fn resolve_action(game: &mut Runtime, name: &str, written: &[Value]) -> Result<usize, Fault> {
    let action = action_named(game, name)?;
    let wanted = game.rules.program[action].picks().count();
    if written.len() != wanted {
        return Err(illegal(format!("\"{name}\" takes {}", plural(wanted, "value"))));
    }
    let (values, lists) = decode_picks(game, game.deciding_viewpoint(), action, written)?;
    add_order(game, action, &values, &lists)
}

/// One of the actions that the deciding seat knows of.
pub fn action_named(game: &Runtime, name: &str) -> Result<ActionId, Fault> {
    let program = &game.rules.program;
    let viewpoint = game.deciding_viewpoint();
    let name_of = |id: ActionId| program.name(program[id].rule);
    let known = || {
        (0..program.actions.len())
            .map(ActionId::new)
            .filter(|&id| game.state.world.knows_rule(&game.rules, viewpoint, program[id].rule))
    };
    known().find(|&id| name_of(id) == name).ok_or_else(|| {
        let meant = closest(name, known().map(name_of));
        let meant = meant.map_or(String::new(), |meant| format!("; did you mean \"{meant}\"?"));
        illegal(format!("there is no action \"{name}\"{meant}"))
    })
}

/// The values of an action's first picks. A text that is new is added to the world's.
pub fn decode_picks(
    game: &mut Runtime,
    viewpoint: Viewpoint,
    action: ActionId,
    written: &[Value],
) -> Result<(Vec<i64>, Lists), Fault> {
    let (program, world) = (&game.rules.program, &mut game.state.world);
    let (codec, mut lists) =
        (Codec { rules: &game.rules, viewpoint: Some(viewpoint) }, Lists::default());
    let mut values = Vec::new();
    for (Pick { parameter, .. }, value) in program[action].picks().zip(written) {
        let decoded = match parameter.ty.element() {
            Some(element) => {
                codec.decode_list(world, element, value).and_then(|items| lists.add(items).ok())
            }
            None => codec.decode(world, &parameter.ty, value),
        };
        values.push(decoded.ok_or_else(|| {
            let name = program.name(program[action].rule);
            illegal(format!("\"{name}\" cannot take that as its {}", pick_noun(parameter)))
        })?);
    }
    Ok((values, lists))
}

/// Checks an order against its action's rules, and adds it to the options if it is legal.
pub fn add_order(
    game: &mut Runtime,
    action: ActionId,
    values: &[i64],
    lists: &Lists,
) -> Result<usize, Fault> {
    if let Some(reason) = refusal(game, action, values, lists, Audience::Player)? {
        return Err(illegal(format!(
            "\"{}\" is not allowed: {reason}",
            game.rules.program.name(game.rules.program[action].rule)
        )));
    }
    let (topic, options) = (Topic::Action(action), &mut game.state.thread.context.options);
    options.push_with_lists(topic, values, lists, &game.rules.program)?;
    Ok(options.entries.len() - 1)
}

/// Why a whole order is not allowed; none if it is allowed.
pub fn refusal(
    game: &mut Runtime,
    action: ActionId,
    values: &[i64],
    lists: &Lists,
    audience: Audience,
) -> Result<Option<String>, Fault> {
    Ok(match verdict_for(game, action, values, lists, audience)? {
        Verdict::Legal => None,
        Verdict::Refused(reason) => Some(reason),
        _ => Some("it is not on offer now".to_owned()),
    })
}

/// Goes by what the deciding seat knows.
pub fn verdict_on(
    game: &mut Runtime,
    id: ActionId,
    values: &[i64],
    lists: &Lists,
) -> Result<Verdict, Fault> {
    verdict_for(game, id, values, lists, Audience::Player)
}

fn verdict_for(
    game: &mut Runtime,
    id: ActionId,
    values: &[i64],
    lists: &Lists,
    audience: Audience,
) -> Result<Verdict, Fault> {
    let action = &game.rules.program[id];
    let Some(asked) = game.asked().filter(|asked| {
        asked.question.asked.is_none()
            && asked.subject().is_some() == action.subject.is_some()
            && asked.context.options.interrupt == action.interrupts.map(|_| id)
    }) else {
        return Ok(Verdict::NotOffered);
    };
    let mut arguments = vec![asked.question.side.into(), asked.question.subject];
    arguments.extend(values);
    arguments.resize(2 + action.picks().count(), NONE);
    arguments.push(values.len() as i64);
    let mut thread = Thread::default();
    thread.enter(
        game.rules.code.entries.actions[id.index()].validate,
        arguments,
        asked.viewpoint(),
    );
    thread.context.lists.clone_from(lists);
    thread.context.options.occasion.clone_from(&asked.context.options.occasion);
    let verdict = game.run_aside(&mut thread)?.unwrap_or(NOT_OFFERED);
    let Context { lists, viewpoint, options, .. } = thread.context;
    let offer = &game.rules.program[id].offer;
    let picks_before = |clause: usize| {
        offer[..clause].iter().filter(|clause| matches!(clause, Clause::Pick(_))).count()
    };
    Ok(match offer.get(verdict as usize) {
        _ if verdict == NONE => Verdict::Legal,
        Some(Clause::Requires { .. }) => {
            let state = KnownState::new(&game.rules, &game.state.world, viewpoint, &lists);
            match &state.program()[id].offer.get(verdict as usize) {
                Some(Clause::Requires { condition, reason })
                    if quotes_code(reason) && audience == Audience::Player =>
                {
                    let needed = Labeller { program: &state.program(), parameters: &[] }
                        .condition(condition);
                    Verdict::Refused(match needed {
                        Some(needed) => format!("it is allowed only if {needed}"),
                        None => "the rules do not allow it now".to_owned(),
                    })
                }
                Some(Clause::Requires { reason, .. }) => {
                    Verdict::Refused(state.namer().text(reason, &lists.unfinished))
                }
                _ => Verdict::NotOffered,
            }
        }
        Some(Clause::Pick(_)) if picks_before(verdict as usize) == values.len() => {
            Verdict::Unfinished(options)
        }
        Some(Clause::Pick(pick)) => Verdict::Refused(format!(
            "the rules do not allow that as the {}",
            pick_noun(&pick.parameter)
        )),
        _ => Verdict::NotOffered,
    })
}

/// What a player calls a pick. A name of a letter or two is for the rules' author, and says less
/// than its type.
pub fn pick_noun(Parameter { name, ty, .. }: &Parameter) -> String {
    match ty {
        _ if name.chars().count() > 2 => name.replace('_', " "),
        Type::Unit | Type::Kind | Type::Side | Type::Place | Type::Length => type_word(ty),
        Type::Point => "spot".to_owned(),
        Type::Int | Type::Fraction => "number".to_owned(),
        Type::List(_) => "group".to_owned(),
        _ => "choice".to_owned(),
    }
}

/// A `requires` with no `else` has its own text for a reason, which is of use only to its author.
fn quotes_code(reason: &[TextPart]) -> bool {
    matches!(reason, [TextPart::Words(words)] if words.starts_with("it requires `"))
}

/// JSON has one sort of number, and many writers of it give back a point's 4.0 as 4.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Number(one), Value::Number(other)) if one.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        _ => one == other,
    }
}
