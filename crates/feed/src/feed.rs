//! What is pushed to one reader: each key of the state, when it changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use scn_engine::{PictureView, Reader, View};
use scn_render::svg;
use scn_rulebook::Rulebook;
use scn_umpire::{Answer, LogCursor, LogUpdate, MessageCursor, Query, Refusal, Scene, Umpire, Who};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use ts_rs::TS;

/// Values are kept as text, which is far quicker to make and compare than a tree.
type Fields = BTreeMap<String, Box<RawValue>>;

/// What the host knows of a game and its umpire does not.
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
    /// All that has been sent, but for the log and the messages.
    sent: Fields,
    /// Kept so that one which has not changed is not drawn again.
    scene: Option<Scene>,
    rulebook: Option<Arc<Rulebook>>,
    /// None until this game's log has been sent.
    cursor: Option<LogCursor>,
    messages: MessageCursor,
    /// Each is sent once, since it may be far larger than all the rest.
    pictures: Vec<PictureView>,
}

impl Feed {
    /// The answer to a query, as the page takes it.
    pub fn answer(
        &self,
        umpire: &mut Umpire,
        who: Who,
        query: &Query,
    ) -> Result<Box<RawValue>, Refusal> {
        Ok(match umpire.query(who, query)? {
            Answer::Moment(moment) => {
                let new = moment.view.pictures().filter(|&it| !self.pictures.contains(it));
                let mut fields = flattened(&moment, &moment.view, None);
                fields.extend(picture_field(new));
                text_of(&fields)
            }
            answer => text_of(&answer),
        })
    }

    /// All that has been sent so far as one event, for a page that has just opened.
    pub fn whole(&self, umpire: &Umpire, who: Who) -> String {
        let mut whole = self.sent.clone();
        whole.insert("log".to_owned(), text_of(&whole_log(umpire, who, &mut LogCursor::default())));
        let messages = umpire.messages_since(who, &mut MessageCursor::default());
        whole.extend(messages.into_iter().flat_map(|update| fields_of(&update)));
        whole.extend(picture_field(&self.pictures));
        event(whole)
    }

    /// With no change there is no event, so that traffic tells nothing of others' secret steps.
    pub fn changes(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) -> Option<String> {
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
        (!changes.is_empty()).then(|| event(changes))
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
fn flattened(whole: &impl Serialize, view: &View, sent: Option<&View>) -> Fields {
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
fn picture_field<'a>(
    pictures: impl IntoIterator<Item = &'a PictureView>,
) -> Option<(String, Box<RawValue>)> {
    let markup = svg::picture_definitions(pictures);
    (!markup.is_empty()).then(|| ("pictures".to_owned(), text_of(&markup)))
}

/// Only maps with keys other than strings can fail, and none is sent.
fn text_of(value: &impl Serialize) -> Box<RawValue> {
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

fn event(fields: Fields) -> String {
    text_of(&fields).get().into()
}
