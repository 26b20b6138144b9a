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
use super::{Refused, Site};
use crate::feed::Events;
use crate::hall::Porter;
use crate::links::Token;
use crate::table::Table;

/// A comment after so long a silence keeps proxies from hanging up, and finds dead clients.
const HEARTBEAT: Duration = Duration::from_secs(20);

/// Someone whose link works.
pub struct Guest {
    token: Token,
    turnstile: Arc<Semaphore>,
    porter: Porter,
}

impl FromRequestParts<Arc<Site>> for Guest {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Refused> {
        let offered = Path::<String>::from_request_parts(parts, site).await.ok();
        let admitted = offered.and_then(|offered| site.porter.admit(&offered));
        let (token, turnstile) = admitted.ok_or_else(Refused::unknown_link)?;
        Ok(Self { token, turnstile, porter: site.porter.clone() })
    }
}

impl Guest {
    async fn visit<T: Send + 'static>(
        self,
        errand: impl FnOnce(&mut Table, Token) -> Result<T, Refused> + Send + 'static,
    ) -> Result<T, Refused> {
        let Self { token, turnstile, porter } = self;
        let turn = turnstile.acquire_owned().await;
        let answer = porter.ask(move |hall| {
            // The job holds it, so that hanging up is no way to queue more.
            let _turn = turn;
            errand(hall.table.as_mut().ok_or_else(Refused::unknown_link)?, token)
        });
        answer.await.map_err(|_| Refused::stopped())?
    }
}

pub async fn page(_: Guest) -> Response {
    super::page::named("game.html")
}

pub async fn events(guest: Guest) -> Result<Response, Refused> {
    let next = |mut events: Events| async move {
        let event = tokio::time::timeout(HEARTBEAT, events.recv()).await;
        let bytes = event.unwrap_or(Some(Bytes::from_static(b":\n\n")))?;
        Some((Ok::<_, Infallible>(bytes), events))
    };
    let stream = futures_util::stream::unfold(guest.visit(Table::join).await?, next);
    // The second asks a reverse proxy to pass each event on at once.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(stream)).into_response())
}

pub async fn command(guest: Guest, body: Body) -> Result<Json<Value>, Refused> {
    let command = read_json(body).await?;
    guest.visit(move |table, token| table.command(&token, &command)).await?;
    Ok(Json(json!({})))
}

pub async fn query(guest: Guest, body: Body) -> Result<Json<Box<RawValue>>, Refused> {
    let query = read_json(body).await?;
    guest.visit(move |table, token| table.query(&token, &query)).await.map(Json)
}
