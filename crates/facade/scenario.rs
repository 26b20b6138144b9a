use std::sync::Arc;

use scn_compile::{BUNDLED, Compilation, Loader, Request};
use scn_diagnostic::Source;
use scn_engine::{Rules, parse_option};
use scn_ir::{CompiledFile, Edition, FunctionId, Program};

use crate::error::{Error, error_in};
use crate::files::{Files, locate};
use crate::game::Game;

/// Tells this build from any other that might compile a source differently.
const BUILD: &str = env!("SCN_BUILD");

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
        let loader = Held { name: "scenario.scn", text, reads_disk: false };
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

/// One source held in memory, beside the bundled files and perhaps the disk.
struct Held<'a> {
    name: &'a str,
    text: &'a str,
    reads_disk: bool,
}

impl Held<'_> {
    fn reaches(&self, name: &str) -> bool {
        self.reads_disk || name.starts_with(BUNDLED)
    }
}

impl Loader for Held<'_> {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        match name {
            _ if name == self.name => Ok(Some(self.text.to_owned())),
            _ if self.reaches(name) => Files.read(name),
            _ => Ok(None),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        if self.reaches(folder) { Files.list(folder) } else { Vec::new() }
    }

    fn libraries(&self) -> Vec<String> {
        if self.reads_disk { Files.libraries() } else { Vec::new() }
    }

    fn leads_outside(&self, name: &str, folders: &[String]) -> bool {
        self.reads_disk && Files.leads_outside(name, folders)
    }
}

/// As [`compile`] from the disk, where the entry may also be a compiled file.
pub fn compile_file(request: Request<'_>) -> Result<(Program, Option<FunctionId>), Error> {
    let Some(name) = request.entry else { return compile(request, &Files) };
    let text = Files.require(name).map_err(|error| error_in(&[], [*error]))?;
    if !scn_ir::is_compiled(&text) {
        return compile(request, &Held { name, text: &text, reads_disk: true });
    }
    open_compiled(&text, request.expression)
}

/// What `scn build` writes.
pub fn compiled_file(program: &Program) -> String {
    CompiledFile::write(program, BUILD)
}

/// The program in a compiled file, and the function that `expression` became in its scope.
pub fn open_compiled(
    text: &str,
    expression: Option<&str>,
) -> Result<(Program, Option<FunctionId>), Error> {
    let file = CompiledFile::read(text, BUILD).map_err(|error| error_in(&[], [*error]))?;
    match file.cached.filter(|_| expression.is_none()) {
        Some(program) => Ok((program, None)),
        None => compile_stored(&file.sources, file.edition, expression),
    }
}

/// Compiles the sources of a record or a compiled file, as the release that stored them read them.
pub(crate) fn compile_stored(
    sources: &Vec<Source>,
    edition: Edition,
    expression: Option<&str>,
) -> Result<(Program, Option<FunctionId>), Error> {
    let entry = Some(sources.first().map_or("", |source| &source.name));
    let request =
        Request { entry, edition, expression, must_be_scenario: true, ..Request::default() };
    compile(request, sources)
}

/// The program, and the function that the request's expression became; or all the errors.
pub fn compile(
    request: Request<'_>,
    loader: &dyn Loader,
) -> Result<(Program, Option<FunctionId>), Error> {
    let Compilation { program, expression, diagnostics, sources, .. } =
        scn_compile::compile(request, loader);
    program.map(|program| (program, expression)).ok_or_else(|| error_in(&sources, diagnostics))
}

/// The IR behind a scenario.
pub fn program_of(scenario: Scenario) -> Arc<Program> {
    scenario.program
}

/// A program made ready to run with some options set by name.
pub fn rules_with<'a>(
    program: Arc<Program>,
    settings: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<Arc<Rules>, Error> {
    let mut options = program.default_options();
    for (name, text) in settings {
        let (option, value) =
            parse_option(&program, name, text).map_err(|fault| error_in(&[], [*fault]))?;
        options[option.index()] = value;
    }
    Rules::new(program.clone(), options).map_err(|fault| error_in(&program.sources, [*fault]))
}
