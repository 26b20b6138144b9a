//! Files that are written in one piece.

use std::fmt::Display;
use std::path::Path;

use scn_diagnostic::{Code, Diagnostic};
use xxhash_rust::xxh64::xxh64;

use crate::contents::{Contents, is_record};
use crate::disk::{self, Access};
use crate::names::{is_source_name, links_path};

type Written = Result<(), Box<Diagnostic>>;

/// Writes what a command makes: a picture, a page, a table or a compiled file.
pub fn write_output(path: &Path, text: &str) -> Written {
    refuse_to_lose(path, Contents::of_text(text))?;
    disk::replace(path, text.as_bytes(), Access::Usual).map_err(|why| unwritable(path, why).into())
}

/// Finds out before a long job, not after it, that its page or table has nowhere to go.
pub fn check_output(path: &Path) -> Written {
    refuse_to_lose(path, Contents::Other)?;
    disk::check_writable(path).map_err(|why| unwritable(path, why).into())
}

/// Refuses to write over one of a scenario's own files. Nothing in an army list shows that it is one.
pub fn check_not_among<'p>(path: &Path, mut sources: impl Iterator<Item = &'p Path>) -> Written {
    if sources.any(|source| same_file::is_same_file(path, source).unwrap_or(false)) {
        let error = unwritable(path, "the scenario uses it");
        return Err(error.hint("choose another name").into());
    }
    Ok(())
}

fn refuse_to_lose(path: &Path, new: Contents) -> Written {
    if is_source_name(path) || is_source_name(&disk::resolved(path)) {
        let why = "`.scn` is the ending of a source file, which this would replace";
        return Err(unwritable(path, why).into());
    }
    let has_links_ending = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("links"));
    let held = match Contents::of_file(path) {
        _ if has_links_ending && is_record(&path.with_extension("")) => "a saved game's links",
        Contents::Source => "a source",
        Contents::Record => "a saved game",
        Contents::Compiled if new != Contents::Compiled => "a compiled scenario",
        Contents::Compiled | Contents::Other => return Ok(()),
    };
    let error = unwritable(path, format!("it holds {held}"));
    Err(error.hint("choose another name, or move that file away").into())
}

/// Writes a source that a command has made. It replaces only one that was written in this way and
/// has not been edited since, which its first line shows.
pub fn write_part(path: &Path, text: &str) -> Written {
    check_part(path)?;
    let whole = format!("{}\n{text}", part_heading(text));
    disk::replace(path, whole.as_bytes(), Access::Usual).map_err(|why| unwritable(path, why).into())
}

/// As [`check_output`], for [`write_part`].
pub fn check_part(path: &Path) -> Written {
    disk::check_writable(path).map_err(|why| unwritable(path, why))?;
    let is_ours = |whole: String| {
        let whole = whole.replace("\r\n", "\n");
        whole.is_empty()
            || whole.split_once('\n').is_some_and(|(top, text)| top == part_heading(text))
    };
    if path.is_file() && !std::fs::read_to_string(path).is_ok_and(is_ours) {
        let error = unwritable(path, "it has been edited, or `scn learn` did not write it");
        return Err(error.hint("choose another name, or move that file away").into());
    }
    Ok(())
}

fn part_heading(text: &str) -> String {
    let digest = xxh64(text.as_bytes(), 0) as u32;
    format!("// Written by `scn learn`, which will not replace it once you edit it. ({digest:08x})")
}

/// Replaces a source with a tidier form of itself.
pub fn rewrite_source(path: &Path, bytes: &[u8]) -> Written {
    disk::replace(path, bytes, Access::Usual).map_err(|why| unwritable(path, why).into())
}

/// Writes all these new files or none, and never over one that is there.
pub fn create_sources(files: &[(&Path, impl AsRef<[u8]>)]) -> Written {
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let error =
            Diagnostic::error(Code::Unwritable, format!("{} already exists", taken.display()));
        let hint = "nothing was written; choose another name, or move that file away";
        return Err(error.hint(hint).into());
    }
    for (index, (path, contents)) in files.iter().enumerate() {
        if let Err(why) = disk::create(path, contents.as_ref()) {
            files[..index].iter().for_each(|(path, _)| drop(std::fs::remove_file(path)));
            return Err(unwritable(path, why).into());
        }
    }
    Ok(())
}

/// Writes the links of the served game whose record is in `record`.
pub fn write_links(record: &Path, text: &str) -> Written {
    let path = &links_path(record);
    if Contents::of_file(path) != Contents::Other {
        return Err(unwritable(path, "it holds something other than a game's links").into());
    }
    disk::replace(path, text.as_bytes(), Access::Private)
        .map_err(|why| unwritable(path, why).into())
}

fn unwritable(path: &Path, why: impl Display) -> Diagnostic {
    Diagnostic::error(Code::Unwritable, format!("cannot write {}: {why}", path.display()))
}
