//! What is pushed to the browsers that share a link: each key of the state, when it changes.

use axum::body::Bytes;
use scn_engine::{Reader, View};
use scn_umpire::{LogCursor, LogUpdate, Scene, Umpire, Who};
use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::sync::mpsc;

pub const MAX_CLIENTS: usize = 32;
/// A client that is so many events behind is dropped. When it comes back it is sent the whole.
const MAX_BACKLOG: usize = 64;

type Fields = Map<String, Value>;
pub type Events = mpsc::Receiver<Bytes>;

/// What the server knows of a game and its umpire does not.
pub struct Notices {
    pub game: u64,
    pub problems: Option<String>,
}

#[derive(Default)]
pub struct Feed {
    clients: Vec<mpsc::Sender<Bytes>>,
    /// All that the clients have been sent, but for the log.
    sent: Fields,
    /// Kept so that one which has not changed is not drawn again.
    scene: Option<Scene>,
    /// None until they have been sent this game's log.
    cursor: Option<LogCursor>,
}

impl Feed {
    pub fn is_watched(&self) -> bool {
        self.clients.iter().any(|client| !client.is_closed())
    }

    /// The next event holds everything, as it must for another game.
    pub fn start_over(&mut self) {
        *self = Self { clients: std::mem::take(&mut self.clients), ..Self::default() };
    }

    /// None if the link has as many clients as it may.
    pub fn join(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) -> Option<Events> {
        self.catch_up(umpire, who, notices);
        if self.clients.len() >= MAX_CLIENTS {
            return None;
        }
        let mut whole = self.sent.clone();
        whole.insert("log".to_owned(), json!(whole_log(umpire, who, &mut LogCursor::default())));
        let (client, events) = mpsc::channel(MAX_BACKLOG);
        client.try_send(event(whole)).ok()?;
        self.clients.push(client);
        Some(events)
    }

    pub fn publish(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) {
        if self.is_watched() {
            self.catch_up(umpire, who, notices);
        }
    }

    /// With no change there is no event, so that traffic tells nothing of others' secret steps.
    fn catch_up(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) {
        self.clients.retain(|client| !client.is_closed());
        let mut changes = self.latest(umpire, who, notices);
        changes.retain(|key, value| self.sent.get(key) != Some(value));
        self.sent.extend(changes.clone());
        let log = match &mut self.cursor {
            Some(cursor) => umpire.log_since(who, cursor),
            unsent => Some(whole_log(umpire, who, unsent.insert(LogCursor::default()))),
        };
        changes.extend(log.map(|log| ("log".to_owned(), json!(log))));
        if !changes.is_empty() && !self.clients.is_empty() {
            let event = event(changes);
            self.clients.retain(|client| client.try_send(event.clone()).is_ok());
        }
    }

    /// Every key that may have changed.
    fn latest(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) -> Fields {
        let mut latest = fields_of(json!({
            "game": notices.game,
            "role": match who {
                Who::Player(_) => "player",
                Who::Spectator => "spectator",
                Who::Referee => "referee",
            },
            "seats": seats(umpire),
            "rulebook": umpire.rulebook(who),
            "messages": umpire.messages(who).collect::<Vec<_>>(),
        }));
        if who == Who::Referee {
            latest.insert("problems".to_owned(), json!(notices.problems));
        }
        let scene = umpire.scene(who);
        if self.scene.as_ref() != Some(&scene) {
            latest.extend(flattened(&scene, &scene.view));
            self.scene = Some(scene);
        }
        latest
    }
}

/// The fields of something that has a `view`, with those of the view and its drawing in its place.
pub fn flattened(whole: &impl Serialize, view: &View) -> Fields {
    let mut fields = fields_of(json!(whole));
    let inner = fields.remove("view").map(fields_of).unwrap_or_default();
    fields.extend(inner);
    fields.extend(fields_of(json!(scn_render::svg::board(view))));
    fields
}

fn fields_of(value: Value) -> Fields {
    if let Value::Object(fields) = value { fields } else { Fields::new() }
}

fn seats(umpire: &Umpire) -> Vec<Value> {
    let (rules, people) = (umpire.game().rules(), &umpire.seating().people);
    let seat = |seat| {
        let has_it = |&person| umpire.reader(Who::Player(person)) == Reader::Seat(seat);
        json!({
            "name": rules.program.side_name(seat),
            "title": rules.program[seat].title,
            "bot": !people.iter().any(has_it),
        })
    };
    rules.players().map(seat).collect()
}

fn whole_log(umpire: &Umpire, who: Who, unused: &mut LogCursor) -> LogUpdate {
    umpire.log_since(who, unused).unwrap_or(LogUpdate { keep: 0, lines: Vec::new() })
}

/// JSON has no line ends, so it is one line of data.
fn event(fields: Fields) -> Bytes {
    let mut bytes = b"data: ".to_vec();
    // Writing a value to memory cannot fail.
    serde_json::to_writer(&mut bytes, &fields).ok();
    bytes.extend(b"\n\n");
    bytes.into()
}
