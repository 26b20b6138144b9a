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
    /// By file: how many `based on` lines lead to it.
    pub depths: Vec<u32>,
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
        homes: vec![folder_of(entry.unwrap_or("")).to_owned()],
        depth: 0,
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

    /// The first file's folder, and then the folder of each scenario that it is based on.
    homes: Vec<String>,
    /// Which of those scenarios is being read.
    depth: usize,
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
        let (mut tree, diagnostics) = scn_syntax::parse(&source.text, file);
        self.files.insert(source.name.clone(), file);
        self.loaded.sources.push(source);
        self.loaded.depths.push(self.depth as u32);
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
        self.read_base(&mut tree.declarations);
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
                // They are about the rules as they were.
                DeclarationKind::Test(_) if self.depth > 0 => {}
                _ => self.loaded.declarations.push(declaration),
            }
        }
        self.reading.pop();
    }

    /// Reads the scenario that a heading among these is `based on`, before all else. The heading
    /// takes the place of that scenario's, whose story it keeps if it has none.
    fn read_base(&mut self, declarations: &mut [Declaration]) {
        let Some((target, story)) = declarations.iter_mut().find_map(|it| match &it.kind {
            DeclarationKind::Title { base: Some(base), .. } => Some((base.clone(), &mut it.doc)),
            _ => None,
        }) else {
            return;
        };
        let source = match self.find_base(&target) {
            Ok(source) => source,
            Err(error) => return self.fail(error.at(target.span)),
        };
        let (file, outer) = (self.loaded.sources.len() as u32, self.depth);
        self.depth = self.homes.len();
        self.homes.push(folder_of(&source.name).to_owned());
        self.add(source);
        self.depth = outer;
        let all = &mut self.loaded.declarations;
        let is_heading = |it: &Declaration| matches!(it.kind, DeclarationKind::Title { .. });
        let heading = all.iter().position(|it| it.span.file == file && is_heading(it));
        if let Some(heading) = heading.map(|index| all.remove(index)).filter(|_| story.is_empty()) {
            *story = heading.doc;
        }
    }

    /// The first of that name beside the file that asks, in the user's libraries, or bundled.
    fn find_base(&self, target: &Name) -> Result<Source, Box<Diagnostic>> {
        let (written, user) = (target.text.trim_start_matches("./"), self.user_of(target));
        let stem = source_stem(written).unwrap_or(written);
        let error = |code, message: String| Diagnostic::error(code, message);
        if stem.contains([':', '\\']) || stem.split('/').any(|step| ["", ".."].contains(&step)) {
            let message = "a scenario is based on one in its own folder or below it".to_owned();
            let hint =
                "write `/` between folders; for one that is elsewhere, list its folder in SCN_PATH";
            return Err(error(Code::Unreadable, message).hint(hint).into());
        }
        let libraries = self.libraries.iter().filter(|_| !stem.contains('/'));
        let folders: Vec<(&str, bool)> = (std::iter::once((folder_of(&user), false)))
            .chain(libraries.map(|folder| (folder.as_str(), true)))
            .chain([(BUNDLED, false)])
            .collect();
        for &(folder, from_library) in &folders {
            let name = spelt_as_listed(format!("{folder}{stem}.scn"), self.loader);
            let Some(text) = self.read(&name)?.filter(|_| name != user) else { continue };
            if scn_syntax::heading(&text).is_none_or(|heading| heading.is_pack) {
                let error = error(Code::NotAScenario, format!("{name} is not a scenario"));
                return Err(error.hint("a pack or a part is read with `use`").into());
            } else if self.files.contains_key(&name) {
                let message = format!("{user} and {name} are based on each other");
                let hint = "one of them must have rules of its own";
                return Err(error(Code::ImportCycle, message).hint(hint).into());
            }
            return Ok(Source { from_library, ..Source::new(name, &text) });
        }
        let files: Vec<String> = folders.iter().flat_map(|it| self.loader.list(it.0)).collect();
        let error = error(Code::Unreadable, format!("there is no scenario `{stem}`"))
            .at(target.span)
            .suggest(
                stem,
                files.iter().filter_map(|name| source_stem(name)).filter(|it| *it != stem),
            )
            .or_hint("give the name of its file; `scn list` shows the bundled ones");
        Err(Diagnostic { labels: Vec::new(), ..error }.into())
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
        let mut folders = vec![folder_of(&user).to_owned()];
        // The bundled packs come last, so that a user's own of the same name can take their place.
        let homes = self.homes[self.depth..].iter().filter(|home| !home.starts_with(BUNDLED));
        folders.extend(homes.map(|home| format!("{home}lib/")));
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
        let mut error =
            Diagnostic::error(Code::Unreadable, format!("there is no rule pack `{wanted}`"));
        if self.loader.list(BUNDLED).contains(&format!("{wanted}.scn")) {
            error = error
                .hint(format!("it is a scenario: write `based on \"{wanted}\"` after your title"));
        }
        let error = (error.at(target.span))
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
            self.libraries.iter().cloned().chain([self.homes[0].clone()]).collect();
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
