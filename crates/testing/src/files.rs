//! The repository's files.

use std::fs;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The files with this ending in a folder of the repository and below it, in order. Never none.
pub fn files_in(folder: &str, ending: &str) -> Vec<PathBuf> {
    fn walk(path: PathBuf) -> Vec<PathBuf> {
        match fs::read_dir(&path) {
            Ok(entries) => entries.flat_map(|entry| walk(entry.unwrap().path())).collect(),
            Err(_) => vec![path],
        }
    }
    let mut files = walk(root().join(folder));
    files.retain(|file| file.extension().is_some_and(|found| found == ending));
    files.sort();
    assert!(!files.is_empty(), "there is no .{ending} file in {folder}");
    files
}

/// A file of the repository.
pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// `text` with one passage changed, which must be there.
#[track_caller]
pub fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from:?} is not in the text");
    text.replacen(from, to, 1)
}

/// Requires a file that is made from the code to be current. With `UPDATE_DOCS` set, writes it.
#[track_caller]
pub fn assert_generated(path: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(root().join(path), text).unwrap();
    }
    let is_current = read(path).lines().eq(text.lines());
    assert!(is_current, "{path} is out of date: run this test with UPDATE_DOCS=1");
}
