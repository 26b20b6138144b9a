//! What every request must pass, and what every response carries.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;

use super::site::Site;
use crate::refused::Refused;

/// How long a client may take to send a request's head or body, or to read what it is sent.
pub const CLIENT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_BODY_BYTES: usize = 256 << 10;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub async fn check_request(
    State(site): State<Arc<Site>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match check_caller(&site, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refused) => refused.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check_caller(site: &Site, headers: &HeaderMap) -> Result<(), Refused> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(HOST).unwrap_or_default();
    let reason = if !site.address.answers_to(host) {
        "this server does not go by that name: the host can give it one with `--url`"
    } else if text(ORIGIN).is_some_and(|origin| !site.address.is_own_origin(origin, host)) {
        "this request comes from another site: behind a proxy, the host must give `--url`"
    } else {
        return Ok(());
    };
    Err(Refused::new(StatusCode::FORBIDDEN, reason))
}

pub async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T, Refused> {
    let too_long = format!("a request can hold at most {} kB", MAX_BODY_BYTES >> 10);
    let bytes = tokio::time::timeout(CLIENT_TIMEOUT, to_bytes(body, MAX_BODY_BYTES))
        .await
        .map_err(|_| Refused::new(StatusCode::REQUEST_TIMEOUT, "the request took too long"))?
        .map_err(|_| Refused::new(StatusCode::PAYLOAD_TOO_LARGE, too_long))?;
    serde_json::from_slice(&bytes).map_err(|error| {
        Refused::new(StatusCode::BAD_REQUEST, format!("the request cannot be read: {error}"))
    })
}
