//! Serves a game to browsers. One thread owns the game and another the sockets, and all that
//! passes from the first to the second is what some link's holder may know.
//!
//! Internal to `scn`: nothing here is a stable API.

mod address;
mod description;
mod feed;
mod hall;
mod http;
mod links;
mod plan;
mod problem;
mod resumption;
mod store;
mod table;

pub use address::PublicUrl;
pub use plan::Plan;
pub use problem::Problem;
pub use resumption::Wishes;
pub use store::Store;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use scn_engine::{Record, Rules};
use serde::Serialize;
use serde_json::{Value, json};

use crate::address::Address;
use crate::hall::{Hall, Porter};
use crate::links::Token;
use crate::store::Ledger;

/// Room for the deepest nesting that the compiler allows.
const STACK_SIZE: usize = 64 << 20;

/// The world outside the server.
pub trait Surroundings: Send + Sync {
    /// Those that the lobby offers.
    fn scenarios(&self) -> Vec<Listing>;

    fn open(&self, scenario: &str, options: &[(String, String)]) -> Result<Arc<Rules>, Problem>;

    /// The rules that a record was played under.
    fn rules_of(&self, record: &Record) -> Result<Arc<Rules>, Problem>;

    /// Says something to whoever started the server.
    fn tell(&self, news: &str);
}

#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub name: String,
    pub title: String,
    pub story: String,
}

pub struct Config {
    pub listen: IpAddr,
    /// With none, it is the saved game's, or else any that is free.
    pub port: Option<u16>,
    pub url: Option<PublicUrl>,
    pub save: Option<PathBuf>,
    /// With no scenario, there is a lobby.
    pub wishes: Wishes,
}

pub struct Server {
    porter: Porter,
    base: String,
    host: Option<Token>,
    game_thread: JoinHandle<()>,
}

impl Server {
    /// When this returns the links work, and with a file to save in they are on disk.
    pub fn start(config: Config, outside: Arc<dyn Surroundings>) -> Result<Self, Problem> {
        let Config { listen, port, url, save, wishes } = config;
        // A mistake in the scenario leaves no empty file behind.
        let is_new = save.as_ref().is_none_or(|path| !path.exists());
        let mut plan = if is_new { wishes.plan(&*outside)? } else { None };
        let store = save.as_deref().map(Store::open).transpose()?;
        let saved = store.as_ref().map(Store::saved_game).transpose()?.flatten();
        if !is_new && saved.is_none() {
            plan = wishes.plan(&*outside)?;
        }

        let ledger = saved.as_ref().and_then(|saved| saved.ledger.as_ref());
        let listener = address::bind(listen, port, ledger.map(|ledger| ledger.port), &*outside)?;
        let address = Address::of(&listener, url)?;
        let host = match (&wishes.scenario, ledger) {
            (Some(_), _) => None,
            (None, Some(Ledger { host: Some(host), .. })) => Some(host.clone()),
            (None, _) => Some(Token::new()?),
        };

        let venue = hall::Venue {
            outside: outside.clone(),
            save,
            port: address.port(),
            host: host.clone(),
        };
        let (porter, game_thread) = Hall::open(venue, store)?;
        porter.wait_for(move |hall| match (saved, plan) {
            (Some(saved), _) => hall.resume(saved, &wishes),
            (None, Some(plan)) => hall.begin(plan),
            (None, None) => Ok(()),
        })??;
        let base = address.base();
        http::spawn(listener, http::Site::new(address, porter.clone(), host.clone(), outside))?;
        Ok(Self { porter, base, host, game_thread })
    }

    /// `seats`; with a game also `title`, `spectator` and `referee`; with a lobby also `host`.
    pub fn links(&self) -> Value {
        let game = self.porter.links().map(|links| links.published(&self.base));
        let mut links = game.unwrap_or_else(|| json!({ "seats": {} }));
        if let Some(host) = &self.host {
            links["host"] = format!("{}/host/{}", self.base, host.as_str()).into();
        }
        links
    }

    /// Starts the game again under other rules. A seat that is still there keeps its link.
    pub fn restart(&self, plan: Plan) -> Result<(), Problem> {
        self.porter.wait_for(move |hall| hall.restart(plan))?
    }

    /// Shows the referee what is wrong with the scenario's files, or that nothing is.
    pub fn show_diagnostics(&self, text: Option<String>) -> Result<(), Problem> {
        self.porter.wait_for(move |hall| hall.show_diagnostics(text))
    }

    /// Only a mistake in this program makes it false.
    pub fn is_running(&self) -> bool {
        !self.game_thread.is_finished()
    }
}
