//! A scenario's files under a new name.
//!
//! Its parts, sheets, pictures and tests go into a folder of that name. The packs from its own folder, and a scenario
//! there that it is based on, keep their places beside it. Any others are found as they were before.

use std::collections::HashSet;
use std::ops::Range;

use scn_compile::{BUNDLED, Loader as _, Request, TEST_SUFFIX, source_stem, test_stem};
use scn_diagnostic::{Code, Diagnostic, Source};
use scn_syntax::ast::DeclarationKind;

use super::Draft;
use crate::compiling::compile_file;
use crate::error::{Error, error_in};
use crate::files::{Files, locate};

pub fn copy_of(scenario: &str, stem: &str) -> Result<Vec<Draft>, Error> {
    let entry = locate(scenario)?;
    let request = Request {
        entry: Some(&entry),
        with_tests: true,
        must_be_scenario: true,
        ..Request::default()
    };
    let sources = compile_file(request)?.0.sources;
    let renaming = Renaming::new(&sources, stem);
    let is_copied = |source: &&Source| {
        source.name.starts_with(renaming.home)
            && (renaming.own.contains(source.path()) || !source.name.starts_with(BUNDLED))
            && !source.from_library
    };
    let mut drafts: Vec<Draft> = Vec::new();
    // Several sheets may come from one workbook.
    let mut copied = HashSet::new();
    for source in sources.iter().filter(is_copied).filter(|source| copied.insert(source.path())) {
        let draft = renaming.draft(source)?;
        if drafts.iter().any(|other| other.path == draft.path) {
            let message = format!("two files of {scenario} would both become {}", draft.path);
            let hint = format!("choose another name, or rename {}", source.name);
            return Err(error_in(&[], [Diagnostic::error(Code::Unwritable, message).hint(hint)]));
        }
        drafts.push(draft);
    }
    Ok(drafts)
}

struct Renaming<'a> {
    entry: &'a str,
    /// The entry's folder, and its name there without `.scn`.
    home: &'a str,
    old: &'a str,
    new: &'a str,
    /// The entry, its tests, and all that those use by a path.
    own: HashSet<String>,
}

impl<'a> Renaming<'a> {
    fn new(sources: &'a [Source], new: &'a str) -> Self {
        let entry = sources.first().map_or("", |source| &source.name);
        let home = folder_of(entry);
        let file = &entry[home.len()..];
        let names = sources.iter().map(|source| source.name.clone());
        let mut waiting: Vec<String> =
            names.filter(|name| name == entry || test_stem(name).is_some()).collect();
        let mut own = HashSet::new();
        while let Some(name) = waiting.pop() {
            if let Some(source) = sources.iter().find(|source| source.path() == name)
                && own.insert(name)
            {
                waiting.extend(used_paths(source).into_iter().map(|(_, used)| used));
            }
        }
        Self { entry, home, old: source_stem(file).unwrap_or(file), new, own }
    }

    /// Where a file goes, from the new scenario's folder.
    fn path(&self, name: &str) -> String {
        let path = name.strip_prefix(self.home).unwrap_or(name);
        match path.strip_prefix(self.old) {
            _ if name == self.entry => format!("{}.scn", self.new),
            Some(rest) if rest.eq_ignore_ascii_case(TEST_SUFFIX) || rest.starts_with('/') => {
                format!("{}{rest}", self.new)
            }
            _ if self.own.contains(name) => format!("{}/{path}", self.new),
            _ => path.to_owned(),
        }
    }

    fn draft(&self, source: &Source) -> Result<Draft, Error> {
        let (name, path) = (source.path(), self.path(source.path()));
        let is_pack = !self.own.contains(name);
        if !source.form.is_rules() {
            let error = || Diagnostic::error(Code::Unreadable, format!("cannot read {name} again"));
            let contents = Files.read_bytes(name).ok().flatten();
            let contents = contents.ok_or_else(|| error_in(&[], [error()]))?;
            return Ok(Draft { path, contents, is_pack });
        }
        let mut text = source.text.clone();
        for (quoted, used) in used_paths(source).into_iter().rev() {
            let used = self.path(&used);
            let from_here = used.strip_prefix(folder_of(&path)).unwrap_or(&used);
            text.replace_range(quoted, &format!("\"{from_here}\""));
        }
        Ok(Draft { path, contents: text.into_bytes(), is_pack })
    }
}

/// For each part, sheet and picture that a source names, in order, where its quoted path stands and
/// the name of the file that it means.
fn used_paths(source: &Source) -> Vec<(Range<usize>, String)> {
    if !source.form.is_rules() {
        return Vec::new();
    }
    let (file, _) = scn_syntax::parse(&source.text, 0);
    let uses = file.declarations.into_iter().filter_map(|declaration| match declaration.kind {
        DeclarationKind::Use { is_path: true, target } => Some(target),
        DeclarationKind::Sheet(sheet) => Some(sheet.path),
        _ => None,
    });
    let mut paths: Vec<_> = uses.chain(file.carried).collect();
    paths.sort_by_key(|path| path.span);
    paths.dedup_by_key(|path| path.span);
    let located = paths.into_iter().map(|path| {
        let used = [folder_of(&source.name), path.text.trim_start_matches("./")].concat();
        (path.span.start as usize..path.span.end as usize, used)
    });
    located.collect()
}

fn folder_of(name: &str) -> &str {
    name.trim_end_matches(|c| c != '/')
}
