//! What an order would do, as far as its seat can tell, up to its first roll.
//!
//! The order is carried out on a copy of the world from the seat's viewpoint throughout. The copy has
//! no unseen units, the rules that the seat does not know are skipped, and nothing is revealed.

use std::sync::Arc;

use schemars::JsonSchema;
use scn_ir::*;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_machine::state::{Asked, Life, Lists, Namer, Pending, Preview, Thread, Viewpoint, World};
use scn_machine::{Evaluation, Progress, Runtime};

use crate::codec::Codec;

/// A game to rehearse orders in.
#[derive(Debug)]
pub struct Rehearsal {
    pub game: Runtime,
}

#[derive(Debug, Default)]
pub struct Foresight {
    pub walks: Vec<Walk>,
    pub shifts: Vec<Shift>,
    pub roll: Option<Roll>,
}

/// Where a unit would be.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Walk {
    pub unit: u32,
    pub to: Value,
}

/// A variable or a side's field that would change, in words.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Shift {
    pub name: String,
    pub from: String,
    pub to: String,
}

/// A roll that is about to be made. It goes on in the rehearsal's game.
#[derive(Debug)]
pub struct Roll {
    pub name: String,
    pub doc: String,
    pub start: (Evaluation, Progress),
}

impl Rehearsal {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { game: Runtime::new(rules) }
    }

    /// Rehearses an option of the waiting decision. Only an action has anything to show.
    pub fn of(&mut self, real: &Runtime, option: usize) -> Foresight {
        let Some((asked, mut thread)) =
            real.asked().and_then(|asked| Some((asked, self.performance(asked, option)?)))
        else {
            return Foresight::default();
        };
        let (viewpoint, world) = (asked.viewpoint(), self.game.edit_world());
        world.clone_from(asked.world);
        veil(world, viewpoint);

        // What rests on a stand-in may go wrong where the true order would not.
        let Ok(roll) = self.run_to_roll(&mut thread, viewpoint) else {
            return Foresight::default();
        };
        let (rules, after) = (&*self.game.rules, &self.game.state.world);
        Foresight {
            walks: walks(rules, viewpoint, asked.world, after),
            shifts: shifts(rules, viewpoint, asked.world, after),
            roll,
        }
    }

    fn performance(&self, asked: Asked<'_>, option: usize) -> Option<Thread> {
        let options = &asked.context.options;
        let (Topic::Action(action), values) = options.get(option)? else { return None };
        let head = [asked.question.side.into(), asked.question.subject];
        let (mut thread, entries) = (Thread::default(), &self.game.rules.code.as_written);
        let arguments = head.iter().chain(values).copied();
        thread.enter(entries.actions[action.index()].perform, arguments, asked.viewpoint());
        thread.context.preview = Preview::UpToRoll;
        thread.context.lists.clone_from(&options.lists);
        thread.context.options.occasion.clone_from(&options.occasion);
        Some(thread)
    }

    fn run_to_roll(
        &mut self,
        thread: &mut Thread,
        viewpoint: Viewpoint,
    ) -> Result<Option<Roll>, Fault> {
        let rules = self.game.rules.clone();
        while self.game.run_aside(thread)?.is_none() {
            let Pending::Roll(index) = thread.context.pending else { break };
            let roll = &rules.code.rolls[index as usize];
            let is_known = roll
                .rule
                .is_none_or(|rule| self.game.state.world.knows_rule(&rules, viewpoint, rule));
            if !is_known || thread.context.manner.audience & viewpoint.mask == 0 {
                break;
            }
            let mut throwing = thread.clone();
            throwing.context.answer = Some(1);
            let start = Evaluation::of_thread(&mut self.game, throwing, roll.ty.clone())?;
            // A roll may need no dice this time.
            if !matches!(start.1, Progress::Done { .. }) {
                let program = &rules.program;
                let name = roll.rule.map_or_else(
                    || program.source_words(roll.span),
                    |rule| program.name(rule).replace('_', " "),
                );
                let doc = roll.rule.map(|rule| program[rule].doc.clone()).unwrap_or_default();
                return Ok(Some(Roll { name, doc, start }));
            }
            thread.context.answer = Some(0);
        }
        Ok(None)
    }
}

/// Takes out what could bear on an order without being read: unseen bases, and who else knows what.
fn veil(world: &mut World, viewpoint: Viewpoint) {
    for id in 0..world.units.len() {
        let unit = &mut world.units[id];
        let (sees, knows) = (viewpoint.sees(unit), viewpoint.knows(unit));
        unit.set_visibility(unit.visibility);
        unit.seen |= if sees { viewpoint.mask } else { 0 };
        unit.known |= if knows { viewpoint.mask } else { 0 };
        if !sees && unit.life != Life::Removed {
            world.erase(id as i64).ok();
        }
    }
}

fn walks(rules: &Rules, viewpoint: Viewpoint, before: &World, after: &World) -> Vec<Walk> {
    let codec = Codec { rules, viewpoint: Some(viewpoint) };
    let walk = |&id: &u32| {
        let (was, is) = (&before.units[id as usize], &after.units[id as usize]);
        let to = codec.encode(after, after.position_type(), is.at);
        before
            .handle(viewpoint, id.into())
            .filter(|_| was.at != is.at)
            .map(|unit| Walk { unit, to })
    };
    before.numbering(viewpoint).roster.iter().filter_map(walk).collect()
}

fn shifts(rules: &Rules, viewpoint: Viewpoint, before: &World, after: &World) -> Vec<Shift> {
    let lists = Lists::default();
    let words =
        |world, field, owner| Namer::new(rules, world, viewpoint, &lists).field(field, owner);
    let own_sides = rules.parties().filter(|side| viewpoint.mask >> side.0 & 1 == 1);
    let owners = own_sides.map(|side| (Owner::Side, side.0.into())).chain([(Owner::Game, 0)]);
    let fields = owners.flat_map(|(owner, one)| {
        let is_amount = |id: &FieldId| {
            matches!(rules.program[*id].ty, Type::Int | Type::Fraction | Type::Length)
        };
        rules.layout.stored(owner).map(|(id, ..)| id).filter(is_amount).map(move |id| (id, one))
    });
    let shift = |(field, owner)| {
        let ((name, from), (_, to)) = (words(before, field, owner)?, words(after, field, owner)?);
        (from != to).then_some(Shift { name, from, to })
    };
    fields.filter_map(shift).collect()
}
