//! From sources to the IR: imports, names, types and effects.
//!
//! Internal to `scn`: nothing here is a stable API.

mod checker;
mod declare;
mod entries;
mod expr;
mod imports;
pub mod index;
mod loader;
mod owners;
mod parsing;
mod scope;
mod stmt;
mod types;

pub use imports::{BUNDLED, TEST_SUFFIX};
pub use loader::Loader;
pub use owners::{has_heading, owner_of};

use std::collections::BTreeSet;

use scn_diagnostic::{Code, Diagnostic, Source, Span};
use scn_ir::{Edition, FunctionId, Program};

use crate::checker::Checker;
use crate::index::{Index, Recorder};

/// The version of the language that this compiler reads.
pub const LANGUAGE_VERSION: i64 = 1;

/// What to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// The first file, by the name that the loader knows it by.
    pub entry: Option<&'a str>,
    /// Also read the test files beside it.
    pub with_tests: bool,
    /// Refuse a pack, or a file with no `scenario` line.
    pub must_be_scenario: bool,
    /// An expression that may throw dice, to compile in the scenario's scope.
    pub expression: Option<&'a str>,
    /// Record what each name stands for.
    pub with_index: bool,
    /// The current one, unless the sources come from a record or a compiled file.
    pub edition: Edition,
}

#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// None if there was an error.
    pub program: Option<Program>,
    /// The function that the request's expression became.
    pub expression: Option<FunctionId>,
    /// In source order, but syntax errors first, since they can be the cause of the others.
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Vec<Source>,
    /// The sources that are the scenario's own, and no part of a pack. None if it is no scenario.
    pub own_files: BTreeSet<u32>,
    /// Empty unless it was asked for. After errors it holds what could still be resolved.
    pub index: Index,
}

pub fn compile(request: Request<'_>, loader: &dyn Loader) -> Compilation {
    let mut loaded = imports::load(request, loader);
    let expression = request.expression.and_then(|text| {
        let source = Source::new("expression", text);
        let parsed = scn_syntax::parse_expression(&source.text, loaded.sources.len() as u32);
        loaded.sources.push(source);
        parsed.map_err(|errors| loaded.diagnostics.extend(errors)).ok()
    });
    let mut diagnostics = std::mem::take(&mut loaded.diagnostics);
    let mut checker = Checker::new(&loaded);
    checker.program.edition = request.edition;
    checker.recorder = request.with_index.then(|| Recorder::new(&loaded.sources));
    if loaded.is_whole || request.with_index {
        checker.check_program();
    }
    let index = checker.take_index().unwrap_or_default();
    if !loaded.is_whole {
        // With a file missing, most names would be unknown for that one reason.
        return Compilation {
            diagnostics,
            sources: loaded.sources,
            index,
            ..Compilation::default()
        };
    }

    let expression = expression.and_then(|expression| checker.lone_expression(&expression));
    if request.must_be_scenario && !checker.is_scenario && loaded.broken_words.is_empty() {
        diagnostics.push(
            Diagnostic::error(
                Code::NotAScenario,
                "this file is not a scenario, so it cannot be played",
            )
            .at(Span::new(0, 0, 0))
            .hint("a scenario has a line such as: scenario \"The Ford\""),
        );
    }
    let own_files = (0..loaded.sources.len() as u32)
        .filter(|file| checker.is_scenario && !loaded.pack_files.contains(file))
        .collect();
    let mut program = checker.program;
    diagnostics.extend(checker.diagnostics.into_iter().map(|mistake| {
        let source = mistake.span().and_then(|span| loaded.sources.get(span.file as usize));
        scn_syntax::advise(mistake, source.map_or("", |source| &source.text))
    }));
    let sound = !diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.sort_by_key(|diagnostic| {
        (diagnostic.code != Code::Syntax, diagnostic.span().map(|span| (span.file, span.start)))
    });
    diagnostics.dedup();
    program.sources.clone_from(&loaded.sources);
    Compilation {
        program: sound.then_some(program),
        expression,
        diagnostics,
        sources: loaded.sources,
        own_files,
        index,
    }
}
