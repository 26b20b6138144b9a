//! Reads a file and everything that it uses.

use std::collections::{HashMap, HashSet};

use scn_diagnostic::{Code, Diagnostic, Form, Source, Span};
use scn_ir::Edition;
use scn_syntax::MAX_FILE_SIZE;
use scn_syntax::ast::{Declaration, DeclarationKind, Member, Mode, Name, SheetUse};

use crate::file_names::{TEST_SUFFIX, source_stem, spelt_as_listed, test_stem};
use crate::loader::{Loader, MAX_FILES, cannot_read, folder_of, no_file};
use crate::namesakes::{FullNames, tell_apart};
use crate::sheets::{ReadSheet, SheetFormat, Sheets};

/// The folder that a loader serves the bundled scenarios and packs from.
pub const BUNDLED: &str = "<scn>/";

const MAX_DECLARATIONS: usize = 10_000;

/// Of all the files that are not text, together.
pub const MAX_BINARY_SIZE: usize = 16 << 20;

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
    pub sheets: Vec<ReadSheet>,
    pub full_names: FullNames,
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
            _ if SheetFormat::of(entry).is_some() => {
                let message = format!("{entry} is a spreadsheet, and not a scenario");
                let hint = "give the scenario that has its `use`";
                importer.fail(Diagnostic::error(Code::NotAScenario, message).hint(hint));
            }
            Ok(text) => {
                importer.add(Source::new(entry, &text));
                if scn_syntax::code_tokens(&importer.loaded.sources[0].text).next().is_none() {
                    importer.fail(empty(entry));
                }
            }
            Err(error) => importer.fail(*error),
        }
        importer.declare_rows();
        loader.attached().into_iter().for_each(|source| importer.add(source));
        if with_tests {
            for name in tests_beside(entry, loader) {
                importer.add_if_there(&name, false, None);
            }
            importer.declare_rows();
        }
    }
    if let Some(span) = first_too_many(&importer.loaded.declarations, &mut 0) {
        let message = format!("this scenario has more than {MAX_DECLARATIONS} declarations");
        importer.fail(Diagnostic::error(Code::TooBig, message).at(span));
        importer.loaded.declarations.clear();
    }
    importer.loaded
}

/// Which of the sources a path stands for, where it is written in one of them.
pub fn carried_file(sources: &[Source], path: &Name) -> Option<u32> {
    let name = beside(sources.get(path.span.file as usize)?, &path.text);
    sources.iter().position(|source| source.name == name).map(|file| file as u32)
}

/// The loader's name for a path that is written in `user`.
fn beside(user: &Source, path: &str) -> String {
    let steps: Vec<&str> = path.split('/').filter(|step| *step != ".").collect();
    format!("{}{}", folder_of(&user.name), steps.join("/"))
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
        // A `use` or a `based on` that cannot be read is as bad as a file that is missing.
        let is_of_use = |word: &String| {
            word.eq_ignore_ascii_case("use") || word == "based" || source_stem(word).is_some()
        };
        self.loaded.is_whole &=
            !tree.unreadable && !tree.lacks_groundwork && !tree.broken_words.iter().any(is_of_use);
        self.loaded.broken_words.extend(tree.broken_words);
        let is_pack =
            |d: &Declaration| matches!(d.kind, DeclarationKind::Title { is_pack: true, .. });
        if tree.declarations.iter().any(is_pack)
            || self.reading.last().is_some_and(|user| self.loaded.pack_files.contains(user))
        {
            self.loaded.pack_files.insert(file);
        }
        tree.carried.iter().for_each(|path| self.carry(path));
        self.reading.push(file);
        self.read_base(&mut tree.declarations);
        for declaration in tree.declarations {
            let is_use =
                matches!(declaration.kind, DeclarationKind::Use { .. } | DeclarationKind::Sheet(_));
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

    /// The loader's name for a path, unless it is one that may not be written.
    fn name_for(&mut self, path: &Name) -> Option<String> {
        let name = beside(&self.loaded.sources[path.span.file as usize], &path.text);
        wrong_path(path).map(|error| self.fail(error)).is_none().then_some(name)
    }

    fn use_part(&mut self, target: &Name) {
        let Some(name) = self.name_for(target) else { return };
        if SheetFormat::of(&name).is_some() {
            let error = Diagnostic::error(Code::Incomplete, "what do this sheet's rows declare?");
            let hint =
                format!("name the unit or record, as in: use \"{}\" as Soldier", target.text);
            self.fail(error.at(target.span).hint(hint));
        } else if source_stem(&name).is_none() {
            let message = "a part of a scenario is a file that ends in `.scn`";
            let hint =
                "give its whole name; or for a rule pack leave out the quotes, as in: use blocks";
            self.fail(Diagnostic::error(Code::Unreadable, message).at(target.span).hint(hint));
        } else if !self.add_if_there(&name, false, Some(target.span)) {
            self.fail_to_find(&name, target);
        }
    }

    /// Puts the rows of each sheet in the place of its `use`. It takes the fields of their kind to
    /// find the headings, so this waits until the rules have been read.
    fn declare_rows(&mut self) {
        let Loaded { declarations, sources, .. } = &self.loaded;
        let uses = declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Sheet(usage) => Some(usage.clone()),
            _ => None,
        });
        let uses: Vec<SheetUse> = uses.collect();
        if uses.is_empty() {
            let full_names = tell_apart(&mut self.loaded.declarations, std::iter::empty());
            return self.loaded.full_names.extend(full_names);
        }
        let has_all_rules = self.loaded.is_whole && self.loaded.broken_words.is_empty();
        if let Some(usage) = uses.get(MAX_FILES) {
            let message = format!("a scenario can use at most {MAX_FILES} files");
            return self.fail(Diagnostic::error(Code::TooBig, message).at(usage.path.span));
        }
        let texts = sources.iter().filter(|it| it.form.is_rules() && !it.is_attached());
        let mut sheets = Sheets::new(declarations, texts.map(|source| source.text.as_str()));
        for usage in uses {
            // Its kind may be in what could not be read.
            if !sheets.has_kind(&usage.kind.text)
                && (!self.loaded.is_whole || self.loaded.broken_words.contains(&usage.kind.text))
            {
                self.loaded.is_whole = false;
            } else if let Err(error) = self.use_sheet(&usage, &mut sheets) {
                self.fail(if error.span().is_some() { *error } else { error.at(usage.path.span) });
            }
        }
        let loaded = &mut self.loaded;
        loaded.full_names.extend(sheets.tell_apart(&mut loaded.declarations));
        loaded.sheets.extend(sheets.declare(&mut loaded.declarations, loaded.is_whole));
        if has_all_rules {
            loaded.diagnostics.append(&mut sheets.mistakes);
        } else {
            // A heading or a cell may name what could not be read.
            loaded.is_whole &= sheets.mistakes.is_empty();
        }
        self.pictures_in_sheets().iter().for_each(|path| self.carry(path));
    }

    fn pictures_in_sheets(&self) -> Vec<Name> {
        let members = self.loaded.declarations.iter().flat_map(|it| match &it.kind {
            DeclarationKind::Kind(kind) => &kind.members[..],
            _ => &[],
        });
        let is_in_sheet =
            |path: &Name| self.loaded.sources[path.span.file as usize].form == Form::Sheet;
        let path = |member: &Member| match member {
            Member::Picture(path) if is_in_sheet(path) => Some(path.clone()),
            _ => None,
        };
        members.filter_map(path).collect()
    }

    fn use_sheet(&mut self, usage: &SheetUse, sheets: &mut Sheets) -> Result<(), Box<Diagnostic>> {
        let Some(name) = self.name_for(&usage.path) else { return Ok(()) };
        let Some(found) = self.read_sheets(&name)? else {
            self.fail_to_find(&name, &usage.path);
            return Ok(());
        };
        let (source, table) = sheets.choose(usage, found)?;
        if self.files.contains_key(&source.name) {
            let error = Diagnostic::error(Code::DuplicateName, "this sheet is used twice");
            return Err(error.hint("each row declares one kind; keep one `use`").into());
        }
        self.has_room(&name, Form::Sheet, source.text.len())?;
        let file = self.push_beside(source, usage.path.span.file);
        self.loaded.is_whole &= sheets.add(usage.clone(), file, table);
        Ok(())
    }

    fn read_sheets(&self, name: &str) -> Result<Option<Vec<Source>>, Box<Diagnostic>> {
        match SheetFormat::of(name) {
            Some(SheetFormat::Text) => {
                let source =
                    |text: String| Source { form: Form::Sheet, ..Source::new(name, &text) };
                let hint = "Excel saves a file of the right sort as \"CSV UTF-8\"; or use the workbook itself";
                let text = self.read(name).map_err(|error| match error.code {
                    Code::Unreadable => error.or_hint(hint).into(),
                    _ => error,
                });
                Ok(text?.map(|text| vec![source(text)]))
            }
            Some(SheetFormat::Workbook(format)) => {
                self.may_read(name)?;
                self.loader.read_sheets(name, format).map_err(|why| cannot_read(name, &why).into())
            }
            None => {
                let error =
                    cannot_read(name, "a sheet's file ends in `.csv`, `.tsv`, `.xlsx` or `.ods`");
                Err(error
                    .hint("save it as one of those; a `.scn` file is read with no `as`")
                    .into())
            }
        }
    }

    fn fail_to_find(&mut self, name: &str, path: &Name) {
        let (folder, written) = (folder_of(&path.text), path.text.as_str());
        let beside = self.loader.list(folder_of(name));
        let beside: Vec<String> = beside.iter().map(|file| format!("{folder}{file}")).collect();
        let error = no_file(name)
            .at(path.span)
            .suggest(written, beside.iter().map(String::as_str))
            .or_hint("the path starts from the folder of the file that has the `use`");
        self.fail(error);
    }

    /// Adds a source that holds no rules. It belongs to the pack or scenario that `user` does.
    fn push_beside(&mut self, source: Source, user: u32) -> u32 {
        let (file, loaded) = (self.loaded.sources.len() as u32, &mut self.loaded);
        self.files.insert(source.name.clone(), file);
        loaded.sources.push(source);
        loaded.depths.push(loaded.depths[user as usize]);
        if loaded.pack_files.contains(&user) {
            loaded.pack_files.insert(file);
        }
        file
    }

    /// Adds a file that is not text to the sources.
    fn carry(&mut self, path: &Name) {
        if self.loaded.diagnostics.len() >= MAX_ERRORS {
            return self.loaded.is_whole = false;
        }
        let Some(name) = self.name_for(path).filter(|it| !self.files.contains_key(it)) else {
            return;
        };
        match self.read_binary(&name) {
            Ok(Some(source)) => drop(self.push_beside(source, path.span.file)),
            Ok(None) => self.fail_to_find(&name, path),
            Err(error) => self.fail(error.at(path.span)),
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
        self.may_read(name)?;
        let text = self.loader.read(name).map_err(|why| cannot_read(name, &why))?;
        text.map(|text| self.has_room(name, Form::Rules, text.len()).map(|()| text)).transpose()
    }

    fn read_binary(&self, name: &str) -> Result<Option<Source>, Box<Diagnostic>> {
        self.may_read(name)?;
        let bytes = self.loader.read_bytes(name).map_err(|why| cannot_read(name, &why))?;
        let Some(bytes) = bytes else { return Ok(None) };
        self.has_room(name, Form::Binary, bytes.len())?;
        Ok(Some(Source::binary(name, &bytes)))
    }

    fn may_read(&self, name: &str) -> Result<(), Box<Diagnostic>> {
        let allowed: Vec<String> =
            self.libraries.iter().cloned().chain([self.homes[0].clone()]).collect();
        if self.loader.leads_outside(name, &allowed) {
            let error = cannot_read(name, "a link leads from it out of the scenario's folder");
            return Err(error.hint("copy the file here, or list its folder in SCN_PATH").into());
        }
        Ok(())
    }

    /// Text, and what is not text, each have a limit of their own.
    fn has_room(&self, name: &str, form: Form, size: usize) -> Result<(), Box<Diagnostic>> {
        let is_binary = form == Form::Binary;
        let alike = self.loaded.sources.iter().filter(|it| (it.form == Form::Binary) == is_binary);
        let length: usize = alike.map(|source| source.text.len()).sum();
        let limit = if self.files.len() >= MAX_FILES {
            format!("a scenario can use at most {MAX_FILES} files")
        } else if !is_binary && length + size > MAX_FILE_SIZE {
            format!("with {name}, this scenario is larger than {} MB", MAX_FILE_SIZE >> 20)
        } else if is_binary && length / 4 * 3 + size > MAX_BINARY_SIZE {
            let most = MAX_BINARY_SIZE >> 20;
            format!("with {name}, this scenario's pictures are larger than {most} MB")
        } else {
            return Ok(());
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

/// What is wrong with a path as it is written, whatever is on the disk.
fn wrong_path(target: &Name) -> Option<Diagnostic> {
    let (written, span) = (&target.text, target.span);
    let error = |message: &str| Diagnostic::error(Code::Unreadable, message).at(span);
    let mut steps = written.split(['/', '\\']);
    if written.contains(':') || steps.any(|step| ["", ".."].contains(&step)) {
        let hint = "name a file in this folder or below it, as in: use \"maps/ford.scn\"";
        Some(error("`use` cannot leave this file's folder").hint(hint))
    } else if written.contains('\\') {
        let mended = format!("\"{}\"", written.replace('\\', "/"));
        let error = error("a path has `/` between its folders, on every system");
        Some(error.hint(format!("write {mended}")).fix(span, mended))
    } else {
        None
    }
}
