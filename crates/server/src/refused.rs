//! The answer to a request that is not carried out.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use scn_umpire::Refusal;
use serde_json::json;

use crate::Problem;

pub struct Refused {
    status: StatusCode,
    reason: String,
}

impl Refused {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub fn unknown_link() -> Self {
        Self::new(StatusCode::NOT_FOUND, "this link opens no game: ask the host for yours")
    }

    pub fn stopped() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "the server has stopped")
    }

    /// Only for the host, since it may quote the scenario.
    pub fn for_host(problem: Problem) -> Self {
        let reason = match problem.diagnostics.as_slice() {
            [only] if only.span().is_none() => {
                let parts = [&only.message].into_iter().chain(&only.hints);
                parts.map(String::as_str).collect::<Vec<_>>().join("; ")
            }
            _ => problem.to_string(),
        };
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, reason)
    }
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self::new(StatusCode::CONFLICT, refusal.reason)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "reason": self.reason }))).into_response()
    }
}
