//! What a file that is already there holds.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;

use encoding_rs::UTF_8;

/// Enough to get past the comments before a scenario's heading.
const SAMPLE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Source,
    Record,
    Compiled,
    Other,
}

impl Contents {
    pub fn of_text(text: &str) -> Self {
        // An editor may have spread the JSON out.
        let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(32).collect();
        match opening {
            _ if opening.starts_with(r#"{"format":"scn-record""#) => Self::Record,
            _ if opening.starts_with(r#"{"format":"scn-ir""#) => Self::Compiled,
            _ if !opening.starts_with(['{', '<']) && scn_compile::has_heading(text) => Self::Source,
            _ => Self::Other,
        }
    }

    /// Only a plain file is read, since reading a pipe or a device might never end.
    pub fn of_file(path: &Path) -> Self {
        let mut bytes = Vec::new();
        if path.is_file() {
            File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut bytes)).ok();
        }
        Self::of_text(&UTF_8.decode(&bytes).0)
    }
}

/// Tells a saved game from a scenario or a compiled file.
pub fn is_record(path: &Path) -> bool {
    Contents::of_file(path) == Contents::Record
}
