//! What has happened, in words, as one reader sees it.

use schemars::JsonSchema;
use scn_bytecode::sides::{EVERYONE, Mask};
use scn_diagnostic::join_and;
use scn_ir::*;
use scn_machine::state::{Asked, Context, Namer, Unit, with_values};
use scn_machine::{Event, Outcome};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::decision;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Turn,
    Phase,
    Order,
    Dice,
    Effect,
    Story,
    Points,
    End,
}

impl Tone {
    pub fn of(event: &Event<'_>) -> Self {
        use Event::*;
        match event {
            TurnBegun => Self::Turn,
            PhaseBegun { .. } => Self::Phase,
            Ordered { .. } | Ruled => Self::Order,
            Thrown { .. } | Drawn { .. } => Self::Dice,
            Said { .. } => Self::Story,
            Scored { .. } => Self::Points,
            Ended => Self::End,
            Created(_)
            | Moved { .. }
            | Removed(_)
            | ChangedSide(_)
            | ChangedPlayer { .. }
            | TrackMoved(_)
            | MapLaidOut => Self::Effect,
            Concealed { .. }
            | UnitRevealed { .. }
            | FieldRevealed { .. }
            | RulesRevealed { .. }
            | Shuffled { .. } => Self::Effect,
        }
    }
}

/// The line that the namer's reader gets, if any. `context` is that of the thread that is running.
pub fn narrate(namer: &Namer<'_>, context: &Context, event: &Event<'_>) -> Option<String> {
    let (world, program) = (namer.world, &*namer.rules.program);
    let side = |side: i64| namer.show(&Type::Side, side);
    let value_line = |field, owner, verb| {
        namer.field(field, owner).map(|(name, value)| format!("{name} {verb} {value}"))
    };
    Some(match *event {
        Event::TurnBegun => format!("Turn {}", world.turn),
        Event::PhaseBegun { phase, values } => {
            let values = program[phase].parameters.iter().zip(values);
            let words = values.map(|(parameter, &value)| namer.show(&parameter.ty, value));
            with_values(&program[phase].title, words)
        }
        Event::Ordered { question, option } => {
            let asked = Asked { rules: namer.rules, world, context, question };
            let namer = Namer { lists: &context.options.lists, ..*namer };
            let is_told = decision::is_narrated(asked, option)
                && decision::is_witnessed(asked, option, namer.viewpoint);
            return is_told.then(|| decision::narrate(asked, option, &namer));
        }
        Event::Ruled => "The referee steps in".to_owned(),
        Event::Thrown { pool, total, purpose } => thrown(program, context, pool, total, purpose),
        Event::Drawn { ty, value } => format!("drawn by lot: {}", namer.show(ty, value)),
        Event::Said { parts, values } => namer.text(parts, values),
        Event::Created(id) => {
            let unit = world.unit(id).ok()?;
            let owner = match i64::from(unit.side) {
                NONE => String::new(),
                owner => format!(" for {}", side(owner)),
            };
            format!("{} enters play{owner}{}", namer.unit(id), at(namer, unit))
        }
        Event::Moved { unit, from } => {
            let (name, place) = (namer.unit(unit), |place| namer.position(place));
            match (from, world.unit(unit).ok()?.at) {
                (from, to) if from == to => return None,
                (NONE, to) => format!("{name} is placed at {}", place(to)),
                (from, NONE) => format!("{name} leaves the map from {}", place(from)),
                (from, to) => format!("{name} moves from {} to {}", place(from), place(to)),
            }
        }
        Event::Removed(unit) => format!("{} is removed", namer.unit(unit)),
        Event::ChangedSide(unit) => {
            let owner = side(world.unit(unit).ok()?.side.into());
            format!("{} now belongs to {owner}", namer.unit(unit))
        }
        Event::ChangedPlayer { side: played, seat } => {
            format!("{} now plays {}", side(seat), side(played))
        }
        Event::TrackMoved(field) => value_line(field, 0, "is now")?,
        Event::Concealed { unit, wholly } => {
            format!("{} is {}", namer.unit(unit), if wholly { "hidden" } else { "masked" })
        }
        Event::UnitRevealed { unit, before, to } => revealed(namer, unit, &before, to),
        Event::FieldRevealed { field, owner } => value_line(field, owner, "is revealed:")?,
        Event::RulesRevealed { secret, to } => {
            let name = program[secret].name.replace('_', " ");
            format!("the secret \"{name}\" is revealed to {}", namer.sides(to))
        }
        Event::Shuffled { units } => shuffled(namer, units)?,
        Event::MapLaidOut => format!("{} is laid out", namer.show(&Type::Map, world.map)),
        Event::Scored { side: scorer, rule, points } => {
            let rule = &program[rule];
            let reason = if rule.class == RuleClass::Side { "by the referee" } else { &rule.name };
            format!("{} scores {points} ({reason})", side(scorer))
        }
        Event::Ended => ended(Outcome::of(namer.rules, world)?),
    })
}

/// " at C3", or nothing for a unit that is off the map.
fn at(namer: &Namer<'_>, unit: &Unit) -> String {
    if unit.at == NONE { String::new() } else { format!(" at {}", namer.position(unit.at)) }
}

/// "morale: 2d6 rolls 3, 4 = 7".
fn thrown(
    program: &Program,
    context: &Context,
    pool: &Pool,
    total: i64,
    purpose: Option<RuleId>,
) -> String {
    let throw = &context.throw;
    let purpose =
        purpose.map_or(String::new(), |rule| format!("{}: ", program.name(rule).replace('_', " ")));
    let count = if throw.count == 1 { String::new() } else { throw.count.to_string() };
    let faces: Vec<String> = throw.faces.iter().map(i64::to_string).collect();
    let (threshold, result) = match pool.successes {
        Some(_) => (
            throw.threshold.to_string(),
            format!(": {total} {}", if total == 1 { "success" } else { "successes" }),
        ),
        None if faces.len() == 1 => Default::default(),
        None => (String::new(), format!(" = {total}")),
    };
    format!("{purpose}{count}{pool}{threshold} rolls {}{result}", faces.join(", "))
}

fn revealed(namer: &Namer<'_>, id: i64, before: &Unit, to: Mask) -> String {
    let (name, place, viewpoint) = (namer.unit(id), at(namer, before), namer.viewpoint);
    if viewpoint.knows(before) && to != EVERYONE {
        format!("{name}{place} is revealed to {}", namer.sides(to))
    } else if viewpoint.sees(before) && !viewpoint.knows(before) {
        let disguised = namer.unit_as(id, viewpoint.kind_of(namer.rules, before));
        format!("{disguised}{place} is revealed: {}", namer.rules.program[before.kind].title)
    } else {
        format!("{name}{place} is revealed")
    }
}

fn shuffled(namer: &Namer<'_>, units: i64) -> Option<String> {
    let handle = |&unit: &i64| Some((namer.world.handle(namer.viewpoint, unit)?, unit));
    let mut seen: Vec<_> = namer.lists.get(units).iter().filter_map(handle).collect();
    seen.sort_unstable();
    let names = join_and(seen.iter().map(|&(_, unit)| namer.unit(unit)));
    (seen.len() > 1).then(|| format!("after a shuffle there are {names}"))
}

fn ended(outcome: Outcome<'_>) -> String {
    let winners: Vec<_> = outcome.standings().filter(|it| it.won).map(|it| it.title).collect();
    let ending = outcome.ending_name();
    match winners[..] {
        [] => format!("{ending}. Nobody wins."),
        [winner] => format!("{ending}. Winner: {winner}."),
        _ => format!("{ending}. Winners: {}.", join_and(winners)),
    }
}
