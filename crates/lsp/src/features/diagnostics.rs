//! Mistakes and warnings, for every file of every scenario that has a file open.

use std::collections::BTreeMap;
use std::rc::Rc;

use lsp_types::*;
use scn_diagnostic::{Diagnostic as Finding, Span};

use crate::workspace::{Analysis, Workspace};

/// More than this in one file only slow the editor down.
const MAX_IN_FILE: usize = 200;

/// The files that the editor was last told about, by name.
#[derive(Default)]
pub struct Published(BTreeMap<String, Uri>);

impl Published {
    /// What to tell the editor now, with an empty list for each file that is no longer at fault.
    pub fn update(&mut self, workspace: &Workspace<'_>) -> Vec<PublishDiagnosticsParams> {
        let mut found: BTreeMap<String, Vec<Diagnostic>> =
            workspace.buffers.keys().map(|name| (name.clone(), Vec::new())).collect();
        let mut analyses: Vec<_> = found.keys().map(|name| workspace.analysis_for(name)).collect();
        analyses.sort_by_key(Rc::as_ptr);
        analyses.dedup_by(|a, b| Rc::ptr_eq(a, b));
        for analysis in analyses.iter().filter(|analysis| !analysis.lines.is_empty()) {
            for finding in analysis.diagnostics() {
                let name = analysis.name(place_of(analysis, finding).file);
                let in_file = found.entry(name.to_owned()).or_default();
                if in_file.len() < MAX_IN_FILE {
                    let diagnostic = convert(workspace, analysis, finding);
                    // Two scenarios may use one pack.
                    in_file.extend((!in_file.contains(&diagnostic)).then_some(diagnostic));
                }
            }
        }
        let gone =
            std::mem::take(&mut self.0).into_iter().filter(|(name, _)| !found.contains_key(name));
        let mut news: Vec<_> =
            gone.map(|(_, uri)| PublishDiagnosticsParams::new(uri, Vec::new(), None)).collect();
        for (name, diagnostics) in found {
            let Ok(uri) = workspace.uri_of(&name) else { continue };
            let version = workspace.buffers.get(&name).map(|buffer| buffer.version);
            news.push(PublishDiagnosticsParams::new(uri.clone(), diagnostics, version));
            self.0.insert(name, uri);
        }
        news
    }
}

/// A mistake that shows in a bundled pack was made in the author's files, so it is put there.
/// One in a sheet is put on its `use`, since the sheet is seldom open in the editor.
pub fn place_of(analysis: &Analysis, finding: &Finding) -> Span {
    let mut spans = finding
        .labels
        .iter()
        .map(|(span, _)| *analysis.compilation.sheet_uses.get(&span.file).unwrap_or(span));
    spans.find(|span| !analysis.is_bundled(span.file)).unwrap_or_default()
}

pub fn convert(workspace: &Workspace<'_>, analysis: &Analysis, finding: &Finding) -> Diagnostic {
    let place = place_of(analysis, finding);
    let related =
        finding.labels.iter().filter(|(span, _)| *span != place).filter_map(|(span, text)| {
            let message = if text.is_empty() { "here" } else { text }.to_owned();
            let location = workspace.location(analysis, *span).ok()?;
            Some(DiagnosticRelatedInformation { location, message })
        });
    let lines = [&finding.message].into_iter().chain(&finding.hints).map(String::as_str);
    Diagnostic {
        range: analysis.lines[place.file as usize].range(place),
        severity: Some(if finding.is_error() {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        code: Some(NumberOrString::String(finding.code.name().to_owned())),
        source: Some("scn".to_owned()),
        message: scn_diagnostic::printable(&lines.collect::<Vec<_>>().join("\n")).into_owned(),
        related_information: Some(related.collect::<Vec<_>>())
            .filter(|related| workspace.client.shows_related_places && !related.is_empty()),
        ..Diagnostic::default()
    }
}
