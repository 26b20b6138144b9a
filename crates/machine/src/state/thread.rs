//! Running code, paused: its registers, its frames and what it is waiting for.

use std::collections::VecDeque;

use scn_ir::{QuestionId, RuleId};
use serde::{Deserialize, Serialize};

use scn_bytecode::instr::{FRAME, Pc, Reg};
use scn_bytecode::sides::Manner;

use super::lists::Lists;
use super::options::Options;
use super::registers::Registers;
use super::store::Store;
use super::throw::Throw;
use super::unit::Viewpoint;

/// How many loop rounds and calls the rules may take between one decision or turn and the next.
pub const STEP_BUDGET: i64 = 5_000_000;

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Thread {
    /// The registers of all frames.
    pub stack: Vec<i64>,
    pub context: Context,
}

clone_in_place!(Thread { stack, context });

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Context {
    pub pc: Pc,
    pub base: u32,
    pub frames: Vec<Frame>,
    pub lists: Lists,
    pub viewpoint: Viewpoint,
    pub manner: Manner,
    /// What is left of the step budget.
    pub fuel: i64,

    pub pending: Pending,
    /// The answer to what was pending, for the instruction that asked.
    pub answer: Option<i64>,
    pub options: Options,
    pub throw: Throw,

    /// Whether an `on` handler is running, so that events queue.
    pub is_handling: bool,
    /// For each waiting event: its routine, manner, causes, number of values, and the values.
    pub queue: VecDeque<i64>,
    /// The trigger that fired last.
    pub trigger: Option<RuleId>,
    /// The last four triggers that led to the running one, 16 bits each.
    pub causes: u64,
    /// How many frames `end turn` leaves standing.
    pub turn_frame: Option<u32>,
    /// A unit that is on the move, and where it set out from.
    pub walker: Option<(i64, i64)>,

    /// How many rounds of `simultaneously` are running, one inside another.
    pub rounds: u32,
    /// Whether a round has ended the turn or the game, and so the other rounds.
    pub has_left_rounds: bool,

    /// Whether a ruling has just been made, so that the other rounds must be asked again too.
    pub has_ruled: bool,
    /// How many steps it has been given beyond the budget since its last decision.
    pub extra_steps: i64,
    /// A doctrine's private memory.
    pub memory: Store,
    /// Whether this is a test's script, which goes on after the game has ended.
    pub is_script: bool,
    pub preview: Preview,
    /// About how many lines a record of it would have, whether or not one is kept.
    pub length: u32,
}

clone_in_place!(Context {
    pc,
    base,
    frames,
    lists,
    viewpoint,
    manner,
    fuel,
    pending,
    answer,
    options,
    throw,
    is_handling,
    queue,
    trigger,
    causes,
    turn_frame,
    walker,
    rounds,
    has_left_rounds,
    has_ruled,
    extra_steps,
    memory,
    is_script,
    preview,
    length,
});

/// Where to go back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub pc: Pc,
    pub base: u32,
    /// The caller's register that takes the result.
    pub result: Reg,
    /// How many list items there were at the call.
    pub list_mark: u32,
}

/// Whether an order is being carried out only to show what it would do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Preview {
    #[default]
    No,
    /// It stops before each roll.
    UpToRoll,
    /// It ends with the value of the roll that it is in.
    OfRoll,
    /// It goes through the whole order.
    Whole,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pending {
    /// There is nothing left to run.
    #[default]
    Nothing,
    Decision(Question),
    Chance(Chance),
    /// A test's step, and the stack index of its values.
    Request(u32, u32),
    Round(Junction),
    /// A preview has come to a roll.
    Roll(u32),
    /// A preview has come to cards that its seat does not see, in the pile with this index.
    UnseenCards(u32),
}

/// Where the threads of a `simultaneously` part or meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Junction {
    /// Wants to be copied. The round is answered with 1, and the loop with 0.
    Fork,
    End,
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    pub side: u8,
    /// None where the options are actions.
    pub asked: Option<QuestionId>,
    pub subject: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Chance {
    Die {
        pool: u32,
    },
    Draw {
        list: i64,
        ty: u32,
    },
    Shuffle {
        count: u32,
    },
    /// One of the top cards of a pile, which these sides will see.
    Card {
        pile: u32,
        outcomes: u32,
        seers: u32,
    },
}

impl Context {
    /// Makes ready to run a routine from its start. Its arguments are the values of the rows in turn.
    #[inline(always)]
    pub fn enter<const ROWS: usize>(
        &mut self,
        stack: &mut Vec<i64>,
        routine: Pc,
        arguments: [&[i64]; ROWS],
        viewpoint: Viewpoint,
    ) {
        if let Ok(mut registers) = Registers::at(stack, 0) {
            let mut next: Reg = 0;
            for row in arguments {
                for &value in row {
                    (registers[next], next) = (value, next.saturating_add(1));
                }
            }
        }
        (self.pc, self.base, self.viewpoint, self.fuel) = (routine, 0, viewpoint, STEP_BUDGET);
        self.frames.clear();
        (self.answer, self.length, self.extra_steps) = (None, 0, 0);
    }
}

impl Thread {
    #[inline]
    pub fn enter(
        &mut self,
        routine: Pc,
        arguments: impl IntoIterator<Item = i64>,
        viewpoint: Viewpoint,
    ) {
        self.context.enter(&mut self.stack, routine, [], viewpoint);
        self.stack.iter_mut().zip(arguments).take(FRAME).for_each(|(register, it)| *register = it);
    }

    /// Forgets whatever was running.
    pub fn reset(&mut self) {
        let context = &mut self.context;
        context.lists.clear();
        context.queue.clear();
        context.options.clear();
        (context.manner, context.pending) = Default::default();
        (context.is_handling, context.trigger, context.causes) = Default::default();
        (context.turn_frame, context.walker) = Default::default();
        (context.rounds, context.has_left_rounds, context.has_ruled) = Default::default();
    }
}
