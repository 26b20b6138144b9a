//! Reads a file and everything that it uses.

use std::collections::{HashMap, HashSet};

use petgraph::algo::astar;
use petgraph::graphmap::DiGraphMap;
use scn_diagnostic::{Code, Diagnostic, Source, Span};
use scn_syntax::ast::{Declaration, DeclarationKind, Name};

use crate::Request;

/// The folder that a loader serves the bundled scenarios and packs from.
pub const BUNDLED: &str = "<scn>/";

pub const TEST_SUFFIX: &str = ".test.scn";

const MAX_FILES: usize = 200;

/// The compiler's only way to the outside world. Names are paths with `/` between folders.
pub trait Loader {
    /// A file's text, none if there is no such file, or why it cannot be read.
    fn read(&self, name: &str) -> Result<Option<String>, String>;

    /// The names of the files in a folder, without the folder. `folder` is empty or ends in `/`.
    fn list(&self, folder: &str) -> Vec<String>;
}

/// The sources that a compiled file or a game record carries.
impl Loader for Vec<Source> {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        Ok(self.iter().find(|source| source.name == name).map(|source| source.text.clone()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = self.iter().filter_map(|source| source.name.strip_prefix(folder));
        inside.filter(|name| !name.contains('/')).map(String::from).collect()
    }
}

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

pub fn load(request: Request<'_>, loader: &dyn Loader) -> Loaded {
    let mut importer = Importer {
        loader,
        home: folder_of(request.entry.unwrap_or("")),
        loaded: Loaded { is_whole: true, ..Loaded::default() },
        files: HashMap::new(),
        uses: DiGraphMap::new(),
    };
    if let Some(entry) = request.entry {
        importer.add_required(entry);
        if request.with_tests {
            tests_beside(entry, loader).iter().for_each(|name| importer.add_required(name));
        }
    }
    importer.loaded
}

/// For `name.scn`: `name.test.scn`, and every `.test.scn` in the folder `name`.
fn tests_beside(entry: &str, loader: &dyn Loader) -> Vec<String> {
    let stem = entry.strip_suffix(".scn").unwrap_or(entry);
    let mut names = loader.list(&format!("{stem}/"));
    names.retain(|name| name.ends_with(TEST_SUFFIX));
    names.sort();
    let single = format!("{stem}{TEST_SUFFIX}");
    let single = (loader.read(&single) != Ok(None)).then_some(single);
    single.into_iter().chain(names.iter().map(|name| format!("{stem}/{name}"))).collect()
}

fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}

struct Importer<'a> {
    loader: &'a dyn Loader,
    /// The first file's folder.
    home: &'a str,
    loaded: Loaded,
    files: HashMap<String, u32>,
    uses: DiGraphMap<u32, ()>,
}

impl Importer<'_> {
    fn fail(&mut self, diagnostic: Diagnostic) {
        self.loaded.is_whole = false;
        self.loaded.diagnostics.push(diagnostic);
    }

    fn add_required(&mut self, name: &str) {
        match self.loader.read(name) {
            _ if self.files.contains_key(name) => {}
            Ok(Some(text)) => self.add(name, &text, None),
            Ok(None) => {
                self.fail(Diagnostic::error(Code::Unreadable, format!("there is no file {name}")))
            }
            Err(why) => self.fail(cannot_read(name, &why)),
        }
    }

    fn add(&mut self, name: &str, text: &str, user: Option<u32>) {
        let file = self.loaded.sources.len() as u32;
        let source = Source::new(name, text);
        let (tree, diagnostics) = scn_syntax::parse(&source.text, file);
        self.loaded.sources.push(source);
        self.files.insert(name.to_owned(), file);
        self.loaded.diagnostics.extend(diagnostics);
        self.loaded.broken_words.extend(tree.broken_words);
        self.loaded.is_whole &= !tree.unreadable;
        if let Some(user) = user {
            self.uses.add_edge(user, file, ());
        }
        let is_pack =
            |d: &Declaration| matches!(d.kind, DeclarationKind::Title { is_pack: true, .. });
        if tree.declarations.iter().any(is_pack)
            || user.is_some_and(|user| self.loaded.pack_files.contains(&user))
        {
            self.loaded.pack_files.insert(file);
        }
        for declaration in tree.declarations {
            match &declaration.kind {
                DeclarationKind::Use { is_path, target } => self.import(target, *is_path, name),
                _ => self.loaded.declarations.push(declaration),
            }
        }
    }

    fn import(&mut self, target: &Name, is_path: bool, user_name: &str) {
        let (wanted, user) = (&target.text, target.span.file);
        if wanted.contains([':', '\\']) || wanted.split('/').any(|part| ["", ".."].contains(&part))
        {
            let error =
                Diagnostic::error(Code::Unreadable, "`use` cannot leave this file's folder");
            let hint = "name a file in this folder or below it, as in: use \"maps/ford.scn\"";
            return self.fail(error.at(target.span).hint(hint));
        }
        let here = folder_of(user_name);
        let folders = [here.to_owned(), format!("{}lib/", self.home), format!("{BUNDLED}lib/")];
        let candidates: Vec<String> = if is_path {
            vec![format!("{here}{}", wanted.trim_start_matches("./"))]
        } else {
            let names = folders.iter().map(|folder| format!("{folder}{wanted}.scn"));
            names.filter(|name| name != user_name).collect()
        };
        for name in &candidates {
            if let Some(&file) = self.files.get(name) {
                return self.use_again(user, file, target.span);
            }
            match self.loader.read(name) {
                Ok(None) => {}
                Err(why) => return self.fail(cannot_read(name, &why).at(target.span)),
                Ok(Some(_)) if self.files.len() >= MAX_FILES => {
                    let message = format!("a scenario can use at most {MAX_FILES} files");
                    return self.fail(Diagnostic::error(Code::TooBig, message).at(target.span));
                }
                Ok(Some(text)) => return self.add(name, &text, Some(user)),
            }
        }
        let error = if is_path {
            Diagnostic::error(Code::Unreadable, format!("there is no file {}", candidates.join("")))
                .hint("the path starts from the folder of the file that has the `use`")
        } else {
            let files: Vec<String> = folders.iter().flat_map(|f| self.loader.list(f)).collect();
            Diagnostic::error(Code::Unreadable, format!("there is no rule pack `{wanted}`"))
                .suggest(wanted, files.iter().filter_map(|name| name.strip_suffix(".scn")))
                .or_hint("`scn list` shows the bundled packs; your own go beside the scenario or in `lib/`")
        };
        self.fail(error.at(target.span));
    }

    /// A file is read once, however many use it; but files must not use each other in a ring.
    fn use_again(&mut self, user: u32, file: u32, span: Span) {
        self.uses.add_edge(user, file, ());
        if let Some((_, ring)) = astar(&self.uses, file, |f| f == user, |_| 1, |_| 0) {
            let name = |file: &u32| self.loaded.sources[*file as usize].name.as_str();
            let ring: Vec<&str> = ring.iter().chain([&file]).map(name).collect();
            let error =
                Diagnostic::error(Code::ImportCycle, "these files use each other in a ring")
                    .at(span)
                    .hint(ring.join(" uses "))
                    .hint("every file sees the names of all the others, so this `use` can go");
            self.loaded.diagnostics.push(error);
        }
    }
}

fn cannot_read(name: &str, why: &str) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("cannot read {name}: {why}"))
}
