//! Serves a game to browsers. One thread owns the game and another the sockets, and all that
//! passes from the first to the second is what some link's holder may know.
//!
//! Internal to `scn`: nothing here is a stable API.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod address;
mod clients;
mod environment;
mod game_thread;
mod http;
mod links;
mod live_game;
mod problem;
#[cfg(test)]
mod protocol;
mod refused;
mod request;
mod saved_game;
mod setup;

pub use address::PublicUrl;
pub use environment::{Environment, Listing};
pub use problem::Problem;
pub use request::GameRequest;
pub use setup::GameSetup;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use scn_files::RecordFile;
use serde_json::{Value, json};

use crate::address::Address;
use crate::game_thread::{GameHandle, GameThread};
use crate::links::Token;
use crate::saved_game::{LinksFile, SavedGame};

pub struct Config {
    pub listen: IpAddr,
    /// With none, it is the saved game's, or else any that is free.
    pub port: Option<u16>,
    pub url: Option<PublicUrl>,
    pub save: Option<PathBuf>,
    /// With no scenario, there is a lobby.
    pub request: GameRequest,
}

pub struct Server {
    handle: GameHandle,
    base: String,
    host: Option<Token>,
    thread: JoinHandle<()>,
}

impl Server {
    /// When this returns the links work, and with a file to save in they are on disk.
    pub fn start(config: Config, environment: Arc<dyn Environment>) -> Result<Self, Problem> {
        let Config { listen, port, url, save, request } = config;
        // A mistake in the scenario leaves no empty file behind.
        let is_new = save.as_ref().is_none_or(|path| !path.exists());
        let mut setup = if is_new { request.setup(&*environment)? } else { None };
        let file = save.as_deref().map(RecordFile::open).transpose()?;
        let saved = file.as_ref().map(SavedGame::read).transpose()?.flatten();
        if !is_new && saved.is_none() {
            setup = request.setup(&*environment)?;
        }

        let links_file = saved.as_ref().and_then(|saved| saved.links_file.as_ref());
        let listener = address::bind(
            listen,
            port,
            links_file.map(|links_file| links_file.port),
            &*environment,
        )?;
        let address = Address::of(&listener, url)?;
        let host = match (&request.scenario, links_file) {
            (Some(_), _) => None,
            (None, Some(LinksFile { host: Some(host), .. })) => Some(host.clone()),
            (None, _) => Some(Token::new()?),
        };

        let settings = game_thread::Settings {
            environment: environment.clone(),
            save,
            port: address.port(),
            host: host.clone(),
        };
        let (handle, thread) = GameThread::open(settings, file)?;
        handle.wait_for(move |thread| match (saved, setup) {
            (Some(saved), _) => thread.resume(saved, &request),
            (None, Some(setup)) => thread.begin(setup),
            (None, None) => Ok(()),
        })??;
        let base = address.base();
        let site = http::Site {
            address,
            base: base.clone(),
            handle: handle.clone(),
            host: host.clone(),
            environment,
        };
        http::spawn(listener, site)?;
        Ok(Self { handle, base, host, thread })
    }

    /// `seats`; with a game also `title`, `spectator` and `referee`; with a lobby also `host`.
    pub fn links(&self) -> Value {
        let game = self.handle.links().map(|links| json!(links.published(&self.base)));
        let mut links = game.unwrap_or_else(|| json!({ "seats": {} }));
        if let Some(host) = &self.host {
            links["host"] = format!("{}/host/{}", self.base, host.as_str()).into();
        }
        links
    }

    /// Starts the game again under other rules. A seat that is still there keeps its link.
    pub fn restart(&self, setup: GameSetup) -> Result<(), Problem> {
        self.handle.wait_for(move |thread| thread.restart(setup))?
    }

    /// Shows the referee what is wrong with the scenario's files, or that nothing is.
    pub fn show_diagnostics(&self, text: Option<String>, is_outdated: bool) -> Result<(), Problem> {
        self.handle.wait_for(move |thread| thread.show_diagnostics(text, is_outdated))
    }

    /// Only a mistake in this program makes it false.
    pub fn is_running(&self) -> bool {
        !self.thread.is_finished()
    }
}
