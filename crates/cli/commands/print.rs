use std::fs::{self, File};
use std::io::Read as _;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::internal::error_in;
use clap::Args;
use scn_diagnostic::{Code, Diagnostic};
use scn_handouts::{Page, SIGNATURE};
use scn_rulebook::{Survey, Wordless};

use crate::cli::args::Settings;
use crate::cli::output::{Failure, Output, plain, save};

#[derive(Args)]
pub struct Print {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: String,
    #[command(flatten)]
    pub settings: Settings,
    /// The folder to write the pages in
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

pub fn run(args: &Print, out: &mut Output) -> Result<(), Failure> {
    let (rules, folder) = (args.settings.open(&args.scenario)?, &args.output);
    let pages =
        scn_handouts::pages(&rules).map_err(|fault| error_in(&rules.program.sources, [*fault]))?;
    let paths: Vec<PathBuf> = pages.iter().map(|page| folder.join(&page.file)).collect();
    if let Some(path) = paths.iter().find(|it| it.symlink_metadata().is_ok() && !is_handout(it)) {
        let message =
            format!("{} is there already, and `scn print` did not make it", path.display());
        return Err(refusal(message).into());
    }
    fs::create_dir_all(folder).map_err(|error| {
        refusal(format!("cannot make the folder {}: {error}", folder.display()))
    })?;
    paths.iter().try_for_each(|path| scn_files::check_output(path)).map_err(plain)?;
    for (path, Page { html, .. }) in paths.iter().zip(&pages) {
        save(path, html)?;
    }
    let index = folder.join("index.html");
    out.line(format!(
        "Wrote {} pages. Open {} to see what to print.",
        pages.len(),
        index.display()
    ));
    for path in left_over(folder, &paths) {
        out.line(format!("{} is from an earlier run, and is not one of them.", path.display()));
    }
    for line in without_words(&scn_rulebook::wordless(&Survey::of(&rules))) {
        out.line(line);
    }
    Ok(())
}

/// Secret rules are only counted, since whoever prints the pages may mean to play.
fn without_words(rules: &[Wordless]) -> Vec<String> {
    if rules.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![
        String::new(),
        "These rules have no words, so players get only their titles:".to_owned(),
    ];
    let open = rules.iter().filter(|rule| !rule.is_secret);
    lines.extend(open.map(|rule| format!("  {} \"{}\"", rule.what, rule.title)));
    match rules.iter().filter(|rule| rule.is_secret).count() {
        0 => {}
        1 => lines.push("  1 secret rule".to_owned()),
        count => lines.push(format!("  {count} secret rules")),
    }
    lines
        .push("Write a `///` comment above each. `scn check --words` shows where they are.".into());
    lines
}

fn refusal(message: String) -> Error {
    let hint = "nothing was written; give `-o` another folder";
    error_in(&[], [Diagnostic::error(Code::Unwritable, message).hint(hint)])
}

fn is_handout(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    path.symlink_metadata().is_ok_and(|found| found.is_file())
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE.as_bytes()
}

/// Pages for other options or another scenario, which could be handed out by mistake.
fn left_over(folder: &Path, written: &[PathBuf]) -> Vec<PathBuf> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = found.filter(|it| !written.contains(it) && is_handout(it)).collect();
    paths.sort();
    paths
}
