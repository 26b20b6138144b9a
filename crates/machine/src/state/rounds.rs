//! The whole state. While sides act simultaneously it has a thread for each side's round, of which one runs at a time.

use scn_bytecode::instr::ASK_AGAIN;
use serde::{Deserialize, Serialize};

use super::thread::{Context, Junction, Pending, Thread};
use super::world::World;

/// Everything that a game's future depends on, apart from its dice. It holds positions in the
/// bytecode, so it is good only for the rules that it came from; a
/// record is the form that lasts.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub world: World,
    pub thread: Thread,
    pub rounds: Rounds,
}

clone_in_place!(State { world, thread, rounds });

/// The threads that are not running. It is empty outside `simultaneously`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rounds {
    /// The loop itself, which starts the rounds and goes on when they are done.
    trunk: Option<Parked>,
    /// Each is at a decision.
    waiting: Vec<Parked>,
    /// Inside an `on` handler, all the rounds add to one queue of events.
    shares_queue: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parked {
    thread: Thread,
    phase: i64,
}

impl Rounds {
    #[inline]
    pub fn are_running(&self) -> bool {
        self.trunk.is_some()
    }

    /// Each waiting round, and the phase that it is in.
    pub fn waiting(&self) -> impl Iterator<Item = (&Context, i64)> {
        self.waiting.iter().map(|round| (&round.thread.context, round.phase))
    }

    fn is_forking(&self) -> bool {
        let pending = self.trunk.as_ref().map(|trunk| trunk.thread.context.pending);
        pending == Some(Pending::Round(Junction::Fork))
    }
}

impl State {
    /// Call when the running thread has stopped. Gives whether there is one to run on.
    pub(crate) fn schedule(&mut self) -> bool {
        if std::mem::take(&mut self.thread.context.has_left_rounds) {
            self.rounds = Rounds::default();
        }
        if std::mem::take(&mut self.thread.context.has_ruled) {
            for round in &mut self.rounds.waiting {
                round.thread.context.answer = Some(ASK_AGAIN);
            }
        }
        let to_ask_again =
            self.rounds.waiting.iter().position(|it| it.thread.context.answer.is_some());
        match self.thread.context.pending {
            Pending::Round(Junction::Fork) => self.fork(),
            Pending::Round(Junction::Join) if self.rounds.waiting.is_empty() => {
                self.thread.context.answer = Some(0)
            }
            Pending::Round(Junction::Join) => {
                self.thread.context.answer = Some(0);
                let first = self.rounds.waiting.remove(0);
                self.rounds.trunk = Some(self.switch_to(first));
                return false;
            }
            Pending::Round(Junction::End)
                if !self.rounds.is_forking() && !self.rounds.waiting.is_empty() =>
            {
                let next = self.rounds.waiting.remove(0);
                self.switch_to(next);
                return self.thread.context.answer.is_some() || self.schedule();
            }
            Pending::Round(Junction::End) => return self.back_to_trunk().is_some(),
            Pending::Decision(_) if self.rounds.is_forking() => {
                let round = self.back_to_trunk();
                self.rounds.waiting.extend(round);
            }
            Pending::Decision(_) if let Some(index) = to_ask_again => self.take_up_round(index),
            _ => return false,
        }
        true
    }

    /// Makes the waiting round with this index the one that runs.
    pub fn take_up_round(&mut self, index: usize) {
        let round = self.rounds.waiting.remove(index);
        let put_aside = self.switch_to(round);
        self.rounds.waiting.insert(0, put_aside);
    }

    /// Which round is running depends on who looked last, which no record keeps. This settles it.
    pub(crate) fn order_rounds_by_side(&mut self) {
        let side = |thread: &Thread| match thread.context.pending {
            Pending::Decision(question) => question.side,
            _ => u8::MAX,
        };
        let first = (0..self.rounds.waiting.len())
            .min_by_key(|&index| side(&self.rounds.waiting[index].thread));
        if let Some(index) =
            first.filter(|&it| side(&self.rounds.waiting[it].thread) < side(&self.thread))
        {
            self.take_up_round(index);
        }
        self.rounds.waiting.sort_by_key(|round| side(&round.thread));
    }

    fn fork(&mut self) {
        let mut trunk = Parked { thread: self.thread.clone(), phase: self.world.phase };
        (trunk.thread.context.answer, self.thread.context.answer) = (Some(0), Some(1));
        trunk.thread.context.queue.clear();
        self.rounds.shares_queue = self.thread.context.is_handling;
        self.rounds.trunk = Some(trunk);
    }

    fn back_to_trunk(&mut self) -> Option<Parked> {
        self.rounds.trunk.take().map(|trunk| self.switch_to(trunk))
    }

    /// Gives the thread that was running.
    fn switch_to(&mut self, mut other: Parked) -> Parked {
        std::mem::swap(&mut self.thread, &mut other.thread);
        std::mem::swap(&mut self.world.phase, &mut other.phase);
        if self.rounds.shares_queue {
            std::mem::swap(&mut self.thread.context.queue, &mut other.thread.context.queue);
        }
        other
    }
}
