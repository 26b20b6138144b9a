//! The endings of sources. Their letter case does not count, as on Windows and macOS, so a folder
//! means the same on every system.

use crate::loader::{Loader, folder_of};

pub const TEST_SUFFIX: &str = ".test.scn";

/// The name of a source without its `.scn`.
pub fn source_stem(name: &str) -> Option<&str> {
    without_ending(name, ".scn")
}

/// The name of a test file without its `.test.scn`.
pub fn test_stem(name: &str) -> Option<&str> {
    without_ending(name, TEST_SUFFIX)
}

fn without_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, found) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    found.eq_ignore_ascii_case(ending).then_some(stem)
}

/// `name`, or else the file beside it that differs only in the case of its ending.
pub fn spelt_as_listed(name: String, loader: &dyn Loader) -> String {
    let (folder, file) = name.split_at(folder_of(&name).len());
    let stem = test_stem(file).or(source_stem(file)).unwrap_or(file);
    let alike = loader.list(folder).into_iter();
    let alike = alike.filter(|it| it.starts_with(stem) && it.eq_ignore_ascii_case(file));
    match alike.min_by_key(|it| (it != file, it.clone())) {
        Some(listed) => format!("{folder}{listed}"),
        None => name,
    }
}
