//! What is pushed to the browsers that share a link: each key of the state, when it changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::ws::Utf8Bytes;
use scn_engine::{PictureView, Reader, View};
use scn_render::svg;
use scn_rulebook::Rulebook;
use scn_umpire::{LogCursor, LogUpdate, MessageCursor, Scene, Umpire, Who};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::sync::mpsc;
use ts_rs::TS;

pub const MAX_CLIENTS: usize = 32;
/// A client that is so many events behind is dropped. When it comes back it is sent the whole.
const MAX_BACKLOG: usize = 64;

/// Values are kept as text, which is far quicker to make and compare than a tree.
type Fields = BTreeMap<String, Box<RawValue>>;
pub type Events = mpsc::Receiver<Utf8Bytes>;

/// What the server knows of a game and its umpire does not.
pub struct Notices {
    pub game: u64,
    pub problems: Option<String>,
    pub is_outdated: bool,
}

/// What a link is sent beside its scene, its log and its messages.
#[derive(Serialize, TS)]
pub struct LinkState {
    /// It changes when another game takes this one's place.
    game: u64,
    role: Role,
    seats: Vec<SeatState>,
    /// It is large, so it is left out unless it has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(as = "Rulebook")]
    rulebook: Option<Rulebook>,
    /// The scenario's file has a mistake, so the game goes on under the rules from before.
    is_outdated: bool,
    /// Only for the referee.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    problems: Option<Option<String>>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
enum Role {
    Player,
    Spectator,
    Referee,
}

#[derive(Serialize, TS)]
struct SeatState {
    name: String,
    title: String,
    bot: bool,
}

#[derive(Default)]
pub struct Feed {
    clients: Vec<mpsc::Sender<Utf8Bytes>>,
    /// All that the clients have been sent, but for the log and the messages.
    sent: Fields,
    /// Kept so that one which has not changed is not drawn again.
    scene: Option<Scene>,
    rulebook: Option<Arc<Rulebook>>,
    /// None until they have been sent this game's log.
    cursor: Option<LogCursor>,
    messages: MessageCursor,
    /// Each is sent once, since it may be far larger than all the rest.
    pictures: Vec<PictureView>,
}

impl Feed {
    pub fn is_watched(&self) -> bool {
        self.clients.iter().any(|client| !client.is_closed())
    }

    pub fn has_sent(&self, picture: &PictureView) -> bool {
        self.pictures.contains(picture)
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
        whole.insert("log".to_owned(), text_of(&whole_log(umpire, who, &mut LogCursor::default())));
        let messages = umpire.messages_since(who, &mut MessageCursor::default());
        whole.extend(messages.into_iter().flat_map(|update| fields_of(&update)));
        whole.extend(picture_field(&self.pictures));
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
        let pictures_sent = self.pictures.len();
        let mut changes = self.latest(umpire, who, notices);
        changes
            .retain(|key, value| self.sent.get(key).is_none_or(|sent| sent.get() != value.get()));
        self.sent.extend(changes.clone());
        changes.extend(picture_field(&self.pictures[pictures_sent..]));
        let log = match &mut self.cursor {
            Some(cursor) => umpire.log_since(who, cursor),
            unsent => Some(whole_log(umpire, who, unsent.insert(LogCursor::default()))),
        };
        changes.extend(log.map(|log| ("log".to_owned(), text_of(&log))));
        let messages = umpire.messages_since(who, &mut self.messages);
        changes.extend(messages.into_iter().flat_map(|update| fields_of(&update)));
        if !changes.is_empty() && !self.clients.is_empty() {
            let event = event(changes);
            self.clients.retain(|client| client.try_send(event.clone()).is_ok());
        }
    }

    /// Every key that may have changed.
    fn latest(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) -> Fields {
        let role = match who {
            Who::Player(_) => Role::Player,
            Who::Spectator => Role::Spectator,
            Who::Referee => Role::Referee,
        };
        let (rulebook, scene) = (umpire.rulebook(who), umpire.scene(who));
        for picture in scene.view.pictures().chain(rulebook.pictures()) {
            if !self.pictures.contains(picture) {
                self.pictures.push(picture.clone());
            }
        }
        let is_new =
            self.rulebook.replace(rulebook.clone()).is_none_or(|it| !Arc::ptr_eq(&it, &rulebook));
        let mut latest = fields_of(&LinkState {
            game: notices.game,
            role,
            seats: seats(umpire),
            rulebook: is_new.then(|| Rulebook::clone(&rulebook)),
            is_outdated: notices.is_outdated,
            problems: (who == Who::Referee).then(|| notices.problems.clone()),
        });
        if self.scene.as_ref() != Some(&scene) {
            latest.extend(flattened(
                &scene,
                &scene.view,
                self.scene.as_ref().map(|sent| &sent.view),
            ));
            self.scene = Some(scene);
        }
        latest
    }
}

/// The fields of something that has a `view`, with those of the view and its drawing in its place.
/// What is drawn as it was for the view that was `sent` before may be left out.
pub fn flattened(whole: &impl Serialize, view: &View, sent: Option<&View>) -> Fields {
    let mut fields = fields_of(whole);
    let inner = fields.remove("view").map(|view| fields_of(&view)).unwrap_or_default();
    fields.extend(inner);
    if sent.is_some_and(|sent| sent.map == view.map) {
        fields.extend(fields_of(&svg::board_without_ground(view)));
        fields.remove("ground");
    } else {
        fields.extend(fields_of(&svg::board(view)));
    }
    fields
}

/// The key that adds these pictures to those that the page has, if there are any.
pub fn picture_field<'a>(
    pictures: impl IntoIterator<Item = &'a PictureView>,
) -> Option<(String, Box<RawValue>)> {
    let markup = svg::picture_definitions(pictures);
    (!markup.is_empty()).then(|| ("pictures".to_owned(), text_of(&markup)))
}

/// Only maps with keys other than strings can fail, and none is sent.
pub fn text_of(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).unwrap_or_default()
}

fn fields_of(object: &impl Serialize) -> Fields {
    serde_json::from_str(text_of(object).get()).unwrap_or_default()
}

fn seats(umpire: &Umpire) -> Vec<SeatState> {
    let (rules, people) = (umpire.game().rules(), &umpire.seating().people);
    let seat = |seat| {
        let has_it = |&person| umpire.reader(Who::Player(person)) == Reader::Seat(seat);
        SeatState {
            name: rules.program.side_name(seat).to_owned(),
            title: rules.program[seat].title.clone(),
            bot: !people.iter().any(has_it),
        }
    };
    rules.players().map(seat).collect()
}

fn whole_log(umpire: &Umpire, who: Who, unused: &mut LogCursor) -> LogUpdate {
    umpire.log_since(who, unused).unwrap_or(LogUpdate { keep: 0, lines: Vec::new() })
}

fn event(fields: Fields) -> Utf8Bytes {
    text_of(&fields).get().into()
}

#[cfg(test)]
mod tests {
    use scn_umpire::{Command, Seating};

    use super::*;

    #[test]
    fn a_client_that_does_not_read_is_dropped_and_holds_nobody_up() {
        let lineup = scn_testing::lineup(scn_testing::scenario("classics/pig"), "random");
        let seating = Seating { lineup, people: Vec::new(), real_dice: false };
        let (mut umpire, mut feed) = (Umpire::start(seating, 1).unwrap(), Feed::default());
        let notices = Notices { game: 1, problems: None, is_outdated: false };
        let [idle, mut keen] =
            [(); 2].map(|()| feed.join(&mut umpire, Who::Spectator, &notices).unwrap());
        for number in 0..2 * MAX_BACKLOG {
            keen.try_recv().unwrap();
            assert_eq!(idle.is_closed(), number >= MAX_BACKLOG);
            let message = Command::Message { to: Vec::new(), text: "Hello".to_owned() };
            umpire.command(Who::Referee, &message).unwrap();
            feed.publish(&mut umpire, Who::Spectator, &notices);
        }
    }
}
