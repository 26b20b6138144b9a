//! `scn serve`, through its sockets.

mod client;
mod guards;
mod lobby;
mod pictures;
mod playing;
mod saving;
mod secrecy;

use serde_json::{Value, json};

use self::client::*;
use crate::support::*;

/// `line` is what follows `scn serve`.
fn serve_in(folder: &Folder, line: &str) -> Served {
    let words: Vec<&str> = ["serve"].into_iter().chain(line.split_whitespace()).collect();
    Served::start(folder.command(&words))
}

fn serve(line: &str) -> Served {
    let words: Vec<&str> = ["serve"].into_iter().chain(line.split_whitespace()).collect();
    Served::start(command(ROOT.as_ref(), &words))
}

fn options(state: &Value) -> &[Value] {
    state["decision"]["options"].as_array().map_or(&[], Vec::as_slice)
}

/// The first of the people who has a decision to make, and what they see.
fn asked(server: &Served) -> Option<(&str, Value)> {
    let mut states = server.seats().into_iter().map(|seat| (seat, server.link(seat).state()));
    states.find(|(_, state)| !options(state).is_empty())
}

impl Link {
    fn get(&self, route: &str) -> Reply {
        self.request(route, "", "").unwrap()
    }

    fn choose_first(&self) -> Reply {
        let state = self.state();
        self.post("/command", choosing(&state, &options(&state)[0]["choice"]))
    }

    fn say(&self, to: &[&str], text: &str) {
        self.post("/command", json!({ "do": "message", "to": to, "text": text })).json();
    }
}

impl Reply {
    #[track_caller]
    fn is_refused(&self, status: u16, words: &str) {
        let body: Value = serde_json::from_str(&self.body).unwrap();
        let has_words = body["reason"].as_str().is_some_and(|reason| reason.contains(words));
        assert!(self.status == status && has_words, "{} {body}", self.status);
    }
}

/// A test for [`Events::until`]. A message to everyone marks a place in each stream.
fn has_heard(text: &str) -> impl Fn(&Value) -> bool {
    move |state| state["messages"].as_array().unwrap().iter().any(|said| said["text"] == text)
}
