//! Running code, paused: its registers, its frames and what it is waiting for.

use std::collections::VecDeque;

use scn_ir::{QuestionId, RuleId};
use serde::{Deserialize, Serialize};

use super::{EVERYONE, Eyes, Lists, Mask, Options, Store, Throw};
use crate::bytecode::{Pc, Reg};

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
    pub eyes: Eyes,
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

    /// A doctrine's private memory.
    pub memory: Store,
    /// Whether this is a test's script, which goes on after the game has ended.
    pub is_script: bool,
}

clone_in_place!(Context {
    pc,
    base,
    frames,
    lists,
    eyes,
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
    memory,
    is_script,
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

/// Who hears of what happens now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Manner {
    pub audience: Mask,
    /// Only `say` reaches the log.
    pub quiet: bool,
}

impl Default for Manner {
    fn default() -> Self {
        Self { audience: EVERYONE, quiet: false }
    }
}

impl Manner {
    pub fn pack(self) -> i64 {
        i64::from(self.audience) | i64::from(self.quiet) << 32
    }

    pub fn unpack(value: i64) -> Self {
        Self { audience: value as Mask, quiet: value >> 32 != 0 }
    }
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
    /// A rehearsal has come to a roll.
    Roll(u32),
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
    Die { pool: u32 },
    Draw { list: i64, ty: u32 },
    Shuffle { count: u32 },
}
