//! What has happened, in words, as one reader sees it.

use schemars::JsonSchema;
use scn_bytecode::sides::{EVERYONE, Mask};
use scn_diagnostic::join_and;
use scn_ir::*;
use scn_machine::state::{Namer, Throw, Unit, with_values};
use scn_machine::{Event, Outcome};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::card_narration;
use crate::gate::{KnownMap, KnownState, KnownUnit, title_of};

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
            Thrown { .. } | Noted { .. } | Drawn { .. } => Self::Dice,
            Said { .. } => Self::Story,
            Scored { .. } => Self::Points,
            Ended => Self::End,
            Created(_)
            | Moved { .. }
            | Removed(_)
            | ChangedSide(_)
            | ChangedPlayer { .. }
            | TrackMoved(_)
            | Cards { .. }
            | MapLaidOut => Self::Effect,
            Concealed { .. }
            | UnitRevealed { .. }
            | FieldRevealed { .. }
            | RulesRevealed { .. }
            | Shuffled { .. } => Self::Effect,
        }
    }
}

/// The line that a reader gets of an event that they hear of, if any. An order is told by
/// [`narrate`](crate::decision::narrate), since not all who hear of it see it.
pub fn narrate(state: &KnownState<'_>, throw: &Throw, event: &Event<'_>) -> Option<String> {
    let namer = &state.namer();
    let side = |side: i64| namer.show(&Type::Side, side);
    let owner = |unit: KnownUnit<'_>| unit.side.map(|owner| side(owner.0.into()));
    let value_line = |field, owner, verb| {
        namer.field(field, owner).map(|(name, value)| format!("{name} {verb} {value}"))
    };
    Some(match *event {
        Event::TurnBegun => format!("Turn {}", state.turn()),
        Event::PhaseBegun { phase, values } => {
            let (title, parameters) = state.phase(phase)?;
            let values = parameters.iter().zip(values);
            let words = values.map(|(parameter, &value)| namer.show(&parameter.ty, value));
            with_values(title, words)
        }
        Event::Ordered { .. } | Event::Noted { .. } => return None,
        Event::Ruled => "The referee steps in".to_owned(),
        Event::Thrown { pool, total, purpose } => thrown(
            throw,
            pool,
            total,
            purpose.and_then(|rule| state.rule(rule)).map(|(_, name)| name),
            state.edition(),
        ),
        Event::Drawn { ty, value } => format!("drawn by lot: {}", namer.show(ty, value)),
        Event::Said { parts, values } => namer.text(parts, values),
        Event::Created(id) => {
            let unit = state.unit(id)?;
            let owner = owner(unit).map_or(String::new(), |owner| format!(" for {owner}"));
            format!("{} enters play{owner}{}", namer.unit(id), at(namer, unit.at))
        }
        Event::Moved { unit, from } => {
            let (name, place) = (namer.unit(unit), |place| namer.position(place));
            match (from, state.unit(unit)?.at) {
                (from, to) if from == to => return None,
                (NONE, to) => format!("{name} is placed at {}", place(to)),
                (from, NONE) => format!("{name} leaves the map from {}", place(from)),
                (from, to) => format!("{name} moves from {} to {}", place(from), place(to)),
            }
        }
        Event::Removed(unit) => format!("{} is removed", namer.unit(unit)),
        Event::ChangedSide(unit) => {
            let owner = owner(state.unit(unit)?).unwrap_or_else(|| side(NONE));
            format!("{} now belongs to {owner}", namer.unit(unit))
        }
        Event::ChangedPlayer { side: played, seat } => {
            format!("{} now plays {}", side(seat), side(played))
        }
        Event::TrackMoved(field) => value_line(field, 0, "is now")?,
        Event::Concealed { unit, wholly } => {
            format!("{} is {}", namer.unit(unit), if wholly { "hidden" } else { "masked" })
        }
        Event::UnitRevealed { unit, before, to } => revealed(state, unit, &before, to),
        Event::FieldRevealed { field, owner } => value_line(field, owner, "is revealed:")?,
        Event::RulesRevealed { secret, to } => {
            let name = state.secret_name(secret)?.replace('_', " ");
            format!("the secret \"{name}\" is revealed to {}", namer.sides(to))
        }
        Event::Shuffled { units } => shuffled(state, units)?,
        Event::Cards { moving, cards } => card_narration::narrate(state, moving, cards)?,
        Event::MapLaidOut => format!("{} is laid out", KnownMap::of(state)?.title()),
        Event::Scored { side: scorer, rule, points } => {
            let reason = match state.rule(rule) {
                Some((RuleClass::Side, _)) => "by the referee",
                Some(_) => title_of(state, rule)?,
                None => "by a secret rule",
            };
            let points = namer.show(&Type::Fraction, points.pack());
            format!("{} scores {points} ({reason})", side(scorer))
        }
        Event::Ended => ended(state.outcome()?),
    })
}

/// " at C3", or nothing for a unit that is off the map.
fn at(namer: &Namer<'_>, at: i64) -> String {
    if at == NONE { String::new() } else { format!(" at {}", namer.position(at)) }
}

/// "morale: 2d6 rolls 3, 4 = 7". Digests hold this, and so does the log of a game of the first
/// editions. Any other log has [the whole roll](crate::rolls) in its place.
fn thrown(
    throw: &Throw,
    pool: &Pool,
    total: i64,
    purpose: Option<&str>,
    edition: Edition,
) -> String {
    let purpose = purpose.map_or(String::new(), |name| format!("{}: ", name.replace('_', " ")));
    let (pool, threshold) = pool.settled(throw.threshold);
    let faces: Vec<String> = throw.faces.iter().map(|&face| pool.die.show(face)).collect();
    let successes = format!(": {total} {}", if total == 1 { "success" } else { "successes" });
    if pool.die.has_symbols() {
        let dice = if throw.count == 1 { "the die shows" } else { "the dice show" };
        let result = pool.successes.map(|_| successes).unwrap_or_default();
        return format!("{purpose}{dice} {}{result}", faces.join(", "));
    }
    let count = if throw.count == 1 { String::new() } else { throw.count.to_string() };
    let (threshold, result) = match pool.successes {
        // Stored games have digests of their logs.
        Some(_) if edition < Edition::CONCISE_LOG => (threshold.to_string(), successes),
        Some(_) => (pool.die.show(threshold), successes),
        None if faces.len() == 1 => Default::default(),
        None => (String::new(), format!(" = {total}")),
    };
    format!("{purpose}{count}{pool}{threshold} rolls {}{result}", faces.join(", "))
}

fn revealed(state: &KnownState<'_>, id: i64, before: &Unit, to: Mask) -> String {
    let namer = &state.namer();
    let (name, place) = (namer.unit(id), at(namer, before.at));
    match (state.looked_like(before), state.unit(id).and_then(|unit| unit.kind)) {
        (Some((true, _)), _) if to != EVERYONE => {
            format!("{name}{place} is revealed to {}", namer.sides(to))
        }
        (Some((false, mask)), Some(kind)) => {
            format!("{}{place} is revealed: {}", namer.unit_as(id, mask), kind.title)
        }
        _ => format!("{name}{place} is revealed"),
    }
}

fn shuffled(state: &KnownState<'_>, units: i64) -> Option<String> {
    let mut seen: Vec<_> = state.list(units).iter().filter_map(|&unit| state.unit(unit)).collect();
    seen.sort_unstable_by_key(|unit| unit.handle);
    let names = join_and(seen.iter().map(|unit| state.namer().unit(unit.id)));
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
