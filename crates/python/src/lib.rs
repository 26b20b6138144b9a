//! `scn._core`, on which the Python package is a thin layer. Whatever has a shape passes as JSON.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod agents;
mod errors;
mod game;
mod scenario;
mod studies;
mod waiting;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::agents::{Arena, Episode};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::scenario::{Scenario, odds};
    #[pymodule_export]
    use crate::studies::{check_output, perform, study, write_output};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Two builds with the same one play and learn alike.
    #[pymodule_export]
    const BUILD: &str = scn::internal::PLAY_BUILD;

    #[pyfunction]
    fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| scn::internal::run_command(words))
    }
}
