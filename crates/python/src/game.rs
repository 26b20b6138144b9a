//! The library's `Game`.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use scn::internal::scenario_of;
use scn::{Choice, Error, Step};
use serde_json::{Value, json};

use crate::errors::raised;
use crate::scenario::{Options, Scenario};
use crate::waiting::patiently;

#[pyclass(frozen)]
pub struct Game(Arc<Mutex<scn::Game>>);

impl Game {
    fn made(
        py: Python<'_>,
        make: impl FnOnce() -> Result<scn::Game, Error> + Send + 'static,
    ) -> PyResult<Self> {
        Ok(Self(Arc::new(Mutex::new(patiently(py, |_| make())?.map_err(raised)?))))
    }

    fn read<T: Send>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&scn::Game) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| read(&self.0.lock().unwrap_or_else(PoisonError::into_inner))).map_err(raised)
    }

    /// Bots may think for long. After an interrupt they finish their moves, so the game stays whole.
    fn change(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut scn::Game) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<()> {
        let game = self.0.clone();
        let work = move |_| change(&mut game.lock().unwrap_or_else(PoisonError::into_inner));
        patiently(py, work)?.map_err(raised)
    }
}

fn step_json(step: Step) -> Value {
    match step {
        Step::Decision { seat, prompt, options, .. } => {
            let options =
                options.into_iter().map(|it| json!({ "label": it.label, "choice": it.choice }));
            json!({ "seat": seat, "prompt": prompt, "options": Value::from_iter(options) })
        }
        Step::Over { ending, winners, .. } => json!({ "ending": ending, "winners": winners }),
        _ => Value::Null,
    }
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn start(py: Python<'_>, scenario: &Scenario, seed: u64, options: Options) -> PyResult<Self> {
        let scenario = scenario_of(scenario.program.clone());
        Self::made(py, move || {
            let options = options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            scenario.start(seed, &Vec::from_iter(options))
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, record: String) -> PyResult<Self> {
        Self::made(py, move || scn::Game::load(&record))
    }

    fn fork(&self, py: Python<'_>) -> PyResult<Self> {
        let game = self.0.clone();
        Self::made(py, move || game.lock().unwrap_or_else(PoisonError::into_inner).fork())
    }

    fn give_to_bot(&self, py: Python<'_>, seat: String, kind: String) -> PyResult<()> {
        self.change(py, move |game| game.give_to_bot(&seat, &kind))
    }

    fn choose(&self, py: Python<'_>, choice: &str, seat: Option<String>) -> PyResult<()> {
        let choice: Choice = serde_json::from_str(choice)
            .map_err(|_| PyValueError::new_err(format!("{choice} is not an option or a choice")))?;
        self.change(py, move |game| match seat {
            Some(seat) => game.choose_for(&seat, &choice),
            None => game.choose(&choice),
        })
    }

    fn step(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |game| Ok(step_json(game.step()).to_string()))
    }

    fn waiting(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |game| {
            Ok(Value::from_iter(game.waiting().into_iter().map(step_json)).to_string())
        })
    }

    fn result(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |game| Ok(json!(game.result()).to_string()))
    }

    fn view(&self, py: Python<'_>, seat: Option<&str>) -> PyResult<String> {
        self.read(py, |game| Ok(game.view(seat)?.to_string()))
    }

    fn log(&self, py: Python<'_>, seat: Option<&str>) -> PyResult<Vec<String>> {
        self.read(py, |game| Ok(game.log(seat)?.into_iter().map(String::from).collect()))
    }

    fn draw(&self, py: Python<'_>, seat: Option<&str>) -> PyResult<String> {
        self.read(py, |game| game.draw(seat))
    }

    fn save(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |game| Ok(game.save()))
    }

    fn divergence(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.read(py, |game| Ok(game.divergence().map(Error::to_string)))
    }
}
