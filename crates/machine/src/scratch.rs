//! Runs a game's conditions for someone who may only look at it.

use scn_bytecode::Rules;
use scn_bytecode::instr::Pc;

use crate::interpreter::{Caches, Machine};
use crate::runtime::Runtime;
use crate::state::{Thread, Viewpoint, World};

/// A copy of a game's world, with all else that code needs to run in it.
pub struct Scratch {
    world: World,
    thread: Thread,
    caches: Caches,
}

impl Scratch {
    pub fn of(game: &Runtime) -> Self {
        Self {
            world: game.state.world.clone(),
            thread: Thread::default(),
            caches: Caches::default(),
        }
    }

    /// What a routine gives for one value; none if it has a fault.
    pub fn ask(
        &mut self,
        rules: &Rules,
        routine: Pc,
        about: i64,
        viewpoint: Viewpoint,
    ) -> Option<i64> {
        self.thread.enter(routine, [about], viewpoint);
        let Thread { stack, context } = &mut self.thread;
        Machine::new(rules, &mut self.world, context, &mut self.caches).run(stack).ok()?
    }
}
