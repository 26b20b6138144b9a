//! Diagnostics as text, through miette.

use std::collections::HashMap;
use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use crate::words::is_unprintable;
use crate::{Diagnostic, Severity, Source, Span, plural, printable};

/// More than this many would scroll the first and most useful one away.
pub const MAX_SHOWN: usize = 50;

/// Longer lines are named but not shown: miette cannot draw under them.
const MAX_LINE_SHOWN: usize = 400;

pub fn render_all(diagnostics: &[Diagnostic], sources: &[Source], colour: bool) -> String {
    let mut shown = HashMap::new();
    let mut parts = Vec::new();
    for diagnostic in diagnostics.iter().take(MAX_SHOWN) {
        let file = diagnostic.span().map(|span| span.file as usize);
        let source = file.and_then(|file| sources.get(file));
        let source = shown.entry(file).or_insert_with(|| source.map(Shown::new));
        parts.push(draw(diagnostic, source.as_ref(), sources, colour));
    }
    if diagnostics.len() > MAX_SHOWN {
        parts.push(format!("... and {}\n", plural(diagnostics.len() - MAX_SHOWN, "more problem")));
    }
    parts.join("\n")
}

pub fn render(diagnostic: &Diagnostic, sources: &[Source], colour: bool) -> String {
    render_all(std::slice::from_ref(diagnostic), sources, colour)
}

/// `shown` is the source that the first label is in.
fn draw(
    diagnostic: &Diagnostic,
    shown: Option<&Shown>,
    sources: &[Source],
    colour: bool,
) -> String {
    let file = diagnostic.span().map(|span| span.file);
    let source = shown.map(|shown| &shown.0);
    let mut report =
        Report { diagnostic, shown, labels: Vec::new(), help: diagnostic.hints.clone() };
    for (span, text) in &diagnostic.labels {
        let drawn = source.filter(|_| Some(span.file) == file).and_then(|s| drawable(s, *span));
        match drawn {
            Some(range) => {
                let text = (!text.is_empty()).then(|| printable(text).into_owned());
                report.labels.push(if report.labels.is_empty() {
                    LabeledSpan::new_primary_with_span(text, range)
                } else {
                    LabeledSpan::new_with_span(text, range)
                });
            }
            None if text.is_empty() => report.help.push(format!("at {}", span.describe(sources))),
            None => report.help.push(format!("{}: {text}", span.describe(sources))),
        }
    }

    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_width(100)
        .with_break_words(false)
        .with_context_lines(0);
    let mut text = String::new();
    if handler.render_report(&mut text, &report).is_err() {
        return format!("{report}\n");
    }
    // miette sets the code apart with an empty line, which splits a list of messages badly.
    text.replacen("\n\n", "\n", 1)
}

/// The part of `span` on its first line, never empty, if that line is fit to show.
fn drawable(source: &Source, span: Span) -> Option<SourceSpan> {
    let text = source.text.trim_end();
    let start = text.floor_char_boundary((span.start as usize).min(text.len().checked_sub(1)?));
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |newline| start + newline);
    if line_end - line_start > MAX_LINE_SHOWN {
        return None;
    }
    if start == line_end {
        let last = text[line_start..start].chars().next_back()?;
        return Some((start - last.len_utf8()..start).into());
    }
    let end = text.ceil_char_boundary((span.end as usize).clamp(start + 1, line_end));
    Some((start..end).into())
}

#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    shown: Option<&'a Shown>,
    labels: Vec<LabeledSpan>,
    help: Vec<String>,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.diagnostic.message))
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        let severity = if self.diagnostic.is_error() { "error" } else { "warning" };
        Some(Box::new(format!("{severity}[{}]", self.diagnostic.code.name())))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let help = printable(&self.help.join("\n")).into_owned();
        (!help.is_empty()).then(|| Box::new(help) as Box<dyn Display>)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.shown.map(|shown| shown as &dyn SourceCode)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        (!self.labels.is_empty()).then(|| Box::new(self.labels.iter().cloned()) as Box<_>)
    }
}

/// A source as miette reads it: whole lines, and columns in characters where miette counts bytes.
#[derive(Debug)]
struct Shown(Source);

impl Shown {
    fn new(source: &Source) -> Self {
        // Each unprintable character keeps its length, so that spans still fit.
        let mut text = String::with_capacity(source.text.len());
        for c in source.text.chars() {
            if is_unprintable(c) {
                text.extend(std::iter::repeat_n('?', c.len_utf8()));
            } else {
                text.push(c);
            }
        }
        Self(Source { text, ..Source::new(printable(&source.name), "") })
    }
}

impl SourceCode for Shown {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let text = &self.0.text;
        let before = text.get(..span.offset()).ok_or(MietteError::OutOfBounds)?;
        let after = text.get(span.offset() + span.len()..).ok_or(MietteError::OutOfBounds)?;
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let end = text.len() - after.len() + after.find('\n').unwrap_or(after.len());
        let position = self.0.position(span.offset() as u32);
        Ok(Box::new(MietteSpanContents::new_named(
            self.0.name.clone(),
            &text.as_bytes()[start..end],
            (start..end).into(),
            position.line - 1,
            position.column - 1,
            text[start..end].lines().count(),
        )))
    }
}
