//! The life of a session: which message is answered when, and by what.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::features::*;
use crate::transport::{self, Incoming};
use crate::workspace::Workspace;
use crate::{Host, capabilities};

/// Diagnostics wait for this long a pause, so a burst of keystrokes costs one compilation.
const PAUSE: Duration = Duration::from_millis(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The editor asked the server to shut down first.
    Orderly,
    Abrupt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    Running,
    ShutDown,
}

struct Server<'h, W> {
    output: W,
    stage: Stage,
    workspace: Workspace<'h>,
    published: diagnostics::Published,
    /// Something has changed since the diagnostics were published.
    is_behind: bool,
    can_watch_files: bool,
}

type Answer = Result<Value, (ErrorCode, String)>;

/// Talks to one editor until it leaves.
pub fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write,
    host: &dyn Host,
) -> io::Result<Ending> {
    let incoming = transport::listen(input);
    let mut server = Server {
        output,
        stage: Stage::New,
        workspace: Workspace::new(host),
        published: Default::default(),
        is_behind: false,
        can_watch_files: false,
    };
    let mut waiting = VecDeque::new();
    loop {
        waiting.extend(incoming.try_iter());
        let patience = if server.is_behind { PAUSE } else { Duration::MAX };
        match waiting.pop_front().map_or_else(|| incoming.recv_timeout(patience), Ok) {
            Err(RecvTimeoutError::Timeout) => server.publish()?,
            Err(RecvTimeoutError::Disconnected) => break,
            Ok(Incoming::Broken(error)) => return Err(error),
            Ok(Incoming::Malformed(refusal)) => {
                transport::write_json(&mut server.output, &refusal)?
            }
            Ok(Incoming::Message(Message::Request(request))) => {
                let is_cancelled = waiting.iter().any(|later| cancels(later, &request.id));
                server.respond(request, is_cancelled)?;
            }
            Ok(Incoming::Message(Message::Notification(news))) => match news.method.as_str() {
                told::Exit::METHOD => break,
                _ => server.hear(news)?,
            },
            Ok(Incoming::Message(Message::Response(_))) => {}
        }
    }
    Ok(if server.stage == Stage::ShutDown { Ending::Orderly } else { Ending::Abrupt })
}

fn cancels(later: &Incoming, id: &RequestId) -> bool {
    matches!(later, Incoming::Message(Message::Notification(news))
        if news.method == told::Cancel::METHOD && news.params.get("id") == Some(&json!(id)))
}

impl<W: Write> Server<'_, W> {
    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }

    fn respond(&mut self, request: Request, is_cancelled: bool) -> io::Result<()> {
        let Request { id, method, params } = request;
        let answer = if is_cancelled {
            Err((ErrorCode::RequestCanceled, "the request was cancelled".to_owned()))
        } else {
            catch_unwind(AssertUnwindSafe(|| self.answer(&method, params))).unwrap_or_else(|_| {
                Err((ErrorCode::InternalError, "this is a fault in scn; please report it".into()))
            })
        };
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        match (self.stage, method) {
            (Stage::New, asked::Initialize::METHOD) => {
                let client = read::<InitializeParams>(params)?.capabilities;
                self.workspace.encoding = capabilities::encoding(&client);
                self.can_watch_files = capabilities::can_watch_files(&client);
                self.stage = Stage::Running;
                Ok(json!(capabilities::offer(self.workspace.encoding)))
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
            _ => feature(&self.workspace, method, params),
        }
    }

    fn hear(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let workspace = &mut self.workspace;
        let heard = match method.as_str() {
            _ if self.stage != Stage::Running => return Ok(()),
            told::Initialized::METHOD if self.can_watch_files => {
                let (id, method) = (RequestId::from(1), asked::RegisterCapability::METHOD.into());
                return self.send(Request::new(id, method, capabilities::file_watcher()));
            }
            told::DidOpenTextDocument::METHOD => read(params).map(|opened| workspace.open(opened)),
            told::DidChangeTextDocument::METHOD => read(params).map(|edit| workspace.change(edit)),
            told::DidCloseTextDocument::METHOD => {
                read(params).map(|closed| workspace.close(closed))
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => Ok(()),
            _ => return Ok(()),
        };
        workspace.forget();
        self.is_behind = true;
        heard.or_else(|(_, why)| self.complain(format!("{method}: {why}")))
    }

    fn publish(&mut self) -> io::Result<()> {
        self.is_behind = false;
        let Ok(news) = catch_unwind(AssertUnwindSafe(|| self.published.update(&self.workspace)))
        else {
            return self.complain("checking failed, by a fault in scn; please report it".into());
        };
        let method = told::PublishDiagnostics::METHOD;
        news.into_iter().try_for_each(|file| self.send(Notification::new(method.into(), file)))
    }

    fn complain(&mut self, message: String) -> io::Result<()> {
        let entry = LogMessageParams { typ: MessageType::ERROR, message };
        self.send(Notification::new(told::LogMessage::METHOD.into(), entry))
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
