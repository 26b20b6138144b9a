//! One game and those who follow it. Nothing is shown or acknowledged before it is saved.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use scn_engine::Record;
use scn_feed::{Feed, Notices};
use scn_files::RecordFile;
use scn_umpire::{Command, Query, Umpire, Who};
use serde_json::value::RawValue;

use crate::clients::{Clients, Events, MAX_CLIENTS};
use crate::links::{Holder, Links, Token};
use crate::refused::Refused;
use crate::{Environment, Problem};

/// Bots start no decision after playing for so long, until the waiting requests are answered.
const BOT_SLICE: Duration = Duration::from_millis(10);
/// How often a long run of bots' moves is shown, and the pause after each when no person plays.
const UPDATE_INTERVAL: Duration = Duration::from_millis(300);
const SAVE_RETRY: Duration = Duration::from_secs(3);

pub struct LiveGame {
    umpire: Umpire,
    pub links: Links,
    pub file: Option<RecordFile>,
    environment: Arc<dyn Environment>,
    number: u64,
    feeds: Vec<(Token, Clients)>,
    /// When the bots next play, if they may have something to do.
    bots_due: Option<Instant>,
    shown: Instant,
    diagnostics: Option<String>,
    /// The diagnostics hold an error, so the scenario's latest text is not the one in play.
    is_outdated: bool,
    save_failure: Option<String>,
    /// The fault that has stopped the game, once the host has been told.
    told_fault: Option<String>,
}

impl LiveGame {
    pub fn new(
        mut umpire: Umpire,
        links: Links,
        file: Option<RecordFile>,
        environment: Arc<dyn Environment>,
        earlier: Option<LiveGame>,
    ) -> Self {
        let number = earlier.as_ref().map_or(1, |game| game.number + 1);
        umpire.set_game_number(number);
        let mut feeds = earlier.map(|game| game.feeds).unwrap_or_default();
        feeds.retain(|(token, _)| links.holder(token.as_str()).is_some());
        feeds.iter_mut().for_each(|(_, feed)| feed.start_over());
        let mut game = Self {
            umpire,
            links,
            file,
            environment,
            number,
            feeds,
            bots_due: None,
            shown: Instant::now(),
            diagnostics: None,
            is_outdated: false,
            save_failure: None,
            told_fault: None,
        };
        game.publish();
        game.bots_due = Some(Instant::now());
        game
    }

    fn who(&self, token: &str) -> Result<Who, Refused> {
        match self.links.holder(token).ok_or_else(Refused::unknown_link)? {
            Holder::Referee => Ok(Who::Referee),
            Holder::Spectator => Ok(Who::Spectator),
            Holder::Seat(name) => (self.umpire.game().rules().party_named(name).map(Who::Player))
                .map_err(|_| Refused::unknown_link()),
        }
    }

    pub fn join(&mut self, token: Token) -> Result<Events, Refused> {
        let who = self.who(token.as_str())?;
        self.save();
        let known = self.feeds.iter().position(|(other, _)| other.is(token.as_str()));
        let index = known.unwrap_or_else(|| {
            self.feeds.push((token, Clients::default()));
            self.feeds.len() - 1
        });
        let notices = self.notices();
        self.feeds[index].1.join(&mut self.umpire, who, &notices).ok_or_else(|| {
            let reason = format!("this link is already open in {MAX_CLIENTS} places");
            Refused::new(StatusCode::TOO_MANY_REQUESTS, reason)
        })
    }

    pub fn command(&mut self, token: &Token, command: &Command) -> Result<(), Refused> {
        let who = self.who(token.as_str())?;
        // A refusal's reason tells of the position too.
        self.save();
        self.umpire.prepare_deputy(who, command, |rules| self.environment.attach_lesson(rules))?;
        self.umpire.command(who, command)?;
        self.bots_due.get_or_insert_with(Instant::now);
        // Shown as one change, a move does not betray that a bot let it by.
        if !self.has_slow_bots() && !self.is_bots_alone() {
            self.play_slice();
        }
        let is_saved = self.publish();
        let reason = "the server cannot save the game, so nothing was done; tell the host";
        is_saved.then_some(()).ok_or_else(|| Refused::new(StatusCode::INSUFFICIENT_STORAGE, reason))
    }

    pub fn query(&mut self, token: &Token, query: &Query) -> Result<Box<RawValue>, Refused> {
        let who = self.who(token.as_str())?;
        self.save();
        let (link, unused) =
            (self.feeds.iter().find(|it| it.0.is(token.as_str())), Feed::default());
        Ok(link.map_or(&unused, |(_, clients)| &clients.feed).answer(
            &mut self.umpire,
            who,
            query,
        )?)
    }

    pub fn show_diagnostics(&mut self, text: Option<String>, is_outdated: bool) {
        (self.diagnostics, self.is_outdated) = (text, is_outdated);
        self.publish();
    }

    fn is_bots_alone(&self) -> bool {
        self.umpire.seating().people.is_empty()
    }

    /// A person's move is not kept waiting for the reply of a bot that searches.
    fn has_slow_bots(&self) -> bool {
        self.umpire.seating().lineup.has_search()
    }

    /// A game of bots alone waits for someone to watch it.
    pub fn bots_due(&self) -> Option<Instant> {
        let is_watched = || self.feeds.iter().any(|(_, feed)| feed.is_watched());
        self.bots_due.filter(|_| !self.is_bots_alone() || is_watched())
    }

    pub fn play_bots(&mut self) {
        let has_news = self.play_slice();
        if has_news {
            self.bots_due = self.bots_due.map(|_| Instant::now() + UPDATE_INTERVAL);
        }
        if has_news || self.bots_due.is_none() || self.shown.elapsed() >= UPDATE_INTERVAL {
            self.publish();
        }
    }

    /// With bots alone it stops at the first move that is narrated, and gives whether it did.
    fn play_slice(&mut self) -> bool {
        let (start, known) = (Instant::now(), self.umpire.game().journal().lines().len());
        while self.umpire.play_bot() {
            let mut news = self.umpire.game().journal().lines().iter().skip(known);
            let is_narrated = self.is_bots_alone() && news.any(|line| line.entry().is_some());
            if is_narrated || start.elapsed() >= BOT_SLICE {
                return is_narrated;
            }
        }
        self.bots_due = None;
        false
    }

    /// Saves, and then shows everyone what there is. Gives whether the save succeeded.
    fn publish(&mut self) -> bool {
        let is_saved = self.save();
        let notices = self.notices();
        for index in 0..self.feeds.len() {
            if let Ok(who) = self.who(self.feeds[index].0.as_str()) {
                self.feeds[index].1.publish(&mut self.umpire, who, &notices);
            }
        }
        self.shown = Instant::now();
        is_saved
    }

    fn notices(&mut self) -> Notices {
        self.told_fault.take_if(|_| self.umpire.fault().is_none());
        if let (Some(fault), None) = (self.umpire.fault(), &self.told_fault) {
            let sources = &self.umpire.game().rules().program.sources;
            let text = Problem::within(*fault.clone(), sources).to_string();
            self.environment.tell(&format!("A mistake in the rules has stopped the game.\n{text}"));
            self.told_fault = Some(text);
        }
        let problems = [&self.save_failure, &self.diagnostics, &self.told_fault];
        let problems: Vec<&str> = problems.into_iter().flatten().map(String::as_str).collect();
        Notices {
            game: self.number,
            is_outdated: self.is_outdated,
            problems: (!problems.is_empty()).then(|| problems.join("\n\n")),
        }
    }

    /// Writes the record again if its file has gone. If that fails, so will the next move.
    pub fn keep_saved(&mut self) {
        if let Some(Ok(Some(news))) = self.file.as_mut().map(|file| file.append("")) {
            self.environment.tell(&news);
        }
    }

    /// If it fails, the game goes back to what was last saved.
    fn save(&mut self) -> bool {
        let lines = self.umpire.take_unsaved();
        let Some(file) = self.file.as_mut().filter(|_| !lines.is_empty()) else { return true };
        let problem = match file.append(&lines) {
            Ok(news) => {
                news.inspect(|news| self.environment.tell(news));
                self.save_failure = None;
                return true;
            }
            Err(fault) => Problem::from(fault),
        };
        if self.save_failure.replace(problem.to_string()).is_none() {
            self.environment.tell(&format!("{problem}\nNo move is taken until it can be saved."));
        }
        let seating = self.umpire.seating().clone();
        match Record::parse(file.text()).and_then(|record| Umpire::resume(seating, &record)) {
            Ok((umpire, _)) => self.umpire = umpire,
            // What is in memory is ahead of the disk for good, so nobody may be shown it.
            Err(fault) => {
                self.environment.tell(&Problem::from(fault).to_string());
                std::process::exit(1)
            }
        }
        self.umpire.set_game_number(self.number);
        self.feeds.iter_mut().for_each(|(_, feed)| feed.start_over());
        self.told_fault = None;
        self.bots_due = Some(Instant::now() + SAVE_RETRY);
        false
    }
}
