//! What the terms of one topic can read.

use std::collections::BTreeSet;

use scn_ir::{ActionId, Parameter, Site, Topic, Type};

use crate::survey::Seen;
use crate::vocabulary::mining::{self, Finds};
use crate::vocabulary::quoting::ACTOR_MARK;
use crate::vocabulary::readings::spaced;
use crate::vocabulary::setting::Setting;
use crate::vocabulary::{Aim, Gauge};

/// A turn on the spot is weighed as a move of so many inches on its new heading.
const LOOK_AHEAD: f32 = 6.0;

/// A pick, an answer, a value of the event that is interrupted, or where the picks lead.
#[derive(Clone)]
pub struct Slot {
    pub text: String,
    pub words: String,
    pub ty: Type,
    pub values: BTreeSet<i64>,
}

/// One topic, and what is known of the decisions in which it comes up.
pub struct Occasion<'a> {
    pub setting: &'a Setting<'a>,
    pub aims: &'a [Aim],
    pub topic: Topic,
    pub seen: &'a Seen,
    pub slots: Vec<Slot>,
    pub has_picks: bool,
    /// Whether its options turn a unit on the spot.
    pub is_turn: bool,
    pub is_about_unit: bool,
    /// Whether the subject is a unit on the map, so that the aims have been found for it.
    pub has_subject: bool,
    /// The unit that an option may move, and how far at most, in cells or inches.
    pub mover: Option<(String, f32)>,
}

impl<'a> Occasion<'a> {
    pub fn new(setting: &'a Setting<'a>, aims: &'a [Aim], topic: Topic, seen: &'a Seen) -> Self {
        let program = setting.program;
        let (parameters, is_about_unit): (Vec<Parameter>, _) = match topic {
            Topic::Pass => (Vec::new(), true),
            Topic::Action(id) => {
                let occasion =
                    program[id].interrupts.iter().flat_map(|&it| &program[it].parameters);
                let picks = program[id].picks().map(|pick| &pick.parameter);
                (picks.chain(occasion).cloned().collect(), program[id].subject.is_some())
            }
            Topic::Answer(id) => {
                let choice =
                    Parameter { name: "choice".to_owned(), ty: program[id].answer.clone() };
                (vec![choice], program[id].about == Some(Type::Unit))
            }
        };
        let slot = |(index, Parameter { name, ty }): (usize, Parameter)| Slot {
            words: match &*name {
                "to" => "the destination".to_owned(),
                _ if name.len() <= 2 => format!("the `{name}`"),
                _ => format!("the {}", spaced(&name)),
            },
            text: name,
            ty,
            values: seen.values.get(index).cloned().unwrap_or_default(),
        };
        let mut slots: Vec<Slot> = parameters.into_iter().enumerate().map(slot).collect();
        let has_picks = !slots.is_empty();
        let has_subject = is_about_unit && 2 * seen.on_map >= seen.decisions;
        let unit =
            seen.mover.map(|pick| slots[pick].text.clone()).or(has_subject.then(|| "$".to_owned()));
        let says_where =
            |slot: &Slot| Site::of(&slot.ty).is_some() && unit.as_ref() != Some(&slot.text);
        let lead = match (topic, &unit) {
            (Topic::Action(id), Some(unit)) if !slots.iter().any(says_where) => {
                where_it_leads(setting, id, unit)
            }
            _ => None,
        };
        let is_turn = lead.as_ref().is_some_and(|it| it.1);
        slots.extend(lead.map(|it| it.0));
        let mover = unit.zip(if is_turn { Some(LOOK_AHEAD) } else { stride(setting, seen) });
        Self {
            setting,
            aims,
            topic,
            seen,
            slots,
            has_picks,
            is_turn,
            is_about_unit,
            has_subject,
            mover,
        }
    }

    pub fn verb_for(&self, pick: &str) -> String {
        match self.topic {
            Topic::Answer(_) => "answers".to_owned(),
            _ => format!("makes {pick}"),
        }
    }

    /// Whether this topic's lines can read a gauge without its aim having been found.
    pub fn can_read(&self, gauge: &Gauge) -> bool {
        gauge.aim.is_none() && (self.is_about_unit || !gauge.needs_subject)
    }

    /// Whether a pick is the one that says where a move goes: its last spot, or else its first unit.
    pub fn is_destination(&self, pick: &str) -> bool {
        let spot = self.slots.iter().rfind(|slot| matches!(slot.ty, Type::Place | Type::Point));
        let unit = || self.slots.iter().find(|slot| slot.ty == Type::Unit);
        spot.or_else(unit).is_some_and(|slot| slot.text == pick)
    }
}

/// For an action that picks no place, but a turn of the helm, a direction or nothing at all. It also
/// says whether the unit only turns.
fn where_it_leads(setting: &Setting<'_>, action: ActionId, unit: &str) -> Option<(Slot, bool)> {
    let Finds { destination, heading, .. } = mining::mine(setting, &setting.program[action], unit);
    let is_turn = destination.is_none();
    let (text, ty, words) = match destination {
        Some(found) => (found.text, found.ty, "the destination"),
        None => (
            format!("ahead({unit}, {}, {LOOK_AHEAD}in)", heading?),
            Type::Point,
            "the ground ahead",
        ),
    };
    let (text, words) = (text.replace(ACTOR_MARK, "actor"), words.to_owned());
    Some((Slot { text, words, ty, values: BTreeSet::new() }, is_turn))
}

/// How far a topic's moves go, in cells or whole inches. None if it moves nothing on a table.
fn stride(setting: &Setting<'_>, seen: &Seen) -> Option<f32> {
    let steps = match seen.decisions {
        0 => setting.seen.iter().flat_map(|other| other.steps.clone()).collect(),
        _ => seen.steps.clone(),
    };
    let long = setting.stride(steps);
    match setting.is_on_table() {
        true => long.filter(|&inches| inches > 1.0).or((seen.decisions == 0).then_some(6.0)),
        false => long.or(Some(1.0)),
    }
}
