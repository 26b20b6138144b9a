//! What the server needs of the disk and the terminal.

use std::io::Write as _;
use std::sync::Arc;

use crate::internal::{Files, bundled, error_in, parts, program_of, rules_of, rules_with};
use crate::{Error, Scenario};
use scn_compile::Loader as _;
use scn_diagnostic::printable;
use scn_engine::{Record, Rules};
use scn_learn::Budget;
use scn_server::{Environment, Listing, Problem};

use crate::cli::progress::attach_lesson;

#[derive(Clone, Copy)]
pub struct Terminal {
    /// Of the bots' lessons.
    pub budget: Budget,
}

impl Environment for Terminal {
    /// The working folder's come first. One with mistakes is listed, and opening it shows them.
    fn scenarios(&self) -> Vec<Listing> {
        let mut names = Files.list("");
        names.retain(|name| {
            scn_compile::source_stem(name).is_some() && scn_compile::test_stem(name).is_none()
        });
        names.sort();
        let own = names.iter().filter_map(|name| listing(name, &Files.read(name).ok()??));
        let mut built_in: Vec<_> = bundled("scenario").collect();
        built_in.sort_by_key(|(name, _)| name.contains('/'));
        own.chain(built_in.into_iter().filter_map(|(name, text)| listing(name, text))).collect()
    }

    fn open(&self, scenario: &str, options: &[(String, String)]) -> Result<Arc<Rules>, Problem> {
        let options = options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let opened = Scenario::open(scenario);
        opened.and_then(|opened| rules_with(program_of(opened), options)).map_err(problem_of)
    }

    fn rules_of(&self, record: &Record) -> Result<Arc<Rules>, Problem> {
        rules_of(record).map_err(problem_of)
    }

    fn attach_lesson(&self, rules: &Arc<Rules>) -> Result<Arc<Rules>, Problem> {
        attach_lesson(rules, self.budget).map_err(problem_of)
    }

    fn tell(&self, news: &str) {
        let mut stderr = std::io::stderr().lock();
        for line in news.lines() {
            // With standard error closed the game can still go on.
            writeln!(stderr, "{}", printable(line)).ok();
        }
    }
}

pub fn error_of(problem: Problem) -> Error {
    error_in(&problem.sources, problem.diagnostics)
}

fn problem_of(error: Error) -> Problem {
    let (diagnostics, sources) = parts(&error);
    Problem { diagnostics: diagnostics.to_vec(), sources: sources.to_vec() }
}

/// Read off the text, since compiling them all would keep the host waiting. Only one with
/// values in its story is compiled.
fn listing(name: &str, text: &str) -> Option<Listing> {
    let heading = scn_syntax::heading(text).filter(|heading| !heading.is_pack)?;
    let title = if heading.title.is_empty() { name.to_owned() } else { heading.title };
    let filled_in = || {
        let program = program_of(Scenario::open(name).ok()?);
        Some(program.known_to(Default::default(), &program.default_options()).story.clone())
    };
    let story = heading.doc.contains('{').then(filled_in).flatten().unwrap_or(heading.doc);
    Some(Listing { name: name.to_owned(), title, story: story.replace('\n', " ") })
}
