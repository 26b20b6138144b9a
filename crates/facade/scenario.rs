use std::sync::Arc;

use scn_compile::Request;
use scn_ir::Program;

use crate::compiling::{InMemory, compile, compile_file, rules_with};
use crate::error::Error;
use crate::files::locate;
use crate::game::Game;

/// A compiled scenario, from which any number of games can be started.
#[derive(Clone, Debug)]
pub struct Scenario {
    program: Arc<Program>,
}

impl Scenario {
    /// Opens a `.scn` file, a file made by `scn build`, or a bundled scenario by its name.
    pub fn open(path_or_name: &str) -> Result<Self, Error> {
        let name = locate(path_or_name)?;
        let request = Request { entry: Some(&name), must_be_scenario: true, ..Request::default() };
        let (program, _) = compile_file(request)?;
        Ok(Self { program: Arc::new(program) })
    }

    /// Compiles a scenario's text. It can `use` the bundled packs, but no file.
    pub fn compile(text: &str) -> Result<Self, Error> {
        let loader = InMemory { name: "scenario.scn", text, reads_disk: false };
        let entry = Some(loader.name);
        let request = Request { entry, must_be_scenario: true, ..Request::default() };
        Ok(Self { program: Arc::new(compile(request, &loader)?.0) })
    }

    /// Starts a game. `options` are names and values as `--set` takes them. The same seed,
    /// options and choices always give the same game.
    pub fn start(&self, seed: u64, options: &[(&str, &str)]) -> Result<Game, Error> {
        Game::start(rules_with(self.program.clone(), options.iter().copied())?, seed)
    }
}

/// The IR behind a scenario.
pub fn program_of(scenario: Scenario) -> Arc<Program> {
    scenario.program
}

/// The other way round.
pub fn scenario_of(program: Arc<Program>) -> Scenario {
    Scenario { program }
}
