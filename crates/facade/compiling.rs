//! From a file, a text or stored sources to rules that are ready to play.

use std::sync::Arc;

use scn_compile::{BUNDLED, Compilation, Loader, Request};
use scn_diagnostic::Source;
use scn_engine::{Rules, parse_option};
use scn_ir::{CompiledFile, Edition, FunctionId, Program};

use crate::error::{Error, error_in};
use crate::files::Files;

/// Tells this build from any other that might compile a source differently.
const BUILD: &str = env!("SCN_BUILD");

/// One source held in memory, beside the bundled files and perhaps the disk.
pub struct InMemory<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub reads_disk: bool,
}

impl InMemory<'_> {
    fn reaches(&self, name: &str) -> bool {
        self.reads_disk || name.starts_with(BUNDLED)
    }
}

impl Loader for InMemory<'_> {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        match name {
            _ if name == self.name => Ok(Some(self.text.to_owned())),
            _ if self.reaches(name) => Files.read(name),
            _ => Ok(None),
        }
    }

    fn read_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        if self.reaches(name) { Files.read_bytes(name) } else { Ok(None) }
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
        return compile(request, &InMemory { name, text: &text, reads_disk: true });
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
