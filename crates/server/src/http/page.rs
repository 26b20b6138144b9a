//! The page's own files, which are the same for everyone.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

use crate::refused::Refused;

/// They are in the program itself, so that an installed `scn` needs no files beside it.
#[derive(rust_embed::Embed)]
#[folder = "page/src"]
struct Files;

pub async fn file(Path(name): Path<String>) -> Response {
    named(&name)
}

pub fn named(name: &str) -> Response {
    match Files::get(name) {
        Some(file) => ([(CONTENT_TYPE, media_type(name))], file.data).into_response(),
        None => Refused::new(StatusCode::NOT_FOUND, "the page has no such file").into_response(),
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
