use std::fmt;

use scn_diagnostic::{Code, Diagnostic, Source, render_all};
use scn_engine::Fault;

/// What went wrong, for the host or the referee. It may quote the scenario.
#[derive(Debug)]
pub struct Problem {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Vec<Source>,
}

impl Problem {
    /// The system has refused something that a server needs.
    pub(crate) fn cannot_serve(why: impl fmt::Display) -> Self {
        Diagnostic::error(Code::Unwritable, format!("cannot serve the game: {why}")).into()
    }

    pub(crate) fn within(fault: Diagnostic, sources: &[Source]) -> Self {
        Self { diagnostics: vec![fault], sources: sources.to_vec() }
    }
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], sources: Vec::new() }
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        (*fault).into()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(render_all(&self.diagnostics, &self.sources, false).trim_end())
    }
}
