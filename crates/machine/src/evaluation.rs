//! Runs a roll a whole throw at a time, so that exact odds can follow every branch.

use scn_ir::{Fraction, FunctionId, OUT_OF_REACH, Pool, Type};

use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::instr::{Control, FRAME, Instr, Packet, SINK};
use scn_bytecode::{Rules, show_plain};

use crate::events::Inspector;
use crate::runtime::Runtime;
use crate::state::{Chance, Namer, Pending, STEP_BUDGET, Thread, Throw, Viewpoint};

/// A roll part of the way through. Two that are equal have the same future.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Evaluation {
    result: Type,
    thread: Thread,
}

#[derive(Clone, Debug)]
pub enum Progress {
    /// The result in words, as a number if it is one, and its rank among results of its type.
    Done { text: String, number: Option<(i64, i64)>, rank: i64 },
    /// Waiting for the total of these dice.
    Throw { pool: Pool, count: usize, threshold: i64 },
    /// Waiting for one of so many equally likely outcomes.
    Lot(usize),
}

impl Evaluation {
    /// Starts a function that takes no values.
    pub fn start(game: &mut Runtime, function: FunctionId) -> Result<(Self, Progress), Fault> {
        let mut thread = Thread::default();
        thread.enter(game.rules.code.entries.functions[function.index()], [], Viewpoint::default());
        let result = game.rules.program[function].result.clone();
        Self::of_thread(game, thread, result, None)
    }

    pub fn of_thread(
        game: &mut Runtime,
        thread: Thread,
        result: Type,
        inspector: Option<&mut (dyn Inspector + 'static)>,
    ) -> Result<(Self, Progress), Fault> {
        Self { result, thread }.run(game, &mut 0, inspector)
    }

    /// Goes on from a total, or from the index of an outcome. The steps taken are added to `steps`.
    pub fn after(
        &self,
        game: &mut Runtime,
        outcome: i64,
        steps: &mut u64,
        inspector: Option<&mut (dyn Inspector + 'static)>,
    ) -> Result<(Self, Progress), Fault> {
        let mut next = self.clone();
        next.thread.settle(&game.rules, outcome);
        next.run(game, steps, inspector)
    }

    fn run(
        mut self,
        game: &mut Runtime,
        steps: &mut u64,
        inspector: Option<&mut (dyn Inspector + 'static)>,
    ) -> Result<(Self, Progress), Fault> {
        let result = game.run_inspected(&mut self.thread, inspector)?;
        let context = &self.thread.context;
        let progress = match (result, context.pending) {
            (Some(value), _) => self.done(game, value),
            (_, Pending::Chance(Chance::Die { pool })) => {
                let (pool, threshold) =
                    game.rules.code.pools[pool as usize].settled(context.throw.threshold);
                Progress::Throw { pool, count: context.throw.count, threshold }
            }
            (_, Pending::Chance(chance)) => Progress::Lot(game.outcomes(chance)),
            _ => return Err(illegal("a roll cannot ask a player")),
        };
        *steps += (STEP_BUDGET + context.extra_steps).abs_diff(context.fuel);
        self.thread.forget_the_dead(&game.rules);
        Ok((self, progress))
    }

    /// Whether it is an event's handler that waits for dice, and not the roll itself.
    pub fn is_in_handler(&self) -> bool {
        self.thread.context.is_handling
    }

    /// About how many machine words it takes.
    pub fn size(&self) -> u64 {
        let Thread { stack, context } = &self.thread;
        let held = stack.len() + context.lists.items.len() + 2 * context.frames.len();
        (size_of::<Self>() / size_of::<i64>() + held) as u64
    }

    fn done(&self, game: &Runtime, value: i64) -> Progress {
        let (program, lists) = (&game.rules.program, &self.thread.context.lists);
        let (ty, viewpoint) = (&self.result, self.thread.context.viewpoint);
        let number = match ty {
            Type::Target if value >= OUT_OF_REACH => None,
            Type::Int | Type::Target | Type::Bool => Some((value, 1)),
            Type::Length => Some((value, scn_ir::INCH)),
            Type::Fraction => Some(Fraction::unpack(value).parts()),
            _ => None,
        };
        let text = match ty {
            Type::Unit | Type::Place | Type::Text | Type::List(_) => {
                Namer::new(&game.rules, &game.state.world, viewpoint, lists).show(ty, value)
            }
            _ => show_plain(program, ty, value),
        };
        Progress::Done { text, number, rank: if ty.is_list() { 0 } else { value } }
    }
}

impl Thread {
    /// Makes ready to go on from the total of a whole throw, or from the index of another outcome.
    pub fn settle(&mut self, rules: &Rules, outcome: i64) {
        let Thread { stack, context } = self;
        if let Packet { instr: Instr::Throw { .. }, dst, .. } =
            rules.code.packets[context.pc as usize]
        {
            stack.resize(context.base as usize + FRAME, 0);
            stack[context.base as usize + usize::from(dst)] = outcome;
            context.pc += 1;
        } else {
            context.answer = Some(outcome);
        }
    }

    /// Clears what can no longer matter, so that more threads are equal. It can go on only by
    /// [`Thread::settle`].
    pub fn forget_the_dead(&mut self, rules: &Rules) {
        let Thread { stack, context } = self;
        let base = context.base as usize;
        if let Some(sink) = stack.get_mut(base + usize::from(SINK)) {
            *sink = 0;
        }
        let Packet { instr, dst, .. } = rules.code.packets[context.pc as usize];
        if let Instr::Throw { live, .. } | Instr::Control(Control::Draw { live, .. }) = instr {
            stack[base + usize::from(dst)] = 0;
            stack.truncate(base + usize::from(live));
            stack.shrink_to_fit();
        }
        let Throw { count, threshold, .. } = context.throw;
        context.throw.begin(count, threshold);
        (context.fuel, context.extra_steps, context.length) = (STEP_BUDGET, 0, 0);
    }
}
