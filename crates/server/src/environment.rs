//! What the server needs from the program that runs it.

use std::sync::Arc;

use scn_engine::{Record, Rules};
use serde::Serialize;
use ts_rs::TS;

use crate::Problem;

/// Scenario files, lessons for bots, and the host's terminal.
pub trait Environment: Send + Sync {
    /// Those that the lobby offers.
    fn scenarios(&self) -> Vec<Listing>;

    fn open(&self, scenario: &str, options: &[(String, String)]) -> Result<Arc<Rules>, Problem>;

    /// The rules that a record was played under.
    fn rules_of(&self, record: &Record) -> Result<Arc<Rules>, Problem>;

    /// The same rules, with what bots have taught themselves of them. It can take some seconds.
    fn attach_lesson(&self, rules: &Arc<Rules>) -> Result<Arc<Rules>, Problem>;

    /// Says something to whoever started the server.
    fn tell(&self, news: &str);
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Listing {
    pub name: String,
    pub title: String,
    pub story: String,
}
