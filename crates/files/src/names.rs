//! What a file's name says, on every system. Windows and macOS ignore its letter case.

use std::path::{Path, PathBuf};

/// Windows also ignores dots and spaces at the end of a name.
pub fn is_source_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    scn_compile::source_stem(name.trim_end_matches(['.', ' '])).is_some()
}

/// Where a served game keeps its links, beside its record.
pub fn links_path(record: &Path) -> PathBuf {
    record.with_added_extension("links")
}

/// A name that nothing has yet, such as `raid.1.game` for `raid.game`.
pub fn free_name(path: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let numbered = path.with_extension(number.to_string());
        numbered.with_added_extension(path.extension().unwrap_or_default())
    };
    let is_free = |path: &Path| path.symlink_metadata().is_err();
    (1..).map(numbered).find(|it| is_free(it) && is_free(&links_path(it))).unwrap_or_default()
}

/// Why some system could have no file or folder of this name, with whatever ending.
pub fn unportable(name: &str) -> Option<String> {
    if let Some(odd) = name.chars().find(|&c| c.is_control() || "\"\\:*?<>|".contains(c)) {
        return Some(format!("cannot have {odd:?} in it"));
    }
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port =
        port.is_some_and(|it| it.chars().count() == 1 && it.chars().all(char::is_numeric));
    if is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()) {
        return Some(format!("cannot be `{name}`, which Windows keeps for a device"));
    }
    name.ends_with(['.', ' ']).then(|| "cannot end in a dot or a space".to_owned())
}
