//! All that the page can ask of a worker.

use scn_compile::Loader as _;
use scn_engine::Seed;
use scn_lab::Teacher;
use scn_lsp::Server;
use scn_sketch::{Gesture, Thing};
use scn_umpire::{Command, Query};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::easel::{Easel, Viewpoint};
use crate::folder::{Folder, Subject};
use crate::problem::Answer;
use crate::studies::Study;
use crate::table::{NewGame, Pace, Table};
use crate::{questions, starting};

#[derive(Deserialize, TS)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum CoreRequest {
    Gallery,
    Start {
        from: String,
        stem: String,
    },
    Import {
        map: String,
        stem: String,
    },
    /// A file's text, whether it is the author's or bundled.
    Read {
        file: String,
    },
    /// Messages of the Language Server Protocol. With `check`, the answers include diagnostics.
    Language {
        #[ts(type = "object[]")]
        messages: Vec<Value>,
        check: bool,
    },
    Overview {
        subject: Subject,
        viewpoint: Viewpoint,
    },
    Locate {
        thing: Thing,
    },
    Draw {
        gesture: Gesture,
    },
    KeepOptions,
    Tests {
        subject: Subject,
    },
    Odds {
        subject: Subject,
        expression: String,
    },
    Handouts {
        subject: Subject,
    },
    /// Each game that a page is shown has another `number`.
    Play {
        game: NewGame,
        number: u64,
    },
    Watch {
        bots: String,
        #[ts(type = "string")]
        seed: Seed,
        number: u64,
    },
    Join {
        reader: String,
    },
    Command {
        reader: String,
        #[ts(type = "unknown")]
        body: Command,
    },
    Query {
        reader: String,
        #[ts(type = "unknown")]
        body: Query,
    },
    PlayOn {
        pace: Pace,
    },
    Steps,
    Record,
}

pub struct Core {
    folder: &'static Folder,
    language: Server<'static>,
    easel: Option<Easel>,
    table: Option<Table>,
}

impl Default for Core {
    /// It is meant to last as long as its worker, so its folder is never freed.
    fn default() -> Self {
        let folder: &'static Folder = Box::leak(Box::default());
        Self { folder, language: Server::new(folder), easel: None, table: None }
    }
}

impl Core {
    /// With no bytes, the file is deleted.
    pub fn put(&self, name: &str, bytes: Option<&[u8]>) {
        self.folder.put(name, bytes);
    }

    /// Takes a [`CoreRequest`]. Both the answer and the problems are JSON.
    pub fn ask(&mut self, request: &str) -> Result<String, String> {
        read(request).and_then(|request| self.answer(request)).map_err(|it| written(&it))
    }

    /// As [`Core::ask`], for a [`Study`].
    pub fn study(
        &self,
        study: String,
        teacher: Teacher,
    ) -> impl Future<Output = Result<String, String>> + use<> {
        let folder = self.folder.clone();
        async move {
            let findings = async { read::<Study>(&study)?.run(&folder, &teacher).await }.await;
            findings.map(|it| written(&it)).map_err(|it| written(&it))
        }
    }

    fn answer(&mut self, request: CoreRequest) -> Answer<String> {
        use CoreRequest as R;
        let folder = self.folder;
        Ok(match request {
            R::Gallery => written(&starting::gallery()?),
            R::Start { from, stem } => written(&starting::start(&from, &stem)?),
            R::Import { map, stem } => written(&starting::import(folder, &map, &stem)?),
            R::Read { file } => written(&folder.read(&file)?),
            R::Language { messages, check } => written(&self.converse(&messages, check)),
            R::Overview { subject, viewpoint } => {
                let (easel, overview) = Easel::show(folder, subject, &viewpoint)?;
                self.easel = Some(easel);
                written(&overview)
            }
            R::Locate { thing } => written(&self.easel()?.locate(thing)?),
            R::Draw { gesture } => written(&self.easel()?.draw(folder, &gesture)?),
            R::KeepOptions => written(&self.easel()?.keep_options()?),
            R::Tests { subject } => written(&questions::tests(folder, &subject)?),
            R::Odds { subject, expression } => {
                written(&questions::odds(folder, &subject, &expression)?)
            }
            R::Handouts { subject } => written(&questions::handouts(folder, &subject)?),
            R::Play { game, number } => {
                let (table, seated) = Table::start(folder, &game, number)?.unzip();
                self.table = table.or(self.table.take());
                written(&seated)
            }
            R::Watch { bots, seed, number } => {
                let (table, seated) = Table::watch(&bots, seed, number)?;
                self.table = Some(table);
                written(&seated)
            }
            R::Join { reader } => written(&self.table()?.join(reader)?),
            R::Command { reader, body } => written(&self.table()?.command(&reader, &body)?),
            R::Query { reader, body } => written(&self.table()?.query(&reader, &body)?),
            R::PlayOn { pace } => written(&self.table()?.play_on(pace)),
            R::Steps => written(&self.table()?.steps()),
            R::Record => written(&self.table()?.record()),
        })
    }

    fn converse(&mut self, messages: &[Value], check: bool) -> Vec<Value> {
        messages.iter().for_each(|message| self.language.receive(message.to_string().as_bytes()));
        while self.language.work() {}
        if check {
            self.language.publish();
        }
        self.language.take_outgoing()
    }

    fn easel(&self) -> Answer<&Easel> {
        let current = self.easel.as_ref().filter(|easel| easel.is_current(self.folder));
        current.ok_or_else(|| "Mend the mistakes in the text first.".into())
    }

    fn table(&mut self) -> Answer<&mut Table> {
        self.table.as_mut().ok_or_else(|| "No game has been started.".into())
    }
}

fn read<T: serde::de::DeserializeOwned>(text: &str) -> Answer<T> {
    serde_json::from_str(text).map_err(|error| format!("That cannot be asked: {error}.").into())
}

/// Only maps with keys other than strings can fail, and none is sent.
fn written(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
