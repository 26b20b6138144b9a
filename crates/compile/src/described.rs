//! What authors have written for players. It is kept until all the rules have been checked, since
//! its values may name any of them.

use scn_diagnostic::Span;
use scn_ir::{RuleId, SecretId, Worded};
use scn_syntax::ast::{Braced, DeclarationKind as D, Doc, FunctionClass, Passage, Stretch};

use crate::entries::Entry;
use crate::sources::Sources;

#[derive(Default)]
pub struct Described {
    /// Each with the secret that it is written in.
    pub words: Vec<(Worded, Option<SecretId>, Vec<Passage>)>,
    /// Rules that override others, each with where those were, the earliest first.
    pub replaced: Vec<(RuleId, Vec<Span>)>,
}

impl Described {
    pub fn add(&mut self, about: Worded, secret: Option<SecretId>, doc: &Doc) {
        if !doc.is_empty() {
            self.words.push((about, secret, doc.passages.clone()));
        }
    }

    /// Adds the words of a declaration and of its extensions.
    pub fn add_entry(&mut self, rule: RuleId, entry: &Entry<'_>, sources: &Sources<'_>) {
        let is_plumbing = match entry.kind() {
            D::Function(it) => matches!(it.class, FunctionClass::Define | FunctionClass::Procedure),
            kind => matches!(kind, D::Event(_)),
        };
        let is_for_authors =
            |span| is_plumbing && entry.title().is_none() && sources.is_in_pack(span);
        for part in entry.parts() {
            let mut passages = Vec::new();
            for (index, version) in part.versions().enumerate() {
                passages = match version.kind {
                    _ if is_for_authors(version.span) => Vec::new(),
                    D::Option(_) if version.doc.is_empty() => passages,
                    _ if index == 0 => version.doc.passages.clone(),
                    _ => with_previous(&version.doc.passages, &passages),
                };
            }
            if !passages.is_empty() {
                self.words.push((Worded::Rule(rule), entry.secret_of(part), passages));
            }
            if let D::Movement(movement) = part.kind() {
                for line in &movement.docs {
                    self.add(Worded::Rule(rule), entry.secret_of(part), line);
                }
            }
        }
        if !entry.replaced.is_empty() {
            self.replaced.push((rule, entry.replaced.iter().map(|it| it.span).collect()));
        }
    }
}

/// Puts the old words in the place of the first `{previous}`.
fn with_previous(new: &[Passage], old: &[Passage]) -> Vec<Passage> {
    let (mut old, mut all) = (old.iter().cloned(), Vec::new());
    for passage in new {
        let mut current = Passage { stretches: Vec::new(), ..*passage };
        for stretch in &passage.stretches {
            if let Stretch::Braces { content: Braced::Previous, .. } = stretch {
                current.stretches.extend(old.next().into_iter().flat_map(|first| first.stretches));
                all.extend(old.by_ref().map(|next| std::mem::replace(&mut current, next)));
            } else {
                current.stretches.push(stretch.clone());
            }
        }
        all.push(current);
    }
    all
}
