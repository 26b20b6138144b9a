//! Runs a doctrine. It reads the game only as the deciding seat knows it.

use std::sync::Arc;

use scn_ir::{DoctrineId, NONE, Owner, Topic, Type};

use scn_bytecode::Rules;
use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::instr::topic_index;

use crate::interpreter::Machine;
use crate::random::{Luck, Stream};
use crate::runtime::Runtime;
use crate::state::{Store, Thread};

/// One side's doctrine, with its private memory.
#[derive(Clone, Debug)]
pub struct DoctrinePlayer {
    rules: Arc<Rules>,
    doctrine: DoctrineId,
    thread: Thread,
    /// The turn for which it last made plans.
    planned: i64,
    weights: Vec<i64>,
}

impl DoctrinePlayer {
    pub fn new(rules: Arc<Rules>, doctrine: DoctrineId) -> Self {
        let mut player =
            Self { rules, doctrine, thread: Thread::default(), planned: NONE, weights: Vec::new() };
        player.thread.context.memory = Store::sized(player.rules.layout.memory_size);
        player.reset(doctrine);
        player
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
    pub fn decide(&mut self, game: &mut Runtime, stream: &mut Stream) -> Result<usize, Fault> {
        let asked = game.asked().ok_or_else(|| illegal("no decision is waiting"))?;
        let (question, viewpoint) = (asked.question, asked.viewpoint());
        let (side, subject) = (i64::from(question.side), question.subject);
        // Plans and `prefer passing` know the subject as a unit.
        let unit = asked.subject().filter(|(ty, _)| **ty == Type::Unit).map_or(NONE, |_| subject);

        let Self { rules, thread: Thread { stack, context }, .. } = self;
        let entries = &rules.code.entries.doctrines[self.doctrine.index()];
        let is_new_turn = std::mem::replace(&mut self.planned, game.turn()) != game.turn();
        let (world, options) = (&mut game.state.world, &game.state.thread.context.options);
        let mut machine = Machine::new(rules, world, context, &mut game.caches);
        machine.luck = Luck { dice: Some(stream), ..Luck::default() };
        for plan in
            entries.each_turn.filter(|_| is_new_turn).into_iter().chain(entries.each_decision)
        {
            machine.env.context.lists.clear();
            machine.env.context.enter(stack, plan, [side, unit], viewpoint);
            finish(&mut machine, stack)?;
        }

        let (count, mut best, mut best_weight, mut ties) = (options.entries.len(), 0, i64::MIN, 0);
        self.weights.clear();
        let routine_for = |topic| entries.weights[topic_index(&rules.program, topic)];
        // The same draws as below. A question may have hundreds of answers that all weigh nothing.
        if count > 1 && question.asked.is_some_and(|id| routine_for(Topic::Answer(id)).is_none()) {
            self.weights.resize(count, 0);
            return Ok((1..count)
                .filter(|&index| stream.below(index + 1) == 0)
                .fold(0, usize::max));
        }
        machine.env.context.lists.items.clone_from(&options.lists.items);
        for (index, option) in options.entries.iter().enumerate().take_while(|_| count > 1) {
            let weight = match routine_for(option.topic) {
                Some(routine) => {
                    let values = options.get(index).map_or(&[][..], |(_, values)| values);
                    machine.env.context.lists.items.truncate(options.lists.items.len());
                    let values = values.iter().chain(&options.occasion).copied();
                    machine.env.context.enter(
                        stack,
                        routine,
                        [side, subject].into_iter().chain(values),
                        viewpoint,
                    );
                    finish(&mut machine, stack)?
                }
                None => 0,
            };
            self.weights.push(weight);
            if weight > best_weight {
                (best, best_weight, ties) = (index, weight, 1);
            } else if weight == best_weight {
                ties += 1;
                if machine.luck.dice.as_mut().is_some_and(|stream| stream.below(ties) == 0) {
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
    pub fn portable(&self, game: &Runtime) -> Self {
        let (world, viewpoint) = (&game.state.world, game.deciding_viewpoint());
        self.with_units(|unit| {
            let handle = world.handle(viewpoint, unit).filter(|_| world.can_name(viewpoint, unit));
            handle.map_or(NONE, i64::from)
        })
    }

    /// A portable copy, made ready for a world.
    pub fn brought_into(&self, game: &Runtime) -> Self {
        let handles = &game.state.world.numbering(game.deciding_viewpoint()).handles;
        let player = self.with_units(|number| {
            let unit = handles.iter().position(|&handle| i64::from(handle) == number);
            unit.map_or(NONE, |unit| unit as i64)
        });
        Self { rules: game.rules.clone(), ..player }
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
fn finish(machine: &mut Machine<'_>, stack: &mut Vec<i64>) -> Result<i64, Fault> {
    machine.run(stack)?.ok_or_else(|| illegal("a doctrine cannot ask a player"))
}
