//! Instructions that list options, and wait for a side to take one.

use scn_diagnostic::Code;
use scn_ir::*;

use super::changes::LOG_STEPS;
use super::{Machine, Registers, STEP_BUDGET};
use crate::bytecode::Reg;
use crate::decision::Asked;
use crate::fault::{Fault, fault, nothing_there, runaway};
use crate::journal::Tone;
use crate::naming::Namer;
use crate::state::{Context, EVERYONE, Eyes, Pending, Question};

const MAX_DECISIONS: u32 = 1_000_000;
const MAX_OPTIONS: usize = 100_000;

const NO_ACTION_HINT: &str =
    "test for this first, or write `may act` where doing nothing is allowed";
const NO_ANSWER_HINT: &str = "ask only `if any(...)` of that list";

pub enum Items {
    List(i64),
    Constants(u32),
}

impl Machine<'_> {
    #[inline(always)]
    fn check_room(&self, more: usize) -> Result<(), Fault> {
        let count = self.context.options.entries.len() + more;
        if count > MAX_OPTIONS { Err(too_many_options()) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn offer(
        &mut self,
        action: ActionId,
        values: &[i64],
        has_lists: bool,
    ) -> Result<(), Fault> {
        self.check_room(1)?;
        let (Context { options, lists, .. }, topic) = (&mut *self.context, Topic::Action(action));
        if has_lists {
            return options.push_with_lists(topic, values, lists, &self.rules.program);
        }
        options.push(topic, values);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn offer_pair(
        &mut self,
        action: ActionId,
        pair: [i64; 2],
        count: u8,
    ) -> Result<(), Fault> {
        self.check_room(1)?;
        self.context.options.push_pair(Topic::Action(action), pair, count);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn offer_each(
        &mut self,
        action: ActionId,
        items: Items,
        occupied: Option<bool>,
    ) -> Result<(), Fault> {
        let (rules, world, topic) = (self.rules, &*self.world, Topic::Action(action));
        let Context { options, lists, eyes, .. } = &mut *self.context;
        let items = match items {
            Items::List(list) => lists.get(list),
            Items::Constants(list) => &rules.code.constants[list as usize],
        };
        match occupied {
            None => options.push_each(topic, items),
            // Where nothing is concealed, any unit in a cell will do.
            Some(occupied) if !rules.layout.conceals => {
                let is_occupied = world.occupancy(rules);
                options.push_those(topic, items, |at| is_occupied(at) == occupied)
            }
            Some(occupied) => options.push_those(topic, items, |at| {
                (world.occupant(rules, *eyes, None, at) != NONE) == occupied
            }),
        }
        self.check_room(0)
    }

    /// A side is asked only about an event that it hears of, with units that it sees.
    pub(super) fn begin_interrupt(&mut self, action: ActionId, row: &[i64]) -> Result<bool, Fault> {
        let (program, world) = (&self.rules.program, &*self.world);
        let (Some(event), [side, values @ ..]) = (program[action].interrupts, row) else {
            return Ok(false);
        };
        let eyes = world.seat_eyes(world.players[world.side(*side)?].into());
        let is_seen = |(parameter, &value): (&Parameter, &i64)| {
            parameter.ty != Type::Unit || value == NONE || world.handle(eyes, value).is_some()
        };
        if eyes.mask & self.context.manner.audience == 0
            || !program[event].parameters.iter().zip(values).all(is_seen)
        {
            return Ok(false);
        }
        let options = &mut self.context.options;
        options.clear();
        options.interrupt = Some(action);
        options.occasion.extend(values);
        Ok(true)
    }

    /// Gives nothing if it must wait.
    #[inline(always)]
    pub(super) fn decide(
        &mut self,
        r: &mut Registers<'_>,
        side: i64,
        subject: i64,
        picks: Reg,
        may_pass: bool,
    ) -> Result<Option<i64>, Fault> {
        let question = Question { side: self.world.side(side)? as u8, asked: None, subject };
        let chosen = match self.context.answer.take() {
            Some(chosen) => chosen as usize,
            None => {
                let options = &mut self.context.options;
                match (options.entries.is_empty(), may_pass) {
                    (false, false) => {}
                    (true, false) => {
                        let problem = "must act, but has no legal action";
                        return Err(self.dead_end(side, problem, NO_ACTION_HINT));
                    }
                    (true, true) if !options.is_open => return Ok(Some(NONE)),
                    (_, true) => options.push(Topic::Pass, &[]),
                }
                let Some(chosen) = self.put(question)? else { return Ok(None) };
                chosen
            }
        };
        if self.journal.is_read() {
            self.note_order(question, chosen);
        }
        let options = &self.context.options;
        let Some(entry) = options.entries.get(chosen) else { return Ok(Some(NONE)) };
        let Topic::Action(action) = entry.topic else { return Ok(Some(NONE)) };
        match entry.pair().filter(|_| options.lists.items.is_empty()) {
            Some(pair) => (r[picks], r[picks.wrapping_add(1)]) = pair.into(),
            None => self.fetch_picks(r, chosen, picks)?,
        }
        Ok(Some(action.0.into()))
    }

    #[inline(never)]
    fn fetch_picks(
        &mut self,
        r: &mut Registers<'_>,
        chosen: usize,
        picks: Reg,
    ) -> Result<(), Fault> {
        let Context { options, lists, .. } = &mut *self.context;
        let Some((topic, values)) = options.get(chosen) else { return Ok(()) };
        let types = self.rules.program.argument_types(topic);
        for ((register, &value), ty) in (picks..=Reg::MAX).zip(values).zip(types) {
            r[register] = if ty.is_list() { lists.copy_of(&options.lists, value)? } else { value };
        }
        Ok(())
    }

    /// Gives nothing if it must wait. A question with one answer is not asked.
    pub(super) fn ask(
        &mut self,
        id: QuestionId,
        [side, subject, answers]: [i64; 3],
    ) -> Result<Option<i64>, Fault> {
        let question = Question { side: self.world.side(side)? as u8, asked: Some(id), subject };
        let chosen = match self.context.answer.take() {
            Some(chosen) => Some(chosen as usize),
            None => {
                let Context { options, lists, .. } = &mut *self.context;
                options.clear();
                options.push_each(Topic::Answer(id), lists.get(answers));
                match options.entries.len() {
                    0 => {
                        let problem = "must choose, but there is nothing to choose from";
                        return Err(self.dead_end(side, problem, NO_ANSWER_HINT));
                    }
                    1 => self.spend(LOG_STEPS).map(|()| Some(0))?,
                    _ => self.put(question)?,
                }
            }
        };
        let Some(chosen) = chosen else { return Ok(None) };
        if self.journal.is_read() {
            self.note_order(question, chosen);
        }
        let answer = self.context.options.get(chosen).and_then(|(_, values)| values.first());
        answer.map(|&answer| Some(answer)).ok_or_else(|| nothing_there("an answer"))
    }

    /// Puts a question to a side. Gives the option if luck takes one, and otherwise waits.
    #[inline(always)]
    fn put(&mut self, question: Question) -> Result<Option<usize>, Fault> {
        self.end_walk();
        self.world.decisions += 1;
        if self.world.decisions > MAX_DECISIONS {
            return Err(endless());
        }
        let context = &mut *self.context;
        (context.fuel, context.trigger, context.causes) = (STEP_BUDGET, None, 0);
        // Simultaneous rounds are all begun before any is decided.
        if context.rounds == 0
            && let Some(stream) = self.luck.stream_of(question.side)
        {
            return Ok(Some(stream.below(context.options.entries.len())));
        }
        context.pending = Pending::Decision(question);
        Ok(None)
    }

    #[inline(never)]
    fn note_order(&mut self, question: Question, index: usize) {
        let asked = Asked { rules: self.rules, world: self.world, context: self.context, question };
        if !self.context.manner.quiet && asked.is_narrated(index) {
            let line = |namer: &Namer<'_>| {
                asked.is_witnessed(index, namer.eyes).then(|| asked.narrate(index, namer))
            };
            let lists = &self.context.options.lists;
            self.journal.note(self.rules, self.world, lists, EVERYONE, Tone::Order, &line);
        }
    }

    #[cold]
    fn dead_end(&self, side: i64, problem: &str, hint: &str) -> Fault {
        let namer = Namer::new(self.rules, self.world, Eyes::default(), &self.context.lists);
        fault(Code::DeadEnd, format!("{} {problem}", namer.show(&Type::Side, side)), hint)
    }
}

#[cold]
fn endless() -> Fault {
    runaway(format!("this game has not ended after {MAX_DECISIONS} decisions"))
}

#[cold]
fn too_many_options() -> Fault {
    let hint = "each `pick` multiplies the options; ask for some of them with `choose` in the action's body";
    fault(Code::TooBig, format!("this decision has more than {MAX_OPTIONS} options"), hint)
}
