//! The author's files, and what they compile to.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scn::internal::{Encoding, Files};
use scn_compile::{BUNDLED, Compilation, Loader, Request, source_stem};
use scn_engine::{Rules, parse_option};
use scn_ir::Program;
use serde::Deserialize;
use ts_rs::TS;

use crate::problem::{Answer, Problems};

#[derive(Clone, Default)]
pub struct Folder {
    files: RefCell<BTreeMap<String, Arc<[u8]>>>,
    /// It changes with any file.
    revision: Cell<u64>,
}

/// The scenario that a request is about.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(rename = "ScenarioAsked")]
pub struct Subject {
    /// The first of these files that is a scenario, or failing that any other.
    pub files: Vec<String>,
    /// Values to try, as `--set` takes them. One for an option that has gone is passed over.
    pub options: BTreeMap<String, String>,
}

impl Folder {
    /// With no bytes, the file is deleted.
    pub fn put(&self, name: &str, bytes: Option<&[u8]>) {
        let mut files = self.files.borrow_mut();
        match bytes {
            Some(bytes) => files.insert(name.to_owned(), bytes.into()),
            None => files.remove(name),
        };
        self.revision.set(self.revision.get() + 1);
    }

    pub fn revision(&self) -> u64 {
        self.revision.get()
    }

    pub fn entry(&self, subject: &Subject) -> Answer<String> {
        let is_scenario = |name: &String| {
            let text = source_stem(name).and_then(|_| self.read(name).ok()?);
            let heading = text.and_then(|text| scn_syntax::heading(&text));
            !name.starts_with(BUNDLED) && heading.is_some_and(|heading| !heading.is_pack)
        };
        let all: Vec<String> = self.files.borrow().keys().cloned().collect();
        let found = subject.files.iter().cloned().chain(all).find(is_scenario);
        found.ok_or_else(|| "No file has a line such as `scenario \"My game\"` yet.".into())
    }

    /// With a program, or else with its errors.
    pub fn compile(
        &self,
        subject: &Subject,
        request: Request<'_>,
    ) -> Answer<(Arc<Program>, Compilation)> {
        let entry = self.entry(subject)?;
        let request = Request { entry: Some(&entry), must_be_scenario: true, ..request };
        let mut compilation = scn_compile::compile(request, self);
        match compilation.program.take() {
            Some(program) => Ok((Arc::new(program), compilation)),
            None => Err(Problems::errors_of(&compilation)),
        }
    }

    pub fn rules(&self, subject: &Subject) -> Answer<Arc<Rules>> {
        subject.rules(&self.compile(subject, Request::default())?.0)
    }
}

impl Subject {
    pub fn values(&self, program: &Program) -> Answer<Vec<i64>> {
        let mut values = program.default_options();
        let is_declared =
            |name: &str| program.options.iter().any(|it| program.name(it.rule) == name);
        for (name, text) in self.options.iter().filter(|(name, _)| is_declared(name)) {
            let (option, value) =
                parse_option(program, name, text).map_err(Problems::within(program))?;
            values[option.index()] = value;
        }
        Ok(values)
    }

    pub fn rules(&self, program: &Arc<Program>) -> Answer<Arc<Rules>> {
        Rules::new(program.clone(), self.values(program)?).map_err(Problems::within(program))
    }
}

/// The language server's names start with a slash.
fn own(name: &str) -> &str {
    name.trim_start_matches('/')
}

impl Loader for Folder {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        self.read_bytes(name)?.map(|bytes| Ok(Encoding::decode(bytes)?.0)).transpose()
    }

    fn read_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match name.starts_with(BUNDLED) {
            true => Files.read_bytes(name),
            false => Ok(self.files.borrow().get(own(name)).map(|bytes| bytes.to_vec())),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        if folder.starts_with(BUNDLED) {
            return Files.list(folder);
        }
        let files = self.files.borrow();
        let inside =
            files.keys().filter_map(|name| name.strip_prefix(own(folder))?.split('/').next());
        BTreeSet::from_iter(inside).into_iter().map(String::from).collect()
    }
}

impl scn_lsp::Host for Folder {
    fn files(&self) -> &dyn Loader {
        self
    }

    fn copy_of(&self, bundled: &str) -> Result<String, String> {
        Ok(format!("/{bundled}"))
    }

    fn original_of(&self, path: &str) -> Option<String> {
        own(path).starts_with(BUNDLED).then(|| own(path).to_owned())
    }
}
