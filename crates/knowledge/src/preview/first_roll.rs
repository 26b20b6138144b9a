//! What an order would do up to its first roll.

use schemars::JsonSchema;
use scn_ir::*;
use scn_machine::state::{Chance, Lists, Pending, Preview};
use scn_machine::{Evaluation, Progress};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::rehearsal::{Fork, Rehearsal};
use crate::gate::{KnownState, KnownUnit};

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

impl Foresight {
    /// Of the order that the rehearsal has taken up.
    pub fn of(rehearsal: &mut Rehearsal) -> Self {
        rehearsal.start(Preview::UpToRoll);
        let roll = run_to_roll(rehearsal);
        let (lists, mask) = (&Lists::default(), rehearsal.order.seat.mask);
        let before = rehearsal.known(&rehearsal.order.world, lists);
        let after = rehearsal.known(rehearsal.world(), lists);
        // Whatever came before a secret may yet be changed by it.
        let shifts = rehearsal.secrets().is_empty().then(|| shifts(&before, &after));
        let draw = match rehearsal.game.state.thread.context.pending {
            Pending::Chance(Chance::Card { pile, seers, .. }) if seers & mask != 0 => {
                let pile = pile as usize;
                Some(Draw { pile: after.namer().pile(pile), odds: after.draw_odds(pile) })
            }
            _ => None,
        };
        Self { walks: walks(&before, &after), shifts: shifts.unwrap_or_default(), roll, draw }
    }
}

/// It goes on past a secret, so that the roll which rests on that can be named.
fn run_to_roll(rehearsal: &mut Rehearsal) -> Option<Roll> {
    let (rules, mask) = (rehearsal.game.rules.clone(), rehearsal.order.seat.mask);
    let program = rehearsal.known(&rehearsal.order.world, &Lists::default()).program();
    loop {
        let fork = rehearsal.run(None);
        let thread = &rehearsal.game.state.thread;
        let ((Fork::Roll(index), _) | (Fork::End, Pending::Roll(index))) =
            (fork, thread.context.pending)
        else {
            return None;
        };
        let roll = &rules.code.rolls[index as usize];
        let is_known = roll.rule.is_none_or(|rule| program.knows(rule));
        if !is_known || thread.context.manner.audience & mask == 0 {
            return None;
        }
        let mut throwing = thread.clone();
        throwing.context.answer = Some(1);
        let (game, witness) = rehearsal.stage();
        let start = Evaluation::of_thread(game, throwing, roll.ty.clone(), Some(witness)).ok()?;
        // A roll may need no dice this time.
        if !matches!(start.1, Progress::Done { .. }) {
            let name = match roll.rule {
                Some(rule) => super::phrases::in_sentence(program.title_of(rule)),
                None => as_at_a_table(program.source_words(roll.span)),
            };
            let doc = roll.rule.map(|rule| program[rule].doc.clone()).unwrap_or_default();
            return Some(Roll { name, doc, start });
        }
        rehearsal.game.state.thread.context.answer = Some(0);
    }
}

/// Dice and numbers, as in "2d6 >= 11", mean something to a player. Other code does not.
fn as_at_a_table(written: String) -> String {
    let is_plain = written.chars().all(|it| it.is_ascii_digit() || "d%+-<>= ".contains(it));
    if is_plain && !written.is_empty() { written } else { "dice".to_owned() }
}

fn walks(before: &KnownState<'_>, after: &KnownState<'_>) -> Vec<Walk> {
    let walk = |was: KnownUnit<'_>| {
        let at = Some(after.unit(was.id)?.at).filter(|&at| at != was.at)?;
        Some(Walk { unit: was.handle, to: after.encode(after.position_type(), at) })
    };
    before.units().filter_map(walk).collect()
}

fn shifts(before: &KnownState<'_>, after: &KnownState<'_>) -> Vec<Shift> {
    let (program, own_sides) = (before.program(), before.sides().filter(|side| side.is_own));
    let owners = own_sides.map(|side| (Owner::Side, side.id.0.into())).chain([(Owner::Game, 0)]);
    let fields = owners.flat_map(|(of, owner)| before.fields(of, owner).map(move |it| (it, owner)));
    let shift = |((field, ty), owner): ((FieldId, &Type), i64)| {
        let is_amount = matches!(ty, Type::Int | Type::Fraction | Type::Length);
        let is_shown = is_amount && program[program[field].rule].is_listed;
        let (name, from) = before.namer().field(field, owner).filter(|_| is_shown)?;
        let (_, to) = after.namer().field(field, owner)?;
        (from != to).then_some(Shift { name, from, to })
    };
    fields.filter_map(shift).collect()
}
