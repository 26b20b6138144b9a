//! Flattens the declarations of all files, and applies `without`, `override` and `extend`.

use std::collections::HashMap;
use std::ops::Range;

use scn_diagnostic::{Code, Diagnostic};
use scn_ir::{Edition, Secret, SecretId};
use scn_syntax::ast::{self, Declaration, DeclarationKind as D, Mode, Name};

use crate::dropping::{Dropped, DroppedPart, Dropper};
use crate::errors::Errors;
use crate::keys::{has_no_name, key};
use crate::sources::Sources;

/// A declaration in force, with what later ones add to it.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub declaration: &'a Declaration,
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

    pub fn doc(&self) -> &'a ast::Doc {
        &self.declaration.doc
    }

    /// What it overrides, the earliest first, and then itself.
    pub fn versions(&self) -> impl Iterator<Item = &'a Declaration> {
        self.replaced.iter().copied().chain([self.declaration])
    }

    /// The last that it has been given.
    pub fn title(&self) -> Option<&'a Name> {
        self.versions().filter_map(|version| version.title.as_ref()).last()
    }

    /// If it is an option: the last version that gives a type, and the last range from that one on.
    pub fn option_form(&self) -> (Option<&'a ast::OptionType>, Option<&'a ast::Expr>) {
        self.versions().fold((None, None), |(ty, range), version| match &version.kind {
            D::Option(option) if option.ty.is_some() => (option.ty.as_ref(), option.range.as_ref()),
            D::Option(option) => (ty, option.range.as_ref().or(range)),
            _ => (ty, range),
        })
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

/// The declarations in force, each secret with where it is first named, and what was taken out.
pub fn gather<'a>(
    declarations: &'a [Declaration],
    edition: Edition,
    sources: &Sources<'_>,
    errors: &Errors,
) -> (Vec<Entry<'a>>, Vec<(&'a Name, Secret)>, Dropped) {
    let mut flat =
        Flattener { errors, all: Vec::new(), secrets: Vec::new(), victories: Vec::new() };
    flat.add(declarations, None);
    let secret_name = |id: SecretId| flat.secrets[id.index()].0.text.as_str();
    let standing: Vec<_> =
        flat.all.iter().map(|entry| (entry.declaration, entry.secret.map(secret_name))).collect();
    let mut dropper = Dropper::run(&standing, sources, errors);
    if edition > Edition::FIRST {
        flat.drop_overridden_victories(&mut dropper, sources);
    }
    let (is_gone, mut dropped) = dropper.finish();
    let Flattener { all, secrets, .. } = flat;
    let all: Vec<_> = all.into_iter().zip(is_gone).filter(|it| !it.1).map(|it| it.0).collect();
    all.iter().for_each(|entry| refuse_what_is_ignored(errors, sources, entry.declaration));
    // `extend side` needs no original: every side has every side's fields.
    let (originals, changes): (Vec<_>, Vec<_>) = all.into_iter().partition(|entry| {
        let mode = entry.declaration.mode;
        mode == Mode::New
            || matches!(entry.kind(), D::Sides(_) | D::Victory(_))
            || (mode == Mode::Override && has_no_name(entry.kind()))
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
    // A name that has been declared anew is not missed.
    dropped.parts.retain(|part| !by_key.contains_key(&(part.what, part.name.as_str())));
    drop_stranded_actions(&mut entries, &mut dropped, sources);
    (entries, secrets, dropped)
}

/// An action goes with the last of its phases, or it would be offered in all the others.
fn drop_stranded_actions(
    entries: &mut Vec<Entry<'_>>,
    dropped: &mut Dropped,
    sources: &Sources<'_>,
) {
    fn syntax<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a ast::Action> {
        entry.parts().filter_map(|it| if let D::Action(it) = it.kind() { Some(it) } else { None })
    }
    let shared: HashMap<&str, Vec<&Name>> = (entries.iter())
        .filter_map(|entry| {
            let phases = syntax(entry).flat_map(|part| &part.phases);
            Some((&*syntax(entry).next().filter(|it| it.is_part)?.name.text, phases.collect()))
        })
        .collect();
    entries.retain(|entry| {
        let D::Action(action @ ast::Action { is_part: false, .. }) = entry.kind() else {
            return true;
        };
        let inherited = action.parents.iter().filter_map(|parent| shared.get(&*parent.text));
        let phases =
            syntax(entry).flat_map(|part| &part.phases).chain(inherited.flatten().copied());
        let ends: Option<Vec<_>> = phases.map(|it| dropped.phase_skipped(it, sources)).collect();
        let Some(&by) = ends.as_ref().and_then(|ends| ends.first()) else { return true };
        dropped.parts.push(DroppedPart { what: "action", name: action.name.text.clone(), by });
        false
    });
}

fn apply<'a>(errors: &Errors, original: &mut Entry<'a>, change: Entry<'a>, what: &str) {
    if change.declaration.mode == Mode::Override {
        original.replaced.push(std::mem::replace(&mut original.declaration, change.declaration));
        original.secret = change.secret.or(original.secret);
    } else if matches!(
        change.kind(),
        D::Kind(_)
            | D::Action(_)
            | D::Phase(_)
            | D::Movement(_)
            | D::Doctrine(_)
            | D::Section { .. }
    ) {
        original.extensions.push(change);
    } else {
        let message = format!("this {what} cannot be extended");
        errors.misplaced(change.declaration.span, &message, "replace it whole with `override`");
    }
}

/// Refuses the parts of an `override` or `extend` that could only be passed over.
fn refuse_what_is_ignored(errors: &Errors, sources: &Sources<'_>, declaration: &Declaration) {
    let (message, hint) = match (declaration.mode, &declaration.kind) {
        (Mode::Override, D::Sides(_)) if !sources.is_in_spin_off(declaration.span) => (
            "a side cannot be overridden",
            "to give it other values, a `when` or a `played by`, write `extend side`",
        ),
        (Mode::Extend, D::Sides(sides)) if sides.title.is_some() || sides.unplayed => (
            "`extend` cannot give a side a title, or make it `unplayed`",
            "write that where the side is declared",
        ),
        (Mode::Extend, D::Section { when: Some(_), .. }) => (
            "`extend` cannot give a section a condition",
            "start the new paragraph with `{when CONDITION}`, or `override` the section",
        ),
        (Mode::Extend, D::Kind(kind)) if kind.unique => (
            "`extend` cannot make a unit `unique`",
            "write that where the unit is declared, or `override` it",
        ),
        (Mode::Extend, D::Phase(phase)) if phase.title.is_some() => (
            "`extend` cannot give a phase a title",
            "write it where the phase is declared, or `override` the phase",
        ),
        (Mode::Extend, D::Phase(ast::Phase { when: Some(when), body, .. })) if !body.is_empty() => {
            let error = Diagnostic::error(
                Code::Ambiguous,
                "this could be a condition of the new lines, or of the whole phase",
            );
            let error = error.at(when.span).hint("for the new lines, put them inside an `if`");
            return errors.report_new(
                error.hint(
                    "for the whole phase, give the `when` an `extend` of its own, with `{ }`",
                ),
            );
        }
        _ => return,
    };
    errors.report_new(Diagnostic::error(Code::Misplaced, message).at(declaration.span).hint(hint));
}

/// Takes declarations out of the blocks that they stand in.
struct Flattener<'e, 'a> {
    errors: &'e Errors,
    all: Vec<Entry<'a>>,
    secrets: Vec<(&'a Name, Secret)>,
    /// Each `victory` block, and where its rules are in `all`.
    victories: Vec<(&'a Declaration, Range<usize>)>,
}

impl<'a> Flattener<'_, 'a> {
    /// The last `override victory` takes the place of every other block that is no `extend`, except
    /// those of a scenario that is based on its own.
    fn drop_overridden_victories(&self, dropper: &mut Dropper<'_, '_>, sources: &Sources<'_>) {
        let Some(last) = self.victories.iter().rposition(|(it, _)| it.mode == Mode::Override)
        else {
            return;
        };
        let mut others = self.victories.clone();
        let (block, _) = others.remove(last);
        others.retain(|(it, _)| {
            sources.is_base_of(it.span, block.span)
                || (it.mode != Mode::Extend && !sources.is_base_of(block.span, it.span))
        });
        if others.is_empty() && !self.errors.was_broken("victory") {
            let hint = "for a new one, leave out `override`";
            self.errors.error(
                Code::UnknownName,
                block.span,
                "there is no `victory` to change",
                hint,
            );
        }
        dropper.take_out(others.into_iter().flat_map(|(_, rules)| rules), block.span);
        dropper.drop_inherited_victory(block.span);
    }

    fn add(&mut self, from: &'a [Declaration], secret: Option<SecretId>) {
        for declaration in from {
            let entry = Entry { declaration, secret, extensions: Vec::new(), replaced: Vec::new() };
            match &declaration.kind {
                D::Victory(rules) => {
                    let start = self.all.len();
                    self.all.extend(Some(entry).filter(|entry| !entry.doc().is_empty()));
                    self.add(rules, secret);
                    self.victories.push((declaration, start..self.all.len()));
                }
                D::Team { sides, .. } => {
                    self.add(sides, secret);
                    self.all.push(entry);
                }
                D::Secret { .. } if secret.is_some() => {
                    let hint = "put them side by side";
                    self.errors.misplaced(declaration.span, "one secret cannot hold another", hint);
                }
                D::Secret { name, rules, .. } => {
                    // Several blocks, as in a rules file and a doctrines file, may share one secret.
                    let known = self.secrets.iter().position(|(known, _)| known.text == name.text);
                    let id = SecretId::new(known.unwrap_or(self.secrets.len()));
                    if known.is_none() {
                        self.secrets.push((
                            name,
                            Secret {
                                name: name.text.clone(),
                                known_to: Vec::new(),
                                blocks: Vec::new(),
                            },
                        ));
                    }
                    self.secrets[id.index()].1.blocks.push(declaration.extent);
                    self.all.push(Entry { secret: Some(id), ..entry });
                    self.add(rules, Some(id));
                }
                D::Use { .. } | D::Sheet(_) => {
                    let hint = "move it to the top of the file";
                    self.errors.misplaced(
                        declaration.span,
                        "`use` cannot stand inside a block",
                        hint,
                    );
                }
                _ => self.all.push(entry),
            }
        }
    }
}
