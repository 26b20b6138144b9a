use std::io::{self, Read as _};
use std::path::Path;

use crate::Error;
use crate::internal::{Encoding, error_about, error_in, parts, read_encoded};
use clap::Args;
use scn_diagnostic::{Code, Diagnostic, Source, plural};

use crate::cli::output::{Failure, Output, Style, plain};
use crate::cli::roots;

const STANDARD_INPUT: &str = "-";

/// Far above the limit on a source, in any encoding.
const MAX_INPUT_BYTES: u64 = 16 << 20;

#[derive(Args)]
pub struct Fmt {
    /// Files or folders, or - to read standard input and write standard output
    #[arg(required = true, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<String>,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    pub check: bool,
}

pub fn run(args: &Fmt, out: &mut Output) -> Result<(), Failure> {
    let files = files(&args.paths)?;
    let (mut changed, mut failed) = (0, 0);
    for file in &files {
        match format_file(file, args.check, out) {
            Ok(is_changed) => changed += usize::from(is_changed),
            Err(error) => {
                let (diagnostics, sources) = parts(&error);
                out.report(diagnostics, sources);
                failed += 1;
            }
        }
    }
    let fails = failed > 0 || (args.check && changed > 0);
    if args.check || !files.iter().any(|file| file == STANDARD_INPUT) {
        let style = if fails { Style::Bad } else { Style::Good };
        out.styled(style, summary(files.len(), changed, failed, args.check));
    }
    if fails { Err(Failure::Reported) } else { Ok(()) }
}

fn summary(files: usize, changed: usize, failed: usize, is_check: bool) -> String {
    let counts = [
        (changed, if is_check { "to reformat" } else { "reformatted" }),
        (files - changed - failed, "already tidy"),
        (failed, "left alone because of errors"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts: Vec<String> = counts.map(|(count, what)| format!("{count} {what}")).collect();
    format!("{}: {}.", plural(files, "file"), counts.join(", "))
}

/// A name means a file on the disk here, since a bundled scenario cannot be changed.
fn files(paths: &[String]) -> Result<Vec<String>, Error> {
    let mut files = Vec::new();
    for path in paths {
        let mut spellings = [
            path.clone(),
            scn_compile::spelt_as_listed(format!("{path}.scn"), &crate::internal::Files),
        ]
        .into_iter();
        if path == STANDARD_INPUT {
            files.push(path.clone());
        } else if Path::new(path).is_dir() {
            files.extend(roots::files(std::slice::from_ref(path))?);
        } else if let Some(file) = spellings.find(|file| Path::new(file).is_file()) {
            files.push(file);
        } else {
            return Err(error_about(Code::Unreadable, format!("there is no file {path}")));
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}

/// Whether the file was out of style.
fn format_file(file: &str, is_check: bool, out: &mut Output) -> Result<bool, Error> {
    let is_piped = file == STANDARD_INPUT;
    let name = if is_piped { "standard input" } else { file };
    let read = if is_piped { read_input() } else { read_encoded(Path::new(file)) };
    let (text, encoding) =
        read.map_err(|why| error_about(Code::Unreadable, format!("cannot read {name}: {why}")))?;
    if scn_ir::is_compiled(&text) {
        let message = format!("{name} is a compiled file or a record, and not a source");
        return Err(error_about(Code::Unreadable, message));
    }
    let formatted = scn_format::format(&text).map_err(|errors| {
        let named = |error: Diagnostic| match error.span() {
            Some(_) => error,
            None => error.hint(format!("the file is {name}")),
        };
        error_in(&[Source::new(name, &text)], errors.into_iter().map(named))
    })?;
    let is_changed = formatted != text;
    if is_check {
        show_difference(name, &text, &formatted, out);
    } else if is_piped {
        out.verbatim(&encoding.encode(&formatted));
    } else if is_changed {
        scn_files::rewrite_source(Path::new(file), &encoding.encode(&formatted)).map_err(plain)?;
        out.line(name);
    }
    Ok(is_changed)
}

fn read_input() -> io::Result<(String, Encoding)> {
    let mut bytes = Vec::new();
    if io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut bytes)? as u64 == MAX_INPUT_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_INPUT_BYTES >> 20)));
    }
    Encoding::decode(bytes).map_err(io::Error::other)
}

/// Shows the first line that would change, if there is one.
fn show_difference(name: &str, old: &str, new: &str, out: &mut Output) {
    let lines = |text| str::split_inclusive(text, '\n').map(Some).chain([None]);
    let mut pairs = lines(old).zip(lines(new)).enumerate();
    let Some((index, (old, new))) = pairs.find(|(_, (old, new))| old != new) else { return };
    let remark = match (old.map(str::trim_end), new.map(str::trim_end)) {
        (Some(""), other) if other != Some("") => Some("a blank line too many"),
        (ours, theirs) if ours != theirs => None,
        _ if old.is_some_and(|line| line.ends_with('\n')) => Some("spaces at the end of the line"),
        _ => Some("the last line has no line end"),
    };
    let place = format!("{name}:{}", index + 1);
    if let Some(remark) = remark {
        return out.styled(Style::Bold, format!("{place}: {remark}"));
    }
    out.styled(Style::Bold, place);
    for (style, sign, line) in [(Style::Bad, '-', old), (Style::Good, '+', new)] {
        out.styled(style, format!("{sign} {:.200}", line.unwrap_or_default()));
    }
}
