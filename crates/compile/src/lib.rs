//! From sources to the IR: imports, names, types and effects.
//!
//! Each layer uses only those before it: `imports`, `dropping` and `entries` gather the declarations;
//! `types`, `symbols` and `scope` hold what is known of them; `type_rules` and `lookup` answer questions
//! about that; `draft` is the program so far; `expr`, then `stmt`, then `declare` add to it.
//!
//! Internal to `scn`: nothing here is a stable API.

mod declare;
mod described;
mod draft;
mod dropping;
mod entries;
mod errors;
mod expr;
mod file_names;
mod imports;
pub mod index;
mod keys;
mod loader;
mod lookup;
mod namesakes;
mod none_numbers;
mod numbered_sides;
mod owners;
mod picture;
mod scope;
mod sheets;
mod sources;
mod still_needed;
mod stmt;
mod symbols;
mod type_rules;
mod types;

pub use declare::LANGUAGE_VERSION;
pub use file_names::{TEST_SUFFIX, source_stem, spelt_as_listed, test_stem};
pub use imports::{BUNDLED, MAX_BINARY_SIZE, carried_file};
pub use loader::Loader;
pub use owners::{has_heading, owner_of};
pub use picture::examine_picture;
pub use sheets::SheetFormat;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use scn_diagnostic::{Code, Diagnostic, Source, Span};
use scn_ir::{Edition, FunctionId, Program};

use crate::draft::Draft;
use crate::errors::Errors;
use crate::index::{Index, Recorder};
use crate::none_numbers::NoneNumbers;
use crate::sources::Sources;
use crate::symbols::Symbols;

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
    /// Warnings of braces in doc comments and briefs that cannot be filled in.
    pub unfilled: Vec<Diagnostic>,
    pub sources: Vec<Source>,
    /// The sources that are the scenario's own, and no part of a pack or of a scenario that it is
    /// based on. None if it is no scenario.
    pub own_files: BTreeSet<u32>,
    /// For each source that is a sheet, the path in its `use`.
    pub sheet_uses: BTreeMap<u32, Span>,
    /// Empty unless it was asked for. After errors it holds what could still be resolved.
    pub index: Index,
}

pub fn compile(request: Request<'_>, loader: &dyn Loader) -> Compilation {
    let mut loaded = imports::load(request.entry, request.with_tests, request.edition, loader);
    let expression = request.expression.and_then(|text| {
        let source = Source::new("expression", text);
        let parsed = scn_syntax::parse_expression(&source.text, loaded.sources.len() as u32);
        loaded.sources.push(source);
        parsed.map_err(|errors| loaded.diagnostics.extend(errors)).ok()
    });
    let mut diagnostics = std::mem::take(&mut loaded.diagnostics);
    let locate = |it: &mut Diagnostic| sheets::locate(it, &loaded.sheets, &loaded.sources);
    diagnostics.iter_mut().for_each(locate);
    let sheet_uses = loaded.sheets.iter().map(|sheet| (sheet.file, sheet.used_at)).collect();
    let errors = Errors::new(std::mem::take(&mut loaded.broken_words), request.edition);
    numbered_sides::write_out(&mut loaded.declarations, &errors);
    namesakes::give_way(&mut loaded.declarations);
    let sources = &Sources::new(&loaded.sources, &loaded.pack_files, &loaded.depths);
    let recorder = request.with_index.then(RefCell::default);
    let check = |nones: NoneNumbers| {
        recorder.iter().for_each(|it| drop(it.replace(Recorder::new(loaded.sources.clone()))));
        let mut draft = Draft {
            program: Program { edition: request.edition, ..Program::default() },
            symbols: Symbols { full_names: loaded.full_names.clone(), nones, ..Symbols::default() },
            described: described::Described::default(),
            is_table: false,
            sources,
            errors: &errors,
            recorder: recorder.as_ref(),
            define_function: declare::define_function,
            define_costs: declare::define_costs,
            depth: 0,
        };
        let (is_scenario, unfilled) = match loaded.is_whole || request.with_index {
            true => declare::check_all(&mut draft, &loaded.declarations),
            false => (false, Vec::new()),
        };
        let recorded = draft.recorder.take().map(RefCell::take);
        let index = recorded.map(|it| it.finish(&draft.program, &draft.symbols));
        let expression = expression.as_ref().filter(|_| loaded.is_whole);
        let expression = expression.and_then(|it| declare::lone_expression(&mut draft, it));
        (draft, is_scenario, unfilled, index.unwrap_or_default(), expression)
    };
    // Only the rules show which numbers need a flag for `none`. If any does, they are read again.
    let (first, mistakes) = errors.set_aside(|| check(NoneNumbers::default()));
    let (draft, is_scenario, unfilled, index, expression) =
        match first.0.symbols.nones.for_second_reading(&first.0.program) {
            Some(nones) => check(nones),
            None => {
                for mistake in mistakes {
                    errors.report(mistake);
                }
                first
            }
        };
    if !loaded.is_whole {
        // With a file or a map missing, most names would be unknown for that one reason.
        return Compilation {
            diagnostics,
            sources: loaded.sources,
            sheet_uses,
            index,
            ..Compilation::default()
        };
    }

    if request.must_be_scenario && !is_scenario && errors.is_all_read() {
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
        .filter(|file| is_scenario && !loaded.pack_files.contains(file))
        .filter(|&file| !sources.is_inherited(Span::new(file, 0, 0)))
        .collect();
    let mut program = draft.program;
    let mistakes =
        still_needed::explain(errors.take(), &draft.symbols.dropped, &loaded.declarations, sources);
    diagnostics.extend(mistakes.into_iter().map(|mut mistake| {
        locate(&mut mistake);
        let source = mistake.span().and_then(|span| loaded.sources.get(span.file as usize));
        let source = source.filter(|source| source.form.is_rules());
        scn_syntax::advise(mistake, source.map_or("", |source| &source.text))
    }));
    let sound = !diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.sort_by_key(|diagnostic| {
        (diagnostic.code != Code::Syntax, diagnostic.span().map(|span| (span.file, span.start)))
    });
    diagnostics.dedup();
    program.sources.clone_from(&loaded.sources);
    program.load_pictures();
    Compilation {
        program: sound.then_some(program),
        expression,
        diagnostics,
        unfilled,
        sources: loaded.sources,
        own_files,
        sheet_uses,
        index,
    }
}
