//! Parses a scenario's files on several threads, since parsing is most of the time that compiling
//! takes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use scn_diagnostic::{Diagnostic, Source};
use scn_syntax::ast::File;

use crate::loader::Loader;

/// Room for the deepest nesting that the parser allows.
const STACK_SIZE: usize = 16 << 20;

const MAX_THREADS: usize = 4;

pub type Parsed = (File, Vec<Diagnostic>);

/// Only the lines that look like a `use`, which is enough to foresee the files and their order.
pub fn uses_only(source: &Source, file: u32) -> Parsed {
    let uses = source.text.lines().filter(|line| line.starts_with("use "));
    scn_syntax::parse(&uses.collect::<Vec<_>>().join("\n"), file)
}

/// By file.
pub fn parse_all(sources: &[Source]) -> Vec<Option<Parsed>> {
    let trees: Vec<OnceLock<Parsed>> = sources.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let file = next.fetch_add(1, Ordering::Relaxed);
            let Some(source) = sources.get(file) else { return };
            trees[file].get_or_init(|| scn_syntax::parse(&source.text, file as u32));
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..cores.min(sources.len()).min(MAX_THREADS) {
            // A thread that cannot be started leaves its share to this one.
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).ok();
        }
        work();
    });
    trees.into_iter().map(OnceLock::into_inner).collect()
}

/// Reads each file once, so that a pipe gives the same text both times that it is asked for.
pub struct Remembering<'a> {
    loader: &'a dyn Loader,
    texts: RefCell<HashMap<String, Result<Option<String>, String>>>,
}

impl<'a> Remembering<'a> {
    pub fn new(loader: &'a dyn Loader) -> Self {
        Self { loader, texts: RefCell::default() }
    }
}

impl Loader for Remembering<'_> {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        let mut texts = self.texts.borrow_mut();
        texts.entry(name.to_owned()).or_insert_with(|| self.loader.read(name)).clone()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.loader.list(folder)
    }

    fn libraries(&self) -> Vec<String> {
        self.loader.libraries()
    }

    fn leads_outside(&self, name: &str, folders: &[String]) -> bool {
        self.loader.leads_outside(name, folders)
    }
}
