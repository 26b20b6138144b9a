//! Numbered actions and arrays, for PettingZoo and OpenSpiel. A step is too short to let go of the GIL for.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use scn_agents::{Payoff, Turn};
use scn_engine::Fault;

use crate::errors::{raised, within};
use crate::scenario::{Options, Scenario, rules};
use crate::waiting::patiently;

/// As OpenSpiel numbers them.
const CHANCE: i64 = -1;
const OVER: i64 = -4;

#[pyclass(frozen)]
pub struct Arena(Arc<scn_agents::Arena>);

#[pymethods]
impl Arena {
    /// `is_for_points` is none to have it judged from the scenario.
    #[new]
    fn new(
        py: Python<'_>,
        scenario: &Scenario,
        options: Options,
        is_for_points: Option<bool>,
    ) -> PyResult<Self> {
        let program = scenario.program.clone();
        let payoff = is_for_points.map(|is_so| if is_so { Payoff::Points } else { Payoff::Wins });
        let work = move |_| {
            scn_agents::Arena::new(rules(program.clone(), &options)?, payoff)
                .map_err(within(&program))
        };
        Ok(Self(Arc::new(patiently(py, work)?.map_err(raised)?)))
    }

    fn players(&self) -> Vec<&str> {
        self.0.player_names()
    }

    fn action_count(&self) -> usize {
        self.0.action_count()
    }

    fn catalogue(&self) -> Vec<String> {
        self.0.catalogue().to_vec()
    }

    fn observation_names(&self) -> Vec<String> {
        self.0.observation_names().to_vec()
    }

    fn is_zero_sum(&self) -> bool {
        self.0.is_zero_sum
    }

    fn greatest_payoff(&self) -> f64 {
        self.0.greatest_payoff
    }

    fn seeded(&self, seed: u64, narrates: bool) -> PyResult<Episode> {
        Episode::around(&self.0, scn_agents::Episode::seeded(self.0.clone(), seed, narrates))
    }

    fn explicit(&self) -> PyResult<Episode> {
        Episode::around(&self.0, scn_agents::Episode::explicit(self.0.clone()))
    }
}

#[pyclass(frozen)]
pub struct Episode {
    arena: Arc<scn_agents::Arena>,
    episode: Mutex<scn_agents::Episode>,
}

fn failed(arena: &scn_agents::Arena) -> impl Fn(Fault) -> PyErr {
    |fault| raised(within(&arena.rules().program)(fault))
}

impl Episode {
    fn around(
        arena: &Arc<scn_agents::Arena>,
        episode: Result<scn_agents::Episode, Fault>,
    ) -> PyResult<Self> {
        Ok(Self { arena: arena.clone(), episode: episode.map_err(failed(arena))?.into() })
    }

    fn get(&self) -> MutexGuard<'_, scn_agents::Episode> {
        self.episode.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn player(&self, index: usize) -> PyResult<usize> {
        let is_one = index < self.arena.rules().players().count();
        is_one
            .then_some(index)
            .ok_or_else(|| PyIndexError::new_err(format!("there is no player {index}")))
    }
}

#[pymethods]
impl Episode {
    fn fork(&self) -> Self {
        Self { arena: self.arena.clone(), episode: self.get().clone().into() }
    }

    fn turn(&self) -> i64 {
        match self.get().turn() {
            Turn::Player(player) => player as i64,
            Turn::Chance(_) => CHANCE,
            Turn::Over => OVER,
        }
    }

    fn outcomes(&self) -> usize {
        if let Turn::Chance(outcomes) = self.get().turn() { outcomes } else { 0 }
    }

    fn legal_actions(&self) -> Vec<usize> {
        self.get().legal_actions().collect()
    }

    fn described_actions(&self) -> Vec<(usize, String, Option<String>)> {
        self.get().described_actions()
    }

    /// Gives whose turn it then is.
    fn apply(&self, action: usize) -> PyResult<i64> {
        self.get().apply(action).map_err(failed(&self.arena))?;
        Ok(self.turn())
    }

    fn payoffs(&self) -> Vec<f64> {
        self.get().payoffs()
    }

    /// The numbers as 32-bit floats, and a byte for each action that says whether the player may take it.
    fn observe<'py>(
        &self,
        py: Python<'py>,
        player: usize,
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let (episode, mut mask) = (self.get(), vec![0; self.arena.action_count()]);
        let numbers = episode.observation(self.player(player)?);
        if episode.turn() == Turn::Player(player) {
            episode.legal_actions().for_each(|action| mask[action] = 1);
        }
        drop(episode);
        let bytes: Vec<[u8; 4]> = numbers.into_iter().map(f32::to_ne_bytes).collect();
        Ok([bytes.as_flattened(), &mask].map(|bytes| PyByteArray::new(py, bytes)))
    }

    fn information_state(&self, player: usize) -> PyResult<String> {
        Ok(self.get().information_state(self.player(player)?))
    }

    fn log(&self) -> Vec<String> {
        self.get().log(None).into_iter().map(String::from).collect()
    }

    /// The map and the forces as text. With no player, it is the referee's.
    fn picture(&self, player: Option<usize>) -> PyResult<String> {
        let view = self.get().view(player.map(|it| self.player(it)).transpose()?);
        Ok(scn_render::text::draw(&view).join("\n"))
    }

    fn draw(&self) -> String {
        scn_render::svg::draw(&self.get().view(None), &self.arena.rules().program.title)
    }
}
