//! Runs a doctrine. It reads the game through the deciding seat's eyes and no others.

use std::sync::Arc;

use scn_ir::{DoctrineId, NONE, Owner, Type};

use crate::bytecode::{Pc, topic_index};
use crate::fault::{Fault, illegal};
use crate::game::Game;
use crate::random::Stream;
use crate::rules::Rules;
use crate::state::{Pending, Store, Thread};

/// One side's doctrine, with its private memory.
#[derive(Clone, Debug)]
pub struct Mind {
    rules: Arc<Rules>,
    doctrine: DoctrineId,
    thread: Thread,
    /// The turn for which it last made plans.
    planned: i64,
    weights: Vec<i64>,
}

impl Mind {
    pub fn new(rules: Arc<Rules>, doctrine: DoctrineId) -> Self {
        let mut mind =
            Self { rules, doctrine, thread: Thread::default(), planned: NONE, weights: Vec::new() };
        mind.thread.context.memory = Store::sized(mind.rules.layout.memory_size);
        mind.reset(doctrine);
        mind
    }

    /// Forgets everything, ready for a new game.
    pub fn reset(&mut self, doctrine: DoctrineId) {
        (self.doctrine, self.planned) = (doctrine, NONE);
        self.thread.context.memory.fill_row(
            &self.rules.layout,
            Owner::Doctrine,
            0,
            0,
            |_, field| field.default,
        );
    }

    /// The option with the greatest weight. `stream` breaks ties and throws the doctrine's dice.
    pub fn decide(&mut self, game: &mut Game, stream: &mut Stream) -> Result<usize, Fault> {
        let asked = game.asked().ok_or_else(|| illegal("no decision is waiting"))?;
        let (question, eyes, count) =
            (asked.question, asked.eyes(), asked.context.options.entries.len());
        let (side, subject) = (i64::from(question.side), question.subject);
        // Plans and `prefer passing` know the subject as a unit.
        let unit = asked.subject().filter(|(ty, _)| **ty == Type::Unit).map_or(NONE, |_| subject);

        let Self { rules, thread, .. } = self;
        let entries = &rules.code.entries.doctrines[self.doctrine.index()];
        let is_new_turn = std::mem::replace(&mut self.planned, game.turn()) != game.turn();
        for plan in
            entries.each_turn.filter(|_| is_new_turn).into_iter().chain(entries.each_decision)
        {
            thread.context.lists.clear();
            thread.enter(plan, [side, unit], eyes);
            finish(game, thread, stream)?;
        }

        let (mut best, mut best_weight, mut ties) = (0, i64::MIN, 0);
        self.weights.clear();
        for index in (0..count).filter(|_| count > 1) {
            let options = &game.state.thread.context.options;
            let Some((topic, values)) = options.get(index) else { break };
            let routine: Option<Pc> = entries.weights[topic_index(&rules.program, topic)];
            let weight = match routine {
                Some(routine) => {
                    thread.context.lists.items.clone_from(&options.lists.items);
                    thread.enter(
                        routine,
                        [side, subject].iter().chain(values).chain(&options.occasion).copied(),
                        eyes,
                    );
                    finish(game, thread, stream)?
                }
                None => 0,
            };
            self.weights.push(weight);
            if weight > best_weight {
                (best, best_weight, ties) = (index, weight, 1);
            } else if weight == best_weight {
                ties += 1;
                if stream.below(ties) == 0 {
                    best = index;
                }
            }
        }
        Ok(best)
    }

    /// By option, for its last decision. With one option there are none.
    pub fn weights(&self) -> &[i64] {
        &self.weights
    }

    /// A copy that remembers units by the deciding seat's numbers, which hold in any world that
    /// looks the same to it.
    pub fn portable(&self, game: &Game) -> Self {
        let (world, eyes) = (&game.state.world, game.deciding_eyes());
        self.with_units(|unit| {
            let handle = world.handle(eyes, unit).filter(|_| world.can_name(eyes, unit));
            handle.map_or(NONE, i64::from)
        })
    }

    /// A portable copy, made ready for a world.
    pub fn brought_into(&self, game: &Game) -> Self {
        let handles = &game.state.world.lookout(game.deciding_eyes()).handles;
        self.with_units(|number| {
            let unit = handles.iter().position(|&handle| i64::from(handle) == number);
            unit.map_or(NONE, |unit| unit as i64)
        })
    }

    fn with_units(&self, convert: impl Fn(i64) -> i64) -> Self {
        let mut thread = Thread::default();
        let memory = &mut thread.context.memory;
        memory.clone_from(&self.thread.context.memory);
        for (id, _, cell) in self.rules.layout.stored(Owner::Doctrine) {
            match &self.rules.program[id].ty {
                Type::Unit => memory.cells[cell] = convert(memory.cells[cell]),
                Type::List(element) if **element == Type::Unit => {
                    let units = memory.list(cell).iter().map(|&unit| convert(unit));
                    memory.set_list(cell, &units.filter(|&unit| unit != NONE).collect::<Vec<_>>());
                }
                _ => {}
            }
        }
        Self { rules: self.rules.clone(), thread, weights: self.weights.clone(), ..*self }
    }
}

#[inline]
fn finish(game: &mut Game, thread: &mut Thread, stream: &mut Stream) -> Result<i64, Fault> {
    loop {
        match (game.run_aside(thread)?, thread.context.pending) {
            (Some(result), _) => return Ok(result),
            (None, Pending::Chance(chance)) => {
                thread.context.answer = Some(stream.below(game.outcomes(chance)) as i64)
            }
            (None, _) => return Err(illegal("a doctrine cannot ask a player")),
        }
    }
}
