//! From a program to rules that can be played.

use std::sync::Arc;

use scn_ir::Program;

use crate::fault::Fault;
use crate::lower::{Shortcuts, lower};
use crate::optimise::optimise;
use crate::rules::Rules;

impl Rules {
    /// Single games, batches and previews all run the code that this makes, so they cannot differ.
    pub fn new(program: Arc<Program>, options: Vec<i64>) -> Result<Arc<Self>, Fault> {
        let mut rules = Self::laid_out(program, options)?;
        rules.code = lower(&rules, Shortcuts::Taken)?;
        rules.code = optimise(&rules);
        rules.code.pad();
        Ok(Arc::new(rules))
    }

    /// For a set-up or a roll that is run once, which takes less time than optimising would.
    pub fn for_brief_use(program: Arc<Program>, options: Vec<i64>) -> Result<Arc<Self>, Fault> {
        let mut rules = Self::laid_out(program, options)?;
        rules.code = lower(&rules, Shortcuts::Taken)?;
        rules.code.pad();
        Ok(Arc::new(rules))
    }

    /// The same rules with their code just as it is written, to test the optimiser against.
    pub fn unoptimised(&self) -> Result<Arc<Self>, Fault> {
        let mut rules = Self::laid_out(self.program.clone(), self.options.clone())?;
        rules.code = lower(&rules, Shortcuts::Avoided)?;
        rules.code.pad();
        Ok(Arc::new(rules))
    }
}
