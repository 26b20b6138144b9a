//! Runs a game's conditions for someone who may only look at it.

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::Pc;
use scn_ir::Builtin;

use crate::interpreter::{Caches, Machine, call_builtin};
use crate::state::{Context, STEP_BUDGET, Thread, Viewpoint, World};

/// A copy of a game's world, with all else that code needs to run in it.
pub struct Scratch {
    world: World,
    thread: Thread,
    caches: Caches,
}

impl Scratch {
    pub fn of(world: &World) -> Self {
        Self { world: world.clone(), thread: Thread::default(), caches: Caches::default() }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// What a routine gives for some values; none if it has a fault.
    pub fn ask(
        &mut self,
        rules: &Rules,
        routine: Pc,
        arguments: impl IntoIterator<Item = i64>,
        viewpoint: Viewpoint,
    ) -> Option<i64> {
        self.thread.enter(routine, arguments, viewpoint);
        let Thread { stack, context } = &mut self.thread;
        Machine::new(rules, &mut self.world, context, &mut self.caches, &None).run(stack).ok()?
    }

    /// What a built-in function that takes and gives no list comes to.
    pub fn call_builtin(
        &mut self,
        rules: &Rules,
        builtin: Builtin,
        arguments: [i64; 3],
        viewpoint: Viewpoint,
    ) -> Result<i64, Fault> {
        let mut context = Context { viewpoint, fuel: STEP_BUDGET, ..Context::default() };
        let mut machine =
            Machine::new(rules, &mut self.world, &mut context, &mut self.caches, &None);
        call_builtin(&mut machine.env, builtin, arguments)
    }
}
