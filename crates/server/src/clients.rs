//! The browsers that share a link.

use axum::extract::ws::Utf8Bytes;
use scn_feed::{Feed, Notices};
use scn_umpire::{Umpire, Who};
use tokio::sync::mpsc;

pub const MAX_CLIENTS: usize = 32;
/// A client that is so many events behind is dropped. When it comes back it is sent the whole.
const MAX_BACKLOG: usize = 64;

pub type Events = mpsc::Receiver<Utf8Bytes>;

#[derive(Default)]
pub struct Clients {
    senders: Vec<mpsc::Sender<Utf8Bytes>>,
    pub feed: Feed,
}

impl Clients {
    pub fn is_watched(&self) -> bool {
        self.senders.iter().any(|client| !client.is_closed())
    }

    /// The next event holds everything, as it must for another game.
    pub fn start_over(&mut self) {
        self.feed = Feed::default();
    }

    /// None if the link has as many clients as it may.
    pub fn join(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) -> Option<Events> {
        self.catch_up(umpire, who, notices);
        if self.senders.len() >= MAX_CLIENTS {
            return None;
        }
        let (client, events) = mpsc::channel(MAX_BACKLOG);
        client.try_send(self.feed.whole(umpire, who).into()).ok()?;
        self.senders.push(client);
        Some(events)
    }

    pub fn publish(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) {
        if self.is_watched() {
            self.catch_up(umpire, who, notices);
        }
    }

    fn catch_up(&mut self, umpire: &mut Umpire, who: Who, notices: &Notices) {
        self.senders.retain(|client| !client.is_closed());
        if let Some(event) = self.feed.changes(umpire, who, notices).map(Utf8Bytes::from) {
            self.senders.retain(|client| client.try_send(event.clone()).is_ok());
        }
    }
}

#[cfg(test)]
mod tests {
    use scn_umpire::{Command, Seating};

    use super::*;

    #[test]
    fn a_client_that_does_not_read_is_dropped_and_holds_nobody_up() {
        let lineup = scn_testing::lineup(scn_testing::scenario("classics/pig"), "random");
        let seating = Seating { lineup, people: Vec::new(), real_dice: false };
        let (mut umpire, mut clients) = (Umpire::start(seating, 1).unwrap(), Clients::default());
        let notices = Notices { game: 1, problems: None, is_outdated: false };
        let [idle, mut keen] =
            [(); 2].map(|()| clients.join(&mut umpire, Who::Spectator, &notices).unwrap());
        for number in 0..2 * MAX_BACKLOG {
            keen.try_recv().unwrap();
            assert_eq!(idle.is_closed(), number >= MAX_BACKLOG);
            let message = Command::Message { to: Vec::new(), text: "Hello".to_owned() };
            umpire.command(Who::Referee, &message).unwrap();
            clients.publish(&mut umpire, Who::Spectator, &notices);
        }
    }
}
