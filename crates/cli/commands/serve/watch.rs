//! Follows a scenario's files while its author edits them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Error;
use crate::internal::{error_about, locate};
use scn_compile::BUNDLED;
use scn_diagnostic::{Code, Source};
use scn_server::{Environment as _, GameRequest, Problem, Server};

use super::environment::{Terminal, error_of};
use crate::cli::roots::compile_all;

/// When each file was changed, and its size.
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub struct Watcher {
    request: GameRequest,
    terminal: Terminal,
    /// Those of the game that is being played.
    sources: Vec<Source>,
    paths: BTreeSet<PathBuf>,
    stamps: Stamps,
    /// A change is taken up once the files have been still for one look, and so are whole.
    has_changed: bool,
    /// The diagnostics that were shown last.
    report: Option<String>,
}

impl Watcher {
    pub fn new(request: &GameRequest, terminal: Terminal) -> Result<Self, Error> {
        let name = request.scenario.as_deref().unwrap_or_default();
        let entry = locate(name)?;
        if entry.starts_with(BUNDLED) {
            let message = format!(
                "`{name}` is bundled, so it has no file to watch; `scn new NAME --from {name}` \
                 makes a copy"
            );
            return Err(error_about(Code::Unreadable, message));
        }
        let rules = terminal.open(name, &request.options).map_err(error_of)?;
        Ok(Self {
            request: request.clone(),
            terminal,
            sources: rules.program.sources.clone(),
            paths: [entry.into()].into(),
            stamps: Vec::new(),
            has_changed: false,
            report: None,
        })
    }

    pub fn look(&mut self, server: &Server) -> Result<(), Problem> {
        let stamp = |path: &PathBuf| {
            let found = path.metadata().ok()?;
            Some((found.modified().ok()?, found.len()))
        };
        let stamps: Stamps = self.paths.iter().map(stamp).collect();
        if stamps != self.stamps {
            (self.stamps, self.has_changed) = (stamps, true);
            return Ok(());
        }
        if !std::mem::take(&mut self.has_changed) {
            return Ok(());
        }
        let reloaded = self.reload(server);
        let is_outdated = reloaded.is_err();
        let (report, remark) = match reloaded {
            Ok(()) => (self.warnings(), ""),
            Err(problem) => {
                self.follow(&problem.sources);
                (Some(problem.to_string()), "\nThe game goes on under the rules from before.")
            }
        };
        if report != self.report {
            let news = report.as_deref().unwrap_or("The scenario has no problems now.");
            self.terminal.tell(&format!("{news}{remark}"));
            self.report = report;
            server.show_diagnostics(self.report.clone(), is_outdated)?;
        }
        Ok(())
    }

    /// Those that `scn check` gives.
    fn warnings(&self) -> Option<String> {
        let compilation = compile_all(self.request.scenario.as_slice()).ok()?.pop()?.compilation;
        let mut diagnostics = compilation.diagnostics.clone();
        diagnostics.extend(scn_check::check(&compilation));
        let problem = Problem { diagnostics, sources: compilation.sources };
        (!problem.diagnostics.is_empty()).then(|| problem.to_string())
    }

    /// A save that changes nothing leaves the game as it is.
    fn reload(&mut self, server: &Server) -> Result<(), Problem> {
        let Some(setup) = self.request.setup(&self.terminal)? else { return Ok(()) };
        let sources = setup.rules().program.written_sources().to_vec();
        self.follow(&sources);
        if sources != self.sources {
            server.restart(setup)?;
            self.sources = sources;
            self.terminal.tell("The scenario has changed, and the game has started again.");
        }
        Ok(())
    }

    /// Folders are followed too, for a file that is used before it is made.
    fn follow(&mut self, sources: &[Source]) {
        for source in sources.iter().filter(|source| !source.name.starts_with(BUNDLED)) {
            let path = Path::new(source.path());
            self.paths.extend([path.to_owned(), path.with_file_name("."), path.with_extension("")]);
        }
    }
}
