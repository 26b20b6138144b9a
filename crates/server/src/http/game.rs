//! The routes under a seat's, the spectator's or the referee's link.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::guard::read_json;
use super::site::Site;
use crate::clients::Events;
use crate::game_thread::GameHandle;
use crate::links::Token;
use crate::live_game::LiveGame;
use crate::refused::Refused;

/// A comment after so long a silence keeps proxies from hanging up, and finds dead clients.
const HEARTBEAT: Duration = Duration::from_secs(20);

/// The most bytes that a client may send at once on a WebSocket.
const MAX_INCOMING: usize = 1 << 10;

/// Someone whose link works.
pub struct Client {
    token: Token,
    request_slot: Arc<Semaphore>,
    handle: GameHandle,
}

impl FromRequestParts<Arc<Site>> for Client {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Refused> {
        let offered = Path::<String>::from_request_parts(parts, site).await.ok();
        let admitted = offered.and_then(|offered| site.handle.admit(&offered));
        let (token, request_slot) = admitted.ok_or_else(Refused::unknown_link)?;
        Ok(Self { token, request_slot, handle: site.handle.clone() })
    }
}

impl Client {
    async fn call<T: Send + 'static>(
        self,
        job: impl FnOnce(&mut LiveGame, Token) -> Result<T, Refused> + Send + 'static,
    ) -> Result<T, Refused> {
        let Self { token, request_slot, handle } = self;
        let turn = request_slot.acquire_owned().await;
        let answer = handle.ask(move |thread| {
            // The job holds it, so that hanging up is no way to queue more.
            let _turn = turn;
            job(thread.game.as_mut().ok_or_else(Refused::unknown_link)?, token)
        });
        answer.await.map_err(|_| Refused::stopped())?
    }
}

pub async fn page(_: Client) -> Response {
    super::page::named("game.html")
}

pub async fn events(client: Client) -> Result<Response, Refused> {
    let next = |mut events: Events| async move {
        let bytes = match tokio::time::timeout(HEARTBEAT, events.recv()).await {
            // JSON has no line ends, so it is one line of data.
            Ok(event) => format!("data: {}\n\n", event?.as_str()),
            Err(_) => ":\n\n".to_owned(),
        };
        Some((Ok::<_, Infallible>(bytes), events))
    };
    let stream = futures_util::stream::unfold(client.call(LiveGame::join).await?, next);
    // The second asks a reverse proxy to pass each event on at once.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(stream)).into_response())
}

/// The same events as [`events`] gives. The client sends nothing.
pub async fn socket(client: Client, upgrade: WebSocketUpgrade) -> Result<Response, Refused> {
    let mut events = client.call(LiveGame::join).await?;
    let forward = async move |mut socket: WebSocket| loop {
        let message = tokio::select! {
            event = events.recv() => match event {
                Some(event) => Message::Text(event),
                None => return,
            },
            incoming = socket.recv() => match incoming {
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                _ => return,
            },
            () = tokio::time::sleep(HEARTBEAT) => Message::Ping(Bytes::new()),
        };
        if socket.send(message).await.is_err() {
            return;
        }
    };
    let upgrade = upgrade.read_buffer_size(MAX_INCOMING).max_frame_size(MAX_INCOMING);
    Ok(upgrade.max_message_size(MAX_INCOMING).on_upgrade(forward))
}

pub async fn command(client: Client, body: Body) -> Result<Json<Value>, Refused> {
    let command = read_json(body).await?;
    client.call(move |game, token| game.command(&token, &command)).await?;
    Ok(Json(json!({})))
}

pub async fn query(client: Client, body: Body) -> Result<Json<Box<RawValue>>, Refused> {
    let query = read_json(body).await?;
    client.call(move |game, token| game.query(&token, &query)).await.map(Json)
}
