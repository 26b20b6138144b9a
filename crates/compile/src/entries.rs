//! Flattens the declarations of all files, and applies `override` and `extend`.

use std::collections::HashMap;

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::{Secret, SecretId};
use scn_syntax::ast::{Declaration, DeclarationKind as D, Mode, Name};

use crate::errors::Errors;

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

/// The declarations in force, and each secret with where it is first named.
pub fn gather<'a>(
    declarations: &'a [Declaration],
    errors: &Errors,
) -> (Vec<Entry<'a>>, Vec<(&'a Name, Secret)>) {
    let (mut all, mut secrets) = (Vec::new(), Vec::new());
    flatten(declarations, None, &mut all, &mut secrets, errors);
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
            errors.report(
                Diagnostic::error(
                    Code::DuplicateName,
                    format!("the {what} `{name}` is declared twice"),
                )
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
            let hint = "only a declaration with a name can";
            errors.misplaced(span, "this cannot be overridden or extended", hint);
            continue;
        };
        match by_key.get(&key) {
            Some(&index) => apply(errors, &mut entries[index], change, what),
            None if errors.was_broken(name) => {}
            None => {
                let others = by_key.keys().filter(|key| key.0 == what).map(|key| key.1);
                errors.report(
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
    (entries, secrets)
}

fn apply<'a>(errors: &Errors, original: &mut Entry<'a>, change: Entry<'a>, what: &str) {
    if change.declaration.mode == Mode::Override {
        original.replaced.push(std::mem::replace(&mut original.declaration, change.declaration));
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
        errors.misplaced(change.declaration.span, &message, "replace it whole with `override`");
    }
}

fn flatten<'a>(
    from: &'a [Declaration],
    secret: Option<SecretId>,
    all: &mut Vec<Entry<'a>>,
    secrets: &mut Vec<(&'a Name, Secret)>,
    errors: &Errors,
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
            D::Victory(rules) => flatten(rules, secret, all, secrets, errors),
            D::Team { sides, .. } => {
                flatten(sides, secret, all, secrets, errors);
                all.push(entry);
            }
            D::Secret { .. } if secret.is_some() => {
                let hint = "put them side by side";
                errors.misplaced(declaration.span, "one secret cannot hold another", hint);
            }
            D::Secret { name, rules, .. } => {
                // Several blocks, as in a rules file and a doctrines file, may share one secret.
                let known = secrets.iter().position(|(known, _)| known.text == name.text);
                let id = SecretId::new(known.unwrap_or(secrets.len()));
                if known.is_none() {
                    secrets.push((
                        name,
                        Secret {
                            name: name.text.clone(),
                            known_to: Vec::new(),
                            blocks: Vec::new(),
                        },
                    ));
                }
                secrets[id.index()].1.blocks.push(declaration.extent);
                all.push(Entry { secret: Some(id), ..entry });
                flatten(rules, Some(id), all, secrets, errors);
            }
            D::Use { .. } => {
                let hint = "move it to the top of the file";
                errors.misplaced(declaration.span, "`use` cannot stand inside a block", hint);
            }
            _ => all.push(entry),
        }
    }
}
