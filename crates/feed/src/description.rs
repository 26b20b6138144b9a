//! A scenario as the lobby shows it. It holds nothing that a player may not know.

use std::sync::Arc;

use scn_engine::{Reader, Rules, View, allowed_values, show_plain};
use scn_ir::{Clearance, GameOption, KnownProgram, SideId, Type};
use scn_playtest::Lineup;
use scn_umpire::SeatPlanner;
use scn_umpire::{Seating, Umpire};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

/// How far into the set-up to look for a map.
const MAX_DECISIONS: usize = 50;

#[derive(Serialize, TS)]
pub struct Description {
    title: String,
    story: String,
    options: Vec<OptionEntry>,
    seats: Vec<SeatEntry>,
    /// The map as SVG.
    picture: Option<String>,
}

/// Values are text, as `--set` takes them.
#[derive(Serialize, TS)]
pub struct OptionEntry {
    name: String,
    doc: String,
    #[serde(rename = "type")]
    ty: &'static str,
    value: String,
    /// All that it can have, if they can be listed.
    values: Option<Vec<String>>,
    range: Option<[Value; 2]>,
}

#[derive(Serialize, TS)]
pub struct SeatEntry {
    name: String,
    title: String,
    /// The title of a seat with no side of its own. It goes by a side only if a bot is given one.
    seat: Option<String>,
    bots: Vec<BotEntry>,
}

#[derive(Serialize, TS)]
struct BotEntry {
    name: String,
    doc: String,
}

pub fn describe(rules: &Arc<Rules>) -> Description {
    let program = &*rules.known_to(Clearance::default());
    Description {
        title: program.title.clone(),
        story: program.story.clone(),
        options: options(program),
        seats: seats(rules, program),
        picture: empty_map(rules).map(|view| scn_render::svg::draw(&view, &program.title)),
    }
}

/// Those that the reader knows of.
pub fn options(program: &KnownProgram) -> Vec<OptionEntry> {
    let options = program.options.iter().zip(program.option_values());
    let options = options.filter(|(option, _)| program.knows(option.rule));
    options.map(|(own, &value)| option(program, own, value)).collect()
}

pub fn seats(rules: &Arc<Rules>, program: &KnownProgram) -> Vec<SeatEntry> {
    let planner = SeatPlanner::new(rules);
    rules.players().map(|own| seat(program, own, planner.side_of(own))).collect()
}

fn option(program: &KnownProgram, option: &GameOption, value: i64) -> OptionEntry {
    let maps =
        program.maps.iter().filter(|it| program.knows(it.rule)).map(|it| program.name(it.rule));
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
        Type::Int => Some([low, high].map(Value::from)),
        _ => allowed.split_once(" to ").map(|(low, high)| [low, high].map(Value::from)),
    });
    OptionEntry {
        name: program.name(option.rule).to_owned(),
        doc: program[option.rule].doc.clone(),
        ty: word,
        value: show_plain(program, &option.ty, value),
        values: values.map(|all| all.into_iter().map(String::from).collect()),
        range,
    }
}

fn seat(program: &KnownProgram, seat: SideId, side: SideId) -> SeatEntry {
    let own = program.doctrines.iter().filter(|doctrine| doctrine.sides.contains(&side));
    let mut bots: Vec<(&str, &str)> = own.map(|own| (&*own.name, &*own.doc)).collect();
    if bots.len() > 1 {
        bots.insert(0, ("doctrine", "One of this side's doctrines, drawn in secret."));
    }
    bots.push(("learned", "Teaches itself from the rules, which takes a few seconds at first."));
    bots.push(("search", "Tries out its moves in imagined games, and so takes a moment."));
    bots.push(("random", "Picks any legal move."));
    let entry = |(name, doc): (&str, &str)| BotEntry { name: name.to_owned(), doc: doc.to_owned() };
    SeatEntry {
        name: program.side_name(side).to_owned(),
        title: program[side].title.clone(),
        seat: (seat != side).then(|| program[seat].title.clone()),
        bots: bots.into_iter().map(entry).collect(),
    }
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
                piles: Vec::new(),
                sides: Vec::new(),
                ..view
            });
        }
        umpire.play_bot().then_some(())?;
    }
    None
}
