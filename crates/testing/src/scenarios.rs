//! Scenarios compiled from the repository's files or from text.

use std::sync::{Arc, LazyLock, OnceLock};

use scn_compile::{BUNDLED, Request};
use scn_diagnostic::{Source, render_all};
use scn_engine::Rules;
use scn_ir::{Program, Type};

use crate::{OrExplain, files_in, read, root};

/// The files of `scenarios/`, under the names that the `scn` command gives them.
pub static BUNDLED_SOURCES: LazyLock<Vec<Source>> = LazyLock::new(|| {
    let source = |file: &std::path::PathBuf| {
        let name = file.strip_prefix(root().join("scenarios")).unwrap().to_string_lossy();
        Source::new(format!("{BUNDLED}{}", name.replace('\\', "/")), &read(file))
    };
    ["scn", "csv"]
        .iter()
        .flat_map(|ending| files_in("scenarios", ending))
        .map(|file| source(&file))
        .collect()
});

/// Compiled when a test first needs it.
type LazyRules = OnceLock<Arc<Rules>>;

static SCENARIOS: LazyLock<Vec<(&str, LazyRules)>> = LazyLock::new(|| {
    let is_scenario = |source: &&Source| source.text.lines().any(|it| it.starts_with("scenario "));
    let names = BUNDLED_SOURCES.iter().filter(is_scenario).map(|it| &it.name[BUNDLED.len()..]);
    names.map(|name| (name.trim_end_matches(".scn"), OnceLock::new())).collect()
});

/// Every bundled scenario by name, with its default options.
pub fn scenarios() -> impl Iterator<Item = (&'static str, &'static Arc<Rules>)> {
    assert!(!SCENARIOS.is_empty());
    SCENARIOS.iter().map(|(name, _)| (*name, scenario(name)))
}

pub fn scenario(name: &str) -> &'static Arc<Rules> {
    let (_, rules) = SCENARIOS.iter().find(|(known, _)| *known == name).unwrap();
    let entry = format!("{BUNDLED}{name}.scn");
    rules.get_or_init(|| with_defaults(program_in(&entry, &BUNDLED_SOURCES)))
}

/// A scenario's text, which may use the bundled packs, with its default options.
#[track_caller]
pub fn compile(text: &str) -> Arc<Rules> {
    with_defaults(try_compile(text))
}

/// The error is the message that its author would read.
pub fn try_compile(text: &str) -> Result<Arc<Program>, String> {
    let name = "scenario.scn";
    program_in(name, &[&[Source::new(name, text)], &BUNDLED_SOURCES[..]].concat())
}

fn program_in(entry: &str, sources: &Vec<Source>) -> Result<Arc<Program>, String> {
    let request = Request { entry: Some(entry), must_be_scenario: true, ..Request::default() };
    let compiled = scn_compile::compile(request, sources);
    let explain = || render_all(&compiled.diagnostics, &compiled.sources, false);
    compiled.program.map(Arc::new).ok_or_else(explain)
}

#[track_caller]
fn with_defaults(program: Result<Arc<Program>, String>) -> Arc<Rules> {
    let program = program.unwrap_or_else(|message| panic!("{message}"));
    Rules::new(program.clone(), program.default_options())
        .unwrap_or_else(|fault| panic!("{}", render_all(&[*fault], &program.sources, false)))
}

/// These rules, and the same with each other value of each option that has few values.
pub fn variants(rules: &Arc<Rules>) -> Vec<Arc<Rules>> {
    let program = &rules.program;
    let mut variants = vec![rules.clone()];
    for (index, option) in program.options.iter().enumerate() {
        let count = match option.ty {
            Type::Bool => 2,
            Type::Enum(id) => program[id].variants.len(),
            Type::Map => program.maps.len(),
            _ => 0,
        };
        for value in (0..count as i64).filter(|&value| value != option.default) {
            let mut options = rules.options.clone();
            options[index] = value;
            variants.push(Rules::new(program.clone(), options).or_explain(rules));
        }
    }
    variants
}
