//! The routes under a seat's, the spectator's or the referee's link.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::guard::read_json;
use super::site::Site;
use crate::feed::Events;
use crate::game_thread::GameHandle;
use crate::links::Token;
use crate::live_game::LiveGame;
use crate::refused::Refused;

/// A comment after so long a silence keeps proxies from hanging up, and finds dead clients.
const HEARTBEAT: Duration = Duration::from_secs(20);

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
        let event = tokio::time::timeout(HEARTBEAT, events.recv()).await;
        let bytes = event.unwrap_or(Some(Bytes::from_static(b":\n\n")))?;
        Some((Ok::<_, Infallible>(bytes), events))
    };
    let stream = futures_util::stream::unfold(client.call(LiveGame::join).await?, next);
    // The second asks a reverse proxy to pass each event on at once.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(stream)).into_response())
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
