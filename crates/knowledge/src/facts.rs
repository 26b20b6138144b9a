//! What a card says of a unit, a side or a place, and what the map marks on a unit.

use schemars::JsonSchema;
use scn_ir::*;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::amounts::in_sentence;
use crate::gate::{KnownCourse, KnownState, KnownUnit, KnownValue, title_of};

/// A field's title and its value in words. A flag that is set has no words.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Fact(pub String, pub String);

/// A line on the map from a unit.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct RouteView {
    pub unit: u32,
    /// Such as "heading". None between two markers of a route.
    pub title: Option<String>,
    /// Cells, points on a table, or the handles of markers.
    pub through: Vec<Value>,
    /// The same in words.
    pub words: String,
}

/// Leaves out bookkeeping, and all that is unset.
pub fn card(state: &KnownState<'_>, values: &[KnownValue<'_>]) -> Vec<Fact> {
    let fact = |value: &KnownValue<'_>| {
        let is_base = value.name == "base" && *value.ty == Type::Length;
        if !value.is_listed || value.role.is_turn_stamp || value.is_track || is_base {
            return None;
        }
        let words = match value.single() {
            Some(flag) if *value.ty == Type::Bool => (flag != 0).then(String::new)?,
            Some(single) if is_unset(value, single) => return None,
            _ => {
                let is_there =
                    |item: &&i64| *value.ty != Type::Unit || state.unit(**item).is_some();
                let items = value.items.iter().filter(is_there);
                let items: Vec<_> = items.map(|&it| state.namer().show(value.ty, it)).collect();
                Some(items.join(", ")).filter(|words| !words.is_empty())?
            }
        };
        Some(Fact(in_sentence(value.title), words))
    };
    values.iter().filter_map(fact).collect()
}

fn is_unset(value: &KnownValue<'_>, single: i64) -> bool {
    let is_as_it_started = value.start == Some(single);
    match value.ty {
        Type::Target => single >= OUT_OF_REACH,
        // Rules often start a count at -1 to say that there is none yet.
        Type::Int => is_as_it_started && (single == 0 || single < 0 && value.is_written),
        Type::Length => single == 0,
        ty => ty.is_optional() && single == NONE,
    }
}

/// The flags that play has set on a unit, its named values that have changed, and the modifiers
/// that its own state has brought on.
pub fn states(state: &KnownState<'_>, unit: i64, values: &[KnownValue<'_>]) -> Vec<String> {
    let of_field = |value: &KnownValue<'_>| {
        let now = value.single().filter(|&now| Some(now) != value.start && now != NONE)?;
        (value.is_listed && value.is_written && !value.role.is_fleeting).then_some(())?;
        match value.ty {
            Type::Bool if now != 0 => Some(in_sentence(value.title)),
            Type::Enum(_) => Some(state.namer().show(value.ty, now)),
            _ => None,
        }
    };
    let course = KnownCourse::of(state);
    let conditions = course.commentary().conditions.iter().filter_map(|condition| {
        let title = title_of(state, condition.rule)?;
        (course.read(condition.holds, unit)? != 0).then(|| in_sentence(title))
    });
    let mut all: Vec<String> = Vec::new();
    for words in values.iter().filter_map(of_field).chain(conditions) {
        all.extend((!all.contains(&words)).then_some(words));
    }
    all
}

/// The unit of its own side that a unit names in a field, such as its banner or its leader.
pub fn leader<'a>(
    state: &KnownState<'a>,
    unit: KnownUnit<'_>,
    values: &[KnownValue<'_>],
) -> Option<KnownUnit<'a>> {
    let named = named_units(state, values).map(|(_, other)| other);
    named
        .into_iter()
        .find(|other| other.id != unit.id && unit.side.is_some() && other.side == unit.side)
}

fn named_units<'v, 'a>(
    state: &KnownState<'a>,
    values: &'v [KnownValue<'v>],
) -> impl Iterator<Item = (&'v KnownValue<'v>, KnownUnit<'a>)> {
    let in_play = |unit: &KnownUnit<'_>| state.is_in_play(unit.id);
    let units = values.iter().filter(|value| *value.ty == Type::Unit);
    units.filter_map(move |value| Some((value, state.unit(value.single()?).filter(in_play)?)))
}

/// Written orders, and routes. A route is a chain of markers: units of one kind and of no side,
/// each of which names the next.
pub fn routes(
    state: &KnownState<'_>,
    units: &[(KnownUnit<'_>, Vec<KnownValue<'_>>)],
) -> Vec<RouteView> {
    let (namer, mut routes, mut legs) = (state.namer(), Vec::new(), Vec::new());
    let on_map = || units.iter().filter(|(unit, _)| unit.at != NONE);
    let to_marker = |from: &KnownUnit<'_>, title: Option<String>, to: KnownUnit<'_>| RouteView {
        unit: from.handle,
        title,
        through: vec![to.handle.into()],
        words: namer.unit(to.id),
    };
    let kind = |unit: &KnownUnit<'_>| unit.kind.map(|kind| kind.id);
    for (unit, values) in on_map().filter(|(unit, _)| unit.side.is_none()) {
        for (_, next) in named_units(state, values) {
            let leg = [unit.id.min(next.id), unit.id.max(next.id)];
            if next.side.is_none()
                && next.at != NONE
                && kind(&next) == kind(unit)
                && !legs.contains(&leg)
            {
                legs.push(leg);
                routes.push(to_marker(unit, None, next));
            }
        }
    }
    for (unit, values) in on_map().filter(|(unit, _)| unit.side.is_some()) {
        let markers =
            named_units(state, values).filter(|(_, it)| legs.as_flattened().contains(&it.id));
        routes
            .extend(markers.map(|(value, to)| to_marker(unit, Some(in_sentence(value.title)), to)));
        for value in values.iter().filter(|it| is_written_order(state, it)) {
            let stops: Vec<_> = value.items.iter().copied().filter(|&stop| stop != NONE).collect();
            if stops.iter().any(|&stop| stop != unit.at) {
                routes.push(RouteView {
                    unit: unit.handle,
                    title: Some(in_sentence(value.title)),
                    through: stops.iter().map(|&stop| state.encode(value.ty, stop)).collect(),
                    words: stops
                        .iter()
                        .map(|&stop| namer.position(stop))
                        .collect::<Vec<_>>()
                        .join(", "),
                });
            }
        }
    }
    routes
}

fn is_written_order(state: &KnownState<'_>, value: &KnownValue<'_>) -> bool {
    value.ty == state.position_type()
        && value.is_listed
        && (value.role.is_picked || value.is_secret && value.is_written)
}
