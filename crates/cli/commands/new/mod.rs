mod spin_off;

use std::path::{MAIN_SEPARATOR, Path};

use crate::Error;
use crate::internal::{Files, error_in, locate, read_text};
use crate::starting::{Draft, TEMPLATES, Template, copy_of};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};
use scn_compile::{BUNDLED, Loader as _};
use scn_diagnostic::{Code, Diagnostic};

use crate::cli::output::{Failure, Output, Style, plain};

#[derive(Args)]
pub struct New {
    /// What to call it; NAME.scn is written
    pub name: String,
    /// Start from a small game of this kind
    #[arg(long, default_value = TEMPLATES[0].name, value_parser = kinds())]
    #[arg(conflicts_with_all = ["from", "based_on"])]
    pub kind: String,
    /// Write a spin-off, which has this scenario's rules and says only what differs
    #[arg(long, value_name = "SCENARIO", value_hint = clap::ValueHint::FilePath)]
    #[arg(conflicts_with = "from")]
    pub based_on: Option<String>,
    /// Copy this scenario, with its parts and tests: a .scn file or a bundled name
    #[arg(long, value_name = "SCENARIO", value_hint = clap::ValueHint::FilePath)]
    pub from: Option<String>,
}

fn kinds() -> PossibleValuesParser {
    TEMPLATES.map(|template| PossibleValue::new(template.name).help(template.about)).into()
}

fn is_there(Draft { path, contents, .. }: &Draft) -> bool {
    read_text(Path::new(path)).is_ok_and(|text| text.as_bytes() == contents)
        || Files.read_bytes(path).is_ok_and(|it| it.as_ref() == Some(contents))
}

pub fn run(args: &New, out: &mut Output) -> Result<(), Failure> {
    let name = args.name.trim().replace(MAIN_SEPARATOR, "/");
    let (folder, stem) = split(&name)?;
    let mut drafts = match (&args.from, &args.based_on) {
        (Some(scenario), _) => copy_of(scenario, stem)?,
        (_, Some(scenario)) => spin_off::drafts(scenario, folder, stem)?,
        (None, None) => Template::named(&args.kind).map(|it| it.drafts(stem)).unwrap_or_default(),
    };
    drafts.iter_mut().for_each(|draft| draft.path.insert_str(0, folder));
    drafts.retain(|draft| !(draft.is_pack && is_there(draft)));
    let files: Vec<_> =
        drafts.iter().map(|draft| (Path::new(&draft.path), &*draft.contents)).collect();
    scn_files::create_sources(&files).map_err(plain)?;
    for draft in &drafts {
        out.styled(Style::Good, format!("Wrote {}", draft.path));
    }
    suggest_commands(&format!("{folder}{stem}.scn"), out);
    if folder.is_empty() && locate(stem).is_ok_and(|found| found.starts_with(BUNDLED)) {
        out.line(format!("Type the `.scn`: without it, `{stem}` is the bundled one."));
    }
    Ok(())
}

/// The folder, which is empty or ends in `/`, and the file's name without `.scn`.
fn split(name: &str) -> Result<(&str, &str), Error> {
    let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let stem = match file.rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case("scn") => stem,
        _ => file,
    };
    let is_new = |path: &&Path| !path.exists();
    let new_folders =
        Path::new(folder).ancestors().filter(is_new).filter_map(|it| it.file_name()?.to_str());
    let fault = match new_folders.chain([stem]).find_map(scn_files::unportable) {
        _ if stem.trim_matches('.').is_empty() => "the scenario needs a name".to_owned(),
        Some(why) => format!("a scenario's name {why}"),
        None if stem.to_lowercase().ends_with(".test") => {
            "a name that ends in `.test` is for tests".to_owned()
        }
        None => return Ok((folder, stem)),
    };
    let error = Diagnostic::error(Code::Unwritable, fault).hint("for example: scn new river-raid");
    Err(error_in(&[], [error]))
}

fn suggest_commands(file: &str, out: &mut Output) {
    let file = as_typed(file);
    let commands = [
        ("run", "watch a game"),
        ("check", "find the mistakes, after each change"),
        ("test", "run its tests"),
        ("sim", "find out whether it is fair"),
    ];
    out.line("");
    out.line("Open it in a text editor, and try:");
    let rows = commands.map(|(command, use_)| vec![format!("scn {command} {file}"), use_.into()]);
    out.table(&rows, &[]);
}

/// A path as it must be typed in a shell.
fn as_typed(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    if path.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) {
        path
    } else if path.contains(['$', '`', '!', '"', '\\']) {
        format!("'{}'", path.replace('\'', "'\\''"))
    } else {
        format!("\"{path}\"")
    }
}
