//! A scenario as the lobby shows it. It holds nothing that a player may not know.

use std::sync::Arc;

use scn_engine::{Reader, Rules, View, allowed_values};
use scn_ir::{GameOption, Program, SideId, Type};
use scn_playtest::Lineup;
use scn_umpire::SeatPlanner;
use scn_umpire::{Seating, Umpire};
use serde_json::{Value, json};

/// How far into the set-up to look for a map.
const MAX_DECISIONS: usize = 50;

pub fn describe(rules: &Arc<Rules>) -> Value {
    let (program, planner) = (&rules.program, SeatPlanner::new(rules));
    let options = program.options.iter().zip(rules.settings());
    json!({
        "title": program.title,
        "story": program.story,
        "options": Vec::from_iter(options.map(|(own, (_, value))| option(program, own, &value))),
        "seats": Vec::from_iter(rules.players().map(|own| seat(program, own, planner.side_of(own)))),
        "picture": empty_map(rules).map(|view| scn_render::svg::draw(&view, &program.title)),
    })
}

/// Values are text, as `--set` takes them.
fn option(program: &Program, option: &GameOption, value: &str) -> Value {
    let maps = program.maps.iter().map(|map| program.name(map.rule));
    let sides = program.sides.iter().map(|side| program.name(side.rule));
    let kinds = program.kinds.iter().map(|kind| program.name(kind.rule));
    let (word, values): (_, Option<Vec<&str>>) = match &option.ty {
        Type::Bool => ("bool", Some(vec!["true", "false"])),
        Type::Enum(id) => {
            ("enum", Some(program[*id].variants.iter().map(String::as_str).collect()))
        }
        Type::Map => ("map", Some(maps.collect())),
        Type::Side => ("side", Some(sides.collect())),
        Type::Kind => ("kind", Some(kinds.collect())),
        Type::Int => ("int", None),
        Type::Target => ("target", None),
        Type::Fraction => ("fraction", None),
        Type::Length => ("length", None),
        _ => ("text", None),
    };
    let allowed = allowed_values(program, option);
    let range = option.range.and_then(|(low, high)| match option.ty {
        Type::Int => Some(json!([low, high])),
        _ => allowed.split_once(" to ").map(|ends| json!(ends)),
    });
    json!({
        "name": program.name(option.rule),
        "doc": program[option.rule].doc,
        "type": word,
        "value": value,
        "values": values,
        "range": range,
    })
}

/// A seat with no side of its own goes by a side only if a bot is given one.
fn seat(program: &Program, seat: SideId, side: SideId) -> Value {
    let own = program.doctrines.iter().filter(|doctrine| doctrine.sides.contains(&side));
    let mut bots: Vec<(&str, &str)> = own.map(|own| (&*own.name, &*own.doc)).collect();
    if bots.len() > 1 {
        bots.insert(0, ("doctrine", "One of this side's doctrines, drawn in secret."));
    }
    bots.push(("search", "Tries out its moves in imagined games, and so takes a moment."));
    bots.push(("random", "Picks any legal move."));
    json!({
        "name": program.side_name(side),
        "title": program[side].title,
        "seat": (seat != side).then_some(&program[seat].title),
        "bots": Vec::from_iter(bots.iter().map(|(name, doc)| json!({ "name": name, "doc": doc }))),
    })
}

/// The map that a game of bots is played on, as a spectator sees it.
fn empty_map(rules: &Arc<Rules>) -> Option<View> {
    let lineup = Lineup::standard(rules.clone()).ok().filter(|_| !rules.program.maps.is_empty())?;
    let seating = Seating { lineup, people: Vec::new(), real_dice: false };
    let mut umpire = Umpire::start(seating, 0).ok()?;
    for _ in 0..MAX_DECISIONS {
        let view = umpire.game().view(Reader::Spectator);
        if view.map.is_some() {
            return Some(View {
                turn: 0,
                phase: None,
                units: Vec::new(),
                sides: Vec::new(),
                ..view
            });
        }
        umpire.play_bot().then_some(())?;
    }
    None
}
