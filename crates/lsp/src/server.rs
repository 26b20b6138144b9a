//! The life of a session: which message is answered when, and by what.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Host;
use crate::client::{self, APPLY_FIX, Client};
use crate::features::*;
use crate::uris::Spellings;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    Running,
    ShutDown,
}

/// A session with one editor.
pub struct Server<'h> {
    stage: Stage,
    has_exited: bool,
    incoming: VecDeque<Message>,
    outgoing: Vec<Value>,
    /// How many requests the server has made of the editor.
    requests_made: i32,
    spellings: Spellings,
    workspace: Workspace<'h>,
    published: diagnostics::Published,
    is_behind: bool,
}

type Answer = Result<Value, (ErrorCode, String)>;

impl<'h> Server<'h> {
    pub fn new(host: &'h dyn Host) -> Self {
        Self {
            stage: Stage::New,
            has_exited: false,
            incoming: VecDeque::new(),
            outgoing: Vec::new(),
            requests_made: 0,
            spellings: Spellings::default(),
            workspace: Workspace::new(host),
            published: diagnostics::Published::default(),
            is_behind: false,
        }
    }

    /// Puts a message from the editor in the queue for [`Self::work`].
    pub fn receive(&mut self, body: &[u8]) {
        let mut value: Value = match serde_json::from_slice(body) {
            Ok(value) => value,
            Err(why) => {
                let why = format!("this is not JSON: {why}");
                return self.refuse(&Value::Null, ErrorCode::ParseError, &why);
            }
        };
        self.spellings.make_strict(&mut value);
        let id = value.get("id").cloned().unwrap_or_default();
        match serde_json::from_value(value) {
            Ok(Message::Notification(_)) if !id.is_null() => {
                self.refuse(&id, ErrorCode::InvalidRequest, "an id is a whole number or a string");
            }
            Ok(message) => self.incoming.push_back(message),
            Err(_) => self.refuse(&id, ErrorCode::InvalidRequest, "this is not a request"),
        }
    }

    /// Deals with the next message in the queue, and tells whether there was one.
    pub fn work(&mut self) -> bool {
        match self.incoming.pop_front() {
            Some(Message::Request(request)) => self.respond(request),
            Some(Message::Notification(news)) => self.hear(news),
            Some(Message::Response(_)) => {}
            None => return false,
        }
        true
    }

    /// Whether something has changed since the last call of [`Self::publish`].
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Checks the open files, and sends their diagnostics.
    pub fn publish(&mut self) {
        self.is_behind = false;
        let Ok(news) = catch_unwind(AssertUnwindSafe(|| self.published.update(&self.workspace)))
        else {
            return self.complain("checking failed, by a fault in scn; please report it".into());
        };
        for file in news {
            self.send(Notification::new(told::PublishDiagnostics::METHOD.into(), file));
        }
    }

    /// The messages for the editor since the last call.
    pub fn take_outgoing(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.outgoing)
    }

    pub fn is_shut_down(&self) -> bool {
        self.stage == Stage::ShutDown
    }

    pub fn has_exited(&self) -> bool {
        self.has_exited
    }

    fn send(&mut self, message: impl Serialize) {
        let mut message = json!(message);
        message["jsonrpc"] = json!("2.0");
        self.spellings.restore(&mut message);
        self.outgoing.push(message);
    }

    fn ask(&mut self, method: &str, params: impl Serialize) {
        self.requests_made += 1;
        self.send(Request::new(RequestId::from(self.requests_made), method.into(), params));
    }

    fn refuse(&mut self, id: &Value, code: ErrorCode, message: &str) {
        self.send(json!({ "id": id, "error": { "code": code as i32, "message": message } }));
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        let cancels = |later: &Message| {
            matches!(later, Message::Notification(news)
                if news.method == told::Cancel::METHOD && news.params["id"] == json!(id))
        };
        let answer = if self.incoming.iter().any(cancels) {
            Err((ErrorCode::RequestCanceled, "the request was cancelled".to_owned()))
        } else {
            catch_unwind(AssertUnwindSafe(|| self.answer(&method, params))).unwrap_or_else(|_| {
                Err((ErrorCode::InternalError, "this is a fault in scn; please report it".into()))
            })
        };
        match answer {
            Ok(result) => self.send(Response::new_ok(id, result)),
            Err((code, message)) => self.refuse(&json!(id), code, &message),
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        match (self.stage, method) {
            (Stage::New, asked::Initialize::METHOD) => {
                self.workspace.client = Client::new(&params["capabilities"]);
                self.stage = Stage::Running;
                Ok(json!(self.workspace.client.offer(colours::legend())))
            }
            (Stage::New, _) => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            (Stage::ShutDown, _) | (_, asked::Initialize::METHOD) => {
                Err((ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, asked::Shutdown::METHOD) => {
                (self.stage, self.is_behind) = (Stage::ShutDown, false);
                Ok(Value::Null)
            }
            (_, asked::ExecuteCommand::METHOD) if params["command"] == APPLY_FIX => {
                let edit = read(params["arguments"][0].clone())?;
                let edit = ApplyWorkspaceEditParams { label: None, edit };
                self.ask(asked::ApplyWorkspaceEdit::METHOD, edit);
                Ok(Value::Null)
            }
            _ => feature(&self.workspace, method, params),
        }
    }

    fn hear(&mut self, Notification { method, params }: Notification) {
        let workspace = &mut self.workspace;
        let heard = match method.as_str() {
            told::Exit::METHOD => {
                self.has_exited = true;
                return;
            }
            _ if self.stage != Stage::Running => return,
            told::Initialized::METHOD if workspace.client.watches_files => {
                return self.ask(asked::RegisterCapability::METHOD, client::file_watcher());
            }
            told::DidOpenTextDocument::METHOD => read(params).map(|opened| workspace.open(opened)),
            told::DidChangeTextDocument::METHOD => read(params).map(|edit| workspace.change(edit)),
            told::DidCloseTextDocument::METHOD => {
                read(params).map(|closed| workspace.close(closed))
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => Ok(()),
            _ => return,
        };
        workspace.forget();
        self.is_behind = true;
        if let Err((_, why)) = heard {
            self.complain(format!("{method}: {why}"));
        }
    }

    fn complain(&mut self, message: String) {
        let entry = LogMessageParams { typ: MessageType::ERROR, message };
        self.send(Notification::new(told::LogMessage::METHOD.into(), entry));
    }
}

fn feature(workspace: &Workspace<'_>, method: &str, params: Value) -> Answer {
    let call = Call { workspace, params };
    match method {
        asked::Completion::METHOD => call.plain(completion::complete),
        asked::HoverRequest::METHOD => call.plain(hover::hover),
        asked::GotoDefinition::METHOD => call.refusable(navigation::definition),
        asked::References::METHOD => call.plain(navigation::references),
        asked::DocumentHighlightRequest::METHOD => call.plain(navigation::highlights),
        asked::PrepareRenameRequest::METHOD => call.refusable(rename::prepare),
        asked::Rename::METHOD => call.refusable(rename::rename),
        asked::DocumentSymbolRequest::METHOD => call.plain(outline::outline),
        asked::SemanticTokensFullRequest::METHOD => call.plain(colours::tokens),
        asked::Formatting::METHOD => call.refusable(formatting::format),
        asked::CodeActionRequest::METHOD => call.plain(fixes::quick_fixes),
        _ => Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
    }
}

struct Call<'w, 'h> {
    workspace: &'w Workspace<'h>,
    params: Value,
}

impl Call<'_, '_> {
    fn plain<P: DeserializeOwned, R: Serialize>(self, run: fn(&Workspace<'_>, P) -> R) -> Answer {
        Ok(json!(run(self.workspace, read(self.params)?)))
    }

    fn refusable<P: DeserializeOwned, R: Serialize>(
        self,
        run: fn(&Workspace<'_>, P) -> Result<R, Refusal>,
    ) -> Answer {
        let result = run(self.workspace, read(self.params)?);
        result.map(|result| json!(result)).map_err(|why| (ErrorCode::RequestFailed, why))
    }
}

fn read<P: DeserializeOwned>(params: Value) -> Result<P, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|why| (ErrorCode::InvalidParams, why.to_string()))
}
