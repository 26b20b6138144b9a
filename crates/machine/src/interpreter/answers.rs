//! What costly definitions have given since the last change to anything that they read.

use std::hash::BuildHasher as _;

use rustc_hash::FxBuildHasher;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::MAX_REMEMBERED_ARGUMENTS;
use scn_ir::FunctionId;

use crate::state::{Context, STEP_BUDGET, Viewpoint};

/// Each call has one place among these, and drives out whichever was there.
const PLACES: usize = 256;
/// The most items of all the lists that are remembered.
const MAX_ITEMS: usize = 100_000;

#[derive(Debug, Default)]
pub struct Answers {
    /// Goes up with each change.
    edition: u64,
    answers: Vec<Option<Answer>>,
    /// The answers that are lists, end to end, and the edition that they are of.
    items: Vec<i64>,
    items_edition: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    function: FunctionId,
    arguments: [i64; MAX_REMEMBERED_ARGUMENTS],
    viewpoint: Viewpoint,
}

#[derive(Clone, Copy, Debug)]
struct Answer {
    call: Call,
    edition: u64,
    /// For a list, where it starts in the items.
    value: i64,
    length: Option<usize>,
    /// What working it out took of the budget.
    steps: i64,
}

impl Call {
    #[inline]
    pub fn new(function: FunctionId, values: &[i64], viewpoint: Viewpoint) -> Self {
        let arguments = std::array::from_fn(|index| values.get(index).copied().unwrap_or(0));
        Self { function, arguments, viewpoint }
    }

    #[inline]
    fn place(&self) -> usize {
        let [a, b, c] = self.arguments;
        FxBuildHasher.hash_one((self.function, a, b, c)) as usize % PLACES
    }
}

/// A clock for measuring what some code takes of the budget.
#[inline]
pub fn steps_spent(context: &Context) -> i64 {
    STEP_BUDGET + context.extra_steps - context.fuel
}

impl Answers {
    #[inline(always)]
    pub fn forget(&mut self) {
        self.edition += 1;
    }

    /// It costs the steps that it first did, so that a game runs away at the same point either way.
    #[inline]
    pub fn recollect(&self, call: Call, context: &mut Context) -> Result<Option<i64>, Fault> {
        let Some(Some(answer)) = self.answers.get(call.place()) else { return Ok(None) };
        if answer.edition != self.edition || answer.call != call || answer.steps > context.fuel {
            return Ok(None);
        }
        context.fuel -= answer.steps;
        let Some(length) = answer.length else { return Ok(Some(answer.value)) };
        context.lists.add(self.items[answer.value as usize..][..length].iter().copied()).map(Some)
    }

    #[inline]
    pub fn remember(&mut self, call: Call, mut value: i64, list: Option<&[i64]>, steps: i64) {
        if let Some(list) = list {
            if std::mem::replace(&mut self.items_edition, self.edition) != self.edition {
                self.items.clear();
            }
            if self.items.len() + list.len() > MAX_ITEMS {
                return;
            }
            value = self.items.len() as i64;
            self.items.extend_from_slice(list);
        }
        if self.answers.is_empty() {
            self.answers.resize(PLACES, None);
        }
        let (edition, length) = (self.edition, list.map(<[i64]>::len));
        self.answers[call.place()] = Some(Answer { call, edition, value, length, steps });
    }
}
