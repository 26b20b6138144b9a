//! A game over JSON Lines. `docs/pipe.schema.json` describes every line.

mod lines;

use std::io;

use crate::internal::{parts, stopped};
use clap::Args;
use scn_diagnostic::join_or;
use scn_rulebook::Rulebook;
use scn_umpire::{Answer, Command, LogCursor, Query, Scene, Umpire, Who};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use self::lines::{OutputLine, ReplyTo, VERSION};
use super::session::{MAX_LINE, Session, SessionArgs, read_line};
use crate::cli::output::{Failure, Output};

const COMMANDS: [&str; 5] = ["choose", "undo", "delegate", "stand", "always"];
const QUERIES: [&str; 4] = ["next_pick", "allowed", "preview", "sees"];

#[derive(Args)]
pub struct Pipe {
    #[command(flatten)]
    pub seats: SessionArgs,
}

/// One of the program's seats, and what it has been sent.
struct SeatFeed {
    name: String,
    who: Who,
    scene: Option<Scene>,
    rulebook: Option<std::sync::Arc<Rulebook>>,
    log: LogCursor,
}

struct Connection {
    session: Session,
    feeds: Vec<SeatFeed>,
    has_stopped: bool,
}

pub fn run(args: &Pipe, out: &mut Output) -> Result<(), Failure> {
    let session = args.seats.open(false, out)?;
    let program = session.umpire.game().rules().program.clone();
    let feed = |&party| SeatFeed {
        name: program.side_name(party).to_owned(),
        who: Who::Player(party),
        scene: None,
        rulebook: None,
        log: LogCursor::default(),
    };
    let feeds = session.umpire.seating().people.iter().map(feed).collect();
    let mut connection = Connection { session, feeds, has_stopped: false };
    send(out, &OutputLine::Hello { to: (), version: VERSION, seats: connection.names() });
    connection.go_on(out)?;
    while out.is_open()
        && let Some(line) = read_line(&mut io::stdin().lock())
    {
        if !line.trim_ascii().is_empty() {
            connection.reply(&line, out)?;
        }
    }
    if connection.has_stopped { Err(Failure::Reported) } else { Ok(()) }
}

impl Connection {
    fn names(&self) -> Vec<&str> {
        self.feeds.iter().map(|feed| feed.name.as_str()).collect()
    }

    /// Plays the bots, saves, and tells each seat what has changed for it.
    fn go_on(&mut self, out: &mut Output) -> Result<(), Failure> {
        self.session.save()?;
        self.session.umpire.play_bots();
        self.session.save()?;
        for feed in &mut self.feeds {
            feed.update(&mut self.session.umpire, out);
        }
        let error = stopped(&self.session.umpire).err();
        let had_stopped = std::mem::replace(&mut self.has_stopped, error.is_some());
        if let Some(error) = error.filter(|_| !had_stopped) {
            let (diagnostics, sources) = parts(&error);
            out.report(diagnostics, sources);
        }
        Ok(())
    }

    /// The reply comes last, so that a program knows when it has all that a request led to.
    fn reply(&mut self, line: &[u8], out: &mut Output) -> Result<(), Failure> {
        let mut reply_to = ReplyTo::default();
        let reply = match self.serve(line, &mut reply_to) {
            Ok(Some(answer)) => OutputLine::Answer { reply_to, answer },
            Ok(None) => self.go_on(out).map(|()| OutputLine::Done { reply_to })?,
            Err(reason) => OutputLine::Refused { reply_to, reason },
        };
        send(out, &reply);
        Ok(())
    }

    /// Carries out a command, or gives the answer to a query.
    fn serve(&mut self, line: &[u8], reply_to: &mut ReplyTo) -> Result<Option<Answer>, String> {
        if line.len() > MAX_LINE {
            return Err(format!("a line can have at most {MAX_LINE} bytes"));
        }
        let mut request: Map<String, Value> = serde_json::from_slice(line)
            .map_err(|error| format!("a request is a JSON object on one line: {error}"))?;
        let id = request.remove("id");
        reply_to.id = id.clone().and_then(|id| serde_json::from_value(id).ok());
        let seat = request.remove("seat");
        let feed = (self.feeds.iter())
            .find(|feed| seat.as_ref().is_some_and(|seat| *seat == feed.name))
            .ok_or_else(|| format!("`seat` must be {}", join_or(self.names())))?;
        reply_to.to = Some(feed.name.clone());
        if id.is_some() && reply_to.id.is_none() {
            return Err("`id` must be a string or a whole number".to_owned());
        }
        let (session, who) = (&mut self.session, feed.who);
        let served = if request.contains_key("ask") {
            session.umpire.query(who, &parse::<Query>(request, "ask", &QUERIES)?).map(Some)
        } else if request.contains_key("do") {
            session.command(who, &parse::<Command>(request, "do", &COMMANDS)?).map(|()| None)
        } else {
            return Err("a request needs `do` or `ask`".to_owned());
        };
        served.map_err(|refusal| refusal.reason)
    }
}

/// A key that means nothing is refused, since it is most likely a slip for one that does.
fn parse<T: Serialize + DeserializeOwned>(
    request: Map<String, Value>,
    tag: &str,
    names: &[&str],
) -> Result<T, String> {
    if !names.iter().any(|name| request[tag] == *name) {
        return Err(format!("`{tag}` must be {}", join_or(names)));
    }
    let keys: Vec<String> = request.keys().cloned().collect();
    let parsed: T = serde_json::from_value(request.into())
        .map_err(|error| format!("this request cannot be read: {error}"))?;
    let understood = json!(parsed);
    match keys.iter().find(|key| understood.get(key.as_str()).is_none()) {
        Some(key) => Err(format!("this request takes no `{key}`")),
        None => Ok(parsed),
    }
}

impl SeatFeed {
    /// Sends nothing if nothing has changed that the seat may know: even an empty update would tell.
    fn update(&mut self, umpire: &mut Umpire, out: &mut Output) {
        let (scene, whole) = (umpire.scene(self.who), umpire.rulebook(self.who));
        let log = umpire.log_since(self.who, &mut self.log);
        let rulebook = Some(&*whole).filter(|_| Some(&whole) != self.rulebook.as_ref());
        if Some(&scene) != self.scene.as_ref() || rulebook.is_some() || log.is_some() {
            send(out, &OutputLine::Update { to: &self.name, scene: &scene, log, rulebook });
            (self.scene, self.rulebook) = (Some(scene), Some(whole));
        }
    }
}

fn send(out: &mut Output, line: &OutputLine<'_>) {
    out.verbatim(format!("{}\n", json!(line)).as_bytes());
    out.flush();
}
