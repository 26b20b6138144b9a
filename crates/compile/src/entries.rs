//! Flattens the declarations of all files, and applies `override` and `extend`.

use std::collections::HashMap;

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::SecretId;
use scn_syntax::ast::{Declaration, DeclarationKind as D, Mode, Name};

use crate::checker::Checker;

/// A declaration in force, with what later ones add to it.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub declaration: &'a Declaration,
    pub doc: &'a str,
    /// The `secret` block that it stands in.
    pub secret: Option<SecretId>,
    pub extensions: Vec<Entry<'a>>,
    /// What it overrides, the earliest first.
    pub replaced: Vec<&'a Declaration>,
}

impl<'a> Entry<'a> {
    pub fn kind(&self) -> &'a D {
        &self.declaration.kind
    }

    /// The secret that one of its parts belongs to: the part's own, or else that of the whole.
    pub fn secret_of(&self, part: &Self) -> Option<SecretId> {
        part.secret.or(self.secret)
    }

    /// Itself, then its extensions.
    pub fn parts(&self) -> impl Iterator<Item = &Entry<'a>> {
        std::iter::once(self).chain(&self.extensions)
    }
}

/// What a declaration is, and the name that it can be overridden by.
pub fn key(kind: &D) -> Option<(&'static str, &str)> {
    let (what, name): (_, &Name) = match kind {
        D::Option(option) => ("option", &option.name),
        D::Enum { name, .. } => ("type", name),
        D::Kind(kind) => ("unit or terrain", &kind.name),
        D::Variable(field) => ("variable", &field.name),
        D::Track(track) => ("track", &track.name),
        D::Function(function) => ("definition", &function.name),
        D::RandomEvent(event) => ("random event", &event.name),
        D::Event(event) => ("event", &event.name),
        D::Handler(handler) => ("trigger", handler.name.as_ref()?),
        D::Modifier(modifier) => ("modifier", &modifier.name),
        D::Movement(movement) => ("movement", &movement.name),
        D::Map(map) => ("map", &map.name),
        D::Phase(phase) => ("phase", &phase.name),
        D::Action(action) => ("action", &action.name),
        D::Points(points) => ("points table", &points.name),
        D::Ending(ending) => ("ending", &ending.name),
        D::Grades(grades) => ("table of grades", &grades.name),
        D::Measure { name, .. } => ("measure", name),
        D::Doctrine(doctrine) => ("doctrine", &doctrine.name),
        D::Turn(_) => return Some(("turn sequence", "turn")),
        D::Winner(_) => return Some(("rule for who wins", "winner")),
        _ => return None,
    };
    Some((what, &name.text))
}

impl<'a> Checker<'a> {
    pub fn gather(&mut self, declarations: &'a [Declaration]) -> Vec<Entry<'a>> {
        let mut all = Vec::new();
        self.flatten(declarations, None, &mut all);
        // `extend side` needs no original: every side has every side's fields.
        let (originals, changes): (Vec<_>, Vec<_>) = all.into_iter().partition(|entry| {
            entry.declaration.mode == Mode::New || matches!(entry.kind(), D::Sides(_))
        });

        let mut entries: Vec<Entry<'a>> = Vec::new();
        let mut by_key: HashMap<_, usize> = HashMap::new();
        for entry in originals {
            let Some(key @ (what, name)) = key(entry.kind()) else {
                entries.push(entry);
                continue;
            };
            if let Some(&first) = by_key.get(&key) {
                self.report(
                    Diagnostic::error(Code::DuplicateName, format!("the {what} `{name}` is declared twice"))
                        .label(entry.declaration.span, "again here")
                        .label(entries[first].declaration.span, "first here")
                        .hint("rename one, or put `override` before the one that should replace the other"),
                );
            } else {
                by_key.insert(key, entries.len());
                entries.push(entry);
            }
        }
        for change in changes {
            let span = change.declaration.span;
            let Some(key @ (what, name)) = key(change.kind()) else {
                self.misplaced(
                    span,
                    "this cannot be overridden or extended",
                    "only a declaration with a name can",
                );
                continue;
            };
            match by_key.get(&key) {
                Some(&index) => self.apply(&mut entries[index], change, what),
                None if self.was_broken(name) => {}
                None => {
                    let others = by_key.keys().filter(|key| key.0 == what).map(|key| key.1);
                    self.report(
                        Diagnostic::error(
                            Code::UnknownName,
                            format!("there is no {what} `{name}` to change"),
                        )
                        .at(span)
                        .suggest(name, others)
                        .or_hint("for a new one, leave out `override` or `extend`"),
                    );
                }
            }
        }
        entries
    }

    fn apply(&mut self, original: &mut Entry<'a>, change: Entry<'a>, what: &str) {
        if change.declaration.mode == Mode::Override {
            original
                .replaced
                .push(std::mem::replace(&mut original.declaration, change.declaration));
            original.secret = change.secret.or(original.secret);
            if !change.doc.is_empty() {
                original.doc = change.doc;
            }
        } else if matches!(
            change.kind(),
            D::Kind(_) | D::Action(_) | D::Phase(_) | D::Movement(_) | D::Doctrine(_)
        ) {
            original.extensions.push(change);
        } else {
            let message = format!("this {what} cannot be extended");
            self.misplaced(change.declaration.span, &message, "replace it whole with `override`");
        }
    }

    fn flatten(
        &mut self,
        from: &'a [Declaration],
        secret: Option<SecretId>,
        all: &mut Vec<Entry<'a>>,
    ) {
        for declaration in from {
            let entry = Entry {
                declaration,
                doc: &declaration.doc,
                secret,
                extensions: Vec::new(),
                replaced: Vec::new(),
            };
            match &declaration.kind {
                D::Victory(rules) => self.flatten(rules, secret, all),
                D::Team { sides, .. } => {
                    self.flatten(sides, secret, all);
                    all.push(entry);
                }
                D::Secret { .. } if secret.is_some() => {
                    self.misplaced(
                        declaration.span,
                        "one secret cannot hold another",
                        "put them side by side",
                    );
                }
                D::Secret { name, rules, .. } => {
                    let id = self.declare_secret(name);
                    self.program.secrets[id.index()].blocks.push(declaration.span);
                    all.push(Entry { secret: Some(id), ..entry });
                    self.flatten(rules, Some(id), all);
                }
                D::Use { .. } => {
                    self.misplaced(
                        declaration.span,
                        "`use` cannot stand inside a block",
                        "move it to the top of the file",
                    );
                }
                _ => all.push(entry),
            }
        }
    }
}
