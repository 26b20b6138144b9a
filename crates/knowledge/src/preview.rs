//! What an order would do, as far as its seat can tell, up to its first roll.
//!
//! The order is carried out from the seat's viewpoint, on a copy of the world that holds only what
//! the seat knows. The rules that it does not know are skipped, and nothing is revealed.

use std::sync::Arc;

use schemars::JsonSchema;
use scn_ir::*;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_machine::state::{Asked, Chance, Lists, Pending, Preview, Thread, Viewpoint};
use scn_machine::{Evaluation, Progress, Runtime};

use crate::gate::{KnownDecision, KnownState, KnownUnit};
use crate::unknowns::Unknowns;

/// A game to rehearse orders in.
#[derive(Debug)]
pub struct Rehearsal {
    pub game: Runtime,
    /// What the last order has read, so far, that its seat does not know.
    pub unknowns: Unknowns,
}

#[derive(Debug, Default)]
pub struct Foresight {
    pub walks: Vec<Walk>,
    pub shifts: Vec<Shift>,
    pub roll: Option<Roll>,
    pub draw: Option<Draw>,
}

/// A card that is about to be drawn.
#[derive(Debug)]
pub struct Draw {
    /// Such as "the deck".
    pub pile: String,
    /// The title of each card that it could be, with its chance.
    pub odds: Vec<(String, Fraction)>,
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
        Self { game: Runtime::new(rules), unknowns: Unknowns::default() }
    }

    /// Rehearses an option of the waiting decision. Only an action has anything to show.
    pub fn of(&mut self, real: &Runtime, option: usize) -> Foresight {
        let Some((asked, mut thread)) = real
            .asked()
            .and_then(|asked| Some((asked, performance(asked, option, asked.viewpoint())?)))
        else {
            return Foresight::default();
        };
        thread.context.preview = Preview::UpToRoll;
        let before = KnownDecision::own(asked).state;
        before.copy_into(self.game.edit_world());
        self.unknowns = Unknowns::of(asked.viewpoint());

        // What rests on a stand-in may go wrong where the true order would not.
        let Ok(roll) = self.run_to_roll(&mut thread, &before) else {
            return Foresight::default();
        };
        let (game, lists) = (&self.game, &Lists::default());
        let after = KnownState::new(&game.rules, &game.state.world, asked.viewpoint(), lists);
        // An amount that was worked out from a stand-in would only mislead.
        let shifts = self.unknowns.names().is_empty().then(|| shifts(&before, &after));
        let draw = match thread.context.pending {
            Pending::Chance(Chance::Card { pile, seers, .. })
                if seers & asked.viewpoint().mask != 0 =>
            {
                let pile = pile as usize;
                Some(Draw { pile: after.namer().pile(pile), odds: after.draw_odds(pile) })
            }
            _ => None,
        };
        Foresight { walks: walks(&before, &after), shifts: shifts.unwrap_or_default(), roll, draw }
    }

    fn run_to_roll(
        &mut self,
        thread: &mut Thread,
        seat: &KnownState<'_>,
    ) -> Result<Option<Roll>, Fault> {
        let (rules, mask) = (self.game.rules.clone(), thread.context.viewpoint.mask);
        while self.game.run_inspected(thread, Some(&mut self.unknowns))?.is_none() {
            let Pending::Roll(index) = thread.context.pending else { break };
            let (roll, program) = (&rules.code.rolls[index as usize], seat.program());
            let is_known = roll.rule.is_none_or(|rule| program.knows(rule));
            if !is_known || thread.context.manner.audience & mask == 0 {
                break;
            }
            let mut throwing = thread.clone();
            throwing.context.answer = Some(1);
            let (ty, unknowns) = (roll.ty.clone(), Some(&mut self.unknowns as _));
            let start = Evaluation::of_thread(&mut self.game, throwing, ty, unknowns)?;
            // A roll may need no dice this time.
            if !matches!(start.1, Progress::Done { .. }) {
                let name = match (roll.rule, program.source_words(roll.span)) {
                    (Some(rule), _) => program.name(rule).replace('_', " "),
                    (None, written) if written.is_empty() => "dice".to_owned(),
                    (None, written) => written,
                };
                let doc = roll.rule.map(|rule| program[rule].doc.clone()).unwrap_or_default();
                return Ok(Some(Roll { name, doc, start }));
            }
            thread.context.answer = Some(0);
        }
        Ok(None)
    }
}

/// A thread that carries out the action of an option, and nothing after it.
pub fn performance(asked: Asked<'_>, option: usize, viewpoint: Viewpoint) -> Option<Thread> {
    let options = &asked.context.options;
    let (Topic::Action(action), values) = options.get(option)? else { return None };
    let head = [asked.question.side.into(), asked.question.subject];
    let (mut thread, entries) = (Thread::default(), &asked.rules.code.as_written);
    let arguments = head.iter().chain(values).copied();
    thread.enter(entries.actions[action.index()].perform, arguments, viewpoint);
    thread.context.lists.clone_from(&options.lists);
    thread.context.options.occasion.clone_from(&options.occasion);
    // `end turn` leaves the action, and `simultaneously` takes its rounds in turn.
    (thread.context.turn_frame, thread.context.rounds) = (Some(0), 1);
    Some(thread)
}

fn walks(before: &KnownState<'_>, after: &KnownState<'_>) -> Vec<Walk> {
    let walk = |was: KnownUnit<'_>| {
        let at = Some(after.unit(was.id)?.at).filter(|&at| at != was.at)?;
        Some(Walk { unit: was.handle, to: after.encode(after.position_type(), at) })
    };
    before.units().filter_map(walk).collect()
}

fn shifts(before: &KnownState<'_>, after: &KnownState<'_>) -> Vec<Shift> {
    let own_sides = before.sides().filter(|side| side.is_own);
    let owners = own_sides.map(|side| (Owner::Side, side.id.0.into())).chain([(Owner::Game, 0)]);
    let fields = owners.flat_map(|(of, owner)| before.fields(of, owner).map(move |it| (it, owner)));
    let shift = |((field, ty), owner): ((FieldId, &Type), i64)| {
        let is_amount = matches!(ty, Type::Int | Type::Fraction | Type::Length);
        let (name, from) = before.namer().field(field, owner).filter(|_| is_amount)?;
        let (_, to) = after.namer().field(field, owner)?;
        (from != to).then_some(Shift { name, from, to })
    };
    fields.filter_map(shift).collect()
}
