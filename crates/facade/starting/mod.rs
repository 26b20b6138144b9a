//! The files that a new scenario starts with.

mod copy;
mod templates;

pub use copy::copy_of;
pub use templates::{TEMPLATES, Template};

/// The title in every template.
pub const UNTITLED: &str = "Untitled";

/// A file to write.
pub struct Draft {
    /// From the new scenario's folder.
    pub path: String,
    pub contents: Vec<u8>,
    /// A pack that is already there, word for word, is shared with its other users.
    pub is_pack: bool,
}

impl Draft {
    pub fn own(path: String, text: String) -> Self {
        Self { path, contents: text.into_bytes(), is_pack: false }
    }
}

/// "River raid" for `river-raid`.
pub fn title(stem: &str) -> String {
    let words = if stem.contains(' ') { stem.to_owned() } else { stem.replace(['-', '_'], " ") };
    let mut letters = words.trim().chars();
    let first = letters.next().map_or(UNTITLED.to_owned(), |c| c.to_uppercase().to_string());
    first + letters.as_str()
}
