//! What went wrong, and where in the text, as the page shows it.

use scn_compile::{BUNDLED, Compilation};
use scn_diagnostic::{Diagnostic, Source, Span};
use scn_engine::Fault;
use scn_ir::Program;
use serde::Serialize;
use ts_rs::TS;

const MOST_SHOWN: usize = 20;

pub type Answer<T> = Result<T, Problems>;

#[derive(Debug, Default, Serialize, TS)]
pub struct Problems(pub Vec<Problem>);

#[derive(Debug, Serialize, TS)]
pub struct Problem {
    pub message: String,
    pub hints: Vec<String>,
    pub passage: Option<Passage>,
}

/// Its offsets count as JavaScript's do, in units of UTF-16.
#[derive(Debug, PartialEq, Serialize, TS)]
pub struct Passage {
    pub file: String,
    pub line: usize,
    pub from: usize,
    pub to: usize,
}

impl Passage {
    /// None where no editor could show it: in a workbook, or in what a bot has learned.
    pub fn of(span: Span, sources: &[Source]) -> Option<Self> {
        let source = sources.get(span.file as usize)?;
        let units = |offset: u32| Some(source.text.get(..offset as usize)?.encode_utf16().count());
        let (from, to) = (units(span.start)?, units(span.end)?);
        let is_file =
            source.path() == source.name && source.name.contains('.') && !source.is_attached();
        let line = source.position(span.start).line;
        is_file.then(|| Self { file: source.name.clone(), line, from, to })
    }
}

impl Problems {
    pub fn of<'a>(all: impl IntoIterator<Item = &'a Diagnostic>, sources: &[Source]) -> Self {
        let problem = |found: &Diagnostic| {
            let passages =
                || found.labels.iter().filter_map(|(span, _)| Passage::of(*span, sources));
            let labels = found.labels.iter().map(|(_, label)| label).filter(|it| !it.is_empty());
            // There is no command line here.
            let hints = labels
                .chain(&found.hints)
                .filter(|it| !it.contains("`--") && !it.contains("`scn "));
            Problem {
                message: found.message.clone(),
                hints: hints.cloned().collect(),
                passage: passages()
                    .find(|it| !it.file.starts_with(BUNDLED))
                    .or_else(|| passages().next()),
            }
        };
        Self(all.into_iter().take(MOST_SHOWN).map(problem).collect())
    }

    pub fn errors_of(compilation: &Compilation) -> Self {
        Self::of(compilation.diagnostics.iter().filter(|it| it.is_error()), &compilation.sources)
    }

    pub fn within(program: &Program) -> impl Fn(Fault) -> Self {
        |fault| Self::of([&*fault], &program.sources)
    }
}

impl From<String> for Problems {
    fn from(message: String) -> Self {
        Self(vec![Problem { message, hints: Vec::new(), passage: None }])
    }
}

impl From<&str> for Problems {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

/// For one that points into no source.
impl From<Fault> for Problems {
    fn from(fault: Fault) -> Self {
        Self::of([&*fault], &[])
    }
}

impl From<scn::Error> for Problems {
    fn from(error: scn::Error) -> Self {
        let (diagnostics, sources) = scn::internal::parts(&error);
        Self::of(diagnostics, sources)
    }
}
