//! A compiled scenario, its warnings and its odds.

use std::sync::Arc;

use pyo3::prelude::*;
use scn::internal::{
    Files, compile, compiled_file, open_compiled, program_of, rules_with, scenario_of,
};
use scn_compile::{Compilation, Request};
use scn_engine::Rules;
use scn_ir::Program;

use crate::errors::{listed, raised, within};
use crate::waiting::patiently;

/// Names and values, as `--set` takes them.
pub type Options = Vec<(String, String)>;

#[pyclass(frozen)]
pub struct Scenario {
    pub program: Arc<Program>,
}

pub fn rules(program: Arc<Program>, options: &Options) -> Result<Arc<Rules>, scn::Error> {
    rules_with(program, options.iter().map(|(name, value)| (name.as_str(), value.as_str())))
}

fn stored(program: &Program) -> Request<'_> {
    let entry = program.sources.first().map(|source| source.name.as_str());
    Request { entry, edition: program.edition, ..Request::default() }
}

/// From the sources that it holds, whatever has become of its files.
pub fn compiled_again(program: &Program) -> Compilation {
    scn_compile::compile(stored(program), &program.sources)
}

impl Scenario {
    fn made(
        py: Python<'_>,
        make: impl FnOnce() -> Result<scn::Scenario, scn::Error> + Send + 'static,
    ) -> PyResult<Self> {
        Ok(Self { program: program_of(patiently(py, |_| make())?.map_err(raised)?) })
    }
}

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn open(py: Python<'_>, name: String) -> PyResult<Self> {
        Self::made(py, move || scn::Scenario::open(&name))
    }

    #[staticmethod]
    fn compile(py: Python<'_>, text: String) -> PyResult<Self> {
        Self::made(py, move || scn::Scenario::compile(&text))
    }

    /// Takes what `pack` gave.
    #[staticmethod]
    fn unpack(py: Python<'_>, text: String) -> PyResult<Self> {
        Self::made(py, move || Ok(scenario_of(Arc::new(open_compiled(&text, None)?.0))))
    }

    #[staticmethod]
    fn bundled() -> Vec<&'static str> {
        scn::internal::bundled("scenario").map(|(name, _)| name).collect()
    }

    fn pack(&self) -> String {
        compiled_file(&self.program)
    }

    fn title(&self) -> &str {
        &self.program.title
    }

    fn has_secrets(&self) -> bool {
        scn_umpire::has_secrets(&self.program)
    }

    /// The seats that play to win, and each option with its value.
    fn particulars(&self) -> PyResult<(Vec<String>, Options)> {
        let rules = rules(self.program.clone(), &Vec::new()).map_err(raised)?;
        let players = rules.players().map(|seat| self.program.side_name(seat).to_owned());
        Ok((players.collect(), rules.settings().map(|(name, it)| (name.to_owned(), it)).collect()))
    }

    fn check(&self, py: Python<'_>) -> PyResult<String> {
        let program = self.program.clone();
        patiently(py, move |_| {
            let compilation = compiled_again(&program);
            let found = [compilation.diagnostics.clone(), scn_check::check(&compilation)].concat();
            listed(&found, &compilation.sources)
        })
    }
}

/// Each result as the language writes it, and its chance as "5/18".
#[pyfunction]
pub fn odds(
    py: Python<'_>,
    expression: String,
    scenario: Option<&Scenario>,
    options: Options,
) -> PyResult<Vec<(String, String)>> {
    let program = scenario.map(|scenario| scenario.program.clone());
    let work = move |_| {
        let expression = Some(expression.as_str());
        let (program, function) = match &program {
            Some(program) => compile(Request { expression, ..stored(program) }, &program.sources)?,
            None => compile(Request { expression, ..Request::default() }, &Files)?,
        };
        let (rules, Some(function)) = (rules(Arc::new(program), &options)?, function) else {
            return Ok(Vec::new());
        };
        let odds = scn_playtest::odds::after_setup(rules.clone(), function);
        let outcomes = odds.map_err(within(&rules.program))?.0.outcomes.into_iter();
        Ok(outcomes.map(|outcome| (outcome.value, outcome.chance.to_string())).collect())
    };
    patiently(py, work)?.map_err(raised)
}
