//! The library's errors, as `scn.Error`.

use pyo3::prelude::*;
use scn::internal::{diagnostic_json, error_in, parts};
use scn_diagnostic::{Diagnostic, Source};
use scn_engine::Fault;
use scn_ir::Program;
use serde_json::Value;

pyo3::import_exception!(scn._errors, Error);

/// As `scn check --json` lists them.
pub fn listed(diagnostics: &[Diagnostic], sources: &[Source]) -> String {
    Value::from_iter(diagnostics.iter().map(|it| diagnostic_json(it, sources))).to_string()
}

pub fn raised(error: scn::Error) -> PyErr {
    with_result(&error, None)
}

/// `result` is what a study found all the same.
pub fn with_result(error: &scn::Error, result: Option<String>) -> PyErr {
    let (diagnostics, sources) = parts(error);
    Error::new_err((error.to_string().trim_end().to_owned(), listed(diagnostics, sources), result))
}

pub fn within(program: &Program) -> impl Fn(Fault) -> scn::Error {
    |fault| error_in(&program.sources, [*fault])
}
