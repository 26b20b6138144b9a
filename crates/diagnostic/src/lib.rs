//! Source files, places in them, and the messages that point at those places.
//!
//! Internal to `scn`: nothing here is a stable API.

mod code;
mod explanation;
mod render;
mod source;
mod words;

pub use code::Code;
pub use explanation::{Example, Explanation};
pub use render::{MAX_SHOWN, render, render_all};
pub use source::{Form, Position, Source, Span, line_end};
pub use words::{closest, join_and, join_or, plural, printable};

use serde::Serialize;

use crate::words::shortened;

/// One mistake or warning, whether found while compiling or in play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The first label is the place of the mistake; the others are related places.
    pub labels: Vec<(Span, String)>,
    pub hints: Vec<String>,
    /// Other ways to write a span, any one of which may mend the mistake. Editors offer them.
    pub fixes: Vec<(Span, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        let (labels, hints, fixes) = Default::default();
        let message = shortened(message.into());
        Self { severity: Severity::Error, code, message, labels, hints, fixes }
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    #[must_use]
    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, shortened(text.into())));
        self
    }

    #[must_use]
    pub fn hint(mut self, text: impl Into<String>) -> Self {
        self.hints.push(shortened(text.into()));
        self
    }

    /// Offers `replacement` for the text of `span`. An empty span inserts it.
    #[must_use]
    pub fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fixes.push((span, replacement.into()));
        self
    }

    /// Adds "did you mean" if one of `known` is close to `written`. That is a fix too, if the place
    /// of the mistake has been given and is just `written`, bare or in quotes.
    #[must_use]
    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let Some(name) = closest(written, known) else { return self };
        let hinted = self.hint(format!("did you mean `{name}`?"));
        let Some(span) = hinted.span() else { return hinted };
        match (span.end.saturating_sub(span.start) as usize).checked_sub(written.len()) {
            Some(0) => hinted.fix(span, name),
            Some(2) => hinted.fix(Span { start: span.start + 1, end: span.end - 1, ..span }, name),
            _ => hinted,
        }
    }

    /// Adds a general hint unless a more precise one is already there.
    #[must_use]
    pub fn or_hint(self, text: impl Into<String>) -> Self {
        if self.hints.is_empty() { self.hint(text) } else { self }
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|(span, _)| *span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
