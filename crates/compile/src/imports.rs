//! Reads a file and everything that it uses.

use std::collections::{HashMap, HashSet};

use scn_diagnostic::{Code, Diagnostic, Source, Span};
use scn_ir::Edition;
use scn_syntax::MAX_FILE_SIZE;
use scn_syntax::ast::{Declaration, DeclarationKind, Mode, Name};

use crate::file_names::{TEST_SUFFIX, source_stem, spelt_as_listed, test_stem};
use crate::loader::{Loader, MAX_FILES, cannot_read, folder_of, no_file};

/// The folder that a loader serves the bundled scenarios and packs from.
pub const BUNDLED: &str = "<scn>/";

const MAX_DECLARATIONS: usize = 10_000;

/// Past this many, no further `use` is followed: finding the hints would only take time.
const MAX_ERRORS: usize = 200;

#[derive(Default)]
pub struct Loaded {
    pub sources: Vec<Source>,
    /// Of all files, each file's standing where it is first used.
    pub declarations: Vec<Declaration>,
    pub broken_words: HashSet<String>,
    /// The files that are a pack or a part of one.
    pub pack_files: HashSet<u32>,
    pub diagnostics: Vec<Diagnostic>,
    /// Every file was found and could be parsed at least in part.
    pub is_whole: bool,
}

/// Reads `entry` and what it uses, and with `with_tests` the test files beside it.
pub fn load(
    entry: Option<&str>,
    with_tests: bool,
    edition: Edition,
    loader: &dyn Loader,
) -> Loaded {
    let mut importer = Importer {
        loader,
        edition,
        home: folder_of(entry.unwrap_or("")),
        libraries: loader.libraries(),
        loaded: Loaded { is_whole: true, ..Loaded::default() },
        files: HashMap::new(),
        reading: Vec::new(),
    };
    if let Some(entry) = entry {
        match loader.require(entry) {
            Ok(text) => {
                importer.add(Source::new(entry, &text));
                if scn_syntax::code_tokens(&importer.loaded.sources[0].text).next().is_none() {
                    importer.fail(empty(entry));
                }
            }
            Err(error) => importer.fail(*error),
        }
        loader.attached().into_iter().for_each(|source| importer.add(source));
        if with_tests {
            for name in tests_beside(entry, loader) {
                importer.add_if_there(&name, false, None);
            }
        }
    }
    if let Some(span) = first_too_many(&importer.loaded.declarations, &mut 0) {
        let message = format!("this scenario has more than {MAX_DECLARATIONS} declarations");
        importer.fail(Diagnostic::error(Code::TooBig, message).at(span));
        importer.loaded.declarations.clear();
    }
    importer.loaded
}

fn empty(name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::NotAScenario,
        format!("{name} declares nothing, so it is not a scenario"),
    )
    .hint("a scenario starts with a line such as: scenario \"The Ford\"")
    .hint("if it has text in your editor, save it first")
}

/// `count` is how many came before these.
fn first_too_many(declarations: &[Declaration], count: &mut usize) -> Option<Span> {
    declarations.iter().find_map(|declaration| {
        *count += 1;
        match &declaration.kind {
            _ if *count > MAX_DECLARATIONS => Some(declaration.span),
            DeclarationKind::Victory(inner)
            | DeclarationKind::Team { sides: inner, .. }
            | DeclarationKind::Secret { rules: inner, .. } => first_too_many(inner, count),
            _ => None,
        }
    })
}

/// For `name.scn`: `name.test.scn`, and every `.test.scn` in the folder `name`.
fn tests_beside(entry: &str, loader: &dyn Loader) -> Vec<String> {
    let stem = source_stem(entry).unwrap_or(entry);
    let mut names = loader.list(&format!("{stem}/"));
    // Some systems and editors keep hidden files of their own beside the real ones.
    names.retain(|name| test_stem(name).is_some() && !name.starts_with('.'));
    names.sort();
    let in_folder = names.iter().map(|name| format!("{stem}/{name}"));
    [spelt_as_listed(format!("{stem}{TEST_SUFFIX}"), loader)].into_iter().chain(in_folder).collect()
}

struct Importer<'a> {
    loader: &'a dyn Loader,
    edition: Edition,

    /// The first file's folder.
    home: &'a str,
    libraries: Vec<String>,
    loaded: Loaded,
    files: HashMap<String, u32>,
    /// The files being read, each of which uses the next.
    reading: Vec<u32>,
}

impl Importer<'_> {
    fn fail(&mut self, diagnostic: Diagnostic) {
        self.loaded.is_whole = false;
        self.loaded.diagnostics.push(diagnostic);
    }

    fn add(&mut self, source: Source) {
        let file = self.loaded.sources.len() as u32;
        let (tree, diagnostics) = scn_syntax::parse(&source.text, file);
        self.files.insert(source.name.clone(), file);
        self.loaded.sources.push(source);
        self.loaded.diagnostics.extend(diagnostics);
        if self.edition > Edition::FIRST {
            // Read the way that was not meant, these would make other lines wrong.
            tree.ambiguities.into_iter().for_each(|error| self.fail(error));
        }
        // A `use` that cannot be read is as bad as a file that is missing.
        let is_of_use =
            |word: &String| word.eq_ignore_ascii_case("use") || source_stem(word).is_some();
        self.loaded.is_whole &= !tree.unreadable && !tree.broken_words.iter().any(is_of_use);
        self.loaded.broken_words.extend(tree.broken_words);
        let is_pack =
            |d: &Declaration| matches!(d.kind, DeclarationKind::Title { is_pack: true, .. });
        if tree.declarations.iter().any(is_pack)
            || self.reading.last().is_some_and(|user| self.loaded.pack_files.contains(user))
        {
            self.loaded.pack_files.insert(file);
        }
        self.reading.push(file);
        for declaration in tree.declarations {
            let is_use = matches!(declaration.kind, DeclarationKind::Use { .. });
            if is_use && declaration.mode != Mode::New && self.edition > Edition::FIRST {
                let error =
                    Diagnostic::error(Code::Misplaced, "a `use` cannot be overridden or extended");
                let hint =
                    "write `use` by itself, and `override` the declarations that should change";
                self.loaded.diagnostics.push(error.at(declaration.span).hint(hint));
            }
            match &declaration.kind {
                DeclarationKind::Use { .. } if self.loaded.diagnostics.len() >= MAX_ERRORS => {
                    self.loaded.is_whole = false;
                }
                DeclarationKind::Use { is_path: true, target } => self.use_part(target),
                DeclarationKind::Use { target, .. } => self.use_pack(target),
                _ => self.loaded.declarations.push(declaration),
            }
        }
        self.reading.pop();
    }

    fn user_of(&self, target: &Name) -> String {
        self.loaded.sources[target.span.file as usize].name.clone()
    }

    fn use_part(&mut self, target: &Name) {
        let steps: Vec<&str> = target.text.split('/').filter(|step| *step != ".").collect();
        if let Some(error) = wrong_path(target, &steps) {
            return self.fail(error);
        }
        let name = format!("{}{}", folder_of(&self.user_of(target)), steps.join("/"));
        if !self.add_if_there(&name, false, Some(target.span)) {
            let (folder, written) = (folder_of(&target.text), target.text.as_str());
            let beside = self.loader.list(folder_of(&name));
            let beside: Vec<String> = beside.iter().map(|file| format!("{folder}{file}")).collect();
            let error = no_file(&name)
                .at(target.span)
                .suggest(written, beside.iter().map(String::as_str))
                .or_hint("the path starts from the folder of the file that has the `use`");
            self.fail(error);
        }
    }

    fn use_pack(&mut self, target: &Name) {
        let (wanted, user) = (&target.text, self.user_of(target));
        let mut folders = vec![folder_of(&user).to_owned(), format!("{}lib/", self.home)];
        let libraries = folders.len()..folders.len() + self.libraries.len();
        folders.extend(self.libraries.iter().cloned().chain([format!("{BUNDLED}lib/")]));
        for (index, folder) in folders.iter().enumerate() {
            let name = spelt_as_listed(format!("{folder}{wanted}.scn"), self.loader);
            if name != user
                && self.add_if_there(&name, libraries.contains(&index), Some(target.span))
            {
                return;
            }
        }
        let files: Vec<String> = folders.iter().flat_map(|f| self.loader.list(f)).collect();
        let error = Diagnostic::error(Code::Unreadable, format!("there is no rule pack `{wanted}`"))
            .at(target.span)
            .suggest(wanted, files.iter().filter_map(|name| source_stem(name)))
            .or_hint("`scn list` shows the bundled packs; your own go beside the scenario, in `lib/`, or in a folder listed in SCN_PATH");
        self.fail(error);
    }

    /// False if there is no such file. `usage` is the `use` that asks for it.
    fn add_if_there(&mut self, name: &str, from_library: bool, usage: Option<Span>) -> bool {
        if let Some(&file) = self.files.get(name) {
            self.loaded.sources[file as usize].from_library |= from_library;
            let ring = usage.and_then(|span| self.ring_through(file, span));
            self.loaded.diagnostics.extend(ring);
            return true;
        }
        match self.read(name) {
            Ok(None) => return false,
            Ok(Some(text)) => self.add(Source { from_library, ..Source::new(name, &text) }),
            Err(error) => self.fail(usage.into_iter().fold(*error, Diagnostic::at)),
        }
        true
    }

    /// A file's text, if the scenario may read it and has room for it.
    fn read(&self, name: &str) -> Result<Option<String>, Box<Diagnostic>> {
        let allowed: Vec<String> =
            self.libraries.iter().cloned().chain([self.home.into()]).collect();
        if self.loader.leads_outside(name, &allowed) {
            let error = cannot_read(name, "a link leads from it out of the scenario's folder");
            return Err(error.hint("copy the file here, or list its folder in SCN_PATH").into());
        }
        let text = self.loader.read(name).map_err(|why| cannot_read(name, &why))?;
        let Some(text) = text else { return Ok(None) };
        let size: usize = self.loaded.sources.iter().map(|source| source.text.len()).sum();
        let limit = if self.files.len() >= MAX_FILES {
            format!("a scenario can use at most {MAX_FILES} files")
        } else if size + text.len() > MAX_FILE_SIZE {
            format!("with {name}, this scenario is larger than {} MB", MAX_FILE_SIZE >> 20)
        } else {
            return Ok(Some(text));
        };
        Err(Diagnostic::error(Code::TooBig, limit).into())
    }

    /// A file is read once, however many use it; but files must not use each other in a ring.
    fn ring_through(&self, file: u32, span: Span) -> Option<Diagnostic> {
        let ring = &self.reading[self.reading.iter().position(|&open| open == file)?..];
        let name = |file: &u32| self.loaded.sources[*file as usize].name.as_str();
        let ring: Vec<&str> = ring.iter().chain([&file]).map(name).collect();
        let error = Diagnostic::error(Code::ImportCycle, "these files use each other in a ring")
            .at(span)
            .hint(ring.join(" uses "))
            .hint("every file sees the names of all the others, so this `use` can go");
        Some(error)
    }
}

/// What is wrong with the path of a part as it is written, whatever is on the disk.
fn wrong_path(target: &Name, steps: &[&str]) -> Option<Diagnostic> {
    let (written, span) = (&target.text, target.span);
    let error = |message: &str| Diagnostic::error(Code::Unreadable, message).at(span);
    let mut steps = steps.iter().flat_map(|step| step.split('\\'));
    if written.contains(':') || steps.any(|step| ["", ".."].contains(&step)) {
        let hint = "name a file in this folder or below it, as in: use \"maps/ford.scn\"";
        Some(error("`use` cannot leave this file's folder").hint(hint))
    } else if written.contains('\\') {
        let mended = format!("\"{}\"", written.replace('\\', "/"));
        let error = error("a path has `/` between its folders, on every system");
        Some(error.hint(format!("write {mended}")).fix(span, mended))
    } else if source_stem(written).is_none() {
        let hint =
            "give its whole name; or for a rule pack leave out the quotes, as in: use blocks";
        Some(error("a part of a scenario is a file that ends in `.scn`").hint(hint))
    } else {
        None
    }
}
