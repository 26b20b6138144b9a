use std::fmt;

use scn_diagnostic::{Code, Diagnostic, Source, render_all};
use serde_json::{Value, json};

/// What is wrong with a scenario, an option, a move or a saved game.
///
/// Its `Display` shows each problem with its line of source and a hint.
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    sources: Vec<Source>,
}

impl Error {
    /// The code of the first problem, such as `unknown-name` or `illegal-move`.
    pub fn code(&self) -> &str {
        self.diagnostics.first().map_or("", |diagnostic| diagnostic.code.name())
    }
}

/// An error that points into these sources.
pub fn error_in(sources: &[Source], diagnostics: impl IntoIterator<Item = Diagnostic>) -> Error {
    Error { diagnostics: diagnostics.into_iter().collect(), sources: sources.to_vec() }
}

/// An error with no place in any source.
pub fn error_about(code: Code, message: String) -> Error {
    error_in(&[], [Diagnostic::error(code, message)])
}

/// An error's diagnostics, and the sources that they point into.
pub fn parts(error: &Error) -> (&[Diagnostic], &[Source]) {
    (&error.diagnostics, &error.sources)
}

/// As `scn check --json` lists it.
pub fn diagnostic_json(diagnostic: &Diagnostic, sources: &[Source]) -> Value {
    let place = diagnostic.span().and_then(|span| {
        sources.get(span.file as usize).map(|source| (source, source.position(span.start)))
    });
    json!({
        "severity": diagnostic.severity,
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "file": place.map(|(source, _)| &source.name),
        "line": place.map(|(_, position)| position.line),
        "column": place.map(|(_, position)| position.column),
        "hints": diagnostic.hints,
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render_all(&self.diagnostics, &self.sources, false))
    }
}

/// The same as `Display`, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
