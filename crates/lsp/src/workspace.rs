//! The open buffers, laid over the disk, and what they compile to.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use lsp_types::*;
use scn_compile::index::{Index, Mention};
use scn_compile::{BUNDLED, Compilation, Loader, Request, has_heading, owner_of, source_stem};
use scn_diagnostic::{Diagnostic, Source, Span};

use crate::Host;
use crate::client::Client;
use crate::lines::{BYTE_ORDER_MARK, Lines};
use crate::uris::{folder_of, name_of, uri_of};

/// From `lib/pack/part.scn`, the scenarios that use it are two folders up.
const FOLDERS_SEARCHED: usize = 3;

pub struct Workspace<'h> {
    host: &'h dyn Host,
    pub client: Client,
    pub buffers: BTreeMap<String, TextDocumentItem>,
    /// By first file. Any change empties it.
    analyses: RefCell<HashMap<String, Rc<Analysis>>>,
}

/// A compiled scenario or pack, with its tests.
pub struct Analysis {
    pub compilation: Compilation,
    /// By source.
    pub lines: Vec<Lines>,
    findings: OnceCell<Vec<Diagnostic>>,
}

/// One source of an analysis.
#[derive(Clone)]
pub struct File {
    pub analysis: Rc<Analysis>,
    pub id: u32,
}

/// Other texts for some files.
pub struct Edited<'l> {
    pub base: &'l dyn Loader,
    pub texts: HashMap<String, String>,
}

impl<'h> Workspace<'h> {
    pub fn new(host: &'h dyn Host) -> Self {
        let (client, buffers, analyses) = Default::default();
        Self { host, client, buffers, analyses }
    }

    /// A copy of a bundled file is not laid over anything: scenarios use the original.
    pub fn open(&mut self, opened: DidOpenTextDocumentParams) {
        let name = self.name_of(&opened.text_document.uri);
        if !name.starts_with(BUNDLED) {
            self.buffers.insert(name, opened.text_document);
        }
    }

    pub fn change(&mut self, mut edit: DidChangeTextDocumentParams) {
        let name = self.name_of(&edit.text_document.uri);
        if let Some((buffer, last)) = self.buffers.get_mut(&name).zip(edit.content_changes.pop()) {
            (buffer.text, buffer.version) = (last.text, edit.text_document.version);
        }
    }

    pub fn close(&mut self, closed: DidCloseTextDocumentParams) {
        self.buffers.remove(&self.name_of(&closed.text_document.uri));
    }

    pub fn forget(&self) {
        self.analyses.borrow_mut().clear();
    }

    pub fn name_of(&self, uri: &Uri) -> String {
        let name = name_of(uri);
        self.host.original_of(&name).unwrap_or(name)
    }

    pub fn uri_of(&self, name: &str) -> Result<Uri, String> {
        if let Some(buffer) = self.buffers.get(name) {
            return Ok(buffer.uri.clone());
        }
        let path = if name.starts_with(BUNDLED) { self.host.copy_of(name)? } else { name.into() };
        uri_of(&path).ok_or_else(|| format!("{path} has no address"))
    }

    pub fn location(&self, analysis: &Analysis, span: Span) -> Result<Location, String> {
        // An editor cannot show a cell of a workbook.
        let is_file = |source: &Source| source.path() == source.name;
        let usage = analysis.compilation.sheet_uses.get(&span.file);
        let span = usage
            .filter(|_| !is_file(&analysis.compilation.sources[span.file as usize]))
            .map_or(span, |it| *it);
        let range = analysis.lines[span.file as usize].range(span);
        Ok(Location::new(self.uri_of(analysis.name(span.file))?, range))
    }

    pub fn lines(&self, name: &str, text: &str) -> Lines {
        let has_bom = self.buffers.get(name).is_some_and(|b| b.text.starts_with(BYTE_ORDER_MARK));
        Lines::new(text, self.client.encoding, has_bom)
    }

    pub fn file(&self, document: &TextDocumentIdentifier) -> Option<File> {
        let name = self.name_of(&document.uri);
        File::of(self.analysis_for(&name), &name)
    }

    /// The file at a cursor, and the offset in it.
    pub fn locate(&self, cursor: &TextDocumentPositionParams) -> Option<(File, usize)> {
        let file = self.file(&cursor.text_document)?;
        let offset = file.lines().offset(cursor.position);
        Some((file, offset))
    }

    /// A part is read with its owner, or else with a scenario nearby that uses it.
    pub fn analysis_for(&self, name: &str) -> Rc<Analysis> {
        let owner = self.analyse(&owner_of(name, self));
        let is_alone = owner.id_of(name) == Some(0);
        // An owner with errors may not have been read as far as its `use` of this part.
        if self.has_heading(name)
            || (!is_alone && (owner.id_of(name).is_some() || !owner.is_sound()))
        {
            return owner;
        }
        self.users_of(name)
            .into_iter()
            .next()
            .map_or_else(|| self.analyse(name), |file| file.analysis)
    }

    /// `name` in each scenario and pack that reads it, among those that are open or nearby.
    pub fn users_of(&self, name: &str) -> Vec<File> {
        let mut entries: Vec<String> =
            self.buffers.keys().map(|open| owner_of(open, self)).collect();
        let folders = name.rmatch_indices('/').map(|(slash, _)| &name[..=slash]);
        for folder in folders.take(if name.starts_with(BUNDLED) { 0 } else { FOLDERS_SEARCHED }) {
            let sources = self.list(folder).into_iter().filter(|file| source_stem(file).is_some());
            entries.extend(sources.map(|file| format!("{folder}{file}")));
        }
        entries.sort();
        entries.dedup();
        entries.retain(|entry| self.has_heading(entry));
        entries.iter().filter_map(|entry| File::of(self.analyse(entry), name)).collect()
    }

    fn has_heading(&self, name: &str) -> bool {
        self.read(name).ok().flatten().is_some_and(|text| has_heading(&text))
    }

    fn analyse(&self, entry: &str) -> Rc<Analysis> {
        let mut analyses = self.analyses.borrow_mut();
        let analysis = analyses.entry(entry.to_owned()).or_insert_with(|| {
            let compilation = compile(entry, self);
            let lines = compilation.sources.iter().map(|s| self.lines(&s.name, &s.text)).collect();
            Rc::new(Analysis { compilation, lines, findings: OnceCell::new() })
        });
        analysis.clone()
    }
}

pub fn compile(entry: &str, loader: &dyn Loader) -> Compilation {
    let request =
        Request { entry: Some(entry), with_tests: true, with_index: true, ..Request::default() };
    scn_compile::compile(request, loader)
}

impl Loader for Workspace<'_> {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        match self.buffers.get(name) {
            Some(buffer) => Ok(Some(buffer.text.clone())),
            None => self.host.files().read(name),
        }
    }

    fn read_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        self.host.files().read_bytes(name)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut names = self.host.files().list(folder);
        let open = self.buffers.keys().filter(|name| folder_of(name) == folder);
        names.extend(open.map(|name| name[folder.len()..].to_owned()));
        names.sort();
        names.dedup();
        names
    }

    fn libraries(&self) -> Vec<String> {
        self.host.files().libraries()
    }

    fn leads_outside(&self, name: &str, folders: &[String]) -> bool {
        self.host.files().leads_outside(name, folders)
    }
}

impl Loader for Edited<'_> {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        self.texts.get(name).map_or_else(|| self.base.read(name), |text| Ok(Some(text.clone())))
    }

    fn read_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        self.base.read_bytes(name)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.base.list(folder)
    }

    fn libraries(&self) -> Vec<String> {
        self.base.libraries()
    }

    fn leads_outside(&self, name: &str, folders: &[String]) -> bool {
        self.base.leads_outside(name, folders)
    }
}

impl Analysis {
    pub fn name(&self, file: u32) -> &str {
        self.compilation.sources.get(file as usize).map_or("", |source| &source.name)
    }

    pub fn id_of(&self, name: &str) -> Option<u32> {
        self.compilation.sources.iter().position(|source| source.name == name).map(|id| id as u32)
    }

    pub fn is_sound(&self) -> bool {
        self.compilation.program.is_some()
    }

    pub fn is_bundled(&self, file: u32) -> bool {
        self.name(file).starts_with(BUNDLED)
    }

    /// The compiler's, then those of the design checks.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let findings = self.findings.get_or_init(|| scn_check::check(&self.compilation));
        self.compilation.diagnostics.iter().chain(findings)
    }
}

impl File {
    fn of(analysis: Rc<Analysis>, name: &str) -> Option<Self> {
        Some(Self { id: analysis.id_of(name)?, analysis })
    }

    pub fn name(&self) -> &str {
        self.analysis.name(self.id)
    }

    pub fn lines(&self) -> &Lines {
        &self.analysis.lines[self.id as usize]
    }

    pub fn index(&self) -> &Index {
        &self.analysis.compilation.index
    }

    pub fn mention_at(&self, offset: usize) -> Option<Mention> {
        self.index().at(self.id, offset as u32).copied()
    }
}
