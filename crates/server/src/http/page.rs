//! The page's own files, which are the same for everyone.

use std::borrow::Cow;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

use crate::refused::Refused;

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

pub async fn file(Path(name): Path<String>) -> Response {
    named(&name)
}

pub fn named(name: &str) -> Response {
    let embedded = || FILES.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes);
    match from_disk(name).map(Cow::Owned).or_else(|| embedded().map(Cow::Borrowed)) {
        Some(bytes) => ([(CONTENT_TYPE, media_type(name))], bytes).into_response(),
        None => Refused::new(StatusCode::NOT_FOUND, "the page has no such file").into_response(),
    }
}

/// A debug build shows changes to the page without being built again.
#[cfg(debug_assertions)]
fn from_disk(name: &str) -> Option<Vec<u8>> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page/src")).ok()?;
    std::fs::read(entries.flatten().find(|entry| entry.file_name() == name)?.path()).ok()
}

#[cfg(not(debug_assertions))]
fn from_disk(_: &str) -> Option<Vec<u8>> {
    None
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
