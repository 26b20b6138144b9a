//! Runs a doctrine. It reads the game only as the deciding seat knows it.

use std::sync::Arc;

use scn_ir::{DoctrineId, INCH, NONE, Owner, Topic, Type};

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::topic_index;

use crate::appraisal::Appraisal;
use crate::patience::Patience;
use crate::random::Stream;
use crate::runtime::Runtime;
use crate::state::{Store, Thread};

/// With a learned doctrine, an option that weighs this much more is twice as likely.
pub const DOUBLING: u64 = 10;

/// One side's doctrine, with its private memory.
#[derive(Clone, Debug)]
pub struct DoctrinePlayer {
    rules: Arc<Rules>,
    doctrine: DoctrineId,
    thread: Thread,
    /// The turn for which it last made plans.
    planned: i64,
    patience: Patience,
    weights: Vec<i64>,
}

impl DoctrinePlayer {
    pub fn new(rules: Arc<Rules>, doctrine: DoctrineId) -> Self {
        let mut player = Self {
            rules,
            doctrine,
            thread: Thread::default(),
            planned: NONE,
            patience: Patience::default(),
            weights: Vec::new(),
        };
        player.thread.context.memory = Store::sized(player.rules.layout.memory_size);
        player.reset(doctrine);
        player
    }

    /// Forgets everything, ready for a new game.
    pub fn reset(&mut self, doctrine: DoctrineId) {
        (self.doctrine, self.planned, self.patience) = (doctrine, NONE, Patience::default());
        self.thread.context.memory.fill_row(
            &self.rules.layout,
            Owner::Doctrine,
            0,
            0,
            |_, field| field.default,
        );
    }

    /// The option that it takes, which can be one that it has added to those of the decision.
    /// `stream` breaks ties, draws its lots and throws its dice.
    pub fn decide(&mut self, game: &mut Runtime, stream: &mut Stream) -> Result<usize, Fault> {
        let Self { rules, thread, weights, .. } = self;
        let entries = &rules.code.entries.doctrines[self.doctrine.index()];
        let is_learned = rules.program[self.doctrine].is_learned;
        if is_learned && let Some(pass) = self.patience.runs_out(game) {
            weights.clear();
            weights.extend((0..game.step().branches()).map(|option| i64::from(option == pass)));
            return Ok(pass);
        }
        let excuse = |fault: Fault| if is_learned { Ok(()) } else { Err(fault) };
        let is_new_turn = std::mem::replace(&mut self.planned, game.turn()) != game.turn();
        let mut appraisal = Appraisal::new(game, thread, stream)?;
        for &plan in entries.each_turn.iter().filter(|_| is_new_turn).chain(&entries.each_decision)
        {
            appraisal.plan(plan).or_else(excuse)?;
        }
        for &proposal in &entries.proposals {
            appraisal.propose(proposal).or_else(excuse)?;
        }

        let (count, mut best, mut best_weight, mut ties) = (appraisal.options(), 0, i64::MIN, 0);
        weights.clear();
        let routines_for = |topic| &entries.weights[topic_index(&rules.program, topic)];
        // The same draws as below. A question may have hundreds of answers that all weigh nothing.
        if count > 1
            && appraisal.question().is_some_and(|id| routines_for(Topic::Answer(id)).is_empty())
        {
            weights.resize(count, 0);
            return Ok(stream.break_ties(count));
        }
        for index in (0..count).take_while(|_| count > 1) {
            let mut weight: i64 = 0;
            for &routine in routines_for(appraisal.topic(index)) {
                let line = appraisal.weigh(routine, index).or_else(|it| excuse(it).map(|()| 0))?;
                weight = weight.saturating_add(line);
            }
            weights.push(weight);
            if weight > best_weight {
                (best, best_weight, ties) = (index, weight, 1);
            } else if weight == best_weight && !is_learned {
                ties += 1;
                if appraisal.draw(ties) == 0 {
                    best = index;
                }
            }
        }
        if is_learned && count > 1 {
            let shares = weights.iter().map(|&weight| share(best_weight.abs_diff(weight)));
            let mut lot =
                appraisal.draw(shares.clone().sum::<u64>().min(u32::MAX.into()) as usize) as u64;
            let is_drawn = |share: u64| lot.checked_sub(share).map(|rest| lot = rest).is_none();
            best = shares.into_iter().position(is_drawn).unwrap_or(best);
        }
        Ok(best)
    }

    /// By option, for its last decision. With one option there are none.
    pub fn weights(&self) -> &[i64] {
        &self.weights
    }

    /// By option, for its last decision: numbers in proportion to how likely it was to take each.
    pub fn shares(&self) -> impl Iterator<Item = u64> {
        let is_learned = self.rules.program[self.doctrine].is_learned;
        let best = self.weights.iter().copied().max().unwrap_or(0);
        let behind = self.weights.iter().map(move |&weight| best.abs_diff(weight));
        behind.map(move |behind| if is_learned { share(behind) } else { (behind == 0).into() })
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

/// An option's share of a lot, by how much less it weighs than the heaviest. The shares of the
/// most options that a decision can have add up to less than 2^32.
fn share(behind: u64) -> u64 {
    /// Two to the power of 15, less a tenth each time.
    const SHARES: [u64; DOUBLING as usize] =
        [32768, 30574, 28526, 26616, 24834, 23170, 21619, 20171, 18820, 17560];
    let points = behind.saturating_add(INCH as u64 / 2) / INCH as u64;
    SHARES[(points % DOUBLING) as usize] >> (points / DOUBLING).min(16)
}
