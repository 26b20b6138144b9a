//! Gathers the dice and the terms of each roll as the rules work it out, for one line of the log.

mod dice;
mod wording;

use std::collections::BTreeMap;

use scn_bytecode::Rules;
use scn_bytecode::commentary::{Grounds, Note, Roll, Sort};
use scn_bytecode::sides::{Mask, Reader};
use scn_ir::{FunctionId, LocalId, Pool};
use scn_machine::state::{Context, Throw, World};

use self::dice::{Reported, Thrown};
use crate::gate::{Evidence, KnownState, can_work_out};

/// The rolls that are under way in one game.
#[derive(Clone, Debug, Default)]
pub struct Rolls {
    /// The dice that no term has claimed yet.
    loose: Vec<Thrown>,
    /// The terms so far. Those of a roll inside another lie on top.
    terms: Vec<Reported>,
    locals: BTreeMap<LocalId, Vec<i64>>,
    /// By function and parameter: the readers who could not work out its latest value.
    unknown_to: BTreeMap<(FunctionId, LocalId), Mask>,
}

/// A roll that has been worked out.
pub struct Finished<'a> {
    roll: &'a Roll,
    /// By term.
    terms: Vec<Reported>,
    locals: BTreeMap<LocalId, Vec<i64>>,
    unknown_to: &'a BTreeMap<(FunctionId, LocalId), Mask>,
}

/// What the grounds of a value refer to, for one reader.
struct Moment<'a> {
    locals: &'a BTreeMap<LocalId, Vec<i64>>,
    unknown_to: &'a BTreeMap<(FunctionId, LocalId), Mask>,
    reader: Reader,
}

impl Rolls {
    pub fn note_throw(&mut self, pool: &Pool, throw: &Throw, total: i64) {
        self.loose.push(Thrown::new(pool, throw, total));
    }

    /// Takes in what a `Note` instruction reports. Gives the roll that this completes, if it does.
    pub fn note<'a>(
        &'a mut self,
        rules: &'a Rules,
        world: &World,
        context: &Context,
        (note, value): (u32, i64),
    ) -> Option<Finished<'a>> {
        let commentary = &rules.code.commentary;
        match commentary.notes[note as usize] {
            Note::Local { local, is_list } => {
                let values = if is_list { context.lists.get(value).to_vec() } else { vec![value] };
                self.locals.insert(local, values);
                None
            }
            Note::Handover(index) => {
                let (handover, locals) =
                    (&commentary.handovers[index], std::mem::take(&mut self.locals));
                let is_unknown = |grounds: &Grounds, reader: Reader| {
                    let state =
                        KnownState::new(rules, world, world.viewpoint(reader), &context.lists);
                    let moment = Moment { locals: &locals, unknown_to: &self.unknown_to, reader };
                    !can_work_out(&state, grounds, &moment)
                };
                let readers = || rules.seats().map(Reader::Seat).chain([Reader::Spectator]);
                let mask = |grounds| {
                    readers().filter(|&it| is_unknown(grounds, it)).map(Reader::bit).sum()
                };
                let masks: Vec<Mask> = handover.grounds.iter().map(mask).collect();
                let parameters = (0..).map(|index| (handover.function, LocalId(index)));
                self.unknown_to.extend(parameters.zip(masks));
                None
            }
            Note::Term { roll, term } => {
                let roll = &commentary.rolls[roll];
                let is_dice = roll.terms[term].sort == Sort::Dice;
                let throws = if is_dice { std::mem::take(&mut self.loose) } else { Vec::new() };
                self.terms.push(Reported { value, throws });
                if roll.reported.last() == Some(&term) { self.finish(roll) } else { None }
            }
        }
    }

    fn finish<'a>(&'a mut self, roll: &'a Roll) -> Option<Finished<'a>> {
        let constant =
            |value: Option<i64>| Reported { value: value.unwrap_or(0), throws: Vec::new() };
        let mut terms: Vec<_> = roll.terms.iter().map(|term| constant(term.constant)).collect();
        let first = self.terms.len().checked_sub(roll.reported.len())?;
        for (&term, reported) in roll.reported.iter().zip(self.terms.drain(first..)) {
            terms[term] = reported;
        }
        let locals = std::mem::take(&mut self.locals);
        Some(Finished { roll, terms, locals, unknown_to: &self.unknown_to })
    }
}

impl Finished<'_> {
    /// Such as "Morale: 2d6 rolls 3, 4 + 2 (led) = 9, needing 7 or more: yes". It leaves out what
    /// the reader could not work out. None if that leaves nothing, or no dice were needed.
    pub fn words(&self, state: &KnownState<'_>, reader: Reader) -> Option<String> {
        let moment = Moment { locals: &self.locals, unknown_to: self.unknown_to, reader };
        let is_open = can_work_out(state, &self.roll.grounds, &moment);
        let known =
            self.roll.terms.iter().map(|it| is_open && can_work_out(state, &it.grounds, &moment));
        wording::Line {
            state,
            roll: self.roll,
            terms: &self.terms,
            is_known: known.collect(),
            is_open,
        }
        .words()
    }
}

impl Evidence for Moment<'_> {
    fn local(&self, local: LocalId) -> Option<&[i64]> {
        self.locals.get(&local).map(Vec::as_slice)
    }

    fn is_parameter_known(&self, function: FunctionId, parameter: LocalId) -> bool {
        self.unknown_to.get(&(function, parameter)).is_none_or(|mask| mask & self.reader.bit() == 0)
    }
}
