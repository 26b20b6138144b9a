//! Runs a doctrine's routines on the waiting decision, as the deciding seat knows the game.

use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::instr::Pc;
use scn_ir::{NONE, QuestionId, Topic, Type};

use crate::interpreter::Machine;
use crate::random::{Luck, Stream};
use crate::runtime::Runtime;
use crate::state::{Options, Question, Thread, Viewpoint};

pub struct Appraisal<'a> {
    machine: Machine<'a>,
    stack: &'a mut Vec<i64>,
    options: &'a mut Options,
    question: Question,
    /// The subject, if it is a unit.
    unit: i64,
    viewpoint: Viewpoint,
    /// Whether the thread's lists start with those of the options.
    has_lists: bool,
}

impl<'a> Appraisal<'a> {
    /// `thread` has the doctrine's memory.
    #[inline]
    pub fn new(
        game: &'a mut Runtime,
        Thread { stack, context }: &'a mut Thread,
        stream: &'a mut Stream,
    ) -> Result<Self, Fault> {
        let asked = game.asked().ok_or_else(|| illegal("no decision is waiting"))?;
        let (question, viewpoint) = (asked.question, asked.viewpoint());
        let unit = asked.subject().filter(|(ty, _)| **ty == Type::Unit).map_or(NONE, |it| it.1);
        let (world, options) = (&mut game.state.world, &mut game.state.thread.context.options);
        let mut machine =
            Machine::new(&game.rules, world, context, &mut game.caches, &game.acceleration);
        machine.luck = Luck { dice: Some(stream), ..Luck::default() };
        Ok(Self { machine, stack, options, question, unit, viewpoint, has_lists: false })
    }

    pub fn question(&self) -> Option<QuestionId> {
        self.question.asked
    }

    /// The unit that acts or is asked about, or none.
    pub fn unit(&self) -> i64 {
        self.unit
    }

    #[inline]
    pub fn options(&self) -> usize {
        self.options.entries.len()
    }

    #[inline]
    pub fn topic(&self, option: usize) -> Topic {
        self.options.entries[option].topic
    }

    /// One of `0..count`, from the doctrine's own random numbers.
    #[inline]
    pub fn draw(&mut self, count: usize) -> usize {
        self.machine.luck.dice.as_mut().map_or(0, |stream| stream.below(count))
    }

    #[inline]
    pub fn plan(&mut self, routine: Pc) -> Result<(), Fault> {
        self.ask(routine).map(drop)
    }

    /// The value of a routine that takes only the actor and the unit, as a `prefer passing` does.
    #[inline]
    pub fn ask(&mut self, routine: Pc) -> Result<i64, Fault> {
        self.has_lists = false;
        let context = &mut *self.machine.env.context;
        context.lists.clear();
        context.enter(
            self.stack,
            routine,
            [&[self.question.side.into(), self.unit]],
            self.viewpoint,
        );
        self.finish()
    }

    /// Adds the options of a `consider` line to the decision, but for those that it has.
    pub fn propose(&mut self, routine: Pc) -> Result<(), Fault> {
        if self.question.asked.is_some() || self.options.interrupt.is_some() {
            return Ok(());
        }
        self.machine.env.context.options.clear();
        self.ask(routine)?;
        let (program, found) = (&self.machine.env.rules.program, &self.machine.env.context.options);
        for (topic, values) in (0..).map_while(|index| found.get(index)) {
            let listed = &*self.options;
            let is_same = |(other, others): (Topic, &[i64])| {
                let mut pairs = program.argument_types(topic).zip(values.iter().zip(others));
                other == topic
                    && pairs.all(|(ty, (&a, &b))| match ty.is_list() {
                        true => found.lists.get(a) == listed.lists.get(b),
                        false => a == b,
                    })
            };
            if !(0..).map_while(|index| listed.get(index)).any(is_same) {
                self.options.push_with_lists(topic, values, &found.lists, program)?;
            }
        }
        Ok(())
    }

    /// What a routine for an option's topic makes of it.
    #[inline(always)]
    pub fn weigh(&mut self, routine: Pc, option: usize) -> Result<i64, Fault> {
        let (context, options) = (&mut *self.machine.env.context, &*self.options);
        if !std::mem::replace(&mut self.has_lists, true) {
            context.lists.items.clone_from(&options.lists.items);
        }
        context.lists.items.truncate(options.lists.items.len());
        let values = options.get(option).map_or(&[][..], |(_, values)| values);
        let about = [self.question.side.into(), self.question.subject];
        context.enter(self.stack, routine, [&about, values, &options.occasion], self.viewpoint);
        self.finish()
    }

    #[inline(always)]
    fn finish(&mut self) -> Result<i64, Fault> {
        self.machine.run(self.stack)?.ok_or_else(|| illegal("a doctrine cannot ask a player"))
    }
}
